"""Plays an attack out many times at once, where its exact chances would cost too much."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from engine.battle.odds.chains import Chain, HitEffect, Numbers, Toll, Volley, hits_in
from engine.battle.odds.exact import Blows

# So many put a chance of a half within a point 99 times in 100, and any other more often.
TRIALS = 17_000
SIDES = 1 << 15  # of the die that every chance is rolled on
Faces = NDArray[np.uint16]


class Trials:
    """The seed is fixed, so one question always has one answer."""

    def __init__(self) -> None:
        self._bits = np.random.SFC64(0)

    def after_volleys(self, chain: Chain, volleys: Iterable[Volley]) -> Toll:
        conditions = np.zeros(TRIALS, np.intp)
        for volley in volleys:
            hits = np.searchsorted(
                np.cumsum(hits_in(volley.lots))[:-1] * SIDES, self._roll(), "right"
            )
            conditions = self._suffer(conditions, volley, hits.astype(np.uint16))
            if conditions.min() == len(chain) - 1:
                break
        return _toll(chain, conditions)

    def after_fight(self, them: Chain, us: Chain, steps: Iterable[Blows]) -> tuple[Toll, Toll]:
        dealt = taken = np.zeros(TRIALS, np.intp)
        for ours, theirs in steps:
            dealt, taken = (
                self._struck(dealt, them.volleys(ours), us.dead[taken]),
                self._struck(taken, us.volleys(theirs), them.dead[dealt]),
            )
        return _toll(them, dealt), _toll(us, taken)

    def _struck(self, conditions: Numbers, volleys: Iterable[Volley], fallen: Numbers) -> Numbers:
        gone = fallen.astype(np.uint16)
        for volley in volleys:
            hits = np.zeros(TRIALS, np.uint16)
            for lot in volley.lots:
                needs = _faces_below(np.cumsum(lot.how_many[:0:-1]))
                hits += (self._roll(gone > lot.place) < needs[:, None]).sum(0, np.uint8)
            conditions = self._suffer(conditions, volley, hits)
        return conditions

    def _suffer(self, conditions: Numbers, volley: Volley, hits: Faces) -> Numbers:
        if volley.rends:
            effect, share = volley.rends
            rending = np.zeros_like(hits)
            for nth in range(hits.max()):
                rending += self._roll(hits <= nth) < round(share * SIDES)
            conditions, hits = self._hit(conditions, effect, rending), hits - rending
        return self._hit(conditions, volley.effect, hits)

    def _hit(self, conditions: Numbers, effect: HitEffect, hits: Faces) -> Numbers:
        """So many times in each trial."""
        leads_to, rows = effect.leads_to.T.ravel(), len(effect.leads_to)
        limits = _faces_below(np.cumsum(effect.chances[:0:-1], 0))
        destroyed = effect.leads_to.shape[1] - 1
        if rows == 1:
            return conditions
        by_hits = np.argsort(hits, kind="stable")  # so that those with a hit to come are the last
        lined_up = conditions.take(by_hits)
        for nth, done in enumerate(np.cumsum(np.bincount(hits))[:-1].tolist()):
            rest = lined_up[done:]
            if nth % 8 == 0 and rest.min() == destroyed:
                break
            faces, row = self._dice(len(rest)), np.zeros(len(rest), np.uint8)
            for limit in limits:
                row += faces < (limit.take(rest) if len(limit) > 1 else limit[0])
            leads_to.take(rest * rows + row, out=rest, mode="clip")
        after = np.empty_like(conditions)
        after[by_hits] = lined_up
        return after

    def _roll(self, void: NDArray[np.bool_] | None = None) -> Faces:
        """A die in each trial. One that is `void` is too high to be below anything."""
        faces = self._dice(TRIALS)
        return faces if void is None else faces + void * np.uint16(SIDES)

    def _dice(self, number: int) -> Faces:
        bits = self._bits.random_raw(number // 4 + 1).astype("<u8", copy=False)
        faces: Faces = bits.view("<u2")[:number] >> 1
        return faces


def _faces_below(chances: Sequence[float] | NDArray[np.float64]) -> Faces:
    return np.asarray(np.rint(np.multiply(chances, SIDES)), np.uint16)


def _toll(chain: Chain, conditions: Numbers) -> Toll:
    return chain.toll(np.bincount(conditions, minlength=len(chain)) / TRIALS)
