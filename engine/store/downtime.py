"""Time in which the bot could not serve a server is given back to its games."""

from collections.abc import Collection

from sqlalchemy import func, select, update

from engine.store.tables import GameRow, SeatRow, ServerRow, TimerRow
from engine.store.transaction import Shards, Transaction


def give_back(tx: Transaction, shards: Shards) -> None:
    """Time since the bot last served a server is charged to nobody. A vote does not wait."""
    query = select(ServerRow).where(shards.hold(ServerRow.id), ~ServerRow.removed)
    for server in tx.session.scalars(query.with_for_update()).all():
        if (down := tx.now - server.seen) > 0:
            _postpone(tx, server, down)


def note_membership(tx: Transaction, shards: Shards, servers: Collection[int]) -> None:
    """Games rest while the bot is out of their server, and go on if it is invited back."""
    for server in tx.session.scalars(select(ServerRow).where(shards.hold(ServerRow.id))).all():
        if server.removed and server.id in servers:
            _postpone(tx, server, tx.now - server.seen)
        server.removed = server.id not in servers


def _postpone(tx: Transaction, server: ServerRow, seconds: float) -> None:
    live = (GameRow.server == server.id, GameRow.status == "live")
    away = SeatRow.away_until > func.coalesce(GameRow.since, server.seen)
    on_leave = select(GameRow.id).where(*live, GameRow.id == SeatRow.game, away).exists()
    tx.session.execute(
        update(SeatRow).where(on_leave).values(away_until=SeatRow.away_until + seconds)
    )
    server.seen = tx.now
    later = {name: getattr(GameRow, name) + seconds for name in ("since", "deadline", "touched")}
    tx.session.execute(update(GameRow).where(*live).values(later))
    waiting = (TimerRow.server == server.id, TimerRow.kind != "vote")
    tx.session.execute(update(TimerRow).where(*waiting).values(due=TimerRow.due + seconds))
