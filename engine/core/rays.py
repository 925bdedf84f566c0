"""How far a ray goes before it meets a shape. Its direction, `east` and `south`, has length 1.

A base that slides is a ray from its centre, once each shape has grown by its radius.
"""

import math

from engine.core.geometry import EPSILON, Point, Rect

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
