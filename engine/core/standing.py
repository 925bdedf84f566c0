"""Standing orders: a side's answers to decisions, given ahead of time."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from engine.core.orders import Order, SetStanding
from engine.core.state import Standing, State

ASK = "ask"


class Presumed(NamedTuple):
    """What a game by post starts a player with, if they have set no defaults of their own."""

    value: str
    notice: str  # for the game's first post
    opt_out: str  # the label of its button, which sets `ask`


@dataclass(frozen=True, kw_only=True)
class StandingOrder:
    """How one decision can be answered ahead of time, as in `standing defence best`."""

    key: str  # stored
    title: str  # "When attacked"
    about: str  # of its option in the command
    choices: Mapping[str, str]  # each value with its words; `ask` is among them
    answer: Callable[[State, str], Order | None]  # for a value other than `ask`; None asks too
    quick: str  # what a quick game starts with
    out_of_time: str = ""  # if `quick` might not answer
    default: str = ASK
    presumed: Presumed | None = None
    unit_of: Callable[[State], int] | None = None  # whose decision it is, if units may differ

    def answer_from(self, state: State, standing: Standing) -> Order | None:
        value = self.value(standing)
        if self.unit_of:
            value = self._by_unit(standing).get(self.unit_of(state), value)
        return None if value == ASK else self.answer(state, value)

    def value(self, standing: Standing) -> str:
        return str(standing.get(self.key, self.default))

    def in_force(self, standing: Standing) -> list[SetStanding]:
        """The side's order, then those of the units that have their own."""
        units = sorted(self._by_unit(standing).items())
        own = (SetStanding(self.key, value, unit) for unit, value in units)
        return [SetStanding(self.key, self.value(standing)), *own]

    def changed(self, standing: Standing, order: SetStanding) -> Standing:
        if order.unit is not None:
            by_unit = self._by_unit(standing) | {order.unit: order.value}
            return standing | {f"{self.key}_of": by_unit}
        others = {key: value for key, value in standing.items() if key != self.key}
        return others if order.value == self.default else others | {self.key: order.value}

    def _by_unit(self, standing: Standing) -> dict[int, str]:
        values = standing.get(f"{self.key}_of")
        return values if isinstance(values, dict) else {}


def without_units(standing: Standing, units: Collection[int]) -> Standing:
    """These units go back to their side's standing orders."""
    kept: Standing = {}
    for key, value in standing.items():
        if isinstance(value, dict):
            value = {unit: each for unit, each in value.items() if unit not in units}
        if value:
            kept[key] = value
    return kept
