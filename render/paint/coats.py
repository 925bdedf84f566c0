"""Rectangles of paint, worked out once and then laid through any window."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from render.paint.canvas import Box, Canvas, Plane


class Tiling(NamedTuple):
    """A pattern that repeats from a corner."""

    tile: Callable[[], Plane]  # so that a coat that is kept does not keep its tile
    left: int = 0
    top: int = 0


# A palette index, a look-up table for what is already there, or a pattern.
Paint = int | bytes | Tiling
Coat = tuple[Box, Paint]


def lay(canvas: Canvas, coats: Iterable[Coat], x: int = 0, y: int = 0) -> None:
    """Paint each in turn, on a canvas whose corner is at `x`, `y`."""
    far_x, far_y = x + canvas.box.right, y + canvas.box.bottom
    for (left, top, right, bottom), paint in coats:
        if left < far_x and x < right and top < far_y and y < bottom:
            edges = (left - x, top - y, right - x, bottom - y)
            if isinstance(paint, int):
                canvas.paste(paint, edges)
            elif isinstance(paint, bytes):
                canvas.recolour(Box(*edges), paint)
            else:
                _tile(canvas, Box(*edges), paint.tile(), paint.left - x, paint.top - y)


def _tile(canvas: Canvas, box: Box, tile: Plane, x: int, y: int) -> None:
    left, top, right, bottom = box.clipped(canvas.box)
    height, width = tile.shape
    columns = list(_repeats(left, right, x, width))
    for rows, rows_of_tile in _repeats(top, bottom, y, height):
        for across, across_tile in columns:
            canvas.plane[rows, across] = tile[rows_of_tile, across_tile]


def _repeats(start: int, end: int, origin: int, size: int) -> Iterator[tuple[slice, slice]]:
    """A stretch cut where a pattern repeats: each part, and what it shows of the pattern."""
    for edge in range(start - (start - origin) % size, end, size):
        first, last = max(edge, start), min(edge + size, end)
        yield slice(first, last), slice(first - edge, last - edge)
