"""The chances of a shunt and of its answers: exact, or sampled where the tries are too many."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from engine.battle.bridge.fling import FlingAim
from engine.battle.bridge.shunt import flung_charger
from engine.battle.bridge.shunt_charge import (
    check_shunt,
    check_shuntable,
    check_shunter,
    on_bridge,
    opponent_of,
)
from engine.battle.bridge.split import SplitChoice, pending_splits, strays_of
from engine.battle.field import Field
from engine.battle.odds.falls import Falls, body_of
from engine.battle.odds.outlooks import arrived, exact_or_sampled, objection, percent, roughly
from engine.battle.odds.sampled_shunt import SampledTries
from engine.battle.party import Foe, Party
from engine.core.dice import chance_of
from engine.core.geometry import Point
from engine.core.measuring import CONTACT, in_contact, pairs_within
from engine.core.odds import Budget, Chances, Odds, Outlook, Tally, binomial, gathered
from engine.core.prose import count
from engine.core.refusals import Illegal
from engine.core.state import State
from engine.core.units import Model

# What it costs to follow a branch and to trace a fling. See Budget.
BRANCH, FLING = 1.5, 100
MOST_SUPPOSED = 30  # chargers in a shunt that is not allowed, which bounds the cost of its odds


class Standoff(NamedTuple):
    """All that the tries to come depend on."""

    within_reach: tuple[Model, ...]  # the target's models that a charger still to try touches
    spent: bool = False  # the present charger has been moved or killed


class Branch(NamedTuple):
    then: int  # the number of the standoff that follows
    kill: bool
    loss: bool
    chance: float


def fates(model: Model, at: Point | None, burnt: bool) -> Iterator[tuple[Model | None, float]]:
    """What becomes of a model after its fall: None is its death."""
    if not (at and burnt):
        yield at and replace(model, place=at), 1
        return
    for left, chance in enumerate(binomial(model.wounds - 1, chance_of(model.profile.save or 7))):
        yield replace(model, wounds=left, place=at) if left else None, chance


class Tries:
    def __init__(
        self,
        state: State,
        chargers: Sequence[Model],
        enemies: Sequence[Model],
        aim: FlingAim,
        falls: Falls,
        budget: Budget,
    ) -> None:
        self._falls, self._budget = falls, budget
        self._state, self._chargers, self._aim = state, chargers, aim
        # Each try is its charger's place in the list, and whether it is that charger's last.
        self._tries = [
            (index, attempt == charger.profile.a)
            for index, charger in enumerate(chargers)
            for attempt in range(charger.profile.a + 1)
        ]
        self._standoffs = [Standoff(tuple(enemies))]
        self._numbers = {self._standoffs[0]: 0}
        self._branches = cache(self._find_branches)
        self._duel = cache(self._find_duel)
        self._last_to_touch = cache(self._find_last_to_touch)

    def kills_and_losses(self) -> tuple[Chances, Chances]:
        kills = losses = {(0, 0): 1.0}  # by standoff and by how many
        for each in self._tries:
            self._budget.spend((len(kills) + len(losses)) * 6 * BRANCH)
            kills, losses = self._counted(kills, each, "kill"), self._counted(losses, each, "loss")
        killed, lost = (gathered((n, p) for (_, n), p in each.items()) for each in (kills, losses))
        return killed, lost

    def _counted(
        self, before: dict[tuple[int, int], float], attempt: tuple[int, bool], what: str
    ) -> dict[tuple[int, int], float]:
        after: dict[tuple[int, int], float] = defaultdict(float)
        for (standoff, number), chance in before.items():
            for branch in self._branches(standoff, *attempt):
                after[branch.then, number + getattr(branch, what)] += chance * branch.chance
        return after

    def _find_branches(self, standoff: int, index: int, last: bool) -> list[Branch]:
        now, charger = self._standoffs[standoff], self._chargers[index]
        opponent = None if now.spent else opponent_of(self._state, charger, now.within_reach)
        results = self._duel(index, opponent) if opponent else {(False, False, None): 1.0}
        self._budget.spend(len(results) * len(now.within_reach) * BRANCH)
        branches: dict[tuple[int, bool, bool], float] = defaultdict(float)

        def in_reach(enemies: Iterable[Model | None]) -> tuple[Model, ...]:
            alive = filter(None, enemies)
            return tuple(e for e in alive if self._last_to_touch(body_of(e)) >= index + last)

        place = now.within_reach.index(opponent) if opponent else len(now.within_reach)
        before, after = in_reach(now.within_reach[:place]), in_reach(now.within_reach[place + 1 :])
        for (moved, lost, theirs), chance in results.items():
            then = Standoff(before + in_reach([theirs]) + after, (now.spent or moved) and not last)
            number = self._numbers.setdefault(then, len(self._standoffs))
            if number == len(self._standoffs):
                self._standoffs.append(then)
            branches[number, bool(opponent and not theirs), lost] += chance
        return [Branch(*result, chance) for result, chance in branches.items()]

    def _find_duel(
        self, index: int, opponent: Model
    ) -> dict[tuple[bool, bool, Model | None], float]:
        """Whether one try moves the charger and whether it kills it, and its opponent's fate."""
        charger = self._chargers[index]
        flings = self._falls.flings(charger, opponent)
        self._budget.spend(len(flings) * FLING)
        results: dict[tuple[bool, bool, Model | None], float] = defaultdict(float)
        results[False, False, opponent] = 1 - sum(fling.chance for fling in flings)
        for won, far, flung in flings:
            loser, aim = (opponent, self._aim) if won else (charger, FlingAim())
            for fate, chance in fates(loser, *self._falls.of(loser, aim, far)):
                result = (False, False, fate) if won else (fate != charger, not fate, opponent)
                results[result] += flung * chance
        return results

    def _find_last_to_touch(self, enemy: Model) -> int:
        near = [each for _, each in pairs_within([enemy], self._chargers, CONTACT)]
        touching = [each for each in near if in_contact(self._state, enemy, each)]
        return self._chargers.index(touching[-1]) if touching else -1


def shunt_odds(field: Field, party: Party, foe: Foe, aim: FlingAim, budget: Budget | None) -> Odds:
    if party.tank:
        raise Illegal(f"A tank cannot shunt. Ask about “runover {party.id}” instead.")
    target, state = check_shuntable(field.state, foe), field.state
    title = f"{party.title} shunts {target.title}"
    notes = [
        "They suppose that a charger who loses is flung toward the lava.",
        "Split units, the fight that follows, and one flung model being in another's way are "
        "left out.",
    ]

    check = cache(lambda: check_shunt(field, check_shunter(field, party.id), target))
    if refused := objection(check):
        chargers = _paired_off(state, party, target)
        which = (
            "each model" if len(chargers) <= MOST_SUPPOSED else f"each of {MOST_SUPPOSED} models"
        )
        notes[:0] = [refused, f"These odds suppose one charger against {which} on the bridge."]
        del chargers[MOST_SUPPOSED:]
    else:
        field = arrived(state, party, check().plan())
        state, chargers = field.state, field.parties[party.id].models
    if target.status.fleeing:
        certain = Outlook(Tally.KILLS, (0,) * len(target.models) + (1,))
        return Odds(title, "A fleeing unit that is charged is lost", (certain,), tuple(notes[:-2]))
    near = dict.fromkeys(each for each, _ in pairs_within(chargers, target.models, CONTACT))
    chargers = [each for each in near if opponent_of(state, each, target.models)]
    falls = Falls(state)
    (killed, lost), samples = exact_or_sampled(
        lambda left: Tries(state, chargers, target.models, aim, falls, left).kills_and_losses(),
        lambda: SampledTries(state, target.models, aim, falls).kills_and_losses(chargers),
        budget,
    )
    kills, losses = Outlook(Tally.KILLS, killed), Outlook(Tally.LOSSES, lost)
    tries = count(sum(each.profile.a + 1 for each in chargers), "try", "tries")
    summary = f"{kills.mean:.1f} kills and {losses.mean:.1f} losses on average, from up to {tries}"
    return Odds(title, roughly(summary, samples), (kills, losses), tuple(notes), samples)


def _paired_off(state: State, party: Party, target: Party) -> list[Model]:
    toward_us = target.unit.centre.bearing_to(party.unit.centre)
    exposed = [model for model in target.models if on_bridge(state, model)]
    return [
        replace(charger, place=enemy.at.along(toward_us, enemy.radius + charger.radius))
        for charger, enemy in zip(party.models, exposed, strict=False)
    ]


def fling_odds(state: State, aim: FlingAim) -> Odds:
    step, loser = flung_charger(state)
    ends = fates(loser, *Falls(state).of(loser, aim, step.inches))
    kills = gathered((fate is None, chance) for fate, chance in ends)
    title = f"Flinging one of {state.units[loser.unit].title}: {aim}"
    return Odds(title, f"{percent(1 - kills[0])} to kill it", (Outlook(Tally.KILLS, kills),))


def split_odds(state: State, choice: SplitChoice) -> Odds:
    unit, strays = strays_of(state, pending_splits(state))
    dead = len(strays) if choice == "fight" else 0
    certain = Outlook(Tally.LOSSES, (0,) * dead + (1,))
    return Odds(f"{unit.title}: {choice}", f"{count(dead, 'model')} lost for certain", (certain,))
