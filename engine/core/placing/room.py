"""Where a base can be put down, and the nearest such place to where it is wanted."""

import math
from collections.abc import Iterable, Sequence

from engine.core.geometry import Point, Rect
from engine.core.placing.lattice import Lattice
from engine.core.placing.obstacles import GRAZE
from engine.core.placing.paths import Disc
from engine.core.units import ModelKey

PITCH = 0.25  # of the places that are searched
FINE_PITCH = 0.05
# The share of the pitch that a search leaves between bases. It is more than the lattice's error,
# so what is found is truly free, and it lets a picture tell the bases apart.
ELBOW = 0.4


class Room:
    """The areas each come with a margin to keep from them, and the bases include theirs.

    Bases must lie wholly inside `bounds`. Places are searched for only inside `window`.
    """

    def __init__(
        self,
        bounds: Rect,
        window: Rect,
        areas: Sequence[tuple[Rect, float]],
        bases: Sequence[Disc],
        pitch: float = PITCH,
    ) -> None:
        self._bounds = bounds
        self._window = Rect(
            *bounds.nearest(Point(*window[:2])), *bounds.nearest(Point(*window[2:]))
        )
        self._areas = areas
        self._bases = bases
        self._pitch = pitch
        self._taken: dict[ModelKey, Disc] = {}
        self._charts: dict[float, Chart] = {}  # by the radius of a base; made when first needed

    def take(self, key: ModelKey, at: Point, radius: float) -> None:
        self._taken[key] = (at.x, at.y, radius)

    def leave(self, key: ModelKey) -> None:
        self._taken.pop(key, None)

    def leave_all(self) -> None:
        self._taken.clear()

    def is_free(self, at: Point, radius: float) -> bool:
        at_x, at_y = at
        reach = radius - GRAZE
        for bases in (self._taken.values(), self._bases):
            for x, y, size in bases:
                size += reach
                if -size < x - at_x < size and math.hypot(x - at_x, y - at_y) < size:
                    return False
        for area, margin in self._areas:
            (left, top, right, bottom), size = area, reach + margin
            near = left - size < at_x < right + size and top - size < at_y < bottom + size
            if near and area.distance(at) < size:
                return False
        left, top, right, bottom = self._bounds
        return left + reach <= at_x <= right - reach and top + reach <= at_y <= bottom - reach

    def around(self, x: float, y: float, reach: float) -> "Room":
        """A copy that is quicker to ask about bases that lie wholly within this reach."""
        near = [
            base
            for bases in (self._taken.values(), self._bases)
            for base in bases
            if math.hypot(base[0] - x, base[1] - y) < base[2] + reach
        ]
        return Room(self._bounds, self._window, self._areas, near, self._pitch)

    def nearest(
        self, wish: Point, radius: float, inside: Sequence[Disc] = (), avoid: Sequence[Disc] = ()
    ) -> Point | None:
        """The free place nearest to the wish, give or take the pitch, inside all of some discs."""
        if radius not in self._charts:
            self._charts[radius] = Chart(
                self._window, self._pitch, self._areas, self._bases, radius
            )
        chart = self._charts[radius]
        lattice, places = chart.lattice, chart.free_of(self._taken.values())
        for x, y, reach in inside:
            places &= lattice.rough_disc(x, y, math.ceil(reach / self._pitch + 0.71))
        for x, y, reach in avoid:
            places ^= places & lattice.rough_disc(x, y, math.ceil(reach / self._pitch))
        while places:
            few = lattice.nearest_few(places, wish)
            for at in sorted(lattice.points(few), key=lambda at: math.dist(at, wish)):
                if all(math.hypot(x - at[0], y - at[1]) <= far + GRAZE for x, y, far in inside):
                    return Point(*at).rounded()
            places ^= few
        return None


class Chart:
    """The places of a lattice in which a base of one size is clear of terrain and other bases."""

    def __init__(
        self,
        window: Rect,
        pitch: float,
        areas: Sequence[tuple[Rect, float]],
        bases: Sequence[Disc],
        radius: float,
    ) -> None:
        x0, y0, x1, y1 = window
        corners = [(x, y, margin) for area, margin in areas for x in area[::2] for y in area[1::2]]
        discs = [
            (x, y, size)
            for x, y, size in (*corners, *bases)
            if x0 - size < x < x1 + size and y0 - size < y < y1 + size
        ]
        largest = max((size for _, _, size in discs), default=0)
        self.lattice = lattice = Lattice(window, pitch, 2 * largest + radius)
        self._reach = radius + ELBOW * pitch
        self._under: dict[Disc, int] = {}
        barred = 0
        for x, y, size in discs:
            barred |= lattice.disc(x, y, size + self._reach)
        for (left, top, right, bottom), margin in areas:
            reach = radius + margin - 2 * GRAZE  # a base exactly at the edge is safe
            barred |= lattice.box(left - reach, top, right + reach, bottom)
            barred |= lattice.box(left, top - reach, right, bottom + reach)
        self._free = lattice.box(x0 + radius, y0 + radius, x1 - radius, y1 - radius) & ~barred

    def free_of(self, more_bases: Iterable[Disc]) -> int:
        covered = 0
        for base in more_bases:
            if base not in self._under:
                self._under[base] = self.lattice.disc(base[0], base[1], base[2] + self._reach)
            covered |= self._under[base]
        return self._free ^ (self._free & covered)
