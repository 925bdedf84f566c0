"""Adds to a refusal how to act on it in Discord. The service states only the rule."""

from engine.core.refusals import Refusal
from engine.store.transaction import Denied, Remedy

# Each takes the place of the rule's last full stop.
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


def with_remedy(refusal: Refusal) -> str:
    if isinstance(refusal, Denied) and refusal.remedy:
        return str(refusal).removesuffix(".") + REMEDIES[refusal.remedy]
    return str(refusal)
