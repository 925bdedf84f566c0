"""The skirmish's house rules, Big Armies among them, and what it keeps for the whole game."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from engine.core.dice import plain
from engine.core.parts import Ledger
from engine.core.play import Play
from engine.core.prose import count
from engine.core.refusals import Illegal
from engine.core.scenario import PRICES, TERRAIN, HouseRule
from engine.core.sides import Side, player
from engine.core.state import State
from engine.core.turns import FIRST

HOUSE_RULES = (
    HouseRule(
        "counter",
        "written",
        {
            "written": "A Counter-attack can kill any attacker",
            "misses": "A Counter-attack kills only those who missed",
            "damage": "A Counter-attack must also beat Armour",
        },
    ),
    HouseRule(
        "homemade",
        None,
        {"on": "Armies may bring squad types of their own", "off": "No home-made squad types"},
    ),
    HouseRule(
        "actions",
        "both",
        {
            "both": "A squad may move and then attack",
            "either": "A squad moves or attacks, not both",
        },
    ),
    HouseRule(
        "big_armies",
        "auto",
        {
            "auto": "On, if a side has five squads or more",
            "on": "A d4 says how many squads move",
            "off": "Every squad may move",
        },
    ),
    HouseRule(
        "turns", 10, numbers=range(1, 51), about="How long the game lasts", examples=(4, 6, 10)
    ),
    FIRST,
    TERRAIN,
    PRICES,
)


class SkirmishLedger(Struct, Ledger, frozen=True, tag="SkirmishLedger", omit_defaults=True):
    emblem = "melee"
    cover_saves = False
    big_armies: bool = False
    may_move: int = 0  # how many squads, by this turn's d4
    moved: tuple[int, ...] = ()  # those that have, even if they have died since
    disputes_lost: tuple[Side, ...] = ()


def ledger(state: State) -> SkirmishLedger:
    assert isinstance(state.ledger, SkirmishLedger)
    return state.ledger


def update_ledger(play: Play, **changes: Any) -> None:
    play.update(ledger=replace(ledger(play.state), **changes))


def one_action_only(state: State) -> bool:
    return state.scenario.house["actions"] == "either"


def roll_for_big_armies(play: Play) -> None:
    """A d4 says how many squads may move this turn."""
    if not ledger(play.state).big_armies:
        return
    side, face = play.state.side, play.die(4)
    update_ledger(play, may_move=face, moved=())
    everyone = len(play.state.living(side)) <= face
    outcome = "every squad may move" if everyone else f"{count(face, 'squad')} may move"
    roll = plain("Big Armies d4", side, [face], sides=4)
    play.tell(
        "notice", f"{player(side)} rolls for Big Armies", outcome, rolls=[roll], pictured=False
    )


def check_moves_left(state: State, wanted: int = 1) -> None:
    turn = ledger(state)
    left = turn.may_move - len(turn.moved)
    if turn.big_armies and wanted > left:
        still = f"only {left} more may" if left else "no more may. Any squad may still attack"
        raise Illegal(
            f"Big Armies lets {count(turn.may_move, 'squad')} move this turn, so {still}."
        )
