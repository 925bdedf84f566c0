"""The sweep's work: the timers that are due, the computer's turns, and a note that it ran."""

from sqlalchemy import delete, select, update

from engine.core.orders import Finish
from engine.core.sides import player
from engine.store import challenges, clocks, settings, timers
from engine.store.durations import DAY, in_words
from engine.store.match import IDLE, Match
from engine.store.tables import CauseRow, GameRow, SeatRow, ServerRow
from engine.store.timers import Timer
from engine.store.transaction import Shards, Transaction


def ring(tx: Transaction, timer: Timer) -> None:
    """Act on any timer but a vote's, whose tally has to be read from Discord first."""
    row = tx.lock(timer.game)
    if not timers.is_due(tx, *timer):
        return
    if timer.kind == "lapse":
        challenges.close(tx, row, "lapsed")
        return
    match = Match(tx, row, f"{timer.kind}:{row.id}:{row.version}")
    if timer.kind == "idle":
        row.rated = False
        match.give("moderators", [Finish("draw", f"Nobody touched it for {in_words(IDLE)}.")])
    else:
        match.give("moderators", [])
        if not match.steps:
            _remind(match)
    match.save(ping=not match.steps)


def _remind(match: Match) -> None:
    who = match.row.waiting_for
    if who is not None and who != "moderators":
        left = match.terms.clock - clocks.spent(match.row.seat(who), match.state)
        match.say(f"{player(who)} has {in_words(left)} left in this turn")


def note_uptime(tx: Transaction, shards: Shards) -> None:
    serving = (shards.hold(ServerRow.id), ~ServerRow.removed)
    tx.session.execute(update(ServerRow).where(*serving).values(seen=tx.now))
    tx.session.execute(delete(CauseRow).where(CauseRow.time < tx.now - DAY))
    for shard in shards.own:
        settings.remember(tx, f"swept:{shard}", str(tx.now))


def since_last_sweep(tx: Transaction, shards: Shards) -> float | None:
    """Seconds, for the shard that has waited longest; none if one has never been swept."""
    swept = [settings.recall(tx, f"swept:{shard}") for shard in shards.own]
    return tx.now - min(map(float, filter(None, swept))) if all(swept) else None


def computer_games(tx: Transaction, shards: Shards) -> list[int]:
    query = (
        select(GameRow.id)
        .join(SeatRow)
        .join(ServerRow)
        .where(GameRow.status == "live", ~GameRow.paused, ~ServerRow.removed)
        .where(SeatRow.side == GameRow.waiting_for, SeatRow.computer.is_not(None))
    )
    return list(tx.session.scalars(query.where(shards.hold(GameRow.server))))
