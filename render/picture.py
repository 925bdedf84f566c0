"""A Scene as a picture: the status on top, then the table, then what happened and the dice."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from engine.core.scene import Blow, Scene
from engine.core.sides import SIDES
from render.action import Circle, action, sunk
from render.art.livery import Tints, tints_of
from render.paint.canvas import Box, Canvas
from render.paint.lettering import drawable, shortened
from render.paint.png import encode
from render.panels.footer import caption, draw_unit_list, recap, unit_list_height
from render.panels.status import WIDE_HEIGHT, draw_status, draw_wide_status
from render.panels.tray import tray
from render.table.camera import LEGIBLE, RULER, Camera, close_ups, crowds, whole
from render.table.counters import in_a_crowd
from render.table.overview import draw_overview
from render.table.stage import Stage
from render.table.units import NAMED_FROM
from render.table.view import draw_rulers, draw_view
from render.words import Names

WIDTH = 1200
# Discord shrinks a tall picture, so one grows past this height only to keep its models legible.
HEIGHT = 1120
MARGIN = 14
FOOT_WIDTH = WIDTH - 2 * MARGIN
OVERVIEW = (700, 280)
TABLE_LEFT = 8 + RULER
TABLE_WIDTH = WIDTH - TABLE_LEFT - 10
CLOSE_UP_HEIGHTS = (480, 840)
CROWD_HEIGHTS = (360, 680)
TALLEST_TABLE = 1000
LONGEST_NAME = 300


def picture(scene: Scene, names: Names) -> bytes:
    """A PNG, the same bytes for the same Scene. It may be called from several threads at once."""
    return encode(draw(scene, names))


def draw(scene: Scene, names: Names) -> Canvas:
    names = presentable(names)
    hands_over = scene.losses is not None
    words = (recap if hands_over else caption)(scene, names, FOOT_WIDTH)
    dice = tray(scene.rolls, names, FOOT_WIDTH)
    foot = words.height + dice.height + 16
    scene = sunk(scene)
    spots = [] if hands_over else action(scene)
    canvas = _close_up(scene, names, spots, foot) if spots else _whole_table(scene, names, foot)
    top = canvas.box.bottom - foot + 8
    words.draw(canvas, MARGIN, top)
    dice.draw(canvas, MARGIN, WIDTH - MARGIN, top + words.height + 4)
    return canvas


@lru_cache(maxsize=128)
def presentable(names: Names) -> Names:
    """Each cut to fit, or its side's if nothing of it can be drawn."""
    drawn = {side: drawable(names.of(side)) for side in SIDES}
    names = Names(
        *(it if any(map(str.isalnum, it)) else side.title() for side, it in drawn.items())
    )
    return names.fitted(lambda name: shortened(name, 38, LONGEST_NAME))


def _close_up(scene: Scene, names: Names, spots: list[Circle], foot: int) -> Canvas:
    top = MARGIN + OVERVIEW[1] + 8 + RULER
    least, most = CLOSE_UP_HEIGHTS
    cameras = close_ups(scene.table, spots, TABLE_WIDTH, (max(HEIGHT - top - foot, least), most))
    canvas = Canvas(WIDTH, top + cameras[0].height + foot)
    small, tints = whole(scene.table, *OVERVIEW), tints_of(scene.groups)
    left = WIDTH - 10 - small.width
    window = canvas.window(
        left, MARGIN + (OVERVIEW[1] - small.height) // 2, small.width, small.height
    )
    draw_overview(Stage(scene, small, window, tints), cameras)
    status = Box(MARGIN, MARGIN, min(left - 20, 760), MARGIN + OVERVIEW[1])
    draw_status(canvas, status, scene, names)
    _windows(canvas, scene, tints, cameras, top)
    return canvas


def _whole_table(scene: Scene, names: Names, foot: int) -> Canvas:
    """Under a table too large for names goes a list of units, or at a hand-over its crowds."""
    top = MARGIN + WIDE_HEIGHT + RULER
    camera = whole(scene.table, TABLE_WIDTH, TALLEST_TABLE)
    enlarged = scene.losses is not None and scene.turn and camera.scale < LEGIBLE
    closer = _enlargements(scene, camera) if enlarged else []
    unnamed = camera.scale < NAMED_FROM or not all(group.pieces for group in scene.groups)
    key = unit_list_height(scene) + 12 if unnamed and not closer else 0
    bottom = top + camera.height
    canvas = Canvas(WIDTH, bottom + (8 + RULER + closer[0].height if closer else key) + foot)
    status = Box(MARGIN, MARGIN - 4, WIDTH - MARGIN, MARGIN + WIDE_HEIGHT - 12)
    draw_wide_status(canvas, status, scene, names)
    left, tints = TABLE_LEFT + (TABLE_WIDTH - camera.width) // 2, tints_of(scene.groups)
    _window(canvas, scene, tints, camera, (left, top), closer)
    # Lines of fire are long, so the whole table shows them better, and they would hide a crowd.
    near = tuple(m for m in scene.marks if not (isinstance(m, Blow) and m.style == "shot"))
    _windows(canvas, replace(scene, marks=near), tints, closer, bottom + 8 + RULER)
    if key:
        draw_unit_list(canvas, Box(MARGIN, bottom + 12, WIDTH - MARGIN, bottom + key), scene)
    return canvas


def _enlargements(scene: Scene, camera: Camera) -> list[Camera]:
    """Where the whole table has room for names, only units in a crowd need a closer look."""
    units = scene.groups if camera.scale < NAMED_FROM else in_a_crowd(scene)
    places = {group.id: [piece.at for piece in group.pieces] for group in units}
    riding = (places.get(g.inside, [])[:1] * g.left for g in scene.groups if g.inside is not None)
    models = [place for each in (*places.values(), *riding) for place in each]
    return crowds(scene.table, models, TABLE_WIDTH, CROWD_HEIGHTS)


def _windows(
    canvas: Canvas, scene: Scene, tints: Tints, cameras: Sequence[Camera], top: int
) -> None:
    for n, camera in enumerate(cameras):
        _window(canvas, scene, tints, camera, (WIDTH - 10 - camera.width if n else TABLE_LEFT, top))


def _window(
    canvas: Canvas,
    scene: Scene,
    tints: Tints,
    camera: Camera,
    corner: tuple[int, int],
    closer: Sequence[Camera] = (),
) -> None:
    window = canvas.window(*corner, camera.width, camera.height)
    draw_view(Stage(scene, camera, window, tints), closer)
    draw_rulers(canvas, camera, scene.table, *corner)
