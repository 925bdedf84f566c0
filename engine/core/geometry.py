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
        """Positions are kept to 0.01". `round` would go through a decimal string, which is slow."""
        return Point((self.x * 100 + 0.5) // 1 / 100, (self.y * 100 + 0.5) // 1 / 100)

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

    def grown(self, by: float) -> "Rect":
        return Rect(self.x0 - by, self.y0 - by, self.x1 + by, self.y1 + by)

    def cut_to(self, bounds: "Rect") -> "Rect":
        return Rect(*bounds.nearest(Point(*self[:2])), *bounds.nearest(Point(*self[2:])))

    def nearest(self, point: Point) -> Point:
        return Point(min(max(point.x, self.x0), self.x1), min(max(point.y, self.y0), self.y1))

    def distance(self, point: Point) -> float:
        x, y = point.x, point.y
        across = self.x0 - x if x < self.x0 else x - self.x1 if x > self.x1 else 0
        down = self.y0 - y if y < self.y0 else y - self.y1 if y > self.y1 else 0
        return math.hypot(across, down)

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
        x0, y0, x1, y1 = start.x, start.y, end.x, end.y
        if (x0 <= self.x0 and x1 <= self.x0) or (x0 >= self.x1 and x1 >= self.x1):
            return False
        enters, leaves = 0.0, 1.0
        for origin, step, low, high in (
            (x0, x1 - x0, self.x0 + EPSILON, self.x1 - EPSILON),
            (y0, y1 - y0, self.y0 + EPSILON, self.y1 - EPSILON),
        ):
            if step:
                near, far = (low - origin) / step, (high - origin) / step
                if step < 0:
                    near, far = far, near
                enters, leaves = near if near > enters else enters, far if far < leaves else leaves
            elif not low < origin < high:
                return False
        return enters < leaves


def within(distance: float, limit: float) -> bool:
    return distance <= limit + EPSILON


def direction(bearing: float) -> tuple[float, float]:
    """How far east, and how far south, an inch along a bearing goes."""
    angle = math.radians(bearing)
    return math.sin(angle), -math.cos(angle)


def centre_of(points: Iterable[Point]) -> Point:
    xs, ys = zip(*points, strict=True)
    return Point(sum(xs) / len(xs), sum(ys) / len(ys))


def box_of(circles: Iterable[tuple[float, float, float]]) -> Rect:
    """The smallest rectangle that holds some circles. `min` and `max` would take twice as long."""
    x0 = y0 = math.inf
    x1 = y1 = -math.inf
    for x, y, radius in circles:
        x0, x1 = x - radius if x - radius < x0 else x0, x + radius if x + radius > x1 else x1
        y0, y1 = y - radius if y - radius < y0 else y0, y + radius if y + radius > y1 else y1
    return Rect(x0, y0, x1, y1)


def gap_between(one: Rect, another: Rect) -> float:
    (x0, y0, x1, y1), (left, top, right, bottom) = one, another
    across = left - x1 if left > x1 else x0 - right if x0 > right else 0
    down = top - y1 if top > y1 else y0 - bottom if y0 > bottom else 0
    return math.hypot(across, down)


def distance_to_segment(point: Point, start: Point, end: Point) -> float:
    dx, dy = end.x - start.x, end.y - start.y
    length_squared = dx * dx + dy * dy
    if not length_squared:
        return math.dist(point, start)
    share = ((point.x - start.x) * dx + (point.y - start.y) * dy) / length_squared
    share = 0 if share < 0 else 1 if share > 1 else share
    return math.dist(point, (start.x + share * dx, start.y + share * dy))


# A base may brush along anything, and floating point must not turn that into a collision.
GRAZE = EPSILON / 2


def entry_to_disc(x: float, y: float, radius: float, east: float, south: float) -> float:
    """For a ray from the origin. A disc that it is leaving does not stop it."""
    ahead, aside = x * east + y * south, x * south - y * east
    if ahead <= 0 or abs(aside) >= radius:
        return math.inf
    return max(ahead - math.sqrt(radius * radius - aside * aside), 0)


def entry_to_area(area: Rect, by: float, x: float, y: float, east: float, south: float) -> float:
    """For a ray from a point, and a rectangle that has grown, and so has round corners."""
    left, top, right, bottom = area
    enters, leaves = 0.0, math.inf
    for start, rate, low, high in ((x, east, left, right), (y, south, top, bottom)):
        if rate:
            near, far = (low - by - start) / rate, (high + by - start) / rate
            if rate < 0:
                near, far = far, near
            enters, leaves = near if near > enters else enters, far if far < leaves else leaves
        elif not low - by < start < high + by:
            return math.inf
    if enters >= leaves:
        return math.inf
    at_x, at_y = x + east * enters, y + south * enters
    if left <= at_x <= right or top <= at_y <= bottom:
        return enters
    corner_x, corner_y = left if at_x < left else right, top if at_y < top else bottom
    return entry_to_disc(corner_x - x, corner_y - y, by, east, south)


def way_out(area: Rect, point: Point, east: float, south: float) -> float:
    """How far a ray from a point goes before it leaves an area; nothing, if it starts outside."""
    if not area.holds(point):
        return 0
    sides = ((area.x0, area.x1, point.x, east), (area.y0, area.y1, point.y, south))
    return min(
        ((high if rate > 0 else low) - at) / rate
        for low, high, at, rate in sides
        if abs(rate) > EPSILON
    )
