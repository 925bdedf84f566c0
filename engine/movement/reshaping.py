"""Takes a unit's models along its course, in the shape that they have or in a new one.

`Shifts` keeps the shape: every model takes the same straight step. In `squeeze`, `form_up` and
`flock` each model finds its own place: through a gap, behind friends, into ranks.
"""

import math
from collections.abc import Sequence

from engine.core.geometry import EPSILON, Point, direction, way_out, within
from engine.core.orders import Formation
from engine.movement.course import Course
from engine.movement.formations import fall_in, files_for, spacing
from engine.movement.manoeuvre import ARMS_LENGTH, SHOULDER, Manoeuvre, at_end, groups, link_up
from engine.movement.plan import Plan, first_part, roundings, step
from engine.movement.routing import Obstacles

GIVE = 1.0  # how much ground a unit gives up, or how far it steps aside, to keep its shape
NOTCH = 0.25
STILL = Point(0, 0)

FAR = 1000.0  # beyond any table
LOOK_AHEAD = 4.0  # models aim past the end of this move, so that they close in before a gap
# Tried in turn: a share of the Move, and whether each model's place is kept for it until it goes.
ATTEMPTS = ((1, False), (0.5, True))


class Shifts:
    """Tries steps for a unit of which no model has been placed."""

    def __init__(self, move: Manoeuvre) -> None:
        self._move = move
        self._movers = list(move.movers)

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
        pace = self._move.pace
        rounded = next((s for s in roundings(shift) if within(math.hypot(*s), pace)), STILL)
        if math.hypot(*rounded) < EPSILON:
            return None
        east, south = rounded
        room, obstacles = self._move.room, self._move.obstacles
        for index, (_, start, radius, _) in enumerate(self._movers):
            end = Point(start.x + east, start.y + south)
            if not (room.is_free(end, radius) and obstacles[radius].clear(start, end)):
                # Whoever cannot take this step will most likely be the one to fail the next.
                self._movers.insert(0, self._movers.pop(index))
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


def squeeze(move: Manoeuvre, course: Course) -> Plan | None:
    """Follow the course in the unit's own shape, pressed in where the ground is too narrow."""
    land, centre, pace = move.land, move.centre, move.pace
    offsets = [Point(x - centre.x, y - centre.y) for _, (x, y), _, _ in move.movers]
    east, south = course.shift(pace + LOOK_AHEAD)
    target = land.nearest_allowed(Point(centre.x + east, centre.y + south))
    *_, bend, end = first_part(course.route, pace + LOOK_AHEAD)
    if not course.ends_within(pace):
        target = _clear_of_edges(land, target, bend.bearing_to(end), offsets)
    return _take_up(move, [_pressed(land, target, offset) for offset in offsets], target, pace)


def form_up(move: Manoeuvre, course: Course, formation: Formation, facing: float) -> Plan | None:
    """Follow the course and take up a formation that faces the way the unit is going."""
    starts = [mover.start for mover in move.movers]
    radii = [mover.radius for mover in move.movers]
    land, centre, pace = move.land, move.centre, move.pace
    east, south = course.shift(pace)
    target = land.nearest_allowed(Point(centre.x + east, centre.y + south))
    bearing = centre.bearing_to(target) if math.dist(centre, target) > SHOULDER else facing

    width = sum(_room_beside(land, target, bearing)) + 2 * land.radius
    files = files_for(formation, radii, width, math.inf)
    offsets = fall_in(starts, radii, files, spacing(formation), bearing)
    target = _clear_of_edges(land, target, bearing, offsets)
    if not course.ends_within(pace):
        target = target.along(bearing, -_hold_back(move, target, offsets, bearing, pace / 2))
    target = land.nearest_allowed(target)
    aims = [_pressed(land, target, offset) for offset in offsets]
    return _take_up(move, aims, target.along(bearing, FAR), math.inf)


def flock(move: Manoeuvre, place: Point) -> Plan | None:
    """Give up the unit's shape, and have each model stop as near to one place as it can."""
    return _take_up(move, [place] * len(move.movers), place, math.inf)


def _clear_of_edges(
    land: Obstacles, centre: Point, bearing: float, offsets: Sequence[Point]
) -> Point:
    """The centre moved aside, so that a shape is not needlessly pressed against one edge."""
    east, south = direction(bearing + 90)
    across = [x * east + y * south for x, y in offsets]
    left, right = _room_beside(land, centre, bearing)
    over_left, over_right = -min(across) - left, max(across) - right
    if over_left + over_right > 0:  # it is too wide in any case
        return centre
    return centre.along(bearing + 90, max(over_left, 0) - max(over_right, 0))


def _room_beside(land: Obstacles, point: Point, bearing: float) -> tuple[float, float]:
    """How far a base can go to the left, and to the right."""
    left, right = (
        min(
            land.first_met(point, point.along(side, FAR))[0],
            way_out(land.centres, point, *direction(side)),
        )
        for side in (bearing - 90, bearing + 90)
    )
    return left, right


def _hold_back(
    move: Manoeuvre, target: Point, offsets: Sequence[Point], bearing: float, most: float
) -> float:
    """How far short a unit that is going on must stop for every model to reach its place."""
    east, south = direction(bearing)
    needed = 0.0
    for mover, offset in zip(move.movers, offsets, strict=True):
        x, y = target.x + offset.x - mover.start.x, target.y + offset.y - mover.start.y
        ahead, aside = x * east + y * south, x * south - y * east
        needed = max(needed, ahead - math.sqrt(max(mover.allowance**2 - aside**2, 0)))
    return min(needed, most)


def _pressed(land: Obstacles, centre: Point, offset: Point) -> Point:
    """A place in the unit's shape or, if terrain is in the way, as far as it slides along that."""
    aim = land.centres.nearest(Point(centre.x + offset.x, centre.y + offset.y))
    stopped = land.clear_part((centre, aim))[-1]
    if stopped is aim:
        return aim
    slides = (Point(aim.x, stopped.y), Point(stopped.x, aim.y))
    ends = [land.clear_part((stopped, slide))[-1] for slide in slides]
    return min(ends, key=lambda end: math.dist(end, aim))


def _take_up(move: Manoeuvre, aims: Sequence[Point], ahead: Point, pace: float) -> Plan | None:
    """Walk the models to their aims, those nearest to the point ahead first."""
    order = sorted(
        zip(move.movers, aims, strict=True), key=lambda pair: math.dist(pair[0].start, ahead)
    )
    for share, places_kept in ATTEMPTS:
        move.start_again()
        for mover in move.movers if places_kept else ():
            move.stand(mover)
        if all(
            move.walk(mover._replace(allowance=min(mover.allowance, pace) * share), aim)
            for mover, aim in order
        ) and _close_ranks(move):
            return move.plan()
    return None


def _close_ranks(move: Manoeuvre) -> bool:
    """Strays fall in with the largest group. If one cannot but must, the unit stretches to it."""
    largest, *others = groups(at_end(move))
    straggler = link_up(move, largest[0][0], SHOULDER) if others else None
    return not (straggler and move.began_together and link_up(move, straggler, ARMS_LENGTH))
