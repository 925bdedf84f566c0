"""The two sides, and who the game can wait for."""

import unicodedata
from functools import lru_cache
from typing import Literal, NamedTuple

Side = Literal["west", "east"]
Speaker = Literal["west", "east", "moderators"]
Winner = Literal["west", "east", "draw"]

SIDES: tuple[Side, Side] = ("west", "east")


class Waiting(NamedTuple):
    who: Speaker
    decision: str  # `deploy`, `orders`, or the name of a rule set's Decision


def other(side: Side) -> Side:
    return "east" if side == "west" else "west"


def player(side: Side) -> str:
    """Stands for the side's player in a sentence. The engine knows no names; `named` adds them."""
    return f"{{{side}}}"


def named(text: str, west: str = "West", east: str = "East") -> str:
    """Put the players' names into a sentence. A name is never read as a placeholder itself."""
    return west.join(part.replace(player("east"), east) for part in text.split(player("west")))


# Cyrillic and Greek letters that pass for Latin ones, and the I that passes for an l.
LOOKALIKES = str.maketrans("авекмнорстухіјѕαβεζηικμνορτυχi", "abekmhopctyxljsabezhlkmnoptyxl")


@lru_cache(64)  # every picture asks
def look_of(name: str) -> str:
    """What a reader takes in of a name: no case, spacing or invisible characters."""
    letters = unicodedata.normalize("NFKC", name).casefold().translate(LOOKALIKES)
    return "".join(each for each in letters if _shows(each))


def alike(one: str, another: str) -> bool:
    return bool(one and another) and look_of(one) == look_of(another)


@lru_cache(64)  # every reading of a game asks
def told_apart(west: str, east: str) -> tuple[str, str]:
    """Two players' names, each with its side if they read the same."""
    return (with_side(west, "west"), with_side(east, "east")) if alike(west, east) else (west, east)


def with_side(name: str, side: Side) -> str:
    return f"{name} ({side})"


def _shows(character: str) -> bool:
    blank = any(word in unicodedata.name(character, "") for word in ("SELECTOR", "FILLER", "BLANK"))
    return unicodedata.category(character)[0] not in "CZ" and not blank
