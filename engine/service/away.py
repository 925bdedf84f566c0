"""Time away, during which a player's clocks stand still."""

from engine.core.sides import player
from engine.service.match import Match
from engine.store.durations import DAY, in_words
from engine.store.games import Game, games_of
from engine.store.tables import SeatRow
from engine.store.transaction import Caller, Denied, Transaction

AWAY_IN_ALL = 14 * DAY


def go_away(tx: Transaction, caller: Caller, seconds: float) -> list[tuple[Game, float]]:
    """Pause a player's clocks in all their games here, or with 0 start them again.

    Returns each game with the time that was granted in it.
    """
    tx.reject_repeat(caller)
    granted = []
    for game in sorted(games_of(tx, caller.server, caller.member), key=lambda each: each.id):
        side = game.side_of(caller.member)
        if not side or (row := tx.lock(game.id)).status != "live":
            continue
        match, seat = Match(tx, row, caller.cause), row.seat(side)
        was_away = seat.away_until > tx.now
        come_back(seat, tx.now)
        if (leave := min(seconds, AWAY_IN_ALL - seat.away_used)) > 0:
            seat.away_until, seat.away_used = tx.now + leave, seat.away_used + leave
            match.say(f"{player(side)} is away for {in_words(leave)}", "Their clock stands still.")
        elif was_away:
            match.say(f"{player(side)} is back")
        granted.append((match.save(), max(leave, 0)))
    if not granted:
        raise Denied("You are in no game here, so there is no clock to pause.")
    return granted


def come_back(seat: SeatRow, now: float) -> None:
    """Time away that was not taken can be taken later."""
    if seat.away_until > now:
        seat.away_used -= seat.away_until - now
        seat.away_until = now
