"""What a unit has done this turn, and what has befallen it.

A unit's status speaks for the characters that have joined it; theirs is blank until they leave.
"""

from typing import Any, Literal

from msgspec import Struct, field
from msgspec.structs import replace

from engine.core.orders import Target
from engine.core.parts import Ledger, Status
from engine.core.play import Play
from engine.core.prose import count
from engine.core.units import ModelKey, Unit

STEADY, SHAKEN, STUNNED = range(3)
Hindrance = Literal["stopped", "disarmed"]  # by an effect: it cannot move, or cannot shoot


class Hull(Struct, frozen=True, omit_defaults=True):
    """The damage that one vehicle carries."""

    shock: int = STEADY  # in the turn that its side is taking
    next_shock: int = STEADY
    immobile: bool = False
    weapons_lost: int = 0
    hits: int = 0  # that have glanced or penetrated, counted only with the rule `hull`

    def conditions(self) -> list[str]:
        shock = max(self.shock, self.next_shock)
        words = {
            "shaken": shock == SHAKEN,
            "stunned": shock == STUNNED,
            "immobile": self.immobile,
            f"{count(self.weapons_lost, 'weapon')} lost": self.weapons_lost > 0,
            f"{count(self.hits, 'hit')} on its hull": self.hits > 0,
        }
        return [word for word, holds in words.items() if holds]


class TurnActions(Struct, frozen=True, omit_defaults=True):
    """What a unit has done this turn."""

    moved: bool = False
    ran: bool = False
    shot_at: Target | None = None
    braced: bool = False  # it fired a rapid or a heavy weapon
    charged: bool = False
    shunters: tuple[ModelKey, ...] = ()
    crushed: Target | None = None  # the run-over that has earned a tank another
    disembarked: bool = False
    ferried: bool = False  # the transport that it left had moved
    storming: bool = False  # but was one from which it may charge all the same
    slowed: bool = False  # a tank met difficult ground in a run-over, and may go again
    hindered: tuple[Hindrance, ...] = ()


class Losses(Struct, frozen=True, omit_defaults=True):
    """How many models a unit has lost this turn."""

    fight: int = 0
    shunt: int = 0
    other: int = 0

    def __add__(self, more: "Losses") -> "Losses":
        return Losses(self.fight + more.fight, self.shunt + more.shunt, self.other + more.other)


class BattleStatus(Status, Struct, frozen=True, tag="BattleStatus", omit_defaults=True):
    deeds: TurnActions = TurnActions()
    losses: Losses = Losses()
    fleeing: bool = False
    regrouping: bool = False
    drove: float = 0  # inches, in its side's latest turn
    hulls: dict[int, Hull] = field(default_factory=dict)  # by model number
    pinned: bool = False  # in the turn that its side is taking
    next_pinned: bool = False
    fought: bool = False  # the last turn ended with it still in a fight; kept only for `hatred`
    next_turn: tuple[Hindrance, ...] = ()

    def hull(self, model: int) -> Hull:
        return self.hulls.get(model, Hull())

    def rested(self) -> "BattleStatus":
        """As it is once the turn has ended."""
        hulls = {number: replace(hull, shock=STEADY) for number, hull in self.hulls.items()}
        return replace(self, deeds=TurnActions(), losses=Losses(), hulls=hulls, pinned=False)

    def conditions(self) -> tuple[str, ...]:
        deeds = self.deeds
        words = {
            "fleeing": self.fleeing,
            "regrouping": self.regrouping,
            "pinned": self.pinned or self.next_pinned,
            "moved": deeds.moved,
            "ran": deeds.ran,
            "shot": deeds.shot_at is not None,
            "charged": deeds.charged,
            "may run over again": deeds.crushed is not None,
        }
        damage = (word for hull in self.hulls.values() for word in hull.conditions())
        others = dict.fromkeys((*deeds.hindered, *self.next_turn, *damage))
        return (*(word for word, holds in words.items() if holds), *others)

    def has_moved(self) -> bool:
        return self.deeds.moved

    def is_immobile(self) -> bool:
        return any(hull.immobile for hull in self.hulls.values())

    def is_fleeing(self) -> bool:
        return self.fleeing


class BattleLedger(Ledger, Struct, frozen=True, tag="BattleLedger"):
    """A battle keeps nothing for the whole game that its units do not."""


def status_of(unit: Unit) -> BattleStatus:
    assert isinstance(unit.status, BattleStatus)
    return unit.status


def mark(play: Play, unit: int, **changes: Any) -> None:
    play.change(unit, status=replace(status_of(play.state.units[unit]), **changes))


def record(play: Play, unit: int, **deeds: Any) -> None:
    mark(play, unit, deeds=replace(status_of(play.state.units[unit]).deeds, **deeds))


def take_up_hindrances(play: Play) -> None:
    """The effects that were waiting for this side's next turn now hold."""
    for unit in play.state.living(play.state.side):
        if hindered := status_of(unit).next_turn:
            record(play, unit.id, hindered=hindered)
            mark(play, unit.id, next_turn=())
