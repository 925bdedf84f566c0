"""A league's table, or a knockout's bracket, as a picture."""

from collections.abc import Sequence
from typing import NamedTuple

from render.paint.canvas import Box, Canvas, Sprite
from render.paint.lettering import drawable, lettering, shortened
from render.paint.palette import GOLD, NIGHT, PEWTER, SLATE, STEEL, WHITE, Colour
from render.paint.png import encode
from render.picture import MARGIN, WIDTH

TITLE, TYPE, CRAMPED = 46, 40, 34  # sizes of type
HEAD = 124  # the height of the title and the line of headings
LINE = 58
COLUMN = 108  # of figures
SLOT = 52  # a name's height in a bracket
GAP, ELBOW = 26, 24  # the room there between pairs, and between rounds
ROUNDS_DRAWN = 4


class Line(NamedTuple):
    """An entrant, as a table or a bracket shows them."""

    name: str
    seed: int
    figures: tuple[int, ...] = ()
    out: bool = False
    ahead: bool = False


BYE = Line("bye", 0, out=True)


class Round(NamedTuple):
    name: str
    slots: Sequence[Line | None]  # in pairs; none is not known yet


def table_picture(title: str, headings: Sequence[str], lines: Sequence[Line], key: str) -> bytes:
    """The last figure is the points. The key is a line under the table."""
    canvas = _titled(title, LINE * (len(lines) + 1) - MARGIN)
    rights = [WIDTH - 2 * MARGIN - COLUMN * n for n in reversed(range(len(headings)))]
    for heading, right in zip(headings, rights, strict=True):
        canvas.end(lettering(heading, colour=STEEL), right, HEAD - 24)
    for place, line in enumerate(lines):
        top, ground = HEAD + place * LINE, NIGHT if place % 2 else SLATE
        middle, ink = top + LINE / 2, _ink(line)
        canvas.fill(Box(MARGIN, top, WIDTH - MARGIN, top + LINE), ground)
        canvas.end(
            lettering("out" if line.out else str(place + 1), TYPE, STEEL, ground), 84, middle
        )
        canvas.start(_name(line, TYPE, rights[0] - COLUMN - 70, ground), 106, middle)
        for figure, right in zip(line.figures, rights, strict=True):
            colour = ink if right == rights[-1] else STEEL
            canvas.end(lettering(str(figure), TYPE, colour, ground), right, middle)
    canvas.start(lettering(key, colour=STEEL), MARGIN, canvas.box.bottom - LINE / 2)
    return encode(canvas)


def bracket_picture(title: str, rounds: Sequence[Round]) -> bytes:
    """From the first of these rounds, as far toward the final as there is room."""
    shown = rounds[:ROUNDS_DRAWN]
    height = len(shown[0].slots) // 2 * (2 * SLOT + GAP)
    canvas, step = _titled(title, height), (WIDTH - 2 * MARGIN + ELBOW) // len(shown)
    size = TYPE if len(shown) < ROUNDS_DRAWN else CRAMPED
    for column, (name, slots) in enumerate(shown):
        left, pitch = MARGIN + column * step, 2 * height // len(slots)
        right = left + step - ELBOW
        canvas.start(lettering(name, colour=STEEL), left, HEAD - 24)
        for pair in range(len(slots) // 2):
            middle = HEAD + pair * pitch + pitch // 2
            for line, top in zip(slots[2 * pair :], (middle - SLOT, middle), strict=False):
                _draw_slot(canvas, Box(left, top + 1, right, top + SLOT - 1), line, size)
            if column:
                _draw_elbows(canvas, left, middle, pitch // 4)
    return encode(canvas)


def _titled(title: str, height: int) -> Canvas:
    canvas = Canvas(WIDTH, HEAD + height + MARGIN)
    canvas.start(lettering(shortened(title, TITLE, WIDTH - 2 * MARGIN), TITLE), MARGIN, 42)
    return canvas


def _draw_slot(canvas: Canvas, box: Box, line: Line | None, size: int) -> None:
    canvas.fill(box, SLATE)
    if line:
        middle = box.centre[1]
        if line.seed:
            canvas.end(lettering(str(line.seed), colour=STEEL, on=SLATE), box.left + 40, middle)
        name = _name(line, size, box.width - 54, SLATE)
        canvas.put(name, box.left + 50, middle - name.height / 2)  # an accent may overhang the slot


def _draw_elbows(canvas: Canvas, left: int, middle: int, reach: int) -> None:
    """Lines to a pair from the two before it, whose middles are `reach` above and below."""
    spine = left - ELBOW // 2
    canvas.fill(Box(spine - 1, middle - reach, spine + 2, middle + reach), PEWTER)
    canvas.fill(Box(spine, middle - 1, left, middle + 2), PEWTER)
    for y in (middle - reach, middle + reach):
        canvas.fill(Box(left - ELBOW, y - 1, spine + 2, y + 2), PEWTER)


def _name(line: Line, size: int, room: int, ground: Colour) -> Sprite:
    legible = any(map(str.isalpha, drawable(line.name)))
    name = line.name if legible else f"Seed {line.seed}"
    return lettering(shortened(name, size, room), size, _ink(line), ground)


def _ink(line: Line) -> Colour:
    return STEEL if line.out else GOLD if line.ahead else WHITE
