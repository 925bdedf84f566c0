"""The table: its size, zones and squares, and what its terrain does.

Only this module knows what each kind of terrain does. A rule asks the table its question: what
blocks a move or a line, what is deadly, what covers, what is a bridge.
"""

import math
import re
from collections.abc import Sequence
from operator import attrgetter
from string import ascii_uppercase
from typing import NamedTuple

from msgspec import Struct

from engine.core.geometry import EPSILON, Point, Rect
from engine.core.sides import Side

SQUARE = 4
WIDEST_TABLE = 26 * SQUARE  # a column for each letter
DEEPEST_TABLE = 24 * SQUARE
SQUARE_NAME = re.compile(r"([A-Za-z])([0-9]{1,2})")
PARAPETS_SAVE = 4


class Shelter(NamedTuple):
    """Ground that covers a model whose centre is on it."""

    area: Rect
    save: int


class Table(Struct, frozen=True, kw_only=True, omit_defaults=True):
    width: float
    depth: float
    west_zone: Rect
    east_zone: Rect
    lava: tuple[Rect, ...] = ()
    walls: tuple[Rect, ...] = ()
    bridges: tuple[Rect, ...] = ()

    @property
    def area(self) -> Rect:
        return Rect(0, 0, self.width, self.depth)

    @property
    def columns(self) -> str:
        return ascii_uppercase[: math.ceil(self.width / SQUARE)]

    @property
    def rows(self) -> range:
        return range(1, math.ceil(self.depth / SQUARE) + 1)

    def zone(self, side: Side) -> Rect:
        return self.west_zone if side == "west" else self.east_zone

    def square_at(self, point: Point) -> str:
        column = min(max(int(point.x // SQUARE), 0), len(self.columns) - 1)
        row = min(max(int(point.y // SQUARE), 0), len(self.rows) - 1)
        return f"{self.columns[column]}{self.rows[row]}"

    def squares_of(self, area: Rect) -> str:
        """The squares that an area covers, as in `A1–B6`."""
        first = self.square_at(Point(area.x0, area.y0))
        last = self.square_at(Point(area.x1 - 0.01, area.y1 - 0.01))
        return f"{first}–{last}"

    @property
    def terrain(self) -> dict[str, tuple[Rect, ...]]:
        """Every piece, under its key in a scenario file, for whatever lists them."""
        return {"lava": self.lava, "walls": self.walls, "bridges": self.bridges}

    @property
    def blocks_moves(self) -> tuple[Rect, ...]:
        """Where no base may stand, or pass except by flying."""
        return self.lava + self.walls

    @property
    def blocks_lines(self) -> tuple[Rect, ...]:
        """What stops a shot, a blow or a flung model."""
        return self.walls

    @property
    def deadly(self) -> tuple[Rect, ...]:
        """What burns a model that is flung into it."""
        return self.lava

    def shelters(self, *, parapets: bool) -> list[Shelter]:
        """The ground that gives cover. A bridge does only if it has parapets."""
        return [Shelter(bridge, PARAPETS_SAVE) for bridge in self.bridges if parapets]

    def name_of(self, area: Rect) -> str | None:
        """What a refusal calls a piece of terrain that is in the way, if this is one."""
        if area in self.walls:
            return "a wall"
        return "lava" if area in self.lava else None

    def on_bridge(self, *points: Point) -> bool:
        """Whether one bridge holds all of these points."""
        return any(all(map(bridge.holds, points)) for bridge in self.bridges)

    def nearest_bridge(self, point: Point) -> Rect | None:
        return min(self.bridges, key=lambda bridge: bridge.distance(point), default=None)

    def has_bridges_of(self, other: "Table") -> bool:
        return self.bridges == other.bridges


class Blockade(Struct, frozen=True, kw_only=True):
    """A side's static tank. It stops both sides' moves and lines."""

    area: Rect
    armour: int
    side: Side
    hits: int = 0  # glancing and penetrating hits that it has survived


def best_cover(shelters: Sequence[Shelter], centres: Sequence[Point]) -> int | None:
    """The best save that covers at least half of a unit's models, if any does."""
    exposed = centres
    for area, save in sorted(shelters, key=attrgetter("save")):
        # Plain comparisons, since every Scene asks this of every model.
        x0, y0, x1, y1 = area.grown(EPSILON)
        exposed = [at for at in exposed if not (x0 <= at[0] <= x1 and y0 <= at[1] <= y1)]
        if centres and 2 * len(exposed) <= len(centres):
            return save
    return None


def square_centre(name: str) -> Point | None:
    """The point that a square stands for: `B3` is (6, 10)."""
    if not (match := SQUARE_NAME.fullmatch(name)):
        return None
    column = ascii_uppercase.index(match[1].upper())
    return Point((column + 0.5) * SQUARE, (int(match[2]) - 0.5) * SQUARE)
