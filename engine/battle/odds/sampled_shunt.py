"""Plays a shunt's tries out many times at once, where they can go too many ways to follow each."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from engine.battle.bridge.fling import FlingAim, doom
from engine.battle.bridge.shunt_charge import opponent_of
from engine.battle.odds.chains import Numbers, Shares, chances_of
from engine.battle.odds.falls import Falls
from engine.battle.odds.sampled import TRIALS, ManyDice, loaded
from engine.core.dice import chance_of
from engine.core.geometry import Point
from engine.core.measuring import CONTACT, gap
from engine.core.odds import Chances, binomial
from engine.core.state import State
from engine.core.units import Model
from engine.movement.plan import HAIR

GONE = 0  # the number of the place of a model that is dead
TriesLeft = NDArray[np.int16]


class Upshot(NamedTuple):
    """Of a try that changes something. Unless it flings the opponent, it is the charger's last."""

    loss: bool = False
    flung: bool = False
    enemy: int = 0
    goes_to: int = GONE
    burnt: bool = False


class Duel(NamedTuple):
    """The tries of one charger at one opponent. Many change nothing, and those are skipped."""

    waits: Shares  # that 0, 1, 2, … are skipped, up to all that the charger has
    chances: Shares  # of each result
    results: Numbers  # a row for each field of an Upshot


class SampledTries:
    """Each enemy has a place in each trial, and lives: the last is lost with the burn that kills.

    Places are numbered as they come up.
    """

    def __init__(self, state: State, enemies: Sequence[Model], aim: FlingAim, falls: Falls) -> None:
        self._state, self._aim, self._falls = state, aim, falls
        self._dice = ManyDice()
        self._placed = [enemies[0], *enemies]  # by the number of the place; GONE is never read
        self._whose = [0, *range(len(enemies))]
        self._numbers = {(model.key, model.at): n for n, model in enumerate(enemies, 1)}
        self._places = np.repeat(np.arange(1, len(enemies) + 1, dtype=np.int32)[:, None], TRIALS, 1)
        dice = (loaded(_burns_survived(enemy.wounds, _to_save(enemy))) for enemy in enemies)
        self._lives = np.array([die.take(self._dice.roll()) + 1 for die in dice], np.uint8)
        self._losses = np.zeros(TRIALS, np.intp)
        self._duel = cache(self._find_duel)

    def kills_and_losses(self, chargers: Sequence[Model]) -> tuple[Chances, Chances]:
        for charger in chargers:
            self._all_tries(charger)
        each = np.full(TRIALS, 1 / TRIALS)
        return chances_of((self._places == GONE).sum(0), each), chances_of(self._losses, each)

    def _all_tries(self, charger: Model) -> None:
        trials, left = np.arange(TRIALS), np.full(TRIALS, charger.profile.a + 1, np.int16)
        nearness: dict[int, tuple[float, int]] = {}  # of each place that it touches
        seen = 1
        while left.any():
            nearness.update(self._touched(charger, range(seen, len(self._placed))))
            seen = len(self._placed)
            places, which = self._opponents(sorted(nearness, key=nearness.__getitem__), trials)
            duels = [self._duel(charger, place) for place in places]
            trials, left = self._until_a_fling(trials, left, duels, which)

    def _touched(self, charger: Model, places: range) -> Iterator[tuple[int, tuple[float, int]]]:
        at, reach = charger.at, charger.radius + CONTACT + HAIR
        for place in places:
            enemy = self._placed[place]
            near = math.dist(at, enemy.at) < reach + enemy.radius
            if near and opponent_of(self._state, charger, [enemy]):
                yield place, (round(gap(charger, enemy), 6), self._whose[place])

    def _opponents(self, touched: list[int], trials: Numbers) -> tuple[list[int], Numbers]:
        """The places that are the nearest held in some trial, or GONE; and which it is in each."""
        ranks = np.full(len(self._placed), len(touched), np.int16)
        ranks[touched] = range(len(touched))
        rank = np.full(len(trials), len(touched), np.int16)
        for enemy in {self._whose[place] for place in touched}:
            held = self._places[enemy].take(trials) if len(trials) < TRIALS else self._places[enemy]
            np.minimum(rank, ranks.take(held), out=rank)
        met = np.bincount(rank) > 0
        return list(compress([*touched, GONE], met)), (met.cumsum() - 1).take(rank)

    def _until_a_fling(
        self, trials: Numbers, left: TriesLeft, duels: Sequence[Duel], which: Numbers
    ) -> tuple[Numbers, TriesLeft]:
        """Returns the trials in which the opponent was flung, and the tries that are left there."""
        waits, chances, results = (np.concatenate(each, -1) for each in zip(*duels, strict=True))
        left -= 1 + self._dice.roll_one_of(loaded(waits, len(duels[0].waits)), which)
        told = np.flatnonzero(left >= 0)
        result = self._dice.roll_one_of(loaded(chances), which.take(told)).astype(np.intp)
        loss, flung, enemy, goes_to, burnt = results
        self._losses[trials.take(told.compress(loss.astype(bool).take(result)))] += 1
        won = np.flatnonzero(flung.astype(bool).take(result))
        told, result = told.take(won), result.take(won)
        trials = trials.take(told)
        cells = (enemy * TRIALS).take(result) + trials
        lives = self._lives.take(cells) - burnt.astype(bool).take(result)
        self._lives.ravel()[cells] = lives
        self._places.ravel()[cells] = goes_to.take(result) * (lives > 0)
        return trials, left.take(told)

    def _find_duel(self, charger: Model, place: int) -> Duel:
        results: dict[Upshot, float] = defaultdict(float)
        opponent = self._placed[place]
        for won, far, chance in self._falls.flings(charger, opponent) if place != GONE else ():
            loser, aim = (opponent, self._aim) if won else (charger, FlingAim())
            at, burnt = self._falls.of(loser, aim, far)
            if at == loser.at and not burnt:
                continue
            if won:
                goes_to = self._number_of(place, at) if at else GONE
                results[Upshot(False, True, self._whose[place], goes_to, burnt)] += chance
            else:
                dies = _burns_survived(loser.wounds, _to_save(loser))[0] * burnt if at else 1
                results[Upshot(loss=True)] += chance * dies
                results[Upshot()] += chance * (1 - dies)
        tells = sum(results.values())
        waits = (1 - tells) ** np.arange(charger.profile.a + 2.0)
        waits[:-1] *= tells
        results = results or {Upshot(): 1}
        chances = np.array([*results.values()])
        return Duel(waits, chances / chances.sum(), np.array([*results], np.intp).T)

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


@cache
def _burns_survived(wounds: int, save: float) -> Shares:
    """The chances of how many times a model climbs out of the lava before it dies there."""
    chances = np.zeros(wounds)
    chances[0], *survives = binomial(wounds - 1, save)
    for left, chance in enumerate(survives, 1):
        chances[1 : left + 1] += chance * _burns_survived(left, save)
    return chances
