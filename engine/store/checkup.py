"""Tells a host how much a database holds, and what is stuck in it."""

from typing import NamedTuple

from sqlalchemy import Connection, delete, false, func, select, text, update

from engine.core.refusals import BadSetup
from engine.store.tables import GameRow, PostRow, ServerRow, SettingRow, Status
from engine.store.transaction import Transaction

OVERDUE = 600  # seconds; a post that has waited so long is not merely on its way


class HeldUp(NamedTuple):
    """A lane whose posts are overdue, or a post that has been set aside."""

    game: int | None
    server: int
    lane: str
    posts: int
    waited: float
    trouble: str | None


def games_by_status(tx: Transaction) -> dict[Status, int]:
    query = select(GameRow.status, func.count()).group_by(GameRow.status)
    return dict(tx.session.execute(query).all())


def check_sound(connection: Connection) -> None:
    """SQLite's own check of its file. PostgreSQL looks after itself."""
    if connection.dialect.name == "sqlite":
        verdict = str(connection.scalar(text("PRAGMA quick_check(1)")))
        if verdict != "ok":
            raise BadSetup(
                f"{connection.engine.url.database} is damaged: {verdict.splitlines()[-1]}"
            )


def check_writable(tx: Transaction) -> None:
    tx.session.execute(update(SettingRow).where(false()).values(value=""))


def stuck(tx: Transaction) -> list[HeldUp]:
    """The posts of a server that has removed the bot are resting, not stuck."""
    lanes = (
        select(func.min(PostRow.id).label("first"), func.count().label("posts"))
        .where(~PostRow.set_aside)
        .group_by(PostRow.lane)
        .subquery()
    )
    query = (
        select(PostRow, lanes.c.posts)
        .join(lanes, lanes.c.first == PostRow.id)
        .join(ServerRow, ServerRow.id == PostRow.server)
        .outerjoin(GameRow, GameRow.id == PostRow.game)
        .where(
            ~ServerRow.removed, (PostRow.created < tx.now - OVERDUE) | GameRow.stuck.is_not(None)
        )
    )
    return [_held(tx, row, posts) for row, posts in tx.session.execute(query.order_by(PostRow.id))]


def set_aside(tx: Transaction) -> list[HeldUp]:
    rows = tx.session.scalars(select(PostRow).where(PostRow.set_aside).order_by(PostRow.id))
    return [_held(tx, row, 1) for row in rows]


def discard_set_aside(tx: Transaction) -> int:
    gone = delete(PostRow).where(PostRow.set_aside).returning(PostRow.id)
    return len(tx.session.scalars(gone).all())


def _held(tx: Transaction, row: PostRow, posts: int) -> HeldUp:
    return HeldUp(row.game, row.server, row.lane, posts, tx.now - row.created, row.trouble)
