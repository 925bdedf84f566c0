"""The dice of an event, roll by roll, in a few rows however many there are."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from engine.core.prose import count
from engine.core.scene import Die, Roll
from engine.core.sides import other
from render.art.dice import DIE, die
from render.names import Names
from render.paint.canvas import Box, Canvas, Sprite
from render.paint.lettering import SMALL, lettering, shortened
from render.paint.palette import SLATE, STEEL, WHITE

ROW = 76
MOST_ROWS = 3
MOST_SINGLE_DICE = 6
WIDEST_WORDS = 330
GAP = 30


class Cell(NamedTuple):
    """One roll: two lines of words, and then its dice, each with the space that follows it."""

    words: tuple[Sprite, ...]
    dice: Sequence[tuple[Sprite, int]]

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
    """Every roll if they fit; else like rolls pooled; else the first, and a count of the rest."""
    rolls = [roll for roll in rolls if roll.dice]
    rows = _flowed([_cell(roll, names, width) for roll in rolls], width)
    if len(rows) <= MOST_ROWS:
        return Tray(rows)
    cells = [_cell(roll, names, width) for roll in _pooled(rolls)]
    rows, kept = _flowed(cells, width), len(cells)
    while len(rows) > MOST_ROWS:
        kept = min(kept - 1, sum(map(len, rows[:MOST_ROWS])))
        rest = (f"+{count(len(cells) - kept, 'roll')}", "in the text")
        note = Cell(tuple(lettering(line, SMALL, STEEL) for line in rest), ())
        rows = _flowed([*cells[:kept], note], width)
    return Tray(rows)


def _flowed(cells: Sequence[Cell], width: int) -> list[list[Cell]]:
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
            pool = replace(pool, dice=tuple(dice))
            judged = any(die.verdict != "plain" for die in dice)
            pools[key] = replace(pool, outcome=f"{pool.passes} of {len(dice)}" if judged else "")
        else:
            pools[key] = roll
    return list(pools.values())


def _cell(roll: Roll, names: Names, width: int) -> Cell:
    terms = " ".join(filter(None, (roll.needs, f"({roll.bonus:+})" if roll.bonus else "")))
    room = WIDEST_WORDS - lettering(terms).width
    heading = f"{shortened(names.fill(roll.label), SMALL, room)} {terms}"
    words = [lettering(heading, SMALL, STEEL)]
    if roll.outcome:
        words.append(lettering(shortened(names.fill(roll.outcome), SMALL, WIDEST_WORDS)))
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
        cell = cell._replace(dice=[*dice, ellipsis])
    return cell


def _dice(one: Die, times: int, roll: Roll) -> list[tuple[Sprite, int]]:
    """A die, the enemy's roll that it is paired with, and how many there were like it."""
    sprites = [die(one.face, one.verdict, roll.side, roll.sides)]
    if one.against is not None:
        theirs = die(one.against, "miss" if one.verdict == "pass" else "pass", other(roll.side))
        sprites += [lettering("v", SMALL, STEEL), theirs]
    if times > 1:
        sprites.append(lettering(f"×{times}", SMALL, STEEL if one.verdict == "miss" else WHITE))
    space = DIE // 3 if one.against is not None else 6 + 4 * (times > 1)
    return [(sprite, 2) for sprite in sprites[:-1]] + [(sprites[-1], space)]
