"""Reads a special rule as an army file writes it, or as a roster spells it."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import Generic, NamedTuple

from engine.content.limits import LONGEST_NAME
from engine.content.text import letters, quoted
from engine.core.prose import listed
from engine.core.refusals import BadSetup
from engine.core.special_rules import STEALTH, UNIT_RULES, AnyRule, SpecialRule
from engine.core.weapon_rules import NEVER, WEAPON_RULES

MODEL_RULES = {word: rule for word, rule in UNIT_RULES.items() if rule.personal}
HOMES: dict[str, Mapping[str, SpecialRule]] = {
    "weapon": WEAPON_RULES,
    "unit": UNIT_RULES,
    "model": MODEL_RULES,
}
# `rending 5`, `Rending (5+)`, `rending5`
NUMBERED = re.compile(r"(.*?)[\s(:=]*((?<![a-z])-\d+|\d[\d.,]*)?[\s+)]*")
MISSPELT = 0.9  # how like a rule's name a roster's must be; `Hammer of Wraith` is
ONLY_SOMETIMES = re.compile(r"\b(against|vs|only|if|when|while)\b")


def _spellings() -> Iterator[tuple[str, SpecialRule, int | None]]:
    for rule in (*WEAPON_RULES.values(), *UNIT_RULES.values()):
        for spelling in (letters(rule.word), *rule.spellings):
            name, _, number = spelling.partition(" ")
            yield name, rule, int(number) if number else None


SPELLINGS = list(_spellings())


def read_trait(text: str, owner: str) -> str:
    """The trait that a weapon, unit or model of a file means. Raises BadSetup if it is none."""
    written = NUMBERED.fullmatch(" ".join(text.split())[:LONGEST_NAME])
    assert written
    name, number, known = letters(written[1]), written[2], HOMES[owner]
    rule = next((rule for rule in known.values() if letters(rule.word) == name), None)
    if not rule:
        raise BadSetup(f"There is no trait {quoted(text)} for a {owner}. {_hint(name, owner)}")
    if number is None:
        return rule.word
    if not rule.numbers:
        raise BadSetup(f"“{rule.word}” takes no number, not {number}.")
    if number not in map(str, rule.numbers):
        span = f"from {rule.numbers[0]} to {rule.numbers[-1]}"
        raise BadSetup(f"“{rule.word}” takes a whole number {span}, not {number}.")
    return f"{rule.word} {number}"


def _hint(name: str, owner: str) -> str:
    known = HOMES[owner]
    for home, rules in HOMES.items():
        if name in map(letters, rules):
            return f"It belongs in the traits of a {home}."
    meant = {each: rule.trait(n or rule.usual) for each, rule, n in SPELLINGS if rule.word in known}
    nearest = get_close_matches(name, meant, n=1)
    return (
        f"Did you mean “{meant[nearest[0]]}”?" if nearest else f"It may be {listed(known, 'or')}."
    )


class Spelt(NamedTuple, Generic[AnyRule]):
    rule: AnyRule
    number: int
    exact: bool  # or the name says more than a number that the rule takes, as `Hatred (Elves)` does


def spelled(name: str, kind: type[AnyRule]) -> list[Spelt[AnyRule]]:
    """The rules of a kind that a roster means by a name."""
    return [Spelt(r, n, exact) for r, n, exact in _spelled(name) if isinstance(r, kind)]


@lru_cache(maxsize=4096)
def _spelled(name: str) -> tuple[Spelt[SpecialRule], ...]:
    stem, _, aside = name.lower().partition("(")
    if not aside and (found := NUMBERED.fullmatch(stem)):
        stem, aside = found[1], found[2] or ""
    # A slip keeps the first letters; `Unstubborn` is no slip.
    start = letters(stem)[:2]
    names = [each for each, _, _ in SPELLINGS if each[:2] == start]
    if letters(name) in names:
        stem, aside = name, ""
    close = get_close_matches(letters(stem), names, n=1, cutoff=MISSPELT)
    if not close or ONLY_SOMETIMES.search(aside):
        return ()
    return tuple(_numbered(rule, n, aside) for each, rule, n in SPELLINGS if each == close[0])


def _numbered(rule: SpecialRule, fixed: int | None, aside: str) -> Spelt[SpecialRule]:
    said = letters(aside)
    if said in ("", "melee", "ranged", "everything"):
        return Spelt(rule, fixed or rule.usual, True)
    digits = re.match(r"\W*(\d{1,3})(\+?)", aside)
    if not digits or not rule.numbers:
        return Spelt(rule, fixed or rule.usual, said == "1")
    is_a_save = rule is STEALTH and digits[2]  # the one that it gives in the open
    wanted = NEVER - int(digits[1]) if is_a_save else int(digits[1])
    number = min(max(wanted, rule.numbers[0]), rule.numbers[-1])
    return Spelt(rule, number, said == str(number) and not is_a_save)
