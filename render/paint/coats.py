"""Rectangles of paint, worked out once and then laid through any window."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from PIL import Image

from render.paint.canvas import Box, Canvas


class Tiling(NamedTuple):
    """A pattern that repeats from a corner."""

    tile: Callable[[], Image.Image]  # so that a coat that is kept does not keep its tile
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


def _tile(canvas: Canvas, box: Box, tile: Image.Image, x: int, y: int) -> None:
    left, top, right, bottom = box.clipped(canvas.box)
    columns = list(_repeats(left, right, x, tile.width))
    for y0, y1, down in _repeats(top, bottom, y, tile.height):
        for x0, x1, across in columns:
            part = tile.im.crop((across, down, across + x1 - x0, down + y1 - y0))
            canvas.paste(part, (x0, y0, x1, y1))


def _repeats(start: int, end: int, origin: int, size: int) -> Iterator[tuple[int, int, int]]:
    """A stretch cut where a pattern repeats: each part's ends, and how far into it that begins."""
    for edge in range(start - (start - origin) % size, end, size):
        first = max(edge, start)
        yield first, min(edge + size, end), first - edge
