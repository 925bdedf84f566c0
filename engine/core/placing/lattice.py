"""Sets of places on a fine lattice, each set one integer with a bit for every place.

The union or the overlap of two regions is then a single operation however large they are, and a
disc is a ready-made pattern shifted into place. That is what makes a crowd cheap in plain Python.
"""

import math
from collections.abc import Iterator
from functools import lru_cache

from engine.core.geometry import Point, Rect

NOISE = 1e-9
QUARTERS = 4  # a disc's centre is taken to the nearest such part of the pitch
WORD = 64  # rows are a multiple of this long, so that most lattices share their patterns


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

    def disc(self, x: float, y: float, radius: float) -> int:
        """The places in a disc, to within a fifth of the pitch."""
        scale = QUARTERS / self.pitch
        column, east = divmod(round(x * scale), QUARTERS)
        row, south = divmod(round(y * scale), QUARTERS)
        return self._placed(column, row, *_disc(self._stride, radius / self.pitch, east, south))

    def rough_disc(self, x: float, y: float, steps: int) -> int:
        """The places within so many steps of the place nearest to a point."""
        column, row = round(x / self.pitch), round(y / self.pitch)
        places = self._placed(column, row, *_disc(self._stride, steps, 0, 0))
        across = column - self._column
        if across - steps < self._columns - self._stride or across + steps >= self._stride:
            reach = (steps + 1) * self.pitch
            return places & self.box(x - reach, y - reach, x + reach, y + reach)
        return places

    def nearest_few(self, places: int, point: Point) -> int:
        """Those of some places that the smallest rough disc round a point takes in."""
        too_few, enough = -1, 1
        while not (few := places & self.rough_disc(*point, enough)):
            too_few, enough = enough, enough * 2
        while enough - too_few > 1 and enough > 1:
            steps = (too_few + enough) // 2
            if fewer := few & self.rough_disc(*point, steps):
                few, enough = fewer, steps
            else:
                too_few = steps
        return few

    def points(self, places: int) -> Iterator[tuple[float, float]]:
        while places:
            bit = places.bit_length() - 1
            places ^= 1 << bit
            row, column = divmod(bit, self._stride)
            yield (column + self._column) * self.pitch, (row + self._row) * self.pitch

    def _placed(self, column: int, row: int, pattern: int, centre: int) -> int:
        shift = (row - self._row) * self._stride + column - self._column - centre
        return pattern << shift if shift >= 0 else pattern >> -shift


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
