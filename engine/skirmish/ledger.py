"""What a skirmish keeps for the whole game, and its house rules."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from engine.core.house import HouseRule
from engine.core.parts import Ledger
from engine.core.play import Play
from engine.core.sides import Side
from engine.core.state import State
from engine.core.turns import FIRST

HOUSE_RULES = (
    HouseRule("counter", "written", ("written", "misses", "damage")),
    HouseRule("actions", "both", ("both", "either")),
    HouseRule("big_armies", "auto", ("auto", "on", "off")),
    HouseRule("turns", 10, numbers=range(1, 51)),
    FIRST,
)


class SkirmishLedger(Struct, Ledger, frozen=True, tag="SkirmishLedger", omit_defaults=True):
    emblem = "melee"
    big_armies: bool = False
    may_move: int = 0  # how many squads, by this turn's d4
    moved: tuple[int, ...] = ()  # those that have, even if they have died since
    disputes_lost: tuple[Side, ...] = ()


def ledger(state: State) -> SkirmishLedger:
    assert isinstance(state.ledger, SkirmishLedger)
    return state.ledger


def enter(play: Play, **changes: Any) -> None:
    play.update(ledger=replace(ledger(play.state), **changes))


def one_action_only(state: State) -> bool:
    return state.scenario.house["actions"] == "either"
