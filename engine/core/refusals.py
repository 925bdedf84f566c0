"""Why something was refused. Each message names the cause and what would work."""

from collections.abc import Iterable
from difflib import get_close_matches


class Refusal(Exception):
    """Nothing changed and no die was rolled."""


class Unreadable(Refusal):
    """The words are not an order."""


class Illegal(Refusal):
    """The rules do not allow it."""


class OutOfTurn(Illegal):
    """The game is waiting for something else."""


class Gone(Illegal):
    """The order's unit or its target has been destroyed, so a queue drops it and goes on."""


class BadSetup(Refusal):
    """A scenario, an army or a house rule cannot be used."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append that offers the nearest known word, or nothing if none is near."""
    nearest = get_close_matches(word.lower(), list(known), n=1)
    return f" Did you mean “{nearest[0]}”?" if nearest else ""
