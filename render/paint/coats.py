"""Rectangles of paint, worked out once and then laid through any window."""

from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from itertools import product
from typing import NamedTuple

from render.paint.canvas import Box, Canvas, Edges, bounds
from render.paint.core import Plane

LONGEST_STRIP = 1024  # pixels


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
                _tile(canvas, edges, paint.tile(), paint.left - x, paint.top - y)


def flattened(coats: list[Coat], thickest: int) -> list[Coat]:
    """The same picture in fewer coats: thin ones that run together become one finished strip."""
    kept, bands = [], list[Box]()
    for box, paint in coats:
        if min(box.width, box.height) > thickest:
            kept.append((box, paint))
        else:
            _join(bands, box, thickest)
    painter = partial(lay, coats=coats)
    for band in bands:
        lefts = range(band.left, band.right, LONGEST_STRIP)
        for left, top in product(lefts, range(band.top, band.bottom, LONGEST_STRIP)):
            strip = Box(left, top, left + LONGEST_STRIP, top + LONGEST_STRIP).clipped(band)
            kept.append((strip, Tiling(partial(_finished, painter, strip), left, top)))
    return kept


def _join(bands: list[Box], box: Box, thickest: int) -> None:
    near = box.grown(thickest // 2)
    for n in reversed(range(len(bands))):
        if near.overlaps(bands[n]):
            both = bounds([bands[n], box])
            if min(both.width, both.height) <= thickest:
                bands[n] = both
                return
    bands.append(box)


@lru_cache(maxsize=160)
def _finished(painter: Callable[..., None], strip: Box) -> Plane:
    canvas = Canvas(strip.width, strip.height)
    painter(canvas, x=strip.left, y=strip.top)
    return canvas.plane


def _tile(canvas: Canvas, box: Edges, tile: Plane, x: int, y: int) -> None:
    (left, top, right, bottom), (height, width) = box, tile.shape
    plane = canvas.plane
    columns = _repeats(left, right, plane.shape[1], x, width)
    for rows, rows_of_tile in _repeats(top, bottom, plane.shape[0], y, height):
        for across, across_tile in columns:
            plane[rows, across] = tile[rows_of_tile, across_tile]


def _repeats(start: int, end: int, limit: int, origin: int, size: int) -> list[tuple[slice, slice]]:
    """What is in view of a stretch, cut where a pattern repeats: each part, and its pattern."""
    parts, start, end = [], start if start > 0 else 0, end if end < limit else limit
    while start < end:
        phase = (start - origin) % size
        stop = min(start + size - phase, end)
        parts.append((slice(start, stop), slice(phase, phase + stop - start)))
        start = stop
    return parts
