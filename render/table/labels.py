"""Finding room for labels, so that none covers another or the action."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from render.paint.canvas import Box, Canvas, Edges, Sprite, bounds
from render.paint.palette import INK, Colour, index

CELL = 6  # pixels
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
        cells = (window.height // CELL + 1, window.width // CELL + 1)
        self._barred, self._busy = np.zeros(cells, np.uint8), np.zeros(cells, np.uint8)

    def bar(self, box: Edges) -> None:
        self._barred[self._cells(box)] = 1

    def crowd(self, box: Edges) -> None:
        self._busy[self._cells(box)] = 1

    def place(self, label: Label) -> tuple[Sprite, Box] | None:
        """Take the best free place for a label, if there is any."""
        best, lowest = None, math.inf
        owners, busy = bounds(label.owners), self._busy
        # A mere signpost is not worth hiding a model for.
        barred = self._barred if label.needed or label.colour else self._barred | busy
        for gap in label.gaps:
            for brevity, sprite in enumerate(label.wordings):
                least = gap * COST_OF_A_PIXEL + brevity * COST_OF_BREVITY
                if lowest <= least:
                    break
                across, down = sprite.width + CELL - 1, sprite.height + CELL - 1
                for x, y in self._around(owners, sprite, gap):
                    cells = np.s_[y // CELL : (y + down) // CELL, x // CELL : (x + across) // CELL]
                    if 1 in barred[cells].tobytes():  # far quicker than `any` on so few
                        continue
                    cost = least + busy[cells].tobytes().count(1)
                    if cost < lowest:
                        best, lowest = (sprite, x, y), cost
                    if cost == least:
                        break
        if not best:
            return None
        sprite, x, y = best
        self.bar(place := Box(x, y, x + sprite.width, y + sprite.height))
        return sprite, place

    def _around(self, owners: Box, sprite: Sprite, gap: int) -> Iterator[tuple[int, int]]:
        """Places beside a box: below it, above it, to each side, and then toward its corners."""
        width, height, (x0, y0, x1, y1) = sprite.width, sprite.height, owners
        last_x, last_y = self.window.right - width - 2, self.window.bottom - height - 2
        if last_x < 2 or last_y < 2:
            return
        x, y = (x0 + x1 - width) // 2, (y0 + y1 - height) // 2
        below, above = y1 + gap + CELL, y0 - gap - CELL - height
        right, left = x1 + gap + CELL, x0 - gap - CELL - width
        aside_x, aside_y = (x1 - x0 + width) // 3 + gap, (y1 - y0 + height) // 3 + gap
        corners = [(x, below), (x, above), (right, y), (left, y)]
        for way in (-1, 1):
            corners += [(x + way * aside_x, below), (x + way * aside_x, above)]
            corners += [(right, y + way * aside_y), (left, y + way * aside_y)]
        for x, y in corners:
            yield (
                2 if x < 2 else last_x if x > last_x else x,
                2 if y < 2 else last_y if y > last_y else y,
            )

    def _cells(self, box: Edges) -> tuple[slice, slice]:
        left, top, right, bottom = box
        if left < 0 or top < 0 or right > self.window.right or bottom > self.window.bottom:
            left, top, right, bottom = Box(*box).clipped(self.window)
        if right <= left or bottom <= top:
            return slice(0), slice(0)
        return slice(top // CELL, -(-bottom // CELL)), slice(left // CELL, -(-right // CELL))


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
    inside, span = label.grown(-14), math.inf
    for left, top, right, bottom in owners:
        centre = (left + right) / 2, (top + bottom) / 2
        nearest = inside.nearest(centre)
        if (distance := math.dist(centre, nearest)) < span:
            span, (x0, y0), (x1, y1), width = distance, nearest, centre, right - left
    reach = span - width * 0.42
    if reach > 0:
        dx, dy = (x1 - x0) / span, (y1 - y0) / span
        for paint, half, length in ((INK, 9, reach + 6), (colour, 6.5, reach)):
            root = [(x0 - dy * half, y0 + dx * half), (x0 + dy * half, y0 - dx * half)]
            canvas.pen.polygon([*root, (x0 + dx * length, y0 + dy * length)], index(paint))
