"""The table through one camera, with its models, the event's marks, the labels and the rulers."""

import math
from collections.abc import Iterator, Sequence

from engine.core.scene import (
    Aim,
    Blow,
    Burst,
    Cone,
    Fallen,
    Flight,
    Fumble,
    Reach,
    Scene,
    Spotlight,
    Trail,
)
from engine.core.table import SQUARE, Table
from render.action import involved
from render.art.livery import LIVERIES, tints_of
from render.paint.canvas import Box, Canvas, Edges
from render.paint.lettering import SMALL, Plate, lettering, plate
from render.paint.palette import GOLD, INK, RED, SLATE, WHITE
from render.table.areas import draw_burst, draw_cone, draw_reaches, draw_spotlight
from render.table.camera import RULER, Camera
from render.table.combat import draw_aim, draw_blows, draw_fallen, draw_fumble
from render.table.counters import numbered_units
from render.table.labels import Label, draw_labels
from render.table.movement import draw_flight, draw_trail
from render.table.stage import Stage
from render.table.terrain import Backdrop, draw_grid, draw_terrain
from render.table.units import draw_models, label_of


def view(scene: Scene, camera: Camera) -> Canvas:
    canvas = Canvas(camera.width, camera.height)
    draw_view(Stage(scene, camera, canvas, tints_of(scene.groups)))
    return canvas


def draw_view(stage: Stage, closer: Sequence[Camera] = ()) -> None:
    """What other cameras show more closely is framed, and left for them to label."""
    scene, camera = stage.scene, stage.camera
    stage.numbered = numbered_units(stage)
    draw_terrain(stage.canvas, camera, Backdrop.of(scene))
    if stage.hands_over and not closer:
        draw_grid(stage.canvas, camera, scene.table)
    _draw_marks(stage)
    cast = set() if stage.hands_over else {group.id for group in involved(scene)}
    # In a crowd the event must stand out, but a look at the board is for seeing everyone.
    eventful = cast and scene.kind != "board"
    bystanders = {group.id for group in scene.groups if eventful and group.id not in cast}
    units = draw_models(stage, cast, bystanders)
    stage.over.lay(stage.canvas)
    for each in closer:
        sees = each.sees
        stage.canvas.frame(camera.box(sees).clipped(stage.canvas.box), WHITE, 3)
        units = [
            (group, bases)
            for group, bases in units
            if not all(sees.holds(piece.at) for piece in group.pieces)
        ]
    labels = {
        group.id: label_of(stage, group, bases, group.id in bystanders) for group, bases in units
    }
    loaded = {group.inside for group in scene.groups if group.inside and stage.hands_over}
    leads = [labels.pop(unit) for unit in sorted(cast | loaded) if unit in labels]
    draw_labels(
        stage.canvas, stage.ground, [*leads, *stage.labels, *labels.values(), *_signposts(stage)]
    )
    stage.top.lay(stage.canvas)


def _draw_marks(stage: Stage) -> None:
    marks = stage.scene.marks
    draw_reaches(stage, [mark for mark in marks if isinstance(mark, Reach)])
    if blows := [mark for mark in marks if isinstance(mark, Blow)]:
        draw_blows(stage, blows)
    for mark in marks:
        match mark:
            case Trail():
                draw_trail(stage, mark)
            case Flight():
                draw_flight(stage, mark)
            case Aim():
                draw_aim(stage, mark)
            case Fumble():
                draw_fumble(stage, mark)
            case Burst():
                draw_burst(stage, mark)
            case Cone():
                draw_cone(stage, mark)
            case Spotlight():
                draw_spotlight(stage, mark)
    if casualties := [mark for mark in marks if isinstance(mark, Fallen)]:
        draw_fallen(stage, casualties)


def _signposts(stage: Stage) -> list[Label]:
    scene, style, signs = stage.scene, Plate(INK, GOLD, GOLD), []
    if scene.blockade:
        box = stage.camera.box(scene.blockade.area).clipped(stage.canvas.box)
        if not box.empty:
            armour = f"ARMOUR {scene.blockade.armour}"
            wordings = [plate(f"BLOCKADE · {armour}", style), plate("BLOCKADE", style)]
            stage.ground.crowd(box)
            signs.append(Label(wordings, [box], needed=False))
    if scene.goal:
        zone = stage.camera.box(scene.table.zone(scene.goal)).clipped(stage.canvas.box)
        if zone.width > 130 and zone.height > 130:
            foot = Box.around((zone.centre[0], zone.bottom - 56), 2, 2)
            signs.append(Label([plate("GOAL", style)], [foot], needed=False))
    for objective in scene.objectives:
        marker = stage.seen([stage.camera.circle(objective.at, 1)])
        if marker and (objective.holder or objective.contested):
            held = LIVERIES[objective.holder].plate if objective.holder else Plate(INK, WHITE, RED)
            words = plate("HELD" if objective.holder else "CONTESTED", held)
            signs.append(Label([words], marker, needed=False))
    return signs


def draw_rulers(canvas: Canvas, camera: Camera, table: Table, left: int, top: int) -> None:
    """Letter and number the squares along the window whose corner is at `left`, `top`."""
    window = camera.box(table.area).clipped(Box(0, 0, camera.width, camera.height))
    pitch, beside, above = round(SQUARE * camera.scale), left + window.left, top + window.top
    columns, rows = table.columns, table.rows
    for n, x0, x1 in _squares(pitch, camera.left, window.left, window.right):
        _cell(canvas, (left + x0, above - RULER, left + x1, above - 3), columns[n])
    for n, y0, y1 in _squares(pitch, camera.top, window.top, window.bottom):
        _cell(canvas, (beside - RULER, top + y0, beside - 3, top + y1), str(rows[n]))


def _squares(pitch: int, origin: int, start: int, end: int) -> Iterator[tuple[int, int, int]]:
    """Each square's number, and the stretch of it that lies between two pixels."""
    for n in range((start + origin) // pitch, math.ceil((end + origin) / pitch)):
        near, far = n * pitch - origin, (n + 1) * pitch - origin
        yield n, (near if near > start else start) + 1, (far if far < end else end) - 1


def _cell(canvas: Canvas, edges: Edges, name: str) -> None:
    (left, top, right, bottom), words = edges, lettering(name, SMALL, WHITE, SLATE)
    canvas.fill(edges, SLATE)
    if right - left >= words.width and bottom - top >= SMALL - 4:
        canvas.start(words, (left + right - words.width) / 2, (top + bottom) / 2)
