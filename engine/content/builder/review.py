"""How an unfinished army stands: its total, its units, what is wrong, and where it can play."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from engine import setup
from engine.content.builder.editing import ArmyPath, part_at
from engine.content.library import allowing, bundled_names, bundled_scenario, usual_squads
from engine.content.resizing import size_suggested
from engine.core.army import Army, UnitEntry
from engine.core.prose import count
from engine.core.refusals import BadSetup
from engine.core.scenario import POINTS, House, Scenario
from engine.core.sides import SIDES, Side, named
from engine.core.state import State
from engine.core.units import Unit
from engine.rulesets import rules_named, rules_of


class Trial(NamedTuple):
    """A game that takes the army as it is."""

    scenario: str
    side: Side
    house: House


class Review(NamedTuple):
    total: str  # "1,480 of 1,500 points for Cross the Bridge"
    faults: list[str]
    units: list[Unit | None]  # none for a squad whose type went with its scenario
    prices: list[int]  # of the units, by the formula
    price: int  # of the army
    details: list[str]  # of the unit or the model that was asked about
    trial: Trial | None


def review(army: Army, own: Iterable[Scenario] = (), path: ArmyPath = ()) -> Review:
    """`own` are the server's scenarios."""
    scenario = scenario_for(army, own)
    states = [_alone(army, entry, scenario) for entry in army.unit]
    units = [state.units[1] if state else None for state in states]
    prices = [rules_of(state).price(state.units[1]) if state else 0 for state in states]
    faults, trial = _tried(army, scenario) if units else ([], None)
    rules = rules_named(army.rules)
    price = rules.army_price([unit for unit in units if unit])
    faults += filter(None, [rules.price_warning(army, price)])
    if usual_squads(army.rules):
        size = f"{len(units)} of {scenario.squads}" if scenario.squads else len(units)
        total = f"{size} squads for {scenario.name}, worth {price:,} points"
    else:
        limit = f" of {scenario.points:,}" if scenario.points else ""
        total = f"{army.points:,}{limit} points for {scenario.name}"
    details = list(_details(army, scenario, path))
    return Review(total, faults, units, prices, price, details, trial)


def company_of(entry: UnitEntry) -> str:
    return f"with #{entry.joins}" if entry.joins else f"in #{entry.rides}" if entry.rides else ""


def scenario_for(army: Army, own: Iterable[Scenario]) -> Scenario:
    """The one that it seems to be meant for."""
    return min(scenarios_for(army, own), key=lambda each: _misfit(army, each))


def scenarios_for(army: Army, own: Iterable[Scenario]) -> list[Scenario]:
    """Those that take armies of its rules, and know as many of its squad types as any does."""
    known = [*map(bundled_scenario, bundled_names("scenarios")), *own]
    suitable = [each for each in known if each.rules == army.rules and not each.units]
    types = {entry.type for entry in army.unit} - usual_squads(army.rules) - army.squad.keys()
    most = max(len(types & each.squad_types.keys()) for each in suitable)
    return [each for each in suitable if len(types & each.squad_types.keys()) == most]


def _misfit(army: Army, scenario: Scenario) -> tuple[bool, float]:
    """The smallest scenario that has room for it comes first, or else the largest."""
    size, limit = (len(army.unit), scenario.squads)
    if not scenario.squads:
        size, limit = army.points, scenario.points
    spare = math.inf if limit is None else limit - size
    return spare < 0, abs(spare)


def _tried(army: Army, scenario: Scenario) -> tuple[list[str], Trial | None]:
    house: House = {"homemade": "on"} if army.homemade else {}
    faults, playable = [], True
    if scenario.squads and (spare := scenario.squads - len(army.unit)):
        mend = f"add {spare}" if spare > 0 else f"remove {-spare}"
        faults.append(f"{scenario.name} takes {count(scenario.squads, 'squad')} a side: {mend}.")
        playable = False
    elif scenario.points is not None and (over := army.points - scenario.points) > 0:
        playable = army.points <= POINTS.numbers[-1]
        house[POINTS.key] = size = max(army.points, POINTS.numbers[0])
        takes = f"It needs a game with points={size}." if playable else "No game is that large."
        faults.append(f"It is {over:,} over the {scenario.points:,} points allowed. {takes}")
    elif small := size_suggested(scenario, army):
        house[POINTS.key] = small
    any_size = replace(allowing(army, scenario), points=None, squads=None)
    sides = []
    for side in SIDES:
        try:
            setup.check_army(any_size, side, army)
            sides.append(side)
        except BadSetup as refusal:
            faults += str(refusal).splitlines()
    trial = Trial(scenario.name, sides[0], house) if playable and sides else None
    return list(dict.fromkeys(faults)), trial


def _alone(army: Army, entry: UnitEntry, scenario: Scenario) -> State | None:
    alone = replace(army, unit=(replace(entry, joins=None, rides=None),))
    try:
        return setup.unchecked_army(scenario, "west", alone)
    except BadSetup:
        return None


def _details(army: Army, scenario: Scenario, path: ArmyPath) -> Iterator[str]:
    if not path:
        return
    entry = replace(army.unit[path[0]], points=0)
    if path[1:]:
        entry = replace(entry, model=(part_at(army, path[:2]),))
    if state := _alone(army, entry, scenario):
        yield from map(named, rules_of(state).describe(state, state.units[1]))
