"""Says who is waited for, with a hint in a first game, or at the end how the game went."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from engine import referee
from engine.core import orders as o
from engine.core.prose import count, listed
from engine.core.sides import SIDES, Side, other, player
from engine.core.state import State
from engine.core.victory import victory_of
from engine.rulesets import ORDER_RULES, RULE_SETS, rules_of
from engine.service.clocks import MISSED_TURNS_TO_CLAIM
from engine.store import journal
from engine.store.posts import Closing, OpenProposal, Prompt
from engine.store.tables import GameRow, SeatRow
from engine.store.transaction import Transaction


class Hint(NamedTuple):
    text: str  # none if it is about a button: the post then holds its key, and the bot has words
    matters: Callable[[State], bool]
    order: type | None = None  # the kind that must be on offer as well


def _at(decision: str, text: str = "") -> Hint:
    return Hint(text, lambda state: bool(state.waiting and state.waiting.decision == decision))


def _may(kind: type, text: str) -> Hint:
    return Hint(text, lambda state: kind in rules_of(state).orders, kind)


def _must_cross(state: State) -> bool:
    return victory_of(state.scenario).goal_zone() == other(state.side) and not state.pending


HINTS = {
    "deploy": _at("deploy"),
    **{
        name: _at(name, decision.hint)
        for rules in RULE_SETS.values()
        for name, decision in rules.decisions.items()
        if decision.hint
    },
    "orders": _at("orders"),
    "cross": Hint("Only scoring units win this. Keep them moving, every turn.", _must_cross),
    "attack": _may(o.Attack, "You can attack now. A unit that has attacked cannot then move."),
    "charge": _may(o.Charge, "An enemy is close enough to charge. Check the odds first."),
    **{rule.kind.verb: _may(rule.kind, rule.hint) for rule in ORDER_RULES if rule.hint},
}


def hints_need_options(keys: Collection[str], state: State) -> bool:
    """Listing the options costs more than most orders, so it is done only for a hint to come."""
    return any(hint.order and hint.matters(state) for key, hint in HINTS.items() if key in keys)


def next_hint(seat: SeatRow, state: State) -> str:
    for key in seat.hints:
        if not (hint := HINTS.get(key)) or not hint.matters(state):
            continue
        if not hint.order or any(isinstance(it.order, hint.order) for it in referee.options(state)):
            seat.hints = [each for each in seat.hints if each != key]
            return hint.text or key
    return ""


def prompt(tx: Transaction, game: GameRow, state: State, *, ping: bool, sum_up: bool) -> Prompt:
    assert state.waiting
    who, decision = state.waiting
    seat = None if who == "moderators" else game.seat(who)
    person = seat if seat and not seat.computer else None
    summary, losses = [], ""
    if person and sum_up:
        summary = journal.summary(tx, game, person.heard, state.number)
        losses = journal.losses(tx, game, person.heard, state.number) if summary else ""
    if person:
        person.heard = state.number
    return Prompt(
        moment=state.number,
        who=who,
        decision=decision,
        waiting_for=referee.waiting_for(state),
        turn_of=state.side,
        member=person.member if person else None,
        ping=ping and not game.paused,
        deadline=game.deadline,
        question=state.pending.question if state.pending else "",
        answers=tuple(referee.options(state)) if state.pending else (),
        summary=tuple(summary),
        losses=losses and f"In all, {losses}",
        hint=next_hint(person, state) if person and (ping or state.pending) else "",
        paused=game.paused,
        may_queue=who != state.side and not game.seat(state.side).computer,
        may_claim=next((side for side in SIDES if may_claim(game, side)), None),
        may_draw=state.draw_offer and other(state.draw_offer),
        proposal=_open_proposal(game, state),
    )


def _open_proposal(game: GameRow, state: State) -> OpenProposal | None:
    if not (proposal := state.proposal):
        return None
    to = other(proposal.side)
    return OpenProposal(
        number=proposal.number, to=to, member=game.seat(to).member, meaning=proposal.meaning
    )


def may_claim(game: GameRow, side: Side) -> bool:
    return game.seat(other(side)).missed >= MISSED_TURNS_TO_CLAIM


def closing(tx: Transaction, game: GameRow, state: State) -> Closing:
    seats = map(game.seat, SIDES)
    return Closing(
        members=tuple(seat.member for seat in seats if seat.member and not seat.computer),
        losses=tuple(_losses(state, side) for side in SIDES),
        luck=tuple(_luck(state, side) for side in SIDES if state.luck[side].dice),
        secret=game.secret,
        renewals=tuple(game.renewals),
        stories=tuple(journal.stories(tx, game)),
    )


def _losses(state: State, side: Side) -> str:
    units = [unit for unit in state.units.values() if unit.side == side]
    size, left = sum(unit.size for unit in units), sum(len(unit.models) for unit in units)
    destroyed = [unit.id for unit in units if not unit.models]
    model, unit, _ = rules_of(state).vocabulary
    whole = f", with {unit}{'s' if destroyed[1:] else ''} {listed(destroyed)} destroyed"
    return f"{player(side)} lost {size - left} of {count(size, model)}{whole if destroyed else ''}."


def _luck(state: State, side: Side) -> str:
    luck = state.luck[side]
    return (
        f"{player(side)}'s luck was {luck.passed - luck.expected:+.1f}: {luck.passed} of "
        f"{count(luck.dice, 'die', 'dice')} passed, where the odds say {luck.expected:.1f}."
    )
