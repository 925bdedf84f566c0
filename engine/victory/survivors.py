"""Victory by survivors: whoever has more left wins; if level, whoever holds the centre."""

import itertools
import math
from typing import Annotated

from msgspec import Meta, Struct

from engine.core.geometry import within
from engine.core.prose import count, inches
from engine.core.sides import SIDES, Side, other, player
from engine.core.state import Result, State
from engine.core.table import WIDEST_TABLE
from engine.core.victory import KeyGround, Victory, game_end, strength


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
    # With enough places for the two to read differently.
    places = next(n for n in itertools.count(2) if len({round(s, n) for s in left.values()}) > 1)
    ours, theirs = (float(round(left[side], places)) for side in (winner, other(winner)))
    return Result(winner, f"{player(winner)} has more units left: {ours:g} to {theirs:g}.")
