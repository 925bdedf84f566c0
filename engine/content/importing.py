"""Armies and scenarios from bytes that somebody sent. Nothing here opens a file."""

from typing import NamedTuple

from engine.content.library import read_army, read_scenario
from engine.core.army import Army
from engine.core.scenario import Scenario

LARGEST_UPLOAD = 8 * 1024 * 1024


class Imported(NamedTuple):
    army: Army
    warnings: tuple[str, ...]


def import_army(data: bytes, filename: str = "") -> Imported:
    return Imported(read_army(data), ())


def import_scenario(data: bytes) -> Scenario:
    return read_scenario(data)
