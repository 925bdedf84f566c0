"""Timers are rows, and are removed only by the transaction in which they act."""

from typing import NamedTuple

from sqlalchemy import bindparam, delete, insert, select, update

from engine.store.tables import GameRow, ServerRow, TimerKind, TimerRow
from engine.store.transaction import Shards, Transaction

ONE = (TimerRow.game == bindparam("of_game"), TimerRow.kind == bindparam("of_kind"))
MOVE = update(TimerRow).where(*ONE)


class Timer(NamedTuple):
    game: int
    kind: TimerKind


def set_timer(tx: Transaction, game: GameRow, kind: TimerKind, due: float | None) -> None:
    """Every order sets two, so this goes straight to the table, and flushes nothing else."""
    run, which = tx.session.connection().execute, {"of_game": game.id, "of_kind": kind}
    if due is None:
        run(delete(TimerRow).where(*ONE), which)
    elif not run(MOVE, which | {"due": due}).rowcount:
        run(insert(TimerRow).values(game=game.id, kind=kind, server=game.server, due=due))


def is_due(tx: Transaction, game: int, kind: TimerKind) -> bool:
    """Asked again with the game locked, since an order may have got there first."""
    due = tx.session.scalar(select(TimerRow.due).filter_by(game=game, kind=kind))
    return due is not None and due <= tx.now


def clear(tx: Transaction, game: GameRow) -> None:
    tx.session.execute(delete(TimerRow).filter_by(game=game.id))


def due(tx: Transaction, shards: Shards) -> list[Timer]:
    """Those of a server that is not being served wait until its time has been given back."""
    query = (
        select(TimerRow.game, TimerRow.kind, TimerRow.server)
        .join(ServerRow, ServerRow.id == TimerRow.server)
        .where(TimerRow.due <= tx.now, shards.hold(TimerRow.server), ~ServerRow.removed)
        .order_by(TimerRow.due)
    )
    return [
        Timer(game, kind)
        for game, kind, server in tx.session.execute(query)
        if not tx.service or server in tx.service.unbroken
    ]
