"""An army list's entries become units, and the checks of a whole army."""

from collections.abc import Sequence

from msgspec.structs import replace

from engine.battle.points import model_points
from engine.battle.status import BattleStatus
from engine.battle.transports import on_foot
from engine.core.army import Army, ModelEntry, UnitEntry
from engine.core.profiles import (
    LARGEST_UNIT,
    LIMITS,
    MOST_WEAPONS,
    USUAL_CAPACITY,
    Profile,
    Trait,
    Weapon,
)
from engine.core.prose import listed
from engine.core.refusals import BadSetup
from engine.core.scenario import Crossing, Scenario
from engine.core.scene import Figure
from engine.core.sides import Side
from engine.core.units import Model, Unit

FOOT = ("ws", "bs", "s", "t", "w", "i", "a", "ld")
NEEDED = {"tank": ("bs", "armour"), "walker": ("ws", "bs", "s", "i", "a", "armour")}
BASES: dict[Figure, float] = {"tank": 4, "walker": 2.5, "monster": 2.5}


def muster(entry: UnitEntry, number: int, side: Side) -> Unit:
    try:
        traits = traits_of(entry)
        profiles = profiles_of(entry)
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


def traits_of(entry: UnitEntry) -> tuple[Trait, ...]:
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


def profiles_of(entry: UnitEntry) -> list[Profile]:
    """One for each model, in order. The dearer a model, the better its gear."""
    if entry.type is not None:
        raise BadSetup("has a “type”, which is for a skirmish. Give it [[unit.model]] tables.")
    if entry.points < 0 or entry.capacity < 0:
        raise BadSetup("cannot have negative points or capacity.")
    counts = [model.count for model in entry.model]
    if not counts or min(counts) < 1 or sum(counts) > LARGEST_UNIT:
        raise BadSetup(f"needs from 1 to {LARGEST_UNIT} models, and a count of 1 or more for each.")
    traits = traits_of(entry)
    kinds = [_profile(model, entry.name, traits) for model in entry.model]
    prices = [model_points(kind, traits) for kind in kinds]
    ranked = [
        replace(kind, gear=sorted(set(prices)).index(price))
        for kind, price in zip(kinds, prices, strict=True)
    ]
    return [kind for kind, count in zip(ranked, counts, strict=True) for _ in range(count)]


def _profile(model: ModelEntry, unit_name: str, traits: Sequence[Trait]) -> Profile:
    looks: tuple[Figure, ...] = ("tank", "walker", "monster", "character")
    figure: Figure = next((each for each in looks if each in traits), "trooper")
    if model.armour and figure not in NEEDED:
        raise BadSetup("has armour, so it needs the trait “tank” or “walker”.")
    if missing := [key for key in NEEDED.get(figure, FOOT) if getattr(model, key) is None]:
        raise BadSetup(f"has a model with no {listed(missing, 'or')}.")
    _check_limits(model, "a model")
    if len(model.weapons) > MOST_WEAPONS:
        raise BadSetup(f"has a model with more than {MOST_WEAPONS} weapons.")
    for weapon in model.weapons:
        _check_weapon(weapon)
    numbers = {key: getattr(model, key) or 0 for key in FOOT}
    return Profile(
        name=model.name or unit_name or figure.title(),
        figure=figure,
        base=model.base or BASES.get(figure, 1),
        move=(12 if figure == "tank" else 6) if model.move is None else model.move,
        save=model.save,
        invulnerable=model.invulnerable,
        armour=model.armour,
        weapons=model.weapons,
        **numbers | ({"w": 1} if model.armour else {}),
    )


def _check_limits(entry: object, what: str) -> None:
    for key, (least, most) in LIMITS.items():
        written = getattr(entry, key, None)
        for value in written if isinstance(written, tuple) else [written]:
            if value is not None and not least <= value <= most:
                raise BadSetup(
                    f"has {what} with {key} = {value:g}. It must be from {least} to {most}."
                )


def _check_weapon(weapon: Weapon) -> None:
    what, traits = f"a weapon, {weapon.name},", set(weapon.traits)
    _check_limits(weapon, what)
    for_blows = traits & {"power", "fist"}
    templates = traits & {"blast", "large-blast", "flame"}
    if weapon.kind == "melee":
        if for_guns := traits - for_blows:
            raise BadSetup(
                f"has {what} of the kind melee, which cannot be {listed(sorted(for_guns))}."
            )
    elif for_blows:
        raise BadSetup(f"has {what} that is {min(for_blows)}, so its kind must be melee.")
    elif len(templates) > 1:
        raise BadSetup(f"has {what} that cannot be both {listed(sorted(templates))}.")
    elif not weapon.s or not (weapon.range or "flame" in traits):
        raise BadSetup(f"has {what} that needs both a range and a Strength, “s”.")


def check_army(scenario: Scenario, side: Side, army: Army) -> None:
    if not army.unit:
        raise BadSetup(f"{army.name} has no units. Give it at least one [[unit]] table.")
    if scenario.points is not None and army.points > scenario.points:
        raise BadSetup(
            f"{army.name} costs {army.points:,} points, and {scenario.name} allows "
            f"{scenario.points:,}. Drop {army.points - scenario.points:,} points or more."
        )
    units = [
        replace(muster(entry, number, side), joined=entry.joins, inside=entry.rides)
        for number, entry in enumerate(army.unit, 1)
    ]
    attacks = isinstance(scenario.victory, Crossing) and scenario.victory.attacker == side
    if attacks and not any("scoring" in unit.traits for unit in units):
        raise BadSetup(
            f"{army.name} has no scoring unit, and the attackers cannot win without one. "
            "Give the trait “scoring” to a unit that is not a vehicle."
        )
    check_company(units)


def check_company(units: Sequence[Unit]) -> None:
    """That those who start with a unit, or in a transport, could have joined it or got in."""
    known = {unit.id: unit for unit in units}
    for unit in units:
        if unit.joined is not None:
            _check_joins(unit, known.get(unit.joined))
    carried: set[int] = set()
    for unit in units:
        if unit.inside is None or unit.joined is not None:
            continue
        transport = known.get(unit.inside)
        riders = [unit, *(each for each in units if each.joined == unit.id)]
        start = f"Unit {unit.id}, {unit.name}, rides in unit {unit.inside}"
        if not transport or transport.side != unit.side or "transport" not in transport.traits:
            raise BadSetup(f"{start}, which is not a transport of its army.")
        if not all(on_foot(rider.traits) for rider in riders):
            raise BadSetup(f"{start}, but a transport carries no vehicles and no monsters.")
        if (seats := sum(len(rider.models) for rider in riders)) > transport.capacity:
            raise BadSetup(f"{start}, which carries {transport.capacity} models, not {seats}.")
        if transport.id in carried:
            raise BadSetup(f"{start}, which carries another unit already.")
        carried.add(transport.id)


def _check_joins(unit: Unit, host: Unit | None) -> None:
    start = f"Unit {unit.id}, {unit.name}, joins unit {unit.joined}"
    if "character" not in unit.traits or unit.models[0].profile.armour:
        raise BadSetup(f"{start}, but only a character on foot joins a unit.")
    if not host or host.side != unit.side or host.id == unit.id:
        raise BadSetup(f"{start}, which is not another unit of its army.")
    if host.models[0].profile.armour or host.joined is not None:
        raise BadSetup(f"{start}, which is a vehicle or has itself joined a unit.")
    if unit.inside not in (None, host.inside):
        raise BadSetup(f"{start}, so it rides where that unit does. Remove its “rides”.")
