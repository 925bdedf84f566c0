"""Scenarios and armies as the command line names them: by a file, or else by a bundled name."""

from pathlib import Path

from engine.content.library import (
    bundled_file,
    bundled_scenario,
    choose_army,
    read_army,
    read_scenario,
)
from engine.content.limits import LARGEST_UPLOAD
from engine.core.army import Army
from engine.core.refusals import BadSetup
from engine.core.scenario import Scenario
from engine.core.sides import Side


def open_scenario(name: str) -> Scenario:
    """A file if there is one of that name, else a bundled scenario."""
    data = _file(name)
    try:
        return read_scenario(data) if data is not None else bundled_scenario(name)
    except BadSetup as fault:
        raise BadSetup(f"{name}: {fault}" if data is not None else str(fault)) from None


def open_army(name: str | None, scenario: Scenario, side: Side) -> Army:
    """A file if there is one of that name, else as `choose_army`."""
    if name is None or (data := _file(name)) is None:
        return choose_army(name, scenario, side)
    try:
        return read_army(data)
    except BadSetup as fault:
        raise BadSetup(f"{name}: {fault}") from None


def scenario_source(name: str) -> bytes:
    """The file that `open_scenario` would read."""
    data = _file(name)
    return bundled_file("scenarios", name) if data is None else data


def read_file(path: Path) -> bytes:
    """Never more than is needed to see that it is too large."""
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
