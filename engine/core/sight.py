"""What is in the way between two points. Every rule that reaches across a gap asks here.

Walls and the blockade stop everything. Battle tanks also stop shots and flames, and lava also
stops whoever gets into a transport or out of one. Other terrain stops nothing, but gives cover.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, pairwise

from msgspec import Struct

from engine.core.geometry import EPSILON, Point, Rect, distance_to_segment, within
from engine.core.special_rules import STEALTH, TANK
from engine.core.state import State
from engine.core.table import best_cover
from engine.core.units import Model, Unit

SEAL = 1e-4  # half the width of a seam: more than a line may graze by, less than anyone measures


class Tank(Struct, frozen=True):
    """A battle tank's base, as something that blocks lines."""

    at: Point
    radius: float
    unit: int

    @property
    def name(self) -> str:
        return f"the tank of unit {self.unit}"

    def crossed_by(self, start: Point, end: Point) -> bool:
        at = self.at
        across = distance_to_segment(at, start, end) < self.radius - EPSILON
        return across and at not in (start, end)


class Seam(Struct, frozen=True):
    """Where two things touch. A line may graze one thing, but it cannot slip between two."""

    area: Rect
    between: tuple[Rect | Tank, Rect | Tank]

    def crossed_by(self, start: Point, end: Point) -> bool:
        return self.area.crossed_by(start, end) and not any(
            isinstance(each, Tank) and each.at in (start, end) for each in self.between
        )


Blocker = Rect | Tank | Seam


class Barriers:
    """Some things that may be in the way, and the seams between them."""

    def __init__(self, areas: Sequence[Rect] = (), tanks: Sequence[Tank] = ()) -> None:
        self._areas, self._tanks = areas, tanks
        self._discs = [(tank.at.x, tank.at.y, tank.radius, tank) for tank in tanks]
        self._seams = [*_seams_of_areas(tuple(areas)), *_seams_of_tanks(tanks, areas)]

    def clear(self, start: Point, end: Point) -> bool:
        return self.blocker(start, end) is None

    def blocker(self, start: Point, end: Point) -> Blocker | None:
        """One of the things that block a line. A tank that stands at either end does not."""
        for area in self._areas:
            if area.crossed_by(start, end):
                return area
        if self._discs:
            x0, y0 = start.x, start.y
            east, south = end.x - x0, end.y - y0
            inches = math.hypot(east, south)
            for x, y, radius, tank in self._discs:
                beside_the_line = abs((x - x0) * south - (y - y0) * east) > radius * inches
                if not beside_the_line and tank.crossed_by(start, end):
                    return tank
        for seam in self._seams:
            if seam.crossed_by(start, end):
                return seam
        return None

    def nearest_in_view(self, eye: Point, area: Rect) -> Point | None:
        """The nearest point of an area to which there is a clear line."""
        if self.clear(eye, nearest := area.nearest(eye)):
            return nearest
        return next((part.nearest(eye) for part in self.parts_in_view(eye, area)), None)

    def parts_in_view(self, eye: Point, area: Rect) -> Iterator[Rect]:
        """The stretches of an area's outline to which there are clear lines, the nearest first."""
        return (part for part in self.parts_facing(eye, area) if self.clear(eye, part.centre))

    def parts_facing(self, eye: Point, area: Rect) -> list[Rect]:
        """The near sides of an area, in stretches that are each wholly seen or wholly hidden."""
        x0, y0, x1, y1 = area
        edges = [*self._edges_seen_from(eye)]
        parts = []
        if not x0 <= eye.x <= x1:
            x = x0 if eye.x < x0 else x1
            parts += [Rect(x, a, x, b) for a, b in _stretches(eye, edges, x, y0, y1)]
        if not y0 <= eye.y <= y1:
            y, turned = y0 if eye.y < y0 else y1, [Point(b, a) for a, b in edges]
            stretches = _stretches(Point(eye.y, eye.x), turned, y, x0, x1)
            parts += [Rect(a, y, b, y) for a, b in stretches]
        return sorted(parts, key=lambda part: part.distance(eye))

    def _edges_seen_from(self, eye: Point) -> Iterator[Point]:
        """Points that a line from the eye grazes, where a shadow may begin or end."""
        for x0, y0, x1, y1 in self._areas:
            yield from (Point(x0, y0), Point(x1, y0), Point(x0, y1), Point(x1, y1))
        for tank in self._tanks:
            if (away := math.dist(eye, tank.at)) > tank.radius:
                bearing, half = eye.bearing_to(tank.at), math.degrees(math.asin(tank.radius / away))
                yield from (eye.along(bearing - half, away), eye.along(bearing + half, away))


def walls(state: State) -> Barriers:
    """What stops a hand or a blade: the walls and the blockade."""
    return _of_areas(tuple(state.barriers))


def footing(state: State) -> Barriers:
    """What stops a step into a transport or out of one: those, and lava."""
    return _of_areas(tuple(state.impassable))


def sight(state: State) -> Barriers:
    """What stops a shot or a flame: the walls, the blockade and battle tanks."""
    tanks = (m for unit in state.on_table() if unit.has(TANK) for m in unit.models)
    return Barriers(state.barriers, [Tank(tank.at, tank.radius, tank.unit) for tank in tanks])


def cover_of(state: State, unit: Unit, attackers: Sequence[Model] = ()) -> int | None:
    """A unit's cover against these models or, with none, the cover that it has against anyone.

    The characters that have joined it count among its models.
    """
    centres, nearest = state.party_places(unit), {}
    if attackers and state.table.terrain:
        for at in centres:
            nearest[at] = min(attackers, key=lambda m: round(math.dist(m.at, at) - m.radius, 6)).at
    return best_cover(state.scenario.shelters, centres, nearest)


def cover_save_words(cover: int, models: Iterable[Model]) -> str:
    """The save that the ground gives, which is not the one that a stealthy model rolls."""
    stealthy = any(model.profile.has(STEALTH) for model in models)
    return f"a {cover}+ save" + " before stealth" * stealthy


def names_of(state: State, blocker: Blocker) -> list[str]:
    """As a refusal names what is in the way."""
    if isinstance(blocker, Seam):
        return [name for each in blocker.between for name in names_of(state, each)]
    if isinstance(blocker, Tank):
        return [blocker.name]
    return [state.table.name_of(blocker) or "the blockade"]


def _stretches(
    eye: Point, edges: Sequence[Point], x: float, low: float, high: float
) -> list[tuple[float, float]]:
    """A face that runs south at `x`, cut wherever a line past an edge meets it."""
    cuts = {low, high}
    for edge in edges:
        cuts.add(edge.y)  # since a wall may run into the face
        if edge.x != eye.x:
            cuts.add(eye.y + (edge.y - eye.y) * (x - eye.x) / (edge.x - eye.x))
    inside = sorted(cut for cut in cuts if low <= cut <= high)
    return [(one, another) for one, another in pairwise(inside) if another - one > SEAL]


@lru_cache(maxsize=32)
def _of_areas(areas: tuple[Rect, ...]) -> Barriers:
    return Barriers(areas)


@lru_cache(maxsize=32)
def _seams_of_areas(areas: tuple[Rect, ...]) -> list[Seam]:
    seams = []
    for one, another in combinations(areas, 2):
        x0, y0 = max(one.x0, another.x0), max(one.y0, another.y0)
        x1, y1 = min(one.x1, another.x1), min(one.y1, another.y1)
        thin, flat = within(x1, x0), within(y1, y0)
        if within(x0, x1) and within(y0, y1) and (thin or flat):
            # It is widened only across the joint, so two walls in a row are grazed as one is.
            area = Rect(x0 - SEAL * thin, y0 - SEAL * flat, x1 + SEAL * thin, y1 + SEAL * flat)
            seams.append(Seam(area, (one, another)))
    return seams


def _seams_of_tanks(tanks: Sequence[Tank], areas: Sequence[Rect]) -> Iterator[Seam]:
    for index, tank in enumerate(tanks):
        for area in areas:
            if within(area.distance(tank.at), tank.radius):
                yield _pinch(area.nearest(tank.at), tank, area)
        for other in tanks[:index]:
            if within(math.dist(tank.at, other.at), tank.radius + other.radius):
                yield _pinch(tank.at.along(tank.at.bearing_to(other.at), tank.radius), other, tank)


def _pinch(at: Point, one: Tank, another: Rect | Tank) -> Seam:
    return Seam(Rect(*at, *at).grown(SEAL), (one, another))


OPEN = Barriers()  # with nothing in the way
