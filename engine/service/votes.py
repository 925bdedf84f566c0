"""Runs the moderators' vote on a disputed Critical Miss: who counts, when it closes, its ruling.

Its row, with the votes so far, is kept by `engine.store.ballots`.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from statistics import multimode
from typing import NamedTuple, get_args

from sqlalchemy import select

from engine import referee
from engine.core.options import Option
from engine.core.prose import count
from engine.core.sides import other, player
from engine.core.state import State
from engine.formats import saving
from engine.rulesets import put_forward
from engine.service import follows
from engine.service.match import Match
from engine.service.preferences import settings_of
from engine.skirmish.critical_miss import Rule, Ruling
from engine.store import ballots, journal, outbox
from engine.store.ballots import Paper, Poll, Reactors
from engine.store.games import Game
from engine.store.posts import BallotUpdate, Report
from engine.store.tables import BallotRow, GameRow, ServerRow
from engine.store.transaction import Denied, Shards, Transaction

ENOUGH_VOTES = 3


class OpenBallot(NamedTuple):
    game: Game
    message: int
    moderator_role: int | None
    poll: Poll  # its papers include the present message

    @property
    def choices(self) -> list[Ruling]:
        return choices_in(self.game.state)


class VoteCount(NamedTuple):
    """How an open vote stands, as its ballot shows it."""

    votes: dict[Ruling, int]  # for each choice that there is
    deadline: float | None  # none while its time stands
    after_first: int | None  # the time left after a first vote, if one could still shorten it
    role: int | None
    added: list[Option]  # a moderator's own result, if there is one


class BallotReading(NamedTuple):
    """What one of a ballot's messages shows now."""

    reactors: Reactors
    cleared: list[Ruling]  # the choices that have lost even the bot's own reaction


def choices_in(state: State) -> list[Ruling]:
    return [each for each in get_args(Ruling) if each != "own" or each in put_forward(state)]


def check_may_add(state: State) -> None:
    """Refuse unless a moderator may add a result of their own to the ballot."""
    if not state.pending or state.pending.who != "moderators":
        raise Denied("This game has no open ballot.")
    if "own" in put_forward(state):
        raise Denied("A moderator has added a result already, and a ballot takes only one.")


def count_of(tx: Transaction, game: int, lasts: int | None = None) -> VoteCount | None:
    """None if no vote is open. A ballot that is about to be posted says how long it `lasts`."""
    row = tx.session.get_one(GameRow, game)
    ballot, state = tx.session.get(BallotRow, game), Game.of(row).state
    if not (ballot or lasts):
        return None
    poll, settings = ballots.poll_of(ballot), settings_of(tx, row.server)
    votes, choices = votes_in(poll), choices_in(state)
    deadline = ballot.deadline if ballot and (votes or not lasts) else tx.now + (lasts or 0)
    after = settings.seconds_after_first_vote
    offered = referee.options(state) if "own" in choices else []
    return VoteCount(
        {ruling: votes[ruling] for ruling in choices},
        deadline if poll.paused_at is None else None,
        after if not votes and after < deadline - tx.now else None,
        settings.moderator_role,
        [option for option in offered if option.order == Rule("own")],
    )


def ruling_of(votes: Counter[Ruling]) -> Ruling:
    """A tie, or no votes, means a roll."""
    leaders = multimode(votes.elements())
    return leaders[0] if len(leaders) == 1 else "roll"


def posted(tx: Transaction, game: GameRow, report: Report, message: int) -> None:
    """The vote runs from when its ballot can be seen, or on from a vote on an earlier one."""
    assert report.ballot
    ballot = tx.session.get(BallotRow, game.id)
    if ballot and ballot.post == report.number:
        poll = ballots.poll_of(ballot)
        ballot.message = message
        if not votes_in(poll).total():
            ballot.deadline = (poll.paused_at or tx.now) + report.ballot.lasts
        poll.paper(game.thread or 0, message)
        poll.tally, poll.closes = _shown(game, ballot, poll)
        ballots.keep(tx, game, ballot, poll)
        follows.pass_on(tx, game, [report], ballot=message)  # only now is its link known
    else:  # the vote ended, or its ballot was replaced, while this was on its way
        outcome = "This ballot no longer counts." if ballot else ballots.NO_RULING
        outbox.queue(
            tx, game, BallotUpdate(thread=game.thread or 0, message=message, outcome=outcome)
        )


def open_ballots(
    tx: Transaction, shards: Shards, *, message: int | None = None, game: int | None = None
) -> list[OpenBallot]:
    query = (
        select(GameRow, BallotRow)
        .join(BallotRow, BallotRow.game == GameRow.id)
        .join(ServerRow, ServerRow.id == GameRow.server)
        .where(shards.hold(GameRow.server), ~ServerRow.removed)
    )
    query = query.where(BallotRow.message == message) if message else query
    query = query.where(GameRow.id == game) if game else query
    found = []
    for row, ballot in tx.session.execute(query).all():
        if ballot.message is not None:
            poll, role = ballots.poll_of(ballot), settings_of(tx, row.server).moderator_role
            poll.paper(row.thread or 0, ballot.message)
            found.append(OpenBallot(Game.of(row), ballot.message, role, poll))
    return found


def note_vote(tx: Transaction, ballot: OpenBallot, member: int, ruling: Ruling) -> None:
    """Keep a vote as soon as it is heard of: its message may be gone before it can be read."""
    row = tx.lock(ballot.game.id)
    if current := tx.session.get(BallotRow, row.id):
        poll = ballots.poll_of(current)
        if ballot.message in (current.message, *(paper.message for paper in poll.papers)):
            paper = poll.paper(row.thread or 0, ballot.message)
            paper.reactors[ruling] = sorted({*paper.reactors.get(ruling, ()), member})
            _keep(tx, row, current, poll)


def call_for_a_count(tx: Transaction, game: int) -> None:
    """The time is up. Only the bot can read the ballot, so the timer stays until it has."""
    if ballot := tx.session.get(BallotRow, game):
        ballots.keep(tx, tx.lock(game), ballot, ballots.poll_of(ballot))
        tx.votes_to_count.add(game)


def count_votes(tx: Transaction, ballot: OpenBallot, readings: Mapping[int, BallotReading]) -> None:
    """Close the vote if its time is up or a choice has enough. An unread paper's votes stay."""
    row = tx.lock(ballot.game.id)
    current = tx.session.get(BallotRow, row.id)
    if current is None or current.message != ballot.message:
        return
    poll = ballots.poll_of(current)
    for message, reading in readings.items():
        _read(poll, poll.paper(row.thread or 0, message), reading)
    _keep(tx, row, current, poll)
    votes = votes_in(poll)
    out_of_time = (poll.paused_at or tx.now) >= current.deadline
    decided = max(votes.values(), default=0) >= ENOUGH_VOTES or out_of_time
    if ballot.message not in readings:
        # The new ballot waits in the outbox until it can be posted, and so does the vote.
        match = Match(tx, row, f"ballot:{ballot.message}")
        ballots.withdraw(tx, row)
        if not row.paused:
            match.say_again("The ballot can no longer be read, so here it is again")
        match.save()
    elif decided and not row.paused:
        _rule(Match(tx, row, f"vote:{ballot.message}"), votes)


def _keep(tx: Transaction, row: GameRow, ballot: BallotRow, poll: Poll) -> None:
    """A first vote shortens the time, and the dispute can no longer be taken back."""
    if poll.voters:
        journal.forbid_undo(tx, row)
    if votes_in(poll).total():
        after = settings_of(tx, row.server).seconds_after_first_vote
        ballot.deadline = min(ballot.deadline, (poll.paused_at or tx.now) + after)
    _keep_and_show(tx, row, ballot, poll)


def _shown(row: GameRow, ballot: BallotRow, poll: Poll) -> tuple[dict[Ruling, int], float | None]:
    votes = votes_in(poll)
    tally = {ruling: votes[ruling] for ruling in choices_in(Game.of(row).state)}
    return tally, ballot.deadline if poll.paused_at is None else None


def _keep_and_show(tx: Transaction, row: GameRow, ballot: BallotRow, poll: Poll) -> None:
    """An update reads the count as it is sent, so one that waits behind another serves for all."""
    was = poll.tally, poll.closes
    poll.tally, poll.closes = now = _shown(row, ballot, poll)
    if now != was and ballot.message and row.thread:
        update = BallotUpdate(thread=row.thread, message=ballot.message)
        if outbox.waiting(tx, outbox.lane_of(row.id, update)) < 2:
            outbox.queue(tx, row, update)
    ballots.keep(tx, row, ballot, poll)


def _rule(match: Match, votes: Counter[Ruling]) -> None:
    attacker = match.state.side
    choices = {"defender": player(other(attacker)), "attacker": player(attacker), "roll": "a roll"}
    choices["own"] = "the moderator's result"
    counted = (
        f"{count(votes[each], 'vote')} for {choices[each]}" for each in choices_in(match.state)
    )
    match.say("The vote is closed", f"{', '.join(counted)}." if votes.total() else "Nobody voted.")
    match.give("moderators", [Rule(ruling_of(votes))])
    match.save()


def follow_pause(tx: Transaction, game: GameRow) -> None:
    """A vote's time stands while its game is paused or held up. Its ballot and its votes stay."""
    if ballot := tx.session.get(BallotRow, game.id):
        poll = ballots.poll_of(ballot)
        if poll.paused_at is not None:
            ballot.deadline += tx.now - poll.paused_at
        poll.paused_at = tx.now if game.paused or game.stuck else None
        _keep_and_show(tx, game, ballot, poll)


def bar(tx: Transaction, game: GameRow, members: Iterable[int | None]) -> None:
    """Nobody who has had a seat during the vote counts in it."""
    if ballot := tx.session.get(BallotRow, game.id):
        poll = ballots.poll_of(ballot)
        poll.barred += filter(None, members)
        ballot.poll = saving.dump(poll)


def forget(tx: Transaction, member: int) -> None:
    """Take a member out of every open vote."""
    for ballot in tx.session.scalars(select(BallotRow).order_by(BallotRow.game)).all():
        if member in (*ballots.poll_of(ballot).voters, *ballots.poll_of(ballot).barred):
            tx.lock(ballot.game)
            if current := tx.session.get(BallotRow, ballot.game, populate_existing=True):
                poll = ballots.poll_of(current)
                reacted = (each for paper in poll.papers for each in paper.reactors.values())
                for members in (poll.barred, *reacted):
                    members[:] = [each for each in members if each != member]
                current.poll = saving.dump(poll)


def votes_in(poll: Poll) -> Counter[Ruling]:
    """Count each moderator's reaction on the last paper that has any. Two at once are no vote."""
    cast: dict[int, set[Ruling]] = {}
    for paper in poll.papers:
        for member in set().union(*paper.reactors.values()) - set(poll.barred):
            cast[member] = {each for each, voters in paper.reactors.items() if member in voters}
    return Counter(rulings.pop() for rulings in cast.values() if len(rulings) == 1)


def _read(poll: Poll, paper: Paper, reading: BallotReading) -> None:
    """A reaction that is gone was taken back, unless all of its kind were cleared."""
    if wiped := {each: was for each in reading.cleared if (was := paper.reactors.get(each))}:
        poll.papers.insert(poll.papers.index(paper), Paper(paper.thread, None, wiped))
    paper.reactors = reading.reactors
