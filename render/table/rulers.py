"""The letters and numbers of the squares, along the top and the left of a window."""

from engine.core.geometry import Rect
from engine.core.table import SQUARE, Table
from render.paint.canvas import Box, Canvas
from render.paint.lettering import SMALL, lettering
from render.paint.palette import SLATE, WHITE
from render.table.camera import RULER, Camera


def draw_rulers(canvas: Canvas, camera: Camera, table: Table, left: int, top: int) -> None:
    """Rule the window whose corner is at `left`, `top`."""
    window = camera.box(table.area).clipped(Box(0, 0, camera.width, camera.height))
    window = window.moved(left, top)

    def square(n: int) -> Box:
        start, end = n * SQUARE, (n + 1) * SQUARE
        return camera.box(Rect(start, start, end, end)).moved(left, top)

    for n, letter in enumerate(table.columns):
        x0, x1 = max(square(n).left, window.left), min(square(n).right, window.right)
        _cell(canvas, Box(x0 + 1, window.top - RULER, x1 - 1, window.top - 3), letter)
    for n, number in enumerate(table.rows):
        y0, y1 = max(square(n).top, window.top), min(square(n).bottom, window.bottom)
        _cell(canvas, Box(window.left - RULER, y0 + 1, window.left - 3, y1 - 1), str(number))


def _cell(canvas: Canvas, box: Box, name: str) -> None:
    if box.empty:
        return
    canvas.fill(box, SLATE)
    words = lettering(name, SMALL, WHITE, SLATE)
    if box.width >= words.width and box.height >= SMALL - 4:
        canvas.centre(words, box.centre)
