"""Victory by survivors: whoever has more left wins; if level, whoever holds the centre."""

import itertools
import math
from typing import Annotated

from msgspec import Meta, Struct

from engine.core.geometry import within
from engine.core.prose import count, inches
from engine.core.scene import Score
from engine.core.sides import SIDES, Side, other, player
from engine.core.state import Result, State
from engine.core.table import WIDEST_TABLE
from engine.core.victory import KeyGround, Victory, game_end, lead, strength


class Survivors(Victory, Struct, frozen=True, tag="survivors", tag_field="kind"):
    centre: Annotated[float, Meta(ge=0, le=WIDEST_TABLE)] = 6  # how far the centre reaches

    def how_to_win(self, state: State) -> str:
        return (
            f"A side with nothing left loses at once. Otherwise the game ends {game_end(state)}, "
            "and the side with more left wins, each unit counting as the share of it that "
            f"survives. If level, the side with more bases within {inches(self.centre)} of the "
            "table's centre wins."
        )

    def final_result(self, state: State) -> Result:
        return _by_strength(state) or self._by_the_centre(state)

    def scoreboard(self, state: State, leader: Side | None) -> Score:
        ahead, behind = leader or "west", other(leader or "west")
        left = written_strengths(state)
        units = {side: f"{left[side]} unit{'s' * (left[side] != '1')}" for side in SIDES}
        central = {side: self._bases_near_centre(state, side) for side in SIDES}
        centre = f"{count(central[ahead], 'base')} to {central[behind]} at the centre"
        if left["west"] != left["east"]:
            how = f"{units[ahead]} left to {left[behind]} (tie-break: {centre})"
            return Score(leader, units["west"], units["east"], lead(leader, how))
        west, east = (f"{units[side]} · centre {central[side]}" for side in SIDES)
        return Score(leader, west, east, lead(leader, f"{units[ahead]} each, and {centre}"))

    def key_ground(self, state: State, side: Side) -> list[KeyGround]:
        return [KeyGround(state.table.area.centre, self.centre, decisive=False)]

    def _by_the_centre(self, state: State) -> Result:
        central = {side: self._bases_near_centre(state, side) for side in SIDES}
        if central["west"] == central["east"]:
            return Result("draw", "The sides are level in strength, and level at the centre.")
        winner = max(SIDES, key=central.__getitem__)
        return Result(
            winner,
            f"The sides are level in strength, and {player(winner)} holds the centre with "
            f"{count(central[winner], 'base')} to {central[other(winner)]}.",
        )

    def _bases_near_centre(self, state: State, side: Side) -> int:
        centre = state.table.area.centre
        models = (model for unit in state.on_table(side) for model in unit.models)
        return sum(within(math.dist(m.at, centre) - m.radius, self.centre) for m in models)


def _by_strength(state: State) -> Result | None:
    left = {side: strength(state, side) for side in SIDES}
    if left["west"] == left["east"]:
        return None
    winner = max(SIDES, key=left.__getitem__)
    written = written_strengths(state)
    ours, theirs = written[winner], written[other(winner)]
    return Result(winner, f"{player(winner)} has more units left: {ours} to {theirs}.")


def written_strengths(state: State) -> dict[Side, str]:
    """To two places, or as many more as unequal strengths need to read differently."""
    left = {side: strength(state, side) for side in SIDES}
    unlike = len(set(left.values()))
    apart = (n for n in itertools.count(2) if len({round(s, n) for s in left.values()}) == unlike)
    places = next(apart)
    return {side: f"{float(round(left[side], places)):.15g}" for side in SIDES}
