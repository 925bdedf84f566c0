"""Tanks and walkers, from above so that their facing shows. Each points right, in radius 1."""

from collections.abc import Callable

from engine.core.scene import Figure
from render.art.livery import Livery
from render.paint.palette import FLAME, GOLD, INK, PEWTER, SLATE, STEEL
from render.paint.sketch import Sketch


def _tank(sketch: Sketch, livery: Livery) -> None:
    for y in (-0.62, 0.34):
        sketch.block((-0.78, y, 0.78, y + 0.28), SLATE, 0.09)
        for link in range(11):
            x = -0.67 + link * 0.134
            sketch.block((x - 0.02, y + 0.03, x + 0.02, y + 0.25), PEWTER, edged=False)
    if livery.round:
        sketch.block((-0.74, -0.43, 0.76, 0.43), livery.shade, 0.24)
        sketch.block((-0.69, -0.38, 0.56, 0.38), livery.base, 0.2, edged=False)
    else:
        nose = [(0.6, -0.43), (0.82, -0.22), (0.82, 0.22), (0.6, 0.43)]
        sketch.shape([(-0.74, 0.43), (-0.74, -0.43), *nose], livery.shade)
        sketch.block((-0.69, -0.38, 0.56, 0.38), livery.base, edged=False)
    for x in (-0.61, -0.54, -0.47):
        sketch.line([(x, -0.2), (x, 0.2)], INK, 0.03, edged=False)
    for y in (-0.24, 0.24):
        sketch.disc((0.65, y), 0.04, GOLD)
    sketch.block((0.1, -0.055, 0.98, 0.055), livery.rim)
    sketch.block((0.88, -0.085, 1.04, 0.085), livery.shade, 0.02)
    sketch.block((0.14, -0.12, 0.36, 0.12), livery.shade, 0.03)
    rounding = 0.3 if livery.round else 0.04
    sketch.block((-0.36, -0.3, 0.24, 0.3), livery.rim, rounding)
    sketch.block((-0.32, -0.26, 0.2, 0.26), livery.base, rounding * 0.85, edged=False)
    sketch.block((-0.23, -0.15, -0.01, 0.07), livery.shade, rounding * 0.36)


def _walker(sketch: Sketch, livery: Livery) -> None:
    for side in (-1, 1):
        sketch.line([(-0.1, 0.2 * side), (-0.58, 0.4 * side)], PEWTER, 0.2)
        sketch.block((-0.8, 0.4 * side - 0.14, -0.5, 0.4 * side + 0.14), SLATE, 0.05)
    for y in (-0.64, -0.48):
        sketch.line([(0.1, y), (0.98, y)], STEEL, 0.09)
    sketch.line([(0.1, 0.56), (0.5, 0.56)], PEWTER, 0.18)
    for side in (-1, 1):
        claw = [(0.48, 0.56), (0.68, 0.56 + 0.19 * side), (0.92, 0.56 + 0.08 * side)]
        sketch.line(claw, STEEL, 0.09)
        sketch.block((-0.28, 0.56 * side - 0.2, 0.28, 0.56 * side + 0.2), livery.trim, 0.09)
    nose = [(0.26, -0.36), (0.62, -0.16), (0.62, 0.16), (0.26, 0.36)]
    sketch.shape([(-0.46, 0.3), (-0.46, -0.3), *nose], livery.coat)
    sketch.shape([(0.2, -0.2), (0.48, -0.09), (0.48, 0.09), (0.2, 0.2)], FLAME)
    for y in (-0.13, 0.13):
        sketch.disc((-0.24, y), 0.07, SLATE)


VEHICLES: dict[Figure, Callable[[Sketch, Livery], None]] = {"tank": _tank, "walker": _walker}
