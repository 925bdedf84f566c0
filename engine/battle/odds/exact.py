"""Carries the chance of every condition through an attack, for as long as a budget lasts."""

from collections.abc import Callable, Iterator, Sequence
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
    budget.spend(len(them) * len(us) * ENTRY * (len(steps) + 1))
    joint = np.zeros((len(them), len(us)))
    joint[0, 0] = 1
    for ours, theirs in steps:
        dealt, taken = (np.flatnonzero(joint.any(axis)) for axis in (1, 0))
        before, joint = joint[np.ix_(dealt, taken)], np.zeros_like(joint)
        by_us = list(_by_survivors(ours, us.dead[taken], them, dealt, budget))
        by_them = list(_by_survivors(theirs, them.dead[dealt], us, taken, budget))
        budget.spend(len(by_us) * (len(by_them) * CALL + joint.size * len(dealt) * PRODUCT))
        for columns, more in by_us:
            worse = np.vstack([before[rows, columns] @ each[columns] for rows, each in by_them])
            joint += more.T @ worse
    return them.toll(joint.sum(1)), us.toll(joint.sum(0))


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
    hits, size = [hits_in(volley.lots) for volley in volleys], len(starts) * len(chain)
    budget.spend(sum(_cost(*each, size) for each in zip(volleys, hits, strict=True)))
    spreads = np.zeros((len(starts), len(chain)))
    spreads[np.arange(len(starts)), starts] = 1
    for volley, how_many in zip(volleys, hits, strict=True):
        cases = _rent(spreads, how_many, *volley.rends) if volley.rends else None
        # The cases with most hits go in first, and so pass through most steps.
        step, before = _stepper(volley.effect, len(starts)), spreads
        spreads = before * how_many[-1] if cases is None else cases[-1]
        for number in reversed(range(len(how_many) - 1)):
            spreads = step(spreads) + (
                before * how_many[number] if cases is None else cases[number]
            )
    return spreads


def _cost(volley: Volley, hits: Shares, size: int) -> float:
    steps = len(hits) * (CALL + size * len(volley.effect.leads_to) * ENTRY)
    sorting = 2 * steps + len(hits) ** 2 * (size * PRODUCT + ENTRY) if volley.rends else 0
    return steps + sorting + len(volley.lots) * CALL


def _stepper(effect: HitEffect, rows: int) -> Callable[[Shares], Shares]:
    conditions = effect.leads_to.shape[1]
    targets = (effect.leads_to + conditions * np.arange(rows)[:, None, None]).ravel()

    def step(spreads: Shares) -> Shares:
        shares = (spreads[:, None] * effect.chances).ravel()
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
