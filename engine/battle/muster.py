"""An army list's entry becomes a unit."""

from engine.battle.profiles import profiles_of
from engine.battle.status import BattleStatus
from engine.core.army import UnitEntry
from engine.core.profiles import USUAL_CAPACITY, Trait
from engine.core.refusals import BadSetup
from engine.core.sides import Side
from engine.core.units import Model, Unit


def muster(entry: UnitEntry, number: int, side: Side) -> Unit:
    try:
        traits = _traits(entry)
        profiles = profiles_of(entry, traits)
    except BadSetup as fault:
        raise BadSetup(f"Unit {number}{f', {entry.name},' * bool(entry.name)} {fault}") from None
    return Unit(
        id=number,
        side=side,
        name=entry.name or profiles[0].name,
        models=tuple(Model(number, n, each, each.w) for n, each in enumerate(profiles, 1)),
        size=len(profiles),
        status=BattleStatus(),
        traits=traits,
        points=entry.points,
        capacity=entry.capacity or USUAL_CAPACITY * ("transport" in traits),
    )


def _traits(entry: UnitEntry) -> tuple[Trait, ...]:
    """A transport is a tank unless it walks, and no vehicle scores."""
    traits = list(entry.traits)
    if entry.capacity:
        traits.append("transport")
    if "tank" in traits and "walker" in traits:
        raise BadSetup("cannot be both a tank and a walker.")
    if "transport" in traits and "walker" not in traits:
        traits.append("tank")
    vehicle = "tank" in traits or "walker" in traits
    return tuple(each for each in dict.fromkeys(traits) if not (vehicle and each == "scoring"))
