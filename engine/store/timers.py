"""Sets and finds timers. They are rows, removed only by the transaction in which they act."""

from typing import NamedTuple, Protocol

from sqlalchemy import bindparam, delete, insert, select, update

from engine.store.tables import GameRow, ServerRow, TimerRow
from engine.store.transaction import Shards, Transaction

KINDS_OF_A_GAME = ("clock", "vote", "lapse", "idle", "roll call")
ONE = (TimerRow.subject == bindparam("of_subject"), TimerRow.kind == bindparam("of_kind"))
MOVE = update(TimerRow).where(*ONE)


class Subject(Protocol):
    """What a timer is for: a game's row, or anything else with a number in a server."""

    id: int
    server: int


class Timer(NamedTuple):
    subject: int
    kind: str  # a key of `engine.service.scheduler.HANDLERS`


def set_timer(tx: Transaction, subject: Subject, kind: str, due: float | None) -> None:
    """Set, move or cancel a timer. Every order sets two, so this goes straight to the table."""
    tx.give_back_downtime(subject.server)  # or this timer would be moved on with the rest
    run, which = tx.connection.execute, {"of_subject": subject.id, "of_kind": kind}
    if due is None:
        run(delete(TimerRow).where(*ONE), which)
    elif not run(MOVE, which | {"due": due}).rowcount:
        run(insert(TimerRow).values(subject=subject.id, kind=kind, server=subject.server, due=due))


def take(tx: Transaction, timer: Timer) -> bool:
    """Remove a timer if it is still due: an order, or an outage, may have got there first."""
    which = timer._asdict()
    if timer.kind in KINDS_OF_A_GAME:
        tx.lock(timer.subject)  # before its timer, as an order does
    elif server := tx.session.scalar(select(TimerRow.server).filter_by(**which)):
        tx.give_back_downtime(server)
    taken = delete(TimerRow).filter_by(**which).where(TimerRow.due <= tx.now)
    return tx.session.scalar(taken.returning(TimerRow.kind)) is not None


def clear(tx: Transaction, game: GameRow) -> None:
    """Cancel all of a game's timers. Something else may have the same number."""
    own = delete(TimerRow).filter_by(subject=game.id).where(TimerRow.kind.in_(KINDS_OF_A_GAME))
    tx.session.execute(own)


def due(tx: Transaction, shards: Shards) -> dict[int, list[Timer]]:
    """Find each server's timers to fire. They wait until its downtime has been given back."""
    query = (
        select(TimerRow.subject, TimerRow.kind, TimerRow.server)
        .join(ServerRow, ServerRow.id == TimerRow.server)
        .where(TimerRow.due <= tx.now, shards.hold(TimerRow.server), ~ServerRow.removed)
        .order_by(TimerRow.due)
    )
    found: dict[int, list[Timer]] = {}
    for subject, kind, server in tx.session.execute(query):
        if not tx.uptime or server in tx.uptime.unbroken:
            found.setdefault(server, []).append(Timer(subject, kind))
    return found
