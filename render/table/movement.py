"""The marks of movement: a unit's trail, a tank's track, and the arc of a fling."""

import math
from collections.abc import Sequence

from engine.core.prose import inches
from engine.core.scene import Flight, Trail
from render.action import pieces_of
from render.art.livery import FIGHTING, LOOKS, MISHAP, MOVING
from render.art.models import ghost
from render.paint.canvas import Box, Pixel, bounds
from render.paint.palette import INK, WHITE, Colour, index
from render.paint.strokes import along, length, paces, part
from render.table.stage import Stage

MOST_MEASURED = 3  # with more trails than this, their lengths would crowd out the units' labels


def draw_trail(stage: Stage, trail: Trail) -> None:
    scene, camera = stage.scene, stage.camera
    side = next((group.side for group in scene.groups if group.id == trail.unit), scene.side)
    path = [camera.pixel(point) for point in trail.path]
    if trail.style == "track" and trail.began:
        _track(stage, path, trail.began[0].base * camera.scale)
    for piece in trail.began:
        stage.ground.crowd(base := stage.base(piece))
        stage.canvas.centre(ghost(piece.figure == "tank", side, base.width), camera.pixel(piece.at))
    if length(path) < 2:
        return
    size = min(max(camera.scale, 22), 40)
    path = _short_of(path, [stage.base(piece) for piece in pieces_of(scene, trail.unit)], size)
    colour = _colour(stage, trail)
    arrow = stage.over.strokes(colour)
    shaft = arrow.head(path, size)
    if scene.kind == "preview" or trail.style == "flee":
        arrow.dashes(shaft, size * 0.22, size * 0.3, size * 0.5)
    else:
        arrow.line(shaft, size * 0.26)
    if (scene.kind == "run" or trail.style == "charge") and length(path) > size * 1.6:
        arrow.head(part(path, 0, length(path) - size * 0.7), size)
    stage.keep_clear(path, round(size * 0.7))
    trails = sum(isinstance(mark, Trail) for mark in scene.marks)
    if trail.inches and trails <= MOST_MEASURED and not stage.hands_over:  # boarding has none
        middle = Box.around(along(path, length(path) / 2), size, size)
        stage.tag(inches(trail.inches), colour, [middle])


def draw_flight(stage: Stage, flight: Flight) -> None:
    camera = stage.camera
    (x0, y0), (x1, y1) = camera.pixel(flight.piece.at), camera.pixel(flight.end)
    across = camera.span(flight.piece.base)
    stage.canvas.centre(ghost(flight.piece.figure == "tank", flight.side, across), (x0, y0))
    stage.ground.bar(stage.base(flight.piece))
    stage.ground.bar(camera.circle(flight.end, flight.piece.base))
    span = math.hypot(x1 - x0, y1 - y0)
    if span < across:
        return
    # The arc bows up the picture, or sideways for a model that is flung due north or south.
    bow_x, bow_y = (y1 - y0) / span, (x0 - x1) / span
    height = min(span * 0.28, 2.5 * camera.scale) * (-1 if bow_y > 0 else 1)
    arc = []
    for step in range(13):
        share = step / 12
        lift = 4 * share * (1 - share) * height
        arc.append((x0 + (x1 - x0) * share + bow_x * lift, y0 + (y1 - y0) * share + bow_y * lift))
    arc = part(arc, across * 0.3, length(arc) - across * 0.55)
    arrow = stage.over.strokes(WHITE)
    arrow.dashes(arrow.head(arc, 34), 10, 8, 17)
    stage.keep_clear(arc)


def _colour(stage: Stage, trail: Trail) -> Colour:
    if stage.scene.kind in ("preview", "run-over"):
        return LOOKS[stage.scene.kind].colour
    return {"charge": FIGHTING, "flee": MISHAP}.get(trail.style, MOVING)


def _short_of(path: list[Pixel], bases: list[Box], head: float) -> list[Pixel]:
    """The path up to where it meets the unit, if that leaves room for an arrow."""
    if not bases:
        return path
    unit = bounds(bases).grown(4)
    outside = sum(not unit.holds(pixel) for pixel in paces(path, 4)) * 4
    return part(path, 0, max(outside, min(length(path), head * 1.5)))


def _track(stage: Stage, path: Sequence[Pixel], across: float) -> None:
    """The print of each link, pressed into the ground."""
    pitch, total = max(across * 0.075, 5), length(path)
    for n in range(int(total / pitch)):
        (x, y), (ahead_x, ahead_y) = along(path, n * pitch), along(path, n * pitch + 1)
        dx, dy = (ahead_y - y) * across, (x - ahead_x) * across
        for side in (-1, 1):
            ends = [(x + dx * out * side, y + dy * out * side) for out in (0.18, 0.3)]
            stage.canvas.pen.line(ends, index(INK), round(pitch / 2))
