"""Cuts an army down, or fills it up, to suit a battle of another size."""

import math
from collections.abc import Iterable, Iterator
from itertools import combinations

from msgspec.structs import replace

from engine.core.army import Army, UnitEntry
from engine.core.scenario import POINTS, Scenario
from engine.core.special_rules import SCORING, TRANSPORT
from engine.offloading import offloaded
from engine.rulesets import house_keys

Picks = tuple[int, ...]  # of the army's units, each by its number from 1

# What counts against a choice, in points left unspent:
OFF_BALANCE = 0.1  # each point by which its troops are more, or less, than their usual share
EMPTY_TRANSPORT = 25
FEWER_UNITS = 15  # each unit less, since a few costly ones make a dull game

MUCH_SMALLER = 0.9  # of the limit
SIZE_STEP = 50
COPIES = ("", " II", " III", " IV", " V", " VI")


def size_suggested(scenario: Scenario, army: Army | None) -> int | None:
    """The `points` that suit an army much smaller than the limit."""
    open_to_it = POINTS.key in house_keys(scenario.rules)
    if not (army and open_to_it and 0 < army.points < MUCH_SMALLER * (scenario.points or 0)):
        return None
    size = max(math.ceil(army.points / SIZE_STEP) * SIZE_STEP, POINTS.numbers[0])
    return size if size in POINTS.numbers and size < (scenario.points or 0) else None


@offloaded
def resized(army: Army, points: int) -> Army:
    """Whole units that cost as nearly as may be the limit, and no more, in the army's own mix.

    A larger army is the whole list as many times as fit, and then some of it once more.
    """
    if not army.points:
        return army
    everyone = tuple(range(1, len(army.unit) + 1))
    cost = _cost(army, everyone)
    times = min(points // cost, len(COPIES) - 1)
    lots = [everyone] * times + [_best(army, points - times * cost, must_score=not times)]
    units: list[UnitEntry] = []
    for picks, suffix in zip(lots, COPIES, strict=False):
        units += _entries(army, picks, len(units), suffix)
    about = army.about if len(units) >= len(everyone) else ""  # it may tell of units that are gone
    return replace(army, about=about, extra_points=0, unit=tuple(units)) if units else army


def _best(army: Army, points: int, *, must_score: bool) -> Picks:
    """Every choice is tried, so this is only for the dozen units of a bundled army."""
    everyone = range(1, len(army.unit) + 1)
    troops = {n for n in everyone if army.unit[n - 1].has(SCORING)}
    share = _cost(army, troops) / _cost(army, everyone)

    def flaws(picks: Picks) -> tuple[bool, float]:
        cost, entries = _cost(army, picks), [army.unit[n - 1] for n in picks]
        off_balance = abs(_cost(army, troops.intersection(picks)) - share * cost)
        empty = sum(each.has(TRANSPORT) for each in entries) - sum(
            e.rides in picks for e in entries
        )
        demerits = points - cost + OFF_BALANCE * off_balance + EMPTY_TRANSPORT * empty
        return must_score and troops.isdisjoint(picks), demerits - FEWER_UNITS * len(picks)

    choices = (picks for n in range(len(everyone) + 1) for picks in combinations(everyone, n))
    return min((picks for picks in choices if _cost(army, picks) <= points), key=flaws)


def _cost(army: Army, picks: Iterable[int]) -> int:
    return sum(army.unit[number - 1].points for number in picks)


def _entries(army: Army, picks: Picks, after: int, suffix: str) -> Iterator[UnitEntry]:
    """Numbered anew. A unit whose transport or escort was left behind starts by itself."""
    numbers: dict[int | None, int] = {old: new for new, old in enumerate(picks, after + 1)}
    for entry in (army.unit[number - 1] for number in picks):
        joins, rides = numbers.get(entry.joins), numbers.get(entry.rides)
        yield replace(entry, name=entry.name + suffix, joins=joins, rides=rides)
