"""Playing for objectives: a force for each, in time for the end, and the enemy kept off them."""

import math
from collections.abc import Iterator
from functools import cached_property

from engine.battle.movement import Advance, Run
from engine.computer.forces import Foe, Force, Survey
from engine.computer.goals.goal import PULL, DefaultGoal, may_score
from engine.core import orders as o
from engine.core.dice import SameDice
from engine.core.geometry import Point
from engine.core.sides import other
from engine.core.state import State
from engine.core.victory import KeyGround, scores
from engine.referee import rehearsed
from engine.victory.objectives import Objectives

STAKE = 2.0  # an objective, in the last turn
EARLIER = 0.35  # what that counts for, for each turn that is still to come
SCORER = 1.3  # a unit that can hold one, against one that cannot
REINFORCING = 0.15  # the share of the stake that a second force there earns
HASTE = 0.15  # for each inch that a force is behind time
DELAYS = 0.3  # the share of its moves that it expects to lose on the way
SURELY = 0.3  # inches inside the ring, since a force may not keep its shape
FAIR_RUN = 3
APPROACHES = (0, -60, 60, -110, 110)  # degrees round an objective, from where a force stands


class TakeAndHold(DefaultGoal):
    def __init__(self, survey: Survey, victory: Objectives) -> None:
        super().__init__(survey, victory)
        self._victory = victory
        self._stake = STAKE * EARLIER ** (survey.turns_left - 1)

    def worth(self, foe: Foe) -> float:
        """More for those at an objective, who share what rides on it."""
        if not isinstance(foe, Force):
            return super().worth(foe)
        rivals = (self._near[place] for place in self._places if foe in self._near[place])
        shares = (1 / sum(each.side == foe.side for each in near) for near in rivals)
        return super().worth(foe) * (SCORER if may_score(foe) else 1) + self._stake * sum(shares)

    def ground(self, force: Force, centre: Point) -> float:
        place = self._place_of(force)
        to_go = self._short_of(force, centre, place) + force.terrain.delay(centre, place.at)
        late = to_go - (self._survey.turns_left - 1) * force.speed * (1 - DELAYS)
        haste = HASTE if self._sent.get(force.unit.id) == place else 0
        there = (each for each in self._places if self._short_of(force, centre, each) < -SURELY)
        claims = sum(self._claim(force, each) for each in there)
        return self._stake * claims - PULL * max(to_go, -place.within) - haste * max(late, 0)

    def pinning(self, force: Force, foe: Foe) -> float:
        """A charge draws a force off its objective, unless the foe is there too."""
        held = (place for place in self._places if force in self._near[place])
        left = (place for place in held if foe not in self._near[place])
        return -self._stake * sum(self._claim(force, place) for place in left)

    def clinchers(self) -> Iterator[o.Order]:
        """In the last turn, any move that takes an objective or spoils the enemy's."""
        if self._survey.turns_left > 1:
            return
        state = self._survey.state
        lead = self._lead(state)
        for force in sorted(self._survey.ours, key=may_score, reverse=True):
            for order in self._dashes(force):
                after = rehearsed(state, order, SameDice(FAIR_RUN))
                if after and self._lead(after) > lead:
                    yield order

    def _dashes(self, force: Force) -> Iterator[o.Order]:
        verbs = [verb for verb in (o.Move, Advance, Run) if force.may(verb)]
        for place in self._places if verbs else ():
            short = self._short_of(force, force.centre, place)
            if 0 < short < force.speed and self._claim(force, place) == 1:
                side = place.at.bearing_to(force.centre)
                for verb in (each for each in verbs if each is not o.Move or short < force.pace):
                    yield verb((force.id,), o.Spot(place.at))
                    for turn in APPROACHES:
                        spot = place.at.along(side + turn, place.within / 2).rounded()
                        yield verb((force.id,), o.Spot(spot))

    def _lead(self, state: State) -> int:
        holders = [marker.holder for marker in self._victory.markers(state)]
        return holders.count(self._survey.side) - holders.count(other(self._survey.side))

    def _claim(self, force: Force, place: KeyGround) -> float:
        """The share of the stake that depends on this force's being there."""
        friends = [f for f in self._near[place] if f.side == force.side and f is not force]
        first_to_score = scores(force.unit) and not any(scores(f.unit) for f in friends)
        # Only the side that has the last word knows that no enemy will come.
        uncontested = (
            self._survey.turns_left == 1 and force.side == self._survey.state.scenario.last
        )
        spoils = not friends and not (uncontested and not self._is_enemys(place))
        return 1 if first_to_score or spoils else REINFORCING

    def _is_enemys(self, place: KeyGround) -> bool:
        return any(f.side != self._survey.side and scores(f.unit) for f in self._near[place])

    @cached_property
    def _near(self) -> dict[KeyGround, list[Force]]:
        """The forces of both sides that have a base at each objective."""
        forces = self._survey.forces.values()
        return {
            place: [force for force in forces if self._short_of(force, force.centre, place) <= 0]
            for place in self._places
        }

    @staticmethod
    def _short_of(force: Force, centre: Point, place: KeyGround) -> float:
        """How far its nearest base would be outside the ring, if the force kept its shape."""
        at = Point(place.at.x + force.centre.x - centre.x, place.at.y + force.centre.y - centre.y)
        nearest, radius = force.nearest(at)
        return math.dist(nearest, at) - radius - place.within
