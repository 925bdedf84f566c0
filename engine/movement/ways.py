"""The shortest way round obstacles.

A* over a graph that is built only as far as it is needed: head straight for the goal, and when
something is in the way try its two tangents. A curve is followed from outside, in straight legs,
so a way can always be walked and is at most a few hundredths longer than the true shortest.
"""

import math
from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count

from engine.core.geometry import EPSILON, GRAZE, Point, Rect
from engine.movement.obstacles import Obstacle, Obstacles
from engine.movement.paths import Path

# Where the last leg would end, given where it starts.
Goal = Callable[[Point], Point]
# What a leg is going round, and on which hand: 1 or -1.
Rounding = tuple[Obstacle, int]

CLEARANCE = 0.01  # so that a way that is cut short and rounded still clears what it passes
OVERSHOOT = math.tan(math.radians(15))  # past each tangent, so that a curve turns 30° a leg
SAME_BEARING = math.radians(10)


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
        elif (place := (rounding, _sector(angle))) not in reached:
            reached.add(place)
            finish(gone + math.dist(here, end), (*path, end), rounding)
    return None


def _sector(angle: float) -> int:
    """Bends round one obstacle that face the same way are as good as one another."""
    return int(angle % math.tau / SAME_BEARING)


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
