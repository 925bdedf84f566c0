"""A base that slides along a line, and where it can stop. Flings and tanks go so."""

import math
from collections.abc import Iterable, Iterator

from engine.core.geometry import EPSILON, GRAZE, Point, Rect, entry_to_area, way_out
from engine.core.state import State
from engine.core.units import Model

Stretch = tuple[float, float]  # the inches along a line at which something begins, and ends


class Slide:
    def __init__(self, model: Model, east: float, south: float) -> None:
        self.model = model
        (self._x, self._y), self._radius = model.at, model.radius - GRAZE
        self._east, self._south = east, south

    def after(self, inches: float) -> Point:
        return Point(self._x + self._east * inches, self._y + self._south * inches).rounded()

    def overlaps(self, others: Iterable[Model]) -> list[Stretch]:
        """Where it would lie on each base that it passes over."""
        stretches = []
        for other in others:
            x, y, reach = other.at.x - self._x, other.at.y - self._y, self._radius + other.radius
            if abs(aside := x * self._south - y * self._east) < reach:
                stretches.append(chord(x * self._east + y * self._south, aside, reach))
        return stretches

    def until_models(self, others: Iterable[Model]) -> float:
        """Infinite if it passes them all, or they are behind it."""
        ahead = [begins for begins, ends in self.overlaps(others) if begins + ends > 0]
        return max(min(ahead, default=math.inf), 0)

    def until_area(self, area: Rect) -> float:
        return entry_to_area(area, self._radius, self._x, self._y, self._east, self._south)

    def until_areas(self, areas: Iterable[Rect]) -> float:
        return min(map(self.until_area, areas), default=math.inf)

    def until_edge(self, table: Rect) -> float:
        return way_out(table.grown(-self._radius), self.model.at, self._east, self._south)


def chord(ahead: float, aside: float, radius: float) -> Stretch:
    """The part of a line that lies in a circle whose centre is so far ahead, and so far aside."""
    half = math.sqrt(radius * radius - aside * aside)
    return ahead - half, ahead + half


def stopping_places(farthest: float, least: float, taken: Iterable[Stretch]) -> Iterator[float]:
    """Distances from the farthest back to the least, by hundredths, outside the stretches taken."""
    inches, stretches = farthest, list(taken)
    while inches >= least - EPSILON:
        inside = [begins for begins, ends in stretches if begins < inches < ends]
        if not inside:
            yield inches
        inches = min(inside, default=inches - 0.01)


def is_free(state: State, at: Point, radius: float, others: Iterable[Model]) -> bool:
    """Whether a base could stand there, on solid ground and on none of these models."""
    return (
        all(math.dist(at, other.at) >= radius + other.radius - EPSILON for other in others)
        and state.table.area.holds(at, radius)
        and not any(area.overlaps(at, radius) for area in state.impassable)
    )
