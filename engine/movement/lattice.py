"""Sets of places on a fine lattice, each set one integer with a bit for every place.

The union or the overlap of two regions is then a single operation however large they are, and a
disc is a ready-made pattern shifted into place. That is what makes a crowd cheap in plain Python.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from operator import itemgetter

from engine.core.geometry import Point, Rect
from engine.movement.plan import Disc

NOISE = 1e-9
QUARTERS = 4  # a disc's centre is taken to the nearest such part of the pitch
WORD = 64  # rows are a multiple of this long, so that most lattices share their patterns
HANDFUL = 12  # so few places are sooner sorted than sifted
FIRST_LEAP = 4  # a guess at the steps to the nearest free place, on which only speed depends


class Lattice:
    """The places inside a box.

    Rows lie end to end, so each has a `margin` of spare bits for the discs that overhang it.
    """

    def __init__(self, box: Rect, pitch: float, margin: float) -> None:
        self.pitch = pitch
        self._column, self._row = math.floor(box.x0 / pitch), math.floor(box.y0 / pitch)
        self._columns = math.ceil(box.x1 / pitch) - self._column + 1
        self._rows = math.ceil(box.y1 / pitch) - self._row + 1
        self._stride = WORD * math.ceil((self._columns + margin / pitch + 2) / WORD)
        self._origin = self._row * self._stride + self._column
        self._rough: dict[tuple[float, float, int], int] = {}

    def box(self, x0: float, y0: float, x1: float, y1: float) -> int:
        """Exactly the places in a box, its edges included."""
        pitch = self.pitch
        left = max(math.ceil(x0 / pitch - NOISE) - self._column, 0)
        top = max(math.ceil(y0 / pitch - NOISE) - self._row, 0)
        right = min(math.floor(x1 / pitch + NOISE) - self._column + 1, self._columns)
        bottom = min(math.floor(y1 / pitch + NOISE) - self._row + 1, self._rows)
        if left >= right or top >= bottom:
            return 0
        column = _column(self._stride, bottom - top)
        return ((column << right) - (column << left)) << top * self._stride

    def discs(self, discs: Iterable[Disc], grown_by: float) -> int:
        """The places in any of some discs, to within a fifth of the pitch."""
        pitch, stride, origin = self.pitch, self._stride, self._origin
        scale = QUARTERS / pitch
        places = 0
        for x, y, radius in discs:
            across, down = math.floor(x * scale + 0.5), math.floor(y * scale + 0.5)
            steps = (radius + grown_by) / pitch
            pattern, centre = _disc(stride, steps, across % QUARTERS, down % QUARTERS)
            shift = down // QUARTERS * stride + across // QUARTERS - origin - centre
            places |= pattern << shift if shift >= 0 else pattern >> -shift
        return places

    def place(self, x: float, y: float) -> int:
        """The one that is nearest to a point inside the box."""
        return 1 << round(y / self.pitch) * self._stride + round(x / self.pitch) - self._origin

    def spread(self, places: int, over: int, steps: int) -> int:
        """The places with all that so many steps over others lead to, diagonals included."""
        stride = self._stride
        for _ in range(steps):
            places |= places << 1 | places >> 1
            places = (places | places << stride | places >> stride) & over
        return places

    def rough_disc(self, x: float, y: float, steps: int) -> int:
        """The places within so many steps of the place nearest to a point."""
        key = (x, y, steps)
        if key not in self._rough:
            self._rough[key] = self._rough_discs(x, y)(steps)
        return self._rough[key]

    def nearest_first(self, places: int, point: Point) -> Iterator[tuple[float, float]]:
        """Sorted a few at a time: those that each larger rough disc round the point adds."""
        away = partial(math.dist, point)
        if places.bit_count() <= HANDFUL:
            yield from sorted(self.points(places), key=away)
            return
        disc_of = self._rough_discs(point.x, point.y)
        too_few, leap = 0, FIRST_LEAP
        while places:
            while not (few := places & disc_of(enough := too_few + leap)):
                too_few, leap = enough, 2 * leap
            while enough - too_few > 1:
                steps = (too_few + enough) // 2
                if fewer := few & disc_of(steps):
                    few, enough = fewer, steps
                else:
                    too_few = steps
            yield from sorted(self.points(few), key=away)
            places ^= few
            too_few, leap = enough, 1

    def points(self, places: int) -> Iterator[tuple[float, float]]:
        while places:
            bit = places.bit_length() - 1
            places ^= 1 << bit
            row, column = divmod(bit, self._stride)
            yield (column + self._column) * self.pitch, (row + self._row) * self.pitch

    def _rough_discs(self, x: float, y: float) -> Callable[[int], int]:
        """Discs of any size round one point, which is found on the lattice only once."""
        stride, column = self._stride, round(x / self.pitch)
        bit = round(y / self.pitch) * stride + column - self._origin
        across = column - self._column
        spills_at = min(across + stride - self._columns + 1, stride - across)

        def disc_of(steps: int) -> int:
            pattern, centre = _disc(stride, steps, 0, 0)
            places = pattern << bit - centre if bit >= centre else pattern >> centre - bit
            if steps >= spills_at:  # over the margin, and so into another row
                reach = (steps + 1) * self.pitch
                return places & self.box(x - reach, y - reach, x + reach, y + reach)
            return places

        return disc_of


def reaching_into(window: Rect, discs: Iterable[Disc]) -> tuple[list[Disc], float]:
    """The discs that may overlap a window, and the largest radius, which its margin must allow."""
    x0, y0, x1, y1 = window
    near = [(x, y, r) for x, y, r in discs if x0 - r < x < x1 + r and y0 - r < y < y1 + r]
    return near, max(map(itemgetter(2), near), default=0)


@lru_cache(maxsize=512)
def _column(stride: int, rows: int) -> int:
    return ((1 << stride * rows) - 1) // ((1 << stride) - 1)


@lru_cache(maxsize=2048)
def _disc(stride: int, radius: float, east: int, south: int) -> tuple[int, int]:
    """A disc whose centre is so many quarters off a place, and the bit that is that place."""
    reach = math.ceil(radius)
    pattern = 0
    for row in range(-reach, reach + 2):
        if (square := radius**2 - (row - south / QUARTERS) ** 2) >= 0:
            half = math.sqrt(square)
            left, right = math.ceil(east / QUARTERS - half), math.floor(east / QUARTERS + half)
            pattern |= ((1 << right - left + 1) - 1) << (row + reach) * stride + left + reach
    return pattern, reach * stride + reach
