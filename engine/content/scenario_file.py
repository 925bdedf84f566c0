"""Reads a scenario from its TOML file, over the scenario that it extends, and writes one."""

import math
from collections.abc import Container
from typing import Annotated, Any, NamedTuple

from msgspec import UNSET, Meta, Struct, UnsetType, field, to_builtins
from msgspec.structs import asdict, replace

from engine.content.army_file import check_squad_words
from engine.content.table_checks import sound_layout
from engine.content.toml_files import write_toml
from engine.content.validation import Faults, validate
from engine.core.army import UnitEntry
from engine.core.geometry import Point, Rect
from engine.core.profiles import SquadType
from engine.core.refusals import BadSetup
from engine.core.scenario import POINTS, House, PlacedUnit, Scenario, TimedEvent
from engine.core.sides import Side
from engine.core.table import USUAL_TERRAIN, Blockade, Table, Terrain, TerrainKind
from engine.rulesets import RULE_SETS, house_keys, settled_for
from engine.timed_events import EventName
from engine.victory import PLAIN_VICTORY, AnyVictory

FIXTURES = ("lava", "walls", "bridges")
ESSENTIAL = {"rules", "table", "zones"}


class AreaEntry(Struct, frozen=True):
    x: tuple[float, float]
    y: tuple[float, float]

    @property
    def rect(self) -> Rect:
        return Rect(self.x[0], self.y[0], self.x[1], self.y[1])


class BlockadeEntry(AreaEntry, frozen=True):
    armour: int
    side: Side


class TerrainEntry(AreaEntry, frozen=True):
    kind: TerrainKind
    cover: Annotated[int, Meta(ge=2, le=6)] | UnsetType | None = UNSET
    difficult: bool | UnsetType = UNSET

    @property
    def piece(self) -> Terrain:
        given = {key: value for key, value in _shared(self, Terrain).items() if value is not UNSET}
        return replace(Terrain.usual(self.kind, self.rect), **given)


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


class EventEntry(TimedEvent, frozen=True, kw_only=True):
    does: EventName


class ScenarioFile(Struct, frozen=True, kw_only=True):
    name: str
    about: str = ""
    rules: str
    table: TableEntry
    zones: ZonesEntry
    terrain: tuple[TerrainEntry, ...] = ()
    victory: AnyVictory
    house: House = field(default_factory=dict)
    blockade: BlockadeEntry | bool = False
    event: tuple[EventEntry, ...] = ()
    deploys_first: Side = "west"
    points: int | None = None
    squads: int | None = None
    squad: dict[str, SquadType] = field(default_factory=dict)
    armies: dict[Side, str] = field(default_factory=dict)
    unit: tuple[PlacedEntry, ...] = ()
    turn: int = 1
    side: Side | None = None

    def scenario(self) -> Scenario:
        table, zones, blockade = asdict(self.table), self.zones, self.blockade
        table |= {kind: tuple(area.rect for area in table[kind]) for kind in FIXTURES}
        table["terrain"] = tuple(entry.piece for entry in self.terrain)
        converted: dict[str, Any] = {
            "table": Table(**table, west_zone=zones.west.rect, east_zone=zones.east.rect),
            "blockade": Blockade(area=blockade.rect, armour=blockade.armour, side=blockade.side)
            if isinstance(blockade, BlockadeEntry)
            else None,
            "events": tuple(TimedEvent(**asdict(event)) for event in self.event),
            "squad_types": self.squad,
            "units": tuple(_placed(entry) for entry in self.unit),
        }
        return Scenario(**_shared(self, Scenario) | converted)


class Draft(NamedTuple):
    """As much of a scenario as is sound, so that further faults can be looked for in it."""

    scenario: Scenario
    left_out: set[str]  # the file's keys that had faults


def draft_from(document: dict[str, Any], faults: Faults) -> Draft:
    """Note every fault. Raises BadSetup at once only if there is no table to go on with."""
    if "unit" in document and not {"table", "zones", "victory"} & document.keys():
        raise BadSetup(
            "It has units but no table. If it is an army, import it as one; "
            'if a scenario, give it a line such as extends = "skirmish".'
        )
    if isinstance(document.get("terrain"), str):
        faults.add("terrain", "This lists pieces. To scatter some, put this line under [house].")
        document = document | {"terrain": []}
    values, left_out = validate(document, ScenarioFile, faults)
    if "rules" in values and not _settle_house(values, faults):
        left_out.add("rules")
    if values.get("blockade") is True:
        faults.add("blockade", "There is none to keep. Give a table with x, y, armour and side.")
    if not check_squad_words(values.get("squad", {}), faults):
        left_out.add("squad")
    if left_out & ESSENTIAL:
        faults.refuse_if_any()
    stand_ins: dict[str, Any] = {"name": "The scenario", "victory": PLAIN_VICTORY}
    return Draft(sound_layout(ScenarioFile(**stand_ins | values).scenario(), faults), left_out)


def _settle_house(values: dict[str, Any], faults: Faults) -> bool:
    """Give every house rule a value. False if there is no rule set to ask."""
    with faults.at("rules"):
        house = settled_for(values["rules"], {})
        for key, value in values.get("house", {}).items():
            with faults.at("house"):
                house = settled_for(values["rules"], {**house, key: value})
        values["house"] = house
        return True
    return False


def _placed(placed: PlacedEntry) -> PlacedUnit:
    return PlacedUnit(entry=UnitEntry(**_shared(placed, UnitEntry)), **_shared(placed, PlacedUnit))


def _shared(entry: Struct, shape: type[Struct]) -> dict[str, Any]:
    return {key: value for key, value in asdict(entry).items() if key in shape.__struct_fields__}


def overlaid(base: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """A file's own keys over those of its base. Tables are merged, and all else is replaced."""
    merged = {key: value for key, value in base.items() if key != "about"}
    if (rules := str(own.get("rules")).strip().lower()) in RULE_SETS:
        # A file cannot remove a key, so house rules that its rule set lacks are not inherited.
        inherited = base.get("house", {}).items()
        merged["house"] = {key: value for key, value in inherited if key in house_keys(rules)}
    if POINTS.key in own and POINTS.key in merged.get("house", {}):
        # The base's house rule would overrule the file's own limit.
        merged["house"] = merged["house"] | {POINTS.key: own[POINTS.key]}
        own = {key: value for key, value in own.items() if key != POINTS.key}
    for key, value in own.items():
        if key == "blockade" and str(value).strip().lower() == "true" and key in base:
            continue
        both_tables = isinstance(value, dict) and isinstance(merged.get(key), dict)
        # Two kinds of victory share no keys.
        merges = both_tables and not (key == "victory" and "kind" in value)
        merged[key] = merged[key] | value if merges else value
    return merged


def without_outgrown_armies(scenario: Scenario, base: Scenario, own: Container[str]) -> Scenario:
    """The base's default armies were chosen for its limits, so they go if those no longer hold."""
    fewer_points = (scenario.points or math.inf) < (base.points or math.inf)
    if not fewer_points and (scenario.rules, scenario.squads) == (base.rules, base.squads):
        return scenario
    return replace(scenario, armies={s: army for s, army in scenario.armies.items() if s in own})


def scenario_toml(scenario: Scenario) -> str:
    """The file that it can be read back from."""
    table, blockade, document = scenario.table, scenario.blockade, to_builtins(scenario)
    for ours, theirs in (("events", "event"), ("squad_types", "squad"), ("units", "unit")):
        document[theirs] = document.pop(ours, None)
    if POINTS.key in scenario.house:
        document["points"] = None  # the house rule stands for it
    document["table"] = {"width": table.width, "depth": table.depth} | {
        kind: [_area(area) for area in areas] for kind, areas in table.fixtures.items() if areas
    }
    document["zones"] = {"west": _area(table.west_zone), "east": _area(table.east_zone)}
    document["terrain"] = [_terrain(piece) for piece in table.terrain] or None
    if blockade:
        its_own = {"armour": blockade.armour, "side": blockade.side}
        document["blockade"] = _area(blockade.area) | its_own
    for unit in document["unit"] or ():
        unit |= {"at": unit["at"] or None, **unit.pop("entry")}
    return write_toml(document)


def _area(area: Rect) -> dict[str, Any]:
    return {"x": [area.x0, area.x1], "y": [area.y0, area.y1]}


def _terrain(piece: Terrain) -> dict[str, Any]:
    cover, difficult = USUAL_TERRAIN[piece.kind]
    entry = {"kind": piece.kind, **_area(piece.area)}
    entry |= {} if piece.cover == cover else {"cover": piece.cover or "none"}
    return entry | ({} if piece.difficult == difficult else {"difficult": piece.difficult})
