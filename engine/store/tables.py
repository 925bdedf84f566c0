"""The database's tables. Times are Unix seconds; blobs are written by `engine.formats.saving`."""

from typing import Any, ClassVar, Literal

from sqlalchemy import (
    JSON,
    BigInteger,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Text,
    false,
    true,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from engine.core.sides import Side, Speaker, Winner
from engine.league.season import LeagueFormat

Status = Literal["open", "live", "over", "declined", "withdrawn", "lapsed"]
LeagueStatus = Literal["open", "live", "over"]
FollowMode = Literal["turns", "events"]
FileKind = Literal["army", "scenario"]

# SQLite numbers rows by itself only in a column that is declared as INTEGER.
SERIAL = BigInteger().with_variant(Integer, "sqlite")


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        int: BigInteger,
        float: Double,
        str: Text,
        bytes: LargeBinary,
        Literal: Text,
    }


class ServerRow(Base):
    __tablename__ = "servers"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    moderator_role: Mapped[int | None]
    games_channel: Mapped[int | None]
    clock: Mapped[int | None]  # seconds; 0 is no clock, and null the usual one
    vote: Mapped[int | None]  # seconds; 0 is no votes, and null the usual deadline
    house: Mapped[dict[str, str | int]] = mapped_column(JSON, default=dict)
    after_first_vote: Mapped[int | None]  # seconds; null is the usual time
    seen: Mapped[float]  # when the bot was last known to be serving it
    removed: Mapped[bool] = mapped_column(default=False)
    quick: Mapped[bool | None]  # whether its games are, unless a challenge says


class GameRow(Base):
    """A challenge, and then the game that it becomes."""

    __tablename__ = "games"
    __table_args__ = (Index(None, "server", "status"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(SERIAL, primary_key=True)
    version: Mapped[int] = mapped_column()
    server: Mapped[int] = mapped_column(ForeignKey("servers.id"))
    status: Mapped[Status] = mapped_column(index=True)
    title: Mapped[str]
    rules: Mapped[str]
    terms: Mapped[bytes]
    challenger: Mapped[Side]
    lobby: Mapped[int]  # the channel that the challenge is posted in
    challenge_message: Mapped[int | None]
    parent: Mapped[int]  # the channel that holds the thread
    thread: Mapped[int | None] = mapped_column(index=True)
    threads: Mapped[int] = mapped_column(default=0)  # how many it has had
    secret: Mapped[str]
    state: Mapped[bytes | None]
    waiting_for: Mapped[Speaker | None]
    since: Mapped[float | None]  # up to when the wait has been charged; null while clocks stand
    deadline: Mapped[float | None]
    paused: Mapped[bool] = mapped_column(default=False)
    stuck: Mapped[str | None]  # why its posts cannot be sent
    posts: Mapped[int] = mapped_column(default=0)
    winner: Mapped[Winner | None]
    rated: Mapped[bool] = mapped_column(default=True)
    rematch: Mapped[int | None]
    created: Mapped[float]
    touched: Mapped[float]  # by a person
    ended: Mapped[float | None]
    # No id that Discord gave to anything of this game's is lower. 0 if that is not known.
    origin: Mapped[int] = mapped_column(default=0, server_default="0")
    was_public: Mapped[bool] = mapped_column(default=False, server_default=false())  # see Audience
    restored: Mapped[bool] = mapped_column(default=False, server_default=false())  # see starting
    # Whether it is stuck only because a player cannot use its thread.
    shut_out: Mapped[bool] = mapped_column(default=False, server_default=false())
    challenged: Mapped[bool] = mapped_column(default=True, server_default=true())  # by a member
    # The secrets that followed `secret`, each with the number of the first order that it serves.
    renewals: Mapped[list[tuple[int, str]]] = mapped_column(JSON, default=list, server_default="[]")
    league: Mapped[int | None]  # the league that opened it
    # Whether an organiser made the challenge, so that both players have to accept it.
    arranged: Mapped[bool] = mapped_column(default=False, server_default=false())

    # Only a view, since otherwise every order's flush would look for seats that came or went.
    seats: Mapped[list["SeatRow"]] = relationship(viewonly=True)

    __mapper_args__ = {"version_id_col": version}  # noqa: RUF012

    def seat(self, side: Side) -> "SeatRow":
        return next(seat for seat in self.seats if seat.side == side)


class SeatRow(Base):
    __tablename__ = "seats"

    game: Mapped[int] = mapped_column(ForeignKey("games.id"), primary_key=True)
    side: Mapped[Side] = mapped_column(primary_key=True)
    member: Mapped[int | None] = mapped_column(index=True)  # null: anyone may take it
    name: Mapped[str]
    computer: Mapped[str | None]  # its level, if the computer plays here
    army: Mapped[bytes | None]
    # By the turn that they belong to, so that undoing an `end` gives no time or undo back.
    spent: Mapped[dict[str, float]] = mapped_column(JSON, default=dict)
    undos: Mapped[dict[str, int]] = mapped_column(JSON, default=dict)
    acted_in: Mapped[str] = mapped_column(default="")
    warned_in: Mapped[str] = mapped_column(default="")
    missed: Mapped[int] = mapped_column(default=0)  # own turns, in a row
    away_until: Mapped[float] = mapped_column(default=0)
    away_used: Mapped[float] = mapped_column(default=0)
    heard: Mapped[int] = mapped_column(default=0)  # the last entry that needs no summing up
    hints: Mapped[list[str]] = mapped_column(JSON, default=list)  # those still to be given
    notes: Mapped[list[str]] = mapped_column(JSON, default=list)  # private, and not yet read
    accepted: Mapped[bool] = mapped_column(default=False, server_default=false())  # if arranged


class NameRow(Base):
    """A name that a game's journal holds outside its seats, so that it can be erased."""

    __tablename__ = "names"

    member: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    game: Mapped[int] = mapped_column(ForeignKey("games.id"), primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)


class EntryRow(Base):
    """One line of a game's journal: an order, or something that was done to the game."""

    __tablename__ = "entries"

    game: Mapped[int] = mapped_column(ForeignKey("games.id"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    speaker: Mapped[Speaker]
    text: Mapped[str]
    is_order: Mapped[bool]
    undone: Mapped[bool] = mapped_column(default=False)
    cause: Mapped[str]
    time: Mapped[float]
    dice: Mapped[list[list[int]]] = mapped_column(JSON)
    summary: Mapped[list[str]] = mapped_column(JSON)
    events: Mapped[bytes] = mapped_column(deferred=True)


class SnapshotRow(Base):
    """A state to go back to: from `before` an order, or `after` the one that began a turn.

    One whose moment is a side is from before an order of its player's, for a take-back.
    """

    __tablename__ = "snapshots"

    game: Mapped[int] = mapped_column(ForeignKey("games.id"), primary_key=True)
    moment: Mapped[Literal["before", "after", "west", "east"]] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    turn: Mapped[str]
    state: Mapped[bytes]


class PostRow(Base):
    """The outbox. A row goes once its post has been sent."""

    __tablename__ = "posts"
    __table_args__ = (Index(None, "lane", "id"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(SERIAL, primary_key=True)
    server: Mapped[int]
    game: Mapped[int | None] = mapped_column(ForeignKey("games.id"))
    lane: Mapped[str]
    nonce: Mapped[str]
    body: Mapped[bytes]
    created: Mapped[float]
    first_tried: Mapped[float | None]
    failures: Mapped[int] = mapped_column(default=0)
    retry_at: Mapped[float] = mapped_column(default=0)
    trouble: Mapped[str | None]
    set_aside: Mapped[bool] = mapped_column(default=False)


class TimerRow(Base):
    """A time at which something is due. Its kind says what, and which table its subject is in."""

    __tablename__ = "timers"

    subject: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    kind: Mapped[str] = mapped_column(primary_key=True)
    server: Mapped[int]
    due: Mapped[float] = mapped_column(index=True)


class BallotRow(Base):
    __tablename__ = "ballots"

    game: Mapped[int] = mapped_column(ForeignKey("games.id"), primary_key=True)
    post: Mapped[int]  # the number of the game's post that is the ballot
    message: Mapped[int | None] = mapped_column(index=True)  # null until that is sent
    deadline: Mapped[float]
    poll: Mapped[bytes | None]  # the votes so far


class CauseRow(Base):
    """The interactions that have been acted on, so that a repeat is harmless."""

    __tablename__ = "causes"

    id: Mapped[str] = mapped_column(primary_key=True)
    time: Mapped[float] = mapped_column(index=True)


class FollowRow(Base):
    __tablename__ = "follows"

    channel: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    # 0 is all of them, and a league is its number below 0.
    game: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    server: Mapped[int] = mapped_column(index=True)
    mode: Mapped[FollowMode]


class PublicationRow(Base):
    """What an announcement channel has published in the last hour."""

    __tablename__ = "publications"

    message: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    channel: Mapped[int] = mapped_column(index=True)
    time: Mapped[float]


class MemberRow(Base):
    __tablename__ = "members"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    standing: Mapped[bytes]  # the standing orders that their games start with


class LibraryRow(Base):
    """An army or a scenario that a server keeps."""

    __tablename__ = "shelves"

    server: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    shelf: Mapped[FileKind] = mapped_column(primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    about: Mapped[str]
    rules: Mapped[str]
    owner: Mapped[int]
    body: Mapped[bytes] = mapped_column(deferred=True)
    # Whether a moderator imported it. Games of any other member's scenario are not rated.
    vouched: Mapped[bool] = mapped_column(default=False, server_default=false())


class DraftRow(Base):
    """An army that a member is building."""

    __tablename__ = "drafts"

    # The id of the interaction that began it, which no restore lets another draft have.
    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    server: Mapped[int]
    owner: Mapped[int] = mapped_column(index=True)
    version: Mapped[int]
    body: Mapped[bytes]
    previous: Mapped[bytes | None]  # for Undo
    saved: Mapped[bytes | None]  # the owner's army in the library, which saving replaces
    touched: Mapped[float]


class LeagueRow(Base):
    __tablename__ = "leagues"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(SERIAL, primary_key=True)
    server: Mapped[int] = mapped_column(ForeignKey("servers.id"), index=True)
    status: Mapped[LeagueStatus]
    name: Mapped[str]
    format: Mapped[LeagueFormat]
    terms: Mapped[bytes]  # of each of its games
    rounds: Mapped[int]  # until it starts, as many as were asked for, or 0
    legs: Mapped[int]  # the games in a pairing
    round_lasts: Mapped[int]  # seconds; 0 is no deadline
    channel: Mapped[int]
    was_public: Mapped[bool]  # see Audience
    notice: Mapped[int | None]  # the message with which members join
    created: Mapped[float]

    entrants: Mapped[list["EntrantRow"]] = relationship(cascade="all, delete-orphan")


class EntrantRow(Base):
    """A place in a league. A replacement takes it over, with its army and its results."""

    __tablename__ = "entrants"

    id: Mapped[int] = mapped_column(SERIAL, primary_key=True)
    league: Mapped[int] = mapped_column(ForeignKey("leagues.id"), index=True)
    seed: Mapped[int]  # until the league starts, the order of joining
    member: Mapped[int | None] = mapped_column(index=True)  # null once erased
    name: Mapped[str]
    army: Mapped[bytes | None]  # null is the scenario's own, on either side
    dropped: Mapped[bool] = mapped_column(default=False)


class FixtureRow(Base):
    """See `engine.league.season.Fixture`. Its result is its game's, unless there is a ruling."""

    __tablename__ = "fixtures"

    league: Mapped[int] = mapped_column(ForeignKey("leagues.id"), primary_key=True)
    round: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    board: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    leg: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    west: Mapped[int]
    east: Mapped[int | None]
    ruling: Mapped[Winner | None]  # a bye, a walkover or a correction
    game: Mapped[int | None] = mapped_column(ForeignKey("games.id"))  # null until it is opened


class SettingRow(Base):
    __tablename__ = "settings"

    key: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]
