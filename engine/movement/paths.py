"""Paths as polylines: their length, their parts, and where they may end."""

import math
from collections.abc import Iterator

from engine.core.geometry import EPSILON, Point

Path = tuple[Point, ...]
Disc = tuple[float, float, float]  # x, y and radius; a bare tuple, since inner loops unpack it

# A gap that looks like none, and that rounding to 0.01" cannot close.
HAIR = 0.02


def length(path: Path) -> float:
    if len(path) < 2:
        return 0
    return sum(map(math.dist, path, path[1:]))


def step(start: Point, toward: Point, inches: float) -> Point:
    """The point so far from the start, on the line through the other."""
    if not (apart := math.dist(start, toward)):
        return start
    share = inches / apart
    return Point(start.x + (toward.x - start.x) * share, start.y + (toward.y - start.y) * share)


def first_part(path: Path, inches: float) -> Path:
    for index in range(1, len(path)):
        start, end = path[index - 1], path[index]
        leg = math.dist(start, end)
        if leg > inches + EPSILON:
            return (*path[:index], step(start, end, max(inches, 0)))
        inches -= leg
    return path


def roundings(point: Point) -> Iterator[Point]:
    """The positions on the 0.01" grid around a point, the nearest first."""
    yield (nearest := point.rounded())
    if math.dist(nearest, point) > EPSILON:
        x = round(nearest.x + math.copysign(0.01, point.x - nearest.x), 2)
        y = round(nearest.y + math.copysign(0.01, point.y - nearest.y), 2)
        others = [Point(x, nearest.y), Point(nearest.x, y), Point(x, y)]
        yield from sorted(others, key=lambda other: math.dist(other, point))
