"""House rules: what a rule set lets a table change, and the check of what was asked for."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from engine.core.prose import listed
from engine.core.refusals import BadSetup, did_you_mean
from engine.core.scenario import House


class HouseRule(NamedTuple):
    key: str
    default: str | int
    words: tuple[str, ...] = ()
    numbers: range = range(0)

    def read(self, value: str | int) -> str | int:
        text = str(value).strip().lower()
        if text in self.words:
            return text
        if text in map(str, self.numbers):
            return int(text)
        span = [f"a number from {self.numbers[0]} to {self.numbers[-1]}"] if self.numbers else []
        choices = listed([*span, *self.words], "or")
        raise BadSetup(f"The house rule {self.key} is {choices}, not “{value}”.")


def key_of(written: str) -> str:
    return written.strip().lower().replace("-", "_")


def settled(rules: Sequence[HouseRule], asked: Mapping[str, str | int]) -> House:
    """Every house rule with its value: the one asked for, else its default."""
    known = {rule.key: rule for rule in rules}
    house = {rule.key: rule.default for rule in rules}
    for written, value in asked.items():
        key = key_of(written)
        if key not in known:
            hint = did_you_mean(key, known) or f" This game has {listed(known)}."
            raise BadSetup(f"There is no house rule “{written}”.{hint}")
        house[key] = known[key].read(value)
    return house


def read_house(text: str) -> House:
    """Read `counter=misses turns=6`, with or without commas and spaces around the signs."""
    house: House = {}
    joined = "=".join(part.strip() for part in text.split("="))
    for pair in joined.replace(",", " ").replace(";", " ").split():
        key, _, value = pair.partition("=")
        if not (key and value):
            raise BadSetup(f"Write a house rule as KEY=VALUE, such as turns=6, not “{pair}”.")
        house[key] = value
    return house
