"""Finds leagues, and returns them as values that outlive their transaction."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, insert, literal, select
from sqlalchemy.orm import selectinload

from engine.core.army import Army
from engine.core.sides import look_of
from engine.formats import saving
from engine.league.season import Fixture, LeagueFormat, Season
from engine.store.games import Audience, Seen, Terms
from engine.store.tables import FixtureRow, GameRow, LeagueRow, LeagueStatus, TimerRow
from engine.store.transaction import Denied, Transaction

PLACE = (FixtureRow.round, FixtureRow.board, FixtureRow.leg)
RESULT = func.coalesce(FixtureRow.ruling, GameRow.winner)
FIXTURES = (
    select(*PLACE, FixtureRow.west, FixtureRow.east, RESULT, FixtureRow.game)
    .select_from(FixtureRow)
    .outerjoin(GameRow)
    .order_by(*PLACE)
)


class NoSuchLeague(Denied):
    """The one answer about a league that does not exist, and about one that may not be seen."""

    def __init__(self) -> None:
        super().__init__("This server has no such league.", "start a league")


class Entrant(NamedTuple):
    member: int | None
    name: str  # as it is shown, which tells it from any namesake's
    saved_army: bytes | None

    @property
    def army(self) -> Army | None:
        return saving.load(self.saved_army, Army) if self.saved_army else None


class LeagueHeading(NamedTuple):
    """Enough of a league to list it."""

    id: int
    name: str
    format: LeagueFormat
    status: LeagueStatus


@dataclass(frozen=True)
class League:
    id: int
    server: int
    name: str
    status: LeagueStatus
    terms: Terms
    round_lasts: int
    deadline: float | None  # of the present round, while that is still ahead
    audience: Audience
    notice: int | None
    mark: str  # tells it from other leagues of its number, as after a restore
    entrants: dict[int, Entrant]  # by seed
    season: Season

    def seed_of(self, member: int) -> int | None:
        return next((seed for seed, each in self.entrants.items() if each.member == member), None)

    def army_of(self, member: int) -> Army | None:
        """The one that they have chosen, if any."""
        return next((each.army for each in self.entrants.values() if each.member == member), None)

    def plays(self, member: int) -> bool:
        """Whether they have entered, and have not dropped out."""
        return member in self.audience.players


def league_of(tx: Transaction, number: int, server: int) -> League:
    row = tx.session.get(LeagueRow, number)
    if row is None or row.server != server:
        raise NoSuchLeague
    return League(
        id=row.id,
        server=row.server,
        name=row.name,
        status=row.status,
        terms=saving.load(row.terms, Terms),
        round_lasts=row.round_lasts,
        deadline=deadline_of(tx, row),
        audience=_audience(row),
        notice=row.notice,
        mark=hashlib.sha256(f"{row.channel}:{row.created:.3f}".encode()).hexdigest()[:5],
        entrants=_entrants(row),
        season=season_of(tx, row),
    )


def lock(tx: Transaction, number: int, server: int) -> LeagueRow:
    """A league that nobody else can change until this transaction ends."""
    tx.give_back_downtime(server)  # first, since that locks the server
    tx.memo.server = server
    locking = select(LeagueRow).filter_by(id=number, server=server).with_for_update()
    if not (row := tx.session.scalar(locking.execution_options(populate_existing=True))):
        raise NoSuchLeague
    return row


def headings(tx: Transaction, server: int, seen: Seen) -> list[LeagueHeading]:
    """The leagues that are `seen`, the latest first."""
    query = select(LeagueRow).filter_by(server=server).options(selectinload(LeagueRow.entrants))
    rows = tx.session.scalars(query.order_by(LeagueRow.id.desc()))
    shown = (row for row in rows.all() if seen(_audience(row)))
    return [LeagueHeading(row.id, row.name, row.format, row.status) for row in shown]


def season_of(tx: Transaction, row: LeagueRow) -> Season:
    fixtures = map(Fixture._make, tx.session.execute(FIXTURES.where(FixtureRow.league == row.id)))
    dropped = frozenset(each.seed for each in row.entrants if each.dropped)
    return Season(row.format, len(row.entrants), row.rounds, row.legs, dropped, tuple(fixtures))


def deadline_of(tx: Transaction, row: LeagueRow) -> float | None:
    """It is kept only as its timer, which an outage moves on."""
    return tx.session.scalar(select(TimerRow.due).filter_by(subject=row.id, kind="round"))


def note_restore(connection: Connection) -> None:
    """Give each league that is not over a timer, on which it says where it stands."""
    kind = "restored league"
    going = select(LeagueRow.id, literal(kind), LeagueRow.server, literal(0))
    going = going.where(LeagueRow.status != "over")
    connection.execute(delete(TimerRow).filter_by(kind=kind))
    connection.execute(insert(TimerRow).from_select(["subject", "kind", "server", "due"], going))


def shown_names(row: LeagueRow) -> dict[int, str]:
    """The entrants' names, by seed. Namesakes are told apart by their seeds."""
    looks = Counter(look_of(each.name) for each in row.entrants)
    return {
        each.seed: f"{each.name} ({each.seed})" if looks[look_of(each.name)] > 1 else each.name
        for each in row.entrants
    }


def _audience(row: LeagueRow) -> Audience:
    members = tuple(each.member for each in row.entrants if not each.dropped)
    return Audience(members, row.channel, row.was_public)


def _entrants(row: LeagueRow) -> dict[int, Entrant]:
    names, by_seed = shown_names(row), sorted(row.entrants, key=lambda each: each.seed)
    return {each.seed: Entrant(each.member, names[each.seed], each.army) for each in by_seed}
