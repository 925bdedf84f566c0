"""Scenarios and armies by name: the bundled ones, and files."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

from msgspec.structs import replace

from engine.content.army_file import read_listed
from engine.content.documents import read_toml
from engine.content.faults import Faults
from engine.content.limits import LARGEST_UPLOAD, LONGEST_NAME
from engine.content.scenario_file import SQUAD_WORD, Draft, draft_from
from engine.content.text import decode, is_roster, printable, quoted
from engine.core.army import Army, UnitEntry
from engine.core.prose import listed
from engine.core.refusals import BadSetup, did_you_mean
from engine.core.scenario import Scenario
from engine.core.sides import Side
from engine.core.state import State
from engine.opening import MOST_UNITS_A_SIDE, check_army, paraded

Shelf = Literal["scenarios", "armies"]
SQUADS_IN_A_LIST = re.compile(rf"(?:([0-9]{{1,4}})\s*(?:[x×]\s+|×)?)?({SQUAD_WORD})")


def bundled_names(shelf: Shelf) -> list[str]:
    folder = files("engine.content") / shelf
    return sorted(
        f.name.removesuffix(".toml") for f in folder.iterdir() if f.name.endswith(".toml")
    )


def bundled_file(shelf: Shelf, name: str) -> bytes:
    names = bundled_names(shelf)
    if (slug := "-".join(name.lower().split())) not in names:
        hint = did_you_mean(slug[:LONGEST_NAME], names) or f" The bundled ones are {listed(names)}."
        what = "army" if shelf == "armies" else "scenario"
        raise BadSetup(f"There is no {what} {quoted(name)}.{hint}")
    return (files("engine.content") / shelf / f"{slug}.toml").read_bytes()


@lru_cache
def bundled_scenario(name: str) -> Scenario:
    return read_scenario(bundled_file("scenarios", name))


@lru_cache
def bundled_army(name: str) -> Army:
    return read_army(bundled_file("armies", name))


def read_scenario(data: bytes) -> Scenario:
    """Every value is checked. `import_scenario` also checks that it can be played and won."""
    faults = Faults()
    draft = draft_scenario(data, faults)
    faults.refuse_if_any()
    return draft.scenario


def draft_scenario(data: bytes, faults: Faults) -> Draft:
    if is_roster(data):
        raise BadSetup("It is a ZIP, XML or JSON file, as a roster is. A scenario is TOML.")
    document = read_toml(decode(data))
    base, own_armies = document.get("extends"), document.get("armies", {})
    scenario, left_out = draft_from(_extended(document), faults)
    if base and _outgrown(bundled_scenario(base), scenario):
        kept = {side: army for side, army in scenario.armies.items() if side in own_armies}
        scenario = replace(scenario, armies=kept)
    return Draft(scenario, left_out)


def read_army(data: bytes) -> Army:
    """An army file or a roster. `import_army` also tells what a roster lost on the way."""
    return read_listed(data).army


def open_scenario(name: str) -> Scenario:
    """A file if there is one of that name, else a bundled scenario. Only for the command line."""
    data = _file(name)
    try:
        return read_scenario(data) if data is not None else bundled_scenario(name)
    except BadSetup as fault:
        raise BadSetup(f"{name}: {fault}" if data is not None else str(fault)) from None


def open_army(name: str | None, scenario: Scenario, side: Side) -> Army:
    """A file if there is one of that name, else as `choose_army`. Only for the command line."""
    if name is None or (data := _file(name)) is None:
        return choose_army(name, scenario, side)
    try:
        return read_army(data)
    except BadSetup as fault:
        raise BadSetup(f"{name}: {fault}") from None


def choose_army(choice: str | None, scenario: Scenario, side: Side) -> Army:
    """The scenario's default, a bundled army, or a list of squads such as `2 ranged, 2 tank`."""
    if choice is None:
        if side not in scenario.armies:
            raise BadSetup(f"{scenario.name} has no default army for {side}. Choose one.")
        choice = scenario.armies[side]
    takes_squads = scenario.squads or scenario.squad_types
    if not takes_squads or "-".join(choice.lower().split()) in bundled_names("armies"):
        return bundled_army(choice)
    return _squads(choice, scenario)


def armies_for(scenario: Scenario, side: Side) -> dict[str, Army]:
    """The armies that this side could take, its default first, by what `choose_army` calls them."""
    default = [scenario.armies[side]] if side in scenario.armies else []
    fitting = {}
    for name in dict.fromkeys([*default, *bundled_names("armies")]):
        try:
            army = choose_army(name, scenario, side)
            check_army(scenario, side, army)
        except BadSetup:
            continue
        fitting[name] = army
    return fitting


def armies_of_rules(rules: str) -> list[Army]:
    armies = map(bundled_army, bundled_names("armies"))
    return [army for army in armies if army.rules == rules]


def parade(army: Army, scenarios: Iterable[Scenario] = ()) -> State:
    """The army mustered outside any game, with these or the bundled scenarios' squad types."""
    known = [*scenarios, *map(bundled_scenario, bundled_names("scenarios"))]
    suitable = [replace(each, units=()) for each in known if each.rules == army.rules]
    if not suitable:
        raise BadSetup(f"No scenario is played by the {army.rules} rules.")
    types = {entry.type for entry in army.unit}
    # A scenario's own types may replace the usual ones, so take the plainest that will do.
    best = min(suitable, key=lambda s: (-len(types & s.squad_types.keys()), len(s.squad_types)))
    return paraded(best, "west", army)


def scenario_source(name: str) -> bytes:
    """The file that `open_scenario` would read. Only for the command line."""
    data = _file(name)
    return bundled_file("scenarios", name) if data is None else data


def read_file(path: Path) -> bytes:
    """Never more than is needed to see that it is too large. Only for the command line."""
    try:
        with path.open("rb") as file:
            return file.read(LARGEST_UPLOAD + 1)
    except OSError as error:
        raise BadSetup(f"{path}: {error.strerror}.") from None


def _file(name: str) -> bytes | None:
    path = Path(name)
    if not path.is_file() and not path.suffix and len(path.parts) == 1:
        return None
    return read_file(path)


def _squads(choice: str, scenario: Scenario) -> Army:
    types: list[str] = []
    for number, word in SQUADS_IN_A_LIST.findall(choice.lower()):
        plural = word not in scenario.squad_types and word[:-1] in {"tank", *scenario.squad_types}
        if word != "and":
            types += [word.removesuffix("s") if plural else word] * int(number or 1)
        if len(types) > MOST_UNITS_A_SIDE:
            raise BadSetup(f"A side takes at most {MOST_UNITS_A_SIDE} squads.")
    if not types:
        raise BadSetup(
            f"{quoted(choice)} names no squads. Write a list such as “2 ranged, 2 tank”."
        )
    name = ", ".join(f"{len(list(alike))} {word}" for word, alike in groupby(types))
    units = tuple(UnitEntry(type=word) for word in types)
    return Army(name=printable(name, LONGEST_NAME), rules=scenario.rules, unit=units)


def _outgrown(base: Scenario, scenario: Scenario) -> bool:
    """Whether the base's default armies were chosen for limits that no longer hold."""
    fewer_points = (scenario.points or math.inf) < (base.points or math.inf)
    return fewer_points or (scenario.rules, scenario.squads) != (base.rules, base.squads)


def _extended(document: dict[str, Any]) -> dict[str, Any]:
    """A file's own keys over those of the bundled scenario that it extends."""
    if "extends" not in document:
        return document
    name = document.pop("extends")
    try:
        data = bundled_file("scenarios", name if isinstance(name, str) else "")
    except BadSetup as fault:
        raise BadSetup(f"extends: {fault}") from None
    base = _extended(read_toml(decode(data)))
    base.pop("about", None)
    if document.get("blockade") in (True, "true") and "blockade" in base:
        del document["blockade"]
    for key, value in document.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        base[key] = base[key] | value if both_tables and not _replaces(key, value) else value
    return base


def _replaces(key: str, table: dict[str, Any]) -> bool:
    """Two kinds of victory share no keys."""
    return key == "victory" and "kind" in table
