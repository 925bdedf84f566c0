"""The whole table, small, with a frame around what the close-up shows."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from math import floor

from engine.core.scene import Blow, Group, Reach, Trail
from render.art.livery import MOVING, SHOOTING, plate_of
from render.art.models import model
from render.paint.canvas import Box, Canvas, Edges, bounds
from render.paint.lettering import PLATE_HEIGHT, plate
from render.paint.palette import INK, WHITE
from render.paint.strokes import length
from render.table.areas import draw_reaches
from render.table.camera import Camera
from render.table.labels import draw_labels
from render.table.stage import Stage
from render.table.terrain import Backdrop, draw_terrain
from render.table.units import LOOK


def draw_overview(stage: Stage, close_ups: Sequence[Camera]) -> None:
    scene, camera, canvas = stage.scene, stage.camera, stage.canvas
    canvas.inset(_ground(camera, Backdrop.of(scene)), 0, 0)
    reaches = [mark for mark in scene.marks if isinstance(mark, Reach)]
    draw_reaches(stage, reaches)
    units = [(group, _draw_unit(canvas, camera, group)) for group in scene.groups if group.pieces]
    _arrows(stage)
    frames = [camera.box(close_up.sees).clipped(canvas.box) for close_up in close_ups]
    for frame in frames:
        canvas.frame(frame.grown(1), INK, 6)
        canvas.frame(frame, WHITE, 4)
        stage.ground.bar(frame)
    if reaches:
        draw_labels(canvas, stage.ground, stage.labels)
    else:
        _numbers(stage, units, frames)


@lru_cache(maxsize=8)
def _ground(camera: Camera, backdrop: Backdrop) -> Canvas:
    canvas = Canvas(camera.width, camera.height)
    draw_terrain(canvas, camera, backdrop)
    return canvas


def _draw_unit(canvas: Canvas, camera: Camera, group: Group) -> list[Edges]:
    """Draw its models, and return where they are."""
    scale, boxes = camera.scale, []
    for (figure, base), pieces in groupby(group.pieces, LOOK):
        sprite = model(figure, group.side, camera.span(base), group.facing)
        width, height = sprite.width, sprite.height
        (x0, y0, x1, y1), (indices, mask) = sprite.part, sprite.planes
        for piece in pieces:
            x, y = piece.at
            x, y = floor(x * scale - width / 2 + 0.5), floor(y * scale - height / 2 + 0.5)
            canvas.paste(indices, (x + x0, y + y0, x + x1, y + y1), mask)
            boxes.append((x, y, x + width, y + height))
    return boxes


def _arrows(stage: Stage) -> None:
    """Long moves and shots. The close-up shows short ones better."""
    marks = stage.scene.marks
    paths = [(MOVING, mark.path) for mark in marks if isinstance(mark, Trail)]
    fire = [mark for mark in marks if isinstance(mark, Blow) and mark.style == "shot"]
    for colour, points in paths + [(SHOOTING, (blow.start, blow.end)) for blow in fire[:1]]:
        path, arrow = [stage.camera.pixel(point) for point in points], stage.over.strokes(colour)
        if length(path) > 64:
            arrow.line(arrow.head(path, 14), 3)
    stage.over.lay(stage.canvas)


def _numbers(
    stage: Stage, units: Sequence[tuple[Group, list[Edges]]], frames: Sequence[Box]
) -> None:
    """Number the units that the close-up leaves out, where the numbers do not collide."""
    canvas = stage.canvas
    taken, inside = list(frames), canvas.box.grown(-PLATE_HEIGHT * 2 // 3)
    for group, models in units:
        place = inside.nearest(bounds(models).centre)
        if group.joined is not None or any(frame.holds(place) for frame in frames):
            continue
        number = plate(str(group.id), plate_of(stage.tints[group.id], group.side))
        box = Box.around(place, number.width, number.height)
        if not any(map(box.overlaps, taken)):
            taken.append(canvas.put(number, box.left, box.top))
