"""Timers are rows, and are removed only by the transaction in which they act."""

from typing import NamedTuple

from sqlalchemy import delete, select

from engine.store.tables import GameRow, ServerRow, TimerKind, TimerRow
from engine.store.transaction import Shards, Transaction


class Timer(NamedTuple):
    game: int
    kind: TimerKind


def set_timer(tx: Transaction, game: GameRow, kind: TimerKind, due: float | None) -> None:
    if due is None:
        tx.session.execute(delete(TimerRow).filter_by(game=game.id, kind=kind))
    else:
        tx.session.merge(TimerRow(game=game.id, kind=kind, server=game.server, due=due))


def is_due(tx: Transaction, game: int, kind: TimerKind) -> bool:
    """Asked again with the game locked, since an order may have got there first."""
    row = tx.session.get(TimerRow, (game, kind))
    return row is not None and row.due <= tx.now


def clear(tx: Transaction, game: GameRow) -> None:
    tx.session.execute(delete(TimerRow).filter_by(game=game.id))


def due(tx: Transaction, shards: Shards) -> list[Timer]:
    query = (
        select(TimerRow.game, TimerRow.kind)
        .join(ServerRow, ServerRow.id == TimerRow.server)
        .where(TimerRow.due <= tx.now, shards.hold(TimerRow.server), ~ServerRow.removed)
        .order_by(TimerRow.due)
    )
    return [Timer(*row) for row in tx.session.execute(query)]
