"""Lines, arrows and rings of one colour, smooth and edged with ink, drawn straight on a canvas."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from PIL import Image

from render.paint.canvas import Box, Canvas, Edges, Pen, Pixel, bounds
from render.paint.palette import INK, Colour, blend

# One plane of coverage holds both: nothing below EDGE, ink at it, and the colour at 255.
EDGE = 64
EDGE_WIDTH = 2
ZOOM = 2
# A long line is smoothed in pieces, which leave out the empty corners of its bounding box.
PIECE = 48  # pixels
COST_OF_A_PIECE = 2500  # in pixels smoothed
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
        pieces = self._pieces()
        if not pieces or (box := bounds(pieces).clipped(canvas.box)).empty:
            return
        plane, colours = self._plane(box).im, blend(INK, self.colour, EDGE)
        x, y = box.left, box.top
        for piece in pieces:
            left, top, right, bottom = seen = piece.clipped(box)
            if left < right and top < bottom:
                zoomed = (
                    (left - x) * ZOOM,
                    (top - y) * ZOOM,
                    (right - x) * ZOOM,
                    (bottom - y) * ZOOM,
                )
                coverage = plane.reduce((ZOOM, ZOOM), zoomed)
                canvas.paste(coverage.point(colours, "L"), seen, coverage.point(STROKED, "1"))

    def _plane(self, box: Box) -> Image.Image:
        """The coverage of a box, at a larger size."""
        plane = Image.new("L", (box.width * ZOOM, box.height * ZOOM))
        pen, left, top = Pen(plane), box.left, box.top

        def zoomed(points: Sequence[Pixel]) -> list[Pixel]:
            return [((x - left) * ZOOM, (y - top) * ZOOM) for x, y in points]

        lines = [(zoomed(points), width) for points, width in self._lines]
        for corners, width in lines:
            pen.trace(corners, EDGE, (width + 2 * EDGE_WIDTH) * ZOOM)
        for corners, width in lines:
            if width:
                pen.trace(corners, 255, width * ZOOM)
        for points in self._shapes:
            pen.polygon(zoomed(points), 255)
        return plane

    def _pieces(self) -> list[Box]:
        """A few boxes that cover all the strokes, and little else."""
        boxes: list[Edges] = [_extent(points) for points in self._shapes]
        for points, width in self._lines:
            if width:
                boxes += _stretches(points, width)
        return _gathered(boxes)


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


def _margin(width: float) -> int:
    return int(width / 2) + EDGE_WIDTH + 2


def _extent(points: Sequence[Pixel]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(int(min(xs)), int(min(ys)), int(max(xs)), int(max(ys))).grown(_margin(0))


def _stretches(points: Sequence[Pixel], width: float) -> Iterator[Edges]:
    """Short boxes along a line."""
    if len(points) != 2 or math.dist(*points) > PIECE:
        points = [points[0], *paces(points, PIECE)]
    margin = _margin(width)
    for (x0, y0), (x1, y1) in pairwise(points):
        left, right = (x0, x1) if x0 < x1 else (x1, x0)
        top, bottom = (y0, y1) if y0 < y1 else (y1, y0)
        yield int(left) - margin, int(top) - margin, int(right) + margin, int(bottom) + margin


def _gathered(boxes: Sequence[Edges]) -> list[Box]:
    """Each box joined to the one before, where that is less to smooth than the two apart."""
    if not boxes:
        return []
    gathered, (left, top, right, bottom) = [], boxes[0]
    for x0, y0, x1, y1 in boxes[1:]:
        apart = (right - left) * (bottom - top) + (x1 - x0) * (y1 - y0) + COST_OF_A_PIECE
        west, north = left if left < x0 else x0, top if top < y0 else y0
        east, south = right if right > x1 else x1, bottom if bottom > y1 else y1
        if (east - west) * (south - north) < apart:
            left, top, right, bottom = west, north, east, south
        else:
            gathered.append(Box(left, top, right, bottom))
            left, top, right, bottom = x0, y0, x1, y1
    return [*gathered, Box(left, top, right, bottom)]
