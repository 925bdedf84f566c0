"""What an attack or a position is worth to the side that is thinking."""

import math
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from engine.battle.bridge.shunt import Shunt
from engine.battle.vehicles.run_over import RunOver
from engine.computer.estimates import ForceMatchup
from engine.computer.forces import Force, Survey
from engine.computer.goals.goal import Goal
from engine.computer.matchup_odds import ExpectedLosses, expected_losses
from engine.core import orders as o
from engine.core.geometry import Point
from engine.core.measuring import CONTACT
from engine.core.sight import sight
from engine.referee import accepted
from engine.rulesets import rules_of

NEXT_TURN = 0.4  # what a chance to attack counts for, for each turn that it is away
CAUGHT = 1 / 3  # the chance that an enemy who could tie a force down will do so
TARGETS = 3
HEED = 0.3  # the least that the losses which cover prevents count for
LAST_SHOT = 0.7  # what a volley counts for if it uses up a gun that might do more later


class RatedAttack(NamedTuple):
    merit: float
    order: o.Assault


class Danger(NamedTuple):
    exposed: float  # if terrain gave no cover
    covered: float


class Judgement:
    def __init__(self, survey: Survey, goal: Goal) -> None:
        self.survey, self.goal = survey, goal
        # One position is judged, so each of these is worked out once.
        self.matchup = cache(partial(ForceMatchup, survey.rules))
        self.worth = cache(self.goal.worth)
        self.best_attack = cache(self._best_attack)
        self._targets = cache(self._shortlist)
        self._sight = sight(survey.state)

    def gain(self, matchup: ForceMatchup, losses: ExpectedLosses) -> float:
        """For the attacker, whichever side that is."""
        force, foe = matchup.force, matchup.foe
        daring = self.goal.daring if force.side == self.survey.side else 1
        harm = losses.harm and losses.harm / foe.wounds * self.worth(foe)
        lost = losses.cost + force.fumbles
        cost = lost and lost / len(force.models) * self.worth(force)
        return daring * harm - cost

    def _best_attack(self, force: Force) -> RatedAttack | None:
        """The best of the attacks that it may make now, if any does more good than harm."""
        orders = dict.fromkeys([*force.assaults, *self._with_guns_of_one_use(force)])
        attacks = (RatedAttack(self._merit(force, order), order) for order in orders)
        worthwhile = (attack for attack in attacks if attack.merit > 0)
        return max(worthwhile, key=lambda each: each.merit, default=None)

    def _with_guns_of_one_use(self, force: Force) -> Iterator[o.Attack]:
        state = self.survey.state
        if not force.may(o.Attack):
            return
        for gun in rules_of(state).guns_of_one_use(state, force.unit):
            for order in (each for each in force.assaults if isinstance(each, o.Attack)):
                if accepted(state, named := o.Attack(force.id, order.target, gun)):
                    yield named

    def attack_from(self, force: Force, centre: Point, *, fast: bool) -> float:
        """What it could do this turn after moving there."""
        lunge = force.reach["charge"] - force.reach["move"] if force.reach["charge"] else -math.inf
        # Only a tank minds how far it went, and only whether that was over half its Move.
        moved = force.pace if fast and force.tank else force.pace / 2
        best = 0.0
        for matchup in self.against_each_foe(force):
            gap = matchup.gap_from(centre)
            if gap <= force.reach["range"] and matchup in self._targets(force):
                gain = self.gain(matchup, matchup.fire(gap, moved, centre))
                best = gain if gain > best and self._sight.clear(centre, matchup.mark) else best
            if gap <= lunge and gap <= force.terrain.stride(centre, matchup.mark, lunge):
                best = max(best, self._brawl(matchup, matchup.fight))
                best = max(best, self._shunt(matchup)) if matchup.shuntable else best
        return best

    def outlook(self, force: Force, centre: Point) -> float:
        """How well placed it would be there: for the goal, for its next attack, and for theirs."""
        merit = self.goal.ground(force, centre)
        # A force in a hurry is not drawn aside by the hope of a fight.
        if self.survey.turns_left > 1 and not self.goal.hurries(force):
            merit += max((self._chance(each, centre) for each in self._targets(force)), default=0)
        caution, heeds_cover = self.goal.caution(force), self.heeds_cover(force)
        if caution or heeds_cover:
            exposed, covered = self.danger(force, centre)
            at_risk = min(exposed, self.worth(force))
            merit -= caution * at_risk
            if covered < exposed:
                merit += max(caution, HEED * heeds_cover) * at_risk * (1 - covered / exposed)
        return merit

    def heeds_cover(self, force: Force) -> bool:
        """Even one that shuns no danger takes what cover there is, unless it is in a hurry."""
        return bool(self.survey.state.table.terrain) and not self.goal.hurries(force)

    def danger(self, force: Force, centre: Point) -> Danger:
        """What the enemy would gain by attacking it there, in its next turn."""
        if self.survey.turns_left == 1 and force.side == self.survey.state.scenario.last:
            return Danger(0, 0)
        total = saved = 0.0
        for enemy in self.survey.theirs:
            gap, reach = self.matchup(force, enemy).gap_from(centre), enemy.reach
            if gap > max(reach["charge"], enemy.pace + reach["range"] + CONTACT):
                continue
            theirs = self.matchup(enemy, force)
            stride = partial(enemy.terrain.stride, enemy.centre, centre)
            blows = 0.0
            if gap <= stride(reach["charge"] or enemy.pace) + CONTACT:
                blows = max(self.gain(theirs, theirs.fight), 0)
                total += CAUGHT * max(-self.goal.pinning(force, enemy), 0)
            volleys = ((gap, 0), (gap - stride(enemy.pace), enemy.pace / 2))
            usual, there = (
                max(blows, *(self.gain(theirs, theirs.fire_into(cover, *v)) for v in volleys))
                for cover in (force.terrain.parapets, theirs.cover(foe_at=centre))
            )
            total, saved = total + usual, saved + usual - there
        return Danger(total, total - saved)

    def against_each_foe(self, force: Force) -> Iterator[ForceMatchup]:
        return (self.matchup(force, foe) for foe in self.survey.foes.values())

    def _shortlist(self, force: Force) -> list[ForceMatchup]:
        """The foes worth planning for: the nearest, allowing for what each is worth."""
        wanted = (each for each in self.against_each_foe(force) if self.worth(each.foe) > 0)
        return sorted(wanted, key=lambda m: (m.gap + force.pace) / self.worth(m.foe))[:TARGETS]

    def _chance(self, matchup: ForceMatchup, centre: Point) -> float:
        """Of attacking this foe later. It fades with the distance, and so draws the force on."""
        force, gap = matchup.force, max(matchup.gap_from(centre), 0)
        reach, pace = force.reach, max(force.pace, 1)
        lunge = reach["charge"] - reach["move"] if reach["charge"] else 0
        chances = [(self.gain(matchup, matchup.fight), max(gap - lunge - pace, 0))]
        if farthest := reach["range"]:
            range_ = min(gap, max(farthest - 2 * matchup.depth, farthest / 2))
            chances.append((self.gain(matchup, matchup.fire(range_, 0, centre)), gap - range_))
        return max(max(gain, 0) * math.pow(NEXT_TURN, 1 + short / pace) for gain, short in chances)

    def _brawl(self, matchup: ForceMatchup, losses: ExpectedLosses) -> float:
        return self.gain(matchup, losses) + self.goal.pinning(matchup.force, matchup.foe)

    def _shunt(self, matchup: ForceMatchup) -> float:
        """Unlike blows, flings take effect at once, so they can open a way for others."""
        cleared = matchup.flings.harm / matchup.foe.wounds
        opening = cleared * self.goal.clearing(matchup.force, matchup.foe)
        return self._brawl(matchup, matchup.shunt) + opening

    def _merit(self, force: Force, order: o.Assault) -> float:
        matchup = self.matchup(force, foe := self.survey.foes[order.target])
        if isinstance(order, RunOver):
            return self._exactly(matchup, order)
        if isinstance(order, o.Attack) and order.weapon:
            return self._exactly(matchup, order) * (LAST_SHOT if self.survey.turns_left > 1 else 1)
        if isinstance(order, Shunt):
            return self._shunt(matchup)
        if isinstance(order, o.Charge) and isinstance(foe, Force) and foe.fleeing:
            return self.gain(matchup, ExpectedLosses(foe.wounds))
        # What it costs to attack a squad that may strike back depends on just who can reach whom.
        if force.is_countered and isinstance(foe, Force):
            return self._exactly(matchup, order)
        if isinstance(order, o.Charge):
            return self._brawl(matchup, matchup.fight)
        return self.gain(matchup, matchup.fire(matchup.gap, force.pace / 2 if force.moved else 0))

    def _exactly(self, matchup: ForceMatchup, order: o.Assault) -> float:
        state = self.survey.state
        return min(
            self.gain(matchup, losses)
            for losses in expected_losses(rules_of(state).odds(state, order))
        )
