"""Victory by crossing: the attackers win with a scoring unit in the far zone at the end."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import ClassVar

from msgspec import Struct

from engine.core.geometry import Point, Rect
from engine.core.prose import count, inches, inches_over, listed
from engine.core.refusals import BadSetup
from engine.core.scene import Score
from engine.core.sides import Side, other, player
from engine.core.special_rules import FLIES, SCORING
from engine.core.state import Result, State
from engine.core.turns import most_turns
from engine.core.units import Model, Unit
from engine.core.victory import (
    Playtest,
    Stride,
    StrideOf,
    Victory,
    game_end,
    scores,
    scoring_units,
    why_it_cannot_score,
)
from engine.movement.course import travel_distance
from engine.timed_events import blockade_removals

STARTS_ACROSS = 5  # places tried along each side of the attackers' zone


class Crossing(Victory, Struct, frozen=True, tag="crossing", tag_field="kind"):
    attacker: Side = "west"

    uses_scoring: ClassVar[bool] = True

    @property
    def defender(self) -> Side:
        return other(self.attacker)

    def how_to_win(self, state: State) -> str:
        zone = state.table.squares_of(state.table.zone(self.defender))
        attacker, defender = player(self.attacker), player(self.defender)
        return (
            f"The game ends {game_end(state)}. {attacker} wins if a model of a scoring unit "
            f"is then in {defender}'s zone, {zone}, and is not fleeing. Otherwise "
            f"{defender} wins, and at once if all those scoring units are destroyed."
        )

    def sudden_result(self, state: State) -> Result | None:
        if scoring_units(state, self.attacker):
            return None
        reason = f"All of {player(self.attacker)}'s scoring units are destroyed."
        return Result(self.defender, reason)

    def final_result(self, state: State) -> Result:
        there = [u for u in state.living(self.attacker) if u.has(SCORING) and is_across(state, u)]
        if across := [unit.title for unit in there if scores(unit)]:
            return Result(self.attacker, f"{listed(across)} got across.")
        in_vain = (
            f"{unit.title} is in the zone but {why_it_cannot_score(unit)}, so it does not score."
            for unit in there
        )
        return Result(self.defender, " ".join(in_vain) or "No scoring unit got across.")

    def score(self, state: State, side: Side) -> Fraction:
        return Fraction(self.final_result(state).winner == side)

    def scoreboard(self, state: State, leader: Side | None) -> Score:
        scorers = [unit for unit in state.living(self.attacker) if scores(unit)]
        across = [unit for unit in scorers if is_across(state, unit)]
        nearest = _nearest(state, [unit for unit in scorers if unit not in across])
        if across:
            why = f"{listed(u.title for u in across)} {'are' if across[1:] else 'is'} in the goal"
            figure = f"{len(across)} units in" if across[1:] else f"#{across[0].id} is in"
        else:
            why = f"{player(self.attacker)} has no scoring unit in the goal"
            figure = f"{inches_over(nearest[0])} to go" if nearest else "none can score"
        words = f"{player(leader or self.defender)} leads, and would win now: {why}."
        if nearest:
            which = "Next" if across else "Nearest"
            words += f" {which}: {nearest[1].title}, {inches_over(nearest[0])} to go."
        west, east = (figure, "") if self.attacker == "west" else ("", figure)
        return Score(leader, west, east, words)

    def warnings(self, state: State, stride_of: StrideOf | None = None) -> Iterator[str]:
        if state.side != self.attacker or not stride_of:
            return
        turns_after = max(most_turns(state.scenario.house), state.last_turn) - state.turn
        for unit in state.living(self.attacker):
            on_its_way = unit.joined is None and not is_across(state, unit)
            if on_its_way and unit.has(SCORING):
                yield from _lateness(state, unit, stride_of(unit, turns_after), turns_after)

    def check_army(self, side: Side, name: str, units: Sequence[Unit]) -> None:
        if side == self.attacker and not any(unit.has(SCORING) for unit in units):
            raise BadSetup(
                f"{name} has no scoring unit, and the attackers cannot win without one. "
                "Give the trait “scoring” to a unit that is not a vehicle."
            )

    def scenario_faults(self, playtest: Playtest) -> Iterator[str]:
        if self.attacker in playtest.states and (why := _out_of_reach(playtest, self.attacker)):
            yield f"The goal cannot be reached: {why}"

    def goal_zone(self) -> Side:
        return self.defender

    def is_flagged(self, unit: Unit) -> bool:
        return unit.side == self.attacker and scores(unit)


def is_across(state: State, unit: Unit) -> bool:
    """Whether a base of the unit, or of the transport that carries it, is partly in the goal."""
    goal = state.table.zone(other(unit.side))
    models = (unit if unit.inside is None else state.units[unit.inside]).models
    return any(goal.overlaps(model.at, model.radius) for model in models if model.place)


def _lateness(state: State, unit: Unit, stride: Stride, turns_after: int) -> Iterator[str]:
    to_go = _to_go(state, state.table.zone(other(unit.side)), stride.models, stride.flies)
    left = f"{count(turns_after, 'turn')} after this one" if turns_after else "only this turn"
    if to_go is None:
        yield f"{unit.title} has no way to the far zone."
    elif to_go >= stride.running:
        yield (
            f"{unit.title} can no longer arrive by itself: it has {inches_over(to_go)} to "
            f"go, and covers at most {inches(stride.running)} with {left}."
        )
    elif to_go >= stride.walking and not stride.has_run:
        yield (
            f"{unit.title} must run to arrive in time: it has {inches_over(to_go)} to go, "
            f"and covers {inches(stride.walking)} without running, with {left}."
        )


def _nearest(state: State, units: Sequence[Unit]) -> tuple[float, Unit] | None:
    """The unit with the shortest way to the goal, and that way's length."""
    crow_flights = []
    for unit in units:
        carrier, goal = state.units[unit.inside or unit.id], state.table.zone(other(unit.side))
        if carrier.on_table:  # else it has just been wrecked, and the unit is yet to bail out
            crow_flights.append(
                (_to_go(state, goal, carrier.models, True) or 0, unit, carrier, goal)
            )
    best = None
    for straight, unit, carrier, goal in sorted(crow_flights, key=lambda each: each[0]):
        if best and best[0] <= straight:
            break
        flies = all(member.has(FLIES) for member in state.party(carrier))
        way = _to_go(state, goal, carrier.models, flies)
        if way is not None and (not best or way < best[0]):
            best = (way, unit)
    return best


def _to_go(state: State, goal: Rect, models: Sequence[Model], flies: bool) -> float | None:
    """How far the foremost model has to go, supposing that the blockade will be gone."""
    first = min(models, key=lambda model: goal.distance(model.at) - model.radius)
    if flies:
        return goal.distance(first.at) - first.radius
    return travel_distance(state, first.at, goal, first.radius, through_blockade=True)


def _out_of_reach(playtest: Playtest, attacker: Side) -> str:
    """Why the attackers can never get across, or nothing. Every doubt is in their favour."""
    state = playtest.states[attacker]
    scenario, goal = state.scenario, state.table.zone(other(attacker))
    if not (scorers := scoring_units(state, attacker)):
        return f"{attacker} has no scoring unit."
    # Whoever plays first has had its turn when play starts with the other's.
    first_turn = scenario.turn + (attacker == scenario.first != scenario.opening_side)
    pace, turns = playtest.pace(state, attacker), playtest.last_turn - first_turn + 1
    radius = min(model.radius for unit in scorers for model in unit.models)
    starts = _starts(state, attacker, scorers, radius)
    if scenario.units and any(unit.has(FLIES) for unit in state.living(attacker)):
        way = min(goal.distance(start) for start in starts) - radius
    else:
        may_pass = _blockade_falls(playtest, scorers[0], goal, pace)
        way = _shortest(state, starts, goal, radius, pace * turns, through_blockade=may_pass)
        if way == math.inf:
            return _obstacle(state, starts, goal, radius, may_pass)
    if way > pace * turns:
        return (
            f"the {other(attacker)} zone is {inches(way)} away, and in "
            f"{count(turns, 'turn')} the fastest attackers cover {inches(pace * turns)}."
        )
    return ""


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


def _blockade_falls(playtest: Playtest, scorer: Unit, goal: Rect, pace: float) -> bool:
    state = playtest.states[scorer.side]
    if not (blockade := state.blockade):
        return True
    if blockade.side != scorer.side and playtest.attacks_blockade(state, scorer):
        return True
    area, scenario = blockade.area, state.scenario
    beyond = goal.distance(area.nearest(goal.nearest(area.centre)))
    start = (scenario.turn, scenario.opening_side == scenario.last)
    for event in blockade_removals(scenario):
        closes = scenario.side_before(event) == scenario.last
        to_come = (event.turn, closes) >= start
        turns_left = playtest.last_turn - event.turn + (not closes and scorer.side == scenario.last)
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
