"""Holds sets of places on a fine lattice, each set as one integer with a bit for every place.

The bits run west to east along each row, and the rows lie end to end from north to south:

    row 0    0 1 2 3 4 . . .      A step east is `<< 1`, and a step south is `<< stride`.
    row 1    8 9 ...   . . .      The spare bits that end a row take what overhangs the window,
    row 2   16 ...     . . .      which would otherwise show at the other end of the next row.

`a | b` is then the union of two regions and `a & b` their overlap, however large they are, and a
disc is a ready-made stamp shifted into place. That is what makes a crowd cheap in plain Python.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from engine.core.geometry import Point, Rect
from engine.movement.plan import Disc

Places = int
Stamp = tuple[Places, int]  # a shape in the north-west corner, and the bit that is its centre

NOISE = 1e-9  # of floating point, which must not drop a place that is on a box's edge
QUARTERS = 4  # a disc's centre is taken to the nearest such part of the pitch
WORD = 64  # the stride is a multiple of this, so that most lattices share their stamps
HANDFUL = 12  # so few places are sooner sorted than searched ring by ring
FAR = 60  # steps; a stamp that reaches farther costs more to make and keep than it saves


class Lattice:
    """The places inside a window, `pitch` apart. Discs may overhang it by `margin` inches."""

    def __init__(self, window: Rect, pitch: float, margin: float) -> None:
        self.pitch = pitch
        self._west, self._north = math.floor(window.x0 / pitch), math.floor(window.y0 / pitch)
        self._columns = math.ceil(window.x1 / pitch) - self._west + 1
        self._rows = math.ceil(window.y1 / pitch) - self._north + 1
        self._stride = WORD * math.ceil((self._columns + margin / pitch + 2) / WORD)

    def place(self, x: float, y: float) -> Places:
        """The place that is nearest to a point inside the window."""
        column, row = self._cell(x, y)
        return 1 << (row * self._stride + column)

    def box(self, x0: float, y0: float, x1: float, y1: float) -> Places:
        """Exactly the places in a box, its edges included."""
        pitch = self.pitch
        left = max(math.ceil(x0 / pitch - NOISE) - self._west, 0)
        top = max(math.ceil(y0 / pitch - NOISE) - self._north, 0)
        right = min(math.floor(x1 / pitch + NOISE) - self._west + 1, self._columns)
        bottom = min(math.floor(y1 / pitch + NOISE) - self._north + 1, self._rows)
        if left >= right or top >= bottom:
            return 0
        # Taking one bit from a higher one sets the bits between, and this does so in every row.
        column = _first_column(self._stride, bottom - top)
        return ((column << right) - (column << left)) << (top * self._stride)

    def discs(self, discs: Iterable[Disc], grown_by: float) -> Places:
        """The places in any of some discs, to within a fifth of the pitch."""
        places, scale = 0, QUARTERS / self.pitch
        for x, y, radius in discs:
            column, east = divmod(math.floor(x * scale + 0.5), QUARTERS)
            row, south = divmod(math.floor(y * scale + 0.5), QUARTERS)
            stamp = _disc_stamp(self._stride, (radius + grown_by) / self.pitch, east, south)
            places |= self._stamped(stamp, column - self._west, row - self._north)
        return places

    def rough_disc(self, x: float, y: float, steps: int) -> Places:
        """The places within so many steps of the one nearest to a point, at any size."""
        column, row = self._cell(x, y)
        places = self._stamped(_disc_stamp(self._stride, steps, 0, 0), column, row)
        spare = self._stride - self._columns
        if column - steps < -spare or column + steps >= self._stride:  # it spills into other rows
            reach = (steps + 1) * self.pitch
            return places & self.box(x - reach, y - reach, x + reach, y + reach)
        return places

    def spread(self, places: Places, over: Places, steps: int) -> Places:
        """The places with all that so many steps over others lead to, diagonals included."""
        for _ in range(steps):
            places |= (places << 1) | (places >> 1)
            places |= (places << self._stride) | (places >> self._stride)
            places &= over
        return places

    def points(self, places: Places) -> Iterator[tuple[float, float]]:
        """Where the places are, from the south-east corner back."""
        while places:
            bit = places.bit_length() - 1
            places ^= 1 << bit
            row, column = divmod(bit, self._stride)
            yield (column + self._west) * self.pitch, (row + self._north) * self.pitch

    def nearest_first(self, places: Places, point: Point) -> Iterator[tuple[float, float]]:
        """Where the places are, ring by ring outward from a point. Few callers want a second."""
        away = partial(math.dist, point)
        if places.bit_count() <= HANDFUL:
            yield from sorted(self.points(places), key=away)
            return

        def left_within(steps: int) -> Places:
            return places & self.rough_disc(point.x, point.y, steps)

        steps = 0
        while places:
            steps = _least_above(steps, left_within)
            ring = left_within(steps) if steps <= FAR else self._nearest_ring(places, point)
            yield from sorted(self.points(ring), key=away)
            places ^= ring

    def _nearest_ring(self, places: Places, point: Point) -> Places:
        """Those that are the fewest whole steps from a point. Only the nearest words are opened."""
        column, row = self._cell(*point)
        words = np.frombuffer(places.to_bytes(8 * -(-places.bit_length() // WORD), "little"), "<u8")

        def steps_to(bits: NDArray[np.intp]) -> NDArray[np.float64]:
            rows, columns = np.divmod(bits, self._stride)
            return np.asarray(np.sqrt((rows - row) ** 2 + (columns - column) ** 2))

        used = np.flatnonzero(words)
        middles = steps_to(used * WORD + WORD // 2)
        near = used[middles <= middles.min() + WORD + 1]
        found = np.flatnonzero(np.unpackbits(words[near].view(np.uint8), bitorder="little"))
        bits = near[found // WORD] * WORD + found % WORD
        steps = np.ceil(steps_to(bits))
        return sum(1 << bit for bit in bits[steps == steps.min()].tolist())

    def _cell(self, x: float, y: float) -> tuple[int, int]:
        """The column and the row that are nearest to a point. They may be outside the window."""
        return round(x / self.pitch) - self._west, round(y / self.pitch) - self._north

    def _stamped(self, stamp: Stamp, column: int, row: int) -> Places:
        places, centre = stamp
        shift = row * self._stride + column - centre
        return places << shift if shift >= 0 else places >> -shift


@lru_cache(maxsize=2048)
def _disc_stamp(stride: int, radius: float, east: int, south: int) -> Stamp:
    """A disc with a radius of so many steps, whose centre is so many quarters off a place."""
    reach = math.ceil(radius)
    centre = reach * stride + reach
    places = 0
    for row in range(-reach, reach + 2):
        if (square := radius**2 - (row - south / QUARTERS) ** 2) >= 0:
            half = math.sqrt(square)
            left, right = math.ceil(east / QUARTERS - half), math.floor(east / QUARTERS + half)
            run = (1 << (right - left + 1)) - 1
            places |= run << (centre + row * stride + left)
    return places, centre


@lru_cache(maxsize=512)
def _first_column(stride: int, rows: int) -> Places:
    return sum(1 << (row * stride) for row in range(rows))


def _least_above(low: int, finds: Callable[[int], Places]) -> int:
    """The least number above `low` that finds any places, or else one that is past FAR."""
    leap = 4
    while low + leap <= FAR and not finds(low + leap):
        low, leap = low + leap, 2 * leap
    return bisect_left(
        range(min(low + leap, FAR + 1)), True, lo=low + 1, key=lambda steps: finds(steps) != 0
    )


def reaching_into(window: Rect, discs: Iterable[Disc]) -> tuple[list[Disc], float]:
    """The discs that may overlap a window, and the largest radius, which its margin must allow."""
    x0, y0, x1, y1 = window
    near = [(x, y, r) for x, y, r in discs if x0 - r < x < x1 + r and y0 - r < y < y1 + r]
    return near, max((radius for _, _, radius in near), default=0)
