"""Smooth-edged drawing for sprites: large and in full colour, then reduced to the palette."""

import math
from collections.abc import Sequence
from functools import lru_cache

from PIL import Image

from render.paint.canvas import Depiction, Pixel, Sprite
from render.paint.core import Pen, image_of
from render.paint.palette import INK, Colour, indexed, looked_up

# A sprite's edge fades to ink and is then cut hard, which looks smooth on any dark ground.
COVERED = bytes(255 * (coverage > 72) for coverage in range(256))
FINELY_DRAWN = 90 * 90  # pixels; a smaller sheet is drawn at four times its size, not twice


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
        self._zoom = 4 if width * height < FINELY_DRAWN else 2
        size = (width * self._zoom, height * self._zoom)
        # The fourth band tells what is covered, and is 255 in every ink.
        self._sheet = Image.new("RGBX", size, (*ground, 0)).im
        self._pen = Pen(self._sheet)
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
        self._shift = shift[0] * self._unit, shift[1] * self._unit

    def shape(self, points: Sequence[Pixel], colour: Colour, *, edged: bool = True) -> None:
        if edged and self.outline:
            self.line([*points, points[0]], INK, 2 * self.outline, edged=False)
        self._pen.polygon(self._placed(points), self._pen.ink(colour))

    def line(
        self, points: Sequence[Pixel], colour: Colour, width: float, *, edged: bool = True
    ) -> None:
        if edged and self.outline:
            self.line(points, INK, width + 2 * self.outline, edged=False)
        self._pen.trace(self._placed(points), self._pen.ink(colour), width * self._scale)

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
        sheet = image_of(self._sheet.reduce((self._zoom, self._zoom), (0, 0, *self._sheet.size)))
        mask = looked_up(sheet.getchannel(3), COVERED)
        return Sprite(indexed(sheet.convert("RGB")), mask, subject)

    def _placed(self, points: Sequence[Pixel]) -> list[Pixel]:
        scale, cos, sin, flip = self._scale, self._cos, self._sin, self._flip
        (left, top), (east, south) = self._origin, self._shift
        scaled = [(x * scale, y * scale) for x, y in points]
        return [
            (left + (x * cos - y * sin + east) * flip, top + (x * sin + y * cos) + south)
            for x, y in scaled
        ]


def arc(
    centre: Pixel, radius: float, start: float = 0, end: float = 360, steps: int = 24
) -> list[Pixel]:
    """Points on a circle, by degrees clockwise from the right."""
    x, y = centre
    return [(x + radius * cos, y + radius * sin) for cos, sin in _directions(start, end, steps)]


@lru_cache(maxsize=256)
def _directions(start: float, end: float, steps: int) -> list[Pixel]:
    angles = (math.radians(start + (end - start) * step / steps) for step in range(steps + 1))
    return [(math.cos(angle), math.sin(angle)) for angle in angles]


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
