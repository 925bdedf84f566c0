"""Hears that a game has ended, however it ended, in the transaction that ends it.

`Match` only notes the end. Nothing in the service imports this, so it may call on any of it, and
may even start the next game.
"""

from engine.service import follows
from engine.store import journal, outbox, timers
from engine.store.tables import GameRow
from engine.store.transaction import Transaction


def hear_all(tx: Transaction) -> None:
    """The last thing that a transaction does before it commits."""
    while tx.ended_games:
        game_ended(tx, tx.lock(tx.ended_games.pop(0)))


def game_ended(tx: Transaction, game: GameRow) -> None:
    timers.clear(tx, game)
    journal.forget_snapshots(tx, game)
    follows.forget(tx, game)
    outbox.show_challenge(tx, game)  # its post gives the result
