"""Casualties: the order in which the referee removes them, and how many there have been."""

from collections.abc import Sequence

from engine.core.measuring import least_gap
from engine.core.sides import Side
from engine.core.special_rules import CHARACTER
from engine.core.state import State
from engine.core.units import Model


def casualty_order(
    state: State, models: Sequence[Model], attackers: Sequence[Model]
) -> list[Model]:
    """As an owner would choose.

    An already wounded model first; then plain models before those with better gear, and
    characters last; among equals the farthest from the attackers, then the one listed last.
    """

    def rank(listed: tuple[int, Model]) -> tuple[bool, bool, int, float, int]:
        place, model = listed
        character = state.units[model.unit].has(CHARACTER)
        distance = round(least_gap([model], attackers), 6) if attackers and model.place else 0
        return (model.wounds == model.profile.w, character, model.profile.gear, -distance, -place)

    return [model for _, model in sorted(enumerate(models), key=rank)]


def models_left(state: State, side: Side) -> int:
    return sum(len(unit.models) for unit in state.living(side))


def models_lost(before: State, after: State, side: Side) -> int:
    return models_left(before, side) - models_left(after, side)
