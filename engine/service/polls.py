"""The votes cast on a dispute. They are kept here, so that they outlast any ballot's message."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from msgspec import Struct
from sqlalchemy import select

from engine.core.orders import Ruling
from engine.formats import saving
from engine.store import timers
from engine.store.tables import BallotRow, GameRow
from engine.store.transaction import Transaction

Reactors = dict[Ruling, list[int]]

UNPOSTED = 0  # in place of a post's number, for a ballot that has to be posted again


class Paper(Struct):
    """One posting of the ballot, with the moderators' reactions as they were last read."""

    thread: int
    message: int | None  # none for reactions that somebody has cleared away
    reactors: Reactors = {}


class Poll(Struct):
    papers: list[Paper] = []  # the oldest first
    barred: list[int] = []  # those who have played in the game while the vote was open
    paused_at: float | None = None

    @property
    def voters(self) -> set[int]:
        return {m for paper in self.papers for each in paper.reactors.values() for m in each}

    @property
    def votes(self) -> Counter[Ruling]:
        """A moderator's reactions on a later paper replace those on an earlier one."""
        counted: Reactors = {}
        settled = set(self.barred)
        for paper in reversed(self.papers):
            for ruling, members in paper.reactors.items():
                counted.setdefault(ruling, []).extend(set(members) - settled)
            settled.update(*paper.reactors.values())
        return tally(counted)

    def paper(self, thread: int, message: int) -> Paper:
        """The paper of that message, which is added if it is new."""
        if all(each.message != message for each in self.papers):
            self.papers.append(Paper(thread, message))
        return next(each for each in self.papers if each.message == message)

    def read(self, paper: Paper, reactors: Reactors, cleared: Collection[Ruling]) -> None:
        """A reaction that is gone was taken back, unless all of its kind were cleared."""
        if wiped := {each: paper.reactors[each] for each in cleared if paper.reactors.get(each)}:
            self.papers.insert(self.papers.index(paper), Paper(paper.thread, None, wiped))
        paper.reactors = reactors


def tally(reactors: Mapping[Ruling, Iterable[int]]) -> Counter[Ruling]:
    """Count moderators' reactions. Someone with two of them is not counted."""
    voters = {ruling: set(members) for ruling, members in reactors.items()}
    reactions = Counter(member for members in voters.values() for member in members)
    return Counter({r: sum(reactions[m] == 1 for m in members) for r, members in voters.items()})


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


def follow_pause(tx: Transaction, game: GameRow) -> None:
    """A vote's time stands while its game is paused or held up. Its ballot and its votes stay."""
    if ballot := tx.session.get(BallotRow, game.id):
        poll = poll_of(ballot)
        if poll.paused_at is not None:
            ballot.deadline += tx.now - poll.paused_at
        poll.paused_at = tx.now if game.paused or game.stuck else None
        keep(tx, game, ballot, poll)


def end_vote(tx: Transaction, game: GameRow) -> None:
    if ballot := tx.session.get(BallotRow, game.id):
        tx.session.delete(ballot)
        tx.session.flush()
        timers.set_timer(tx, game, "vote", None)


def bar(tx: Transaction, game: GameRow, members: Iterable[int | None]) -> None:
    """Nobody who has had a seat during the vote counts in it."""
    if ballot := tx.session.get(BallotRow, game.id):
        poll = poll_of(ballot)
        poll.barred += filter(None, members)
        ballot.poll = saving.dump(poll)


def forget(tx: Transaction, member: int) -> None:
    """Take a member out of every open vote."""
    for ballot in tx.session.scalars(select(BallotRow).order_by(BallotRow.game)).all():
        if member in (*poll_of(ballot).voters, *poll_of(ballot).barred):
            tx.lock(ballot.game)
            if current := tx.session.get(BallotRow, ballot.game, populate_existing=True):
                poll = poll_of(current)
                reacted = (each for paper in poll.papers for each in paper.reactors.values())
                for members in (poll.barred, *reacted):
                    members[:] = [each for each in members if each != member]
                current.poll = saving.dump(poll)
