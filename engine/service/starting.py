"""Starts a game, and starts it again with a new dice secret after a restore."""

from msgspec.structs import replace
from sqlalchemy import select

from engine import setup
from engine.core.dice import CommittedDice, commitment
from engine.core.sides import SIDES
from engine.core.standing import CHOICES, QUICK, Standing
from engine.core.state import Instructions
from engine.formats import saving
from engine.service.hints import HINTS
from engine.service.match import Match
from engine.service.preferences import default_standing
from engine.store import journal, outbox, timers
from engine.store.games import Game, Terms
from engine.store.posts import Challenge, Opening
from engine.store.tables import GameRow, SeatRow
from engine.store.transaction import Shards, Transaction


def begin(tx: Transaction, row: GameRow, cause: str) -> Game:
    # The challenge may come from a backup, and have been played out once with the secret it had.
    row.secret = tx.new_secret()
    game = Game.of(row)
    armies = {side: army for side in SIDES if (army := game.seats[side].army)}
    state, events, drawn = setup.start(
        game.terms.scenario, armies, CommittedDice(row.secret, 0, cause)
    )
    private = {seat.side: Instructions(_standing(tx, seat, game.terms)) for seat in row.seats}
    for seat in row.seats:
        seat.hints = list(HINTS) if _is_new(tx, seat) else []
    state = replace(state, private=private)
    row.status, row.state = "live", saving.dump(state)
    timers.clear(tx, row)
    outbox.queue(tx, row, Challenge())
    journal.write(
        tx, row, cause, number=0, speaker="moderators", text="start", events=events, drawn=drawn
    )
    journal.mark_turn(tx, row, state)
    first_post = Opening(
        house=state.scenario.house,
        clock=game.terms.clock,
        commitment=commitment(row.secret),
    )
    return Match(tx, row, cause).save(opening=first_post, events=events)


def _standing(tx: Transaction, seat: SeatRow, terms: Terms) -> Standing:
    """The player's own defaults; a quick game answers whatever those would ask."""
    if seat.computer or seat.member is None:
        return Standing(fling="ask")
    own = default_standing(tx, seat.member)
    asked = [key for key in CHOICES if terms.quick and getattr(own, key) == "ask"]
    return replace(own, **{key: getattr(QUICK, key) for key in asked})


def _is_new(tx: Transaction, seat: SeatRow) -> bool:
    played = select(SeatRow.game).join(GameRow).where(SeatRow.member == seat.member)
    played = played.where(GameRow.state.is_not(None)).limit(1)
    return not seat.computer and tx.session.scalar(played) is None


def restored_games(tx: Transaction, shards: Shards) -> list[int]:
    restored = select(GameRow.id).filter_by(restored=True)
    return list(tx.session.scalars(restored.where(shards.hold(GameRow.server))))


def renew_secret(tx: Transaction, game: int) -> None:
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
