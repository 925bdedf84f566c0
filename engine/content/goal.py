"""Whether the attackers of a crossing can get across at all. Every doubt is in their favour."""

import math
from collections.abc import Sequence

from engine.content.library import armies_of_rules
from engine.core.geometry import Point, Rect
from engine.core.orders import Attack
from engine.core.prose import count, inches
from engine.core.sides import Side, other
from engine.core.state import State
from engine.core.units import Unit
from engine.core.victory import scoring_units
from engine.movement.course import travel_distance
from engine.rulesets import rules_of
from engine.setup import unchecked_army

STARTS_ACROSS = 5  # places tried along each side of the attackers' zone
CANNOT = "The goal cannot be reached"


def goal_fault(state: State, attacker: Side, last_turn: int) -> str:
    """Why not, or nothing. The attackers are on the table, as placed or as deployed."""
    scenario, goal = state.scenario, state.table.zone(other(attacker))
    if not (scorers := scoring_units(state, attacker)):
        return f"{CANNOT}: {attacker} has no scoring unit."
    # Whoever plays first has had its turn when play starts with the other's.
    first_turn = scenario.turn + (attacker == scenario.first != scenario.opening_side)
    pace, turns = _pace(state, attacker), last_turn - first_turn + 1
    radius = min(model.radius for unit in scorers for model in unit.models)
    starts = _starts(state, attacker, scorers, radius)
    if scenario.units and any("flies" in unit.traits for unit in state.living(attacker)):
        way = min(goal.distance(start) for start in starts) - radius
    else:
        may_pass = _blockade_falls(state, scorers[0], goal, pace, last_turn)
        way = _shortest(state, starts, goal, radius, pace * turns, through_blockade=may_pass)
        if way == math.inf:
            return f"{CANNOT}: {_obstacle(state, starts, goal, radius, may_pass)}"
    if way > pace * turns:
        return (
            f"{CANNOT}: the {other(attacker)} zone is {inches(way)} away, and in "
            f"{count(turns, 'turn')} the fastest attackers cover {inches(pace * turns)}."
        )
    return ""


def _pace(state: State, attacker: Side) -> float:
    """The most that an attacker covers in a turn, in any army that is known to be allowed."""
    scenario, rules = state.scenario, rules_of(state)
    reaches = (r for unit in state.on_table(attacker) for r in rules.reach(state, unit))
    paces = [reach.inches for reach in reaches if reach.label != "range"]
    units = state.living(attacker)
    if not scenario.units:
        armies = armies_of_rules(scenario.rules)
        units += [
            unit for army in armies for unit in unchecked_army(scenario, attacker, army).living()
        ]
        paces += [squad.move for squad in scenario.squad_types.values()]
    return max([*paces, *(model.profile.move for unit in units for model in unit.models)])


def _starts(state: State, attacker: Side, scorers: Sequence[Unit], radius: float) -> list[Point]:
    carriers = [state.units[unit.inside or unit.id] for unit in scorers]
    standing = [model.at for unit in carriers for model in unit.models]
    if state.scenario.units:
        return standing
    zone = state.table.zone(attacker)
    shares = [step / (STARTS_ACROSS - 1) for step in range(STARTS_ACROSS)]
    xs = [zone.x0 + radius + share * (zone.x1 - zone.x0 - 2 * radius) for share in shares]
    ys = [zone.y0 + radius + share * (zone.y1 - zone.y0 - 2 * radius) for share in shares]
    barred = state.impassable
    grid = (Point(x, y) for x in xs for y in ys)
    free = [point for point in grid if not any(area.overlaps(point, radius) for area in barred)]
    return [*free, *(unit.models[0].at for unit in carriers)]


def _blockade_falls(state: State, scorer: Unit, goal: Rect, pace: float, last_turn: int) -> bool:
    if not (blockade := state.blockade):
        return True
    attack = Attack(scorer.id, "blockade")
    if blockade.side != scorer.side and rules_of(state).knows(scorer, attack):
        return True
    area, scenario = blockade.area, state.scenario
    beyond = goal.distance(area.nearest(goal.nearest(area.centre)))
    start = (scenario.turn, scenario.opening_side == scenario.last)
    for event in scenario.events:
        closes = scenario.side_before(event) == scenario.last
        to_come = (event.turn, closes) >= start
        turns_left = last_turn - event.turn + (not closes and scorer.side == scenario.last)
        if to_come and pace * turns_left > beyond:
            return True
    return False


def _shortest(
    state: State,
    starts: Sequence[Point],
    goal: Rect,
    radius: float,
    enough: float,
    *,
    through_blockade: bool,
) -> float:
    """The shortest way, or any that is short enough. Infinite if there is none."""
    best = math.inf
    for start in sorted(starts, key=goal.distance):
        if best <= enough or goal.distance(start) - radius >= best:
            break
        way = travel_distance(state, start, goal, radius, through_blockade=through_blockade)
        best = best if way is None else min(best, way)
    return best


def _obstacle(
    state: State, starts: Sequence[Point], goal: Rect, radius: float, blockade_falls: bool
) -> str:
    but_for_it = (
        not blockade_falls
        and _shortest(state, starts, goal, radius, 1e9, through_blockade=True) < math.inf
    )
    if but_for_it:
        return (
            "the blockade bars the only way, the attackers cannot attack it, "
            "and no event removes it in time."
        )
    return f"lava and walls leave no way to it on foot for a base {inches(2 * radius)} across."
