"""New dice secrets for restored games, whose old ones may have been posted after the backup."""

from sqlalchemy import select

from engine.core.dice import commitment
from engine.service.match import Match
from engine.store import outbox
from engine.store.posts import Challenge
from engine.store.tables import GameRow
from engine.store.transaction import Shards, Transaction


def due(tx: Transaction, shards: Shards) -> list[int]:
    restored = select(GameRow.id).filter_by(restored=True)
    return list(tx.session.scalars(restored.where(shards.hold(GameRow.server))))


def renew(tx: Transaction, game: int) -> None:
    """The thread is given the commitment before any die comes from the secret."""
    row = tx.lock(game)
    row.restored = False
    outbox.queue(tx, row, Challenge())  # its post may tell of what came after the backup
    if row.status != "live":  # a challenge takes its secret when it is accepted
        return
    match, secret = Match(tx, row, ""), tx.new_secret()
    first = match.state.number + 1
    row.renewals = [*row.renewals, (first, secret)]
    for seat in row.seats:  # whatever they had spent, they have their orders to give again
        seat.spent = {}
    match.say(
        "The game was restored from a backup, and goes on from here",
        f"New dice commitment, from order {first}: {commitment(secret)}",
        pictured=True,
    )
    match.save(ping=True)
