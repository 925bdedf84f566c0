"""Finding room for labels, so that none covers another or the action."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from render.paint.canvas import Box, Canvas, Edges, Sprite, bounds, image_on
from render.paint.palette import INK, Colour, index

CELL = 6  # pixels
BUSY, BARRED = 1, 2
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
        self.barred: list[Edges] = []
        self.busy: list[Edges] = []

    def bar(self, *boxes: Edges) -> None:
        self.barred += boxes

    def crowd(self, *boxes: Edges) -> None:
        self.busy += boxes


class Grid:
    """A LabelSpace as cells, each of which is free, busy or barred."""

    def __init__(self, space: LabelSpace) -> None:
        self.window = space.window
        self._columns, rows = self.window.width // CELL + 1, self.window.height // CELL + 1
        self._bytes = bytearray(self._columns * rows)
        self._cells = np.frombuffer(self._bytes, np.uint8).reshape(rows, self._columns)
        self._paste = image_on(self._cells, self._columns, rows).im.paste
        self._mark(space.busy, BUSY)
        self._mark(space.barred, BARRED)

    def place(self, label: Label) -> tuple[Sprite, Box] | None:
        """Take the best free place for a label, if there is any."""
        best, lowest, owners = None, math.inf, bounds(label.owners)
        # A mere signpost is not worth hiding a model for.
        may_cover = label.needed or label.colour
        for gap in label.gaps:
            for brevity, sprite in enumerate(label.wordings):
                least = gap * COST_OF_A_PIXEL + brevity * COST_OF_BREVITY
                if lowest <= least:
                    break
                for x, y, covered in self._unbarred(self._around(owners, sprite, gap), sprite):
                    if least + covered < lowest and (may_cover or not covered):
                        best, lowest = (sprite, x, y), least + covered
                    if not covered:
                        break
        if not best:
            return None
        sprite, x, y = best
        self._mark([place := Box(x, y, x + sprite.width, y + sprite.height)], BARRED)
        return sprite, place

    def _unbarred(
        self, corners: Iterable[tuple[int, int]], sprite: Sprite
    ) -> Iterator[tuple[int, int, int]]:
        """Those at which a sprite may go, with how many busy cells it would cover."""
        across, down, find = sprite.width + CELL - 1, sprite.height + CELL - 1, self._bytes.find
        for x, y in corners:
            left, right = x // CELL, (x + across) // CELL
            top, bottom = y // CELL, (y + down) // CELL
            middle = (top + bottom) // 2 * self._columns  # this row alone rules out most places
            if find(BARRED, middle + left, middle + right) < 0:
                cells = self._cells[top:bottom, left:right].tobytes()
                if BARRED not in cells:
                    yield x, y, cells.count(BUSY)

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
        west, east, north, south = x - aside_x, x + aside_x, y - aside_y, y + aside_y
        corners = (
            *((x, below), (x, above), (right, y), (left, y)),
            *((west, below), (west, above), (right, north), (left, north)),
            *((east, below), (east, above), (right, south), (left, south)),
        )
        for x, y in corners:
            x = 2 if x < 2 else last_x if x > last_x else x
            yield x, 2 if y < 2 else last_y if y > last_y else y

    def _mark(self, boxes: Iterable[Edges], state: int) -> None:
        _, _, width, height = self.window
        for left, top, right, bottom in boxes:
            if left < right and top < bottom and left < width and top < height:
                self._paste(
                    state, (left // CELL, top // CELL, -(-right // CELL), -(-bottom // CELL))
                )


def draw_labels(canvas: Canvas, ground: LabelSpace, labels: Sequence[Label]) -> None:
    """Place the labels, the first with the best choice, and tie each to what it names."""
    grid = Grid(ground)
    placed = [(label, *place) for label in labels if (place := grid.place(label))]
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
