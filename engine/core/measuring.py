"""Gaps, contact, engagement and lines, as "Measuring" in the rules has them."""

import math
from collections.abc import Iterable, Sequence

from msgspec import Struct

from engine.core.geometry import EPSILON, Point, Rect, distance_to_segment, within
from engine.core.state import State
from engine.core.units import Model

CONTACT = 0.25
LINK = 2.0


def gap(one: Model, another: Model) -> float:
    return math.dist(one.at, another.at) - one.radius - another.radius


def gap_to_area(model: Model, area: Rect) -> float:
    return area.distance(model.at) - model.radius


def least_gap(ours: Iterable[Model], theirs: Iterable[Model]) -> float:
    others = [(model.at, model.radius) for model in theirs]
    return min(
        math.dist(at, there) - radius - other_radius
        for at, radius in ((model.at, model.radius) for model in ours)
        for there, other_radius in others
    )


def nearest(model: Model, others: Iterable[Model]) -> Model:
    return min(others, key=lambda each: gap(model, each))


def in_contact(one: Model, another: Model) -> bool:
    return within(gap(one, another), CONTACT)


def engaged(ours: Sequence[Model], theirs: Sequence[Model]) -> list[Model]:
    """Those in contact with the enemy unit, or within 2" of one of ours that is."""
    return backing(ours, [m for m in ours if any(in_contact(m, enemy) for enemy in theirs)])


def backing(ours: Sequence[Model], front: Sequence[Model]) -> list[Model]:
    """The models of a front rank, and those within 2" of one."""
    return [model for model in ours if any(within(gap(model, each), LINK) for each in front)]


def groups(models: Sequence[Model]) -> list[list[Model]]:
    """The models, gathered into the groups that gaps of 2" or less link. Order is kept."""
    found = []
    loose = list(range(len(models)))
    while loose:
        group = [loose.pop(0)]
        for member in group:
            linked = [i for i in loose if within(gap(models[member], models[i]), LINK)]
            loose = [i for i in loose if i not in linked]
            group += linked
        found.append([models[i] for i in sorted(group)])
    return found


def together(models: Sequence[Model]) -> bool:
    return len(groups(models)) <= 1


class Tank(Struct, frozen=True):
    """A battle tank's base, as something that blocks lines."""

    at: Point
    radius: float

    def crossed_by(self, start: Point, end: Point) -> bool:
        at = self.at
        return distance_to_segment(at, start, end) < self.radius and at not in (start, end)


Blocker = Rect | Tank


class Sight:
    """What blocks a line in one position: walls, the blockade and battle tanks."""

    def __init__(self, state: State) -> None:
        self._areas = state.barriers
        tanks = (m for unit in state.on_table() if "tank" in unit.traits for m in unit.models)
        self._tanks = [(tank.at.x, tank.at.y, tank.radius - EPSILON, tank.at) for tank in tanks]

    def clear(self, start: Point, end: Point) -> bool:
        return self.blocker(start, end) is None

    def blocker(self, start: Point, end: Point) -> Blocker | None:
        """One of the things that block a line. A tank that stands at either end does not."""
        for area in self._areas:
            if area.crossed_by(start, end):
                return area
        x0, y0 = start.x, start.y
        east, south = end.x - x0, end.y - y0
        inches = math.hypot(east, south)
        for x, y, radius, at in self._tanks:
            beside_the_line = abs((x - x0) * south - (y - y0) * east) > radius * inches
            if not beside_the_line and (tank := Tank(at, radius)).crossed_by(start, end):
                return tank
        return None
