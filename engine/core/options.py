"""One thing that may be done now, named for people."""

from collections.abc import Callable

from msgspec import Struct

from engine.core.measuring import gap_to_area, least_gap
from engine.core.orders import Order, Target
from engine.core.prose import inches_over
from engine.core.refusals import Illegal
from engine.core.state import State
from engine.core.units import Unit


class Option(Struct, frozen=True):
    """A legal order. One that needs a destination leaves it empty, for the player to fill in."""

    order: Order
    label: str  # of its target if it has one, else of its unit, else of itself
    note: str = ""  # what it means, or what it is likely to do
    usual: bool = False
    story: str = ""  # the words of the player whose result it is


def allowed(check: Callable[..., object], *arguments: object) -> bool:
    """Whether a rule's own check passes, so that options restate no rule."""
    try:
        check(*arguments)
    except Illegal:
        return False
    return True


def unit_label(state: State, unit: Unit) -> str:
    square = f" · {state.table.square_at(unit.centre)}" if unit.on_table else ""
    return _strength(unit) + square


def target_label(state: State, unit: Unit, target: Target) -> str:
    """As in `12 · Melee, 4 left · 3.5" away`."""
    ours = state.party_models(unit)
    if target == "blockade":
        assert state.blockade
        area = state.blockade.area
        return label_at(state, target, min(gap_to_area(model, area) for model in ours))
    enemy = state.units[target]
    if not (unit.on_table and enemy.on_table):
        return unit_label(state, enemy)
    return label_at(state, target, least_gap(ours, state.party_models(enemy)))


def label_at(state: State, target: Target, gap: float) -> str:
    """The same, for a gap that has been measured already."""
    if target == "blockade":
        assert state.blockade
        return f"Blockade, armour {state.blockade.armour} · {inches_over(gap)} away"
    return f"{_strength(state.units[target])} · {inches_over(gap)} away"


def _strength(unit: Unit) -> str:
    left = f", {len(unit.models)} left" if unit.size > 1 else ""
    return f"{unit.id} · {unit.name}{left}"
