"""Keeps the row of an open vote, so that the votes cast outlast any ballot's message."""

from msgspec import Struct

from engine.formats import saving
from engine.skirmish.critical_miss import Ruling
from engine.store import outbox, timers
from engine.store.posts import BallotUpdate
from engine.store.tables import BallotRow, GameRow
from engine.store.transaction import Transaction

Reactors = dict[Ruling, list[int]]

UNPOSTED = 0  # in place of a post's number, for a ballot that has to be posted again
NO_RULING = "The game went back or ended first, so there is no ruling."


class Paper(Struct):
    """One posting of the ballot, with the moderators' reactions as they were last read."""

    thread: int
    message: int | None  # none for reactions that somebody has cleared away
    reactors: Reactors = {}


class Poll(Struct):
    papers: list[Paper] = []  # the oldest first
    barred: list[int] = []  # those who have played in the game while the vote was open
    paused_at: float | None = None
    # What its ballot shows, so that it is rewritten only when one of these changes.
    tally: dict[Ruling, int] = {}
    closes: float | None = None

    @property
    def voters(self) -> set[int]:
        return {m for paper in self.papers for each in paper.reactors.values() for m in each}

    def paper(self, thread: int, message: int) -> Paper:
        """The paper of that message, which is added if it is new."""
        if all(each.message != message for each in self.papers):
            self.papers.append(Paper(thread, message))
        return next(each for each in self.papers if each.message == message)


def poll_of(ballot: BallotRow | None) -> Poll:
    return saving.load(ballot.poll, Poll) if ballot and ballot.poll else Poll()


def poll_in(tx: Transaction, game: GameRow) -> Poll:
    """An empty one, if no vote is open."""
    return poll_of(tx.session.get(BallotRow, game.id))


def keep(tx: Transaction, game: GameRow, ballot: BallotRow, poll: Poll) -> None:
    """Save the votes. Their timer runs while the ballot is posted and its time does not stand."""
    ballot.poll = saving.dump(poll)
    running = ballot.message is not None and poll.paused_at is None
    timers.set_timer(tx, game, "vote", ballot.deadline if running else None)


def put_on_last_post(tx: Transaction, game: GameRow, lasts: int) -> bool:
    """Make the game's newest post the ballot, unless one is out already. Returns whether it is."""
    if not (ballot := tx.session.get(BallotRow, game.id)):
        tx.session.add(BallotRow(game=game.id, post=game.posts, deadline=tx.now + lasts))
    elif ballot.post == UNPOSTED:
        ballot.post = game.posts
    else:
        return False
    return True


def withdraw(tx: Transaction, game: GameRow) -> None:
    """The ballot is out of reach, so the next post is a new one. The votes cast on it stay."""
    if ballot := tx.session.get(BallotRow, game.id):
        ballot.post, ballot.message = UNPOSTED, None
        keep(tx, game, ballot, poll_of(ballot))


def end_vote(tx: Transaction, game: GameRow, outcome: str = NO_RULING) -> None:
    if ballot := tx.session.get(BallotRow, game.id):
        poll = poll_of(ballot)
        if ballot.message:
            poll.paper(game.thread or 0, ballot.message)
        for paper in (each for each in poll.papers if each.thread):
            if paper.message:
                closed = BallotUpdate(
                    thread=paper.thread, message=paper.message, outcome=outcome, votes=poll.tally
                )
                outbox.queue(tx, game, closed)
        tx.session.delete(ballot)
        tx.session.flush()
        timers.set_timer(tx, game, "vote", None)
