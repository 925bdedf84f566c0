"""Finding room for labels, so that none covers another or the action."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from render.paint.canvas import Box, Canvas, Edges, Sprite, bounds
from render.paint.palette import INK, Colour, index

CELL = 6  # pixels; the ground is a bit for each cell, all in one integer
NEAR = (2, 14)
FAR = (36, 66, 100, 150, 220, 300)
# What a place costs, in cells of bystanders that it covers.
COST_OF_A_PIXEL = 0.3
COST_OF_BREVITY = 14


class Label(NamedTuple):
    wordings: Sequence[Sprite]  # the fullest first
    owners: Sequence[Box]  # what it names
    colour: Colour | None = None  # of the line to its owner, if it has one
    needed: bool = True  # else it is left out, unless it fits close by

    @property
    def gaps(self) -> tuple[int, ...]:
        """How far from its owner it may be. With no line to it, it must keep near."""
        if not self.colour:
            return NEAR + FAR[:2]
        return NEAR + FAR if self.needed else NEAR + FAR[:3]


class LabelSpace:
    """What a window shows so far: the places that no label may cover, and those it should not."""

    def __init__(self, window: Box) -> None:
        self.window = window
        self._columns = window.width // CELL + 2
        self._barred = 0
        self._busy = 0

    def bar(self, box: Box) -> None:
        self._barred |= self._cells(box)

    def crowd(self, box: Box) -> None:
        self._busy |= self._cells(box)

    def place(self, label: Label) -> tuple[Sprite, Box] | None:
        """Take the best free place for a label, if there is any."""
        best: tuple[float, Sprite, Edges] | None = None
        owners = bounds(list(label.owners))
        # A mere signpost is not worth hiding a model for.
        barred = self._barred if label.needed or label.colour else self._barred | self._busy
        for gap in label.gaps:
            for brevity, sprite in enumerate(label.wordings):
                least = gap * COST_OF_A_PIXEL + brevity * COST_OF_BREVITY
                if best and best[0] <= least:
                    break
                for box in self._around(owners, sprite, gap):
                    cells = self._cells(box)
                    if cells & barred:
                        continue
                    cost = least + (cells & self._busy).bit_count()
                    if not best or cost < best[0]:
                        best = (cost, sprite, box)
                    if cost == least:
                        break
        if not best:
            return None
        self.bar(place := Box(*best[2]))
        return best[1], place

    def _around(self, owners: Box, sprite: Sprite, gap: int) -> Iterator[Edges]:
        """Places beside a box: below it, above it, to each side, and then toward its corners."""
        width, height = sprite.indices.size
        x, y = (owners.left + owners.right - width) // 2, (owners.top + owners.bottom - height) // 2
        below, above = owners.bottom + gap + CELL, owners.top - gap - CELL - height
        right, left = owners.right + gap + CELL, owners.left - gap - CELL - width
        aside_x, aside_y = (owners.width + width) // 3 + gap, (owners.height + height) // 3 + gap
        corners = [(x, below), (x, above), (right, y), (left, y)]
        for way in (-1, 1):
            corners += [(x + way * aside_x, below), (x + way * aside_x, above)]
            corners += [(right, y + way * aside_y), (left, y + way * aside_y)]
        last_x, last_y = self.window.right - width - 2, self.window.bottom - height - 2
        if last_x >= 2 and last_y >= 2:
            for x, y in corners:
                x = 2 if x < 2 else last_x if x > last_x else x
                y = 2 if y < 2 else last_y if y > last_y else y
                yield x, y, x + width, y + height

    def _cells(self, box: Edges) -> int:
        left, top, right, bottom = box
        if left < 0 or top < 0 or right > self.window.right or bottom > self.window.bottom:
            left, top, right, bottom = Box(*box).clipped(self.window)
        if right <= left or bottom <= top:
            return 0
        column, row = left // CELL, top // CELL
        across, down = (right - 1) // CELL - column + 1, (bottom - 1) // CELL - row + 1
        return _block(across, down, self._columns) << (row * self._columns + column)


@lru_cache(maxsize=512)
def _block(across: int, down: int, columns: int) -> int:
    return sum(((1 << across) - 1) << (row * columns) for row in range(down))


def draw_labels(canvas: Canvas, ground: LabelSpace, labels: Sequence[Label]) -> None:
    """Place the labels, the first with the best choice, and tie each to what it names."""
    placed = [(label, *place) for label in labels if (place := ground.place(label))]
    for label, _, box in placed:
        if label.colour:
            _tie(canvas, box, label.owners, label.colour)
    for _, sprite, box in placed:
        canvas.put(sprite, box.left, box.top)


def _tie(canvas: Canvas, label: Box, owners: Sequence[Box], colour: Colour) -> None:
    """A tail from the label to the nearest thing that it names, as a speech bubble has."""
    inside = label.grown(-14)
    centres = {box.centre: box for box in owners}
    x1, y1 = min(centres, key=lambda centre: math.dist(centre, inside.nearest(centre)))
    x0, y0 = inside.nearest((x1, y1))
    span = math.hypot(x1 - x0, y1 - y0)
    reach = span - centres[x1, y1].width * 0.42
    if reach > 0:
        dx, dy = (x1 - x0) / span, (y1 - y0) / span
        for paint, half, length in ((INK, 9, reach + 6), (colour, 6.5, reach)):
            root = [(x0 - dy * half, y0 + dx * half), (x0 + dy * half, y0 - dx * half)]
            canvas.pen.polygon([*root, (x0 + dx * length, y0 + dy * length)], index(paint))
