"""A plane of palette indices, and the sprites that are put on it."""

from math import floor
from typing import NamedTuple

from PIL import Image, ImageDraw

from render.paint.palette import NIGHT, PALETTE, Colour, index, looked_up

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
        return Box(
            max(self.left, to.left),
            max(self.top, to.top),
            min(self.right, to.right),
            min(self.bottom, to.bottom),
        )

    def overlaps(self, other: "Box") -> bool:
        left, top, right, bottom = other
        return self.left < right and left < self.right and self.top < bottom and top < self.bottom

    def holds(self, pixel: Pixel) -> bool:
        return self.left <= pixel[0] <= self.right and self.top <= pixel[1] <= self.bottom

    def nearest(self, pixel: Pixel) -> Pixel:
        x, y = pixel
        return min(max(x, self.left), self.right), min(max(y, self.top), self.bottom)


def bounds(boxes: list[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


class Depiction(NamedTuple):
    """What a sprite shows, so that a picture can be asked what is in it."""

    role: str  # "text", "label", "model", "die", "effect"
    name: str = ""
    size: int = 0  # of its type, its base or its face, in pixels


class Sprite(NamedTuple):
    """A finished drawing. Sprites are cached and shared between threads, so none is changed."""

    indices: Image.Image
    mask: Image.Image
    subject: Depiction

    @property
    def width(self) -> int:
        return self.indices.width

    @property
    def height(self) -> int:
        return self.indices.height


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.indices = Image.new("L", (width, height), index(NIGHT))
        self.pen = ImageDraw.Draw(self.indices)
        self.box = Box(0, 0, width, height)
        # `Image.paste` spends longer on checking its arguments than on pasting a small sprite.
        self._paste = self.indices.im.paste
        self._sprites: list[tuple[Depiction, Edges]] = []
        self._insets: list[tuple[Canvas, int, int]] = []

    def put(self, sprite: Sprite, left: float, top: float) -> Box:
        x, y = floor(left + 0.5), floor(top + 0.5)
        width, height = sprite.indices.size
        box = Box(x, y, x + width, y + height)
        self._paste(sprite.indices.im, box, sprite.mask.im)
        self._sprites.append((sprite.subject, box))
        return box

    def centre(self, sprite: Sprite, on: Pixel) -> None:
        """As `put`, but it makes no Box: most of a picture's sprites come this way."""
        indices, mask, subject = sprite
        width, height = indices.size
        x, y = floor(on[0] - width / 2 + 0.5), floor(on[1] - height / 2 + 0.5)
        edges = (x, y, x + width, y + height)
        self._paste(indices.im, edges, mask.im)
        self._sprites.append((subject, edges))

    def start(self, sprite: Sprite, left: float, middle: float) -> Box:
        """Put a sprite on a line, beginning at `left`."""
        return self.put(sprite, left, middle - sprite.height / 2)

    def end(self, sprite: Sprite, right: float, middle: float) -> Box:
        """Put a sprite on a line, ending at `right`."""
        return self.put(sprite, right - sprite.width, middle - sprite.height / 2)

    def fill(self, box: Box, colour: Colour) -> None:
        left, top, right, bottom = box
        if left < right and top < bottom:
            self._paste(index(colour), box)

    def frame(self, box: Box, colour: Colour, width: int) -> None:
        left, top, right, bottom = box
        self.pen.rectangle((left, top, right - 1, bottom - 1), None, index(colour), width)

    def recolour(self, box: Box, table: bytes, mask: Image.Image | None = None) -> None:
        """Pass part of the picture through a look-up table. A mask is the size of the box."""
        box = box if mask else box.clipped(self.box)
        if not box.empty:
            self.indices.paste(looked_up(self.indices.crop(box), table), box, mask)

    def inset(self, other: "Canvas", left: int, top: int) -> None:
        self.indices.paste(other.indices, (left, top))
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
