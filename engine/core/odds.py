"""The chances of an order, and the arithmetic that both rule sets work them out with."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import accumulate
from math import comb

import numpy as np
from msgspec import Struct

from engine.core.refusals import Illegal

Chances = tuple[float, ...]  # of 0, 1, 2, …
EXACT_WORK = 70_000  # see Budget
PANEL_WORK = 40_000  # for all the odds on one screen, or in one autocomplete


class Tally(StrEnum):
    """What an outlook counts, with the words for it."""

    KILLS = "Kills"
    WOUNDS = "Wounds"
    LOSSES = "Losses"
    WRECKED = "Wrecked"
    DAMAGED = "Damaged or wrecked"
    KILLS_IF_PARRIED = "Kills against a Parry"
    KILLS_IF_COUNTERED = "Kills against a Counter-attack"
    LOSSES_IF_COUNTERED = "Losses to the Counter-attack"


class Outlook(Struct, frozen=True):
    """How many of something there will be."""

    label: Tally
    chances: Chances
    moot: bool = False  # it changes nothing, so it is not shown; the computer ranks guns by it

    @property
    def mean(self) -> float:
        return mean(self.chances)


class Odds(Struct, frozen=True):
    title: str
    summary: str  # one short line
    outlooks: tuple[Outlook, ...]
    notes: tuple[str, ...] = ()  # what is assumed or left out
    samples: int | None = None  # how many trials, where the figures are not exact


class TooCostly(Illegal):
    """The exact chances would take more work than is left in a budget."""


class Budget:
    """The work that exact odds may still take, in about microseconds.

    It is reckoned from the size of the task and not by a clock, so every machine answers alike.
    """

    def __init__(self, work: float = EXACT_WORK) -> None:
        self._left = work

    def foresee(self, tasks: Iterable[float]) -> None:
        """Give up now, if the work that is sure to come is too much."""
        if any(work > self._left for work in accumulate(tasks)):
            raise TooCostly("These odds take a moment to work out.")

    def spend(self, work: float) -> None:
        """Before the work is done."""
        self.foresee([work])
        self._left -= work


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


def added(one: Chances, another: Chances) -> Chances:
    """Of the sum of two numbers that have nothing to do with each other."""
    return tuple(np.trim_zeros(np.convolve(one, another), "b").tolist())
