"""Keeps each player's clock: so long for each side's turn, shared by all their waits in it.

`Match` charges it before every change and starts it after. The scheduler fires its timer.
Lengths of time are read and written here too.
"""

import pytimeparse2

from engine.core.prose import count
from engine.core.refusals import BadSetup
from engine.core.sides import SIDES, Side, player
from engine.core.state import State
from engine.runner import default_order
from engine.store import timers
from engine.store.journal import turn_key
from engine.store.tables import GameRow, SeatRow
from engine.store.transaction import Transaction

MINUTE, HOUR, DAY = 60, 3600, 86400
REMINDERS = (0.5, 0.9)  # shares of the clock
MISSED_TURNS_TO_CLAIM = 2
AWAY_IN_ALL = 14 * DAY
SLACK = 0.001  # seconds, for the error of floating point


def spent(seat: SeatRow, state: State) -> float:
    return seat.spent.get(turn_key(state), 0)


def charge(game: GameRow, state: State, now: float) -> None:
    """Charge the wait so far to whoever the game has been waiting for."""
    if game.since is not None and (seat := _on_the_clock(game, state)):
        waited = max(now - max(game.since, seat.away_until), 0)
        seat.spent = seat.spent | {turn_key(state): spent(seat, state) + waited}
        game.since = max(now, game.since)


def refund(game: GameRow, state: State, but: Side) -> None:
    """The game goes back, so whoever was thinking about it gets their clock again.

    The side that takes it back does not, or it could buy time so.
    """
    if (seat := _on_the_clock(game, state)) and seat.side != but:
        seat.spent = {turn: used for turn, used in seat.spent.items() if turn != turn_key(state)}


def out_of_time(game: GameRow, state: State, clock: int) -> list[Side]:
    return [side for side in SIDES if clock and spent(game.seat(side), state) + SLACK >= clock]


def start_clock(tx: Transaction, game: GameRow, state: State, clock: int) -> None:
    """Start the clock of whoever is waited for now, and set the timer for its next alarm."""
    seat = _on_the_clock(game, state)
    if not (seat and clock) or game.paused or game.stuck:
        game.since = game.deadline = alarm = None
    else:
        game.since, used = tx.now, spent(seat, state)
        from_zero = max(tx.now, seat.away_until) - used
        game.deadline = from_zero + clock
        ahead = [share * clock for share in REMINDERS if share * clock > used + SLACK]
        alarm = from_zero + min([*ahead, clock])
    timers.set_timer(tx, game, "clock", alarm)


def reminder(game: GameRow, state: State, clock: int) -> str | None:
    """Say how much time is left to whoever is waited for."""
    if not (seat := _on_the_clock(game, state)):
        return None
    left = clock - spent(seat, state)
    if left <= SLACK:  # a fault for the host's log, and no reason to ping a player
        raise RuntimeError(f"The default order was refused: {default_order(state)}")
    return f"{player(seat.side)} has {in_words(max(left, MINUTE))} left in this turn"


def take_leave(seat: SeatRow, seconds: float, now: float) -> float:
    """Stop a player's clock for so long, in place of any earlier leave. Returns what is granted."""
    come_back(seat, now)
    if leave := max(min(seconds, AWAY_IN_ALL - seat.away_used), 0):
        seat.away_until, seat.away_used = now + leave, seat.away_used + leave
    return leave


def come_back(seat: SeatRow, now: float) -> None:
    """Time away that was not taken can be taken later."""
    if seat.away_until > now:
        seat.away_used -= seat.away_until - now
        seat.away_until = now


def _on_the_clock(game: GameRow, state: State) -> SeatRow | None:
    if not state.waiting or state.waiting.who == "moderators":
        return None
    seat = game.seat(state.waiting.who)
    return None if seat.computer else seat


def read_duration(text: str, what: str, least: int, most: int) -> int:
    """Read `3 days 12 hours` or `84h` as seconds, and `none` as 0. A bare number is hours."""
    written = " ".join(text.lower().split())
    if written in ("none", "off", "no", "0"):
        return 0
    with_unit = written if written[-1:].isalpha() else f"{written}h"
    seconds: int = round(pytimeparse2.parse(with_unit) or 0)
    if not least <= seconds <= most:
        raise BadSetup(
            f"{what} is from {in_words(least)} to {in_words(most)}, such as 12h or 3d, or none. "
            f"“{text[:40]}” is not."
        )
    return seconds


def exactly(seconds: int) -> str:
    """Write a time to the minute, as in `3 days 12 hours`. Up to two days is counted in hours."""
    days, rest = divmod(seconds, DAY) if seconds > 2 * DAY or seconds == DAY else (0, seconds)
    parts = {"day": days, "hour": rest // HOUR, "minute": rest % HOUR // MINUTE}
    return " ".join(count(number, unit) for unit, number in parts.items() if number)


def in_words(seconds: float) -> str:
    """Write a time in one unit, rounded, as in `4 days`."""
    if seconds >= 3 * DAY or seconds == DAY:
        return count(round(seconds / DAY), "day")
    if seconds >= 2 * HOUR or seconds == HOUR:
        return count(round(seconds / HOUR), "hour")
    return count(round(seconds / MINUTE), "minute")
