"""Carries the chance of every condition through an attack, for as long as a budget lasts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from engine.battle.odds.chains import Chain, HitEffect, Lot, Numbers, Shares, Toll, Volley, hits_in
from engine.core.odds import Budget

# What a step of numpy costs, and each number in it, in a budget's units.
CALL, ENTRY, PRODUCT = 12, 0.005, 0.0002


class Blows(NamedTuple):
    """The hits of each side at one Initiative."""

    ours: Sequence[Lot]
    theirs: Sequence[Lot]


def after_volleys(chain: Chain, volleys: Sequence[Volley], budget: Budget) -> Toll:
    return chain.toll(_carried(chain, np.zeros(1, np.intp), volleys, budget)[0])


def after_fight(
    them: Chain, us: Chain, steps: Sequence[Blows], budget: Budget
) -> tuple[Toll, Toll]:
    """What is dealt and what is taken. Those who have fallen before their step do not strike."""
    pairs = len(them) * len(us)
    budget.spend(pairs * ENTRY * (len(steps) + 1))
    joint = np.ones((1, 1))  # as far as the conditions that can have been reached

    @cache
    def unhindered(step: int) -> list[list[tuple[Volley, Shares]]]:
        return [_counted(them.volleys(steps[step].ours)), _counted(us.volleys(steps[step].theirs))]

    for coming, (ours, theirs) in enumerate(steps, 1):
        dealt, taken = (np.flatnonzero(joint.any(axis)) for axis in (1, 0))
        # Each later step has its case in which nobody has fallen, and no fewer conditions to carry.
        sizes = (len(dealt) * len(them), len(taken) * len(us))
        budget.foresee(sum(map(_cost, unhindered(n), sizes)) for n in range(coming, len(steps)))
        by_us = list(_by_survivors(ours, us.dead[taken], them, dealt, budget))
        by_them = list(_by_survivors(theirs, them.dead[dealt], us, taken, budget))
        budget.spend(len(by_us) * (len(by_them) * CALL + pairs * len(dealt) * PRODUCT))
        height, width = _reach(by_us), _reach(by_them)
        before, joint = joint[np.ix_(dealt, taken)], np.zeros((height, width))
        for columns, more in by_us:
            worse = [before[rows, columns] @ each[columns, :width] for rows, each in by_them]
            joint += more[:, :height].T @ np.vstack(worse)
    return them.toll(joint.sum(1)), us.toll(joint.sum(0))


def _reach(runs: Iterable[tuple[slice, Shares]]) -> int:
    """How many conditions there are up to the worst that has a chance."""
    return max(int(np.flatnonzero(spreads.any(0))[-1]) for _, spreads in runs) + 1


def _by_survivors(
    lots: Sequence[Lot], fallen: Numbers, chain: Chain, starts: Numbers, budget: Budget
) -> Iterator[tuple[slice, Shares]]:
    """Each run of `fallen` that leaves the same strikers, and where they take each start."""
    gone = np.searchsorted(sorted(lot.place for lot in lots), fallen)
    edges = [0, *(np.flatnonzero(np.diff(gone)) + 1).tolist(), len(fallen)]
    for first, end in pairwise(edges):
        left = [lot for lot in lots if lot.place >= fallen[first]]
        yield slice(first, end), _carried(chain, starts, list(chain.volleys(left)), budget)


def _carried(chain: Chain, starts: Numbers, volleys: Sequence[Volley], budget: Budget) -> Shares:
    """A row for each condition at the start, with the chance of each at the end."""
    counted = _counted(volleys)
    budget.spend(_cost(counted, len(starts) * len(chain)))
    spreads = np.zeros((len(starts), len(chain)))
    spreads[np.arange(len(starts)), starts] = 1
    for volley, how_many in counted:
        cases = _rent(spreads, how_many, *volley.rends) if volley.rends else None
        # The cases with most hits go in first, and so pass through most steps.
        step, before = _stepper(volley.effect, len(starts)), spreads
        spreads = before * how_many[-1] if cases is None else cases[-1]
        for number in reversed(range(len(how_many) - 1)):
            spreads = step(spreads) + (
                before * how_many[number] if cases is None else cases[number]
            )
    return spreads


def _counted(volleys: Iterable[Volley]) -> list[tuple[Volley, Shares]]:
    """Each with the chances of how many hits it comes to."""
    return [(volley, hits_in(volley.lots)) for volley in volleys]


def _cost(counted: Iterable[tuple[Volley, Shares]], size: int) -> float:
    cost = 0.0
    for volley, hits in counted:
        steps = len(hits) * (CALL + size * len(volley.effect.leads_to) * ENTRY)
        sorting = 2 * steps + len(hits) ** 2 * (size * PRODUCT + ENTRY) if volley.rends else 0
        cost += steps + sorting + len(volley.lots) * CALL
    return cost


def _stepper(effect: HitEffect, rows: int) -> Callable[[Shares], Shares]:
    conditions = effect.leads_to.shape[1]
    targets = (effect.leads_to + conditions * np.arange(rows)[:, None, None]).ravel()
    chances = effect.chances.take(effect.kinds, 1)

    def step(spreads: Shares) -> Shares:
        shares = (spreads[:, None] * chances).ravel()
        return np.asarray(np.bincount(targets, shares, spreads.size), float).reshape(spreads.shape)

    return step


def _rent(spreads: Shares, hits: Shares, effect: HitEffect, share: float) -> Shares:
    """For each number of other hits: the spreads after those that rend, times its chance."""
    step, after = _stepper(effect, len(spreads)), [spreads]
    weights, split = np.zeros((len(hits), len(hits))), np.ones(1)
    for total, chance in enumerate(hits):
        rending = np.arange(total + 1)
        weights[total - rending, rending] = chance * split
        split = np.convolve(split, (1 - share, share))
        after.append(step(after[-1]))
    return np.tensordot(weights, after[:-1], 1)
