"""The two sides, and who the game can wait for."""

from typing import Literal, NamedTuple

Side = Literal["west", "east"]
Speaker = Literal["west", "east", "moderators"]
Winner = Literal["west", "east", "draw"]
Decision = Literal[
    "deploy", "orders", "defence", "suggestion", "response", "ruling", "fling", "split"
]

SIDES: tuple[Side, Side] = ("west", "east")


class Waiting(NamedTuple):
    who: Speaker
    decision: Decision


def other(side: Side) -> Side:
    return "east" if side == "west" else "west"


def player(side: Side) -> str:
    """Stands for the side's player in a sentence. The engine knows no names; `named` adds them."""
    return f"{{{side}}}"


def named(text: str, west: str = "West", east: str = "East") -> str:
    """Put the players' names into a sentence. A name is never read as a placeholder itself."""
    return west.join(part.replace(player("east"), east) for part in text.split(player("west")))
