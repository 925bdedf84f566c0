"""The things that stand on terrain, seen from above. They are dull, so that models stand out."""

import random
from collections.abc import Callable
from functools import lru_cache
from typing import Literal

from render.paint.canvas import Depiction, Sprite
from render.paint.palette import INK, TAN, UMBER, WHITE, Colour, mix
from render.paint.sketch import Sketch, arc, star

Prop = Literal["tree", "rubble", "pool", "reeds", "sandbag", "upright sandbag", "crater"]
VARIANTS = 3

LEAVES = ((14, 26, 18), (37, 62, 41), (61, 92, 61), (91, 124, 83))  # from the shade to the light
EARTH = ((26, 22, 14), (48, 42, 29), (78, 68, 48), (112, 99, 72), (138, 122, 90))
ROCK = ((46, 47, 53), (101, 100, 103), (128, 124, 124))
WATER, REED = (64, 104, 150), (140, 118, 44)


@lru_cache(maxsize=256)
def prop(name: Prop, across: int, variant: int = 0) -> Sprite:
    sketch = Sketch(across, across, across / 2)
    DRAWINGS[name](sketch, random.Random(f"{name} {variant}"))
    return sketch.sprite(Depiction("scenery", name, across))


@lru_cache(maxsize=32)
def flag(across: int, cloth: Colour) -> Sprite:
    """An objective's marker. The foot of its pole is at the centre."""
    sketch = Sketch(across, across, across / 2, outline=0.05)
    sketch.disc((0, 0), 0.2, cloth)
    sketch.line([(0, 0), (0, -0.88)], WHITE, 0.07)
    sketch.shape([(0.04, -0.9), (0.9, -0.62), (0.04, -0.34)], cloth)
    return sketch.sprite(Depiction("objective", "flag", across))


def _tree(sketch: Sketch, chance: random.Random) -> None:
    boughs = arc((0, 0), 0.58, turn := chance.uniform(0, 50), turn + 360, 7)[:-1]
    for x, y in boughs:
        sketch.disc((x, y), 0.41, LEAVES[0])
    sketch.disc((0, 0), 0.6, LEAVES[1])
    for radius, shift, colour in ((0.34, 0, LEAVES[1]), (0.26, -0.06, LEAVES[2])):
        for x, y in boughs:
            sketch.disc((x + shift, y + shift), radius, colour)
    sketch.disc((-0.04, -0.04), 0.4, LEAVES[2])
    for x, y in arc((-0.14, -0.14), 0.2, turn, turn + 360, 4):
        sketch.disc((x, y), 0.19, LEAVES[3])


def _rubble(sketch: Sketch, chance: random.Random) -> None:
    for place in arc((0, 0), 0.5, turn := chance.uniform(0, 90), turn + 360, 3)[:-1]:
        sketch.pose(turn=chance.uniform(0, 180), shift=place, size=chance.uniform(0.28, 0.38))
        sketch.block((-1.2, -0.8, 1.2, 0.8), INK)
        sketch.block((-1, -0.6, 1, 0.6), chance.choice(ROCK[1:]))


def _pool(sketch: Sketch, chance: random.Random) -> None:
    lobes = [(chance.uniform(-0.4, 0.4), chance.uniform(-0.25, 0.25)) for _ in range(2)]
    lobes += [(-0.42, chance.uniform(-0.2, 0.2)), (0.42, chance.uniform(-0.2, 0.2))]
    for radius, colour in ((0.56, EARTH[1]), (0.47, WATER)):
        for lobe in lobes:
            sketch.disc(lobe, radius, colour)
    for x, y in ((-0.3, -0.14), (0.25, 0.16)):
        wave = [(x + step / 8, y + 0.04 * (-1) ** step) for step in range(-2, 3)]
        sketch.line(wave, (176, 216, 255), 0.04)


def _reeds(sketch: Sketch, chance: random.Random) -> None:
    for lean in (-0.55, 0, 0.55):
        tip = (lean, chance.uniform(-0.75, -0.45))
        sketch.line([(lean / 4, 0.8), tip], REED, 0.14)
        sketch.line([tip, (lean * 0.85, tip[1] + 0.35)], TAN, 0.24)


def _sandbag(sketch: Sketch, chance: random.Random, turn: float = 0) -> None:
    sketch.pose(turn=turn + chance.uniform(-6, 6))
    sketch.block((-0.96, -0.54, 0.96, 0.54), INK, 0.45)
    sketch.block((-0.86, -0.44, 0.86, 0.44), mix(UMBER, TAN, 0.5), 0.38)
    sketch.block((-0.72, -0.38, 0.66, 0.16), mix(UMBER, TAN, 0.9), 0.26)


def _crater(sketch: Sketch, chance: random.Random) -> None:
    rays = [chance.uniform(0.8, 0.86) if n % 2 else chance.uniform(0.9, 1) for n in range(30)]
    sketch.shape(star((0, 0), rays, 15), EARTH[1])
    sketch.disc((0, 0), 0.8, EARTH[2])
    sketch.disc((-0.03, -0.03), 0.75, EARTH[4])
    sketch.disc((0, 0), 0.64, EARTH[0])
    sketch.disc((0.06, 0.06), 0.55, EARTH[2])
    sketch.disc((0.02, 0.02), 0.4, EARTH[1])
    sketch.disc((0, 0), 0.2, EARTH[0])
    for turn in range(10, 360, 45):
        sketch.line([arc((0, 0), far, turn)[0] for far in (0.6, 0.8)], EARTH[1], 0.03)


DRAWINGS: dict[Prop, Callable[[Sketch, random.Random], None]] = {
    "tree": _tree,
    "rubble": _rubble,
    "pool": _pool,
    "reeds": _reeds,
    "sandbag": _sandbag,
    "upright sandbag": lambda sketch, chance: _sandbag(sketch, chance, 90),
    "crater": _crater,
}
