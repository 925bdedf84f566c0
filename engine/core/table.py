"""The table: its size, terrain, zones, blockade and the names of its squares."""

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


class Blockade(Struct, frozen=True, kw_only=True):
    """A side's static tank. It stops both sides' moves and lines."""

    area: Rect
    armour: int
    side: Side
    hits: int = 0  # glancing and penetrating hits that it has survived


class Shelter(NamedTuple):
    """Ground that covers a model whose centre is on it."""

    area: Rect
    save: int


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
