"""The moderators' vote on a disputed Critical Miss: when it closes, and what it rules."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple, get_args

from sqlalchemy import select

from engine.core.orders import Rule, Ruling
from engine.core.prose import count
from engine.core.sides import other, player
from engine.service import polls
from engine.service.match import Match
from engine.service.polls import Poll, Reactors
from engine.store import journal
from engine.store.durations import MINUTE
from engine.store.games import Game
from engine.store.servers import settings_of
from engine.store.tables import BallotRow, GameRow, ServerRow
from engine.store.transaction import Shards, Transaction

ENOUGH_VOTES = 3
AFTER_THE_FIRST_VOTE = 10 * MINUTE


class OpenBallot(NamedTuple):
    game: Game
    message: int
    moderator_role: int | None
    poll: Poll  # its papers include the present message


class Reading(NamedTuple):
    """What one of a ballot's messages shows now."""

    reactors: Reactors
    cleared: list[Ruling]  # the choices that have lost even the bot's own reaction


def ruling_of(votes: Counter[Ruling]) -> Ruling:
    """A tie, or no votes, means a roll."""
    most = max(votes.values(), default=0)
    leaders = [ruling for ruling, number in votes.items() if number == most]
    return leaders[0] if most and len(leaders) == 1 else "roll"


def posted(tx: Transaction, game: GameRow, post: int, message: int, lasts: int) -> None:
    """The vote runs from when its ballot can be seen, or on from a vote on an earlier one."""
    ballot = tx.session.get(BallotRow, game.id)
    if ballot and ballot.post == post:
        poll = polls.poll_of(ballot)
        ballot.message = message
        if not poll.votes.total():
            ballot.deadline = (poll.paused_at or tx.now) + lasts
        poll.paper(game.thread or 0, message)
        polls.keep(tx, game, ballot, poll)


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
            poll, role = polls.poll_of(ballot), settings_of(tx, row.server).moderator_role
            poll.paper(row.thread or 0, ballot.message)
            found.append(OpenBallot(Game.of(row), ballot.message, role, poll))
    return found


def note_vote(tx: Transaction, ballot: OpenBallot, member: int, ruling: Ruling) -> None:
    """Keep a vote as soon as it is heard of: its message may be gone before it can be read."""
    row = tx.lock(ballot.game.id)
    if current := tx.session.get(BallotRow, row.id):
        poll = polls.poll_of(current)
        if ballot.message in (current.message, *(paper.message for paper in poll.papers)):
            paper = poll.paper(row.thread or 0, ballot.message)
            paper.reactors[ruling] = sorted({*paper.reactors.get(ruling, ()), member})
            _keep(tx, row, current, poll)


def count_votes(tx: Transaction, ballot: OpenBallot, readings: Mapping[int, Reading]) -> None:
    """Close the vote if its time is up or a choice has enough. An unread paper's votes stay."""
    row = tx.lock(ballot.game.id)
    current = tx.session.get(BallotRow, row.id)
    if current is None or current.message != ballot.message:
        return
    poll = polls.poll_of(current)
    for message, reading in readings.items():
        poll.read(poll.paper(row.thread or 0, message), *reading)
    _keep(tx, row, current, poll)
    votes = poll.votes
    out_of_time = (poll.paused_at or tx.now) >= current.deadline
    decided = max(votes.values(), default=0) >= ENOUGH_VOTES or out_of_time
    if ballot.message not in readings:
        # The new ballot waits in the outbox until it can be posted, and so does the vote.
        match = Match(tx, row, f"ballot:{ballot.message}")
        match.close_ballot()
        if not row.paused:
            match.say_again("The ballot can no longer be read, so here it is again")
        match.save()
    elif decided and not row.paused:
        _rule(Match(tx, row, f"vote:{ballot.message}"), votes)


def _keep(tx: Transaction, row: GameRow, ballot: BallotRow, poll: Poll) -> None:
    """A first vote shortens the time, and the dispute can no longer be taken back."""
    if poll.voters:
        journal.forbid_undo(tx, row)
    if poll.votes.total():
        ballot.deadline = min(ballot.deadline, (poll.paused_at or tx.now) + AFTER_THE_FIRST_VOTE)
    polls.keep(tx, row, ballot, poll)


def _rule(match: Match, votes: Counter[Ruling]) -> None:
    attacker = match.state.side
    choices = {"defender": player(other(attacker)), "attacker": player(attacker), "roll": "a roll"}
    counted = (f"{count(votes[each], 'vote')} for {choices[each]}" for each in get_args(Ruling))
    match.say("The vote is closed", f"{', '.join(counted)}." if votes.total() else "Nobody voted.")
    match.give("moderators", [Rule(ruling_of(votes))])
    match.save()
