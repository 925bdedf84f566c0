"""Takes a proposal's answer, and goes back for a take-back, which the referee alone cannot."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from engine import rulings
from engine.core.effects import Agree, Takeback
from engine.core.orders import Order
from engine.core.scene import Event
from engine.core.sides import Side, other, player
from engine.core.state import State
from engine.service.match import Match
from engine.store import journal
from engine.store.transaction import Denied

STORY = re.compile(r" [\"'].*")


def give(match: Match, side: Side, orders: Sequence[Order]) -> list[Event]:
    """As `Match.give`. Returns what was told of a take-back, which is no step of the referee's."""
    if list(orders) == [Agree()] and _is_takeback(match.state):
        return [_take_back(match, rulings.put_to(match.state, side).side)]
    if isinstance(first := orders[0], Takeback):
        rulings.check_may_propose(match.state, side)
        orders = [replace(first, last_order=_last_order(match, side)[1]), *orders[1:]]
    match.give(side, orders)
    if _is_takeback(match.state) and match.row.seat(other(side)).computer:
        return [_take_back(match, side)]
    return []


def _is_takeback(state: State) -> bool:
    return bool(state.proposal and isinstance(state.proposal.order, Takeback))


def _last_order(match: Match, side: Side) -> tuple[int, str, State]:
    """Its number, its words less any story, and the state before it."""
    if not (found := journal.last_order_of(match.tx, match.row, side)):
        raise Denied(
            f"{player(side)} has no order that can be taken back. None can once a moderator has "
            "voted or stepped in, but a moderator can rewind the game."
        )
    entry, before = found
    return entry.number, STORY.sub("", entry.text), before


def _take_back(match: Match, proposer: Side) -> Event:
    number, text, before = _last_order(match, proposer)
    match.go_back(before, number, proposer)
    headline = f"{player(other(proposer))} agrees, and {player(proposer)} takes back “{text}”"
    told = match.record(other(proposer), "takeback", headline, pictured=True)
    match.give(proposer, [])  # a standing order may answer the question that it went back to
    return told
