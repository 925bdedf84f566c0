"""Victory by objectives: whoever holds more of them at the end; if level, whoever has more left."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import ClassVar

from msgspec import Struct

from engine.core.geometry import EPSILON, Point, Rect
from engine.core.prose import count, inches, listed
from engine.core.scene import Objective, Score
from engine.core.sides import SIDES, Side, other, player
from engine.core.special_rules import FLIES
from engine.core.state import Result, State
from engine.core.table import Table
from engine.core.victory import (
    KeyGround,
    Playtest,
    StrideOf,
    Victory,
    game_end,
    lead,
    scores,
    strength,
)
from engine.movement.course import travel_distance
from engine.victory.survivors import written_strengths

HELD_WITHIN = 3  # inches, from the point to the rim of a base
ROUND_ABOUT = range(0, 360, 45)  # the bearings from which an objective is approached in a check


class Objectives(Victory, Struct, frozen=True, tag="objectives", tag_field="kind"):
    objectives: tuple[Point, ...]

    uses_scoring: ClassVar[bool] = True

    def how_to_win(self, state: State) -> str:
        squares = listed(map(state.table.square_at, self.objectives))
        return (
            f"The game ends {game_end(state)}, and the side that holds more objectives wins: "
            f"{squares}. To hold one, have a base of a scoring unit within {inches(HELD_WITHIN)} "
            "of it, and no enemy base that near. If level, the side with more left wins. A side "
            "with nothing left loses at once."
        )

    def markers(self, state: State) -> tuple[Objective, ...]:
        near: dict[Point, set[Side]] = {at: set() for at in self.objectives}
        claims: dict[Point, set[Side]] = {at: set() for at in self.objectives}
        for unit in state.on_table():
            for at in self.objectives:
                reach = HELD_WITHIN + EPSILON
                if any(math.dist(model.at, at) - model.radius <= reach for model in unit.models):
                    near[at].add(unit.side)
                    if scores(state.units[unit.joined or unit.id]):
                        claims[at].add(unit.side)
        markers = []
        for at in self.objectives:
            contested = len(near[at]) > 1
            holder = None if contested else min(claims[at], default=None)
            markers.append(Objective(at, HELD_WITHIN, holder, contested))
        return tuple(markers)

    def final_result(self, state: State) -> Result:
        held = self._held(state)
        standing = {side: (held[side], strength(state, side)) for side in SIDES}
        if standing["west"] == standing["east"]:
            return Result("draw", f"The sides hold {_each(held)}, and are level in strength.")
        winner = max(SIDES, key=standing.__getitem__)
        if held["west"] != held["east"]:
            tally = f"{count(held[winner], 'objective')} to {held[other(winner)]}"
            return Result(winner, f"{player(winner)} holds {tally}.")
        left = written_strengths(state)
        return Result(
            winner,
            f"The sides hold {_each(held)}, and {player(winner)} has more units left: "
            f"{left[winner]} to {left[other(winner)]}.",
        )

    def score(self, state: State, side: Side) -> Fraction:
        """Strength only breaks a tie, so all of it counts for less than an objective."""
        return self._held(state)[side] + strength(state, side) / (len(state.units) + 1)

    def scoreboard(self, state: State, leader: Side | None) -> Score:
        held, ahead, behind = self._held(state), leader or "west", other(leader or "west")
        figures = [f"holds {held[side]}" for side in SIDES]
        how = f"{count(held[ahead], 'objective')} to {held[behind]}"
        if held["west"] == held["east"]:
            left = written_strengths(state)
            figures = [f"holds {held[side]} · {left[side]} left" for side in SIDES]
            how = f"they hold {_each(held)}, with units left at {left[ahead]} to {left[behind]}"
        return Score(leader, figures[0], figures[1], lead(leader, how))

    def key_ground(self, state: State, side: Side) -> list[KeyGround]:
        return [KeyGround(at, HELD_WITHIN) for at in self.objectives]

    def warnings(self, state: State, stride_of: StrideOf | None = None) -> Iterator[str]:
        held, ours, theirs = self._held(state), state.side, other(state.side)
        if state.turn >= state.last_turn and held[ours] < held[theirs]:
            yield f"You hold {count(held[ours], 'objective')} to {held[theirs]}, and time is short."

    def scenario_faults(self, playtest: Playtest) -> Iterator[str]:
        if not self.objectives:
            yield "There is no objective. List their points, as in objectives = [[18, 12]]."
        table = playtest.scenario.table
        for number, at in enumerate(self.objectives, 1):
            fault = _misplaced(table, at, self.objectives[: number - 1])
            faults = [fault] if fault else [_out_of_reach(playtest, side, at) for side in SIDES]
            for each in filter(None, faults):
                yield f"Objective {number}, at {at.x:g},{at.y:g}, {each}."

    def _held(self, state: State) -> dict[Side, int]:
        holders = [marker.holder for marker in self.markers(state)]
        return {side: holders.count(side) for side in SIDES}


def _each(held: dict[Side, int]) -> str:
    return f"{count(held['west'], 'objective')} each" if held["west"] else "no objective"


def _misplaced(table: Table, at: Point, earlier: Sequence[Point]) -> str:
    if not table.area.holds(at):
        return f"is off the table, which is {inches(table.width)} by {inches(table.depth)}"
    if at in earlier:
        return f"is in the same place as objective {earlier.index(at) + 1}"
    if under := next((area for area in table.blocks_moves if area.holds(at, 2 * EPSILON)), None):
        return f"is in {table.name_of(under)} in {table.square_at(at)}. Move it to solid ground"
    return ""


def _out_of_reach(playtest: Playtest, side: Side, at: Point) -> str:
    """Why a side can never get to an objective, or nothing. Every doubt is in its favour."""
    if not (state := playtest.states.get(side)):
        return ""
    scenario, units = state.scenario, state.on_table(side)
    radius = min(model.radius for unit in units for model in unit.models)
    starts = [unit.models[0].at for unit in units]
    if not scenario.units:
        starts.append(state.table.zone(side).grown(-radius).nearest(at))
    starts = sorted(starts, key=lambda start: math.dist(start, at))[:2]
    if scenario.units and any(unit.has(FLIES) for unit in units):
        way: float | None = math.dist(starts[0], at) - HELD_WITHIN - radius
    else:
        way = _shortest(state, starts, at, radius)
    cannot = f"is in {state.table.square_at(at)} and cannot be reached by {side}"
    if way is None:
        return f"{cannot}: lava and walls leave no way to it on foot"
    turns = playtest.last_turn - scenario.turn + 1
    # A position may be set up with an objective that only one side can get to in time.
    if not scenario.units and way > (most := playtest.pace(state, side) * turns):
        return (
            f"{cannot}: it is {inches(way)} away, and in {count(turns, 'turn')} the fastest units "
            f"cover {inches(most)}"
        )
    return ""


def _shortest(state: State, starts: Sequence[Point], at: Point, radius: float) -> float | None:
    """To the point itself or, if that is walled in, to some place that is near enough to it."""

    def to(start: Point, place: Point) -> float | None:
        return travel_distance(state, start, Rect(*place, *place), radius, through_blockade=True)

    if ways := [way for start in starts if (way := to(start, at)) is not None]:
        return min(ways) - HELD_WITHIN
    rim = (at.along(bearing, HELD_WITHIN) for bearing in ROUND_ABOUT)
    others = (
        to(start, place) for place, start in product(filter(state.table.area.holds, rim), starts)
    )
    return min((way for way in others if way is not None), default=None)
