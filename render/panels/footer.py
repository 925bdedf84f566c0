"""Under the table: the key to the units' numbers, and the caption that says what happened."""

import math
from itertools import accumulate
from typing import NamedTuple

from engine.core.prose import count
from engine.core.scene import Blow, Fallen, Group, Scene, Trail
from engine.core.sides import SIDES, Side, other
from render.art.effects import flag, spark
from render.art.livery import (
    FIGHTING,
    LOOKS,
    MISHAP,
    MOVING,
    SHOOTING,
    Tints,
    plate_of,
    tints_of,
    usual_tint,
)
from render.art.models import fallen
from render.paint.canvas import Box, Canvas, Sprite
from render.paint.lettering import SMALL, Plate, lettering, plate, shortened, width_of, wrapped
from render.paint.palette import STEEL, Colour
from render.words import Names

SIZE = 38
LINE = 50
GAP = 16

ROW = 44
MOST_ROWS = 10
ONE_COLUMN = 6  # units a side; more go in two


class Caption(NamedTuple):
    lines: list[list[Sprite]]

    @property
    def height(self) -> int:
        return LINE * len(self.lines)

    def draw(self, canvas: Canvas, left: int, top: int) -> None:
        for row, line in enumerate(self.lines):
            x = left
            for sprite in line:
                x = canvas.start(sprite, x, top + LINE * (row + 0.5)).right + GAP


def caption(scene: Scene, names: Names, width: int) -> Caption:
    """One line if it fits, and at most three."""
    headline, outcome = names.fill(scene.headline), names.fill(scene.outcome)
    if not headline and not outcome:
        return Caption([])
    look = LOOKS[scene.kind]
    chip = plate(look.name, Plate(look.colour))
    first, rest = wrapped(headline, SIZE, width - chip.width - GAP)
    lines = [[chip, lettering(first, SIZE)]]
    if rest:
        lines.append([lettering(shortened(rest, SIZE, width), SIZE)])
    if outcome:
        used = sum(sprite.width + GAP for sprite in lines[-1])
        if used + width_of(outcome, SIZE) > width:
            lines.append([])
        size = SIZE if width_of(outcome, SIZE) <= width else 30
        lines[-1].append(lettering(shortened(outcome, size, width), size, look.colour))
    return Caption(lines)


def recap(scene: Scene, names: Names, width: int) -> Caption:
    """Where a turn is handed over: a key to the marks of what the enemy did, and the losses."""
    gone = [lettering(f"#{unit}", SMALL, STEEL) for unit in scene.destroyed]
    earlier = _flowed([lettering("Destroyed earlier:", SMALL, STEEL), *gone], width) if gone else []
    if not scene.marks and not scene.losses:
        return Caption([*caption(scene, names, width).lines, *earlier])
    enemy = other(scene.side)
    key = [lettering(f"Since {names.of(scene.side)} last played:", SMALL, STEEL)]
    styles = {mark.style for mark in scene.marks if isinstance(mark, Blow | Trail)}
    key += [lettering("→ moved", SMALL, MOVING)] if styles & {"walk", "track"} else []
    key += [lettering("→ charged", SMALL, FIGHTING)] if "charge" in styles else []
    key += [lettering("→ fled", SMALL, MISHAP)] if "flee" in styles else []
    key += [lettering("--→ shot", SMALL, SHOOTING)] if "shot" in styles else []
    key += [spark(30, FIGHTING), lettering("struck", SMALL, FIGHTING)] if "strike" in styles else []
    if any(isinstance(mark, Fallen) for mark in scene.marks):
        key += [fallen("trooper", scene.side, 26), lettering("fell", SMALL)]
    if not scene.losses:
        return Caption([*_flowed([*key, lettering("· no models lost")], width), *earlier])
    tints = tints_of(scene.groups)
    ours, theirs = (_losses(scene, names, side, tints) for side in (scene.side, enemy))
    both = [*ours, lettering("·", SMALL, STEEL), *theirs]
    parts = [both] if _fitting(both, width) == both else [ours, theirs]
    return Caption([*(line for part in (key, *parts) for line in _flowed(part, width)), *earlier])


def _losses(scene: Scene, names: Names, side: Side, tints: Tints) -> list[Sprite]:
    losses = [loss for loss in scene.losses or () if loss.side == side]
    total = count(sum(loss.lost for loss in losses), "model") + ":" if losses else "none"
    line = [lettering(f"{names.of(side)} lost {total}")]
    for loss in losses:
        style = plate_of(tints.get(loss.unit) or usual_tint(loss.unit, side), side)
        line.append(plate(f"#{loss.unit} −{loss.lost}{'' if loss.left else ', destroyed'}", style))
    return line


def _flowed(sprites: list[Sprite], width: int) -> list[list[Sprite]]:
    """One line or two. What even two cannot hold is in the post's text."""
    first = _fitting(sprites, width)
    rest, more = sprites[len(first) :], lettering("…")
    if _fitting(rest, width) != rest:
        rest = [*_fitting(rest, width - GAP - more.width), more]
    return [first, rest] if rest else [first]


def _fitting(sprites: list[Sprite], width: int) -> list[Sprite]:
    ends = accumulate(sprite.width + GAP for sprite in sprites)
    return [sprite for sprite, end in zip(sprites, ends, strict=True) if end - GAP <= width]


def unit_list_height(scene: Scene) -> int:
    return ROW * _shape(scene)[1]


def draw_unit_list(canvas: Canvas, box: Box, scene: Scene) -> None:
    columns, rows = _shape(scene)
    places, width = columns * rows, (box.width + 24) // (2 * columns)
    tints = tints_of(scene.groups)
    for half, side in enumerate(SIDES):
        groups = [group for group in scene.groups if group.side == side]
        for n, group in enumerate(groups[:places]):
            left = box.left + (half * columns + n // rows) * width
            middle = box.top + ROW * (n % rows + 0.5)
            if n == places - 1 and len(groups) > places:
                canvas.start(lettering(f"+{len(groups) - n} more", SMALL, STEEL), left, middle)
            else:
                _entry(canvas, group, tints[group.id], left, left + width - 24, middle)


def _shape(scene: Scene) -> tuple[int, int]:
    most = max(sum(group.side == side for group in scene.groups) for side in SIDES)
    columns = 1 if most <= ONE_COLUMN else 2
    return columns, min(math.ceil(most / columns), MOST_ROWS)


def _entry(
    canvas: Canvas, group: Group, tint: Colour, left: int, right: int, middle: float
) -> None:
    canvas.centre(plate(str(group.id), plate_of(tint, group.side)), (left + 26, middle))
    if group.inside is not None:
        right = canvas.end(lettering(f"in {group.inside}", SMALL, STEEL), right, middle).left - 4
    elif group.size > 1:
        right = canvas.end(lettering(str(group.left), SMALL, STEEL), right, middle).left - 4
    if group.scoring:
        right = canvas.end(flag(), right, middle).left
    canvas.start(lettering(shortened(group.name, SMALL, right - left - 60)), left + 56, middle)
