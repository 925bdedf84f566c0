"""Plays a shunt's tries out many times at once, where they can go too many ways to follow each."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from msgspec.structs import replace

from engine.battle.bridge.contest import contests
from engine.battle.bridge.fling import FlingAim, doom
from engine.battle.bridge.shunt_charge import opponent_of
from engine.battle.melee.strikes import to_strike
from engine.battle.odds.chains import Numbers, chances_of
from engine.battle.odds.sampled import TRIALS
from engine.core.dice import chance_of
from engine.core.geometry import Point
from engine.core.measuring import CONTACT, gap
from engine.core.odds import Chances
from engine.core.state import State
from engine.core.units import Model

# Where a flung model then stands, or None if it dies; and whether it has been in the lava.
Fall = Callable[[Model, FlingAim, int], tuple[Point | None, bool]]

GONE = 0  # the number of the place of a model that is dead
UNMOVED, MOVED, BURNT = range(3)
ROLLS = 216  # a die to hit, and the two of the contest


class SampledTries:
    """Each enemy has a place and wounds in each trial. Places are numbered as they come up."""

    def __init__(self, state: State, enemies: Sequence[Model], aim: FlingAim, fall: Fall) -> None:
        self._state, self._aim, self._fall = state, aim, fall
        self._luck = np.random.default_rng(0)
        self._placed = [enemies[0], *enemies]  # by the number of the place; GONE is never read
        self._whose = [0, *range(len(enemies))]
        self._numbers = {(model.key, model.at): n for n, model in enumerate(enemies, 1)}
        self._places = np.repeat(np.arange(1, len(enemies) + 1, dtype=np.int32)[:, None], TRIALS, 1)
        self._wounds = np.repeat(np.array([[m.wounds] for m in enemies], np.int8), TRIALS, 1)
        self._flings = cache(self._find_flings)

    def kills_and_losses(self, chargers: Sequence[Model]) -> tuple[Chances, Chances]:
        losses = sum((self._all_tries(charger) for charger in chargers), np.zeros(TRIALS, np.intp))
        each = np.full(TRIALS, 1 / TRIALS)
        return chances_of((self._places == GONE).sum(0), each), chances_of(losses, each)

    def _all_tries(self, charger: Model) -> Numbers:
        """Returns 1 for each trial in which it dies."""
        trials, died = np.arange(TRIALS), np.zeros(TRIALS, np.intp)
        touched: list[int] = []
        seen = 1
        for _ in range(charger.profile.a + 1):
            touched += filter(self._toucher(charger), range(seen, len(self._placed)))
            touched.sort(key=lambda n: (round(gap(charger, self._placed[n]), 6), self._whose[n]))
            seen = len(self._placed)
            ranks = np.full(seen, len(touched))
            ranks[touched] = range(len(touched))
            rank = np.full(len(trials), len(touched))
            for enemy in {self._whose[place] for place in touched}:
                np.minimum(rank, ranks.take(self._places[enemy].take(trials)), out=rank)
            trials, rank = trials[rank < len(touched)], rank[rank < len(touched)]
            if not len(trials):
                break
            trials = self._try(charger, trials, touched, rank, died)
        return died

    def _toucher(self, charger: Model) -> Callable[[int], bool]:
        def touches(place: int) -> bool:
            enemy = self._placed[place]
            near = gap(charger, enemy) < 2 * CONTACT
            return near and opponent_of(self._state, charger, [enemy]) is not None

        return touches

    def _try(
        self, charger: Model, trials: Numbers, touched: Sequence[int], rank: Numbers, died: Numbers
    ) -> Numbers:
        """One try in each of these trials. Returns those in which the charger may try again."""
        table = np.zeros((3, len(touched), ROLLS), np.int32)
        for each in np.flatnonzero(np.bincount(rank)).tolist():
            table[:, each] = self._flings(charger, touched[each])
        roll = rank * ROLLS + self._luck.integers(ROLLS, size=len(trials), dtype=np.int32)
        ours, theirs, goes_to = (row.ravel().take(roll) for row in table)

        flung = np.flatnonzero(theirs)
        enemy = np.array([self._whose[place] for place in touched])[rank[flung]]
        self._places[enemy, trials[flung]] = goes_to[flung]
        burnt = (theirs[flung] == BURNT) & (goes_to[flung] != GONE)
        enemy, scorched = enemy[burnt], trials[flung[burnt]]
        saves = np.array([_to_save(self._placed[place]) for place in touched])[rank[flung[burnt]]]
        left = self._luck.binomial(self._wounds[enemy, scorched] - 1, saves)
        self._wounds[enemy, scorched] = left
        self._places[enemy[left == 0], scorched[left == 0]] = GONE

        in_lava = np.flatnonzero(ours == BURNT)
        fatal = (1 - _to_save(charger)) ** (charger.wounds - 1)
        dies = (goes_to[in_lava] == GONE) | (self._luck.random(len(in_lava)) < fatal)
        died[trials[in_lava[dies]]] = 1
        return trials.compress(ours == UNMOVED)

    def _find_flings(self, charger: Model, place: int) -> Numbers:
        """For each roll: what befalls the charger, what its opponent, and where the loser goes."""
        opponent, results = self._placed[place], []
        for contest in contests(charger.profile.s, opponent.profile.s):
            won = contest.lead > 0
            loser, aim = (opponent, self._aim) if won else (charger, FlingAim())
            far = contest.inches(self._state)
            at, burnt = self._fall(loser, aim, far) if contest.lead else (loser.at, False)
            fate = BURNT if burnt else MOVED if at != loser.at else UNMOVED
            if won:
                results.append((UNMOVED, fate, self._number_of(place, at) if at else GONE))
            else:
                results.append((fate, UNMOVED, place if at else GONE))
        misses = to_strike(charger.profile.ws, opponent.profile.ws) - 1
        return np.array(results * (6 - misses) + [(UNMOVED, UNMOVED, place)] * 36 * misses).T

    def _number_of(self, was: int, at: Point) -> int:
        model = self._placed[was]
        if (model.key, at) not in self._numbers:
            self._numbers[model.key, at] = len(self._placed)
            self._placed.append(replace(model, place=at))
            self._whose.append(self._whose[was])
        return self._numbers[model.key, at]


def _to_save(model: Model) -> float:
    """The chance of each of its saves against lava."""
    return chance_of(model.profile.save) if model.profile.save and not doom(model) else 0
