"""Taking back an order that rolled no dice."""

from engine.core.prose import count
from engine.core.sides import Side, player
from engine.core.state import State
from engine.service import clocks, polls
from engine.service.controls import Control, check_control
from engine.service.match import Match
from engine.service.playing import PAUSED, Receipt, receipt
from engine.store import journal
from engine.store.games import Game
from engine.store.tables import EntryRow, GameRow
from engine.store.transaction import Caller, Denied, Transaction


def undo(tx: Transaction, caller: Caller, game: int, control: Control | None = None) -> Receipt:
    match, side = Match.joined(tx, caller, game)
    if control:
        check_control(Game.of(match.row), caller.member, control)
    entry, before = _undoable(tx, match.row, match.state, side)
    seat, turn = match.row.seat(side), clocks.turn_key(before)
    seat.undos = seat.undos | {turn: seat.undos.get(turn, 0) + 1}
    match.go_back(before, entry.number, side)
    told = match.record(side, "undo", f"{player(side)} takes back “{entry.text}”", pictured=True)
    return receipt(match, side)._replace(events=(told,))


def may_undo(tx: Transaction, game: Game, side: Side) -> bool:
    try:
        _undoable(tx, tx.session.get_one(GameRow, game.id), game.state, side)
    except Denied:
        return False
    return True


def _undoable(tx: Transaction, row: GameRow, state: State, side: Side) -> tuple[EntryRow, State]:
    """The order that a side may take back, and the state before it."""
    if row.paused:
        raise Denied(PAUSED)
    if not (last := journal.last_order(tx, row)):
        raise Denied("No order has been given yet, so there is nothing to undo.")
    entry, before = last
    if entry.speaker != side:
        raise Denied("Somebody else has acted since your last order, so it stands.")
    if state.waiting == ("moderators", "ruling") and polls.poll_in(tx, row).voters:
        raise Denied("A moderator has voted on your dispute, so it stands.")
    if entry.dice:
        raise Denied(f"“{entry.text}” rolled dice, so it stands.")
    if row.seat(side).undos.get(clocks.turn_key(before or state), 0) >= journal.UNDOS_A_TURN:
        most = count(journal.UNDOS_A_TURN, "order")
        raise Denied(f"You may undo {most} a turn, and have used them, so “{entry.text}” stands.")
    if before is None:
        raise Denied(f"“{entry.text}” cannot be taken back.")
    return entry, before
