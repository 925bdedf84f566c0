"""What the timers do when they are due, and the time that is given back after an outage."""

from collections.abc import Collection

from sqlalchemy import delete, func, select, update

from engine.core.orders import Finish
from engine.core.sides import player
from engine.store import challenges, clocks, settings, timers
from engine.store.durations import DAY, in_words
from engine.store.match import IDLE, Match
from engine.store.tables import CauseRow, GameRow, SeatRow, ServerRow, TimerRow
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


def give_back_downtime(tx: Transaction, shards: Shards) -> None:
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


def computer_games(tx: Transaction, shards: Shards) -> list[int]:
    query = (
        select(GameRow.id)
        .join(SeatRow)
        .join(ServerRow)
        .where(GameRow.status == "live", ~GameRow.paused, ~ServerRow.removed)
        .where(SeatRow.side == GameRow.waiting_for, SeatRow.computer.is_not(None))
    )
    return list(tx.session.scalars(query.where(shards.hold(GameRow.server))))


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
