"""The ground that never changes: field, zones, bridges, lava and walls, as coats of paint."""

import math
from collections.abc import Iterator
from functools import lru_cache, partial

from engine.core.geometry import Point, Rect
from engine.core.sides import SIDES, Side
from engine.core.table import SQUARE, Table
from render.art.livery import LIVERIES
from render.art.textures import Material, bricks, tile
from render.paint.canvas import Box
from render.paint.coats import Coat, Tiling, flattened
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
    index,
    light,
)
from render.table.camera import Camera

KERB = 0.45  # inches
PARAPET = 0.75
BRINK = 2.2  # holds a parapet with its shadow, a pier and the bank under that


@lru_cache(maxsize=32)
def ground(table: Table, goal: Side | None, parapets: bool, scale: float) -> list[Coat]:
    """In pixels from the table's corner. Every game on that table shares it."""
    camera = Camera(scale, 0, 0)
    coats = _paving(camera, table)
    for lava in table.lava:
        coats += _banks(camera, lava, table)
    for side in SIDES:
        colour = GOLD if side == goal else LIVERIES[side].trim
        coats += _zone_line(camera, table.zone(side), table, colour)
    for bridge in table.bridges:
        coats += _kerbs(camera, bridge, table)
        if parapets:
            coats += _parapets(camera, bridge, table)
    for wall in table.walls:
        coats += [shadow(camera, wall), *masonry(camera, wall)]
    whole = camera.box(table.area)
    coats = [(inside, paint) for box, paint in coats if not (inside := box.clipped(whole)).empty]
    return flattened(coats, camera.span(BRINK))


def masonry(camera: Camera, wall: Rect) -> list[Coat]:
    box, pattern = camera.box(wall), partial(bricks, camera.span(1), camera.span(0.5))
    return [(box, index(INK)), (box.grown(-1), Tiling(pattern, box.left, box.top))]


def shadow(camera: Camera, area: Rect) -> Coat:
    offset = round(camera.scale * 0.2)
    return camera.box(area).moved(offset, offset), light(-4)


def _paving(camera: Camera, table: Table) -> list[Coat]:
    """Each surface, less what the later ones cover."""
    surfaces: list[tuple[Rect, Material, Ramp]] = [(table.area, "grass", MEADOW)]
    surfaces += [(table.zone(side), "flagstones", LIVERIES[side].ground) for side in SIDES]
    surfaces += [(bridge, "setts", STONE) for bridge in table.bridges]
    surfaces += [(lava, "lava", MAGMA) for lava in table.lava]
    coats: list[Coat] = []
    for area, material, ramp in surfaces:
        box = camera.box(area)
        coats = [(part, paint) for under, paint in coats for part in under.without(box)]
        coats.append((box, Tiling(partial(tile, material, ramp, camera.scale))))
    return coats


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


def _banks(camera: Camera, lava: Rect, table: Table) -> Iterator[Coat]:
    """Lava burns brightest against the rock, which also shows exactly where it begins."""
    for depth, steps in ((0.36, 2), (0.2, 3), (0.09, 4)):
        for strip, way in _edges(lava, depth):
            outside = _beyond(strip, way, depth).centre
            if table.area.holds(outside) and not any(pool.holds(outside) for pool in table.lava):
                yield camera.box(strip), light(steps)


def _zone_line(camera: Camera, zone: Rect, table: Table, colour: Colour) -> Iterator[Coat]:
    depth = max(0.09, 2 / camera.scale)
    for strip, way in _edges(zone, depth):
        if table.area.holds(_beyond(strip, way, depth).centre):
            yield from ((dash, index(colour)) for dash in _lengths(camera, strip, 1, 0.6))


def _lengths(camera: Camera, strip: Rect, pitch: float, length: float) -> Iterator[Box]:
    """Pieces of a strip, so long and so far apart."""
    x0, y0, x1, y1 = strip
    level = x1 - x0 > y1 - y0
    start, end = (x0, x1) if level else (y0, y1)
    for n in range(math.ceil((end - start) / pitch)):
        a, b = start + n * pitch, min(start + n * pitch + length, end)
        yield camera.box(Rect(a, y0, b, y1) if level else Rect(x0, a, x1, b))


def _brinks(bridge: Rect, table: Table, depth: float) -> list[tuple[Rect, Point]]:
    """Those edges of a bridge that overhang lava."""
    return [
        (strip, way)
        for strip, way in _edges(bridge, depth)
        if any(pool.holds(_beyond(strip, way, depth).centre) for pool in table.lava)
    ]


def _parapets(camera: Camera, bridge: Rect, table: Table) -> Iterator[Coat]:
    """Pale battlements along the brinks or, where there is no lava, along the longer sides."""
    edges = list(_edges(bridge, PARAPET))
    longer = edges[:2] if bridge.x1 - bridge.x0 >= bridge.y1 - bridge.y0 else edges[2:]
    for wall, way in _brinks(bridge, table, PARAPET) or longer:
        yield camera.box(_beyond(wall, way, -0.3)), light(-4)
        yield camera.box(wall), index(INK)
        yield camera.box(wall).grown(-1), index(PEWTER)
        for merlon in _lengths(camera, wall, 2, 1.2):
            yield merlon, index(INK)
            yield merlon.grown(-1), index(STEEL)


def _kerbs(camera: Camera, bridge: Rect, table: Table) -> Iterator[Coat]:
    """A kerb on piers along each side that overhangs lava. The kerb is part of the roadway."""
    for kerb, way in _brinks(bridge, table, KERB):
        outside = _beyond(kerb, way, KERB)
        for bay in _lengths(camera, outside, SQUARE, SQUARE):
            (x, y), back = bay.centre, 0.2 * camera.scale
            pier = Box.around((x - way.x * back, y - way.y * back), *[camera.span(0.9)] * 2)
            yield pier, index(INK)
            yield pier.grown(-2), STONE.shade(8)
        yield camera.box(kerb), index(INK)
        for stone in _lengths(camera, kerb, 2, 2):
            yield stone.grown(-1), STONE.shade(13)
            yield stone.grown(-3), STONE.shade(11)
