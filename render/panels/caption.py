"""Under the table: the kind of event, who did what to whom, and what came of it."""

from typing import NamedTuple

from engine.core.scene import Scene
from render.looks import LOOKS
from render.names import Names
from render.paint.canvas import Canvas, Sprite
from render.paint.lettering import lettering, shortened, width_of, wrapped
from render.paint.plates import Plate, plate

SIZE = 38
LINE = 50
GAP = 16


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
