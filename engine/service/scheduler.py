"""The sweep's work: the timers that are due, the computer's turns, and a note that it ran."""

from sqlalchemy import select

from engine.core.orders import Finish
from engine.core.sides import player
from engine.runner import default_order
from engine.service import challenges, clocks
from engine.service.durations import MINUTE, in_words
from engine.service.match import IDLE, Match
from engine.store import timers
from engine.store.tables import GameRow, SeatRow, ServerRow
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


def computer_games(tx: Transaction, shards: Shards) -> list[int]:
    query = (
        select(GameRow.id)
        .join(SeatRow)
        .join(ServerRow)
        .where(GameRow.status == "live", ~GameRow.paused, ~ServerRow.removed)
        .where(SeatRow.side == GameRow.waiting_for, SeatRow.computer.is_not(None))
    )
    return list(tx.session.scalars(query.where(shards.hold(GameRow.server))))
