"""How far a base slides along a bearing before it meets something. Flings and tanks go so."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from engine.core.geometry import EPSILON, Point, Rect
from engine.core.state import State
from engine.core.units import Model

# A base that only grazes something slides past it.
GRAZE = 2 * EPSILON


class Slide(NamedTuple):
    model: Model
    bearing: float

    def after(self, inches: float) -> Point:
        return self.model.at.along(self.bearing, inches).rounded()

    def back_from(self, inches: float, least: float = 0) -> Iterator[Point]:
        """The places on the way, from so far along back to the least."""
        for hundredths in range(math.floor((inches - least) * 100 + GRAZE) + 1):
            yield self.after(inches - hundredths / 100)

    def until_disc(self, centre: Point, radius: float) -> float:
        """Infinite if it passes by."""
        (x, y), (dx, dy) = self.model.at, self._way
        ahead = (centre.x - x) * dx + (centre.y - y) * dy
        aside = (centre.x - x) * dy - (centre.y - y) * dx
        depth = (self.model.radius + radius - GRAZE) ** 2 - aside**2
        return max(ahead - math.sqrt(depth), 0) if ahead > 0 and depth > 0 else math.inf

    def until_models(self, models: Iterable[Model]) -> float:
        return min((self.until_disc(each.at, each.radius) for each in models), default=math.inf)

    def until_areas(self, areas: Iterable[Rect]) -> float:
        return min(map(self._until_area, areas), default=math.inf)

    def until_edge(self, table: Rect) -> float:
        return max(self._crossing(grown(table, GRAZE - self.model.radius))[1], 0)

    def _until_area(self, area: Rect) -> float:
        """A centre must keep out of the area grown by the radius, which has round corners."""
        x0, y0, x1, y1 = area
        r = self.model.radius - GRAZE
        crossings = map(
            self._crossing, (Rect(x0 - r, y0, x1 + r, y1), Rect(x0, y0 - r, x1, y1 + r))
        )
        return min(
            *(self.until_disc(Point(x, y), 0) for x in (x0, x1) for y in (y0, y1)),
            *(max(enters, 0) for enters, leaves in crossings if max(enters, 0) < leaves),
        )

    def _crossing(self, area: Rect) -> tuple[float, float]:
        """Where the centre's line enters an area, and where it leaves."""
        enters, leaves = -math.inf, math.inf
        spans = ((area.x0, area.x1), (area.y0, area.y1))
        for origin, step, (low, high) in zip(self.model.at, self._way, spans, strict=True):
            if abs(step) > EPSILON:
                near, far = sorted(((low - origin) / step, (high - origin) / step))
                enters, leaves = max(enters, near), min(leaves, far)
            elif not low <= origin <= high:
                return math.inf, -math.inf
        return enters, leaves

    @property
    def _way(self) -> Point:
        return Point(0, 0).along(self.bearing, 1)


def grown(area: Rect, by: float) -> Rect:
    return Rect(area.x0 - by, area.y0 - by, area.x1 + by, area.y1 + by)


def barriers(state: State) -> list[Rect]:
    return [*state.table.walls, *([state.blockade.area] if state.blockade else [])]


def is_free(state: State, at: Point, radius: float, others: Iterable[Model]) -> bool:
    """Whether a base could stand there, on solid ground and on none of these models."""
    return (
        all(math.dist(at, other.at) >= radius + other.radius - EPSILON for other in others)
        and state.table.area.holds(at, radius)
        and not any(area.overlaps(at, radius) for area in (*state.table.lava, *barriers(state)))
    )
