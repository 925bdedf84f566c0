"""The sweep's work: the timers that are due, the computer's turns, and a note that it ran."""

from collections.abc import Collection

from sqlalchemy import delete, select

from engine.core.orders import Finish
from engine.core.sides import player
from engine.runner import default_order
from engine.service import challenges, clocks
from engine.service.match import IDLE, Match
from engine.store import downtime, settings, timers
from engine.store.durations import DAY, MINUTE, in_words
from engine.store.tables import CauseRow, GameRow, SeatRow, ServerRow
from engine.store.timers import Timer
from engine.store.transaction import Shards, Transaction


def fire_timer(tx: Transaction, timer: Timer) -> None:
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
        if left <= clocks.SLACK:  # a fault for the host's log, and no reason to ping a player
            raise RuntimeError(f"The default order was refused: {default_order(match.state)}")
        match.say(f"{player(who)} has {in_words(max(left, MINUTE))} left in this turn")


def note_membership(tx: Transaction, shards: Shards, servers: Collection[int]) -> None:
    """Games rest while the bot is out of their server, and go on if it is invited back."""
    for server in tx.session.scalars(select(ServerRow).where(shards.hold(ServerRow.id))).all():
        server.removed = server.id not in servers


def note_service(tx: Transaction, servers: Collection[int]) -> None:
    """The heartbeat: the bot is serving these now."""
    downtime.account_for(tx.session, servers, tx.service or downtime.Service(), tx.now)


def note_uptime(tx: Transaction, shards: Shards) -> None:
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
