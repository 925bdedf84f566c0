"""Where flung models end up. Odds ask about the same few falls again and again."""

import math
from collections import Counter
from functools import cache, partial
from typing import NamedTuple

from msgspec.structs import replace

from engine.battle.bridge.contest import contests
from engine.battle.bridge.fling import FlingAim, doom, landing
from engine.battle.melee.strikes import to_strike
from engine.core.dice import chance_of
from engine.core.geometry import Point
from engine.core.profiles import MOST_STRENGTH
from engine.core.state import State
from engine.core.units import Model
from engine.movement.ground import nearest_free_ground

HARDEST = 6 + MOST_STRENGTH  # inches


class PossibleFling(NamedTuple):
    won: bool  # by the charger
    inches: int
    chance: float


def body_of(model: Model) -> Model:
    """Without its wounds, which make no difference to what it touches or where it lands."""
    return replace(model, wounds=1)


class Falls:
    def __init__(self, state: State) -> None:
        self._state = state
        self._contests = cache(self._find_contests)
        self._landing = cache(partial(landing, state))
        self._climb_out = cache(partial(nearest_free_ground, state))

    def flings(self, charger: Model, opponent: Model) -> list[PossibleFling]:
        """What one try may come to, short of a miss or a tie."""
        hits = chance_of(to_strike(charger.profile.ws, opponent.profile.ws))
        ways = self._contests(charger.profile.s, opponent.profile.s)
        return [PossibleFling(won, far, hits * each / 36) for (won, far), each in ways.items()]

    def of(self, model: Model, aim: FlingAim, inches: int) -> tuple[Point | None, bool]:
        """Where it then stands, unless it must die, and whether it has been in the lava."""
        body = body_of(model)
        down = self._landing(body, aim, HARDEST)  # all flings that reach the lava end alike
        if not (down and down.in_lava and math.dist(model.at, down.at) <= inches):
            down = self._landing(body, aim, inches)
        if not down or not down.in_lava:
            return down.at if down else model.at, False
        return None if doom(model) else self._climb_out(body, down.at), True

    def _find_contests(self, ours: int, theirs: int) -> Counter[tuple[bool, int]]:
        decided = (each for each in contests(ours, theirs) if each.lead)
        return Counter((each.lead > 0, each.inches(self._state)) for each in decided)
