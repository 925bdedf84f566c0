"""The army file format."""

from typing import Any, NamedTuple

from engine.content.documents import read_toml
from engine.content.faults import Faults
from engine.content.limits import MOST_MODELS
from engine.content.shaping import Shaper
from engine.content.text import decode, is_roster
from engine.core.army import Army, UnitEntry
from engine.core.profiles import LARGEST_UNIT
from engine.core.refusals import BadSetup
from engine.rulesets import rules_named

ONLY_IN_SCENARIOS = {"extends", "table", "zones", "victory"}


class Imported(NamedTuple):
    army: Army
    warnings: tuple[str, ...]


def read_listed(data: bytes, filename: str = "") -> Imported:
    """An army in any form that people list one in, recognised by its content."""
    if not is_roster(data):
        text, warnings = decode(data)
        return Imported(army_from(read_toml(text)), warnings)
    # Every start of the program reads TOML, and few need the parsers of ZIP and XML.
    from engine.content.roster.army import read_roster

    return Imported(*read_roster(data, filename))


def army_from(document: dict[str, Any]) -> Army:
    if keys := ONLY_IN_SCENARIOS & document.keys():
        raise BadSetup(f"It has the key “{min(keys)}”, so it is a scenario and not an army.")
    faults = Faults()
    values, _ = Shaper(faults).top(document, Army)
    if "rules" in values:
        with faults.at("rules"):
            rules_named(values["rules"])
    if values.get("unit") == ():
        faults.add("unit", "An army needs at least one unit.")
    sizes = [listed_models(entry) for entry in values.get("unit", ())]
    for number, size in enumerate(sizes, 1):
        if size > LARGEST_UNIT:
            faults.add(f"unit {number}", f"It has {size} models, and the limit is {LARGEST_UNIT}.")
    if sum(sizes) > MOST_MODELS:
        faults.add("", f"The army has {sum(sizes)} models, and the limit is {MOST_MODELS}.")
    faults.refuse_if_any()
    return Army(**values)


def listed_models(entry: UnitEntry) -> int:
    return sum(model.count for model in entry.model)
