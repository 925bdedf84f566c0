"""Finds games, and returns them as values that outlive their transaction."""

import base64
import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from itertools import groupby
from typing import Any, NamedTuple

from msgspec import Struct
from sqlalchemy import bindparam, func, select, union, update
from sqlalchemy.orm import aliased

from engine.core.army import Army
from engine.core.scenario import Scenario
from engine.core.sides import SIDES, Side, Speaker, Winner, told_apart
from engine.core.state import State
from engine.formats import saving
from engine.store.tables import BallotRow, GameRow, LeagueRow, SeatRow, Status
from engine.store.transaction import Caller, Denied, NoSuchGame, Transaction

# A plain row for each seat, with its game's columns. They cost far less than row objects.
WITH_SEATS = select(GameRow.__table__, SeatRow.__table__).join(SeatRow.__table__)
BY_NUMBER = WITH_SEATS.where(GameRow.__table__.c.id == bindparam("number"))
BY_THREAD = WITH_SEATS.where(GameRow.__table__.c.thread == bindparam("thread"))
UNFINISHED = (GameRow.server == bindparam("server"), GameRow.status.in_(["open", "live"]))
HOW_MANY = select(func.count()).where(*UNFINISHED)
OF_A_SERVER = WITH_SEATS.where(*UNFINISHED).order_by(GameRow.id)
SEATED_IN = select(SeatRow.game).where(SeatRow.member == bindparam("member")).correlate(None)
OF_A_MEMBER = OF_A_SERVER.where(GameRow.id.in_(SEATED_IN))
COLUMNS = frozenset(GameRow.__table__.c.keys())


class Terms(Struct, frozen=True, kw_only=True):
    """What a challenge offers. The game keeps its own copy of the scenario."""

    scenario: Scenario
    clock: int  # seconds for each side's turn; 0 is no clock
    quick: bool = False
    rated: bool = True
    sealed: bool = False  # neither army is shown until the game begins


# One order reads its game several times. Its terms are immutable, so they can be shared.
_load_terms = lru_cache(16)(partial(saving.load, kind=Terms))


class Seat(NamedTuple):
    member: int | None
    name: str  # as it is shown, which tells it from the opponent's
    computer: str | None
    saved_army: bytes | None
    notes: tuple[str, ...]
    accepted: bool  # an arranged game
    hints: tuple[str, ...]

    @property
    def army(self) -> Army | None:
        return saving.load(self.saved_army, Army) if self.saved_army else None


class Audience(NamedTuple):
    """All that decides who may see a game."""

    players: tuple[int | None, ...]
    channel: int
    was_public: bool  # whether everyone could see that channel when it was last known


Seen = Callable[[Audience], bool]  # whether one member may see something


class GameHeading(NamedTuple):
    """Enough of a game to list it. A server may have thousands, so it has no state."""

    id: int
    title: str
    status: Status
    names: tuple[str, str]
    audience: Audience
    winner: Winner | None
    ended: float | None
    thread: int | None
    league: int | None


@dataclass(frozen=True)
class Game:
    id: int
    server: int
    status: Status
    title: str
    challenger: Side
    lobby: int
    challenge_message: int | None
    parent: int
    thread: int | None
    threads: int
    seats: dict[Side, Seat]
    waiting_for: Speaker | None
    deadline: float | None
    paused: bool
    stuck: str | None
    winner: Winner | None
    created: float
    origin: int
    was_public: bool
    league: int | None
    arranged: bool
    saved_terms: bytes
    saved_state: bytes | None
    present_secret: str = field(repr=False)  # of its dice

    @classmethod
    def of(cls, row: GameRow) -> "Game":
        return cls.from_rows(row, row.seats)

    @classmethod
    def from_rows(cls, row: Any, seats: Iterable[Any]) -> "Game":
        fields = {name: getattr(row, name) for name in cls.__annotations__ if name in COLUMNS}
        east, west = sorted(seats, key=lambda seat: seat.side)
        fields["seats"] = {
            seat.side: Seat(
                seat.member,
                name,
                seat.computer,
                seat.army,
                tuple(seat.notes),
                seat.accepted,
                tuple(seat.hints),
            )
            for seat, name in zip((west, east), told_apart(west.name, east.name), strict=True)
        }
        secret = row.renewals[-1][1] if row.renewals else row.secret
        return cls(**fields, saved_terms=row.terms, saved_state=row.state, present_secret=secret)

    @cached_property
    def terms(self) -> Terms:
        return _load_terms(self.saved_terms)

    @cached_property
    def state(self) -> State:
        if self.saved_state is None:
            raise Denied(f"Game {self.id} has not begun: its challenge was not accepted.")
        return saving.recent_state(self.saved_state)

    @property
    def names(self) -> tuple[str, str]:
        return (self.seats["west"].name, self.seats["east"].name)

    @property
    def audience(self) -> Audience:
        players = tuple(seat.member for seat in self.seats.values())
        return Audience(players, self.parent, self.was_public)

    @property
    def mark(self) -> str:
        """Five letters that tell it from other games of its number, as after a restore."""
        digest = hashlib.sha256(f"{self.origin}:{self.created:.3f}".encode()).digest()
        return base64.urlsafe_b64encode(digest).decode()[:5]

    def side_of(self, member: int) -> Side | None:
        return next((side for side in SIDES if self.seats[side].member == member), None)

    def seat_of(self, member: int) -> Side:
        """The side of somebody who must be one of its players."""
        if side := self.side_of(member):
            return side
        west, east = self.names
        raise Denied(f"This game is between {west} and {east}.", "start your own")

    def waits_for(self, member: int) -> bool:
        return self.waiting_for is not None and self.waiting_for == self.side_of(member)


def game(tx: Transaction, number: int, server: int | None = None) -> Game:
    if tx.holds(number):
        return Game.of(tx.lock(number, server))
    rows = tx.session.execute(BY_NUMBER, {"number": number}).all()
    if not rows or server not in (None, rows[0].server):
        raise NoSuchGame(number)
    return Game.from_rows(rows[0], rows)


def channels_noted(tx: Transaction, server: int) -> list[tuple[int, bool]]:
    """The channels that hold games or leagues, each with whether it is noted as public."""
    noted = union(
        select(GameRow.parent, GameRow.was_public).filter_by(server=server),
        select(LeagueRow.channel, LeagueRow.was_public).filter_by(server=server),
    )
    return [(channel, public) for channel, public in tx.session.execute(noted)]


def note_channel(tx: Transaction, server: int, channel: int, *, was_public: bool) -> None:
    for table, place in ((LeagueRow, LeagueRow.channel), (GameRow, GameRow.parent)):
        stale = update(table).filter_by(server=server, was_public=not was_public)
        tx.session.execute(stale.where(place == channel).values(was_public=was_public))


def game_here(tx: Transaction, caller: Caller, channel: int) -> Game:
    """The game of this thread; anywhere else, the caller's game if only one can be meant."""
    rows = tx.run(BY_THREAD, thread=channel).all()
    if rows and rows[0].server == caller.server:
        return Game.from_rows(rows[0], [each for each in rows if each.id == rows[0].id])
    live = [each for each in games_of(tx, caller.server, caller.member) if each.status == "live"]
    if len(live) == 1:
        return live[0]
    if not live:
        raise Denied("This is not a game's thread, and you are in no game.", "start a game")
    raise Denied("You are in several games, so use this in the game's thread.", "go to a thread")


def games_of(tx: Transaction, server: int, member: int) -> list[Game]:
    """A member's games and challenges, those that wait for them first."""
    found = _grouped(tx.session.execute(OF_A_MEMBER, {"server": server, "member": member}))
    return sorted(found, key=lambda each: (not each.waits_for(member), each.deadline or 1e18))


def games_in(tx: Transaction, server: int) -> list[Game]:
    return _grouped(tx.session.execute(OF_A_SERVER, {"server": server}))


def count_unfinished(tx: Transaction, server: int) -> int:
    return tx.session.scalar(HOW_MANY, {"server": server}) or 0


def headings(
    tx: Transaction, server: int, seen: Seen, statuses: Iterable[Status], member: int | None = None
) -> Iterator[GameHeading]:
    """The games that are `seen`, all or one member's: the unfinished, then the latest to end."""
    west, east = aliased(SeatRow), aliased(SeatRow)
    query = (
        select(GameRow.id, GameRow.title, GameRow.status, GameRow.parent, GameRow.was_public)
        .add_columns(GameRow.winner, GameRow.ended, GameRow.thread, GameRow.league)
        .add_columns(west.member, east.member, west.name, east.name)
        .join(west, (west.game == GameRow.id) & (west.side == "west"))
        .join(east, (east.game == GameRow.id) & (east.side == "east"))
        .where(GameRow.server == server, GameRow.status.in_(list(statuses)))
        .order_by(GameRow.ended.desc().nulls_first(), GameRow.id.desc())
    )
    if member:
        query = query.where(GameRow.id.in_(select(SeatRow.game).filter_by(member=member)))
    for row in tx.session.execute(query).all():
        if seen(audience := Audience(tuple(row[-4:-2]), row.parent, row.was_public)):
            names = told_apart(*row[-2:])
            yield GameHeading(
                row.id, row.title, row.status, names, audience,
                row.winner, row.ended, row.thread, row.league,
            )  # fmt: skip


def ballot_messages(tx: Transaction, games: Iterable[int]) -> dict[int, int | None]:
    rows = tx.session.scalars(select(BallotRow).where(BallotRow.game.in_(list(games))))
    return {row.game: row.message for row in rows}


def _grouped(rows: Iterable[Any]) -> list[Game]:
    by_game = (list(seats) for _, seats in groupby(rows, lambda row: row.id))
    return [Game.from_rows(seats[0], seats) for seats in by_game]
