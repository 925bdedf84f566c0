"""Acts with no member's command: when a timer is due, a game ends or the computer is to play.

Nothing in the service imports this, so it may call on any of it.
"""

from collections.abc import Callable

from sqlalchemy import select

from engine.core.orders import Finish
from engine.service import challenges, clocks, follows, rounds, votes
from engine.service.clocks import in_words
from engine.service.match import IDLE, Match
from engine.store import journal, outbox, timers
from engine.store.tables import GameRow, SeatRow, ServerRow
from engine.store.timers import Timer
from engine.store.transaction import Shards, Transaction


def _clock_is_due(tx: Transaction, game: int) -> None:
    """Give the default orders of a player who is out of time, or else remind them."""
    row = tx.lock(game)
    match = Match(tx, row, f"clock:{game}:{row.version}")
    match.give("moderators", [])
    if not match.steps and (reminder := clocks.reminder(row, match.state, match.terms.clock)):
        match.say(reminder)
    match.save(ping=not match.steps)


def _game_is_idle(tx: Transaction, game: int) -> None:
    row, why = tx.lock(game), f"Nobody touched it for {in_words(IDLE)}"
    if row.league:  # or whoever was behind could sit it out for a draw
        rounds.adjudicate(tx, row, why)
        return
    match = Match(tx, row, f"idle:{game}:{row.version}")
    row.rated = False
    match.give("moderators", [Finish("draw", f"{why}.")])
    match.save(ping=not match.steps)


# A handler is given the number of the timer's subject. The timer is gone unless it sets it again.
HANDLERS: dict[str, Callable[[Transaction, int], object]] = {
    "clock": _clock_is_due,
    "idle": _game_is_idle,
    "lapse": lambda tx, game: challenges.close(tx, tx.lock(game), "lapsed"),
    "vote": votes.call_for_a_count,
    "league": rounds.timer_is_due,
    "round": rounds.timer_is_due,
    "restored league": rounds.after_restore,
    "roll call": rounds.after_roll_call,
}


def fire_timer(tx: Transaction, timer: Timer) -> None:
    if timers.take(tx, timer):
        HANDLERS[timer.kind](tx, timer.subject)


def hear_endings(tx: Transaction) -> None:
    """The last thing that a transaction does before it commits."""
    while tx.ended_games:
        game_ended(tx, tx.lock(tx.ended_games.pop(0)))


def game_ended(tx: Transaction, game: GameRow) -> None:
    timers.clear(tx, game)
    journal.forget_snapshots(tx, game)
    follows.forget(tx, game)
    outbox.show_challenge(tx, game)  # its post gives the result
    rounds.hear_ending(tx, game)


def computer_games(tx: Transaction, shards: Shards) -> list[int]:
    query = (
        select(GameRow.id)
        .join(SeatRow)
        .join(ServerRow)
        .where(GameRow.status == "live", ~GameRow.paused, ~ServerRow.removed)
        .where(SeatRow.side == GameRow.waiting_for, SeatRow.computer.is_not(None))
    )
    return list(tx.session.scalars(query.where(shards.hold(GameRow.server))))
