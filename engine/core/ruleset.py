"""What the referee asks of a rule set."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from msgspec import StructMeta

from engine.core.army import Army, UnitEntry
from engine.core.declarations import Decision, OrderRule, by_name, declared_in
from engine.core.odds import Budget, Odds
from engine.core.options import Option
from engine.core.orders import Attack, Order, Travel, UnitOrder
from engine.core.parts import Ledger, Part
from engine.core.play import Play
from engine.core.refusals import Illegal
from engine.core.scenario import HouseRule, Scenario
from engine.core.scene import Reach
from engine.core.sides import Side
from engine.core.state import State
from engine.core.units import Unit


class Vocabulary(NamedTuple):
    """A rule book's own words for what every game has."""

    model: str
    unit: str
    attack: str


class MovesLeft(NamedTuple):
    """A limit on how many more units may move in this turn."""

    units: int
    words: str


class RuleSet(ABC):
    """The referee itself sees to whose turn it is, placing units, timed events and victory."""

    house_rules: tuple[HouseRule, ...]  # among them `turns`, the length of the game
    vocabulary: Vocabulary

    def __init__(self, package: str) -> None:
        """Gather the orders, decisions and stored parts that the package's modules declare."""
        values = list(declared_in(package))
        self.decisions = by_name((each.name, each) for each in values if isinstance(each, Decision))
        answers = [answer for each in self.decisions.values() for answer in each.answers]
        self.orders: dict[type[Order], OrderRule[Any]] = by_name(
            (each.kind, each) for each in (*values, *answers) if isinstance(each, OrderRule)
        )
        self.standing_orders = [each.standing for each in self.decisions.values() if each.standing]
        self.presumed = {each.key: each.presumed for each in self.standing_orders if each.presumed}
        classes = dict.fromkeys(each for each in values if isinstance(each, StructMeta))
        self.parts: list[type[Part]] = [
            each
            for each in classes
            if issubclass(each, Part) and each.__module__.startswith(package)
        ]

    def carry_out(self, play: Play, order: Order) -> None:
        """Carry out an order to a unit, or the answer to the pending decision.

        The referee has checked who is speaking, and that an answer fits the decision.
        """
        if type(order) not in self.orders:
            raise Illegal(self.no_such_order(order))
        self.orders[type(order)].carry_out(play, order)

    def options(self, state: State) -> Iterable[Option]:
        """All that `carry_out` would accept now, with no decision pending."""
        for rule in self.orders.values():
            if rule.kind.while_deploying or not state.deploying:
                yield from rule.options(state)

    def knows(self, unit: Unit, order: Order) -> bool:
        """Whether these rules have such an order for such a unit at all, wherever it may stand."""
        return type(order) in self.orders

    def boardings(self, state: State) -> list[UnitOrder]:
        """The orders that would each spare a unit its room in the deployment zone."""
        return []

    def verb_of(self, order: Order) -> str:
        """The rule book's word for an order, which is not always the one that is typed."""
        return self.vocabulary.attack if isinstance(order, Attack) else order.spoken

    def moves_left(self, state: State) -> MovesLeft | None:
        return None

    def farthest(self, state: State, unit: Unit, order: Travel) -> float:
        """How far such an order could take a unit, with the best of dice."""
        return max(model.profile.move for model in state.party_models(unit))

    @abstractmethod
    def no_such_order(self, order: Order) -> str:
        """The refusal of an order that only other rules have."""

    @abstractmethod
    def check_army(self, scenario: Scenario, side: Side, army: Army) -> None:
        """Raise BadSetup if the side cannot take this army."""

    @abstractmethod
    def muster(self, scenario: Scenario, entry: UnitEntry, number: int, side: Side) -> Unit:
        """An entry as a unit at full strength, off the table. Raises BadSetup.

        The caller sets its facing, and `joined` and `inside` from `joins` and `rides`.
        """

    @abstractmethod
    def price(self, unit: Unit) -> int:
        """What a unit at full strength costs by the formula."""

    def army_price(self, units: Sequence[Unit]) -> int:
        return sum(map(self.price, units))

    @abstractmethod
    def price_warning(self, army: Army, price: int) -> str:
        """A sentence, if the army claims far less than this price of it."""

    @abstractmethod
    def new_ledger(self, scenario: Scenario, units: Iterable[Unit]) -> Ledger: ...

    @abstractmethod
    def begin_turn(self, play: Play) -> None:
        """What happens by itself when the turn has passed to `state.side`."""

    @abstractmethod
    def end_turn(self, play: Play) -> None:
        """What happens at `end`, before timed events. It asks for no decision."""

    @abstractmethod
    def odds(self, state: State, order: Order, budget: Budget | None = None) -> Odds:
        """The chances of an order of `state.side`, or of an answer. Raises Illegal.

        A unit that has acted, or is out of reach, still gets odds, with a note on what is assumed.
        Odds that are dear are sampled, unless there is a budget: then they raise TooCostly.
        """

    @abstractmethod
    def describe(self, state: State, unit: Unit) -> list[str]:
        """A unit's profile, in lines of plain text."""

    @abstractmethod
    def reach(self, state: State, unit: Unit) -> list[Reach]:
        """How far it moves and attacks."""

    def guns_of_one_use(self, state: State, unit: Unit) -> list[str]:
        """Those that it fires only when an attack names them, by the words that do."""
        return []

    @abstractmethod
    def threats(self, state: State, unit: Unit) -> dict[str, float]:
        """Each way of attacking, with the widest gap that it could cover in its next turn."""

    @abstractmethod
    def warnings(self, state: State) -> list[str]:
        """What the side whose turn it is should know before it ends the turn."""

    @abstractmethod
    def a_move_from_attacking(self, state: State) -> Iterable[str]:
        """The titles of its units that could attack only after a move. The moves are tried out."""
