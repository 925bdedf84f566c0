"""Where in its zone each kind of unit would rather stand."""

import math
from collections.abc import Sequence
from enum import IntEnum

from engine.core.geometry import BEARINGS, Point, Rect
from engine.core.sides import Side, other
from engine.core.state import State
from engine.core.units import Model
from engine.movement.course import travel_distance

LONG_RANGE = 30


class Role(IntEnum):
    """In the order in which they choose their ground."""

    TANK = 0  # must lead the way out, since a crowd ahead leaves it nowhere to stop
    GUNS = 1  # stands still, so it needs lines from the front edge and must keep out of the way
    FOOT = 2


class Zone:
    """A side's zone, and how far each stretch of its front edge is out of the way."""

    def __init__(self, state: State, side: Side) -> None:
        self.bounds = x0, y0, x1, y1 = state.table.zone(side)
        self.area = (x1 - x0) * (y1 - y0)
        self.bearing = BEARINGS[other(side)]
        self.front, self.forward = (x1, 1) if side == "west" else (x0, -1)
        goal = state.table.zone(other(side))
        starts = [
            Point(self.front - self.forward / 2, y0 + y + 0.5) for y in range(math.ceil(y1 - y0))
        ]
        ways = [travel_distance(state, at, goal, 0.5, through_blockade=True) for at in starts]
        known = [way for way in ways if way is not None] or [0]
        self._detours = [(max(known) if way is None else way) - min(known) for way in ways]
        mouth = [at.y for at, detour in zip(starts, self._detours, strict=True) if detour < 0.25]
        self.mouth = (mouth[0] - 0.5, mouth[-1] + 0.5)

    def cost(self, role: Role, box: Rect) -> float:
        """How poor a place this is, in about inches."""
        x, y = box.centre
        detour = self._detours[min(int(y - self.bounds.y0), len(self._detours) - 1)]
        back = abs(self.front - (box.x1 if self.forward > 0 else box.x0))
        off_centre = abs(y - sum(self.mouth) / 2) / 20
        if role is Role.GUNS:
            return 4 * back - detour / 2 + off_centre
        if role is Role.TANK:
            return 2 * back + detour + off_centre
        return math.hypot(abs(self.front - x), detour) + back / 2 + off_centre


def role_of(party: Sequence[Model]) -> Role:
    guns = sum(
        any(w.kind == "heavy" and w.range >= LONG_RANGE for w in model.profile.weapons)
        for model in party
    )
    if any(model.profile.figure == "tank" for model in party):
        return Role.TANK
    return Role.GUNS if 3 * guns >= len(party) else Role.FOOT
