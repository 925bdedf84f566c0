"""Finds the shortest way for one base round terrain and other bases.

Every obstacle is grown by the base's radius, so that the base itself can be taken as a point.

The search is A* over a graph that is built only as far as it is needed: head straight for the goal,
and when something is in the way try its two tangents. A curve is followed from outside, in straight
legs, so a way can always be walked and is at most a few hundredths longer than the true shortest.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from heapq import heappop, heappush
from itertools import count, pairwise
from operator import itemgetter

from engine.core.geometry import EPSILON, GRAZE, Point, Rect, entry_to_area, entry_to_disc
from engine.movement.plan import Disc, Path, first_part

Obstacle = Disc | Rect

# Where the last leg would end, given where it starts.
Goal = Callable[[Point], Point]
# What a leg is going round, and on which hand: 1 or -1.
Rounding = tuple[Obstacle, int]

CLEARANCE = 0.01  # so that a way that is cut short and rounded still clears what it passes
OVERSHOOT = math.tan(math.radians(15))  # past each tangent, so that a curve turns 30° a leg
SAME_BEARING = math.radians(10)  # bends round one obstacle that face one way are alike


class Obstacles:
    """What a base of one radius must go round, and where a straight step first meets it."""

    def __init__(
        self, table: Rect, radius: float, areas: Sequence[Rect], discs: Sequence[Disc] = ()
    ) -> None:
        self.table = table
        self.radius = radius
        self.areas = areas
        self.discs = discs  # grown already
        self._widest = 2 * max(map(itemgetter(2), discs), default=0)
        by = radius - GRAZE  # The box round an area's grown outline dismisses most steps.
        self._boxes = [(a.x0 - by, a.y0 - by, a.x1 + by, a.y1 + by, a) for a in areas]

    def among(self, bases: Iterable[Disc]) -> "Obstacles":
        """The same terrain with these bases on it."""
        grown = [(x, y, radius + self.radius) for x, y, radius in bases]
        return Obstacles(self.table, self.radius, self.areas, grown)

    @cached_property
    def without_bases(self) -> "Obstacles":
        return self.among(())

    def around(self, start: Point, end: Point, limit: float) -> "Obstacles":
        """Without the bases that no path of this length between the two points can meet."""
        (x0, y0), (x1, y1), hypot = start, end, math.hypot
        near = [
            (x, y, radius)
            for x, y, radius in self.discs
            if hypot(x - x0, y - y0) + hypot(x - x1, y - y1) < limit + 2 * radius
        ]
        return Obstacles(self.table, self.radius, self.areas, near)

    def allows(self, at: Point) -> bool:
        """Whether the base can be here, if only in passing."""
        at_x, at_y, reach = at.x, at.y, self.radius - GRAZE
        for left, top, right, bottom, area in self._boxes:
            if left < at_x < right and top < at_y < bottom and area.distance(at) < reach:
                return False
        for x, y, radius in self.discs:
            if -radius < x - at_x < radius and math.hypot(x - at_x, y - at_y) < radius - GRAZE:
                return False
        return self.table.holds(at, self.radius)

    @property
    def centres(self) -> Rect:
        """Where the base's centre may be, if the base is to stay on the table."""
        return self.table.grown(-self.radius)

    def nearest_allowed(self, point: Point) -> Point:
        """The nearest place clear of the terrain; the point itself if there is none."""
        if self.allows(point) or self.allows(point := self.centres.nearest(point)):
            return point
        radius = self.radius
        xs = [point.x, *(x for area in self.areas for x in (area.x0 - radius, area.x1 + radius))]
        ys = [point.y, *(y for area in self.areas for y in (area.y0 - radius, area.y1 + radius))]
        places = sorted((Point(x, y) for x in xs for y in ys), key=lambda p: math.dist(p, point))
        return next(filter(self.allows, places), point)

    def clear(self, start: Point, end: Point) -> bool:
        return self.first_met(start, end)[1] is None

    def clear_part(self, path: Path) -> Path:
        """The path up to the first obstacle; the same tuple if it meets none."""
        gone = 0.0
        for start, end in pairwise(path):
            inches, obstacle = self.first_met(start, end)
            gone += inches
            if obstacle:
                return first_part(path, gone - 2 * EPSILON)
        return path

    def first_met(self, start: Point, end: Point) -> tuple[float, Obstacle | None]:
        """How far a straight step gets, and what stops it."""
        x0, y0, x1, y1 = start.x, start.y, end.x, end.y
        inches = math.hypot(x1 - x0, y1 - y0)
        met: Obstacle | None = None
        if not inches:
            return inches, met
        east, south = (x1 - x0) / inches, (y1 - y0) / inches
        reach = self.radius - GRAZE
        for left, top, right, bottom, area in self._boxes:
            if (
                (y0 > top or y1 > top)
                and (y0 < bottom or y1 < bottom)
                and (x0 > left or x1 > left)
                and (x0 < right or x1 < right)
                and (entry := entry_to_area(area, reach, x0, y0, east, south)) < inches
            ):
                inches, met = entry, area
        line, margin = x0 * south - y0 * east, self._widest
        top, bottom = (y0 - margin, y1 + margin) if y0 < y1 else (y1 - margin, y0 + margin)
        for disc in self.discs:
            if not top < disc[1] < bottom:
                continue
            x, y, radius = disc
            if (
                -radius < x * south - y * east - line < radius
                and 0 < (x - x0) * east + (y - y0) * south < inches + radius
            ):
                entry = entry_to_disc(x - x0, y - y0, radius - GRAZE, east, south)
                if entry < inches:
                    inches, met = entry, disc
        return inches, met


def way_to(
    obstacles: Obstacles, start: Point, end: Point, limit: float = math.inf, effort: int = 400
) -> Path | None:
    """The shortest way to a point, if one of at most `limit` inches is found in so many steps."""
    if math.dist(start, end) > limit + EPSILON:
        return None
    if obstacles.clear(start, end):
        return (start, end)
    obstacles = obstacles.around(start, end, limit)
    return shortest_way(obstacles, start, lambda _: end, limit, effort)


def shortest_way(
    obstacles: Obstacles, start: Point, goal: Goal, limit: float = math.inf, effort: int = 400
) -> Path | None:
    """The shortest way to a goal that may depend on where the last leg starts."""
    # The legs to try: least total length, a tie-break, the inches gone and the path so far, the
    # leg's end, its angle (none if it ends at the goal), and what it goes round.
    legs: list[tuple[float, int, float, Path, Point, float | None, Rounding | None]] = []
    order = count()  # settles ties the same way every time
    tried: set[tuple[Point, Rounding]] = set()
    reached: set[tuple[Rounding | None, int]] = set()

    def finish(gone: float, path: Path, rounding: Rounding | None) -> None:
        end = goal(path[-1])
        if (total := gone + math.dist(path[-1], end)) <= limit + EPSILON:
            heappush(legs, (total, next(order), gone, path, end, None, rounding))

    def go_round(gone: float, path: Path, rounding: Rounding) -> None:
        here = path[-1]
        tried.add((here, rounding))
        bend, angle = _tangent(here, *rounding, obstacles.radius)
        total = gone + math.dist(here, bend) + math.dist(bend, goal(bend))
        if total <= limit and obstacles.table.holds(bend, obstacles.radius):
            heappush(legs, (total, next(order), gone, path, bend, angle, rounding))

    finish(0, (start,), None)
    for _ in range(effort):
        if not legs:
            break
        _, _, gone, path, end, angle, rounding = heappop(legs)
        here = path[-1]
        if met := obstacles.first_met(here, end)[1]:
            # There is no passing between two obstacles that touch.
            for hand in (rounding[1],) if rounding and _touch(rounding[0], met) else (1, -1):
                if (here, (met, hand)) not in tried:
                    go_round(gone, path, (met, hand))
        elif angle is None:
            return (*path, end)
        elif (place := (rounding, int(angle % math.tau / SAME_BEARING))) not in reached:
            reached.add(place)
            finish(gone + math.dist(here, end), (*path, end), rounding)
    return None


def _touch(one: Obstacle, another: Obstacle) -> bool:
    if isinstance(one, Rect) or isinstance(another, Rect):
        return one is another
    return math.hypot(one[0] - another[0], one[1] - another[1]) < one[2] + another[2]


def _tangent(here: Point, obstacle: Obstacle, hand: int, radius: float) -> tuple[Point, float]:
    """The bend just past an obstacle's outline on one hand, and the angle of the leg to it."""
    x, y = here
    if isinstance(obstacle, Rect):
        corner_x, corner_y = _outermost_corner(x, y, obstacle, hand, radius)
        angle, inches = _past_disc(corner_x - x, corner_y - y, radius, hand)
    else:
        angle, inches = _past_disc(obstacle[0] - x, obstacle[1] - y, obstacle[2], hand)
    return Point(x + inches * math.cos(angle), y + inches * math.sin(angle)), angle


def _outermost_corner(
    x: float, y: float, area: Rect, hand: int, radius: float
) -> tuple[float, float]:
    """The corner that bounds an area's outline on one hand, once it has grown by the radius.

    Going round it on that hand, this is where the sides that face the viewer come to an end.
    """
    left, top, right, bottom = area
    reach = radius - GRAZE
    facing = (y <= top - reach, x >= right + reach, y >= bottom + reach, x <= left - reach)
    corners = ((left, top), (right, top), (right, bottom), (left, bottom))  # each begins a side
    for side in range(4):
        if facing[side] and not facing[(side - hand) % 4]:
            return corners[side if hand > 0 else (side + 1) % 4]
    return right if x > right else left, bottom if y > bottom else top


def _past_disc(x: float, y: float, radius: float, hand: int) -> tuple[float, float]:
    """The angle and the length of a leg from the origin that brushes past a disc."""
    radius += CLEARANCE
    to_tangent = math.sqrt(max(x * x + y * y - radius * radius, 0))
    angle = math.atan2(y, x) + hand * math.atan2(radius, to_tangent)
    return angle, to_tangent + radius * OVERSHOOT
