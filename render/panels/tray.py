"""The dice of an event, roll by roll, in a few rows however many there are."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from engine.core.prose import count
from engine.core.scene import Die, Roll, Verdict
from engine.core.sides import Side, other
from render.art.livery import LIVERIES
from render.paint.canvas import Box, Canvas, Depiction, Sprite
from render.paint.lettering import BEARING, SMALL, lettering, shortened, width_of
from render.paint.palette import NIGHT, PEWTER, RED, SLATE, STEEL, WHITE, Colour
from render.paint.sketch import Sketch, rounded
from render.words import Names

DIE = 56  # at least 16 px when the picture is shown a third of its size

_CORNERS = [(-1, -1), (1, 1), (1, -1), (-1, 1), (-1, 0), (1, 0)]
PIPS = {face: _CORNERS[: face // 2 * 2] + [(0, 0)] * (face % 2) for face in range(1, 7)}

ROW = 76
USUAL_ROWS = 3
MOST_ROWS = 4
MOST_SINGLE_DICE = 6
WIDEST_WORDS = 400
GAP = 30


@lru_cache(maxsize=128)
def die(face: int, verdict: Verdict, side: Side, sides: int = 6) -> Sprite:
    """Solid for a pass, hollow for a failure, red for a Critical Miss, struck out if lost."""
    livery = LIVERIES[side]
    rim, fill, ink = {
        "miss": (PEWTER, SLATE, STEEL),
        "lost": (PEWTER, SLATE, STEEL),
        "critical": (WHITE, RED, WHITE),
    }.get(verdict, (livery.rim, livery.base, livery.plate.ink))
    sketch = Sketch(DIE, DIE, DIE / 2, ground=NIGHT)
    for size, colour in ((1, rim), (0.9, fill)):
        if sides == 4:
            outline = [(0, -size), (size, size * 0.95), (-size, size * 0.95)]
        else:
            outline = rounded((-size, -size, size, size), size - (0.6 if livery.round else 0.78))
        sketch.shape(outline, colour)
    pips = PIPS.get(face, []) if sides == 6 else []
    for x, y in pips:
        sketch.disc((x * 0.46, y * 0.48), 0.26 if face == 1 else 0.185, ink)
    if verdict == "lost":
        sketch.line([(-0.8, 0.8), (0.8, -0.8)], RED, 0.24)
    sprite = sketch.sprite(Depiction("die", f"{face} {verdict}", DIE))
    if not pips:
        size, top = (
            (30, 17)
            if sides == 4
            else (40, 2)
            if face < 10
            else (30, 8)
            if face < 100
            else (22, 13)
        )
        return sprite.bearing(lettering(str(face), size, ink, fill), top)
    return sprite


class Token(Struct):
    """A die or some words, which can be measured without being drawn."""

    sprite: Callable[[], Sprite]
    width: int
    space: int = 2  # after it


class Cell(Struct):
    """One roll: two lines of words, and then its dice."""

    words: Sequence[Token]
    items: Sequence[Token]
    cut_short: bool = False
    indent: int = 0
    width: int = 0

    def __post_init__(self) -> None:
        self.indent = max([line.width for line in self.words]) + 14
        self.width = self.indent + sum([item.width + item.space for item in self.items])

    @property
    def dice(self) -> list[tuple[Sprite, int]]:
        """Each with the space that follows it."""
        return [(item.sprite(), item.space) for item in self.items]


class Tray(NamedTuple):
    rows: list[list[Cell]]

    @property
    def height(self) -> int:
        return ROW * len(self.rows)

    def draw(self, canvas: Canvas, left: int, right: int, top: int) -> None:
        for row in self.rows:
            canvas.fill(Box(left, top, right, top + 2), SLATE)
            x, middle = left, top + ROW / 2 + 1
            for cell in row:
                if x > left:
                    canvas.fill(
                        Box(x - GAP // 2 - 4, top + 8, x - GAP // 2 - 2, top + ROW - 6), SLATE
                    )
                for n, line in enumerate(cell.words):
                    words, y = line.sprite(), middle + 33 * (n - (len(cell.words) - 1) / 2)
                    canvas.put(words, x, y - words.height / 2)  # the lines may touch
                x += cell.indent
                for sprite, space in cell.dice:
                    x = canvas.start(sprite, x, middle).right + space
                x += GAP
            top += ROW


def tray(rolls: Sequence[Roll], names: Names, width: int) -> Tray:
    """Every roll if they fit. Else like rolls are pooled, and then the least telling left out."""
    rolls = [roll for roll in rolls if roll.dice]
    rows = _flowed(_cells(rolls, names, width), width)
    if len(rows) <= USUAL_ROWS:
        return Tray(rows)
    rolls = _pooled(rolls)
    rows, pooled = _flowed(_cells(rolls, names, width), width), len(rolls)
    while len(rows) > MOST_ROWS:
        # Dice that neither pass nor fail go first, and then the latest.
        del rolls[max(range(len(rolls)), key=lambda n: (not _judged(rolls[n]), n))]
        rest = (f"+{count(pooled - len(rolls), 'roll')}", "in the text")
        note = Cell([_words(line, STEEL) for line in rest], ())
        rows = _flowed([*_cells(rolls, names, width), note], width)
    return Tray(rows)


def shows_every_die(rolls: Sequence[Roll], width: int) -> bool:
    rolls, nobody = [roll for roll in rolls if roll.dice], Names("", "")
    cells = list(_cells(rolls, nobody, width))
    if len(_flowed(cells, width)) > USUAL_ROWS:
        cells = list(_cells(_pooled(rolls), nobody, width))
    return len(_flowed(cells, width)) <= MOST_ROWS and not any(cell.cut_short for cell in cells)


def _judged(roll: Roll) -> bool:
    return any(die.verdict != "plain" for die in roll.dice)


def _cells(rolls: Sequence[Roll], names: Names, width: int) -> Iterator[Cell]:
    """In a run such as `Rifle: to hit`, `Rifle: to wound`, the rifle is named once."""
    previous = ""
    for roll in rolls:
        subject, _, step = roll.label.rpartition(": ")
        label = step if subject == previous else roll.label
        yield _cell(roll, names.fill(label), names.fill(roll.outcome), width)
        previous = subject


def _flowed(cells: Iterable[Cell], width: int) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    room = 0
    for cell in cells:
        if cell.width > room:
            rows.append([])
            room = width
        rows[-1].append(cell)
        room -= cell.width + GAP
    return rows


def _pooled(rolls: Sequence[Roll]) -> list[Roll]:
    """Rolls of one side for the same thing, as one."""
    pools: dict[object, Roll] = {}
    for roll in rolls:
        key = (roll.label, roll.side, roll.needs, roll.bonus, roll.sides)
        if pool := pools.get(key):
            dice = sorted(pool.dice + roll.dice, key=lambda die: (die.verdict != "pass", -die.face))
            pool = replace(pool, dice=tuple(dice), ruled=pool.ruled or roll.ruled)
            pools[key] = replace(
                pool, outcome=f"{pool.passes} of {len(dice)}" if _judged(pool) else ""
            )
        else:
            pools[key] = roll
    return list(pools.values())


def _cell(roll: Roll, label: str, outcome: str, width: int) -> Cell:
    terms = f"{roll.needs} ({roll.bonus:+})".lstrip() if roll.bonus else roll.needs
    room = WIDEST_WORDS - width_of(terms, SMALL)
    subject, colon, step = label.rpartition(": ")
    step = shortened(step, SMALL, room)
    subject = shortened(subject, SMALL, room - width_of(step, SMALL))
    words, itemised = [_words(f"{subject}{colon}{step} {terms}", STEEL)], roll.itemised
    if outcome and not itemised:
        words.append(_words(shortened(outcome, SMALL, WIDEST_WORDS)))
    each = {one: _dice(one, roll, itemised=itemised) for one in dict.fromkeys(roll.dice)}
    cell = Cell(words, [item for one in roll.dice for item in each[one]])
    many = len(roll.dice) > MOST_SINGLE_DICE
    if many or cell.width > width:
        tallies = Counter(roll.dice).items()
        items = [item for one, n in tallies for item in _dice(one, roll, n, itemised=itemised)]
        tallied = Cell(words, items)
        cell = tallied if cell.width > min(width, tallied.width) else cell
    return cell if cell.width <= width else _cut_short(cell, width)


def _cut_short(cell: Cell, width: int) -> Cell:
    ellipsis, items = replace(_words("…", STEEL), space=0), list(cell.items)
    while cell.width > width or items[-1].space < 6:  # never stop within a pair
        items.pop()
        cell = Cell(cell.words, [*items, ellipsis], cut_short=True)
    return cell


def _dice(one: Die, roll: Roll, times: int = 1, *, itemised: bool) -> list[Token]:
    """A die, the roll that it is paired with or its result, and how many there were like it."""
    items = [Token(partial(die, one.face, one.verdict, roll.side, roll.sides), DIE)]
    if one.against is not None:
        theirs: Verdict = "miss" if one.verdict == "pass" else "pass"
        items += [
            _words("v", STEEL),
            Token(partial(die, one.against, theirs, other(roll.side)), DIE),
        ]
    worded = itemised or (roll.ruled and one.result)
    if worded:
        items.append(_words(f" {one.result}"))
    if times > 1:
        items.append(_words(f"×{times}", STEEL if one.verdict == "miss" else WHITE))
    items[-1].space = DIE // 3 if one.against is not None or worded else 6 + 4 * (times > 1)
    return items


def _words(text: str, colour: Colour = WHITE) -> Token:
    return Token(partial(lettering, text, SMALL, colour), width_of(text, SMALL) + 2 * BEARING)
