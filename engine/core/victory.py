"""What a game asks of its kind of victory, and the measures that the kinds share.

The kinds themselves are in `engine/victory/`, a file to each.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import ClassVar, NamedTuple

from msgspec.structs import replace

from engine.core.geometry import Point
from engine.core.scenario import Scenario, VictoryTerms
from engine.core.scene import Objective, Score
from engine.core.sides import SIDES, Side, other, player
from engine.core.special_rules import SCORING
from engine.core.state import Result, State, once_for_each_state
from engine.core.units import Model, Unit


class KeyGround(NamedTuple):
    """A place where it pays to stand when the game ends."""

    at: Point
    within: float  # inches
    decisive: bool = True  # otherwise it only breaks a tie


class Stride(NamedTuple):
    """How far a unit can still get, as its rule set reckons it."""

    models: Sequence[Model]  # its own, or its transport's
    flies: bool
    walking: float
    running: float
    has_run: bool  # in this turn


# A unit's stride in the rest of this turn and so many more.
StrideOf = Callable[[Unit, int], Stride]


class Playtest(NamedTuple):
    """A scenario that is being checked, with armies set up on it."""

    scenario: Scenario
    states: Mapping[Side, State]  # with that side on the table; none if it could not be set up
    last_turn: int  # of the longest game
    pace: Callable[[State, Side], float]  # the most that any unit covers in a turn
    attacks_blockade: Callable[[State, Unit], bool]  # whether the rules let the unit do so


class Victory(VictoryTerms):
    """A kind of victory. Subclass this together with a frozen Struct that has `tag_field="kind"`.

    The tag is its name in a scenario file, and the fields are its keys there. Both are stored.
    A number may state its limits, as `Annotated[float, Meta(ge=0, le=12)]`.
    """

    __slots__ = ()
    # Whether the scoring trait matters. A rule set without traits then gives it to every unit.
    uses_scoring: ClassVar[bool] = False

    def how_to_win(self, state: State) -> str:
        """In whole sentences, for the start of a game and the report of a scenario."""
        raise NotImplementedError

    def final_result(self, state: State) -> Result:
        """Who has won, now that the last turn has ended."""
        raise NotImplementedError

    def sudden_result(self, state: State) -> Result | None:
        """Who has won already. By default, a side with nothing left loses."""
        left = [side for side in SIDES if state.living(side)]
        if len(left) == 1:
            return Result(left[0], f"{player(other(left[0]))} has nothing left.")
        return None if left else Result("draw", "Neither side has anything left.")

    def score(self, state: State, side: Side) -> Fraction:
        """How well a side stands. More is better, and a lead of 1 is a clear one."""
        return strength(state, side)

    def scoreboard(self, state: State, leader: Side | None) -> Score:
        """The score as players see it, once they have deployed. Every Scene has it, so be quick."""
        figures = {side: f"{float(self.score(state, side)):.3g}" for side in SIDES}
        ahead, behind = figures[leader or "west"], figures[other(leader or "west")]
        return Score(leader, figures["west"], figures["east"], lead(leader, f"{ahead} to {behind}"))

    def key_ground(self, state: State, side: Side) -> Sequence[KeyGround]:
        """Where the side should be: one place or more. The computer makes for these."""
        return [KeyGround(state.table.area.centre, 6, decisive=False)]

    def warnings(self, state: State, stride_of: StrideOf | None = None) -> Iterable[str]:
        """What the side whose turn it is should know. Not every rule set reckons strides."""
        return ()

    def check_army(self, side: Side, name: str, units: Sequence[Unit]) -> None:
        """Raise BadSetup if the side could never win with these units."""

    def scenario_faults(self, playtest: Playtest) -> Iterable[str]:
        """What makes these terms senseless on this table, or impossible to meet."""
        return ()

    def goal_zone(self) -> Side | None:
        """The side whose zone the other must reach, which a Scene marks."""
        return None

    def markers(self, state: State) -> tuple[Objective, ...]:
        """The points that a Scene marks, each with whoever holds it."""
        return ()

    def is_flagged(self, unit: Unit) -> bool:
        """Whether a Scene shows the unit as one that can win the game."""
        return self.uses_scoring and scores(unit)


def victory_of(scenario: Scenario) -> Victory:
    assert isinstance(scenario.victory, Victory)
    return scenario.victory


@once_for_each_state
def score_of(state: State) -> Score:
    """The leader is whoever would win if the game ended now, or has won. In deployment, nobody."""
    victory = victory_of(state.scenario)
    if state.deploying and not state.result:
        return Score(None, "", "")
    result = state.result or victory.sudden_result(state) or victory.final_result(state)
    score = victory.scoreboard(state, None if result.winner == "draw" else result.winner)
    return replace(score, words="") if state.result else score


def lead(leader: Side | None, how: str) -> str:
    """`{west} leads: 3 units to 2.`"""
    return f"{player(leader)} leads: {how}." if leader else f"The game is level: {how}."


def game_end(state: State) -> str:
    """When the game ends, as in `after turn 7`."""
    random = state.scenario.house["turns"] == "random"
    return "after five to seven turns" if random else f"after turn {state.last_turn}"


def strength(state: State, side: Side) -> Fraction:
    """How much a side has left. Each unit counts as the share of it that survives."""
    units = state.living(side)
    whole = math.lcm(*(unit.size for unit in units))  # adding Fractions is slow
    return Fraction(sum(len(unit.models) * whole // unit.size for unit in units), whole)


def scoring_units(state: State, side: Side) -> list[Unit]:
    """Those that could yet score, whatever keeps them from it now."""
    return [
        unit
        for unit in state.living(side)
        if unit.has(SCORING) and not any(rule.vehicle for rule in unit.rules)
    ]


def why_it_cannot_score(unit: Unit) -> str:
    """What keeps a unit with the scoring trait from winning the game as it is now, if anything."""
    if any(rule.vehicle for rule in unit.rules):
        return "a vehicle"
    if unit.joined is not None:
        return f"part of unit {unit.joined}"
    return "fleeing" if unit.status.is_fleeing() else ""


def scores(unit: Unit) -> bool:
    return unit.has(SCORING) and not why_it_cannot_score(unit)
