"""Acts on what delivery reports: where a game's posts went, or why they could not go."""

from sqlalchemy import select

from engine.core.sides import player
from engine.service import votes
from engine.service.match import Match
from engine.store import ballots, games, outbox
from engine.store.games import Game
from engine.store.outbox import OutboxItem
from engine.store.posts import Alert, Challenge, Report
from engine.store.tables import GameRow, PostRow
from engine.store.transaction import Caller, Shards, Transaction

LOST = "A post could not be sent"


def delivered(
    tx: Transaction, lane: str, item: OutboxItem, message: int | None
) -> OutboxItem | None:
    """Mark a post as sent, and take the next of its lane."""
    was_held_up = outbox.remove(tx, item)
    post = item.post
    if isinstance(post, Challenge) and message and message != item.game.challenge_message:
        tx.lock(item.game.id).challenge_message = message
    if isinstance(post, Report) and was_held_up:
        set_stuck(tx, item.game.id, None)
    if isinstance(post, Report) and post.ballot and message:
        votes.posted(tx, tx.lock(item.game.id), post, message)
    return outbox.take_next(tx, lane)


def given_up(
    tx: Transaction, lane: str, item: OutboxItem, trouble: str, record: str
) -> OutboxItem | None:
    """Set a post aside, and take the next. If it held the controls, the thread gets new ones.

    `record` names where members can read the game's record.
    """
    outbox.set_aside(tx, item, trouble)
    post = item.post
    row = tx.lock(item.about.id) if item.about else None
    if isinstance(post, Report) and row and row.status == "live" and not _tells_of_a_loss(post):
        match = Match(tx, row, "")
        if post.ballot:
            ballots.withdraw(tx, row)
        match.say(LOST, f"Post {post.number} is kept, and {record} has all that it told.")
        match.save(ping=bool(post.prompt and post.prompt.ping))
    return outbox.take_next(tx, lane)


def held_up(tx: Transaction, item: OutboxItem, why: str) -> None:
    """A game's post has not gone out, so the time since it was made is charged to nobody."""
    if outbox.note_trouble(tx, item, why):
        set_stuck(tx, item.game.id, why, unnoticed=True)


def set_stuck(
    tx: Transaction,
    game: int,
    why: str | None,
    *,
    unnoticed: bool = False,
    tell: bool = True,
    shut_out: bool = False,
) -> None:
    """While a game cannot reach its players its clocks stand, and they are told so elsewhere.

    `unnoticed` trouble may be as old as the game's last change, so the clocks stand from then.
    If it is only that a player is `shut_out`, the game can still be closed as idle.
    """
    row = tx.lock(game)
    if row.stuck == why or row.status != "live":
        row.stuck = why
        return
    if unnoticed:
        row.since = None
    match = Match(tx, row, "")
    row.stuck, row.shut_out = why, shut_out
    votes.follow_pause(tx, row)
    match.save()
    if why and tell and not outbox.waiting(tx, outbox.lane_of(game, Alert())):
        outbox.queue(tx, row, Alert())


def within_reach(tx: Transaction, game: int) -> None:
    """Nothing stands in a game's way. If it has posts waiting, their going out will show it."""
    row = tx.lock(game)
    if row.status != "live" or outbox.waiting(tx, outbox.thread_lane(game)):
        return
    if row.stuck or not row.thread:
        match = Match(tx, row, "")
        row.stuck, row.shut_out = None, False
        votes.follow_pause(tx, row)
        match.say("The game is no longer held up")
        match.save(ping=row.thread is not None)  # a new thread has a ping of its own


def thread_deleted(
    tx: Transaction, game: int, thread: int | None, why: str, *, unnoticed: bool
) -> None:
    """The next post opens another thread, which tells the players."""
    if tx.lock(game).thread == thread:
        thread_lost(tx, game, thread)
        set_stuck(tx, game, why, unnoticed=unnoticed, tell=False)


def thread_opened(tx: Transaction, game: int, thread: int) -> Game:
    row = tx.lock(game)
    row.thread, row.threads = thread, row.threads + 1
    set_stuck(tx, game, None)
    outbox.show_challenge(tx, row)
    if row.threads > 1 and row.status == "live":
        match = Match(tx, row, "")
        if games.ballot_messages(tx, [game]).get(game):  # else it is on its way to this thread
            ballots.withdraw(tx, row)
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


def played_in(tx: Transaction, server: int, place: int | None) -> list[int]:
    """A server's live games: all, or those of one channel or thread."""
    live = select(GameRow.id).where(GameRow.server == server, GameRow.status == "live")
    there = (GameRow.parent == place) | (GameRow.thread == place)
    return list(tx.session.scalars(live.where(there) if place else live))


def games_to_inspect(tx: Transaction, shards: Shards) -> list[tuple[int, int | None]]:
    """The games, with their threads, that are held up and have no post whose retry would tell."""
    retried = select(PostRow.id).where(
        PostRow.game == GameRow.id, PostRow.lane.startswith("thread:"), ~PostRow.set_aside
    )
    query = select(GameRow.id, GameRow.thread).where(
        GameRow.status == "live",
        GameRow.stuck.is_not(None) | GameRow.thread.is_(None),
        shards.hold(GameRow.server),
        ~retried.exists(),
    )
    return [(game, thread) for game, thread in tx.session.execute(query)]


def is_last_resort(tx: Transaction, item: OutboxItem) -> bool:
    """Whether a post tells of a lost one and has none after it, so the thread would fall silent."""
    if not (isinstance(item.post, Report) and _tells_of_a_loss(item.post)):
        return False
    return outbox.waiting(tx, outbox.thread_lane(item.game.id)) == 1


def _tells_of_a_loss(report: Report) -> bool:
    return any(event.scene.headline == LOST for event in report.events)
