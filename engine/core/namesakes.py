"""Telling apart people whose names read the same."""

import unicodedata

from engine.core.sides import Side

# Cyrillic and Greek letters that pass for Latin ones, and the I that passes for an l.
LOOKALIKES = str.maketrans("авекмнорстухіјѕαβεζηικμνορτυχi", "abekmhopctyxljsabezhlkmnoptyxl")


def look_of(name: str) -> str:
    """What a reader takes in of a name: no case, spacing or invisible characters."""
    letters = unicodedata.normalize("NFKC", name).casefold().translate(LOOKALIKES)
    return "".join(each for each in letters if _shows(each))


def alike(one: str, another: str) -> bool:
    return bool(one and another) and look_of(one) == look_of(another)


def told_apart(west: str, east: str) -> tuple[str, str]:
    """Two players' names, each with its side if they read the same."""
    return (with_side(west, "west"), with_side(east, "east")) if alike(west, east) else (west, east)


def with_side(name: str, side: Side) -> str:
    return f"{name} ({side})"


def _shows(character: str) -> bool:
    blank = any(word in unicodedata.name(character, "") for word in ("SELECTOR", "FILLER", "BLANK"))
    return unicodedata.category(character)[0] not in "CZ" and not blank
