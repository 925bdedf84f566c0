"""Lines, arrows and rings of one colour, smooth and edged with ink, drawn straight on a canvas."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from render.paint.canvas import Box, Canvas, Edges, Pixel, bounds
from render.paint.core import Pen, Plane, core_on
from render.paint.palette import INK, Colour, blend

# Strokes are drawn at twice their size, in two inks. The sum of a pixel's four quarters then tells
# how many of them are edge, and how many are colour.
EDGE, COLOUR = 1, 5
FEWEST_QUARTERS = 3  # of edge, for a pixel to be painted
EDGE_WIDTH = 2


class Strokes:
    """Collects shapes and lays them down together, so that their edges merge."""

    def __init__(self, colour: Colour) -> None:
        self.colour = colour
        self._lines: list[tuple[Sequence[Pixel], float]] = []
        self._shapes: list[Sequence[Pixel]] = []

    def line(self, points: Sequence[Pixel], width: float) -> None:
        self._lines.append((points, width))

    def shape(self, points: Sequence[Pixel]) -> None:
        self._shapes.append(points)
        self.line([*points, points[0]], 0)

    def dashes(self, points: Sequence[Pixel], width: float, dash: float, gap: float) -> None:
        total = length(points)
        for n in range(math.ceil(total / (dash + gap))):
            start = n * (dash + gap)
            self.line([along(points, start), along(points, min(start + dash, total))], width)

    def head(self, points: Sequence[Pixel], size: float) -> list[Pixel]:
        """Put an arrowhead on the end of a path, and return the part that is left for its shaft."""
        shaft = part(points, 0, max(length(points) - size * 0.7, 0))
        (x, y), (back_x, back_y) = points[-1], shaft[-1]
        span = math.hypot(x - back_x, y - back_y) or 1
        dx, dy = (x - back_x) / span * size, (y - back_y) / span * size
        wing = 0.55
        self.shape(
            [
                (x, y),
                (x - dx - dy * wing, y - dy + dx * wing),
                (x - dx * 0.75, y - dy * 0.75),
                (x - dx + dy * wing, y - dy - dx * wing),
            ]
        )
        return shaft

    def lay(self, canvas: Canvas) -> None:
        if not self._lines:
            return
        box = bounds([_extent(points, width) for points, width in self._lines]).clipped(canvas.box)
        if box.empty:
            return
        pairs = self._doubled(box).view(np.uint16)
        sums = pairs[0::2] + pairs[1::2]
        sums *= 0x101  # which adds one byte to the other
        sums >>= 8
        painted = sums >= FEWEST_QUARTERS
        shades = _shades(self.colour).take(sums[painted])
        canvas.plane[box.top : box.bottom, box.left : box.right][painted] = shades

    def _doubled(self, box: Box) -> Plane:
        left, top, across, down = box.left, box.top, 2 * box.width, 2 * box.height
        plane = np.zeros((down, across), np.uint8)
        pen = Pen(core_on(plane, across, down))

        def doubled(points: Sequence[Pixel]) -> list[Pixel]:
            return [((x - left) * 2, (y - top) * 2) for x, y in points]

        lines = [(doubled(points), width) for points, width in self._lines]
        for corners, width in lines:
            pen.trace(corners, EDGE, (width + 2 * EDGE_WIDTH) * 2)
        for corners, width in lines:
            if width:
                pen.trace(corners, COLOUR, width * 2)
        for points in self._shapes:
            pen.polygon(doubled(points), COLOUR)
        return plane


@lru_cache(maxsize=16)
def _shades(colour: Colour) -> Plane:
    """The palette index for each sum of four quarters."""
    table = blend(INK, colour, 64)
    counts = (divmod(total, COLOUR) for total in range(4 * COLOUR + 1))
    coverages = (min((255 * colours + 64 * edges + 2) // 4, 255) for colours, edges in counts)
    return np.array([table[coverage] for coverage in coverages], np.uint8)


def length(points: Sequence[Pixel]) -> float:
    return sum(math.dist(a, b) for a, b in pairwise(points))


def along(points: Sequence[Pixel], distance: float) -> Pixel:
    """The point so far along a path."""
    for a, b in pairwise(points):
        leg = math.dist(a, b)
        if leg and distance <= leg:
            return a[0] + (b[0] - a[0]) * distance / leg, a[1] + (b[1] - a[1]) * distance / leg
        distance -= leg
    return points[-1]


def part(points: Sequence[Pixel], start: float, end: float) -> list[Pixel]:
    """The stretch of a path between two distances along it."""
    corners, travelled = [], 0.0
    for a, b in pairwise(points):
        travelled += math.dist(a, b)
        if start < travelled < end:
            corners.append(b)
    return [along(points, start), *corners, along(points, end)]


def paces(points: Sequence[Pixel], stride: float) -> list[Pixel]:
    """Points on a path, both ends among them, no more than a stride apart."""
    found = []
    for (x0, y0), (x1, y1) in pairwise(points):
        dx, dy = x1 - x0, y1 - y0
        steps = math.ceil(math.hypot(dx, dy) / stride)
        found += [(x0 + dx * step / steps, y0 + dy * step / steps) for step in range(steps)]
    return [*found, points[-1]]


def _extent(points: Sequence[Pixel], width: float) -> Edges:
    (xs, ys), margin = zip(*points, strict=True), int(width / 2) + EDGE_WIDTH + 2
    return Box(int(min(xs)), int(min(ys)), int(max(xs)), int(max(ys))).grown(margin)
