"""Under the table: the key to the units' numbers, and the caption that says what happened."""

import math
from typing import NamedTuple

from engine.core.scene import Group, Scene
from engine.core.sides import SIDES
from render.art.effects import flag
from render.art.livery import LOOKS, plate_of
from render.paint.canvas import Box, Canvas, Sprite
from render.paint.lettering import SMALL, Plate, lettering, plate, shortened, width_of, wrapped
from render.paint.palette import STEEL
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


def unit_list_height(scene: Scene) -> int:
    return ROW * _shape(scene)[1]


def draw_unit_list(canvas: Canvas, box: Box, scene: Scene) -> None:
    columns, rows = _shape(scene)
    places, width = columns * rows, (box.width + 24) // (2 * columns)
    for half, side in enumerate(SIDES):
        groups = [group for group in scene.groups if group.side == side]
        for n, group in enumerate(groups[:places]):
            left = box.left + (half * columns + n // rows) * width
            middle = box.top + ROW * (n % rows + 0.5)
            if n == places - 1 and len(groups) > places:
                canvas.start(lettering(f"+{len(groups) - n} more", SMALL, STEEL), left, middle)
            else:
                _entry(canvas, group, left, left + width - 24, middle)


def _shape(scene: Scene) -> tuple[int, int]:
    most = max(sum(group.side == side for group in scene.groups) for side in SIDES)
    columns = 1 if most <= ONE_COLUMN else 2
    return columns, min(math.ceil(most / columns), MOST_ROWS)


def _entry(canvas: Canvas, group: Group, left: int, right: int, middle: float) -> None:
    canvas.centre(plate(str(group.id), plate_of(group)), (left + 26, middle))
    if group.inside is not None:
        right = canvas.end(lettering(f"in {group.inside}", SMALL, STEEL), right, middle).left - 4
    elif group.size > 1:
        right = canvas.end(lettering(str(group.left), SMALL, STEEL), right, middle).left - 4
    if group.scoring:
        right = canvas.end(flag(), right, middle).left
    canvas.start(lettering(shortened(group.name, SMALL, right - left - 60)), left + 56, middle)
