"""Finding room for labels, so that none covers another or the action."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import Struct

from render.paint.canvas import Box, Canvas, Edges, Sprite, bounds
from render.paint.core import core_on
from render.paint.palette import INK, Colour, index

CELL = 6  # pixels
BUSY, BARRED = 1, 2
NEAR = (2, 14)
FAR = (36, 66, 100, 150, 220, 300)
# What a place costs, in cells of bystanders that it covers.
COST_OF_A_PIXEL = 0.3
COST_OF_BREVITY = 14

Corner = tuple[int, int]


class Label(Struct):
    wordings: Sequence[Sprite]  # the fullest first
    owners: Sequence[Edges]  # what it names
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
        self.barred: list[Edges] = []
        self.busy: list[Edges] = []

    def bar(self, *boxes: Edges) -> None:
        self.barred += boxes

    def crowd(self, *boxes: Edges) -> None:
        self.busy += boxes


class Grid:
    """A LabelSpace as cells, each of which is free, busy or barred."""

    def __init__(self, space: LabelSpace) -> None:
        _, _, self._width, self._height = space.window
        self._columns, rows = self._width // CELL + 1, self._height // CELL + 1
        self._bytes = bytearray(self._columns * rows)
        self._cells = np.frombuffer(self._bytes, np.uint8).reshape(rows, self._columns)
        self._paste = core_on(self._bytes, self._columns, rows).paste
        self._mark(space.busy, BUSY)
        self._mark(space.barred, BARRED)

    def place(self, label: Label) -> tuple[Sprite, Box] | None:
        """Take the best free place for a label, if there is any."""
        best, lowest, owners = None, math.inf, bounds(label.owners)
        # A mere signpost is not worth hiding a model for.
        most = math.inf if label.needed or label.colour else 1
        for gap in label.gaps:
            for brevity, sprite in enumerate(label.wordings):
                least = gap * COST_OF_A_PIXEL + brevity * COST_OF_BREVITY
                if lowest <= least:
                    break
                covered, x, y = self._emptiest(_around(owners, sprite, gap), sprite)
                if covered < most and least + covered < lowest:
                    best, lowest = (sprite, x, y), least + covered
        if not best:
            return None
        sprite, x, y = best
        self._mark([place := Box(x, y, x + sprite.width, y + sprite.height)], BARRED)
        return sprite, place

    def _emptiest(self, corners: Iterable[Corner], sprite: Sprite) -> tuple[float, int, int]:
        """The fewest busy cells that a sprite covers at any of these, and where it does so."""
        best, columns, find = (math.inf, 0, 0), self._columns, self._bytes.find
        last_x, last_y = self._width - sprite.width - 2, self._height - sprite.height - 2
        across, down = sprite.width + CELL - 1, sprite.height + CELL - 1
        for x, y in corners if last_x >= 2 and last_y >= 2 else ():
            x = 2 if x < 2 else last_x if x > last_x else x
            y = 2 if y < 2 else last_y if y > last_y else y
            left, right = x // CELL, (x + across) // CELL
            top, bottom = y // CELL, (y + down) // CELL
            middle = (top + bottom) // 2 * columns  # this row alone rules out most places
            if find(BARRED, middle + left, middle + right) < 0:
                cells = self._cells[top:bottom, left:right].tobytes()
                if BARRED in cells:
                    continue
                if BUSY not in cells:
                    return 0, x, y
                if (covered := cells.count(BUSY)) < best[0]:
                    best = covered, x, y
        return best

    def _mark(self, boxes: Iterable[Edges], state: int) -> None:
        paste, width, height = self._paste, self._width, self._height
        for left, top, right, bottom in boxes:
            if left < right and top < bottom and left < width and top < height:
                paste(state, (left // CELL, top // CELL, -(-right // CELL), -(-bottom // CELL)))


def _around(owners: Edges, sprite: Sprite, gap: int) -> list[Corner]:
    """Places beside a box: below it, above it, to each side, and then toward its corners."""
    width, height, (x0, y0, x1, y1) = sprite.width, sprite.height, owners
    x, y = (x0 + x1 - width) // 2, (y0 + y1 - height) // 2
    below, above = y1 + gap + CELL, y0 - gap - CELL - height
    right, left = x1 + gap + CELL, x0 - gap - CELL - width
    aside_x, aside_y = (x1 - x0 + width) // 3 + gap, (y1 - y0 + height) // 3 + gap
    corners = [(x, below), (x, above), (right, y), (left, y)]
    for across, down in ((x - aside_x, y - aside_y), (x + aside_x, y + aside_y)):
        corners += (across, below), (across, above), (right, down), (left, down)
    return corners


def draw_labels(canvas: Canvas, ground: LabelSpace, labels: Sequence[Label]) -> None:
    """Place the labels, the first with the best choice, and tie each to what it names."""
    grid = Grid(ground)
    placed = [(label, *place) for label in labels if (place := grid.place(label))]
    for label, _, box in placed:
        if label.colour:
            _tie(canvas, box, label.owners, label.colour)
    for _, sprite, box in placed:
        canvas.put(sprite, box.left, box.top)


def _tie(canvas: Canvas, label: Box, owners: Sequence[Edges], colour: Colour) -> None:
    """A tail from the label to the nearest thing that it names, as a speech bubble has."""
    (west, north, east, south), span = label.grown(-14), math.inf
    for left, top, right, bottom in owners:
        x, y = (left + right) / 2, (top + bottom) / 2
        near_x = west if x < west else east if x > east else x
        near_y = north if y < north else south if y > south else y
        if (distance := math.hypot(x - near_x, y - near_y)) < span:
            span, x0, y0, x1, y1, width = distance, near_x, near_y, x, y, right - left
    reach = span - width * 0.42
    if reach > 0:
        dx, dy = (x1 - x0) / span, (y1 - y0) / span
        for paint, half, length in ((INK, 9, reach + 6), (colour, 6.5, reach)):
            root = [(x0 - dy * half, y0 + dx * half), (x0 + dy * half, y0 - dx * half)]
            canvas.pen.polygon([*root, (x0 + dx * length, y0 + dy * length)], index(paint))
