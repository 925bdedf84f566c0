"""The start of a game: a scenario and two armies become its first state."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from engine.core import turns
from engine.core.army import Army, UnitEntry
from engine.core.dice import Dice
from engine.core.geometry import EPSILON
from engine.core.measuring import gap
from engine.core.play import Play
from engine.core.prose import count, inches
from engine.core.refusals import BadSetup, Illegal
from engine.core.ruleset import RuleSet
from engine.core.scenario import House, PlacedUnit, Scenario
from engine.core.sides import SIDES, Side
from engine.core.state import State
from engine.core.units import Unit
from engine.core.victory import victory_of
from engine.core.weapon_rules import weapon_rules
from engine.movement.deploying import plan_army
from engine.offloading import offloaded
from engine.referee import Applied
from engine.rulesets import rules_named, settled_for

FORWARD: dict[Side, float] = {"west": 90, "east": 270}
# What one side can bring to a game, so that an order is still refereed and drawn in good time.
MOST_UNITS_A_SIDE = 40
MOST_MODELS_A_SIDE = 250
MOST_SHOTS = 400  # of all a unit's weapons together
MOST_TEMPLATES = 60  # among those shots; each is measured against every base


def with_house(scenario: Scenario, asked: House) -> Scenario:
    """The scenario with every house rule settled: as asked, else as it has it, else by default."""
    its_own = settled_for(scenario.rules, scenario.house)
    house = settled_for(scenario.rules, its_own | asked)
    points = int(house["points"]) if "points" in house else scenario.points
    return replace(scenario, house=house, points=points)


@offloaded
def check_army(scenario: Scenario, side: Side, army: Army) -> None:
    """Raise BadSetup if the side cannot take this army in this scenario."""
    set_up(lined_up(scenario, side, army), side, army.name)


def lined_up(scenario: Scenario, side: Side, army: Army) -> State:
    """One army beside the empty table. Raises BadSetup if the rules do not let the side take it."""
    if army.rules != scenario.rules:
        raise BadSetup(
            f"{army.name} is an army for the {army.rules} rules, "
            f"and {scenario.name} is played by the {scenario.rules} rules."
        )
    rules_named(scenario.rules).check_army(scenario, side, army)
    state = unchecked_army(scenario, side, army)
    victory_of(scenario).check_army(side, army.name, state.living())
    _refuse(list(size_faults(army.name, state.living())))
    return state


def unchecked_army(scenario: Scenario, side: Side, army: Army) -> State:
    """As `lined_up`, with no regard to any limit. Lists every unit that cannot be mustered."""
    rules, units, faults = rules_named(scenario.rules), [], []
    for number, entry in enumerate(army.unit, 1):
        try:
            units.append(_unit(_with_types_of(army, scenario), rules, entry, number, side))
        except BadSetup as fault:
            faults.append(_about(number, fault))
    _refuse(faults or list(_partner_faults(units)))
    return _first_state(scenario, rules, units)


def set_up(state: State, side: Side, name: str) -> State:
    """A lined-up army deployed in its zone. Raises BadSetup if there is no room."""
    leaders = [unit for unit in state.living() if unit.joined is None and unit.inside is None]
    play = Play(state)
    try:
        play.place(plan_army(state, [state.party_models(unit) for unit in leaders], side))
    except Illegal:
        zone, models = state.table.zone(side), sum(len(state.party_models(u)) for u in leaders)
        raise BadSetup(
            f"The {side} zone, {inches(zone.x1 - zone.x0)} by {inches(zone.y1 - zone.y0)}, is too "
            f"small: its free ground does not fit the {count(models, 'model')} of {name}."
        ) from None
    return play.state


@offloaded
def position(scenario: Scenario) -> State:
    """The units that a scenario places, where it places them. Lists every fault, one a line."""
    rules, units, faults = rules_named(scenario.rules), [], []
    for number, times in Counter(unit.id for unit in scenario.units).items():
        if times > 1:
            faults.append(f"{times} units have the id {number}. Each needs its own.")
    for placed in scenario.units:
        try:
            units.append(_placed(scenario, rules, placed))
        except BadSetup as fault:
            faults.append(_about(placed.id, fault))
    _refuse(faults)
    for side in SIDES:
        if not (its_units := [unit for unit in units if unit.side == side]):
            faults.append(f"The scenario places units, but none for {side}.")
        faults += size_faults(side.title(), its_units)
    _refuse([*faults, *_partner_faults(units)])
    state = _first_state(scenario, rules, units)
    _refuse(list(_ground_faults(state)))
    return state


def start(scenario: Scenario, armies: Mapping[Side, Army], dice: Dice) -> Applied:
    """A new game. A scenario that places its own units needs no armies, and has no deployment."""
    scenario = with_house(scenario, {})
    rules = rules_named(scenario.rules)
    if scenario.units:
        state = position(scenario)
    else:
        units: list[Unit] = []
        for side in SIDES:
            check_army(scenario, side, armies[side])
            offset = (len(units) + 9) // 10 * 10  # east's numbers start in a new ten
            entries = enumerate(armies[side].unit, offset + 1)
            its_own = _with_types_of(armies[side], scenario)
            units += [_unit(its_own, rules, entry, n, side, offset) for n, entry in entries]
        state = _first_state(scenario, rules, units)
    play = Play(state, dice)
    play.tell(
        "start", scenario.name, details=[scenario.about, victory_of(scenario).how_to_win(state)]
    )
    if scenario.units:
        turns.begin_turn(play, rules, scenario.turn, scenario.opening_side)
    return Applied.of(play)


def _partner_faults(units: Sequence[Unit]) -> Iterator[str]:
    """What is wrong with who starts joined to whom, and who starts inside what."""
    friends = {(unit.side, unit.id): unit for unit in units}
    for unit in units:
        for partner in (unit.joined, unit.inside):
            if partner is not None and (partner == unit.id or (unit.side, partner) not in friends):
                yield f"Unit {unit.id} goes with {partner}, which is no other unit of its side."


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


def _with_types_of(army: Army, scenario: Scenario) -> Scenario:
    """Only for mustering that army: the other may mean something else by the same word."""
    return replace(scenario, squad_types=scenario.squad_types | army.squad)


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
    living = tuple(replace(model, place=at.rounded()) for model, at in models)
    return replace(unit, models=living, former=unit.models[len(living) :][::-1])


def size_faults(name: str, units: Sequence[Unit]) -> Iterator[str]:
    """What makes one side's units too much for a game."""
    models = sum(len(unit.models) for unit in units)
    if len(units) > MOST_UNITS_A_SIDE or models > MOST_MODELS_A_SIDE:
        yield (
            f"{name} has {count(len(units), 'unit')} and {count(models, 'model')}. A game takes "
            f"at most {MOST_UNITS_A_SIDE} units and {MOST_MODELS_A_SIDE} models a side."
        )
    for unit in units:
        weapons = [weapon for model in unit.models for weapon in model.profile.weapons]
        templates = sum(
            w.shots
            for w in weapons
            if any(r.effects_with(n).template for r, n in weapon_rules(w.traits).items())
        )
        if sum(weapon.shots for weapon in weapons) > MOST_SHOTS or templates > MOST_TEMPLATES:
            yield (
                f"Unit {unit.id} has too many shots for a game. A unit's weapons have at most "
                f"{MOST_SHOTS} together, and at most {MOST_TEMPLATES} blasts and flames."
            )


def _ground_faults(state: State) -> Iterator[str]:
    for unit in state.living():
        if unit.on_table == (unit.inside is not None):
            yield f"Unit {unit.id} needs either its points in “at” or a transport."
    table = state.table
    barred = state.impassable
    models = [model for unit in state.on_table() for model in unit.models]
    for index, model in enumerate(models):
        where = f"Unit {model.unit}'s base at {model.at.x:g},{model.at.y:g}"
        if not table.area.holds(model.at, model.radius):
            yield f"{where} is not wholly on the table."
        elif any(area.overlaps(model.at, model.radius) for area in barred):
            yield f"{where} is in lava, a wall or the blockade."
        elif under := next((m for m in models[:index] if gap(m, model) < -EPSILON), None):
            yield f"{where} overlaps unit {under.unit}'s at {under.at.x:g},{under.at.y:g}."


def _about(number: int, fault: BadSetup) -> str:
    return str(fault) if str(fault).startswith("Unit ") else f"Unit {number}: {fault}"


def _refuse(faults: Sequence[str]) -> None:
    if faults:
        raise BadSetup("\n".join(faults))
