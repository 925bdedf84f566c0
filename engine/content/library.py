"""Scenarios and armies by name: the bundled ones, and files."""

import re
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

from engine.content.documents import convert, read_toml
from engine.content.scenario_file import ScenarioFile
from engine.core.army import Army, UnitEntry
from engine.core.prose import listed
from engine.core.refusals import BadSetup, did_you_mean
from engine.core.scenario import Scenario
from engine.core.sides import Side
from engine.opening import check_army, with_house

Shelf = Literal["scenarios", "armies"]
LONGEST_SQUAD_LIST = 40


def bundled_names(shelf: Shelf) -> list[str]:
    folder = files("engine.content") / shelf
    return sorted(
        f.name.removesuffix(".toml") for f in folder.iterdir() if f.name.endswith(".toml")
    )


def bundled_file(shelf: Shelf, name: str) -> bytes:
    names = bundled_names(shelf)
    if (slug := "-".join(name.lower().split())) not in names:
        hint = did_you_mean(slug, names) or f" The bundled ones are {listed(names)}."
        raise BadSetup(f"There is no {'army' if shelf == 'armies' else 'scenario'} “{name}”.{hint}")
    return (files("engine.content") / shelf / f"{slug}.toml").read_bytes()


@cache
def bundled_scenario(name: str) -> Scenario:
    return read_scenario(bundled_file("scenarios", name))


@cache
def bundled_army(name: str) -> Army:
    return read_army(bundled_file("armies", name))


def read_scenario(data: bytes) -> Scenario:
    return with_house(convert(_extended(read_toml(data)), ScenarioFile).scenario(), {})


def read_army(data: bytes) -> Army:
    return convert(read_toml(data), Army)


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
        return bundled_army(scenario.armies[side])
    if scenario.squads is None or "-".join(choice.lower().split()) in bundled_names("armies"):
        return bundled_army(choice)
    types = [
        name.removesuffix("s") if name.endswith("tanks") else name
        for number, name in re.findall(
            r"(?:([0-9]{1,2})\s*[x×]?\s*)?([^\W\d][\w-]*)", choice.lower()
        )
        for _ in range(int(number or 1))
        if name != "and"
    ]
    units = tuple(UnitEntry(type=name) for name in types[:LONGEST_SQUAD_LIST])
    return Army(name=", ".join(types), rules=scenario.rules, unit=units)


def armies_for(scenario: Scenario, side: Side) -> dict[str, Army]:
    """The bundled armies that this side could take, its default first."""
    fitting = {}
    for name in sorted(bundled_names("armies"), key=lambda name: name != scenario.armies.get(side)):
        try:
            check_army(scenario, side, bundled_army(name))
        except BadSetup:
            continue
        fitting[name] = bundled_army(name)
    return fitting


def _file(name: str) -> bytes | None:
    path = Path(name)
    if not path.is_file() and not path.suffix and len(path.parts) == 1:
        return None
    try:
        return path.read_bytes()
    except OSError as error:
        raise BadSetup(f"{name}: {error.strerror}.") from None


def _extended(document: dict[str, Any]) -> dict[str, Any]:
    """A file's own keys over those of the bundled scenario that it extends."""
    if "extends" not in document:
        return document
    base = _extended(read_toml(bundled_file("scenarios", str(document.pop("extends")))))
    base.pop("about", None)
    if document.get("blockade") is True:
        del document["blockade"]
    for key, value in document.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        base[key] = base[key] | value if both_tables and key != "victory" else value
    return base
