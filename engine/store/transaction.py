"""Holds one transaction: its time, its cause, the games that it locks, and how it refuses."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    CursorResult,
    Executable,
    bindparam,
    func,
    select,
    text,
    true,
)
from sqlalchemy.orm import InstrumentedAttribute, Session, joinedload

from engine.core.dice import commitment
from engine.core.refusals import Refusal
from engine.offloading import Memo
from engine.store import downtime
from engine.store.posts import Post
from engine.store.tables import GameRow, ServerRow

# Statements that every order runs are built once: building one costs more than running it.
THE_GAME = GameRow.id == bindparam("game")
SERVER_OF = select(GameRow.server).where(THE_GAME)
LOCK = select(GameRow.id).where(THE_GAME).with_for_update()
LOAD = (
    select(GameRow, ServerRow.seen)
    .join(ServerRow)
    .options(joinedload(GameRow.seats))
    .where(THE_GAME)
    .with_for_update(of=GameRow)  # which also refuses a row that was read before it changed
)
LOCK_LIMITS = select(func.pg_advisory_xact_lock(bindparam("server", type_=BigInteger)))
NEW_CAUSE = text("INSERT INTO causes (id, time) VALUES (:id, :time) ON CONFLICT DO NOTHING")


# What somebody who is refused can do instead. The bot has the words, which name its commands.
Remedy = Literal[
    "list games", "go to a thread", "see the rematch", "rematch", "replay", "use the newest post",
    "start a game", "start your own", "start another", "make your own", "play the computer",
    "decline", "withdraw", "resign", "resume", "clear the queue", "unfollow",
    "give a name", "give another name", "list armies", "list scenarios",
    "start a league", "end a league", "end a game", "replace an entrant",
    "see your drafts",
]  # fmt: skip


class Denied(Refusal):
    """Not for this person, this game or this moment. The message states the rule alone."""

    def __init__(self, rule: str, remedy: Remedy | None = None) -> None:
        super().__init__(rule)
        self.remedy = remedy


class NoSuchGame(Denied):
    """The one answer about a game that does not exist, and about one that may not be seen."""

    def __init__(self, number: int) -> None:
        super().__init__(f"This server has no game {number}.", "list games")


class GameOver(Denied):
    def __init__(self) -> None:
        super().__init__("The game is over.", "rematch")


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
    uptime: downtime.Uptime | None = None  # none outside the bot, which alone keeps time
    memo: Memo = field(default_factory=Memo)  # lasts through every try of the work
    ended_games: list[int] = field(default_factory=list)  # to be heard of before it commits
    # What has to be set going once the transaction has committed.
    lanes: set[str] = field(default_factory=set)
    computer_games: set[int] = field(default_factory=set)
    votes_to_count: set[int] = field(default_factory=set)
    queued: dict[bytes, Post] = field(default_factory=dict)  # by body, which saves loading it
    _interactions: set[str] = field(default_factory=set)
    _locked: dict[int, GameRow] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.connection = self.session.connection()

    def run(self, statement: Executable, **parameters: object) -> CursorResult[Any]:
        """Go straight to the tables, which is quicker. It sees no change to a row object."""
        return self.connection.execute(statement, parameters)

    def reject_repeat(self, caller: Caller) -> None:
        if not self.run(NEW_CAUSE, id=caller.cause, time=self.now).rowcount:
            raise Repeated("That has been done already.")
        self._interactions.add(caller.cause)
        self.memo.server = caller.server

    def unforeseeable(self, cause: str) -> str:
        """A cause to draw dice by, which even somebody who knows the secret cannot know ahead.

        An interaction's id is one. Any other, as a timer's or the computer's, gets a random end.
        A backup can be put back unnoticed, after its games' secrets have been posted.
        """
        if cause in self._interactions:
            return cause
        if cause not in self.memo.salts:
            self.memo.salts[cause] = commitment(self.new_secret() + cause)[:32]
        return f"{cause}:{self.memo.salts[cause]}"

    def lock(self, game: int, server: int | None = None) -> GameRow:
        """A game that nobody else can change until this transaction ends."""
        row = self._locked.get(game) or self._lock_in_time(game, server)
        if server not in (None, row.server):
            raise NoSuchGame(game)
        self.memo.server = row.server
        return row

    def lock_limits(self, server: int) -> None:
        """Before counting something in a server against its limit, so that two cannot both pass."""
        self.give_back_downtime(server)  # first, since it may wait for a game whose holder is here
        if self.connection.dialect.name != "sqlite":
            self.run(LOCK_LIMITS, server=server)

    def holds(self, game: int) -> bool:
        return game in self._locked

    def give_back_downtime(self, server: int) -> None:
        if self.uptime:
            downtime.give_back(self.session, server, self.uptime, self.now)

    def _lock_in_time(self, game: int, server: int | None) -> GameRow:
        """Every change to a game comes this way, so none can charge anybody for an outage."""
        if self.uptime and (server := server or self.run(SERVER_OF, game=game).scalar()):
            self.give_back_downtime(server)  # first, since that locks the server and all its games
        if self.connection.dialect.name != "sqlite":  # whose one writer holds everything
            self.run(LOCK, game=game)  # a statement that waits reads other tables as they were
        if not (found := self.session.execute(LOAD, {"game": game}).unique().first()):
            raise NoSuchGame(game)
        row, seen = found
        if self.uptime:  # this may have begun before an outage that another has given back since
            self.now = max(self.now, seen)
        self._locked[game] = row
        return row
