"""The start of a game: a scenario and two armies become its first state."""

import itertools
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from engine.core import turns, victory
from engine.core.army import Army, UnitEntry
from engine.core.dice import Dice
from engine.core.geometry import EPSILON
from engine.core.house import settled
from engine.core.measuring import gap
from engine.core.placing import plan_army
from engine.core.play import Play
from engine.core.refusals import BadSetup, Illegal
from engine.core.ruleset import RuleSet
from engine.core.scenario import House, PlacedUnit, Scenario
from engine.core.sides import SIDES, Side
from engine.core.state import State
from engine.core.units import Unit
from engine.referee import Applied
from engine.rulesets import rules_named

FORWARD: dict[Side, float] = {"west": 90, "east": 270}


def with_house(scenario: Scenario, asked: House) -> Scenario:
    """The scenario with every house rule settled: as asked, else as it has it, else by default."""
    rules = rules_named(scenario.rules).house_rules
    return replace(scenario, house=settled(rules, {**settled(rules, scenario.house), **asked}))


def check_army(scenario: Scenario, side: Side, army: Army) -> None:
    """Raise BadSetup if the side cannot take this army in this scenario."""
    if army.rules != scenario.rules:
        raise BadSetup(
            f"{army.name} is an army for the {army.rules} rules, "
            f"and {scenario.name} is played by the {scenario.rules} rules."
        )
    rules = rules_named(scenario.rules)
    rules.check_army(scenario, side, army)
    state = _first_state(scenario, rules, list(_mustered(scenario, rules, side, army, first=1)))
    leaders = [unit for unit in state.living() if unit.joined is None and unit.inside is None]
    try:
        plan_army(state, [state.party_models(unit) for unit in leaders], side)
    except Illegal as refusal:
        raise BadSetup(f"{army.name} does not fit into the {side} zone. {refusal}") from None


def start(scenario: Scenario, armies: Mapping[Side, Army], dice: Dice) -> Applied:
    """A new game. A scenario that places its own units needs no armies, and has no deployment."""
    scenario = with_house(scenario, {})
    rules = rules_named(scenario.rules)
    if scenario.units:
        units = [_placed(scenario, rules, unit) for unit in scenario.units]
    else:
        for side in SIDES:
            check_army(scenario, side, armies[side])
        units = list(_mustered(scenario, rules, "west", armies["west"], first=1))
        after_west = (len(units) + 9) // 10 * 10 + 1
        units += _mustered(scenario, rules, "east", armies["east"], first=after_west)
    play = Play(_first_state(scenario, rules, units), dice)
    _check_position(play.state)
    play.tell("start", scenario.name, details=[scenario.about, victory.how_to_win(play.state)])
    if scenario.units:
        turns.begin_turn(play, rules, scenario.turn, scenario.side)
    return Applied.of(play)


def _first_state(scenario: Scenario, rules: RuleSet, units: list[Unit]) -> State:
    by_number = {unit.id: unit for unit in sorted(units, key=lambda unit: unit.id)}
    for unit in units:  # a character rides with the unit that it has joined
        if unit.joined in by_number:
            by_number[unit.id] = replace(unit, inside=by_number[unit.joined].inside)
    return State(
        scenario=scenario,
        units=by_number,
        ledger=rules.new_ledger(scenario, units),
        turn=0,
        side=scenario.deploys_first,
        last_turn=max(turns.certain_turns(with_house(scenario, {}).house), scenario.turn),
        blockade=scenario.blockade,
    )


def _mustered(
    scenario: Scenario, rules: RuleSet, side: Side, army: Army, first: int
) -> Iterator[Unit]:
    for number, entry in enumerate(army.unit, first):
        yield _unit(scenario, rules, entry, number, side, offset=first - 1)


def _unit(
    scenario: Scenario, rules: RuleSet, entry: UnitEntry, number: int, side: Side, offset: int = 0
) -> Unit:
    return replace(
        rules.muster(scenario, entry, number, side),
        facing=FORWARD[side],
        joined=entry.joins and entry.joins + offset,
        inside=entry.rides and entry.rides + offset,
    )


def _placed(scenario: Scenario, rules: RuleSet, placed: PlacedUnit) -> Unit:
    """Fewer points than models is a unit that has had losses. A passenger has no points."""
    unit = _unit(scenario, rules, placed.entry, placed.id, placed.side)
    if placed.facing is not None:
        unit = replace(unit, facing=placed.facing)
    if len(placed.at) > unit.size:
        raise BadSetup(f"Unit {unit.id} has {len(placed.at)} points for {unit.size} models.")
    if not placed.at:
        return unit
    models = zip(unit.models, placed.at, strict=False)
    return replace(unit, models=tuple(replace(m, place=at.rounded()) for m, at in models))


def _check_position(state: State) -> None:
    if not state.scenario.units:
        return
    for side in SIDES:
        if not state.living(side):
            raise BadSetup(f"The scenario places units, but none for {side}.")
    for unit in state.living():
        for partner in (unit.joined, unit.inside):
            if partner is not None and partner not in {u.id for u in state.living(unit.side)}:
                raise BadSetup(f"Unit {unit.id} goes with {partner}, which its side does not have.")
        if unit.on_table == (unit.inside is not None):
            raise BadSetup(f"Unit {unit.id} needs either its points in “at” or a transport.")
    table = state.table
    barred = [*table.lava, *table.walls, *([state.blockade.area] if state.blockade else [])]
    models = [model for unit in state.on_table() for model in unit.models]
    for model in models:
        where = f"Unit {model.unit}'s base at {model.at.x:g},{model.at.y:g}"
        if not table.area.holds(model.at, model.radius):
            raise BadSetup(f"{where} is not wholly on the table.")
        if any(area.overlaps(model.at, model.radius) for area in barred):
            raise BadSetup(f"{where} is in lava, a wall or the blockade.")
    for one, another in itertools.combinations(models, 2):
        if gap(one, another) < -EPSILON:
            raise BadSetup(
                f"The bases at {one.at.x:g},{one.at.y:g} (unit {one.unit}) and "
                f"{another.at.x:g},{another.at.y:g} (unit {another.unit}) overlap."
            )
