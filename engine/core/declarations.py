"""How a rule's module declares its orders and decisions, and how they are gathered.

A module assigns an `OrderRule` or a `Decision` to a name of its own. Nothing else lists them.
"""

import importlib
import pkgutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from engine.core.options import Option
from engine.core.orders import Order
from engine.core.parts import Part
from engine.core.play import Play
from engine.core.sides import Speaker
from engine.core.standing import StandingOrder
from engine.core.state import Pending, State
from engine.core.words import Verb

Given = TypeVar("Given", bound=Order)
Name = TypeVar("Name")
Value = TypeVar("Value")


class Adjustment(NamedTuple):
    """One way in which a previewed order can be changed before it is confirmed."""

    title: str
    variants: list[tuple[Order, str]]


@dataclass(frozen=True, eq=False)
class OrderRule(Generic[Given]):
    """One kind of order: what carries it out, how it is typed, and when it is offered."""

    kind: type[Given]
    carry_out: Callable[[Play, Given], None]  # raises Illegal, always before a die is rolled
    verbs: Iterable[Verb] = ()  # none for an order that every game has
    _: KW_ONLY
    options: Callable[[State], Iterable[Option]] = lambda _: ()  # all that it would accept now
    adjustments: Callable[[State, Given], Iterable[Adjustment]] = lambda *_: ()
    hint: str = ""  # for a player's first game, when the order is first on offer


@dataclass(frozen=True, eq=False, kw_only=True)
class Decision:
    """Something that play stops for, until one of its answers is given."""

    name: str  # stored, and shown by `--json`
    waiting: str  # follows "Waiting for Mara": "to aim a fling"
    status: str  # at the top of a picture: "{} aims a fling"
    answers: tuple[OrderRule[Any], ...]
    options: Callable[[State], Iterable[Option]]  # its buttons; the computer takes the usual one
    standing: StandingOrder | None = None
    default: Order | None = None  # when time runs out, if it has no standing order
    hint: str = ""  # for a player's first game
    shows_odds: bool = False  # its post has a button for the odds of its first answer
    # The story of each result that has been put forward so far, by its name on a ballot.
    put_forward: Callable[[State], Mapping[str, str]] = lambda _: {}

    def __post_init__(self) -> None:
        if not (self.standing or self.default):
            raise TypeError(f"The decision {self.name} needs a standing order or a default.")

    def ask(self, play: Play, who: Speaker, question: str, step: Part) -> None:
        """Stop play. `step` holds whatever the answer will need in order to go on."""
        play.update(pending=Pending(who, self.name, question, step, self.status))

    def out_of_time(self, state: State) -> Order:
        order = self.standing
        answer = order.answer(state, order.out_of_time or order.quick) if order else self.default
        assert answer is not None, f"{self.name} has no answer for a player who is out of time"
        return answer


def declared_in(package: str) -> Iterator[object]:
    """Every top-level value of a package's modules, in the order of their paths."""
    for found in pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}."):
        yield from list(vars(importlib.import_module(found.name)).values())


def by_name(named: Iterable[tuple[Name, Value]]) -> dict[Name, Value]:
    """A table in which one declaration cannot silently take the place of another."""
    table: dict[Name, Value] = {}
    for name, value in named:
        if table.setdefault(name, value) is not value:
            raise TypeError(f"{name} is declared twice.")
    return table
