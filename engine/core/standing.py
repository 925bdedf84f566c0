"""Standing orders: a side's answers to decisions, given ahead of time."""

from msgspec import Struct, field
from msgspec.structs import replace

from engine.core.geometry import BEARINGS
from engine.core.orders import (
    Accept,
    Defend,
    Fling,
    Order,
    SetStanding,
    Split,
    StandingKey,
    Suggest,
)

CHOICES: dict[StandingKey, tuple[str, ...]] = {
    "defence": ("ask", "parry", "counter", "best"),
    "suggest": ("ask", "usual"),
    "accept": ("ask", "usual", "all"),
    "split": ("ask", "regroup", "fight"),
    "fling": ("lava", "none", "ask", *BEARINGS),
}


class Standing(Struct, frozen=True, kw_only=True, omit_defaults=True):
    defence: str = "ask"
    suggest: str = "ask"
    accept: str = "ask"
    split: str = "ask"
    fling: str = "lava"
    defence_of: dict[int, str] = field(default_factory=dict)  # by unit, where one differs

    def changed(self, order: SetStanding) -> "Standing":
        if order.unit is not None:
            return replace(self, defence_of=self.defence_of | {order.unit: order.value})
        return replace(self, **{order.key: order.value})

    def orders(self) -> list[SetStanding]:
        """The orders that would set all of these."""
        return [SetStanding(key, getattr(self, key)) for key in CHOICES] + [
            SetStanding("defence", value, unit) for unit, value in sorted(self.defence_of.items())
        ]


def made_standing(answer: Order) -> SetStanding | None:
    """The standing order that is nearest to always answering like this."""
    match answer:
        case Defend(stance):
            return SetStanding("defence", stance)
        case Suggest():
            return SetStanding("suggest", "usual")
        case Accept():
            return SetStanding("accept", "usual")
        case Split(choice):
            return SetStanding("split", choice)
        case Fling(aim):
            return SetStanding("fling", aim.way)
    return None


# What a quick game starts with, and what answers for a player whose clock has run out.
QUICK = Standing(defence="best", suggest="usual", accept="usual", split="regroup")
OUT_OF_TIME = replace(QUICK, accept="all")
