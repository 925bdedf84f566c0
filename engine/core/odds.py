"""The chances of an order, and the arithmetic that both rule sets work them out with."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import comb

from msgspec import Struct

Chances = tuple[float, ...]  # of 0, 1, 2, …


class Outlook(Struct, frozen=True):
    """How many of something there will be: `Kills against a Parry`."""

    label: str
    chances: Chances

    @property
    def mean(self) -> float:
        return mean(self.chances)


class Odds(Struct, frozen=True):
    title: str
    summary: str  # one short line
    outlooks: tuple[Outlook, ...]
    notes: tuple[str, ...] = ()  # what is assumed or left out
    samples: int | None = None  # how many trials, where the figures are not exact


def mean(chances: Sequence[float]) -> float:
    return sum(number * chance for number, chance in enumerate(chances))


def binomial(tries: int, chance: float) -> Chances:
    return tuple(comb(tries, k) * chance**k * (1 - chance) ** (tries - k) for k in range(tries + 1))


def gathered(cases: Iterable[tuple[int, float]]) -> Chances:
    """Add up the chances of cases that come to the same number."""
    totals: defaultdict[int, float] = defaultdict(float)
    for number, chance in cases:
        if chance:
            totals[number] += chance
    return tuple(totals[number] for number in range(max(totals, default=0) + 1))
