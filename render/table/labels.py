"""Finding room for labels, so that none covers another or the action."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from render.paint.canvas import Box, Canvas, Pixel, Sprite, bounds
from render.paint.palette import Colour
from render.paint.strokes import Strokes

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
        if self.needed:
            return NEAR + FAR
        return NEAR + FAR[: 3 if self.colour else 1]


class Ground:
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
        best: tuple[float, Sprite, Box] | None = None
        for gap in label.gaps:
            for brevity, sprite in enumerate(label.wordings):
                least = gap * COST_OF_A_PIXEL + brevity * COST_OF_BREVITY
                if best and best[0] <= least:
                    break
                for box in self._around(label.owners, sprite, gap):
                    cells = self._cells(box)
                    if cells & self._barred:
                        continue
                    cost = least + (cells & self._busy).bit_count()
                    if not best or cost < best[0]:
                        best = (cost, sprite, box)
                    if cost == least:
                        break
        if best:
            self.bar(best[2])
        return best and best[1:]

    def _around(self, owners: Sequence[Box], sprite: Sprite, gap: int) -> Iterator[Box]:
        """Places by the models that stand farthest south, north, east and west."""
        width, height = sprite.width, sprite.height
        whole = bounds(list(owners))
        middle_x, middle_y = whole.centre
        south = max(owners, key=lambda box: box.bottom - abs(box.centre[0] - middle_x) / 4)
        north = min(owners, key=lambda box: box.top + abs(box.centre[0] - middle_x) / 4)
        east, west = max(owners, key=lambda box: box.right), min(owners, key=lambda box: box.left)
        below, above = whole.bottom + gap + CELL, whole.top - gap - CELL - height
        right, left = whole.right + gap + CELL, whole.left - gap - CELL - width
        corners: list[Pixel] = [(middle_x - width / 2, below), (middle_x - width / 2, above)]
        corners += [(right, middle_y - height / 2), (left, middle_y - height / 2)]
        for owner, y in ((south, below), (north, above)):
            corners += [(owner.left - gap, y), (owner.right + gap - width, y)]
        for owner, x in ((east, right), (west, left)):
            corners += [(x, owner.top - height / 2 - gap), (x, owner.bottom - height / 2 + gap)]
        for corner in corners:
            x = min(max(round(corner[0]), 2), self.window.right - width - 2)
            y = min(max(round(corner[1]), 2), self.window.bottom - height - 2)
            if x >= 0 and y >= 0:
                yield Box(x, y, x + width, y + height)

    def _cells(self, box: Box) -> int:
        left, top, right, bottom = box.clipped(self.window)
        if right <= left or bottom <= top:
            return 0
        column, row = left // CELL, top // CELL
        across, down = (right - 1) // CELL - column + 1, (bottom - 1) // CELL - row + 1
        return _block(across, down, self._columns) << (row * self._columns + column)


@lru_cache(maxsize=512)
def _block(across: int, down: int, columns: int) -> int:
    return sum(((1 << across) - 1) << (row * columns) for row in range(down))


def draw_labels(canvas: Canvas, ground: Ground, labels: Sequence[Label]) -> None:
    """Place the labels, the first with the best choice, and tie each to what it names."""
    placed = [(label, *place) for label in labels if (place := ground.place(label))]
    for label, _, box in placed:
        if label.colour:
            _tie(canvas, box, label.owners, label.colour)
    for _, sprite, box in placed:
        canvas.put(sprite, box.left, box.top)


def _tie(canvas: Canvas, label: Box, owners: Sequence[Box], colour: Colour) -> None:
    inside = label.grown(-14)
    owner = min(owners, key=lambda box: math.dist(box.centre, inside.nearest(box.centre)))
    (x0, y0), (x1, y1) = inside.nearest(owner.centre), owner.centre
    span = math.hypot(x1 - x0, y1 - y0)
    reach = span - min(owner.width, owner.height) * 0.42
    if reach > 0:
        dx, dy = (x1 - x0) / span, (y1 - y0) / span
        tail = Strokes(colour)
        tip = (x0 + dx * reach, y0 + dy * reach)
        tail.shape([(x0 - dy * 7, y0 + dx * 7), tip, (x0 + dy * 7, y0 - dx * 7)])
        tail.lay(canvas)
