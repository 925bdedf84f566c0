"""The moderators' vote on a disputed Critical Miss: when it closes, and what it rules."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple, get_args

from sqlalchemy import select

from engine.core.orders import Rule, Ruling
from engine.core.prose import count
from engine.core.sides import other, player
from engine.store import timers
from engine.store.durations import MINUTE
from engine.store.games import Game
from engine.store.match import Match
from engine.store.servers import settings_of
from engine.store.tables import BallotRow, GameRow, ServerRow
from engine.store.transaction import Shards, Transaction

ENOUGH_VOTES = 3
AFTER_THE_FIRST_VOTE = 10 * MINUTE


class OpenBallot(NamedTuple):
    game: Game
    message: int
    moderator_role: int | None


def tally(reactors: Mapping[Ruling, Iterable[int]]) -> Counter[Ruling]:
    """Count moderators' reactions. Someone with two of them is not counted."""
    voters = {ruling: set(members) for ruling, members in reactors.items()}
    reactions = Counter(member for members in voters.values() for member in members)
    return Counter({r: sum(reactions[m] == 1 for m in members) for r, members in voters.items()})


def ruling_of(votes: Counter[Ruling]) -> Ruling:
    """A tie, or no votes, means a roll."""
    most = max(votes.values(), default=0)
    leaders = [ruling for ruling, number in votes.items() if number == most]
    return leaders[0] if most and len(leaders) == 1 else "roll"


def posted(tx: Transaction, game: GameRow, post: int, message: int, lasts: int) -> None:
    """The vote runs from when its ballot can be seen."""
    ballot = tx.session.get(BallotRow, game.id)
    if ballot and ballot.post == post:
        ballot.message = message
        ballot.deadline = tx.now + lasts
        timers.set_timer(tx, game, "vote", ballot.deadline)


def open_ballots(
    tx: Transaction, shards: Shards, *, message: int | None = None, game: int | None = None
) -> list[OpenBallot]:
    query = (
        select(GameRow, BallotRow.message)
        .join(BallotRow, BallotRow.game == GameRow.id)
        .join(ServerRow, ServerRow.id == GameRow.server)
        .where(shards.hold(GameRow.server), ~ServerRow.removed)
    )
    query = query.where(BallotRow.message == message) if message else query
    query = query.where(GameRow.id == game) if game else query
    return [
        OpenBallot(Game.of(row), sent, settings_of(tx, row.server).moderator_role)
        for row, sent in tx.session.execute(query).all()
        if sent is not None
    ]


def count_votes(tx: Transaction, ballot: OpenBallot, votes: Counter[Ruling]) -> None:
    """Close the vote if its time is up or a choice has enough; a first vote shortens its time."""
    row, open_ballot = _still_open(tx, ballot)
    if not open_ballot:
        return
    if max(votes.values(), default=0) < ENOUGH_VOTES and tx.now < open_ballot.deadline:
        if votes.total():
            open_ballot.deadline = min(open_ballot.deadline, tx.now + AFTER_THE_FIRST_VOTE)
            timers.set_timer(tx, row, "vote", open_ballot.deadline)
        return
    match = Match(tx, row, f"vote:{ballot.message}")
    attacker = match.state.side
    choices = {"defender": player(other(attacker)), "attacker": player(attacker), "roll": "a roll"}
    counted = (f"{count(votes[each], 'vote')} for {choices[each]}" for each in get_args(Ruling))
    match.say("The vote is closed", f"{', '.join(counted)}." if votes.total() else "Nobody voted.")
    match.give("moderators", [Rule(ruling_of(votes))])
    match.save()


def post_again(tx: Transaction, ballot: OpenBallot) -> None:
    row, open_ballot = _still_open(tx, ballot)
    if open_ballot:
        match = Match(tx, row, f"ballot:{ballot.message}")
        match.close_ballot()
        match.say_again("The ballot can no longer be read, so here it is again")
        match.save()


def _still_open(tx: Transaction, ballot: OpenBallot) -> tuple[GameRow, BallotRow | None]:
    row = tx.lock(ballot.game.id)
    current = tx.session.get(BallotRow, row.id)
    return row, current if current and current.message == ballot.message else None
