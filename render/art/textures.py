"""Seamless tiles of ground. Each is made once from a fixed seed, as shades from dark to light."""

import math
import random
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise, product
from typing import Literal

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from engine.core.table import SQUARE
from render.paint.canvas import Pixel
from render.paint.core import Plane
from render.paint.palette import INK, MAGMA, STONE, Ramp, index

Material = Literal["lava", "setts", "flagstones", "grass"]

DETAIL = 40  # pixels to the inch, in the drawing from which every scale is made
# In inches. Each is whole squares, so that the grid can be part of the tile.
SPAN: dict[Material, int] = {"lava": 20, "setts": 8, "flagstones": 8, "grass": 12}
STEP = 17  # one step of a ground's ramp, in shades


@lru_cache(maxsize=64)
def tile(material: Material, ramp: Ramp, scale: float) -> Plane:
    """A tile in palette indices, with the lines between the squares on it."""
    size, square = round(SPAN[material] * scale), round(SQUARE * scale)
    shades = _drawing(material).resize((size, size), Image.Resampling.BILINEAR)
    if scale >= 10:
        lines = Image.new("L", shades.size)
        for at in range(0, size, square):
            thickness, lift = 1 + (scale >= 20), 22 if ramp == MAGMA else 3 * STEP
            lines.paste(lift, (at, 0, at + thickness, size))
            lines.paste(lift, (0, at, size, at + thickness))
        shades = ImageChops.add(shades, lines)
    return np.asarray(shades.point([ramp.shade(shade * ramp.steps // 256) for shade in range(256)]))


@lru_cache(maxsize=16)
def bricks(length: int, course: int) -> Plane:
    """A tile of wall in palette indices, in three shades of stone."""
    wall = Image.new("L", (3 * length, 6 * course), index(INK))
    for row, n in product(range(6), range(4)):
        left, top = n * length - row % 2 * length // 2, row * course
        shade = STONE.shade(12 + (n * 5 + row * 7) % 3)
        wall.paste(shade, (left + 1, top + 1, left + length, top + course))
    return np.asarray(wall)


@lru_cache(maxsize=len(SPAN))
def _drawing(material: Material) -> Image.Image:
    makers: dict[Material, Callable[[int, random.Random], Image.Image]] = {
        "lava": _lava,
        "setts": lambda size, chance: _paving(size, chance, DETAIL * 2, DETAIL, 3),
        "flagstones": lambda size, chance: _paving(size, chance, DETAIL * 2, DETAIL * 2, 1),
        "grass": _grass,
    }
    return makers[material](SPAN[material] * DETAIL, random.Random(material))


def _paving(size: int, chance: random.Random, length: int, course: int, joint: int) -> Image.Image:
    shades = Image.new("L", (size, size), 128 - STEP * (1 + joint // 2) - STEP // 2)
    pen = ImageDraw.Draw(shades)
    for row, top in enumerate(range(0, size, course)):
        for left in range(row % 2 * length // 2, size, length):
            shade = 128 - STEP * chance.choice((0, 0, 1))
            crack = [(chance.uniform(0.2, 0.8) * length, n * course / 4) for n in range(3)]
            cracked = chance.random() < 0.15
            for x in (left, left - size):
                stone = (x + 1, top + 1, x + length - 3, top + course - 3)
                pen.rounded_rectangle(stone, 2 + joint, shade)
                if joint > 1:
                    pen.line((x + 5, top + 2, x + length - 7, top + 2), shade + STEP, 2)
                if cracked:
                    pen.line([(x + dx / 3 + 20, top + dy) for dx, dy in crack], shade - 2 * STEP, 2)
    return shades


def _grass(size: int, chance: random.Random) -> Image.Image:
    patches = Image.blend(_clouds(size, 8, chance), _clouds(size, 60, chance), 0.35)
    shades = patches.point(lambda shade: 101 + shade // 6)
    pen = ImageDraw.Draw(shades)
    for _ in range(110):
        x, y = chance.randrange(10, size - 10), chance.randrange(14, size - 2)
        shade = chance.choice((88, 152, 160))
        for lean in (-5, 0, 5):
            pen.line((x + lean / 2, y, x + lean * 1.3, y - chance.randrange(6, 12)), shade, 2)
    return shades


def _lava(size: int, chance: random.Random) -> Image.Image:
    """Plates of crust, with cracks that glow more where the flow beneath is hot."""
    cracks = Image.new("L", (size, size))
    pen = ImageDraw.Draw(cracks)
    for cells, width, shade in ((23, 2, 70), (11, 5, 255)):
        for plate in _plates(size, cells, chance):
            outline = [_warped(point, size) for point in _subdivided(plate)]
            for dx, dy in product((-size, 0, size), repeat=2):
                pen.line([(x + dx, y + dy) for x, y in outline], shade, width)
    heat = Image.blend(_clouds(size, 4, chance), _clouds(size, 7, chance), 0.45)
    glow = ImageChops.add(_blurred(cracks, 1.2), _blurred(cracks, 8).point(lambda v: v * 2), 1.3)
    lit = ImageChops.multiply(glow, heat.point(lambda shade: 48 + shade * shade / 300))
    return ImageChops.add(lit, heat.point(lambda shade: 16 + shade * shade // 1200))


def _plates(size: int, cells: int, chance: random.Random) -> Iterator[list[Pixel]]:
    """The Voronoi cells of a jittered grid that wraps at its edges."""
    pitch = size / cells
    jitter = {cell: (chance.random(), chance.random()) for cell in product(range(cells), repeat=2)}

    def seed(column: int, row: int) -> Pixel:
        dx, dy = jitter[column % cells, row % cells]
        return (column + dx) * pitch, (row + dy) * pitch

    for column, row in jitter:
        x, y = centre = seed(column, row)
        plate = [(x + dx * pitch, y + dy * pitch) for dx, dy in ((-2, 0), (0, -2), (2, 0), (0, 2))]
        for dx, dy in product((-1, 0, 1), repeat=2):
            if dx or dy:
                plate = _nearer(plate, centre, seed(column + dx, row + dy))
        yield plate


def _nearer(polygon: list[Pixel], to: Pixel, than: Pixel) -> list[Pixel]:
    """The part of a polygon that is nearer to one point than to another."""
    kept = []
    for a, b in pairwise([*polygon, polygon[0]]):
        lead_a, lead_b = (math.dist(p, than) ** 2 - math.dist(p, to) ** 2 for p in (a, b))
        if lead_a >= 0:
            kept.append(a)
        if lead_a * lead_b < 0:
            share = lead_a / (lead_a - lead_b)
            kept.append((a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share))
    return kept


def _subdivided(polygon: list[Pixel]) -> Iterator[Pixel]:
    for (x0, y0), (x1, y1) in pairwise([*polygon, polygon[0]]):
        yield from ((x0 + (x1 - x0) * n / 4, y0 + (y1 - y0) * n / 4) for n in range(4))
    yield polygon[0]


def _warped(point: Pixel, size: int) -> Pixel:
    u, v = (2 * math.pi * at / size for at in point)
    return (
        point[0] + 9 * math.sin(5 * v + 2 * u) + 3 * math.sin(17 * v),
        point[1] + 9 * math.sin(4 * u - 3 * v) + 3 * math.sin(19 * u),
    )


def _clouds(size: int, cells: int, chance: random.Random) -> Image.Image:
    noise = _repeated(Image.frombytes("L", (cells, cells), chance.randbytes(cells * cells)), cells)
    return noise.resize(
        (size, size), Image.Resampling.BICUBIC, (cells, cells, cells * 2, cells * 2)
    )


def _blurred(shades: Image.Image, radius: float) -> Image.Image:
    margin, size = math.ceil(radius * 3), shades.width
    blurred = _repeated(shades, margin).filter(ImageFilter.GaussianBlur(radius))
    return blurred.crop((margin, margin, margin + size, margin + size))


def _repeated(shades: Image.Image, margin: int) -> Image.Image:
    """A tile with a margin of its neighbours, so that filtering leaves no seam."""
    size = shades.width
    wider = Image.new("L", (size + 2 * margin, size + 2 * margin))
    for dx, dy in product((-size, 0, size), repeat=2):
        wider.paste(shades, (margin + dx, margin + dy))
    return wider
