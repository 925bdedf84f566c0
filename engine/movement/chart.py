"""The free places of a stretch of table, for a base of one size."""

from collections.abc import Callable, Iterable, Sequence

from engine.core.geometry import GRAZE, Point, Rect
from engine.core.measuring import LINK
from engine.movement.lattice import Lattice, reaching_into
from engine.movement.paths import Disc

# The share of the pitch that is left between bases. It is more than the lattice's error, so what
# is found is truly free, and it lets a picture tell the bases apart.
ELBOW = 0.4


class Chart:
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
        discs, largest = reaching_into(window, (*corners, *bases))
        self.lattice = lattice = Lattice(window, pitch, 2 * largest + radius + LINK)
        self._radius = radius
        self._reach = radius + ELBOW * pitch
        self._link = radius + LINK - ELBOW * pitch
        self._under: dict[Disc, int] = {}
        self._near: dict[Disc, int] = {}
        barred = lattice.discs(discs, self._reach)
        for (left, top, right, bottom), margin in areas:
            reach = radius + margin - 2 * GRAZE  # a base exactly at the edge is safe
            barred |= lattice.box(left - reach, top, right + reach, bottom)
            barred |= lattice.box(left, top - reach, right, bottom + reach)
        self._free = lattice.box(x0 + radius, y0 + radius, x1 - radius, y1 - radius) & ~barred
        self._last: tuple[list[Disc], int] = [], self._free

    def linked_to(self, bases: Iterable[Disc]) -> int:
        near = 0
        for base in bases:
            if base not in self._near:
                self._near[base] = self.lattice.discs([base], self._link)
            near |= self._near[base]
        return near

    def pack(
        self, count: int, smallest: float, inside: int, open_to: Callable[[Point], bool] | None
    ) -> list[Point] | None:
        """Row by row from the south, in the first patch of free ground that holds them all.

        The places link even if the bases that stand there have only the smallest radius.
        """
        lattice, free, near = self.lattice, self._free & inside, 0
        packed: list[Point] = []
        while free and len(packed) < count:
            if not free & near:
                packed, near = [], 0
            places = free & near or free
            x, y = next(lattice.points(places))
            if open_to and not open_to(Point(x, y).rounded()):
                free ^= 1 << places.bit_length() - 1
                continue
            packed.append(Point(x, y).rounded())
            free ^= free & lattice.discs([(x, y, self._radius)], self._reach)
            near |= lattice.discs([(x, y, 2 * smallest - self._radius)], self._link)
        return packed if len(packed) == count else None

    def free_of(self, more_bases: Iterable[Disc]) -> int:
        """A unit is put down one model after another, so most calls add one base to the last."""
        bases = list(more_bases)
        known, free = self._last
        if bases[: len(known)] != known:
            known, free = [], self._free
        covered = 0
        for base in bases[len(known) :]:
            if base not in self._under:
                self._under[base] = self.lattice.discs([base], self._reach)
            covered |= self._under[base]
        free ^= free & covered
        self._last = bases, free
        return free
