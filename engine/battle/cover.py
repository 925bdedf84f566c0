"""Cover: the save against shooting that a unit has from the ground that it stands on."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.core.geometry import Point, Rect
from engine.core.profiles import Weapon
from engine.core.scenario import Scenario
from engine.core.state import State
from engine.core.units import Unit

PARAPETS = 4


class Shelter(NamedTuple):
    """Ground that covers a model whose centre is on it."""

    area: Rect
    save: int


def shelters(scenario: Scenario) -> list[Shelter]:
    return [Shelter(bridge, PARAPETS) for bridge in scenario.table.bridges if scenario.parapets]


def cover_at(state: State, centres: Sequence[Point]) -> int | None:
    """The cover save of a unit whose models stood there: the best that half of them have."""
    ground = shelters(state.scenario)
    for save in sorted({shelter.save for shelter in ground}):
        areas = [shelter.area for shelter in ground if shelter.save <= save]
        covered = sum(any(area.holds(centre) for area in areas) for centre in centres)
        if covered and 2 * covered >= len(centres):
            return save
    return None


def cover_of(state: State, unit: Unit) -> int | None:
    """The cover save of a unit where it stands, counted with the characters that have joined it."""
    leader = unit if unit.joined is None else state.units[unit.joined]
    return cover_at(state, [model.place for model in state.party_models(leader) if model.place])


def cover_against(weapon: Weapon, cover: int | None) -> int | None:
    """AP does not remove cover, but flames ignore it."""
    return None if "flame" in weapon.traits else cover
