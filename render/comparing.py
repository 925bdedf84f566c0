"""The two results of a dispute in one picture, side by side and seen from the same place."""

from engine.core.scene import Event, Scene
from engine.core.sides import other
from render.action import action
from render.art.livery import LIVERIES
from render.paint.canvas import Canvas
from render.paint.lettering import SMALL, lettering, plate, shortened, width_of
from render.paint.png import encode
from render.panels.tray import tray
from render.picture import MARGIN, WIDTH, picture, presentable
from render.table.camera import close_ups
from render.table.view import view
from render.words import Names, roll_in_words

GAP = 20
PANEL = (WIDTH - 2 * MARGIN - GAP) // 2
HEIGHTS = (560, 760)
TITLE = 76
LINE = 42
MOST_LINES = 5


def picture_of(event: Event, names: Names) -> bytes:
    """An event as it is posted: its Scene, what it proposes, or two results to choose between."""
    if len(event.previews) < 2:
        return picture(event.shown, names)
    return encode(side_by_side(event, names))


def side_by_side(event: Event, names: Names) -> Canvas:
    """The defender's result is on the left. Under each are its words, and under both the dice."""
    names, scene = presentable(names), event.scene
    spots = [spot for preview in event.previews for spot in action(preview)]
    (camera,) = close_ups(scene.table, spots, PANEL, HEIGHTS, may_part=False)
    captions = [_lines(preview.outcome) for preview in event.previews]
    dice = tray(scene.rolls, names, WIDTH - 2 * MARGIN)
    under = TITLE + camera.height + 8
    foot = under + LINE * max(map(len, captions)) + 12
    canvas = Canvas(WIDTH, foot + dice.height + 8)
    panels = zip(event.previews, captions, (other(scene.side), scene.side), strict=True)
    for place, (preview, caption, side) in enumerate(panels):
        left = MARGIN + place * (PANEL + GAP)
        title = shortened(names.fill(preview.headline), SMALL, PANEL - 40)
        canvas.start(plate(title, LIVERIES[side].plate), left, TITLE / 2)
        canvas.inset(view(preview, camera), left, TITLE)
        for row, line in enumerate(caption):
            canvas.start(lettering(line), left, under + LINE * (row + 0.5))
    dice.draw(canvas, MARGIN, WIDTH - MARGIN, foot)
    return canvas


def both_in_words(event: Event, names: Names) -> str:
    """The picture's alt text."""

    def result(place: str, scene: Scene) -> str:
        return f"On the {place}, {names.fill(scene.headline)}: {scene.outcome[:350]}."

    dice = (f"{roll_in_words(roll)}." for roll in event.scene.rolls)
    return " ".join([*map(result, ("left", "right"), event.previews), *dice])[:1024]


def _lines(text: str) -> list[str]:
    lines: list[str] = []
    for word in (text[:1].upper() + text[1:]).split():
        if lines and (len(lines) == MOST_LINES or width_of(f"{lines[-1]} {word}", SMALL) <= PANEL):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return [shortened(line, SMALL, PANEL) for line in lines]
