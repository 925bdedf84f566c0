"""The dice of an event, roll by roll, in a few rows however many there are."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from engine.core.prose import count
from engine.core.scene import Die, Roll, Verdict
from engine.core.sides import Side, other
from render.art.livery import LIVERIES
from render.paint.canvas import Box, Canvas, Depiction, Sprite
from render.paint.lettering import SMALL, lettering, shortened, width_of
from render.paint.palette import NIGHT, PEWTER, RED, SLATE, STEEL, WHITE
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


class Cell(NamedTuple):
    """One roll: two lines of words, and then its dice, each with the space that follows it."""

    words: tuple[Sprite, ...]
    dice: Sequence[tuple[Sprite, int]]
    cut_short: bool = False

    @property
    def indent(self) -> int:
        return max(line.width for line in self.words) + 14

    @property
    def width(self) -> int:
        return self.indent + sum(sprite.width + space for sprite, space in self.dice)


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
                    canvas.start(line, x, middle + 33 * (n - (len(cell.words) - 1) / 2))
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
        note = Cell(tuple(lettering(line, SMALL, STEEL) for line in rest), ())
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
        yield _cell(replace(roll, label=names.fill(label), outcome=names.fill(roll.outcome)), width)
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


@lru_cache(maxsize=64)
def _cell(roll: Roll, width: int) -> Cell:
    terms = " ".join(filter(None, (roll.needs, f"({roll.bonus:+})" if roll.bonus else "")))
    room = WIDEST_WORDS - width_of(terms, SMALL)
    subject, colon, step = roll.label.rpartition(": ")
    step = shortened(step, SMALL, room)
    subject = shortened(subject, SMALL, room - width_of(step, SMALL))
    heading = f"{subject}{colon}{step} {terms}"
    words = [lettering(heading, SMALL, STEEL)]
    if roll.outcome and not roll.itemised:
        words.append(lettering(shortened(roll.outcome, SMALL, WIDEST_WORDS)))
    singly = Cell(tuple(words), [item for one in roll.dice for item in _dice(one, 1, roll)])
    tallies = Counter(roll.dice).items()
    tallied = singly._replace(dice=[item for one, n in tallies for item in _dice(one, n, roll)])
    few = len(roll.dice) <= MOST_SINGLE_DICE or singly.width <= tallied.width
    cell = singly if few and singly.width <= width else tallied
    if cell.width <= width:
        return cell
    ellipsis, dice = (lettering("…", SMALL, STEEL), 0), list(cell.dice)
    while cell.width > width or dice[-1][1] < 6:  # never stop within a pair
        dice.pop()
        cell = cell._replace(dice=[*dice, ellipsis], cut_short=True)
    return cell


def _dice(one: Die, times: int, roll: Roll) -> list[tuple[Sprite, int]]:
    """A die, the roll that it is paired with or its result, and how many there were like it."""
    sprites = [die(one.face, one.verdict, roll.side, roll.sides)]
    if one.against is not None:
        theirs = die(one.against, "miss" if one.verdict == "pass" else "pass", other(roll.side))
        sprites += [lettering("v", SMALL, STEEL), theirs]
    worded = roll.itemised or (roll.ruled and one.result)
    if worded:
        sprites.append(lettering(f" {one.result}", SMALL))
    if times > 1:
        sprites.append(lettering(f"×{times}", SMALL, STEEL if one.verdict == "miss" else WHITE))
    space = DIE // 3 if one.against is not None or worded else 6 + 4 * (times > 1)
    return [(sprite, 2) for sprite in sprites[:-1]] + [(sprites[-1], space)]
