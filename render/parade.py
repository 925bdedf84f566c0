"""An army on parade: a card for each unit, with its models drawn up in ranks."""

import math
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from engine.core.prose import count, listed
from engine.core.scene import Figure, Kit
from render.art.effects import flag
from render.art.livery import plate_of, usual_tint
from render.art.models import model
from render.paint.canvas import Box, Canvas
from render.paint.lettering import SMALL, drawable, lettering, plate, shortened
from render.paint.palette import GOLD, SLATE, STEEL, WHITE
from render.paint.png import encode
from render.picture import MARGIN, WIDTH

TITLE, TYPE = 46, 34  # sizes of type
HEAD = 76
GAP = 12
NAME_LINE, NOTE_LINE = 56, 40
MOST_CARDS = 42
LONGEST_WORDS = 1000
INCH = 84  # pixels, where there is room


class Paraded(NamedTuple):
    """A unit, as its card shows it."""

    name: str
    points: int
    models: tuple[tuple[Figure, float], ...] = ()  # each with its base
    kit: Kit = Kit()
    scoring: bool = False
    note: str = ""  # "in #7"


def parade_picture(name: str, total: str, units: Sequence[Paraded], chosen: int | None) -> bytes:
    return encode(draw_parade(name, total, units, chosen))


def parade_in_words(name: str, units: Sequence[Paraded]) -> str:
    told = listed(f"{unit.name} ({count(len(unit.models), 'model')})" for unit in units)
    return textwrap.shorten(f"{name}: {told or 'no units yet'}.", LONGEST_WORDS, placeholder=" …")


def draw_parade(name: str, total: str, units: Sequence[Paraded], chosen: int | None) -> Canvas:
    """`chosen` is the place of a unit to frame."""
    columns, height = (2, 230) if len(units) <= 6 else (3, 200)
    cards = min(len(units), MOST_CARDS)
    rows = max(math.ceil(cards / columns), 1)
    canvas = Canvas(WIDTH, HEAD + rows * (height + GAP))
    room = canvas.end(lettering(total, TITLE, GOLD), WIDTH - MARGIN, HEAD / 2).left - 3 * MARGIN
    canvas.start(lettering(shortened(name, TITLE, room), TITLE), MARGIN, HEAD / 2)
    if not units:
        canvas.centre(lettering("No units yet", TITLE, STEEL), (WIDTH / 2, HEAD + height / 2))
    width = (WIDTH - 2 * MARGIN + GAP) // columns
    for place, unit in enumerate(units[:cards]):
        left, top = MARGIN + place % columns * width, HEAD + place // columns * (height + GAP)
        box = Box(left, top, left + width - GAP, top + height)
        if place == cards - 1 and len(units) > cards:
            canvas.centre(lettering(f"+{len(units) - place} more", TITLE, STEEL), box.centre)
            continue
        canvas.fill(box, SLATE)
        _card(canvas, box.grown(-10), place + 1, unit)
        if place == chosen:
            canvas.frame(box, GOLD, 5)
    return canvas


def _card(canvas: Canvas, box: Box, number: int, unit: Paraded) -> None:
    middle = box.top + NAME_LINE / 2 - 6
    label = plate(str(number), plate_of(usual_tint(number, "west"), "west"))
    left = canvas.start(label, box.left, middle).right + 8
    right = canvas.end(lettering(str(unit.points), TYPE, GOLD, SLATE), box.right, middle).left
    if unit.scoring:
        right = canvas.end(flag(), right - 2, middle).left
    name = shortened(drawable(unit.name), TYPE, right - left - 8)
    canvas.start(lettering(name, TYPE, WHITE, SLATE), left, middle)
    ground = box._replace(top=box.top + NAME_LINE - 6)
    if unit.note:
        note = lettering(unit.note, SMALL, STEEL, SLATE)
        canvas.end(note, box.right, box.bottom - NOTE_LINE / 2 + 4)
        ground = ground._replace(bottom=box.bottom - NOTE_LINE + 8)
    if unit.models:
        _ranks(canvas, ground, unit)


def _ranks(canvas: Canvas, ground: Box, unit: Paraded) -> None:
    """In as many ranks as lets the models be largest."""
    size, widest = len(unit.models), max(base for _, base in unit.models)
    spread = 1.45 if unit.kit.flies else 1.12

    def place_for(ranks: int) -> float:
        return min(ground.width / math.ceil(size / ranks), ground.height / ranks)

    ranks = max(range(1, size + 1), key=lambda n: min(place_for(n), INCH * widest * spread))
    step, files = min(place_for(ranks), INCH * widest * spread), math.ceil(size / ranks)
    x, y = ground.centre
    for place, (figure, base) in enumerate(unit.models):
        rank, file = divmod(place, files)
        abreast = min(files, size - rank * files)
        sprite = model(figure, "west", max(round(step / spread * base / widest), 8), 90, unit.kit)
        at = x + (file - (abreast - 1) / 2) * step, y + (rank - (ranks - 1) / 2) * step
        canvas.centre(sprite, at)
