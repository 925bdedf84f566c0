"""The table through one camera, with its models, the event's marks, the labels and the rulers."""

import math
from collections.abc import Iterator

from engine.core.scene import (
    Aim,
    Blow,
    Burst,
    Cone,
    Fallen,
    Flight,
    Fumble,
    Group,
    Piece,
    Reach,
    Scene,
    Spotlight,
    Trail,
)
from engine.core.sides import Side
from engine.core.table import SQUARE, Table
from render.action import involved
from render.art.effects import wounds
from render.art.livery import LIVERIES
from render.art.models import halo, model
from render.paint.canvas import Box, Canvas
from render.paint.lettering import SMALL, Plate, lettering, plate, shortened
from render.paint.palette import GOLD, INK, MINT, RED, SLATE, WHITE, Colour
from render.table.areas import draw_burst, draw_cone, draw_reaches, draw_spotlight
from render.table.camera import RULER, Camera
from render.table.combat import draw_aim, draw_blows, draw_fallen, draw_fumble
from render.table.labels import Label, draw_labels
from render.table.movement import draw_flight, draw_trail
from render.table.stage import Stage
from render.table.terrain import draw_terrain

# Below this many pixels to the inch a name is wider than a unit, and its number must do.
NAMED_FROM = 20
LONGEST_NAME = 250
# When more units than this move at once, their glows would run together and hide the arrows.
MOST_GLOWING = 3


def view(scene: Scene, camera: Camera) -> Canvas:
    stage = Stage(scene, camera)
    draw_terrain(stage.canvas, camera, scene)
    _draw_marks(stage)
    stage.under.lay(stage.canvas)
    cast = {group.id for group in involved(scene)}
    # In a crowd the event must stand out, but a look at the board is for seeing everyone.
    eventful = cast and scene.kind != "board"
    bystanders = {group.id for group in scene.groups if eventful and group.id not in cast}
    units = _draw_models(stage, cast, bystanders)
    stage.over.lay(stage.canvas)
    labels = {
        group.id: _label(stage, group, bases, group.id in bystanders) for group, bases in units
    }
    leads = [labels.pop(unit) for unit in sorted(cast) if unit in labels]
    draw_labels(
        stage.canvas, stage.ground, [*leads, *stage.labels, *labels.values(), *_signposts(stage)]
    )
    return stage.canvas


def _draw_marks(stage: Stage) -> None:
    marks = stage.scene.marks
    draw_reaches(stage, [mark for mark in marks if isinstance(mark, Reach)])
    draw_blows(stage, [mark for mark in marks if isinstance(mark, Blow)])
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
    draw_fallen(stage, [mark for mark in marks if isinstance(mark, Fallen)])


def _draw_models(
    stage: Stage, cast: set[int], bystanders: set[int]
) -> list[tuple[Group, list[Box]]]:
    """Draw the models in view, and return each unit that can be seen, with its bases."""
    camera, canvas, glows = stage.camera, stage.canvas, _glows(stage.scene)
    standing = _in_view(stage)
    for base, piece, group in standing:
        if colour := glows.get(group.id) or glows.get(group.joined):
            canvas.centre(halo(piece.figure, group.side, base.width, colour), base.centre)
    bases: dict[int, list[Box]] = {group.id: [] for group in stage.scene.groups}
    for base, piece, group in standing:
        dim = group.id in bystanders
        canvas.centre(
            model(piece.figure, group.side, base.width, group.facing, dim=dim), base.centre
        )
        if piece.wounds < piece.full_wounds and camera.scale >= NAMED_FROM:
            bar = wounds(piece.wounds, piece.full_wounds, base.width)
            stage.effect(bar, (base.centre[0], base.bottom - 2))
        (stage.ground.bar if group.id in cast else stage.ground.crowd)(base)
        bases[group.id].append(base)
    units = [(group, stage.seen(bases[group.id])) for group in stage.scene.groups]
    return [(group, boxes) for group, boxes in units if boxes]


def _in_view(stage: Stage) -> list[tuple[Box, Piece, Group]]:
    """From north to south, so that a figure's head overlaps the base behind it."""
    west, north, east, south = stage.camera.sees
    standing = []
    for group in stage.scene.groups:
        for piece in group.pieces:
            (x, y), reach = piece.at, piece.base * 0.6
            if west - reach < x < east + reach and north - reach < y < south + reach:
                standing.append((stage.base(piece), piece, group))
    return sorted(standing, key=lambda entry: entry[1].at.y)


def _glows(scene: Scene) -> dict[object, Colour]:
    """Green under a unit that acts, and red under an enemy that it acts on."""
    sides: dict[object, Side] = {group.id: group.side for group in scene.groups}
    aims = [mark for mark in scene.marks if isinstance(mark, Aim)]
    actors = {mark.unit for mark in scene.marks if isinstance(mark, Aim | Trail | Reach)}
    if not aims and len(actors) > MOST_GLOWING:
        return {}
    glows: dict[object, Colour] = dict.fromkeys(actors, MINT)
    for aim in aims:
        if sides.get(aim.target) == sides.get(aim.unit):
            glows[aim.target] = MINT
        # Where both sides strike, it is the side whose turn it is that acts.
        elif aim.target not in actors or sides.get(aim.target) != scene.side:
            glows[aim.target] = RED
    glows.pop(None, None)
    return glows


def _label(stage: Stage, group: Group, bases: list[Box], bystander: bool) -> Label:
    livery = LIVERIES[group.side]
    wordings = [str(group.id)]
    if stage.camera.scale >= NAMED_FROM:
        wordings.insert(0, shortened(f"{group.id} {group.name}", SMALL, LONGEST_NAME))
    style = livery.quiet_plate if bystander else livery.plate
    plates = [plate(words, style) for words in wordings]
    return Label(plates, bases, style.rim if bystander else style.fill, needed=not bystander)


def _signposts(stage: Stage) -> list[Label]:
    scene, style, signs = stage.scene, Plate(INK, GOLD, GOLD), []
    if scene.blockade:
        armour = f"ARMOUR {scene.blockade.armour}"
        wordings = [plate(f"BLOCKADE · {armour}", style), plate("BLOCKADE", style)]
        box = stage.camera.box(scene.blockade.area).clipped(stage.canvas.box)
        if not box.empty:
            stage.ground.crowd(box)
            signs.append(Label(wordings, [box], needed=False))
    if scene.goal:
        zone = stage.camera.box(scene.table.zone(scene.goal)).clipped(stage.canvas.box)
        if zone.width > 130 and zone.height > 130:
            foot = Box.around((zone.centre[0], zone.bottom - 56), 2, 2)
            signs.append(Label([plate("GOAL", style)], [foot], needed=False))
    return signs


def draw_rulers(canvas: Canvas, camera: Camera, table: Table, left: int, top: int) -> None:
    """Letter and number the squares along the window whose corner is at `left`, `top`."""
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
