"""Draws the figures on foot, and vehicles from above. Each faces right, within a radius of 1."""

from collections.abc import Callable

from engine.core.scene import Figure, Kit
from render.art.livery import Livery
from render.paint.palette import FLAME, GOLD, INK, PEWTER, RED, SLATE, STEEL, WHITE
from render.paint.sketch import Sketch, arc, mirrored, star

PLATED = 14  # the front armour from which a tank is drawn with a blade


def _minifig(sketch: Sketch, livery: Livery, x: float) -> None:
    sketch.block((x - 0.31, 0.34, x - 0.04, 0.76), livery.coat)
    sketch.block((x + 0.04, 0.34, x + 0.31, 0.76), livery.coat)
    sketch.shape(
        [(x - 0.25, -0.2), (x + 0.25, -0.2), (x + 0.34, 0.34), (x - 0.34, 0.34)], livery.coat
    )
    _minifig_head(sketch, x, -0.47)


def _minifig_head(sketch: Sketch, x: float, y: float) -> None:
    sketch.block((x - 0.11, y - 0.34, x + 0.11, y), GOLD)
    sketch.block((x - 0.25, y - 0.22, x + 0.25, y + 0.22), GOLD, 0.11)
    for eye in (-0.06, 0.13):
        sketch.disc((x + eye, y - 0.03), 0.045, INK, edged=False)


def _ranged(sketch: Sketch, livery: Livery) -> None:
    bow = arc((-0.02, 0), 0.8, -62, 62, 10)
    sketch.line([bow[0], bow[-1]], INK, 0.05, edged=False)
    _minifig(sketch, livery, -0.27)
    sketch.line(bow, FLAME, 0.14)
    sketch.line([(-0.2, 0), (0.9, 0)], livery.coat, 0.1)
    sketch.shape([(0.84, -0.16), (1.14, 0), (0.84, 0.16)], WHITE)


def _melee(sketch: Sketch, livery: Livery) -> None:
    _minifig(sketch, livery, -0.1)
    sketch.shape([(0.38, -0.02), (0.6, -0.84), (0.8, -1.04), (0.85, -0.76), (0.6, 0.05)], WHITE)
    sketch.line([(0.48, 0.05), (0.41, 0.3)], GOLD, 0.15)
    sketch.line([(0.26, -0.04), (0.71, 0.1)], GOLD, 0.11)
    sketch.disc((-0.46, 0.2), 0.33, RED)
    sketch.disc((-0.46, 0.2), 0.1, GOLD, edged=False)


def _cavalry(sketch: Sketch, livery: Livery) -> None:
    sketch.line([(-0.55, 0.08), (-0.76, 0.12), (-0.82, 0.4)], livery.trim, 0.12)
    for leg in (
        [(-0.42, 0.3), (-0.52, 0.52), (-0.56, 0.72)],
        [(-0.26, 0.3), (-0.24, 0.54), (-0.3, 0.76)],
        [(0.2, 0.3), (0.24, 0.76)],
        [(0.32, 0.26), (0.6, 0.38), (0.56, 0.6)],
    ):
        sketch.line(leg, livery.coat, 0.12)
    back = [(-0.58, 0.2), (-0.5, 0), (0.14, -0.02), (0.36, -0.42), (0.44, -0.6), (0.52, -0.44)]
    chest = [(0.86, -0.16), (0.78, -0.02), (0.54, -0.1), (0.42, 0.34), (0.26, 0.42), (-0.48, 0.4)]
    sketch.shape(back + chest, livery.coat)
    sketch.block((-0.34, 0, 0.08, 0.36), RED, 0.05)
    sketch.shape([(-0.28, -0.4), (0.02, -0.4), (0.07, 0.02), (-0.33, 0.02)], livery.trim)
    sketch.line([(-0.5, 0), (-0.56, -0.98)], STEEL, 0.05)
    sketch.shape([(-0.58, -0.96), (-0.98, -0.78), (-0.57, -0.62)], RED)
    sketch.block((-0.2, -0.84, -0.06, -0.6), GOLD)
    sketch.block((-0.31, -0.75, 0.05, -0.43), GOLD, 0.08)


def _armoured(sketch: Sketch, livery: Livery) -> None:
    sketch.line([(0.66, 0.6), (0.72, -0.5)], livery.coat, 0.1)
    sketch.block((0.46, -0.86, 1.0, -0.5), STEEL, 0.05)
    for x in (-0.4, 0.04):
        sketch.block((x, 0.36, x + 0.34, 0.76), livery.coat)
    sketch.shape(mirrored([(0.42, -0.2), (0.38, 0.42)]), livery.coat)
    for x in (-0.46, 0.44):
        sketch.disc((x, -0.1), 0.22, livery.trim)
    sketch.block((-0.29, -0.8, 0.27, -0.16), livery.rim, 0.1)
    sketch.line([(-0.16, -0.54), (0.2, -0.54)], INK, 0.1, edged=False)
    sketch.line([(0.02, -0.54), (0.02, -0.3)], INK, 0.09, edged=False)
    sketch.shape(
        [(-0.82, -0.02), (-0.14, -0.02), (-0.14, 0.5), (-0.48, 0.82), (-0.82, 0.5)], livery.shade
    )
    sketch.line([(-0.48, 0.1), (-0.48, 0.6)], WHITE, 0.1, edged=False)
    sketch.line([(-0.68, 0.28), (-0.28, 0.28)], WHITE, 0.1, edged=False)


def _trooper(sketch: Sketch, livery: Livery) -> None:
    sketch.shape(mirrored([(0.3, 0.02), (0.52, 0.18), (0.56, 0.52), (0.3, 0.68)]), livery.coat)
    sketch.block((-0.25, -0.36, 0.27, 0.02), livery.trim, 0.15)
    sketch.shape([(-0.44, -0.2), *arc((0, -0.33), 0.37, 180, 360, 8), (0.5, -0.27)], livery.coat)
    sketch.line([(0.5, 0.2), (1.04, 0.03)], STEEL, 0.08)
    sketch.line([(0.14, 0.36), (0.2, 0.56)], SLATE, 0.13)
    sketch.line([(-0.36, 0.47), (0.56, 0.18)], SLATE, 0.18)
    sketch.line([(-0.1, 0.37), (0.52, 0.17)], STEEL, 0.06, edged=False)


def _character(sketch: Sketch, livery: Livery) -> None:
    sketch.shape(mirrored([(0.34, -0.06), (0.6, 0.1), (0.72, 0.56), (0.36, 0.76)]), RED)
    sketch.shape(mirrored([(0.3, 0), (0.34, 0.74)]), livery.coat)
    sketch.shape(star((0, 0.36), (0.27, 0.12), 5), GOLD, edged=False)
    sketch.block((-0.25, -0.5, 0.25, -0.02), livery.trim, 0.16)
    sketch.line([(-0.1, -0.28), (0.16, -0.28)], INK, 0.08, edged=False)
    sketch.shape(mirrored([(0, -1.08), (0.17, -0.72), (0.42, -0.98), (0.32, -0.46)]), GOLD)


def _monster(sketch: Sketch, livery: Livery) -> None:
    for side in (-1, 1):
        horn = [(0.2, -0.46), (0.56, -0.66), (0.6, -1.06), (0.86, -0.62), (0.5, -0.16)]
        sketch.shape([(x * side, y) for x, y in horn], livery.trim)
    skull = [
        (0, -0.66),
        (0.36, -0.52),
        (0.58, -0.16),
        (0.74, 0.08),
        (0.54, 0.2),
        (0.44, 0.6),
        (0.16, 0.8),
    ]
    sketch.shape(mirrored(skull), livery.coat)
    sketch.shape(mirrored([(0, 0.26), (0.38, 0.16), (0.3, 0.52), (0.1, 0.64)]), RED)
    for side in (-1, 1):
        sketch.shape([(0.1 * side, -0.06), (0.44 * side, -0.28), (0.36 * side, -0.04)], FLAME)
        sketch.shape([(0.14 * side, 0.22), (0.32 * side, 0.18), (0.22 * side, 0.5)], WHITE)


ON_FOOT: dict[Figure, Callable[[Sketch, Livery], None]] = {
    "ranged": _ranged,
    "melee": _melee,
    "cavalry": _cavalry,
    "armoured": _armoured,
    "trooper": _trooper,
    "character": _character,
    "monster": _monster,
}


def wings(sketch: Sketch, livery: Livery) -> None:
    """They reach past the base, so that a flier's shape tells it however small it is drawn."""
    feathers = [(0.3, -0.5), (1, -1.15), (1.62, -1.2), (1.36, -0.74), (1.56, -0.6), (1.24, -0.22)]
    for side in (-1, 1):
        wing = [*feathers, (1.36, -0.04), (0.5, 0.4)]
        sketch.shape([(x * side, y) for x, y in wing], livery.rim)


def _tank(sketch: Sketch, livery: Livery, kit: Kit) -> None:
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
    if kit.front >= PLATED:
        sketch.shape([(0.7, -0.66), (0.86, -0.6), (0.98, 0), (0.86, 0.6), (0.7, 0.66)], STEEL)
    if kit.transport:  # an open bay in place of a turret
        sketch.block((-0.6, -0.3, 0.34, 0.3), INK, 0.06)
        for y, _ in zip((-0.14, 0.14), kit.guns, strict=False):
            sketch.line([(0.5, y), (0.92, y)], PEWTER, 0.1)
        return
    for x in (-0.61, -0.54, -0.47):
        sketch.line([(x, -0.2), (x, 0.2)], INK, 0.03, edged=False)
    guns = _guns(kit)
    for y, (reach, strength) in zip((-0.13, 0.16) if guns[1:] else (0,), guns, strict=False):
        bore, muzzle = 0.035 + 0.017 * min(max(strength - 5, 0), 5), _muzzle(reach)
        sketch.block((0.1, y - bore, muzzle, y + bore), livery.rim)
        sketch.block((muzzle - 0.14, y - bore - 0.03, muzzle, y + bore + 0.03), livery.shade, 0.02)
    rounding = 0.3 if livery.round else 0.04
    sketch.block((-0.36, -0.3, 0.24, 0.3), livery.rim, rounding)
    sketch.block((-0.32, -0.26, 0.2, 0.26), livery.base, rounding * 0.85, edged=False)
    sketch.block((-0.23, -0.15, -0.01, 0.07), livery.shade, rounding * 0.36)


def _guns(kit: Kit) -> tuple[tuple[float, int], ...]:
    """A wreck, and a vehicle in a Scene of the first release, are drawn with an ordinary gun."""
    return kit.guns if kit.front else ((48, 6),)


def _muzzle(reach: float) -> float:
    return 0.42 + 0.62 * min(max(reach - 12, 0) / 36, 1)


def _walker(sketch: Sketch, livery: Livery, kit: Kit) -> None:
    for side in (-1, 1):
        sketch.line([(-0.1, 0.2 * side), (-0.58, 0.4 * side)], PEWTER, 0.2)
        sketch.block((-0.8, 0.4 * side - 0.14, -0.5, 0.4 * side + 0.14), SLATE, 0.05)
    for y, (reach, _) in zip((-0.64, -0.48), _guns(kit) * 2, strict=False):
        sketch.line([(0.1, y), (_muzzle(reach), y)], STEEL, 0.09)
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


VEHICLES: dict[Figure, Callable[[Sketch, Livery, Kit], None]] = {"tank": _tank, "walker": _walker}
