"""Gives back the time in which the bot did not serve a server, so that nobody is charged it.

A server's `seen` is the last moment that is accounted for. Unless the bot vouches for all the time
since then, it is given back before any of the server's games is touched, whatever went wrong.
"""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import bindparam, func, select, update
from sqlalchemy.orm import Session

from engine.store.tables import BallotRow, GameRow, SeatRow, ServerRow, TimerRow

VOUCH = update(ServerRow).where(
    ServerRow.id == bindparam("server"), ServerRow.seen < bindparam("now")
)


class Uptime(NamedTuple):
    """What the bot knows of its servers since it last accounted for their time."""

    unbroken: frozenset[int] = frozenset()  # it has served these all along
    cut_off: frozenset[int] = frozenset()  # Discord itself may have been out for these


def account_for(session: Session, servers: Collection[int], uptime: Uptime, now: float) -> None:
    """Bring servers up to the present: their time has either been served, or is given back."""
    for server in sorted(set(servers) - uptime.unbroken):
        give_back(session, server, uptime, now)
    if served := sorted(uptime.unbroken.intersection(servers)):
        rows = [{"server": server, "now": now} for server in served]
        session.connection().execute(VOUCH.values(seen=bindparam("now")), rows)


def give_back(session: Session, server: int, uptime: Uptime, now: float) -> None:
    """Move everything that waits in a server on, by the time that is not vouched for."""
    if server in uptime.unbroken:
        return
    row = session.get(ServerRow, server, with_for_update={"key_share": True})
    if row and now > row.seen:
        _postpone(session, row, now - row.seen, votes_too=server in uptime.cut_off)
        row.seen = now
        session.flush()


def _postpone(session: Session, server: ServerRow, seconds: float, *, votes_too: bool) -> None:
    """Moderators can react to a ballot without the bot, so a vote waits only for Discord."""
    live = (GameRow.server == server.id, GameRow.status == "live")
    later = {name: getattr(GameRow, name) + seconds for name in ("since", "deadline", "touched")}
    session.execute(update(GameRow).where(*live).values(later))
    away = SeatRow.away_until + seconds > func.coalesce(GameRow.since, server.seen + seconds)
    on_leave = select(GameRow.id).where(*live, GameRow.id == SeatRow.game, away).exists()
    session.execute(update(SeatRow).where(on_leave).values(away_until=SeatRow.away_until + seconds))
    waiting = update(TimerRow).filter_by(server=server.id).values(due=TimerRow.due + seconds)
    session.execute(waiting if votes_too else waiting.where(TimerRow.kind != "vote"))
    if votes_too:
        ballots = update(BallotRow).where(BallotRow.game.in_(select(GameRow.id).where(*live)))
        session.execute(ballots.values(deadline=BallotRow.deadline + seconds))
