"""An army written as a list of squads, such as `2 ranged, 2 tank`."""

import re
from collections.abc import Container
from itertools import groupby

from engine.content.limits import LONGEST_NAME
from engine.content.text import printable, quoted
from engine.core.army import Army, UnitEntry
from engine.core.refusals import BadSetup
from engine.setup import MOST_UNITS_A_SIDE

SQUAD_WORD = r"[^\W\d][\w-]*"
SQUADS_IN_A_LIST = re.compile(rf"(?:([0-9]{{1,4}})\s*(?:[x×]\s+|×)?)?({SQUAD_WORD})")
EXAMPLE = "Write a list such as “2 ranged, 2 tank”."


def is_squad_word(word: str) -> bool:
    """Whether a type of this name could stand in a list."""
    return bool(re.fullmatch(SQUAD_WORD, word)) and word != "and"


def listed_squads(choice: str, rules: str, known: Container[str]) -> Army:
    """A known type may be in the plural. An unknown one is left for the rule set to refuse."""
    if re.search("[0-9]", SQUADS_IN_A_LIST.sub("", choice.lower())):
        raise BadSetup(f"{quoted(choice)} has a number with no squad after it. {EXAMPLE}")
    types: list[str] = []
    for number, word in SQUADS_IN_A_LIST.findall(choice.lower()):
        plural = word not in known and word.removesuffix("s") in known
        if word != "and":
            types += [word.removesuffix("s") if plural else word] * int(number or 1)
        if len(types) > MOST_UNITS_A_SIDE:
            raise BadSetup(f"A side takes at most {MOST_UNITS_A_SIDE} squads.")
    if not types:
        raise BadSetup(f"{quoted(choice)} names no squads. {EXAMPLE}")
    name = ", ".join(f"{len(list(alike))} {word}" for word, alike in groupby(types))
    units = tuple(UnitEntry(type=word) for word in types)
    return Army(name=printable(name, LONGEST_NAME), rules=rules, unit=units)
