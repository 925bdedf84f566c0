"""The top of a picture: the turn, the players, and who the game is waiting for."""

from functools import lru_cache

from engine.core.scene import Scene
from engine.core.sides import SIDES, Side
from render.art.livery import LIVERIES
from render.art.models import model
from render.paint.canvas import Box, Canvas
from render.paint.lettering import SMALL, Plate, blank_plate, lettering, plate, shortened, width_of
from render.paint.palette import GOLD, MINT, SLATE, STEEL, VIOLET, WHITE
from render.words import Names, awaited

WIDE_HEIGHT = 168
BANNER = 54
LONGEST_FIGURE = 270


def draw_status(canvas: Canvas, box: Box, scene: Scene, names: Names) -> None:
    """In a column, to stand beside the overview."""
    left, top, right, bottom = box
    _turn(canvas, Box(left, top, right, top + 112), scene)
    for row, side in enumerate(SIDES):
        _player(canvas, left, right, top + 140 + 48 * row, scene, names, side)
    _banner(canvas, Box(left, bottom - BANNER, right, bottom), scene, names)


def draw_wide_status(canvas: Canvas, box: Box, scene: Scene, names: Names) -> None:
    """In two columns, to go above the whole table."""
    left, top, right, bottom = box
    middle = (left + right) // 2
    _turn(canvas, Box(left, top + 14, middle - 40, top + 126), scene)
    for row, side in enumerate(SIDES):
        _player(canvas, middle, right, top + 24 + 46 * row, scene, names, side)
    _banner(canvas, Box(middle, bottom - BANNER, right, bottom), scene, names)


def _turn(canvas: Canvas, box: Box, scene: Scene) -> None:
    title = shortened(scene.title.upper(), SMALL, box.width)
    canvas.start(lettering(title, SMALL, STEEL), box.left, box.top + 18)
    middle = box.top + 74
    words = lettering(f"Turn {scene.turn}" if scene.turn else "Deployment", 64)
    left = canvas.start(words, box.left, middle).right + 12
    if not scene.turn:
        return
    left = canvas.start(lettering(f"of {scene.turns}", SMALL, STEEL), left, middle + 12).right + 16
    pitch = min((box.right - left) // scene.turns, 34)
    if pitch >= 8:
        for turn in range(scene.turns):
            x = box.right - (scene.turns - turn) * pitch + 4
            colour = WHITE if turn < scene.turn else SLATE
            canvas.fill((x, middle + 1, x + pitch - 4, middle + 23), colour)


def _player(
    canvas: Canvas, left: int, right: int, middle: int, scene: Scene, names: Names, side: Side
) -> None:
    canvas.centre(model(scene.emblem, side, 37, 0), (left + 20, middle))
    right = _score(canvas, right, middle, scene, side)
    playing = side == scene.side and not scene.winner
    room = right - left - 50 - 40 * playing
    name = names.fitted(lambda whole: shortened(whole, 38, room)).of(side)
    words = lettering(name, 38, WHITE if playing else STEEL)
    end = canvas.put(words, left + 50, middle - words.height / 2).right  # the names may touch
    if playing:
        canvas.start(lettering("←", 38, MINT), end + 6, middle)


def _score(canvas: Canvas, right: int, middle: int, scene: Scene, side: Side) -> int:
    """Draw a side's score, and return the right end of the room that is left."""
    score = scene.score
    if figure := score.figure(side) if score else f"{scene.left(side)} left":
        figure = shortened(figure, SMALL, LONGEST_FIGURE)
        right = canvas.end(lettering(figure), right, middle).left - 10
    if score and score.leader == side and not scene.winner:
        right = canvas.end(plate("LEADS", Plate(GOLD)), right, middle).left - 8
    return right


def _banner(canvas: Canvas, box: Box, scene: Scene, names: Names) -> None:
    who = scene.waiting.who if scene.waiting else scene.side
    if scene.winner:
        style = Plate(GOLD, rounding=12)
    elif who == "moderators":
        style = Plate(VIOLET, rounding=12)
    else:
        style = LIVERIES[who].plate
        style = style._replace(rounding=BANNER // 2) if LIVERIES[who].round else style
    canvas.inset(_blank_banner(style, box.width), box.left, box.top)
    sentence, room = awaited(scene), box.width - 36
    size = 36 if width_of(names.fill(sentence), 36) <= room else SMALL
    # What is asked must stay whole, so it is the name that gives way.
    spare = room - width_of(Names("", "").fill(sentence), size) - 8
    words = names.fitted(lambda name: shortened(name, size, spare)).fill(sentence)
    line, (x, y) = lettering(words, size, style.ink, style.fill), box.centre
    canvas.start(line, x - line.width / 2, y)


@lru_cache(maxsize=16)
def _blank_banner(style: Plate, width: int) -> Canvas:
    canvas = Canvas(width, BANNER)
    canvas.put(blank_plate(style, width, BANNER), 0, 0)
    return canvas
