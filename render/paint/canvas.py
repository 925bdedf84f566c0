"""A plane of palette indices, and the sprites that are put on it."""

from collections.abc import Iterable, Sequence
from math import floor
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from PIL import Image

from render.paint.core import Pen, Plane, core_on, image_of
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
        return cls(*around(centre, width, height))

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
        left, top, right, bottom = self
        return Box(left - margin, top - margin, right + margin, bottom + margin)

    def moved(self, x: int, y: int) -> "Box":
        left, top, right, bottom = self
        return Box(left + x, top + y, right + x, bottom + y)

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
        x, y = left if x < left else x, top if y < top else y
        return right if x > right else x, bottom if y > bottom else y


def around(centre: Pixel, width: float, height: float) -> Edges:
    # Not `round`, which takes halves to the even side, and so would vary with the window.
    left, top = floor(centre[0] - width / 2 + 0.5), floor(centre[1] - height / 2 + 0.5)
    return left, top, left + round(width), top + round(height)


def bounds(boxes: Sequence[Edges]) -> Box:
    left, top, right, bottom = boxes[0]
    for x0, y0, x1, y1 in boxes:  # `min` and `max` would take twice as long
        left, right = x0 if x0 < left else left, x1 if x1 > right else right
        top, bottom = y0 if y0 < top else top, y1 if y1 > bottom else bottom
    return Box(left, top, right, bottom)


class Depiction(Struct, frozen=True):
    """What a sprite shows, so that a picture can be asked what is in it."""

    role: str  # "text", "label", "model", "die", "effect"
    name: str = ""
    size: int = 0  # of its type, its base or its face, in pixels


class Sprite:
    """A finished drawing. Sprites are cached and shared between threads, so none is changed.

    Only the part inside its empty margins is kept, which is a third less to paste.
    """

    __slots__ = ("height", "part", "planes", "subject", "width")

    def __init__(self, indices: Image.Image, mask: Image.Image, subject: Depiction) -> None:
        self.width, self.height = indices.size
        self.part: Edges = mask.getbbox() or (0, 0, 0, 0)
        self.planes = indices.im.crop(self.part), mask.im.crop(self.part)
        self.subject = subject

    @property
    def indices(self) -> Image.Image:
        return self._whole(0)

    @property
    def mask(self) -> Image.Image:
        return self._whole(1)

    def onto(self, plane: Image.Image, x: int, y: int) -> None:
        (x0, y0, x1, y1), (indices, mask) = self.part, self.planes
        plane.im.paste(indices, (x + x0, y + y0, x + x1, y + y1), mask)

    def bearing(self, other: "Sprite", top: int) -> "Sprite":
        """With another drawn on it, midway between its sides."""
        other.onto(indices := self.indices, (self.width - other.width) // 2, top)
        return Sprite(indices, self.mask, self.subject)

    def _whole(self, plane: int) -> Image.Image:
        left, top, _, _ = self.part
        edges = (-left, -top, self.width - left, self.height - top)
        return image_of(self.planes[plane].crop(edges))


class Canvas:
    def __init__(self, width: int, height: int, within: tuple[Plane, int] | None = None) -> None:
        """Blank, or else within another's memory, in which rows begin so many bytes apart."""
        # A spare row, since Pillow wants the whole of a window's last one.
        memory, pitch = within or (np.full(width * (height + 1), index(NIGHT), np.uint8), width)
        self._memory, self._pitch = memory, pitch
        self.plane = memory[: pitch * height].reshape(height, pitch)[:, :width]
        self._core = core_on(memory, width, height, pitch)
        self.pen, self.paste = Pen(self._core), self._core.paste
        self.box = Box(0, 0, width, height)
        self._sprites: list[tuple[Sprite, int, int]] = []
        self._insets: list[tuple[Canvas, int, int]] = []

    def window(self, left: int, top: int, width: int, height: int) -> "Canvas":
        """A part of this canvas, to be drawn on as if it were a whole one."""
        window = Canvas(width, height, (self._memory[top * self._pitch + left :], self._pitch))
        self._insets.append((window, left, top))
        return window

    def put(self, sprite: Sprite, left: float, top: float, *, masked: bool = True) -> Box:
        x, y = floor(left + 0.5), floor(top + 0.5)
        (x0, y0, x1, y1), (indices, mask) = sprite.part, sprite.planes
        self.paste(indices, (x + x0, y + y0, x + x1, y + y1), *([mask] if masked else []))
        self._sprites.append((sprite, x, y))
        return Box(x, y, x + sprite.width, y + sprite.height)

    def centre(self, sprite: Sprite, on: Pixel) -> None:
        self.centre_each(((sprite, on),))

    def centre_each(self, sprites: Iterable[tuple[Sprite, Pixel]]) -> None:
        paste, shown = self.paste, self._sprites
        for sprite, (x, y) in sprites:
            x, y = floor(x - sprite.width / 2 + 0.5), floor(y - sprite.height / 2 + 0.5)
            (x0, y0, x1, y1), (indices, mask) = sprite.part, sprite.planes
            paste(indices, (x + x0, y + y0, x + x1, y + y1), mask)
            shown.append((sprite, x, y))

    def start(self, sprite: Sprite, left: float, middle: float) -> Box:
        """Put a sprite on a line, beginning at `left`.

        Type brings its own ground with it, which is far quicker than a mask. Where that could
        hide something, use `put`.
        """
        masked = sprite.subject.role != "text"
        return self.put(sprite, left, middle - sprite.height / 2, masked=masked)

    def end(self, sprite: Sprite, right: float, middle: float) -> Box:
        """Put a sprite on a line, ending at `right`."""
        return self.start(sprite, right - sprite.width, middle)

    def fill(self, box: Edges, colour: Colour) -> None:
        left, top, right, bottom = box
        if left < right and top < bottom:
            self.paste(index(colour), box)

    def frame(self, box: Box, colour: Colour, width: int) -> None:
        left, top, right, bottom = box
        self.pen.rectangle((left, top, right - 1, bottom - 1), index(colour), width)

    def recolour(self, box: Box, table: bytes, mask: Image.Image | None = None) -> None:
        """Pass part of the picture through a look-up table. A mask is the size of the box."""
        box = box if mask else box.clipped(self.box)
        if not box.empty:
            recoloured = self._core.crop(box).point(table, "L")
            self.paste(recoloured, box, *([mask.im] if mask else []))

    def inset(self, other: "Canvas", left: int, top: int) -> None:
        self.paste(other._core, other.box.moved(left, top))
        self._insets.append((other, left, top))

    @property
    def indices(self) -> Image.Image:
        return image_of(self._core)

    @property
    def shown(self) -> list[tuple[Depiction, Box]]:
        """Each sprite in the picture, and where it is."""
        shown = [(it.subject, Box(x, y, x + it.width, y + it.height)) for it, x, y in self._sprites]
        for other, left, top in self._insets:
            shown += [(subject, box.moved(left, top)) for subject, box in other.shown]
        return shown

    def image(self) -> Image.Image:
        """The finished picture, in colour. Nothing more can be drawn on it."""
        image = self.indices
        image.putpalette(PALETTE)
        return image
