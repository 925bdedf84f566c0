"""Points, rectangles and directions, in inches. `x` runs east and `y` runs south."""

import math
from collections.abc import Iterable
from typing import Literal, NamedTuple

# A limit includes its own value, so comparisons allow for the error of floating point.
EPSILON = 1e-6

Direction = Literal[
    "north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"
]
BEARINGS: dict[Direction, int] = {
    "north": 0,
    "northeast": 45,
    "east": 90,
    "southeast": 135,
    "south": 180,
    "southwest": 225,
    "west": 270,
    "northwest": 315,
}


class Point(NamedTuple):
    x: float
    y: float

    def rounded(self) -> "Point":
        """Positions are kept to 0.01"."""
        return Point(round(self.x, 2), round(self.y, 2))

    def along(self, bearing: float, inches: float) -> "Point":
        """The point so far away on a bearing, in degrees clockwise from north."""
        angle = math.radians(bearing)
        return Point(self.x + inches * math.sin(angle), self.y - inches * math.cos(angle))

    def bearing_to(self, there: "Point") -> float:
        return math.degrees(math.atan2(there.x - self.x, self.y - there.y)) % 360


class Rect(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float

    @property
    def centre(self) -> Point:
        return Point((self.x0 + self.x1) / 2, (self.y0 + self.y1) / 2)

    def nearest(self, point: Point) -> Point:
        return Point(min(max(point.x, self.x0), self.x1), min(max(point.y, self.y0), self.y1))

    def distance(self, point: Point) -> float:
        return math.dist(point, self.nearest(point))

    def holds(self, point: Point, radius: float = 0) -> bool:
        """Whether a circle lies wholly inside."""
        margin = radius - EPSILON
        return (
            self.x0 + margin <= point.x <= self.x1 - margin
            and self.y0 + margin <= point.y <= self.y1 - margin
        )

    def overlaps(self, point: Point, radius: float) -> bool:
        """Whether a circle lies partly inside. One that only touches the edge does not."""
        return self.distance(point) < radius - EPSILON

    def crossed_by(self, start: Point, end: Point) -> bool:
        """Whether a segment passes through the inside, rather than along or up to an edge."""
        enters, leaves = 0.0, 1.0
        for origin, step, low, high in (
            (start.x, end.x - start.x, self.x0 + EPSILON, self.x1 - EPSILON),
            (start.y, end.y - start.y, self.y0 + EPSILON, self.y1 - EPSILON),
        ):
            if step:
                near, far = sorted(((low - origin) / step, (high - origin) / step))
                enters, leaves = max(enters, near), min(leaves, far)
            elif not low < origin < high:
                return False
        return enters < leaves


def within(distance: float, limit: float) -> bool:
    return distance <= limit + EPSILON


def centre_of(points: Iterable[Point]) -> Point:
    xs, ys = zip(*points, strict=True)
    return Point(sum(xs) / len(xs), sum(ys) / len(ys))


def distance_to_segment(point: Point, start: Point, end: Point) -> float:
    dx, dy = end.x - start.x, end.y - start.y
    length_squared = dx * dx + dy * dy
    if not length_squared:
        return math.dist(point, start)
    share = ((point.x - start.x) * dx + (point.y - start.y) * dy) / length_squared
    share = min(max(share, 0), 1)
    return math.dist(point, (start.x + share * dx, start.y + share * dy))
