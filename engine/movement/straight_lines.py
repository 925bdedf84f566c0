"""A base that slides along a line, and where it can stop. Flings, shoves and tanks go so."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from engine.core.geometry import (
    BEARINGS,
    EPSILON,
    GRAZE,
    Direction,
    Point,
    Rect,
    direction,
    entry_to_area,
    way_out,
)
from engine.core.special_rules import TANK
from engine.core.state import State
from engine.core.units import Model

# Far enough over the edge for a base to overlap the lava once its place is rounded.
DIP = 0.02
# Models are set down a hair apart. One that could only take up that slack has no room to fly.
SLACK = 0.05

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


class Landing(NamedTuple):
    at: Point
    way: Direction
    in_lava: bool = False
    stopped: bool = False  # short of the full distance


def flight(
    state: State, model: Model, way: Direction, inches: float, *, short_of_lava: bool = False
) -> Landing:
    """A straight line over other models, to the first lava or the last free spot."""
    slide = Slide(model, *direction(BEARINGS[way]))
    end, units = slide.after(inches), state.on_table()
    tanks = [each for unit in units if unit.has(TANK) for each in unit.models]
    farthest = min(
        inches,
        slide.until_models(tanks),
        slide.until_areas(state.barriers),
        slide.until_edge(state.table.area),
    )
    if (brink := slide.until_areas(state.table.deadly)) < farthest:
        if not short_of_lava:
            return Landing(slide.after(brink + DIP), way, in_lava=True)
        farthest = brink
    others = [each for unit in units for each in unit.models if each.key != model.key]
    spots = map(slide.after, stopping_places(farthest, 0, slide.overlaps(others)))
    at = next((spot for spot in spots if is_free(state, spot, model.radius, others)), model.at)
    stopped = math.dist(at, end) > DIP
    return Landing(
        model.at if stopped and math.dist(at, model.at) < SLACK else at, way, stopped=stopped
    )
