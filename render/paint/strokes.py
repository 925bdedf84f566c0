"""Lines, arrows and rings of one colour, smooth and edged with ink, drawn straight on a canvas."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from PIL import Image, ImageDraw

from render.paint.canvas import Box, Canvas, Pixel, bounds
from render.paint.palette import INK, Colour, blend, looked_up
from render.paint.sketch import trace

# One plane of coverage holds both: nothing below EDGE, ink at it, and the colour at 255.
EDGE = 64
EDGE_WIDTH = 2
ZOOM = 2
STROKED = bytes(255 * (coverage > EDGE // 2) for coverage in range(256))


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
        plane = Image.new("L", (box.width * ZOOM, box.height * ZOOM))
        pen = ImageDraw.Draw(plane)

        def zoomed(points: Sequence[Pixel]) -> list[Pixel]:
            return [((x - box.left) * ZOOM, (y - box.top) * ZOOM) for x, y in points]

        lines = [(zoomed(points), width) for points, width in self._lines]
        for corners, width in lines:
            trace(pen, corners, (width + 2 * EDGE_WIDTH) * ZOOM, EDGE)
        for corners, width in lines:
            if width:
                trace(pen, corners, width * ZOOM, 255)
        for points in self._shapes:
            pen.polygon(zoomed(points), 255)
        coverage = plane.reduce(ZOOM)
        colours = looked_up(coverage, blend(INK, self.colour, EDGE))
        canvas.indices.paste(colours, box, looked_up(coverage, STROKED, "1"))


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


def paces(points: Sequence[Pixel], stride: float) -> Iterator[Pixel]:
    """Points on a path, both ends among them, no more than a stride apart."""
    for (x0, y0), (x1, y1) in pairwise(points):
        steps = math.ceil(math.hypot(x1 - x0, y1 - y0) / stride)
        for step in range(steps):
            yield x0 + (x1 - x0) * step / steps, y0 + (y1 - y0) * step / steps
    yield points[-1]


def _extent(points: Sequence[Pixel], width: float) -> Box:
    xs, ys = zip(*points, strict=True)
    box = Box(int(min(xs)), int(min(ys)), int(max(xs)), int(max(ys)))
    return box.grown(int(width / 2) + EDGE_WIDTH + 2)
