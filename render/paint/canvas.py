"""A plane of palette indices, and the sprites that are put on it."""

from collections.abc import Sequence
from math import floor
from typing import NamedTuple

from PIL import Image, ImageDraw

from render.paint.palette import NIGHT, PALETTE, Colour, index

Pixel = tuple[float, float]
Edges = tuple[int, int, int, int]  # a Box, where making one would cost more than its use


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, centre: Pixel, width: float, height: float) -> "Box":
        # Not `round`, which takes halves to the even side, and so would vary with the window.
        left, top = floor(centre[0] - width / 2 + 0.5), floor(centre[1] - height / 2 + 0.5)
        return cls(left, top, left + round(width), top + round(height))

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def centre(self) -> Pixel:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def empty(self) -> bool:
        return self.right <= self.left or self.bottom <= self.top

    def grown(self, margin: int) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def moved(self, x: int, y: int) -> "Box":
        return Box(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def clipped(self, to: "Box") -> "Box":
        (left, top, right, bottom), (x0, y0, x1, y1) = self, to
        return Box(
            left if left > x0 else x0,
            top if top > y0 else y0,
            right if right < x1 else x1,
            bottom if bottom < y1 else y1,
        )

    def without(self, other: "Box") -> list["Box"]:
        """The parts of it that another leaves uncovered."""
        if (hole := other.clipped(self)).empty:
            return [self]
        parts = (
            Box(self.left, self.top, self.right, hole.top),
            Box(self.left, hole.top, hole.left, hole.bottom),
            Box(hole.right, hole.top, self.right, hole.bottom),
            Box(self.left, hole.bottom, self.right, self.bottom),
        )
        return [part for part in parts if not part.empty]

    def overlaps(self, other: "Box") -> bool:
        left, top, right, bottom = other
        return self.left < right and left < self.right and self.top < bottom and top < self.bottom

    def holds(self, pixel: Pixel) -> bool:
        (left, top, right, bottom), (x, y) = self, pixel
        return left <= x <= right and top <= y <= bottom

    def nearest(self, pixel: Pixel) -> Pixel:
        (left, top, right, bottom), (x, y) = self, pixel
        return (
            left if x < left else right if x > right else x,
            top if y < top else bottom if y > bottom else y,
        )


def bounds(boxes: Sequence[Edges]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


class Depiction(NamedTuple):
    """What a sprite shows, so that a picture can be asked what is in it."""

    role: str  # "text", "label", "model", "die", "effect"
    name: str = ""
    size: int = 0  # of its type, its base or its face, in pixels


class Sprite:
    """A finished drawing. Sprites are cached and shared between threads, so none is changed."""

    __slots__ = ("height", "indices", "mask", "planes", "subject", "width")

    def __init__(self, indices: Image.Image, mask: Image.Image, subject: Depiction) -> None:
        self.indices, self.mask, self.subject = indices, mask, subject
        self.width, self.height = indices.size
        self.planes = indices.im, mask.im


class Pen:
    """As `ImageDraw`, which spends longer on checking its arguments than on a short line."""

    def __init__(self, plane: Image.Image) -> None:
        self._draw = ImageDraw.Draw(plane).draw

    def ink(self, colour: Colour) -> int:
        """For a plane in full colour. On any other, an ink is the value of the pixels."""
        ink: int = self._draw.draw_ink(colour)
        return ink

    def line(self, points: Sequence[Pixel], ink: int, width: int) -> None:
        self._draw.draw_lines(points, ink, width)

    def polygon(self, corners: Sequence[Pixel], ink: int) -> None:
        self._draw.draw_polygon(corners, ink, 1)

    def trace(self, points: Sequence[Pixel], ink: int, width: float) -> None:
        """A line with round joints and ends."""
        draw, radius = self._draw, width / 2 - 0.5 if width > 1 else 0
        draw.draw_lines(points, ink, round(width) or 1)
        for x, y in points:
            draw.draw_ellipse((x - radius, y - radius, x + radius, y + radius), ink, 1)


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.indices = Image.new("L", (width, height), index(NIGHT))
        self.pen = Pen(self.indices)
        self.box = Box(0, 0, width, height)
        # `Image.paste` spends longer on checking its arguments than on pasting a small sprite.
        self.paste = self.indices.im.paste
        self._sprites: list[tuple[Depiction, Edges]] = []
        self._insets: list[tuple[Canvas, int, int]] = []

    def put(self, sprite: Sprite, left: float, top: float) -> Box:
        x, y = floor(left + 0.5), floor(top + 0.5)
        box = Box(x, y, x + sprite.width, y + sprite.height)
        indices, mask = sprite.planes
        self.paste(indices, box, mask)
        self._sprites.append((sprite.subject, box))
        return box

    def centre(self, sprite: Sprite, on: Pixel) -> None:
        """As `put`, but it makes no Box: most of a picture's sprites come this way."""
        width, height, (indices, mask) = sprite.width, sprite.height, sprite.planes
        x, y = floor(on[0] - width / 2 + 0.5), floor(on[1] - height / 2 + 0.5)
        edges = (x, y, x + width, y + height)
        self.paste(indices, edges, mask)
        self._sprites.append((sprite.subject, edges))

    def start(self, sprite: Sprite, left: float, middle: float) -> Box:
        """Put a sprite on a line, beginning at `left`."""
        return self.put(sprite, left, middle - sprite.height / 2)

    def end(self, sprite: Sprite, right: float, middle: float) -> Box:
        """Put a sprite on a line, ending at `right`."""
        return self.put(sprite, right - sprite.width, middle - sprite.height / 2)

    def fill(self, box: Edges, colour: Colour) -> None:
        left, top, right, bottom = box
        if left < right and top < bottom:
            self.paste(index(colour), box)

    def frame(self, box: Box, colour: Colour, width: int) -> None:
        left, top, right, bottom = box
        edges = (left, top, right - 1, bottom - 1)
        ImageDraw.Draw(self.indices).rectangle(edges, None, index(colour), width)

    def recolour(self, box: Box, table: bytes, mask: Image.Image | None = None) -> None:
        """Pass part of the picture through a look-up table. A mask is the size of the box."""
        box = box if mask else box.clipped(self.box)
        if not box.empty:
            recoloured = self.indices.im.crop(box).point(table, "L")
            self.paste(recoloured, box, *([mask.im] if mask else []))

    def inset(self, other: "Canvas", left: int, top: int) -> None:
        self.paste(other.indices.im, other.box.moved(left, top))
        self._insets.append((other, left, top))

    @property
    def shown(self) -> list[tuple[Depiction, Box]]:
        """Each sprite in the picture, and where it is."""
        shown = [(subject, Box(*edges)) for subject, edges in self._sprites]
        for other, left, top in self._insets:
            shown += [(subject, box.moved(left, top)) for subject, box in other.shown]
        return shown

    def image(self) -> Image.Image:
        """The finished picture, in colour. Nothing more can be drawn on it."""
        self.indices.putpalette(PALETTE)
        return self.indices
