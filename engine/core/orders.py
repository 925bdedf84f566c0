"""The orders that every game has, and the bases of those that a rule set adds.

`str(order)` is its notation, which `engine.notation` reads back.
"""

import re
from typing import ClassVar, Literal, get_args

from msgspec import Struct

from engine.core.geometry import Direction, Point
from engine.core.parts import Part
from engine.core.sides import Winner

Target = int | Literal["blockade"]
Formation = Literal["line", "column", "block", "loose"]
FORMATIONS: tuple[Formation, ...] = get_args(Formation)

DOUBLE, SINGLE = '["“”„«»]', "['‘’]"


class Phrase(Struct, frozen=True, tag="Phrase", omit_defaults=True):
    """Part of the notation: a verb, then its fields in order, leaving out the empty ones."""

    verb: ClassVar[str] = ""

    def __str__(self) -> str:
        fields = (_written(name, getattr(self, name)) for name in self.__struct_fields__)
        return " ".join(filter(None, (self.verb, *fields)))


class Order(Part):
    """An order of any rule set. It is no struct, so that a stored field can hold any of them."""

    __slots__ = ()

    verb: ClassVar[str]
    while_deploying: ClassVar[bool] = False  # it may be given before the first turn
    repeatable: ClassVar[bool] = False  # the very same order may be queued twice
    irrevocable: ClassVar[bool] = False  # it cannot be undone, even if it rolled no dice
    aside: ClassVar[bool] = False  # it leaves the table, and so controls, clocks and undo, alone

    @property
    def spoken(self) -> str:
        """The verb as a sentence has it."""
        return self.verb


class BaseOrder(Phrase, Order, frozen=True, tag="BaseOrder"):
    """What each order's class derives from."""


class UnitOrder(BaseOrder, frozen=True, tag="UnitOrder"):
    """An order to one unit."""

    unit: int


class Pairing(UnitOrder, frozen=True, tag="Pairing"):
    """An order to one unit that names another of its own side."""

    target: int


class Answer(BaseOrder, frozen=True, tag="Answer"):
    """An order that answers a pending decision."""

    usual_label: ClassVar[str] = "{}"  # of its button, when it is the usual one of many
    story_title: ClassVar[str] = ""  # for one whose last field is a `story`: the title of its box
    may_be_built: ClassVar[bool] = False  # whether one can be made up, out of effects

    def as_standing(self) -> list["SetStanding"]:
        """The standing orders that are nearest to always answering like this."""
        return []


def _written(name: str, value: object) -> str:
    if value is None or value == "":
        return ""
    if name == "story":
        return quoted(str(value))
    if isinstance(value, tuple):
        return (" and " if name == "effects" else ",").join(_written("", each) for each in value)
    return f"{value:g}" if isinstance(value, float) else str(value)


def quoted(story: str) -> str:
    """A quotation mark before a `;` would end the story, so the other kind goes round it.

    Where it has both kinds, a backslash goes before the `;`.
    """
    story = re.sub(rf"({DOUBLE}[ .]*\\+);", r"\1\\;", story)
    if re.search(rf"{DOUBLE}[ .]*;", story) and not re.search(rf"{SINGLE}[ .]*;", story):
        return f"'{story}'"
    return '"' + re.sub(rf"({DOUBLE}[ .]*);", r"\1\\;", story) + '"'


class Spot(Phrase, frozen=True, tag="Spot"):
    """A point, perhaps named by its square."""

    point: Point
    square: str = ""

    def __str__(self) -> str:
        return self.square or super().__str__()


class Heading(Phrase, frozen=True, tag="Heading"):
    """A compass direction; with no distance, as far as possible."""

    direction: Direction
    inches: float | None = None


class Toward(Phrase, frozen=True, tag="Toward"):
    verb = "toward"
    target: Target


Destination = Spot | Heading | Toward


class Deploy(UnitOrder, frozen=True, tag="Deploy"):
    verb = "deploy"
    to: Spot | None = None  # none only in an Option, for the player to fill in
    formation: Formation | None = None


class DeployAuto(BaseOrder, frozen=True, tag="DeployAuto"):
    verb = "deploy auto"


class Travel(BaseOrder, frozen=True, tag="Travel"):
    units: tuple[int, ...]
    to: Destination | None = None  # none only in an Option, for the player to fill in
    formation: Formation | None = None


class Move(Travel, frozen=True, tag="Move"):
    verb = "move"


class Assault(UnitOrder, frozen=True, tag="Assault"):
    """An order to one unit against an enemy. It has odds."""

    target: Target


class Attack(Assault, frozen=True, tag="Attack"):
    verb = "attack"
    weapon: str = ""  # words from the name of one that is to be fired in place of the best

    def __str__(self) -> str:
        return f"attack {self.unit} {self.target}" + f" with {self.weapon}" * bool(self.weapon)


class Charge(Assault, frozen=True, tag="Charge"):
    verb = "charge"


class End(BaseOrder, frozen=True, tag="End"):
    verb = "end"


class Resign(BaseOrder, frozen=True, tag="Resign"):
    verb = "resign"


class Draw(BaseOrder, frozen=True, tag="Draw"):
    verb = "draw"
    irrevocable = True


class Finish(BaseOrder, frozen=True, tag="Finish"):
    """Ends a game from outside the rules, for a moderator or the clock. Nobody can type it."""

    verb = "finish"
    winner: Winner
    story: str


class SetStanding(BaseOrder, frozen=True, tag="SetStanding"):
    verb = "standing"
    key: str
    value: str
    unit: int | None = None


class Queue(BaseOrder, frozen=True, tag="Queue"):
    """Makes the orders after it wait their turn behind any that are queued already."""

    verb = "queue"


class ClearQueue(BaseOrder, frozen=True, tag="ClearQueue"):
    verb = "queue clear"


Private = SetStanding | Queue | ClearQueue
COMMON_ORDERS = (
    Deploy,
    DeployAuto,
    Move,
    Attack,
    Charge,
    End,
    Resign,
    Draw,
    Finish,
    *get_args(Private),
)


def units_of(order: Order) -> tuple[int, ...]:
    """The units that an order is given to."""
    if isinstance(order, Travel):
        return order.units
    return (order.unit,) if isinstance(order, UnitOrder) else ()


def target_of(order: Order) -> Target | None:
    return order.target if isinstance(order, Assault | Pairing) else None


def story_title(order: Order) -> str:
    """The title of the box in which an answer's story is told, or nothing if it takes none."""
    return order.story_title if isinstance(order, Answer) else ""
