"""Queues the posts that are still to be sent. Those of one lane go out strictly in order."""

import secrets
import zlib
from typing import Any, NamedTuple, cast

import msgspec
from sqlalchemy import Row, bindparam, delete, func, insert, select, update

from engine.formats import saving
from engine.store import games
from engine.store.bookkeeping import server_row
from engine.store.games import Game
from engine.store.posts import (
    Alert,
    Announcement,
    BallotUpdate,
    Bulletin,
    Challenge,
    LeagueNews,
    LeagueNotice,
    OfNoGame,
    Post,
    Publication,
    Renaming,
    Report,
    Whisper,
)
from engine.store.tables import GameRow, PostRow, ServerRow
from engine.store.transaction import Shards, Transaction

LONGEST_WAIT = 3600  # seconds between tries
OVERDUE = 600  # seconds; a post that has waited so long is not merely on its way
NEW_POST = insert(PostRow).inline()
CHANGE = update(PostRow).where(PostRow.id == bindparam("post"))
FIRST_OF_A_LANE = (
    select(PostRow.__table__)
    .where(PostRow.lane == bindparam("lane"), ~PostRow.set_aside)
    .order_by(PostRow.id)
    .limit(1)
)
REMOVE = delete(PostRow).where(PostRow.id == bindparam("id")).returning(PostRow.trouble)


class OutboxItem(NamedTuple):
    """A post on its way."""

    id: int
    server: int
    about: Game | None
    post: Post
    nonce: str
    failures: int
    in_doubt_for: float | None  # how long ago a try began that may have got through

    @property
    def game(self) -> Game:
        """The game, for the kinds of post that have one."""
        assert self.about
        return self.about

    @property
    def topic(self) -> str:
        return f"Game {self.about.id}" if self.about else f"Server {self.server}"


def thread_lane(game: int | None) -> str:
    return f"thread:{game}"


def lane_of(game: int | None, post: Post) -> str:
    match post:
        case Challenge():
            return f"challenge:{game}"
        case Report():
            return thread_lane(game)
        case LeagueNotice():
            return f"league:{post.league}"
        case Bulletin() | Announcement() | LeagueNews():
            return f"channel:{post.channel}"
        case Publication():
            return f"news:{post.channel}"
        case Whisper():
            return f"member:{game}:{post.member}"
        case BallotUpdate():
            return f"ballot:{game}"
        case Alert():
            return f"alert:{game}"
        case Renaming():  # Discord rations these, so no post waits behind one
            return f"name:{game}"


def queue(tx: Transaction, game: GameRow | Game, post: Post) -> None:
    _add(tx, game.server, game.id, post)


def show_challenge(tx: Transaction, game: GameRow) -> None:
    """Post the game's challenge or bring it up to date, unless the game began without one."""
    if game.challenged:
        queue(tx, game, Challenge())


def announce(tx: Transaction, server: int, post: OfNoGame | Publication) -> None:
    """Queue a post that belongs to no game."""
    server_row(tx, server)  # or the sweep would not find it
    _add(tx, server, None, post)


def _add(tx: Transaction, server: int, game: int | None, post: Post) -> None:
    lane = lane_of(game, post)
    nonce, body = secrets.token_hex(12), saving.dump(post)
    tx.run(NEW_POST, server=server, game=game, lane=lane, nonce=nonce, body=body, created=tx.now)
    tx.lanes.add(lane)
    tx.queued[body] = post


def post_in(row: PostRow | Row[Any]) -> Post:
    return saving.load(row.body, cast(type[Post], Post))


def take_next(tx: Transaction, lane: str) -> OutboxItem | None:
    """The lane's first post, unless it is waiting to be tried again.

    The try is noted before it is made, so that after a crash it is known to be in doubt.
    """
    row = tx.run(FIRST_OF_A_LANE, lane=lane).first()
    if row is None or row.retry_at > tx.now:
        return None
    doubt = None if row.first_tried is None else tx.now - row.first_tried
    tx.run(CHANGE, post=row.id, first_tried=row.first_tried or tx.now)
    try:
        post = tx.queued.get(row.body) or post_in(row)
    except (zlib.error, msgspec.MsgspecError) as damage:
        tx.run(CHANGE, post=row.id, set_aside=True, trouble=f"It cannot be read: {damage}")
        return take_next(tx, lane)
    game = games.game(tx, row.game) if row.game else None
    return OutboxItem(row.id, row.server, game, post, row.nonce, row.failures, doubt)


def remove(tx: Transaction, item: OutboxItem) -> bool:
    """Forget a post that has been sent. Returns whether it had been in trouble."""
    return tx.run(REMOVE, id=item.id).scalar() is not None


def waiting(tx: Transaction, lane: str) -> int:
    posts = select(func.count()).where(PostRow.lane == lane, ~PostRow.set_aside)
    return tx.session.scalar(posts) or 0


def note_trouble(tx: Transaction, item: OutboxItem, trouble: str) -> bool:
    """Returns whether the post is still waiting."""
    first = func.coalesce(PostRow.trouble, trouble)
    noted = update(PostRow).filter_by(id=item.id).values(trouble=first)
    return tx.session.scalar(noted.returning(PostRow.id)) is not None


def put_off(tx: Transaction, item: OutboxItem, trouble: str) -> float:
    """Try again later: after a second, then twice as long each time, up to an hour."""
    wait: float = min(2 ** min(item.failures, 20), LONGEST_WAIT)
    failures, retry_at = item.failures + 1, tx.now + wait
    tx.run(CHANGE, post=item.id, failures=failures, retry_at=retry_at, trouble=trouble)
    return wait


def set_aside(tx: Transaction, item: OutboxItem, trouble: str) -> None:
    """Keep a post that can never be sent, for the host to look at, and go on to the next."""
    tx.run(CHANGE, post=item.id, set_aside=True, trouble=trouble)


def is_held_up(tx: Transaction, server: int) -> bool:
    held = select(PostRow.id).where(PostRow.server == server, PostRow.failures > 0)
    return tx.session.scalar(held.where(~PostRow.set_aside).limit(1)) is not None


def hurry(tx: Transaction, server: int, game: int | None = None) -> None:
    """Something has changed that may let posts through, so do not wait to try them again."""
    held = (PostRow.server == server, PostRow.failures > 0, ~PostRow.set_aside)
    query = update(PostRow).where(*held, *([PostRow.game == game] if game else []))
    tx.lanes.update(tx.session.scalars(query.values(retry_at=0).returning(PostRow.lane)))


def lanes_due(tx: Transaction, shards: Shards, server: int | None = None) -> list[str]:
    firsts = select(func.min(PostRow.id)).where(~PostRow.set_aside).group_by(PostRow.lane)
    query = (
        select(PostRow.lane)
        .join(ServerRow, ServerRow.id == PostRow.server)
        .where(PostRow.id.in_(firsts), PostRow.retry_at <= tx.now)
        .where(shards.hold(PostRow.server), ~ServerRow.removed)
    )
    return list(tx.session.scalars(query.where(PostRow.server == server) if server else query))


class HeldUp(NamedTuple):
    """A lane whose posts are overdue, or a post that has been set aside."""

    game: int | None
    server: int
    lane: str
    posts: int
    waited: float
    trouble: str | None


def stuck(tx: Transaction) -> list[HeldUp]:
    """The posts of a server that has removed the bot are resting, not stuck."""
    lanes = (
        select(func.min(PostRow.id).label("first"), func.count().label("posts"))
        .where(~PostRow.set_aside)
        .group_by(PostRow.lane)
        .subquery()
    )
    query = (
        select(PostRow, lanes.c.posts)
        .join(lanes, lanes.c.first == PostRow.id)
        .join(ServerRow, ServerRow.id == PostRow.server)
        .outerjoin(GameRow, GameRow.id == PostRow.game)
        .where(
            ~ServerRow.removed, (PostRow.created < tx.now - OVERDUE) | GameRow.stuck.is_not(None)
        )
    )
    return [_held(tx, row, posts) for row, posts in tx.session.execute(query.order_by(PostRow.id))]


def all_set_aside(tx: Transaction) -> list[HeldUp]:
    rows = tx.session.scalars(select(PostRow).where(PostRow.set_aside).order_by(PostRow.id))
    return [_held(tx, row, 1) for row in rows]


def discard_set_aside(tx: Transaction) -> int:
    return tx.run(delete(PostRow).where(PostRow.set_aside)).rowcount


def _held(tx: Transaction, row: PostRow, posts: int) -> HeldUp:
    return HeldUp(row.game, row.server, row.lane, posts, tx.now - row.created, row.trouble)
