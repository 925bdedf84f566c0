"""Smooth-edged drawing for sprites: large and in full colour, then reduced to the palette."""

import math
from collections.abc import Sequence

from PIL import Image, ImageDraw

from render.paint.canvas import Depiction, Pixel, Sprite
from render.paint.palette import INK, Colour, indexed, looked_up

# A sprite's edge fades to ink and is then cut hard, which looks smooth on any dark ground.
COVERED = bytes(255 * (coverage > 72) for coverage in range(256))


class Sketch:
    """A sheet with (0, 0) at its centre, on which 1 is `unit` pixels long."""

    def __init__(
        self,
        width: int,
        height: int,
        unit: float = 1,
        *,
        outline: float = 0,
        ground: Colour = INK,
    ) -> None:
        self.outline = outline
        self._zoom = 4 if width * height < 90 * 90 else 2
        size = (width * self._zoom, height * self._zoom)
        self._colour, self._cover = Image.new("RGB", size, ground), Image.new("L", size)
        self._pens = ImageDraw.Draw(self._colour), ImageDraw.Draw(self._cover)
        self._origin = (size[0] - 1) / 2, (size[1] - 1) / 2
        self._unit = unit * self._zoom
        self.pose()

    def pose(
        self, *, turn: float = 0, mirror: bool = False, shift: Pixel = (0, 0), size: float = 1
    ) -> None:
        """Turn clockwise by degrees, mirror, shift and scale all that is drawn from now on."""
        self._scale = self._unit * size
        self._cos, self._sin = math.cos(math.radians(turn)), math.sin(math.radians(turn))
        self._flip = -1 if mirror else 1
        self._shift = shift

    def shape(self, points: Sequence[Pixel], colour: Colour, *, edged: bool = True) -> None:
        if edged and self.outline:
            self.line([*points, points[0]], INK, 2 * self.outline, edged=False)
        corners = [self._place(point) for point in points]
        self._pens[0].polygon(corners, colour)
        self._pens[1].polygon(corners, 255)

    def line(
        self, points: Sequence[Pixel], colour: Colour, width: float, *, edged: bool = True
    ) -> None:
        if edged and self.outline:
            self.line(points, INK, width + 2 * self.outline, edged=False)
        corners = [self._place(point) for point in points]
        trace(self._pens[0], corners, width * self._scale, colour)
        trace(self._pens[1], corners, width * self._scale, 255)

    def disc(self, centre: Pixel, radius: float, colour: Colour, *, edged: bool = True) -> None:
        self.line([centre], colour, 2 * radius, edged=edged)

    def block(
        self,
        corners: tuple[float, float, float, float],
        colour: Colour,
        rounding: float = 0,
        *,
        edged: bool = True,
    ) -> None:
        if edged and self.outline:
            x0, y0, x1, y1 = corners
            out = self.outline
            self.shape(
                rounded((x0 - out, y0 - out, x1 + out, y1 + out), rounding + out), INK, edged=False
            )
        self.shape(rounded(corners, rounding), colour, edged=False)

    def sprite(self, subject: Depiction) -> Sprite:
        mask = looked_up(self._cover.reduce(self._zoom), COVERED, "1")
        return Sprite(indexed(self._colour.reduce(self._zoom)), mask, subject)

    def _place(self, point: Pixel) -> Pixel:
        x, y = point[0] * self._scale, point[1] * self._scale
        x, y = x * self._cos - y * self._sin, x * self._sin + y * self._cos
        return (
            self._origin[0] + (x + self._shift[0] * self._unit) * self._flip,
            self._origin[1] + y + self._shift[1] * self._unit,
        )


def trace(
    pen: ImageDraw.ImageDraw, corners: Sequence[Pixel], width: float, ink: Colour | int
) -> None:
    """A line with round joints and ends."""
    pen.line(corners, ink, max(round(width), 1))
    for corner in corners:
        pen.circle(corner, max(width / 2 - 0.5, 0), ink)


def arc(
    centre: Pixel, radius: float, start: float = 0, end: float = 360, steps: int = 24
) -> list[Pixel]:
    """Points on a circle, by degrees clockwise from the right."""
    angles = (math.radians(start + (end - start) * step / steps) for step in range(steps + 1))
    return [(centre[0] + radius * math.cos(a), centre[1] + radius * math.sin(a)) for a in angles]


def rounded(corners: tuple[float, float, float, float], radius: float) -> list[Pixel]:
    x0, y0, x1, y1 = corners
    if not radius:
        return [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
    x0, y0, x1, y1 = x0 + radius, y0 + radius, x1 - radius, y1 - radius
    centres = ((x1, y1), (x0, y1), (x0, y0), (x1, y0))
    return [
        point
        for quarter, centre in enumerate(centres)
        for point in arc(centre, radius, 90 * quarter, 90 * quarter + 90, 6)
    ]


def star(centre: Pixel, radii: Sequence[float], points: int, turn: float = -90) -> list[Pixel]:
    """A star with so many points, whose corners take the radii in turn."""
    return [
        arc(centre, radii[n % len(radii)], turn + n * 180 / points, steps=1)[0]
        for n in range(2 * points)
    ]


def mirrored(half: Sequence[Pixel]) -> list[Pixel]:
    """A whole outline from its right half."""
    return [*half, *((-x, y) for x, y in reversed(half))]
