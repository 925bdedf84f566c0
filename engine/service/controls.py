"""Refuses a control that is used for another game, player or moment than its own."""

from typing import NamedTuple

from sqlalchemy import select

from engine import referee
from engine.core.sides import Side, player
from engine.store.games import Game
from engine.store.tables import EntryRow
from engine.store.transaction import Denied, GameOver, Remedy, Transaction

# What a journal's entry begins with, if it left the position and the question as they were.
ASIDES = {"draw", "pause", "resume", "replace", "propose", "decline", "roll"}


class Stale(Denied):
    """The control belongs to a moment that has passed."""


class Control(NamedTuple):
    """What a button or a select carries in its id."""

    game: int
    side: Side
    moment: int
    queued: int | None = None  # the queue's length, where a second click would queue it twice
    mark: str = ""  # the game's; the first release's controls have none


def check_control(game: Game, member: int, control: Control) -> None:
    check_owner(game, member, control)
    if game.status == "over":
        raise Stale(*_what_next(game, member))
    if control.queued not in (None, len(game.state.private[control.side].queue)):
        raise Stale("That control is out of date: your queue has changed since.")
    if not game.state.is_at(control.moment):
        raise Stale(*_what_next(game, member, "That control is out of date. "))


def renewed(tx: Transaction, game: Game, control: Control) -> Control:
    """An open box or question outlasts what changes nothing, such as an offer of a draw."""
    if done_since(tx, game, control) <= ASIDES:
        return control._replace(moment=game.state.number)
    return control


def done_since(tx: Transaction, game: Game, control: Control) -> set[str]:
    """The first word of each entry in the journal after a control's moment."""
    later = select(EntryRow.text).filter_by(game=game.id).where(EntryRow.number > control.moment)
    return {text.partition(" ")[0] for text in tx.session.scalars(later)}


def check_owner(game: Game, member: int, control: Control) -> None:
    if game.side_of(member) != control.side:
        owner = game.seats[control.side].name
        raise Denied(*_what_next(game, member, f"That control is for {owner}. "))


def _what_next(game: Game, member: int, why: str = "") -> tuple[str, Remedy | None]:
    """Follow a reason for refusing with how the game stands."""
    if game.status == "over":
        return f"{why}{GameOver()}", GameOver().remedy
    waiting = f"The game is waiting for {referee.waiting_for(game.state)}."
    if not game.waits_for(member):
        return why + waiting, None
    return why + waiting.replace(player(game.seat_of(member)), "you"), "use the newest post"
