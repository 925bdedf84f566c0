"""The table: its size, zones and squares, and what its terrain does.

Only this module knows what each kind of terrain does. A rule asks the table its question: what
blocks a move or a line, what is deadly, what covers, what slows, what is a bridge.
"""

import math
import re
from collections.abc import Mapping, Sequence
from operator import attrgetter
from string import ascii_uppercase
from typing import Literal, NamedTuple

from msgspec import Struct

from engine.core.geometry import EPSILON, Point, Rect
from engine.core.sides import Side

SQUARE = 4
WIDEST_TABLE = 26 * SQUARE  # a column for each letter
DEEPEST_TABLE = 24 * SQUARE
SQUARE_NAME = re.compile(r"([A-Za-z])([0-9]{1,2})")
PARAPETS_SAVE = 4

TerrainKind = Literal["wood", "ruin", "crater", "barricade", "marsh"]
# The cover that each kind gives, and whether it is difficult, unless a scenario says otherwise.
USUAL_TERRAIN: dict[TerrainKind, tuple[int | None, bool]] = {
    "wood": (5, True),
    "ruin": (4, True),
    "crater": (5, False),
    "barricade": (4, False),
    "marsh": (None, True),
}


class Terrain(Struct, frozen=True, omit_defaults=True):
    """A piece that gives cover, or slows a move, and stops nothing."""

    kind: TerrainKind
    area: Rect
    cover: int | None
    difficult: bool
    scattered: bool = False  # the house rule put it there, and not the scenario

    @classmethod
    def usual(cls, kind: TerrainKind, area: Rect, *, scattered: bool = False) -> "Terrain":
        return cls(kind, area, *USUAL_TERRAIN[kind], scattered)

    def effects(self, *, saves: bool) -> str:
        """As in `5+ cover, difficult`. The number matters only in rules where cover `saves`."""
        cover = [f"{self.cover}+ cover" if saves else "cover"] if self.cover else []
        return ", ".join(cover + ["difficult"] * self.difficult) or "open ground"


class Shelter(NamedTuple):
    """Ground that covers a model whose centre is on it."""

    area: Rect
    save: int
    screens: bool = False  # it also covers a model that is behind it

    def hides(self, at: Point, attacker: Point) -> bool:
        return self.screens and self.area.crossed_by(attacker, at) and not self.area.holds(attacker)


class Table(Struct, frozen=True, kw_only=True, omit_defaults=True):
    width: float
    depth: float
    west_zone: Rect
    east_zone: Rect
    lava: tuple[Rect, ...] = ()
    walls: tuple[Rect, ...] = ()
    bridges: tuple[Rect, ...] = ()
    terrain: tuple[Terrain, ...] = ()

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
        """The squares that an area covers, as in `A1–B6` or `F3`."""
        first = self.square_at(Point(area.x0, area.y0))
        last = self.square_at(Point(area.x1 - 0.01, area.y1 - 0.01))
        return first if first == last else f"{first}–{last}"

    @property
    def fixtures(self) -> dict[str, tuple[Rect, ...]]:
        """What is built into the table, by its key in a scenario file."""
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

    @property
    def difficult(self) -> list[Rect]:
        """What slows a move."""
        return [piece.area for piece in self.terrain if piece.difficult]

    def shelters(self, *, parapets: bool) -> list[Shelter]:
        """The ground that gives cover. A bridge does only if it has parapets."""
        pieces = [Shelter(each.area, each.cover, True) for each in self.terrain if each.cover]
        return pieces + [Shelter(bridge, PARAPETS_SAVE) for bridge in self.bridges if parapets]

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


def best_cover(
    shelters: Sequence[Shelter],
    centres: Sequence[Point],
    attackers: Mapping[Point, Point] | None = None,
) -> int | None:
    """The best save that covers at least half of a unit's models, if any does.

    `attackers` gives the attacker that is nearest to each centre. Without it, only the ground that
    the models stand on counts.
    """
    exposed = centres
    for shelter in sorted(shelters, key=attrgetter("save")):
        # Plain comparisons, since every Scene asks this of every model.
        x0, y0, x1, y1 = shelter.area.grown(EPSILON)
        exposed = [at for at in exposed if not (x0 <= at[0] <= x1 and y0 <= at[1] <= y1)]
        if attackers:
            exposed = [at for at in exposed if not shelter.hides(at, attackers[at])]
        if centres and 2 * len(exposed) <= len(centres):
            return shelter.save
    return None


def square_centre(name: str) -> Point | None:
    """The point that a square stands for: `B3` is (6, 10)."""
    if not (match := SQUARE_NAME.fullmatch(name)):
        return None
    column = ascii_uppercase.index(match[1].upper())
    return Point((column + 0.5) * SQUARE, (int(match[2]) - 0.5) * SQUARE)
