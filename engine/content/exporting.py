"""Writes armies and scenarios as the files that they can be read back from."""

from typing import Any

import msgspec
import tomli_w

from engine.content.toml_reading import FORMAT
from engine.core.army import Army
from engine.core.geometry import Rect
from engine.core.scenario import PlacedUnit, Scenario


def army_toml(army: Army) -> str:
    return _toml(msgspec.to_builtins(army))


def scenario_toml(scenario: Scenario) -> str:
    table, blockade = scenario.table, scenario.blockade
    document = msgspec.to_builtins(scenario)
    for ours, theirs in (("events", "event"), ("squad_types", "squad"), ("units", "unit")):
        if ours in document:
            document[theirs] = document.pop(ours)
    document["table"] = {"width": table.width, "depth": table.depth} | {
        kind: [_area(area) for area in areas] for kind, areas in table.terrain.items() if areas
    }
    document["zones"] = {"west": _area(table.west_zone), "east": _area(table.east_zone)}
    if blockade:
        its_own = {"armour": blockade.armour, "side": blockade.side}
        document["blockade"] = _area(blockade.area) | its_own
    if scenario.units:
        document["unit"] = [_placed(unit) for unit in scenario.units]
    return _toml(document)


def _area(area: Rect) -> dict[str, Any]:
    return {"x": [area.x0, area.x1], "y": [area.y0, area.y1]}


def _placed(unit: PlacedUnit) -> dict[str, Any]:
    place = {"id": unit.id, "side": unit.side, "at": unit.at or None, "facing": unit.facing}
    given = {key: value for key, value in place.items() if value is not None}
    return {**msgspec.to_builtins(given), **msgspec.to_builtins(unit.entry)}


def _toml(document: dict[str, Any]) -> str:
    return tomli_w.dumps({"format": FORMAT, **_whole(document)})


def _whole(value: Any) -> Any:
    """People write 6, not 6.0, and TOML has no None."""
    match value:
        case dict():
            return {key: _whole(item) for key, item in value.items() if item is not None}
        case list() | tuple():
            return [_whole(item) for item in value]
        case float() if value.is_integer():
            return int(value)
    return value
