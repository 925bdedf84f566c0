"""What a base must go round, and where a straight step first meets it.

Every obstacle is grown by the base's radius, so that the base itself can be taken as a point.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

from engine.core.geometry import EPSILON, GRAZE, Point, Rect, entry_to_area, entry_to_disc
from engine.movement.paths import Disc, Path, first_part

Obstacle = Disc | Rect


class Obstacles:
    def __init__(
        self, table: Rect, radius: float, areas: Sequence[Rect], discs: Sequence[Disc] = ()
    ) -> None:
        self.table = table
        self.radius = radius
        self.areas = areas
        self.discs = discs  # grown already
        self._boxes = _boxes(areas, radius)

    def among(self, bases: Iterable[Disc]) -> "Obstacles":
        """The same terrain with these bases on it."""
        grown = [(x, y, radius + self.radius) for x, y, radius in bases]
        return Obstacles(self.table, self.radius, self.areas, grown)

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
        line = x0 * south - y0 * east
        for disc in self.discs:
            x, y, radius = disc
            if (
                -radius < x * south - y * east - line < radius
                and 0 < (x - x0) * east + (y - y0) * south < inches + radius
            ):
                entry = entry_to_disc(x - x0, y - y0, radius - GRAZE, east, south)
                if entry < inches:
                    inches, met = entry, disc
        return inches, met


def _boxes(areas: Sequence[Rect], radius: float) -> list[tuple[float, float, float, float, Rect]]:
    """Each area behind the box round its grown outline, which dismisses most steps."""
    by = radius - GRAZE
    return [(area.x0 - by, area.y0 - by, area.x1 + by, area.y1 + by, area) for area in areas]
