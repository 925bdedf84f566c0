"""Takes what a player does in a live game: orders, undo, a claim, and time away."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from engine import preview
from engine.core import orders as o
from engine.core.effects import RollDice, RulingOrder
from engine.core.prose import count
from engine.core.scene import Event
from engine.core.sides import Side, other, player
from engine.core.standing import without_units
from engine.core.state import State
from engine.core.turns import losing_warning
from engine.service import clocks, prompts, proposals
from engine.service.clocks import in_words
from engine.service.controls import Control, Stale, check_control, check_owner, done_since, renewed
from engine.service.match import Match
from engine.store import ballots, journal, outbox
from engine.store.games import Game, games_of
from engine.store.journal import turn_key
from engine.store.tables import EntryRow, GameRow
from engine.store.transaction import Caller, Denied, Transaction

PAUSED = "A moderator has paused this game. It takes orders again when they resume it."
AT_ANY_TIME = o.Answer | o.Private | o.Resign | o.Draw | RulingOrder
WHILE_PAUSED = o.Private | o.Resign | RollDice


class Warned(NamedTuple):
    """`end` was held back, once, for these reasons."""

    game: Game
    side: Side
    warnings: tuple[str, ...]


class Receipt(NamedTuple):
    """What to tell the player in private."""

    game: Game
    side: Side
    events: tuple[Event, ...] = ()
    notes: tuple[str, ...] = ()
    kills: int = 0  # the models that the other side lost, and those that theirs did
    losses: int = 0


def submit(
    tx: Transaction,
    caller: Caller,
    game: int,
    orders: Sequence[o.Order],
    control: Control | None = None,
) -> Receipt:
    """The one way in for a player's orders. While another decides, they join the queue."""
    match, side = Match.joined(tx, caller, game)
    state = match.state
    if control:
        check_control(Game.of(match.row), caller.member, control)
    if match.row.paused and not all(isinstance(order, WHILE_PAUSED) for order in orders):
        raise Denied(PAUSED)
    held_up = state.pending and side == state.side != state.pending.who
    if held_up and not isinstance(orders[0], AT_ANY_TIME):
        _check_not_queued(state, orders[0])
        orders = [o.Queue(), *orders]
    taken_back = proposals.give(match, side, orders)
    if match.acted:
        clocks.come_back(match.row.seat(side), tx.now)
    done = receipt(match, side)
    return done._replace(events=(*done.events, *taken_back))


def answer_proposal(
    tx: Transaction, caller: Caller, game: int, order: o.Order, number: int
) -> Receipt:
    """Agree to the proposal with that number, or decline it, unless it has lapsed."""
    current = Game.of(tx.lock(game, caller.server))
    standing = current.state.proposal
    if current.status == "live" and not (standing and standing.number == number):
        raise Stale("That proposal has been answered, or has lapsed.")
    return submit(tx, caller, game, [order])


def submit_box(
    tx: Transaction,
    caller: Caller,
    game: int,
    orders: Sequence[o.Order],
    control: Control,
    turn: str,
) -> Receipt:
    """Orders from a box hold for the turn that it was opened in; an answer, for its question."""
    current = Game.of(tx.lock(game, caller.server))
    if current.status == "live" and current.side_of(caller.member):
        went_back = done_since(tx, current, control) & {"undo", "rewind", "takeback"}
        if went_back or turn != turn_key(current.state):
            raise Stale("That box is out of date: the game has moved on since you opened it.")
        check_owner(current, caller.member, control)
    answers = any(isinstance(order, o.Answer) for order in orders)
    return submit(tx, caller, game, orders, renewed(tx, current, control) if answers else None)


def offer_draw(tx: Transaction, caller: Caller, game: int) -> Receipt | None:
    """None, with nothing done, if that would accept the opponent's offer and so end the game."""
    current = Game.of(tx.lock(game, caller.server))
    side = current.seat_of(caller.member)
    if current.state.draw_offer == other(side):
        return None
    return submit(tx, caller, game, [o.Draw()])


def end_turn(
    tx: Transaction, caller: Caller, game: int, control: Control | None = None
) -> Receipt | Warned:
    """`end`, but for a warning if that could lose the game, or units could still attack.

    The command warns once a turn, and again if the side has since fallen behind. A control always
    does, so that a double tap ends nothing.
    """
    row = tx.lock(game, caller.server)
    current = Game.of(row)
    if row.status == "live" and (side := current.side_of(caller.member)):
        state, seat = current.state, row.seat(side)
        fresh = control is None or (control.side == side and state.is_at(control.moment))
        may_end = fresh and state.waiting == (side, "orders") and not row.paused
        losing = [warning] if may_end and (warning := losing_warning(state)) else []
        occasion = turn_key(state) + " losing" * len(losing)
        unwarned = control is not None or seat.warned_in != occasion
        if may_end and unwarned and (warnings := [*losing, *preview.end_warnings(state)]):
            seat.warned_in = occasion
            tx.reject_repeat(caller)  # or a repeat of this very interaction would end the turn
            return Warned(current, side, tuple(warnings))
    return submit(tx, caller, game, [o.End()], control)


def drop_own_defences(tx: Transaction, caller: Caller, game: int, units: Sequence[int]) -> Receipt:
    """These units go back to the side's standing defence, which may answer a waiting attack."""
    match, side = Match.joined(tx, caller, game)
    own = match.state.private[side]
    own = replace(own, standing=without_units(own.standing, units))
    match.state = replace(match.state, private=match.state.private | {side: own})
    match.give(side, [])
    return receipt(match, side)


def check_claim(tx: Transaction, game: int, side: Side) -> None:
    row = tx.session.get_one(GameRow, game)
    if not prompts.may_claim(row, side) or row.paused:
        raise Denied(
            "You can claim a game that is not paused, once your opponent has missed two of "
            "their turns in a row."
        )


def claim(tx: Transaction, caller: Caller, game: int) -> Receipt:
    match, side = Match.joined(tx, caller, game)
    check_claim(tx, game, side)
    reason = (
        f"{player(other(side))} missed two turns in a row, and {player(side)} claimed the game."
    )
    match.give("moderators", [o.Finish(side, reason)])
    return receipt(match, side)


def receipt(match: Match, side: Side) -> Receipt:
    """Save the game, and say what came of a player's visit."""
    notes = read_notes(match.tx, match.row.id, side)
    if match.row.stuck:
        outbox.hurry(match.tx, match.row.server, match.row.id)
    events = tuple(event for step in match.steps for event in step.events)
    kills, losses = (
        sum(step.before.models_left(each) - step.after.models_left(each) for step in match.steps)
        for each in (other(side), side)
    )
    return Receipt(match.save(), side, events, notes, max(kills, 0), max(losses, 0))


def read_notes(tx: Transaction, game: int, side: Side) -> tuple[str, ...]:
    seat = tx.lock(game).seat(side)
    notes, seat.notes = tuple(seat.notes), []
    return notes


def play_computer(tx: Transaction, game: int, seen: State, order: o.Order) -> None:
    """One step of the computer's turn, unless the game moved on while it was thinking."""
    row = tx.lock(game)
    if row.status == "live" and not row.paused and seen.waiting:
        match = Match(tx, row, f"computer:{game}:{seen.number}")
        if match.state.number == seen.number:
            match.give(seen.waiting.who, [order])
            match.save()


def _check_not_queued(state: State, order: o.Order) -> None:
    queued = [each.order for each in state.private[state.side].queue]
    if o.End() in queued:
        raise Denied("Your queue already ends your turn.", "clear the queue")
    if order in queued and not order.repeatable:
        raise Denied(f"“{order}” is in your queue already.")


def undo(tx: Transaction, caller: Caller, game: int, control: Control | None = None) -> Receipt:
    match, side = Match.joined(tx, caller, game)
    if control:
        check_control(Game.of(match.row), caller.member, control)
    entry, before = _undoable(tx, match.row, match.state, side)
    seat, turn = match.row.seat(side), turn_key(before)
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
    if state.waiting == ("moderators", "ruling") and ballots.poll_in(tx, row).voters:
        raise Denied("A moderator has voted on your dispute, so it stands.")
    if entry.dice:
        raise Denied(f"“{entry.text}” rolled dice, so it stands.")
    if row.seat(side).undos.get(turn_key(before or state), 0) >= journal.UNDOS_A_TURN:
        most = count(journal.UNDOS_A_TURN, "order")
        raise Denied(f"You may undo {most} a turn, and have used them, so “{entry.text}” stands.")
    if before is None:
        raise Denied(f"“{entry.text}” cannot be taken back.")
    return entry, before


def go_away(tx: Transaction, caller: Caller, seconds: float) -> list[tuple[Game, float]]:
    """Pause a player's clocks in all their games here, or with 0 start them again.

    Returns each game with the time that was granted in it.
    """
    tx.reject_repeat(caller)
    granted = []
    for game in sorted(games_of(tx, caller.server, caller.member), key=lambda each: each.id):
        side = game.side_of(caller.member)
        if not side or (row := tx.lock(game.id)).status != "live":
            continue
        match, seat = Match(tx, row, caller.cause), row.seat(side)
        was_away = seat.away_until > tx.now
        if leave := clocks.take_leave(seat, seconds, tx.now):
            match.say(f"{player(side)} is away for {in_words(leave)}", "Their clock stands still.")
        elif was_away:
            match.say(f"{player(side)} is back")
        granted.append((match.save(), leave))
    if not granted:
        raise Denied("You are in no game here, so there is no clock to pause.")
    return granted
