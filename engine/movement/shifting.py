"""A move that keeps the unit's shape: every model takes the same straight step."""

import math

from engine.core.geometry import EPSILON, Point, within
from engine.movement.manoeuvre import Manoeuvre
from engine.movement.paths import roundings, step
from engine.movement.plan import Plan

GIVE = 1.0  # how much ground a unit gives up, or how far it steps aside, to keep its shape
NOTCH = 0.25
STILL = Point(0, 0)


class Shifts:
    """Tries steps for a unit of which no model has been placed."""

    def __init__(self, move: Manoeuvre) -> None:
        self._move = move
        self._walkers = list(move.movers)
        self._pace = min(mover.allowance for mover in move.movers)

    def exactly(self, shift: Point) -> Plan | None:
        return self._plan(self._fitting(shift))

    def nearly(self, shift: Point) -> Plan | None:
        """The step that fits and differs least from this one: shorter, or to one side."""
        inches = math.hypot(*shift)
        bearing = STILL.bearing_to(shift)
        for notch in range(1, round(GIVE / NOTCH) + 1):
            give = notch * NOTCH
            if give >= inches:
                break
            if plan := self._between(shift, inches - give, inches - give + NOTCH):
                return plan
            for turn in (-90, 90):
                aside = shift.along(bearing + turn, give)
                if plan := self.exactly(step(STILL, aside, inches)):
                    return plan
        return None

    def at_least(self, shift: Point, inches: float) -> Plan | None:
        """The longest part of this step that fits, if it is at least so long."""
        most = math.hypot(*shift)
        while most - NOTCH >= max(inches, NOTCH):
            if plan := self._between(shift, most - NOTCH, most):
                return plan
            most -= NOTCH
        return None

    def _between(self, shift: Point, least: float, most: float) -> Plan | None:
        """If the shorter of two steps fits, the longest between them that does."""
        if not (best := self._fitting(step(STILL, shift, least))):
            return None
        while most - least > 0.005:
            inches = (least + most) / 2
            if fitting := self._fitting(step(STILL, shift, inches)):
                least, best = inches, fitting
            else:
                most = inches
        return self._plan(best)

    def _fitting(self, shift: Point) -> Point | None:
        """The step rounded to 0.01", if every model can take it."""
        rounded = next((s for s in roundings(shift) if within(math.hypot(*s), self._pace)), STILL)
        if math.hypot(*rounded) < EPSILON:
            return None
        east, south = rounded
        room, obstacles = self._move.room, self._move.obstacles
        for index, (_, start, radius, _) in enumerate(self._walkers):
            end = Point(start.x + east, start.y + south)
            if not (room.is_free(end, radius) and obstacles[radius].clear(start, end)):
                # Whoever cannot take this step will most likely be the one to fail the next.
                self._walkers.insert(0, self._walkers.pop(index))
                return None
        return rounded

    def _plan(self, shift: Point | None) -> Plan | None:
        if shift is None:
            return None
        return Plan.along(
            {
                key: (start, Point(start.x + shift.x, start.y + shift.y).rounded())
                for key, start, _, _ in self._move.movers
            }
        )
