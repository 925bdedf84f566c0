"""Where models fell over many games: the table once for each side, with its losses aglow."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from PIL import Image

from engine.core.geometry import Point
from engine.core.scene import Scene
from engine.core.sides import SIDES, Side
from engine.core.table import Table
from render.paint.canvas import Box, Canvas
from render.paint.lettering import lettering, shortened
from render.paint.palette import INK, MINT, STEEL, blend, wash
from render.paint.png import encode
from render.picture import MARGIN, TABLE_LEFT, TABLE_WIDTH, WIDTH
from render.table.camera import RULER, Camera, whole
from render.table.terrain import Backdrop, draw_terrain
from render.table.view import draw_rulers

LINE = 52
TALLEST_TABLE = 640
KEY = (240, 22)
# Coldest first. Green, since red and yellow could not be told from the lava.
HEAT = blend(INK, MINT)[56:]

Losses = Counter[tuple[int, int]]  # by square inch


def heat_map(scene: Scene, fallen: Mapping[Side, Sequence[Point]], games: int) -> bytes:
    """A PNG. The Scene gives the table and the title; its models are not drawn."""
    camera = whole(scene.table, TABLE_WIDTH, TALLEST_TABLE)
    losses = {side: by_square_inch(scene.table, fallen[side]) for side in SIDES}
    worst = max(max(each.values(), default=1) for each in losses.values())
    panel = LINE + RULER + camera.height + MARGIN
    canvas = Canvas(WIDTH, MARGIN + LINE + 2 * panel)
    title = f"{scene.title}: where models fell in {games:,} game{'s' * (games != 1)}"
    canvas.start(lettering(shortened(title, 38, WIDTH - 2 * MARGIN), 38), MARGIN, MARGIN + LINE / 2)
    left = TABLE_LEFT + (TABLE_WIDTH - camera.width) // 2
    for row, side in enumerate(SIDES):
        top = MARGIN + LINE + row * panel
        heading = f"{side.title()} lost {len(fallen[side]) / games:.1f} a game"
        canvas.start(lettering(heading), MARGIN, top + LINE / 2)
        _draw_key(canvas, top + LINE // 2, worst)
        canvas.inset(_glowing_table(scene, camera, losses[side], worst), left, top + LINE + RULER)
        draw_rulers(canvas, camera, scene.table, left, top + LINE + RULER)
    return encode(canvas)


def by_square_inch(table: Table, places: Iterable[Point]) -> Losses:
    last_x, last_y = math.ceil(table.width) - 1, math.ceil(table.depth) - 1
    return Counter((min(int(x), last_x), min(int(y), last_y)) for x, y in places)


def _shade(share: float) -> int:
    """By the square root, so that a few very bad spots do not hide all the others."""
    return HEAT[round(math.sqrt(share) * (len(HEAT) - 1))]


def _glowing_table(scene: Scene, camera: Camera, losses: Losses, worst: int) -> Canvas:
    canvas = Canvas(camera.width, camera.height)
    draw_terrain(canvas, camera, Backdrop.of(scene))
    canvas.recolour(canvas.box, wash(INK, 0.5))
    for (x, y), lost in losses.items():
        square = Box(*(round(edge * camera.scale) for edge in (x, y, x + 1, y + 1)))
        canvas.indices.paste(_shade(lost / worst), square)
    return canvas


def _draw_key(canvas: Canvas, middle: int, worst: int) -> None:
    width, height = KEY
    right = canvas.end(lettering(f"{worst:,} a square inch", colour=STEEL), WIDTH - MARGIN, middle)
    left = right.left - 10 - width
    strip = Image.frombytes("L", (width, 1), bytes(_shade(n / width) for n in range(width)))
    canvas.indices.paste(strip.resize(KEY), (left, middle - height // 2))
    canvas.end(lettering("0", colour=STEEL), left - 10, middle)
