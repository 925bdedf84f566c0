"""Sparks, splashes, fireballs and the badges that stand over a model."""

import random
from functools import lru_cache

from engine.core.scene import Sign
from render.paint.canvas import Depiction, Sprite
from render.paint.lettering import lettering
from render.paint.palette import FLAME, GOLD, INK, PEWTER, RED, SLATE, VIOLET, WHITE, Colour
from render.paint.sketch import Sketch, arc, mirrored, star

RAGGED = (1, 0.5, 0.78, 0.46, 0.94, 0.55, 0.7, 0.42)


def _sheet(across: int) -> Sketch:
    return Sketch(across + 6, across + 6, across / 2, outline=3 / across)


@lru_cache(maxsize=24)
def spark(across: int, colour: Colour) -> Sprite:
    sketch = _sheet(across)
    sketch.shape(star((0, 0), (1, 0.36, 0.7, 0.36), 8), colour)
    sketch.shape(star((0, 0), (0.55, 0.2), 4), WHITE, edged=False)
    return sketch.sprite(Depiction("effect", "spark", across))


@lru_cache(maxsize=8)
def fireball(across: int, smoke: bool) -> Sprite:
    sketch = _sheet(across)
    if smoke:
        for n, centre in enumerate(arc((0, 0), 0.6, 10, 330, 8)):
            sketch.disc(centre, 0.26 + 0.05 * (n % 3), PEWTER if n % 2 else SLATE)
    for size, colour, turn in ((1, RED, 0), (0.78, FLAME, 14), (0.54, GOLD, 31), (0.28, WHITE, 8)):
        sketch.shape(star((0, 0), [r * size for r in RAGGED], 12, turn), colour, edged=size == 1)
    return sketch.sprite(Depiction("effect", "fireball", across))


@lru_cache(maxsize=8)
def splash(across: int) -> Sprite:
    """A ring of molten drops, open in the middle for whoever made it."""
    sketch, scatter = _sheet(across), random.Random(7)
    sketch.disc((0, 0), 0.52, FLAME)
    for n in range(11):
        sketch.pose(turn=n * 360 / 11 + scatter.uniform(-7, 7))
        reach, drop = scatter.uniform(0.68, 0.88), scatter.uniform(0.07, 0.11)
        sketch.shape([(0.42, 0), *arc((reach, 0), drop, -110, 110, 8)], GOLD if n % 3 else WHITE)
    sketch.pose()
    sketch.disc((0, 0), 0.46, GOLD, edged=False)
    sketch.disc((0, 0), 0.36, WHITE, edged=False)
    return sketch.sprite(Depiction("effect", "splash", across))


@lru_cache(maxsize=8)
def badge(sign: str, colour: Colour, ink: Colour = INK) -> Sprite:
    """A pin with a sign on it. Its point is at the bottom."""
    sketch = Sketch(46, 54, 19, outline=0.1)
    sketch.pose(shift=(0, -0.2))
    sketch.shape(mirrored([*arc((0, 0), 1, -90, 55, 12), (0, 1.45)]), WHITE)
    sketch.disc((0, 0), 0.88, colour, edged=False)
    pin = sketch.sprite(Depiction("effect", f"badge {sign}", 30))
    return pin.bearing(lettering(sign, 30, ink, colour), 4)


@lru_cache(maxsize=32)
def sign(state: Sign, across: int) -> Sprite:
    """What ails a model. Each has a shape of its own, since colour alone would not tell them."""
    sketch = Sketch(across + 6, across + 6, across / 2, outline=4 / across)
    match state:
        case "fleeing":  # a white flag
            sketch.line([(-0.6, 1), (-0.6, -0.9)], VIOLET, 0.2)
            sketch.shape([(-0.5, -0.95), (1, -0.8), (0.65, -0.35), (1, 0.15), (-0.5, 0.1)], WHITE)
        case "stumbled":  # an arrow to the ground
            sketch.shape(mirrored([(0.35, -0.95), (0.35, -0.1), (0.95, -0.1), (0, 1)]), VIOLET)
        case "disarmed":  # barred
            sketch.disc((0, 0), 0.95, VIOLET)
            sketch.disc((0, 0), 0.62, INK, edged=False)
            sketch.line([(-0.5, 0.5), (0.5, -0.5)], VIOLET, 0.3, edged=False)
        case "stray":  # a warning triangle
            sketch.shape([(0, -1), (1.05, 0.85), (-1.05, 0.85)], RED)
            sketch.line([(0, -0.35), (0, 0.2)], WHITE, 0.26, edged=False)
            sketch.disc((0, 0.58), 0.14, WHITE, edged=False)
    return sketch.sprite(Depiction("effect", f"sign {state}", across))


@lru_cache(maxsize=4)
def bracket(left: bool, top: bool) -> Sprite:
    """One corner of the sights on a target."""
    sketch = Sketch(30, 30, outline=2)
    x, y = (-10 if left else 10), (-10 if top else 10)
    sketch.line([(-x, y), (x, y), (x, -y)], WHITE, 5)
    return sketch.sprite(Depiction("effect", "bracket", 30))


@lru_cache(maxsize=32)
def wounds(left: int, full: int, across: int) -> Sprite:
    """A bar of the wounds that a model has left."""
    sketch = Sketch(across, 12)
    sketch.block((-across / 2, -6, across / 2, 6), INK, 3)
    step = (across - 2) / full
    for wound in range(full):
        x = 1 - across / 2 + wound * step
        sketch.block((x + 1, -4, x + step - 1, 4), WHITE if wound < left else RED)
    return sketch.sprite(Depiction("effect", f"wounds {left}/{full}", across))


@lru_cache(maxsize=1)
def flag() -> Sprite:
    """The sign of a unit that can win the game by reaching the goal."""
    sketch = Sketch(22, 30, outline=1)
    sketch.line([(-7, -11), (-7, 12)], GOLD, 3)
    sketch.shape([(-7, -12), (10, -5), (-7, 3)], GOLD, edged=False)
    return sketch.sprite(Depiction("effect", "flag", 30))
