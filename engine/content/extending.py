"""What a scenario inherits from the one that it extends."""

import math
from collections.abc import Container
from typing import Any

from msgspec.structs import replace

from engine.core.scenario import Scenario
from engine.rulesets import RULE_SETS, house_keys


def overlaid(base: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """A file's own keys over those of its base. Tables are merged, and all else is replaced."""
    merged = {key: value for key, value in base.items() if key != "about"}
    if (rules := str(own.get("rules")).strip().lower()) in RULE_SETS:
        # A file cannot remove a key, so house rules that its rule set lacks are not inherited.
        inherited = base.get("house", {}).items()
        merged["house"] = {key: value for key, value in inherited if key in house_keys(rules)}
    for key, value in own.items():
        if key == "blockade" and str(value).strip().lower() == "true" and key in base:
            continue
        both_tables = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = merged[key] | value if both_tables and not _replaces(key, value) else value
    return merged


def without_outgrown_armies(scenario: Scenario, base: Scenario, own: Container[str]) -> Scenario:
    """The base's default armies were chosen for its limits, so they go if those no longer hold."""
    fewer_points = (scenario.points or math.inf) < (base.points or math.inf)
    if not fewer_points and (scenario.rules, scenario.squads) == (base.rules, base.squads):
        return scenario
    return replace(scenario, armies={s: army for s, army in scenario.armies.items() if s in own})


def _replaces(key: str, table: dict[str, Any]) -> bool:
    """Two kinds of victory share no keys."""
    return key == "victory" and "kind" in table
