"""The 256 colours of every picture.

A picture is drawn straight in palette indices, because a palette PNG encodes many times faster
than a full-colour one and then needs no quantising. Blending is done by look-up tables.
"""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from PIL import Image

Colour = tuple[int, int, int]

INK: Colour = (12, 12, 16)
NIGHT: Colour = (18, 19, 25)
SLATE: Colour = (38, 41, 53)
PEWTER: Colour = (92, 97, 114)
STEEL: Colour = (170, 175, 192)
WHITE: Colour = (248, 246, 240)

UMBER: Colour = (84, 54, 26)
TAN: Colour = (190, 160, 110)
IVORY: Colour = (252, 240, 210)
NAVY: Colour = (10, 44, 108)
BLUE: Colour = (24, 108, 224)
SKY: Colour = (176, 216, 255)

MINT: Colour = (116, 252, 196)
GOLD: Colour = (255, 212, 64)
FLAME: Colour = (255, 138, 36)
RED: Colour = (228, 44, 56)
VIOLET: Colour = (204, 164, 255)

# The units' tints: warm for west and cool for east. All stay apart for the colour-blind.
WARM: tuple[Colour, ...] = (
    (150, 62, 34),
    (255, 214, 30),
    (244, 146, 186),
    (222, 112, 8),
    (255, 244, 206),
)
COOL: tuple[Colour, ...] = (
    (88, 32, 236),
    (214, 244, 255),
    (176, 100, 236),
    (12, 147, 144),
    (96, 204, 255),
)

_colours: list[Colour] = []


class Ramp(NamedTuple):
    """A run of the palette, from dark to light."""

    first: int
    steps: int

    def shade(self, step: int) -> int:
        return self.first + min(max(step, 0), self.steps - 1)


def mix(one: Colour, another: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(one, another, strict=True))
    return red, green, blue


def _ramp(steps: int, *stops: Colour) -> Ramp:
    """Add colours to the palette, in so many steps from each stop to the next."""
    first = len(_colours)
    for dark, light in pairwise(stops):
        _colours.extend(mix(dark, light, step / steps) for step in range(steps))
    _colours.append(stops[-1])
    return Ramp(first, len(_colours) - first)


STONE = _ramp(7, (20, 20, 24), (66, 67, 75), (128, 124, 124))
MEADOW = _ramp(7, (14, 26, 18), (46, 76, 50), (98, 132, 88))
WEST_GROUND = _ramp(7, (26, 22, 14), (78, 68, 48), (138, 122, 90))
EAST_GROUND = _ramp(7, (8, 10, 18), (28, 34, 52), (70, 82, 112))
MAGMA = _ramp(5, (22, 8, 10), (74, 14, 14), (176, 36, 12), (250, 112, 20), (255, 216, 96))
_GROUNDS = (STONE, MEADOW, WEST_GROUND, EAST_GROUND, MAGMA)

_ramp(1, INK)
_ramp(6, NIGHT, SLATE, PEWTER, STEEL, WHITE)
_ramp(6, (40, 28, 18), UMBER, TAN, IVORY)
_ramp(3, (128, 122, 108), (184, 176, 156))  # ivory, dimmed
_ramp(3, (84, 104, 128), (124, 150, 180))  # sky, dimmed
_ramp(7, (10, 22, 50), NAVY, BLUE, SKY)
_ramp(2, (200, 226, 252), (232, 240, 248))
_ramp(7, (20, 40, 36), (64, 124, 104), MINT)
_ramp(8, (62, 88, 82), (88, 116, 110))  # stone within a unit's reach
_ramp(6, (48, 42, 22), (140, 118, 44), GOLD)
_ramp(2, (255, 226, 124), (255, 240, 184))
_ramp(5, (60, 36, 26), (140, 84, 48), FLAME)
_ramp(6, (56, 24, 30), (124, 52, 58), RED)
_ramp(4, (236, 88, 96), (250, 208, 208))
_ramp(5, (44, 36, 60), (116, 96, 150), VIOLET)
_colours.extend(WARM + COOL)

PALETTE = bytes(channel for colour in _colours for channel in colour)
_SWATCH = Image.new("P", (1, 1))
_SWATCH.putpalette(PALETTE)


def indexed(image: Image.Image) -> Image.Image:
    """A full-colour image in the nearest colours of the palette, as a plane of indices."""
    nearest = image.quantize(palette=_SWATCH, dither=Image.Dither.NONE)
    return Image.frombytes("L", image.size, nearest.tobytes())


def looked_up(plane: Image.Image, table: bytes) -> Image.Image:
    """As `Image.point`, which spends longer on checking its table than on a small plane."""
    return plane._new(plane.im.point(table, "L"))


def _indices(colours: list[Colour]) -> bytes:
    strip = bytes(channel for colour in colours for channel in colour)
    return indexed(Image.frombytes("RGB", (len(colours), 1), strip)).tobytes().ljust(256, b"\0")


@lru_cache(maxsize=64)
def index(colour: Colour) -> int:
    return _indices([colour])[0]


@lru_cache(maxsize=96)
def blend(under: Colour, over: Colour, start: int = 0) -> bytes:
    """A table from coverage to colour: `under` up to `start`, and `over` at 255."""
    return _indices([mix(under, over, max(n - start, 0) / (255 - start)) for n in range(256)])


@lru_cache(maxsize=32)
def wash(colour: Colour, strength: float) -> bytes:
    """A table that lays a translucent colour over whatever is there."""
    return _indices([mix(under, colour, strength) for under in _colours])


@lru_cache(maxsize=16)
def light(steps: int) -> bytes:
    """A table that lightens the ground, or darkens it, and keeps its hue."""
    table = list(range(256))
    for ramp in _GROUNDS:
        for step in range(ramp.steps):
            table[ramp.first + step] = ramp.shade(step + steps)
    return bytes(table)
