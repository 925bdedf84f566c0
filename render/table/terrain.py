"""The ground: field, zones, bridges, lava, walls, terrain, objectives and the blockade."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace
from PIL import Image

from engine.core.geometry import Point, Rect
from engine.core.scene import Objective, Scene
from engine.core.sides import SIDES, Side
from engine.core.table import SQUARE, Blockade, Table
from render.art.blockade import blockade
from render.art.livery import LIVERIES
from render.art.textures import Material, tile
from render.paint.canvas import Box, Canvas
from render.paint.palette import (
    GOLD,
    INK,
    MAGMA,
    MEADOW,
    PEWTER,
    STEEL,
    STONE,
    Colour,
    Ramp,
    light,
    mix,
)
from render.table.camera import Camera
from render.table.scenery import OVERHANG, draw_objective, draw_piece

KERB = 0.45  # inches
PARAPET = 0.75
GRID = mix(PEWTER, STEEL, 0.5)
PATCH = 384  # pixels


class Backdrop(NamedTuple):
    """The part of a Scene that seldom changes between two pictures."""

    table: Table
    goal: Side | None
    parapets: bool
    objectives: tuple[Objective, ...]
    blockade: Blockade | None

    @classmethod
    def of(cls, scene: Scene) -> "Backdrop":
        return cls(scene.table, scene.goal, scene.parapets, scene.objectives, scene.blockade)


def draw_terrain(canvas: Canvas, camera: Camera, backdrop: Backdrop) -> None:
    seen = camera.box(backdrop.table.area).clipped(canvas.box).moved(camera.left, camera.top)
    bare = replace(backdrop.table, terrain=())
    for top in range(seen.top // PATCH * PATCH, seen.bottom, PATCH):
        for left in range(seen.left // PATCH * PATCH, seen.right, PATCH):
            square = Camera(camera.scale, PATCH, PATCH, left, top)
            patch = _patch(bare, backdrop.goal, backdrop.parapets, square)
            canvas.indices.paste(patch, (left - camera.left, top - camera.top))
    for piece in backdrop.table.terrain:
        draw_piece(canvas, camera, piece)
    beside_walls = backdrop.table.terrain if backdrop.table.walls else ()
    reaches = [camera.box(piece.area.grown(OVERHANG)) for piece in beside_walls]
    for wall in backdrop.table.walls:  # what stops a move must never be hidden
        if any(map(camera.box(wall).overlaps, reaches)):
            _wall(canvas, camera, wall, shadow=False)
    for objective in backdrop.objectives:
        draw_objective(canvas, camera, objective)
    barrier = backdrop.blockade
    if barrier and (box := camera.box(barrier.area)).overlaps(canvas.box):
        _shadow(canvas, camera, box)
        canvas.put(blockade(box.width, box.height, barrier.hits), box.left, box.top)


def draw_grid(canvas: Canvas, camera: Camera, table: Table) -> None:
    """Pale lines between the squares, so that a model's square can be read in a crowd."""
    left, top, right, bottom = camera.box(table.area)
    pitch = round(SQUARE * camera.scale)
    for x in range(left + pitch, right, pitch):
        canvas.fill(Box(x - 1, top, x + 1, bottom), GRID)
    for y in range(top + pitch, bottom, pitch):
        canvas.fill(Box(left, y - 1, right, y + 1), GRID)


@lru_cache(maxsize=112)
def _patch(table: Table, goal: Side | None, parapets: bool, camera: Camera) -> Image.Image:
    """A square of the ground that never changes, which every game on that table shares."""
    canvas = Canvas(camera.width, camera.height)
    _pave(canvas, camera, table.area, "grass", MEADOW)
    for side in SIDES:
        _pave(canvas, camera, table.zone(side), "flagstones", LIVERIES[side].ground)
    for bridge in table.bridges:
        _pave(canvas, camera, bridge, "setts", STONE)
    for lava in table.lava:
        _pave(canvas, camera, lava, "lava", MAGMA)
    for lava in table.lava:
        _banks(canvas, camera, lava, table)
    for side in SIDES:
        colour = GOLD if side == goal else LIVERIES[side].trim
        _zone_line(canvas, camera, table.zone(side), table, colour)
    for bridge in table.bridges:
        _kerbs(canvas, camera, bridge, table)
        if parapets:
            _parapets(canvas, camera, bridge, table)
    for wall in table.walls:
        _wall(canvas, camera, wall)
    return canvas.indices


def _pave(canvas: Canvas, camera: Camera, area: Rect, material: Material, ramp: Ramp) -> None:
    box = camera.box(area).clipped(canvas.box)
    if box.empty:
        return
    pattern = tile(material, ramp, camera.scale)
    size = pattern.width
    for top in range(box.top - (box.top + camera.top) % size, box.bottom, size):
        for left in range(box.left - (box.left + camera.left) % size, box.right, size):
            piece = Box(left, top, left + size, top + size).clipped(box)
            canvas.indices.paste(pattern.crop(piece.moved(-left, -top)), piece)


def _edges(area: Rect, depth: float) -> Iterator[tuple[Rect, Point]]:
    """A strip inside each edge of an area, and the way out across that edge."""
    x0, y0, x1, y1 = area
    yield Rect(x0, y0, x1, y0 + depth), Point(0, -1)
    yield Rect(x0, y1 - depth, x1, y1), Point(0, 1)
    yield Rect(x0, y0, x0 + depth, y1), Point(-1, 0)
    yield Rect(x1 - depth, y0, x1, y1), Point(1, 0)


def _beyond(strip: Rect, way: Point, inches: float) -> Rect:
    dx, dy = way.x * inches, way.y * inches
    return Rect(strip.x0 + dx, strip.y0 + dy, strip.x1 + dx, strip.y1 + dy)


def _banks(canvas: Canvas, camera: Camera, lava: Rect, table: Table) -> None:
    """Lava burns brightest against the rock, which also shows exactly where it begins."""
    for depth, steps in ((0.36, 2), (0.2, 3), (0.09, 4)):
        for strip, way in _edges(lava, depth):
            outside = _beyond(strip, way, depth).centre
            if table.area.holds(outside) and not any(pool.holds(outside) for pool in table.lava):
                canvas.recolour(camera.box(strip), light(steps))


def _zone_line(canvas: Canvas, camera: Camera, zone: Rect, table: Table, colour: Colour) -> None:
    depth = max(0.09, 2 / camera.scale)
    for strip, way in _edges(zone, depth):
        if table.area.holds(_beyond(strip, way, depth).centre):
            for dash in _lengths(camera, strip, 1, 0.6):
                canvas.fill(dash, colour)


def _lengths(camera: Camera, strip: Rect, pitch: float, length: float) -> Iterator[Box]:
    """Those pieces of a strip, so long and so far apart, that the camera sees."""
    x0, y0, x1, y1 = strip
    seen = camera.sees
    level = x1 - x0 > y1 - y0
    start, end, low, high = (x0, x1, seen.x0, seen.x1) if level else (y0, y1, seen.y0, seen.y1)
    first, last = (max(low - start, 0) / pitch, (min(high, end) - start) / pitch)
    for n in range(int(first), math.ceil(last)):
        a, b = start + n * pitch, min(start + n * pitch + length, end)
        yield camera.box(Rect(a, y0, b, y1) if level else Rect(x0, a, x1, b))


def _brinks(bridge: Rect, table: Table, depth: float) -> list[tuple[Rect, Point]]:
    """Those edges of a bridge that overhang lava."""
    return [
        (strip, way)
        for strip, way in _edges(bridge, depth)
        if any(pool.holds(_beyond(strip, way, depth).centre) for pool in table.lava)
    ]


def _parapets(canvas: Canvas, camera: Camera, bridge: Rect, table: Table) -> None:
    """Pale battlements along the brinks or, where there is no lava, along the longer sides."""
    edges = list(_edges(bridge, PARAPET))
    longer = edges[:2] if bridge.x1 - bridge.x0 >= bridge.y1 - bridge.y0 else edges[2:]
    for wall, way in _brinks(bridge, table, PARAPET) or longer:
        canvas.recolour(camera.box(_beyond(wall, way, -0.3)), light(-4))
        canvas.fill(camera.box(wall), INK)
        canvas.fill(camera.box(wall).grown(-1), PEWTER)
        for merlon in _lengths(camera, wall, 2, 1.2):
            canvas.fill(merlon, INK)
            canvas.fill(merlon.grown(-1), STEEL)


def _kerbs(canvas: Canvas, camera: Camera, bridge: Rect, table: Table) -> None:
    """A kerb on piers along each side that overhangs lava. The kerb is part of the roadway."""
    for kerb, way in _brinks(bridge, table, KERB):
        outside = _beyond(kerb, way, KERB)
        for bay in _lengths(camera, outside, SQUARE, SQUARE):
            (x, y), back = bay.centre, 0.2 * camera.scale
            pier = Box.around((x - way.x * back, y - way.y * back), *[camera.span(0.9)] * 2)
            canvas.fill(pier, INK)
            _stone(canvas, pier.grown(-2), 8)
        canvas.fill(camera.box(kerb), INK)
        for stone in _lengths(camera, kerb, 2, 2):
            _stone(canvas, stone.grown(-1), 13)
            _stone(canvas, stone.grown(-3), 11)


def _wall(canvas: Canvas, camera: Camera, wall: Rect, *, shadow: bool = True) -> None:
    box = camera.box(wall)
    if shadow:
        _shadow(canvas, camera, box)
    canvas.fill(box, INK)
    course, brick = camera.span(0.5), camera.span(1)
    seen, inner = box.clipped(canvas.box), box.grown(-1)
    if seen.empty:
        return
    for row in range((seen.top - box.top) // course, math.ceil((seen.bottom - box.top) / course)):
        top = box.top + row * course
        start = box.left - row % 2 * brick // 2
        for n in range((seen.left - start) // brick, math.ceil((seen.right - start) / brick)):
            left = start + n * brick
            stone = Box(left + 1, top + 1, left + brick, top + course).clipped(inner)
            _stone(canvas, stone, 12 + (n * 5 + row * 7) % 3)


def _stone(canvas: Canvas, box: Box, step: int) -> None:
    if not box.empty:
        canvas.indices.paste(STONE.shade(step), box)


def _shadow(canvas: Canvas, camera: Camera, box: Box) -> None:
    offset = round(camera.scale * 0.2)
    canvas.recolour(box.moved(offset, offset), light(-4))
