"""The words of private answers: how to act on a refusal, an order's receipt, and what is next."""

from collections.abc import Iterator

from bot.messages.text import plain
from engine import referee
from engine.core import orders as o
from engine.core.prose import toll
from engine.core.refusals import Refusal
from engine.core.sides import Side
from engine.core.state import State
from engine.service.play import Receipt
from engine.store.games import Game
from engine.store.transaction import Denied, GameOver, Remedy

RECEIPT_EVENTS = 6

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
    "list armies": ". /army list shows them.",
    "list scenarios": ". /scenario list shows them.",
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
        queued = [each.order for each in state.private[side].queue]
        more = side == state.side and o.End() not in queued
        offer = " You can queue the rest of your turn." if more else ""
        yield f"Waiting for {plain(referee.waiting_for(state), game.names)}.{offer}"
    elif state.pending:
        yield plain(state.pending.question, game.names)
