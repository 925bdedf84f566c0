"""Pillow's core, whose wrappers spend longer on their arguments than it does on a small shape."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, _imaging

from render.paint.palette import Colour

Core: TypeAlias = "_imaging.ImagingCore"  # what an `Image` wraps
Plane = NDArray[np.uint8]
Points = Sequence[tuple[float, float]]


class Pen:
    """As `ImageDraw`, for a Core."""

    def __init__(self, core: Core) -> None:
        self._draw = _imaging.draw(core, 0)

    def ink(self, colour: Colour) -> int:
        """For a plane in full colour. On any other, an ink is the value of the pixels."""
        ink: int = self._draw.draw_ink(colour)
        return ink

    def line(self, points: Points, ink: int, width: int) -> None:
        self._draw.draw_lines(points, ink, width)

    def polygon(self, corners: Points, ink: int) -> None:
        self._draw.draw_polygon(corners, ink, 1)

    def rectangle(self, corners: tuple[int, int, int, int], ink: int, width: int) -> None:
        self._draw.draw_rectangle(corners, ink, 0, width)

    def trace(self, points: Points, ink: int, width: float) -> None:
        """A line with round joints and ends."""
        draw, radius = self._draw, width / 2 - 0.5 if width > 1 else 0
        draw.draw_lines(points, ink, round(width) or 1)
        for x, y in points:
            draw.draw_ellipse((x - radius, y - radius, x + radius, y + radius), ink, 1)


def image_of(core: Core) -> Image.Image:
    return Image.Image()._new(core)


def core_on(memory: Plane | bytearray, width: int, height: int, pitch: int = 0) -> Core:
    """As `Image.frombuffer`: both Pillow and numpy can then draw on the same memory."""
    core: Core = _imaging.map_buffer(memory, (width, height), "raw", 0, ("L", pitch, 1))
    return core
