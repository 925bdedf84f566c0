"""What the referee asks of a rule set."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from engine.core.army import Army, UnitEntry
from engine.core.house import HouseRule
from engine.core.odds import Odds
from engine.core.options import Option
from engine.core.orders import Order, StandingKey
from engine.core.parts import Part
from engine.core.play import Play
from engine.core.scenario import Scenario
from engine.core.scene import Reach
from engine.core.sides import Side
from engine.core.standing import Standing
from engine.core.state import State
from engine.core.units import Unit


class Vocabulary(NamedTuple):
    """A rule book's own words for what every game has."""

    model: str
    unit: str
    attack: str


class RuleSet(Protocol):
    """The referee itself sees to whose turn it is, placing units, timed events and victory."""

    @property
    def house_rules(self) -> tuple[HouseRule, ...]:
        """Among them `turns`, the length of the game."""

    @property
    def standing_keys(self) -> tuple[StandingKey, ...]:
        """The standing orders that answer its decisions."""

    @property
    def vocabulary(self) -> Vocabulary: ...

    @property
    def parts(self) -> tuple[type[Part], ...]: ...

    def check_army(self, scenario: Scenario, side: Side, army: Army) -> None:
        """Raise BadSetup if the side cannot take this army."""

    def muster(self, scenario: Scenario, entry: UnitEntry, number: int, side: Side) -> Unit:
        """An entry as a unit at full strength, off the table. Raises BadSetup.

        The caller sets its facing, and `joined` and `inside` from `joins` and `rides`.
        """

    def new_ledger(self, scenario: Scenario, units: Iterable[Unit]) -> Part: ...

    def begin_turn(self, play: Play) -> None:
        """What happens by itself when the turn has passed to `state.side`."""

    def end_turn(self, play: Play) -> None:
        """What happens at `end`, before timed events. It asks for no decision."""

    def carry_out(self, play: Play, order: Order) -> None:
        """Carry out an order to a unit, or the answer to the pending decision.

        The referee has checked who is speaking, and that an answer fits the decision. During
        deployment this gets every order to a unit except `deploy`. Raises Illegal, always
        before a die is rolled.
        """

    def options(self, state: State) -> Iterable[Option]:
        """All that `carry_out` would accept now."""

    def knows(self, unit: Unit, order: Order) -> bool:
        """Whether these rules have such an order for such a unit at all, wherever it may stand."""

    def standing_answer(self, state: State, standing: Standing) -> Order | None:
        """What these standing orders answer to the pending decision, if anything."""

    def odds(self, state: State, order: Order) -> Odds:
        """The chances of an order of `state.side`, or of an answer. Raises Illegal.

        A unit that has acted, or is out of reach, still gets odds, with a note on what is assumed.
        """

    def describe(self, state: State, unit: Unit) -> list[str]:
        """A unit's profile, in lines of plain text."""

    def reach(self, state: State, unit: Unit) -> list[Reach]:
        """How far it moves and attacks."""

    def warnings(self, state: State) -> list[str]:
        """What the side whose turn it is should know before it ends the turn."""

    def a_move_from_attacking(self, state: State) -> Iterable[str]:
        """The titles of its units that could attack only after a move. The moves are tried out."""
