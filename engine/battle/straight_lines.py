"""How far a base slides along a bearing before it meets something. Flings and tanks go so."""

import math
from collections.abc import Iterable, Iterator

from msgspec import Struct

from engine.core.geometry import EPSILON, Point, Rect
from engine.core.state import State
from engine.core.units import Model

# A base that only grazes something slides past it.
GRAZE = 2 * EPSILON


class Disc(Struct, frozen=True):
    at: Point
    radius: float

    def gap(self, model: Model) -> float:
        return math.dist(self.at, model.at) - self.radius - model.radius


class Slide:
    def __init__(self, model: Model, bearing: float) -> None:
        self.model = model
        self._start, self._radius = model.at, model.radius - GRAZE
        self._way = Point(0, 0).along(bearing, 1)

    def after(self, inches: float) -> Point:
        (x, y), (dx, dy) = self._start, self._way
        return Point(x + dx * inches, y + dy * inches).rounded()

    def overlaps(self, discs: Iterable[Disc], margin: float = 0) -> list[tuple[float, float]]:
        """For each disc that it comes within the margin of, where that begins and where it ends."""
        (x, y), (dx, dy), own = self._start, self._way, self._radius + margin
        stretches = []
        for disc in discs:
            east, south, reach = disc.at.x - x, disc.at.y - y, own + disc.radius
            if -reach < (aside := east * dy - south * dx) < reach:
                ahead, half = east * dx + south * dy, (reach**2 - aside**2) ** 0.5
                stretches.append((ahead - half, ahead + half))
        return stretches

    def until_discs(self, discs: Iterable[Disc], margin: float = 0) -> float:
        """Infinite if it passes them all, or they are behind it."""
        ahead = [begins for begins, ends in self.overlaps(discs, margin) if begins + ends > 0]
        return max(min(ahead), 0) if ahead else math.inf

    def until_areas(self, areas: Iterable[Rect]) -> float:
        return min(map(self._until_area, areas), default=math.inf)

    def until_edge(self, table: Rect) -> float:
        return max(self._crossing(grown(table, -self._radius))[1], 0)

    def _until_area(self, area: Rect) -> float:
        """A centre must keep out of the area grown by the radius, which has round corners."""
        (x0, y0, x1, y1), r = area, self._radius
        enters, leaves = self._crossing(grown(area, r))
        if leaves <= max(enters, 0):
            return math.inf
        sides = map(self._crossing, (Rect(x0 - r, y0, x1 + r, y1), Rect(x0, y0 - r, x1, y1 + r)))
        corners = self.until_discs(Disc(Point(x, y), 0) for x in (x0, x1) for y in (y0, y1))
        return min(
            [corners, *(max(enters, 0) for enters, leaves in sides if max(enters, 0) < leaves)]
        )

    def _crossing(self, area: Rect) -> tuple[float, float]:
        """Where the centre's line enters an area, and where it leaves."""
        enters, leaves = -math.inf, math.inf
        (x, y), (dx, dy) = self._start, self._way
        for origin, step, low, high in ((x, dx, area.x0, area.x1), (y, dy, area.y0, area.y1)):
            if abs(step) > EPSILON:
                one, another = (low - origin) / step, (high - origin) / step
                enters, leaves = max(enters, min(one, another)), min(leaves, max(one, another))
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


def barriers(state: State) -> list[Rect]:
    return [*state.table.walls, *([state.blockade.area] if state.blockade else [])]


def is_free(state: State, at: Point, radius: float, others: Iterable[Disc]) -> bool:
    """Whether a base could stand there, on solid ground and on none of these bases."""
    return (
        all(math.dist(at, other.at) >= radius + other.radius - EPSILON for other in others)
        and state.table.area.holds(at, radius)
        and not any(area.overlaps(at, radius) for area in (*state.table.lava, *barriers(state)))
    )
