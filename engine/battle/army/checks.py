"""What a whole army must be: within its points, able to win, and rightly joined and aboard."""

from collections.abc import Sequence

from msgspec.structs import replace

from engine.battle.army.muster import muster
from engine.battle.army.points import army_points
from engine.battle.vehicles.transports import on_foot, seats_for
from engine.core.army import Army
from engine.core.refusals import BadSetup
from engine.core.scenario import Scenario
from engine.core.sides import Side
from engine.core.special_rules import CHARACTER, TRANSPORT
from engine.core.units import Unit


def check_army(scenario: Scenario, side: Side, army: Army) -> None:
    if not army.unit:
        raise BadSetup(f"{army.name} has no units. Give it at least one [[unit]] table.")
    units = [
        replace(muster(entry, number, side), joined=entry.joins, inside=entry.rides)
        for number, entry in enumerate(army.unit, 1)
    ]
    cost = army_points(units) if scenario.formula_prices else army.points
    if scenario.points is not None and cost > scenario.points:
        raise BadSetup(
            f"{army.name} costs {cost:,} points{' by the formula' * scenario.formula_prices}, and "
            f"{scenario.name} allows {scenario.points:,}. "
            f"Drop {cost - scenario.points:,} points or more."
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
        if not transport or transport.side != unit.side or not transport.has(TRANSPORT):
            raise BadSetup(f"{start}, which is not a transport of its army.")
        if not all(map(on_foot, riders)):
            raise BadSetup(f"{start}, but a transport carries no vehicles and no monsters.")
        if (seats := sum(seats_for(rider.models) for rider in riders)) > transport.capacity:
            raise BadSetup(f"{start}, which carries {transport.capacity} models, not {seats}.")
        if transport.id in carried:
            raise BadSetup(f"{start}, which carries another unit already.")
        carried.add(transport.id)


def _check_joins(unit: Unit, host: Unit | None) -> None:
    start = f"Unit {unit.id}, {unit.name}, joins unit {unit.joined}"
    if not unit.has(CHARACTER) or unit.models[0].profile.armour:
        raise BadSetup(f"{start}, but only a character on foot joins a unit.")
    if not host or host.side != unit.side or host.id == unit.id:
        raise BadSetup(f"{start}, which is not another unit of its army.")
    if host.models[0].profile.armour or host.joined is not None:
        raise BadSetup(f"{start}, which is a vehicle or has itself joined a unit.")
    if unit.inside not in (None, host.inside):
        raise BadSetup(f"{start}, so it rides where that unit does. Remove its “rides”.")
