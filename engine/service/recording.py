"""A stored game as a record."""

from sqlalchemy import select
from sqlalchemy.orm import undefer

from engine.core.dice import commitment
from engine.formats import saving
from engine.formats.records import Entry, Record, Renewal
from engine.store.games import Game
from engine.store.tables import EntryRow, GameRow
from engine.store.transaction import Transaction


def record_of(tx: Transaction, number: int) -> Record:
    """Of a running game, this leaves out the secret and what caused each order."""
    row = tx.session.get_one(GameRow, number)
    game, over = Game.of(row), row.status == "over"
    query = select(EntryRow).filter_by(game=number).options(undefer(EntryRow.events))
    entries = (
        Entry(
            number=entry.number,
            speaker=entry.speaker,
            order=entry.text,
            undone=entry.undone,
            cause=entry.cause if over else None,
            dice=tuple((4 if sides == 4 else 6, face) for sides, face in entry.dice),
            events=saving.load_events(entry.events),
        )
        for entry in tx.session.scalars(query.order_by(EntryRow.number))
    )
    return Record(
        game=number,
        scenario=game.title,
        house=game.state.scenario.house,
        west=game.names[0],
        east=game.names[1],
        winner=game.winner,
        commitment=commitment(row.secret),
        secret=row.secret if over else None,
        entries=tuple(entries),
        renewals=tuple(
            Renewal(first=first, commitment=commitment(secret), secret=secret if over else None)
            for first, secret in row.renewals
        ),
    )
