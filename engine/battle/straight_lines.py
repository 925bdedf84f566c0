"""How far a base slides along a bearing before it meets something. Flings and tanks go so."""

import math
from collections.abc import Iterable, Iterator

from engine.core.geometry import EPSILON, Point, Rect
from engine.core.state import State
from engine.core.units import Model

# A base that only grazes something slides past it.
GRAZE = 2 * EPSILON
ORIGIN = Point(0, 0)


class Disc:
    """A base. Its centre is also kept as plain floats, which loops over a crowd read far faster."""

    __slots__ = ("at", "radius", "x", "y")

    def __init__(self, at: Point, radius: float) -> None:
        self.at, self.x, self.y, self.radius = at, at.x, at.y, radius

    def gap(self, model: Model) -> float:
        return math.dist(self.at, model.at) - self.radius - model.radius


class Slide:
    def __init__(self, model: Model, bearing: float) -> None:
        self.model = model
        (self._x, self._y), self._radius = model.at, model.radius - GRAZE
        self._dx, self._dy = ORIGIN.along(bearing, 1)

    def after(self, inches: float) -> Point:
        return Point(self._x + self._dx * inches, self._y + self._dy * inches).rounded()

    def overlaps(self, discs: Iterable[Disc], margin: float = 0) -> list[tuple[float, float]]:
        """For each disc that it comes within the margin of, where that begins and where it ends."""
        x, y, dx, dy, own = self._x, self._y, self._dx, self._dy, self._radius + margin
        stretches = []
        for disc in discs:
            east, south, reach = disc.x - x, disc.y - y, own + disc.radius
            if -reach < (aside := east * dy - south * dx) < reach:
                ahead, half = east * dx + south * dy, math.sqrt(reach * reach - aside * aside)
                stretches.append((ahead - half, ahead + half))
        return stretches

    def until_discs(self, discs: Iterable[Disc], margin: float = 0) -> float:
        """Infinite if it passes them all, or they are behind it."""
        ahead = [begins for begins, ends in self.overlaps(discs, margin) if begins + ends > 0]
        return max(min(ahead), 0) if ahead else math.inf

    def until_areas(self, areas: Iterable[Rect]) -> float:
        return min(map(self._until_area, areas), default=math.inf)

    def until_edge(self, table: Rect) -> float:
        return max(self._crossing(*grown(table, -self._radius))[1], 0)

    def _until_area(self, area: Rect) -> float:
        """A centre must keep out of the area grown by the radius, which has round corners."""
        (x0, y0, x1, y1), r = area, self._radius
        enters, leaves = self._crossing(x0 - r, y0 - r, x1 + r, y1 + r)
        if leaves <= max(enters, 0):
            return math.inf
        x, y = self._x + self._dx * enters, self._y + self._dy * enters
        if enters >= 0 and (x0 <= x <= x1 or y0 <= y <= y1):  # it meets a side, not a corner
            return enters
        sides = self._crossing(x0 - r, y0, x1 + r, y1), self._crossing(x0, y0 - r, x1, y1 + r)
        corners = self.until_discs(Disc(Point(x, y), 0) for x in (x0, x1) for y in (y0, y1))
        return min(
            [corners, *(max(enters, 0) for enters, leaves in sides if max(enters, 0) < leaves)]
        )

    def _crossing(self, x0: float, y0: float, x1: float, y1: float) -> tuple[float, float]:
        """Where the centre's line enters a rectangle, and where it leaves."""
        enters, leaves = -math.inf, math.inf
        for origin, step, low, high in ((self._x, self._dx, x0, x1), (self._y, self._dy, y0, y1)):
            if abs(step) > EPSILON:
                near, far = (low - origin) / step, (high - origin) / step
                if step < 0:
                    near, far = far, near
                enters, leaves = near if near > enters else enters, far if far < leaves else leaves
            elif not low <= origin <= high:
                return math.inf, -math.inf
        return enters, leaves


def stopping_places(
    farthest: float, least: float, taken: Iterable[tuple[float, float]]
) -> Iterator[float]:
    """Distances from the farthest back to the least, by hundredths, outside the stretches taken."""
    inches, stretches = farthest, list(taken)
    while inches >= least - EPSILON:
        inside = [begins for begins, ends in stretches if begins < inches < ends]
        if not inside:
            yield inches
        inches = min(inside, default=inches - 0.01)


def discs(models: Iterable[Model]) -> list[Disc]:
    return [Disc(model.at, model.radius) for model in models]


def grown(area: Rect, by: float) -> Rect:
    return Rect(area.x0 - by, area.y0 - by, area.x1 + by, area.y1 + by)


def is_free(state: State, at: Point, radius: float, others: Iterable[Disc]) -> bool:
    """Whether a base could stand there, on solid ground and on none of these bases."""
    return (
        all(math.dist(at, other.at) >= radius + other.radius - EPSILON for other in others)
        and state.table.area.holds(at, radius)
        and not any(area.overlaps(at, radius) for area in state.impassable)
    )
