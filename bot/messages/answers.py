"""The words of private answers: a refusal's remedy, receipts, odds, units and standing orders."""

from collections.abc import Iterator
from itertools import groupby

from bot.messages.text import plain
from engine import referee
from engine.content.rulebook import rules_explained
from engine.core import orders as o
from engine.core.odds import Odds, Outlook, Tally
from engine.core.options import unit_label
from engine.core.prose import inches, listed, toll
from engine.core.refusals import Refusal
from engine.core.sides import Side
from engine.core.state import State
from engine.core.units import Unit
from engine.preview import options_of
from engine.rulesets import STANDING_ORDERS, rules_of
from engine.service.play import Receipt
from engine.store.games import Game
from engine.store.transaction import Denied, GameOver, Remedy

RECEIPT_EVENTS = 6
GO_ON = " You need not wait: queue the rest of your turn now, and end it."
TURN_GIVEN = " Your whole turn is given, and plays out as the answers come."
YES_OR_NO = (Tally.WRECKED, Tally.DAMAGED)

# The service states only a rule. Each of these takes the place of its last full stop.
REMEDIES: dict[Remedy, str] = {
    "list games": ". /game list shows yours.",
    "go to a thread": ": see /game list.",
    "see the rematch": ". See /game list.",
    "rematch": ". Its last post has Rematch.",
    "replay": ". /game replay shows it.",
    "use the newest post": ". Use the newest post.",
    "start a game": ". /game new starts one.",
    "start your own": ". /game new starts your own.",
    "start another": ". /game new starts another game.",
    "make your own": ". /game new makes your own.",
    "play the computer": ". Choose Warpost to play against the computer.",
    "decline": ". Decline withdraws it.",
    "withdraw": ". /game withdraw frees one.",
    "resign": ". /game resign gives up a game.",
    "resume": ". /referee resume lets it go on.",
    "clear the queue": ". To change it, tap Queue orders, then Clear queue.",
    "unfollow": ". Use /unfollow first.",
    "give a name": ", with the option “name”.",
    "give another name": ". Give another with the option “name”.",
    "see your drafts": ". /army edit shows yours.",
    "list armies": ". /army list shows them.",
    "list scenarios": ". /scenario list shows them.",
    "start a league": ". An organiser opens one with /league new.",
    "end a league": ". /league end closes one.",
    "end a game": ". /referee end gives it one.",
    "replace an entrant": ". /league replace gives the place to somebody else.",
}
BUTTON_HINTS = {
    "deploy": "“Deploy for me” sets your units up sensibly, in one tap.",
    "orders": "“Give orders” shows each move and its odds before you confirm it.",
}


def with_remedy(refusal: Refusal) -> str:
    if isinstance(refusal, Denied) and refusal.remedy:
        return str(refusal).removesuffix(".") + REMEDIES[refusal.remedy]
    return str(refusal)


def queue_lines(state: State, side: Side) -> Iterator[str]:
    if queue := state.private[side].queue:
        yield f"Your queue: {plain('; '.join(str(each.order) for each in queue))}"


def receipt_lines(receipt: Receipt) -> Iterator[str]:
    """What came of a player's orders, and what happens next."""
    game = receipt.game
    if earlier := receipt.events[:-RECEIPT_EVENTS]:
        yield f"… {len(earlier)} earlier, in the thread"
    for event in receipt.events[-RECEIPT_EVENTS:]:
        yield f"✓ {plain(event.scene.in_brief, game.names)}"
    if len(receipt.events) > 1 and (receipt.kills or receipt.losses):
        yield f"In all, your side {toll(receipt.kills, receipt.losses)}."
    yield from status_lines(game, receipt.side)
    # Last, since a warning about an earlier order must not read as a refusal of this one.
    yield from (f"⚠️ {plain(note)}" for note in receipt.notes)


def status_lines(game: Game, side: Side) -> Iterator[str]:
    state = game.state
    yield from queue_lines(state, side)
    if game.stuck:
        yield f"⚠️ The game is held up, and its clocks stand. {plain(game.stuck, game.names)}"
    if state.result:
        yield with_remedy(GameOver())
    elif game.paused:
        yield "A moderator has paused the game."
    elif state.waiting and state.waiting.who != side:
        given = o.End() in [each.order for each in state.private[side].queue]
        offer = "" if side != state.side else TURN_GIVEN if given else GO_ON
        yield f"Waiting for {plain(referee.waiting_for(state), game.names)}.{offer}"
    elif state.pending:
        yield plain(state.pending.question, game.names)


def odds_lines(odds: Odds) -> Iterator[str]:
    yield f"**{plain(odds.title)}**"
    about, places = ("about ", 0) if odds.samples else ("", 1)
    for outlook in (each for each in odds.outlooks if not each.moot):
        if outlook.label in YES_OR_NO:
            yield f"{outlook.label}: {about}**{1 - outlook.chances[0]:.{places}%}**"
        else:
            yield f"{outlook.label}: {about}**{outlook.mean:.{places + 1}f}** on average"
            yield f"-# {_spread(outlook, places)}"
    yield from (plain(note) for note in odds.notes)
    if odds.samples:
        yield f"These figures are from {odds.samples:,} trials, so each chance is good to a point."


def unit_lines(state: State, unit: Unit) -> Iterator[str]:
    rules = rules_of(state)
    yield f"{unit_label(state, unit)} · {{{unit.side}}}'s"
    yield from rules.describe(state, unit)
    yield from rules_explained(unit)
    if conditions := unit.status.conditions():
        yield f"Now: {listed(conditions)}."
    if unit.on_table and (reach := rules.reach(state, unit)):
        yield f"Reach: {listed(f'{each.label} {inches(each.inches)}' for each in reach)}."
    aimed = (each for each in options_of(state, unit) if o.target_of(each.order) is not None)
    for target, options in groupby(aimed, lambda option: option.label):
        yield f"It can {listed((rules.verb_of(each.order) for each in options), 'or')} {target}."


def standing_label(order: o.SetStanding) -> str:
    standing = STANDING_ORDERS[order.key]
    unit = f" (unit {order.unit})" if order.unit else ""
    return f"{standing.title}{unit}: {standing.choices[order.value]}"


def _spread(outlook: Outlook, places: int) -> str:
    least = 0.005 / 10**places  # any less would be shown as nothing
    likely = [(n, chance) for n, chance in enumerate(outlook.chances) if chance >= least]
    return " · ".join(f"{number}: {chance:.{places}%}" for number, chance in likely)
