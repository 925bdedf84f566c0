"""The scenario file format."""

from typing import Literal

from msgspec import Struct, field

from engine.core.army import UnitEntry
from engine.core.geometry import Point, Rect
from engine.core.profiles import SquadType
from engine.core.scenario import Crossing, House, PlacedUnit, Scenario, Survivors, TimedEvent
from engine.core.sides import Side
from engine.core.table import Blockade, Table


class AreaEntry(Struct, frozen=True):
    x: tuple[float, float]
    y: tuple[float, float]

    @property
    def rect(self) -> Rect:
        return Rect(self.x[0], self.y[0], self.x[1], self.y[1])


class BlockadeEntry(AreaEntry, frozen=True):
    armour: int
    side: Side


class TableEntry(Struct, frozen=True):
    width: float
    depth: float
    lava: tuple[AreaEntry, ...] = ()
    walls: tuple[AreaEntry, ...] = ()
    bridges: tuple[AreaEntry, ...] = ()


class ZonesEntry(Struct, frozen=True):
    west: AreaEntry
    east: AreaEntry


class PlacedEntry(UnitEntry, frozen=True, kw_only=True):
    id: int
    side: Side
    at: tuple[Point, ...] = ()
    facing: float | None = None


class ScenarioFile(Struct, frozen=True, kw_only=True):
    name: str
    about: str = ""
    rules: str
    table: TableEntry
    zones: ZonesEntry
    victory: Survivors | Crossing
    house: House = field(default_factory=dict)
    blockade: BlockadeEntry | bool = False
    event: tuple[TimedEvent, ...] = ()
    deploys_first: Side = "west"
    points: int | None = None
    squads: int | None = None
    squad: dict[str, SquadType] = field(default_factory=dict)
    armies: dict[Side, str] = field(default_factory=dict)
    unit: tuple[PlacedEntry, ...] = ()
    turn: int = 1
    side: Literal["west", "east"] = "west"

    def scenario(self) -> Scenario:
        table, blockade = self.table, self.blockade
        return Scenario(
            name=self.name,
            about=self.about,
            rules=self.rules,
            table=Table(
                width=table.width,
                depth=table.depth,
                west_zone=self.zones.west.rect,
                east_zone=self.zones.east.rect,
                lava=tuple(area.rect for area in table.lava),
                walls=tuple(area.rect for area in table.walls),
                bridges=tuple(area.rect for area in table.bridges),
            ),
            victory=self.victory,
            house=self.house,
            blockade=Blockade(area=blockade.rect, armour=blockade.armour, side=blockade.side)
            if isinstance(blockade, BlockadeEntry)
            else None,
            events=self.event,
            deploys_first=self.deploys_first,
            points=self.points,
            squads=self.squads,
            squad_types=self.squad,
            armies=self.armies,
            units=tuple(_placed(entry) for entry in self.unit),
            turn=self.turn,
            side=self.side,
        )


def _placed(placed: PlacedEntry) -> PlacedUnit:
    entry = UnitEntry(**{name: getattr(placed, name) for name in UnitEntry.__struct_fields__})
    return PlacedUnit(
        id=placed.id, side=placed.side, entry=entry, at=placed.at, facing=placed.facing
    )
