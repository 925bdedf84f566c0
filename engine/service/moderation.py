"""Pauses, rewinds, reseats or ends a game for a moderator, and says so in its record."""

from msgspec.structs import replace
from sqlalchemy import select

from engine.core.effects import Correct
from engine.core.orders import Finish, Order
from engine.core.prose import count, listed
from engine.core.sides import Side, Winner, alike, player
from engine.core.state import Instructions
from engine.formats import saving
from engine.service import votes
from engine.service.controls import Stale
from engine.service.match import Match
from engine.service.preferences import default_standing
from engine.service.starting import Player
from engine.skirmish.clash import AddResult
from engine.store import journal, outbox
from engine.store.games import Game
from engine.store.posts import Renaming
from engine.store.tables import EntryRow, GameRow, NameRow, SnapshotRow
from engine.store.transaction import Caller, Denied, Transaction


class Unconfirmed(Denied):
    """A rewind that would lose what cannot be played again, and so is asked about first."""

    def __init__(self, turn: str, moment: int, loss: str) -> None:
        super().__init__(loss)
        self.turn, self.moment = turn, moment


def pause(tx: Transaction, moderator: Caller, game: int) -> Game:
    match = _refereed(tx, moderator, game)
    if match.row.paused:
        raise Denied("The game is paused already.", "resume")
    match.row.paused = True
    votes.follow_pause(tx, match.row)
    match.record("moderators", "pause", f"{_title(moderator)} pauses the game")
    return match.save()


def resume(tx: Transaction, moderator: Caller, game: int) -> Game:
    match = _refereed(tx, moderator, game)
    if not match.row.paused:
        raise Denied("The game is not paused.")
    match.row.paused = False
    votes.follow_pause(tx, match.row)
    match.record("moderators", "resume", f"{_title(moderator)} resumes the game")
    match.give("moderators", [])
    return match.save(ping=True)


def replace_player(
    tx: Transaction, moderator: Caller, game: int, side: Side, newcomer: Player
) -> Game:
    match = _refereed(tx, moderator, game)
    if match.row.league:
        raise Denied("That seat goes with a place in a league.", "replace an entrant")
    if newcomer.member == moderator.member:
        raise Denied("A moderator cannot seat themselves. Ask another moderator.")
    if Game.of(match.row).side_of(newcomer.member):
        raise Denied(f"{newcomer.name} is in this game already.")
    return _seat(match, moderator, side, newcomer)


def reseat(tx: Transaction, organiser: Caller, game: int, side: Side, newcomer: Player) -> None:
    """For a league, whose organiser may be the other player."""
    _seat(_stepping_in(tx, organiser, tx.lock(game)), organiser, side, newcomer)


def _seat(match: Match, moderator: Caller, side: Side, newcomer: Player) -> Game:
    """The newcomer gets a fresh clock, and none of the last player's private orders."""
    tx, game = match.tx, match.row.id
    seat = match.row.seat(side)
    leaving = Game.of(match.row).seats[side].name
    another = "another " * any(alike(each.name, newcomer.name) for each in match.row.seats)
    headline = f"{_title(moderator)} replaces {leaving} with {another}{newcomer.name}"
    for member, name in ((seat.member, seat.name), (newcomer.member, newcomer.name)):
        tx.session.merge(NameRow(member=member, game=game, name=name))
    votes.bar(tx, match.row, [seat.member, newcomer.member])
    seat.member, seat.name, seat.computer = newcomer
    seat.spent, seat.notes, seat.hints, seat.missed, seat.away_until = {}, [], [], 0, 0
    seat.away_used, match.row.rated = 0, False
    own = Instructions(default_standing(tx, newcomer.member))
    match.state = replace(match.state, private=match.state.private | {side: own})
    match.record("moderators", f"replace {side}", headline, pictured=True)
    match.give("moderators", [])
    outbox.show_challenge(tx, match.row)
    outbox.queue(tx, match.row, Renaming())
    return match.save(ping=True)


def turns_to_rewind_to(tx: Transaction, game: int) -> dict[str, str]:
    """Each turn that has begun, the latest first, with its name."""
    return {key: _turn_name(key) for key in reversed(journal.turn_starts(tx, game))}


def rewind(
    tx: Transaction, moderator: Caller, game: int, turn: str | None, moment: int | None = None
) -> Game:
    """Go back to the start of a turn, as in `3 east`; by default the present one.

    `moment` is that at which the moderator was asked to confirm it.
    """
    match = _refereed(tx, moderator, game)
    if moment not in (None, match.state.number):
        raise Stale("That question is out of date: the game has moved on. Ask again.")
    start = _start_of(tx, game, turn)
    if moment is None and (loss := _lost_by_rewinding(tx, match.row, start)):
        raise Unconfirmed(start.turn, match.state.number, loss)
    headline = f"{_title(moderator)} rewinds to the start of {_turn_name(start.turn)}"
    match.go_back(saving.load_state(start.state), start.number + 1, match.state.side)
    for seat in match.row.seats:
        seat.spent, seat.undos, seat.missed, seat.warned_in = {}, {}, 0, ""
    match.record("moderators", f"rewind {start.turn}", headline, pictured=True)
    return match.save(ping=True)


def step_in(
    tx: Transaction,
    moderator: Caller,
    game: int,
    order: Correct | AddResult,
    moment: int | None = None,
) -> Game:
    """Correct the table, or add a result to the open ballot. `moment` is that of a draft."""
    match = _refereed(tx, moderator, game)
    if moment is not None and not match.state.is_at(moment):
        raise Stale("That draft is out of date: the game has moved on. Start it again.")
    if isinstance(order, AddResult):
        votes.check_may_add(match.state)
        tx.votes_to_count.add(game)  # the count gives the ballot its new choice
    match.record("moderators", "step in", f"{_title(moderator)} steps in")
    match.give("moderators", [order])
    return match.save(ping=isinstance(order, Correct))


def roll(tx: Transaction, moderator: Caller, game: int, order: Order) -> str:
    """Roll free dice, and return their total. It is no stepping in: an undo is still allowed."""
    match = Match(tx, tx.lock(game, moderator.server), moderator.cause)
    tx.reject_repeat(moderator)
    match.give("moderators", [order])
    match.save()
    return match.steps[0].events[0].scene.outcome


def end(tx: Transaction, moderator: Caller, game: int, winner: Winner, reason: str) -> Game:
    match = _refereed(tx, moderator, game)
    match.row.rated = False
    story = f"{_title(moderator)} ended the game" + (f": {reason}" if reason else ".")
    match.give("moderators", [Finish(winner, story)])
    return match.save()


def _start_of(tx: Transaction, game: int, turn: str | None) -> SnapshotRow:
    starts = journal.turn_starts(tx, game)
    key = " ".join((turn or list(starts)[-1]).lower().split())
    halves = (start for each, start in starts.items() if each.split()[0] == key)
    if not (start := starts.get(key) or next(halves, None)):
        recent = listed((f"“{each}”" for each in list(starts)[-6:]), "or")
        raise Denied(f"No such turn has begun. Name one such as {recent}.")
    return start


def _lost_by_rewinding(tx: Transaction, row: GameRow, start: SnapshotRow) -> str:
    """Orders can be given again, but their dice cannot. Any open vote is on such an order."""
    standing = select(EntryRow.dice).filter_by(game=row.id, is_order=True, undone=False)
    later = tx.session.scalars(standing.where(EntryRow.number > start.number))
    if not (rolled := sum(map(bool, later))):
        return ""
    vote = ", and ends the open vote" if row.waiting_for == "moderators" else ""
    orders = count(rolled, "order")
    return f"Going back to the start of {_turn_name(start.turn)} undoes the dice of {orders}{vote}."


def _refereed(tx: Transaction, moderator: Caller, game: int) -> Match:
    row = tx.lock(game, moderator.server)
    tx.reject_repeat(moderator)
    if Game.of(row).side_of(moderator.member):
        raise Denied("You cannot referee your own game. Ask another moderator.")
    return _stepping_in(tx, moderator, row)


def _stepping_in(tx: Transaction, moderator: Caller, row: GameRow) -> Match:
    row.touched = tx.now
    journal.forbid_undo(tx, row)
    tx.session.merge(NameRow(member=moderator.member, game=row.id, name=moderator.name))
    return Match(tx, row, moderator.cause)


def _title(moderator: Caller) -> str:
    return f"Moderator {moderator.name}"


def _turn_name(key: str) -> str:
    turn, side = key.split()
    whose = player("west" if side == "west" else "east")
    return f"{whose}'s deployment" if turn == "0" else f"{whose}'s turn {turn}"
