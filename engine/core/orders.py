"""Every order that can be given. `str(order)` is its notation, which `notation` reads back."""

import re
from typing import ClassVar, Literal

from msgspec import Struct

from engine.core.geometry import Direction, Point
from engine.core.sides import Winner

Target = int | Literal["blockade"]
Formation = Literal["line", "column", "block", "loose"]
Stance = Literal["parry", "counter"]
Mishap = Literal["nothing", "disarm", "stumble", "casualty", "spoil", "disaster", "abort"]
Ruling = Literal["defender", "attacker", "roll"]
SplitChoice = Literal["regroup", "fight"]
StandingKey = Literal["defence", "suggest", "accept", "split", "fling"]

DOUBLE, SINGLE = '["“”„«»]', "['‘’]"


class BaseOrder(Struct, frozen=True, tag=True, omit_defaults=True):
    """Part of the notation: a verb, then its fields in order, leaving out the empty ones."""

    verb: ClassVar[str] = ""

    @property
    def spoken(self) -> str:
        """The verb as a sentence has it."""
        return self.verb

    def __str__(self) -> str:
        words = [
            self.verb,
            *(_written(name, getattr(self, name)) for name in self.__struct_fields__),
        ]
        return " ".join(filter(None, words))


def _written(name: str, value: object) -> str:
    if value is None or value == "":
        return ""
    if name == "story":
        return _quoted(str(value))
    if isinstance(value, tuple):
        return ",".join(_written(name, each) for each in value)
    return f"{value:g}" if isinstance(value, float) else str(value)


def _quoted(story: str) -> str:
    """A quotation mark before a `;` would end the story, so the other kind goes round it.

    Where it has both kinds, a backslash goes before the `;`.
    """
    story = re.sub(rf"({DOUBLE}[ .]*\\+);", r"\1\\;", story)
    if re.search(rf"{DOUBLE}[ .]*;", story) and not re.search(rf"{SINGLE}[ .]*;", story):
        return f"'{story}'"
    return '"' + re.sub(rf"({DOUBLE}[ .]*);", r"\1\\;", story) + '"'


class Spot(BaseOrder, frozen=True, tag="Spot"):
    """A point, perhaps named by its square."""

    point: Point
    square: str = ""

    def __str__(self) -> str:
        return self.square or super().__str__()


class Heading(BaseOrder, frozen=True, tag="Heading"):
    """A compass direction; with no distance, as far as possible."""

    direction: Direction
    inches: float | None = None


class Toward(BaseOrder, frozen=True, tag="Toward"):
    verb = "toward"
    target: Target


Destination = Spot | Heading | Toward


class FlingAim(BaseOrder, frozen=True, tag="FlingAim"):
    way: Literal["lava", "none"] | Direction = "lava"
    inches: float | None = None


class Deploy(BaseOrder, frozen=True, tag="Deploy"):
    verb = "deploy"
    unit: int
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


class Run(Travel, frozen=True, tag="Run"):
    verb = "run"


class Advance(Travel, frozen=True, tag="Advance"):
    verb = "advance"


class Assault(BaseOrder, frozen=True, tag="Assault"):
    unit: int
    target: Target


class Attack(Assault, frozen=True, tag="Attack"):
    verb = "attack"


class Charge(Assault, frozen=True, tag="Charge"):
    verb = "charge"


class Shunt(Assault, frozen=True, tag="Shunt"):
    verb = "shunt"
    aim: FlingAim | None = None  # toward the lava unless given


class RunOver(Assault, frozen=True, tag="RunOver"):
    verb = "runover"

    @property
    def spoken(self) -> str:
        return "run over"


class Join(BaseOrder, frozen=True, tag="Join"):
    verb = "join"
    unit: int
    target: int


class Leave(BaseOrder, frozen=True, tag="Leave"):
    verb = "leave"
    unit: int


class Embark(BaseOrder, frozen=True, tag="Embark"):
    verb = "embark"
    unit: int
    target: int


class Disembark(BaseOrder, frozen=True, tag="Disembark"):
    verb = "disembark"
    unit: int
    to: Destination | None = None  # toward the enemy's edge unless given


class End(BaseOrder, frozen=True, tag="End"):
    verb = "end"


class Defend(BaseOrder, frozen=True, tag="Defend"):
    stance: Stance


class Suggest(BaseOrder, frozen=True, tag="Suggest"):
    verb = "suggest"
    result: Mishap
    story: str = ""


class Accept(BaseOrder, frozen=True, tag="Accept"):
    verb = "accept"


class Dispute(BaseOrder, frozen=True, tag="Dispute"):
    verb = "dispute"
    result: Mishap
    story: str = ""


class Rule(BaseOrder, frozen=True, tag="Rule"):
    verb = "rule"
    ruling: Ruling


class Fling(BaseOrder, frozen=True, tag="Fling"):
    verb = "fling"
    aim: FlingAim


class Split(BaseOrder, frozen=True, tag="Split"):
    choice: SplitChoice


class Resign(BaseOrder, frozen=True, tag="Resign"):
    verb = "resign"


class Draw(BaseOrder, frozen=True, tag="Draw"):
    verb = "draw"


class Finish(BaseOrder, frozen=True, tag="Finish"):
    """Ends a game from outside the rules, for a moderator or the clock. Nobody can type it."""

    verb = "finish"
    winner: Winner
    story: str


class SetStanding(BaseOrder, frozen=True, tag="SetStanding"):
    verb = "standing"
    key: StandingKey
    value: str
    unit: int | None = None


class Queue(BaseOrder, frozen=True, tag="Queue"):
    """Makes the orders after it wait their turn behind any that are queued already."""

    verb = "queue"


class ClearQueue(BaseOrder, frozen=True, tag="ClearQueue"):
    verb = "queue clear"


AnyAssault = Attack | Charge | Shunt | RunOver
Answer = Defend | Suggest | Accept | Dispute | Rule | Fling | Split
Private = SetStanding | Queue | ClearQueue
Order = (
    Deploy
    | DeployAuto
    | Move
    | Run
    | Advance
    | Attack
    | Charge
    | Shunt
    | RunOver
    | Join
    | Leave
    | Embark
    | Disembark
    | End
    | Answer
    | Resign
    | Draw
    | Finish
    | Private
)


def units_of(order: Order) -> tuple[int, ...]:
    """The units that an order is given to."""
    if isinstance(order, Travel):
        return order.units
    if isinstance(order, Assault | Deploy | Join | Leave | Embark | Disembark):
        return (order.unit,)
    return ()


def target_of(order: Order) -> Target | None:
    return order.target if isinstance(order, Assault | Join | Embark) else None
