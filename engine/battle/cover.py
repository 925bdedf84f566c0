"""Cover: the save against shooting that a unit has from the ground that it stands on."""

from collections.abc import Sequence

from engine.core.geometry import Point
from engine.core.state import State
from engine.core.table import best_cover
from engine.core.units import Unit


def cover_at(state: State, centres: Sequence[Point]) -> int | None:
    """The cover save that a unit would have if its models stood there."""
    return best_cover(state.scenario.shelters, centres)


def cover_of(state: State, unit: Unit) -> int | None:
    """The cover save of a unit where it stands, counted with the characters that have joined it."""
    return cover_at(state, state.party_places(unit))
