"""What delivery reports back: where a game's posts went, or why they could not go."""

from engine.core.sides import player
from engine.store import ballots, games, outbox
from engine.store.games import Game
from engine.store.match import Match
from engine.store.outbox import Parcel
from engine.store.posts import Challenge, Report
from engine.store.transaction import Caller, Transaction

LOST = "A post could not be sent"


def delivered(tx: Transaction, lane: str, parcel: Parcel, message: int | None) -> Parcel | None:
    """Mark a post as sent, and take the next of its lane."""
    outbox.remove(tx, parcel)
    post, game = parcel.post, parcel.game
    if isinstance(post, Challenge) and message and message != game.challenge_message:
        tx.lock(game.id).challenge_message = message
    if isinstance(post, Report) and game.stuck:
        set_stuck(tx, game.id, None)
    if isinstance(post, Report) and post.ballot and message:
        ballots.posted(tx, tx.lock(game.id), post.number, message, post.ballot.lasts)
    return outbox.take_next(tx, lane)


def given_up(tx: Transaction, lane: str, parcel: Parcel, trouble: str) -> Parcel | None:
    """Set a post aside, and take the next. If it held the controls, the thread gets new ones."""
    outbox.set_aside(tx, parcel, trouble)
    post, row = parcel.post, tx.lock(parcel.game.id)
    if isinstance(post, Report) and row.status == "live" and not _tells_of_a_loss(post):
        match = Match(tx, row, "")
        if post.ballot:
            match.close_ballot()
        match.say(LOST, f"Post {post.number} is kept, and /game record has all that it told.")
        match.save(ping=bool(post.prompt and post.prompt.ping))
    return outbox.take_next(tx, lane)


def set_stuck(tx: Transaction, game: int, why: str | None) -> None:
    """While a game's posts cannot be sent, its players cannot follow it, so its clocks stand."""
    row = tx.lock(game)
    if row.stuck != why:
        match = Match(tx, row, "") if row.status == "live" else None
        row.stuck = why
        if match:
            match.save()


def thread_opened(tx: Transaction, game: int, thread: int) -> Game:
    row = tx.lock(game)
    row.thread, row.threads = thread, row.threads + 1
    outbox.queue(tx, row, Challenge())
    if row.threads > 1 and row.status == "live":
        match = Match(tx, row, "")
        if games.ballot_messages(tx, [game]).get(game):  # else it is on its way to this thread
            match.close_ballot()
        match.say("The game goes on in this thread", pictured=True)
        match.save(ping=True)
    return Game.of(row)


def thread_lost(tx: Transaction, game: int, thread: int | None) -> Game:
    row = tx.lock(game)
    if row.thread == thread:
        row.thread = None
    return Game.of(row)


def move_thread(tx: Transaction, caller: Caller, game: int, parent: int) -> Game:
    """A player asks for a new thread, since the old one or its channel cannot be used."""
    match, side = Match.joined(tx, caller, game)
    match.row.parent, match.row.thread = parent, None
    match.say(f"{player(side)} asked for a new thread")
    outbox.hurry(tx, caller.server, game)
    return match.save()


def _tells_of_a_loss(report: Report) -> bool:
    return any(event.scene.headline == LOST for event in report.events)
