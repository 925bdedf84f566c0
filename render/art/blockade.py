"""The blockade: armour plate with hazard stripes, scarred by each hit that it has survived."""

import random
from functools import lru_cache

from render.paint.canvas import Depiction, Sprite
from render.paint.palette import FLAME, GOLD, INK, PEWTER, RED, SLATE, STEEL
from render.paint.sketch import Sketch, arc, star

MOST_SCARS = 8


@lru_cache(maxsize=12)
def blockade(width: int, height: int, hits: int) -> Sprite:
    """It is drawn standing upright, and turned if it lies the other way."""
    thick, long = min(width, height), max(width, height)
    sketch = Sketch(width, height, thick / 2, outline=3 / max(thick, 20))
    sketch.pose(turn=90 * (width > height))
    half = long / thick
    sketch.block((-1, -half, 1, half), INK, edged=False)
    panels = max(round(half / 2), 1)
    pitch = 2 * half / panels
    for panel in range(panels):
        _panel(sketch, -half + panel * pitch, pitch)
    chance = random.Random(13)
    for scar in range(min(hits, MOST_SCARS)):
        # The golden ratio spreads the scars, and each stays where it is when the next is added.
        _scar(sketch, chance, (scar * 0.618 + 0.42) % 1 * 1.7 * half - 0.85 * half)
    return sketch.sprite(Depiction("effect", f"blockade {hits}", thick))


def _panel(sketch: Sketch, top: float, length: float) -> None:
    bottom = top + length
    sketch.block((-0.92, top + 0.06, 0.92, bottom - 0.06), PEWTER, 0.12, edged=False)
    sketch.block((-0.58, top + 0.2, 0.58, bottom - 0.2), GOLD)
    stripes = max(round(length / 1.1), 1)
    pitch = (length - 0.4) / (stripes + 0.5)
    for stripe in range(stripes):
        y, band = top + 0.2 + stripe * pitch, pitch / 2
        corners = [(-0.6, y), (0.6, y + pitch), (0.6, y + pitch + band), (-0.6, y + band)]
        sketch.shape(corners, INK, edged=False)
    for x in (-0.76, 0.76):
        for share in (0.1, 0.5, 0.9):
            sketch.disc((x, top + length * share), 0.07, STEEL, edged=False)


def _scar(sketch: Sketch, chance: random.Random, y: float) -> None:
    x = chance.uniform(-0.3, 0.3)
    for size, colour in ((1, SLATE), (0.7, RED), (0.56, FLAME), (0.42, INK)):
        radii = [size * chance.uniform(0.55, 0.7 if n % 2 else 1.05) for n in range(22)]
        sketch.shape(star((x, y), radii, 11), colour, edged=size == 1)


@lru_cache(maxsize=4)
def wreckage(across: int) -> Sprite:
    """Scraps of striped plate, thrown out from the middle."""
    sketch = Sketch(across, across, across / 2, outline=0.12)
    chance = random.Random(5)
    for scrap in range(16):
        place = arc((0, 0), chance.uniform(0.48, 0.84), scrap * 137.5)[0]
        sketch.pose(turn=chance.uniform(0, 360), shift=place, size=chance.uniform(0.06, 0.12))
        sketch.shape([(-1, -0.7), (0.3, -0.8), (1.1, -0.1), (0.6, 0.7), (-0.9, 0.6)], PEWTER)
        if scrap % 4:
            sketch.shape([(-0.8, -0.5), (0.3, -0.6), (0.9, -0.1), (0.5, 0.5), (-0.7, 0.4)], GOLD)
            sketch.shape([(-0.5, -0.55), (0, -0.6), (0.35, 0.5), (-0.15, 0.45)], INK, edged=False)
    return sketch.sprite(Depiction("effect", "wreckage", across))
