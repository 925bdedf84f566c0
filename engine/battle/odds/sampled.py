"""Plays an attack out many times at once, where its exact chances would cost too much.

Most hits do nothing. So a trial rolls only for those that may tell, whose number has known chances.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.battle.odds.chains import Chain, HitEffect, Lot, Numbers, Shares, Toll, Volley, hits_in
from engine.battle.odds.exact import Blows
from engine.core.odds import Chances

# So many put a chance of a half within a point 99 times in 100, and any other more often.
TRIALS = 17_000
SIDES = 1 << 15  # of the die that every chance is rolled on
Faces = NDArray[np.uint16]
Conditions = NDArray[np.uint32]


class ManyDice:
    """The seed is fixed, so one question always has one answer."""

    def __init__(self) -> None:
        self._bits = np.random.SFC64(1)

    def roll(self, number: int = TRIALS) -> Faces:
        bits = self._bits.random_raw(number // 4 + 1).astype("<u8", copy=False)
        faces: Faces = bits.view("<u2")[:number]
        faces >>= 1
        return faces

    def roll_one_of(self, dice: Faces, which: Numbers) -> Faces:
        """For each trial, its own of some `loaded` dice."""
        return dice.take(which * SIDES + self.roll(len(which)))


def loaded(chances: Shares, sides: int | None = None) -> Faces:
    """The faces of a die that shows 0, 1, 2, … with these chances.

    Chances that add up to more are several dice, end to end. Each counts from 0 again if they all
    have so many `sides`.
    """
    faces = np.rint(chances.cumsum() * SIDES).astype(np.intp)
    faces[1:] -= faces[:-1]
    return (np.arange(len(faces)) % (sides or len(faces))).astype(np.uint16).repeat(faces)


class HitDie(NamedTuple):
    """For a volley's hits that may tell, whatever kind of model they strike.

    Faces that come to the same for every kind show the same number.
    """

    faces: Conditions  # `SIDES` of them, and as many more for a hit that rends
    width: int  # how many numbers it shows
    leads_to: Conditions  # from a condition times the width, plus a number; likewise multiplied


def _die_for(effects: Sequence[HitEffect]) -> HitDie:
    ends = np.concatenate([_ends(each) + n * SIDES for n, each in enumerate(effects)])
    cuts = np.array(sorted({0, *ends.ravel().tolist()}))
    width, conditions = len(cuts) - 1, len(effects[0].kinds)
    rows = (ends[:, :, None] < cuts[1:]).sum(0)  # for each kind and each number
    cells = (rows * conditions).take(effects[0].kinds, 0) + np.arange(conditions)[:, None]
    leads_to = np.concatenate([each.leads_to for each in effects]).astype(np.uint32) * width
    faces = np.arange(width, dtype=np.uint32).repeat(cuts[1:] - cuts[:-1])
    return HitDie(faces, width, leads_to.take(cells.ravel()))


def _ends(effect: HitEffect) -> Numbers:
    """The face at which each row ends for each kind, given that a hit may tell."""
    from_row = effect.chances[::-1].cumsum(0)[::-1]
    beyond = np.zeros_like(from_row)
    beyond[:-1] = from_row[1:] / (effect.at_best or 1)
    return np.asarray(SIDES - np.rint(beyond * SIDES), np.intp)


def _telling(volley: Volley) -> tuple[float, float]:
    """The chance that a hit may tell, and the share of such hits that rend."""
    rent, share = volley.rends or (volley.effect, 0)
    chance = share * rent.at_best + (1 - share) * volley.effect.at_best
    return chance, share * rent.at_best / (chance or 1)


class Trials:
    def __init__(self) -> None:
        self._roll = ManyDice().roll

    def after_volleys(self, chain: Chain, volleys: Iterable[Volley]) -> Toll:
        conditions = np.zeros(TRIALS, np.uint32)
        for volley in volleys:
            conditions = self._suffer(conditions, volley, self._among(hits_in(volley.lots), volley))
            if conditions.min() == len(chain) - 1:
                break
        return _toll(chain, conditions)

    def after_fight(self, them: Chain, us: Chain, steps: Iterable[Blows]) -> tuple[Toll, Toll]:
        dealt = taken = np.zeros(TRIALS, np.uint32)
        for ours, theirs in steps:
            dealt, taken = (
                self._struck(them, dealt, ours, us.dead.take(taken)),
                self._struck(us, taken, theirs, them.dead.take(dealt)),
            )
        return _toll(them, dealt), _toll(us, taken)

    def _struck(
        self, chain: Chain, conditions: Conditions, lots: Sequence[Lot], fallen: Numbers
    ) -> Conditions:
        gone, fewest = fallen.astype(np.uint16), fallen.min()
        for volley in chain.volleys(lots):
            hits = np.zeros(TRIALS, np.uint16)
            for lot in volley.lots:
                if lot.place >= fewest:
                    hits += self._among(lot.how_many, volley) * (gone <= lot.place)
            conditions = self._suffer(conditions, volley, hits)
        return conditions

    def _among(self, hits: Chances | Shares, volley: Volley) -> Faces:
        """How many may tell in each trial, from the chances of each number of hits."""
        tells, _ = _telling(volley)
        chances, one = np.array(hits[-1:], float), np.array([tells, 1 - tells])
        for chance in hits[-2::-1]:
            chances = np.correlate(chances, one, "full")
            chances[0] += chance
        return loaded(chances).take(self._roll())

    def _suffer(self, conditions: Conditions, volley: Volley, hits: Faces) -> Conditions:
        """So many hits in each trial, all of which may tell."""
        if not (most := hits.max()):
            return conditions
        by_hits = np.argsort(hits, kind="stable")  # so that those with a hit to come are the last
        rounds = hits.searchsorted(np.arange(most, dtype=hits.dtype), "right", by_hits).tolist()
        rending = self._rending(volley, rounds)
        die = _die_for([volley.effect, volley.rends[0]] if volley.rends else [volley.effect])
        lined_up, last_to_rend = conditions.take(by_hits) * die.width, rending.max()
        for nth, done in enumerate(rounds):
            rest, rolls = lined_up[done:], self._roll(TRIALS - done)
            if nth % 8 == 7 and rest.min() == die.leads_to[-1]:
                break
            if nth < last_to_rend:
                rolls += (rending[done:] > nth) * np.uint16(SIDES)
            # Nothing is out of range, and this mode has the quickest check.
            die.leads_to.take(rest + die.faces.take(rolls, mode="wrap"), out=rest, mode="wrap")
        after = np.empty_like(conditions)
        after[by_hits] = lined_up // die.width
        return after

    def _rending(self, volley: Volley, rounds: Sequence[int]) -> Faces:
        """How many hits rend in each trial. Each round gives a hit to the trials from there on."""
        rending, needs = np.zeros(TRIALS, np.uint16), round(_telling(volley)[1] * SIDES)
        for done in rounds if needs else ():
            rending[done:] += self._roll(TRIALS - done) < needs
        return rending


def _toll(chain: Chain, conditions: Conditions) -> Toll:
    return chain.toll(np.bincount(conditions, minlength=len(chain)) / TRIALS)
