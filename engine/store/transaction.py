"""One transaction, and the cause that it serves."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import ColumnElement, bindparam, select, true
from sqlalchemy.orm import InstrumentedAttribute, Session

from engine.core.refusals import Refusal
from engine.store.tables import CauseRow, GameRow

# Statements that every order runs are built once: building one costs more than running it.
LOCK = select(GameRow).where(GameRow.id == bindparam("game")).with_for_update()


class Denied(Refusal):
    """Not for this person, this game or this moment."""


class Repeated(Refusal):
    """This cause has been acted on already."""


class Caller(NamedTuple):
    """A member's interaction. Nothing outside their server can be reached with it."""

    cause: str
    server: int
    member: int
    name: str


class Shards(NamedTuple):
    """The servers that one process looks after, divided as Discord divides them."""

    total: int = 1
    own: tuple[int, ...] = (0,)

    def hold(self, server: InstrumentedAttribute[int]) -> ColumnElement[bool]:
        if len(self.own) == self.total:
            return true()
        return (server // (1 << 22) % self.total).in_(self.own)


@dataclass
class Transaction:
    session: Session
    now: float
    new_secret: Callable[[], str] = secrets.token_hex
    # What has to be set going once the transaction has committed.
    lanes: set[str] = field(default_factory=set)
    computer_games: set[int] = field(default_factory=set)
    _locked: dict[int, GameRow | None] = field(default_factory=dict)

    def begin(self, caller: Caller) -> None:
        if self.session.get(CauseRow, caller.cause):
            raise Repeated("That has been done already.")
        self.session.add(CauseRow(id=caller.cause, time=self.now))

    def lock(self, game: int, server: int | None = None) -> GameRow:
        """A game that nobody else can change until this transaction ends."""
        row = self._locked.get(game) or self.session.scalar(LOCK, {"game": game})
        self._locked[game] = row
        if row is None or server not in (None, row.server):
            raise Denied(f"This server has no game {game}. /game list shows yours.")
        return row
