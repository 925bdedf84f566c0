"""The options that say which game is played, and the scenario and army files that they name."""

from collections.abc import Container
from pathlib import Path
from typing import Annotated

import typer

from engine import setup
from engine.content.army_file import read_army_or_roster
from engine.content.library import bundled_file, bundled_scenario, choose_army, read_scenario
from engine.content.limits import LARGEST_UPLOAD
from engine.content.text import READ_AS_WINDOWS_1252, decode
from engine.core.army import Army
from engine.core.refusals import BadSetup
from engine.core.scenario import Scenario, read_house
from engine.core.sides import Side


def open_scenario(name: str) -> Scenario:
    """A file if there is one of that name, else a bundled scenario."""
    if (data := _file(name)) is None:
        return bundled_scenario(name)
    try:
        scenario = read_scenario(data)
    except BadSetup as fault:
        raise BadSetup(f"{name}: {fault}") from None
    warn_of_encoding(name, decode(data).warnings)
    return scenario


def open_army(name: str | None, scenario: Scenario, side: Side) -> Army:
    """A file if there is one of that name, else as `choose_army`."""
    if name is None or (data := _file(name)) is None:
        return choose_army(name, scenario, side)
    try:
        army, warnings = read_army_or_roster(data)
    except BadSetup as fault:
        raise BadSetup(f"{name}: {fault}") from None
    warn_of_encoding(name, warnings)
    return army


def warn_of_encoding(name: str, warnings: Container[str]) -> None:
    if READ_AS_WINDOWS_1252 in warnings:
        typer.echo(f"{name}: {READ_AS_WINDOWS_1252}", err=True)


def scenario_source(name: str) -> bytes:
    """The file that `open_scenario` would read."""
    data = _file(name)
    return bundled_file("scenarios", name) if data is None else data


def read_file(path: Path) -> bytes:
    """Never more than is needed to see that it is too large."""
    with path.open("rb") as file:
        return file.read(LARGEST_UPLOAD + 1)


def _file(name: str) -> bytes | None:
    path = Path(name)
    if not path.is_file() and not path.suffix and len(path.parts) == 1:
        return None
    return read_file(path)


ScenarioArgument = Annotated[str, typer.Argument(help="A bundled scenario's name, or a file.")]
ArmyOption = Annotated[
    str | None,
    typer.Option(metavar="ARMY", help="A bundled name, a file, or squads: '2 ranged, 2 tank'."),
]
HouseOption = Annotated[
    list[str] | None, typer.Option(metavar="KEY=VALUE", help="A house rule. May be repeated.")
]


def set_up(
    scenario: str, west: str | None, east: str | None, house: list[str] | None
) -> tuple[Scenario, dict[Side, Army]]:
    chosen = setup.with_house(open_scenario(scenario), read_house(" ".join(house or [])))
    names: dict[Side, str | None] = {"west": west, "east": east}
    if chosen.units and (west or east):
        raise BadSetup(f"{chosen.name} places its own units, so it takes no --west or --east.")
    return chosen, {s: open_army(name, chosen, s) for s, name in names.items() if not chosen.units}
