"""The letters and numbers of the squares, along the top and the left of a window."""

import math
from collections.abc import Iterator

from engine.core.table import SQUARE, Table
from render.paint.canvas import Box, Canvas
from render.paint.lettering import SMALL, lettering
from render.paint.palette import SLATE, WHITE
from render.table.camera import RULER, Camera


def draw_rulers(canvas: Canvas, camera: Camera, table: Table, left: int, top: int) -> None:
    """Rule the window whose corner is at `left`, `top`."""
    window = camera.box(table.area).clipped(Box(0, 0, camera.width, camera.height))
    pitch = round(SQUARE * camera.scale)

    def squares(origin: int, start: int, end: int) -> Iterator[tuple[int, int, int]]:
        """Each square's number, and the stretch of it that lies between two pixels."""
        for n in range((start + origin) // pitch, math.ceil((end + origin) / pitch)):
            yield n, max(n * pitch - origin, start) + 1, min((n + 1) * pitch - origin, end) - 1

    for n, x0, x1 in squares(camera.left, window.left, window.right):
        cell = Box(x0, window.top - RULER, x1, window.top - 3)
        _cell(canvas, cell.moved(left, top), table.columns[n])
    for n, y0, y1 in squares(camera.top, window.top, window.bottom):
        cell = Box(window.left - RULER, y0, window.left - 3, y1)
        _cell(canvas, cell.moved(left, top), str(table.rows[n]))


def _cell(canvas: Canvas, box: Box, name: str) -> None:
    words = lettering(name, SMALL, WHITE, SLATE)
    canvas.fill(box, SLATE)
    if box.width >= words.width and box.height >= SMALL - 4:
        canvas.centre(words, box.centre)
