"""Reads the numbers in a roster, which catalogue authors write as they please."""

import re
from typing import NamedTuple

from engine.content.limits import NUMBERS
from engine.core.profiles import MOST_STRENGTH

DASHES = ("-", "–", "—", "n/a", "none")
WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven")
COUNTS = {"pair of": 2, "twelve": 12, "twenty": 20} | {w: n for n, w in enumerate(WORDS, 1)}
COUNT_WORD = "|".join(COUNTS)
BAND = re.compile(r"\D{0,6}(\d{1,3})\W{0,4}?(?:[-–—]|to)\W{0,3}\d{1,6}\W{0,2}")
BEYOND = re.compile(r"(?:>|over|more than|beyond) ?(\d{1,3})\W{0,2}|(\d{1,3})[\"”″]? ?\+")
TERM = re.compile(r"(\d{0,3})d(\d{1,3})|(\d{1,6})")


class RosterNumber(NamedTuple):
    value: int
    exact: bool = True


def is_dash(text: str) -> bool:
    return text.lower() in DASHES


def amount(text: str) -> RosterNumber | None:
    """`4`, `7"` and `2+1` exactly; dice as their average, and `4(5)` or `3/2` as the first."""
    plain = re.sub(r'\s|["”″]|\'\'|\.0*$', "", text.lower())
    found = re.match(rf"[+]?(?:{TERM.pattern})(?:\+(?:{TERM.pattern}))*", plain)
    if not found:
        return None
    terms = TERM.findall(found[0])
    total = sum(
        int(whole) if whole else int(dice or 1) * (int(sides) + 1) / 2
        for dice, sides, whole in terms
    )
    return RosterNumber(int(total), found[0] == plain and "d" not in plain)


def bounded(key: str, reading: RosterNumber) -> RosterNumber:
    low, high = NUMBERS[key]
    value = int(min(max(reading.value, low), high))
    return RosterNumber(value, reading.exact and value == reading.value)


def saves(text: str) -> tuple[int | None, int | None, bool]:
    """The armour save, the invulnerable one, and whether the text said just that."""
    plain = re.sub(r"\s*\(?inv\w*\.?\)?", "+", text.lower())
    if found := re.fullmatch(r"\(?([2-6])\s?\+\+\)?", plain):
        return None, int(found[1]), True
    found = re.match(r"(?:\+?([2-6])\+?|[-–—]|7\+?)(?:[\s/,(]+(?:([2-6])\+*|-)\)?)?(?!\d)", plain)
    if not found:
        return None, None, is_dash(text)
    armour, invulnerable = (int(each) if each else None for each in found.groups())
    return armour, invulnerable, found[0] == plain


def weapon_strength(text: str, user: int) -> RosterNumber | None:
    """`5`, `User`, `+1` or `x2`, for a bearer of that Strength. Of two modes, the first."""
    first, slash, _ = re.sub(r"\s", "", text.lower().replace("×", "x")).partition("/")
    change = re.sub(r"^(asuser|user|s)", "", first)
    if first in ("d", "destroyer"):
        return RosterNumber(MOST_STRENGTH, exact=False)
    if first and not change:
        value, exact = user, True
    elif times := re.fullmatch(r"x(\d)|(\d)x", change):
        value, exact = min(user * int(times[1] or times[2]), MOST_STRENGTH), True
    elif re.fullmatch(r"[-+]\d", change):
        value, exact = min(user + int(change), MOST_STRENGTH), True
    elif reading := amount(first):
        value, exact = reading
    else:
        return None
    return bounded("s", RosterNumber(value, exact and not slash))


def range_in(text: str) -> RosterNumber | None:
    """The farthest that a weapon fires. None if the text gives no distance."""
    if re.search("infinite|unlimited|∞", text.lower()):
        return RosterNumber(int(NUMBERS["range"][1]))
    distances = [int(each) for each in re.findall(r"(?<![\d.])\d{1,6}", text)]
    if not distances:
        return None
    if BEYOND.fullmatch(text.lower()):
        return RosterNumber(int(NUMBERS["range"][1]), exact=False)
    exact = len(distances) == 1 or bool(BAND.fullmatch(text.lower()))
    return bounded("range", RosterNumber(max(distances), exact))


def least_range_in(text: str) -> int:
    """12, of `12" - 60"` or `Over 12"`."""
    found = BAND.fullmatch(text.lower()) or BEYOND.fullmatch(text.lower())
    return int(next(filter(None, found.groups()))) if found else 0


def count_in(name: str) -> int:
    """How many a name says that it stands for: `2x Lance`, `Lance x 2`, `Two Drones`."""
    found = re.search(
        rf"^(\d\d?) ?[x×]\s|^(?:a )?({COUNT_WORD})\s(?!(?:hand|shot|use))|[\s(][x×] ?(\d\d?)\)?$",
        name.lower(),
    )
    if not found:
        return 1
    return COUNTS[found[2]] if found[2] else max(int(found[1] or found[3]), 1)


def capacity_in(text: str) -> int | None:
    found = re.search(rf"\d{{1,3}}|\b(?:{COUNT_WORD})\b", text.lower())
    return (COUNTS.get(found[0]) or int(found[0])) if found else None
