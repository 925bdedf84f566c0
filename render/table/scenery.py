"""Woods, ruins, craters, barricades and marsh, and the objectives' markers.

Each piece is a floor that shows exactly where it ends, with props on it that say what it is.
"""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache

from PIL import Image, ImageDraw

from engine.core.geometry import Point, Rect
from engine.core.scene import Objective
from engine.core.table import Terrain, TerrainKind
from render.art.livery import LIVERIES
from render.art.scenery import EARTH, LEAVES, ROCK, VARIANTS, Prop, flag, prop
from render.paint.canvas import Box, Canvas, Depiction, Sprite
from render.paint.palette import GOLD, INK, RED, Colour, index
from render.table.camera import Camera

# Inside, and along the edge.
FLOORS: dict[TerrainKind, tuple[Colour, Colour]] = {
    "wood": ((23, 40, 27), LEAVES[3]),
    "ruin": (ROCK[0], ROCK[1]),
    "crater": ((63, 55, 38), EARTH[3]),
    "barricade": (EARTH[1], EARTH[0]),
    "marsh": ((71, 63, 33), (109, 93, 37)),
}
OVERHANG = 0.5  # inches; no prop reaches farther than this beyond its piece
LARGEST_CRATER = 6
MOST_PROPS, SMALLEST_PROP = 300, 0.4  # to a piece; and in inches
LARGEST_KEPT = 220_000  # pixels; of a larger piece, only what is in view is drawn
UNPAINTED = RED  # which no scenery has


def draw_piece(canvas: Canvas, camera: Camera, piece: Terrain) -> None:
    x0, y0, x1, y1 = piece.area
    if not (box := camera.box(piece.area.grown(OVERHANG))).overlaps(canvas.box):
        return
    if box.width * box.height > LARGEST_KEPT:
        _paint(canvas, camera, piece.kind, piece.area)
    else:
        canvas.centre(_sprite(piece.kind, x1 - x0, y1 - y0, camera.scale), box.centre)


@lru_cache(maxsize=64)
def _sprite(kind: TerrainKind, width: float, depth: float, scale: float) -> Sprite:
    """It does not depend on where the piece lies, so twins and other games share it."""
    area = Rect(OVERHANG, OVERHANG, OVERHANG + width, OVERHANG + depth)
    camera = Camera(scale, *(round((side + 2 * OVERHANG) * scale) for side in (width, depth)))
    canvas = Canvas(camera.width, camera.height)
    canvas.fill(canvas.box, UNPAINTED)
    _paint(canvas, camera, kind, area)
    unpainted = index(UNPAINTED)
    mask = canvas.indices.point([255 * (n != unpainted) for n in range(256)], "1")
    return Sprite(canvas.indices, mask, Depiction("scenery", kind))


def _paint(canvas: Canvas, camera: Camera, kind: TerrainKind, area: Rect) -> None:
    box, (floor, edge) = camera.box(area), FLOORS[kind]
    canvas.fill(box, edge)
    canvas.fill(box.grown(-max(round(camera.scale / 14), 1)), floor)
    PROPS[kind](canvas, camera, area)


def _cells(camera: Camera, area: Rect, pitch: float) -> Iterator[tuple[Point, float, int]]:
    """The centre and size of each cell of a grid that is in view, and a number that is its own."""
    x0, y0, x1, y1 = area
    finest = max(math.sqrt((x1 - x0) * (y1 - y0) / MOST_PROPS), SMALLEST_PROP)
    pitch = max(min(pitch, 1.4 * (x1 - x0), 1.4 * (y1 - y0)), finest)
    columns, rows = max(round((x1 - x0) / pitch), 1), max(round((y1 - y0) / pitch), 1)
    width, depth = (x1 - x0) / columns, (y1 - y0) / rows
    west, north, east, south = camera.sees.grown(pitch)
    size = max(math.floor(min(width, depth) * 4) / 4, 0.25)  # of few sizes, so that they are shared
    for row in range(max(int((north - y0) / depth), 0), min(math.ceil((south - y0) / depth), rows)):
        first, last = int((west - x0) / width), math.ceil((east - x0) / width)
        for column in range(max(first, 0), min(last, columns)):
            centre = Point(x0 + (column + 0.5) * width, y0 + (row + 0.5) * depth)
            yield centre, size, hash((column, row, columns, rows)) >> 8


def _put(canvas: Canvas, camera: Camera, name: Prop, at: Point, inches: float, own: int) -> None:
    canvas.centre(prop(name, camera.span(inches), own % VARIANTS), camera.pixel(at))


def _wood(canvas: Canvas, camera: Camera, area: Rect) -> None:
    for at, size, own in _cells(camera, area, 1.7):
        _put(canvas, camera, "tree", at.along(own % 360, size / 10), size * 1.1, own)


def _marsh(canvas: Canvas, camera: Camera, area: Rect) -> None:
    cells = list(_cells(camera, area, 2))
    for at, size, own in cells:
        _put(canvas, camera, "pool", at.along(own % 2 * 180, size / 7), size * 1.05, own)
    for at, size, own in cells:
        _put(canvas, camera, "reeds", at.along(own % 4 * 90 + 45, size / 3), size / 2, own)


def _crater(canvas: Canvas, camera: Camera, area: Rect) -> None:
    x0, y0, x1, y1 = area
    for at, size, own in _cells(camera, area, min(x1 - x0, y1 - y0, LARGEST_CRATER)):
        _put(canvas, camera, "crater", at, size, own)


def _barricade(canvas: Canvas, camera: Camera, area: Rect) -> None:
    upright = area.y1 - area.y0 > area.x1 - area.x0
    for at, size, own in _cells(camera, area, 1):
        for side in (-1, 1):  # two courses, laid like bricks
            across, along = side * size / 4, side * size / 6
            x, y = (across, along) if upright else (along, across)
            name: Prop = "upright sandbag" if upright else "sandbag"
            _put(canvas, camera, name, Point(at.x + x, at.y + y), size, own + side)


def _ruin(canvas: Canvas, camera: Camera, area: Rect) -> None:
    for at, size, own in _cells(camera, area.grown(-min(0.3, _narrowest(area) / 4)), 1.3):
        if own % 4:
            _put(canvas, camera, "rubble", at, size, own)
    # Only the corners still stand, so that nobody takes it for a wall that stops a move.
    x0, y0, x1, y1 = area
    thick = min(0.4, _narrowest(area) / 3)
    corners = ((x0, y0, 1, 1), (x1, y0, -1, 1), (x1, y1, -1, -1), (x0, y1, 1, -1))
    for (x, y, east, south), wide, deep in zip(corners, (5, 2, 4, 2), (4, 3, 4, 2), strict=True):
        arms = ((min((x1 - x0) * wide / 10, 3), thick), (thick, min((y1 - y0) * deep / 10, 3)))
        boxes = []
        for width, depth in arms:
            (left, right), (top, low) = (
                sorted((x, x + east * width)),
                sorted((y, y + south * depth)),
            )
            boxes.append(camera.box(Rect(left, top, right, low)))
        for inset, colour in (
            (0, INK),
            (1, ROCK[2]),
            (max(camera.span(thick) // 3, 2), (170, 175, 192)),
        ):
            for box in boxes:
                canvas.fill(box.grown(-inset), colour)


def _narrowest(area: Rect) -> float:
    return min(area.x1 - area.x0, area.y1 - area.y0)


PROPS: dict[TerrainKind, Callable[[Canvas, Camera, Rect], None]] = {
    "wood": _wood,
    "ruin": _ruin,
    "crater": _crater,
    "barricade": _barricade,
    "marsh": _marsh,
}


def colour_of(objective: Objective) -> Colour:
    if objective.holder:
        return LIVERIES[objective.holder].base
    return RED if objective.contested else GOLD


def draw_objective(canvas: Canvas, camera: Camera, objective: Objective) -> None:
    """A flag in a ring: whole and in its holder's colour, or else broken."""
    centre, colour = camera.pixel(objective.at), colour_of(objective)
    across = camera.span(2 * objective.within)
    if Box.around(centre, across, across).overlaps(canvas.box):
        canvas.centre(_ring(across, colour, whole=bool(objective.holder)), centre)
        canvas.centre(flag(camera.span(3), colour), centre)


@lru_cache(maxsize=48)
def _ring(across: int, colour: Colour, *, whole: bool) -> Sprite:
    indices, mask = Image.new("L", (across, across), index(INK)), Image.new("1", (across, across))
    box, width = Box(0, 0, across - 1, across - 1), max(across // 26, 3)
    for start, end in [(0, 360)] if whole else ((turn, turn + 20) for turn in range(5, 360, 30)):
        ImageDraw.Draw(mask).arc(box, start, end, 1, width + 2)
        ImageDraw.Draw(indices).arc(box.grown(-1), start, end, index(colour), width)
    return Sprite(indices, mask, Depiction("objective", "ring", across))
