"""The whole of a game at one moment. It is stored, so a new field needs a default."""

import functools
from collections.abc import Callable
from typing import TypeVar, cast

from msgspec import Struct, field

from engine.core.effects import Proposal
from engine.core.geometry import Point, Rect
from engine.core.orders import Order
from engine.core.parts import Ledger, Part
from engine.core.prose import listed
from engine.core.refusals import Gone, Illegal
from engine.core.scenario import Scenario
from engine.core.sides import SIDES, Side, Speaker, Waiting, Winner
from engine.core.table import Blockade, Table
from engine.core.units import Model, ModelKey, Unit

# A side's standing orders by key, where they are not the default. Those of single units are under
# the key with `_of`, as in {"defence": "best", "defence_of": {3: "parry"}}.
Standing = dict[str, str | dict[int, str]]
Value = TypeVar("Value")


class Pending(Struct, frozen=True):
    """A decision that the game is waiting for, and the step that it interrupted."""

    who: Speaker
    decision: str
    question: str  # a sentence for whoever must decide
    step: Part
    status: str = ""  # its words for the top of a picture


class Queued(Struct, frozen=True):
    order: Order
    source: str = ""  # whatever queued it, so that a later refusal can be traced back


class Instructions(Struct, frozen=True, omit_defaults=True):
    """What only one side may know."""

    standing: Standing = field(default_factory=dict)
    queue: tuple[Queued, ...] = ()


class Luck(Struct, frozen=True, array_like=True):
    """How many of a side's dice passed, beside how many should have."""

    dice: int = 0
    passed: int = 0
    expected: float = 0


class Result(Struct, frozen=True):
    winner: Winner
    reason: str


class State(Struct, frozen=True, kw_only=True, omit_defaults=True, dict=True):
    scenario: Scenario
    units: dict[int, Unit]  # destroyed ones too
    ledger: Ledger
    turn: int  # 0 during deployment
    side: Side
    last_turn: int
    number: int = 0  # of the last order; none is used twice
    blockade: Blockade | None = None
    pending: Pending | None = None
    result: Result | None = None
    draw_offer: Side | None = None
    draw_offered_in: dict[Side, int] = field(default_factory=dict)
    luck: dict[Side, Luck] = field(default_factory=lambda: dict.fromkeys(SIDES, Luck()))
    private: dict[Side, Instructions] = field(
        default_factory=lambda: dict.fromkeys(SIDES, Instructions())
    )
    proposal: Proposal | None = None
    asides: int = 0  # how many of the latest orders, such as free dice, left the table alone
    rationed: dict[str, int] = field(default_factory=dict)  # as in {"2 west proposal": 1}

    def is_at(self, moment: int) -> bool:
        """Whether the game stands as it did after the order with that number."""
        return self.number - self.asides <= moment <= self.number

    @property
    def table(self) -> Table:
        return self.scenario.table

    @property
    def barriers(self) -> list[Rect]:
        """What stops both moves and lines: the walls, and the blockade while it stands."""
        return [*self.table.blocks_lines, *([self.blockade.area] if self.blockade else [])]

    @property
    def impassable(self) -> list[Rect]:
        """What stops a move: the table's terrain, and the blockade while it stands."""
        return [*self.table.blocks_moves, *([self.blockade.area] if self.blockade else [])]

    @property
    def deploying(self) -> bool:
        return self.turn == 0

    @property
    def waiting(self) -> Waiting | None:
        if self.result:
            return None
        if self.pending:
            return Waiting(self.pending.who, self.pending.decision)
        return Waiting(self.side, "deploy" if self.deploying else "orders")

    @property
    def asks(self) -> str:
        """The pending decision in the words of a picture."""
        return self.pending.status if self.pending else ""

    def living(self, side: Side | None = None) -> list[Unit]:
        return [unit for unit in self.units.values() if unit.models and side in (None, unit.side)]

    def on_table(self, side: Side | None = None) -> list[Unit]:
        return [unit for unit in self.living(side) if unit.on_table]

    def models_left(self, side: Side) -> int:
        return sum(len(unit.models) for unit in self.living(side))

    def model(self, key: ModelKey) -> Model | None:
        """The model as it is now, if it still lives."""
        return next((m for m in self.units[key[0]].models if m.number == key[1]), None)

    def party(self, unit: Unit) -> list[Unit]:
        """A unit, then the characters that have joined it."""
        return [self.units[unit.id], *(u for u in self.living() if u.joined == unit.id)]

    def party_models(self, unit: Unit) -> list[Model]:
        return [model for member in self.party(unit) for model in member.models]

    def party_places(self, unit: Unit) -> list[Point]:
        """Where a unit's models stand, with all who share its party, even if it has joined one."""
        leader = unit.joined or unit.id
        party = [each for each in self.units.values() if (each.joined or each.id) == leader]
        return [model.place for each in party for model in each.models if model.place]

    def unit(self, number: int) -> Unit:
        """The living unit that an order names."""
        if number not in self.units:
            numbers = listed(unit.id for unit in self.living())
            raise Illegal(f"There is no unit {number}. The units are {numbers}.")
        if not self.units[number].models:
            raise Gone(f"Unit {number} has been destroyed.")
        return self.units[number]

    def own(self, number: int) -> Unit:
        """A unit of the side whose turn it is."""
        if number in self.units and self.units[number].side != self.side:
            numbers = listed(unit.id for unit in self.living(self.side))
            raise Illegal(f"Unit {number} is the enemy's. Yours are {numbers}.")
        return self.unit(number)

    def enemy(self, number: int) -> Unit:
        """A unit of the other side."""
        if number in self.units and self.units[number].side == self.side:
            numbers = listed(unit.id for unit in self.living() if unit.side != self.side)
            raise Illegal(f"Unit {number} is your own. The enemy's are {numbers}.")
        return self.unit(number)


def once_for_each_state(function: Callable[[State], Value]) -> Callable[[State], Value]:
    """A state is immutable, so it can keep what was worked out from it, by the function's name."""

    @functools.wraps(function)
    def kept(state: State) -> Value:
        if function.__name__ not in (known := vars(state)):
            known[function.__name__] = function(state)
        return cast(Value, known[function.__name__])

    return kept
