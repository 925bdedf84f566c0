"""Scales the odds between a few models up to what one whole force would do to another."""

import math
from bisect import bisect_left
from functools import cached_property
from itertools import product

from msgspec.structs import replace

from engine.battle.bridge.shunt import Shunt
from engine.battle.vehicles.run_over import RunOver
from engine.computer.forces import Foe, Force
from engine.computer.matchup_odds import ExpectedLosses, Rank, RulesInPlay, matchup_odds, ranges_of
from engine.core import orders as o
from engine.core.geometry import Point
from engine.core.measuring import CONTACT

ENGAGED = 14  # about as many models as get into one fight
TOUCHING = 5  # and into contact
# Practice odds are for the middle of the bridge. Most models stand nearer to the lava, and a fling
# that does not kill may yet split the unit.
BRINK = 1.6


class ForceMatchup:
    """A force against a foe. Shots can be weighed from anywhere that the force might move to."""

    def __init__(self, rules: RulesInPlay, force: Force, foe: Foe) -> None:
        self._rules, self.force, self.foe = rules, force, foe
        self.mark, radius = foe.nearest(force.centre)
        leader = force.nearest_model(self.mark)
        self.gap = math.dist(leader.at, self.mark) - leader.radius - radius
        self._distance = math.dist(force.centre, self.mark)
        # How far the middle of the force is behind its front.
        self.depth = max(self._distance - math.dist(leader.at, self.mark), 0)
        self._fire: dict[tuple[float, ...], ExpectedLosses] = {}

    def gap_from(self, centre: Point) -> float:
        """If the force kept its shape, and had its centre there."""
        return self.gap + math.dist(centre, self.mark) - self._distance

    def cover(self, centre: Point | None = None, foe_at: Point | None = None) -> int | None:
        """The foe's save against the force's fire, if their centres were there."""
        if not isinstance(self.foe, Force):
            return None
        centre = centre or self.force.centre
        front = centre.along(centre.bearing_to(foe_at or self.foe.centre), self.depth)
        return self.foe.terrain.cover(front, foe_at)

    def fire(self, gap: float, moved: float = 0, centre: Point | None = None) -> ExpectedLosses:
        """At the foe where it stands, from where the force is or else from a centre."""
        return self.fire_into(self.cover(centre), gap, moved)

    def fire_into(self, cover: int | None, gap: float, moved: float = 0) -> ExpectedLosses:
        """A third of the force is taken to be in front, a third in the middle, a third behind."""
        rows = (gap, gap + self.depth, gap + 2 * self.depth)
        key = (moved, cover or 0, *(bisect_left(self.force.ranges, away) for away in rows))
        if key not in self._fire:
            harm = cost = 0.0
            for (rank, number), away in product(self.force.ranks, rows):
                losses = self._volley(rank, away, moved, cover)
                harm += losses.harm * number / rank.models / len(rows)
                cost += losses.cost * number / len(self.force.models) / len(rows)
            self._fire[key] = self._capped(harm, cost * self._defenders)
        return self._fire[key]

    @cached_property
    def fight(self) -> ExpectedLosses:
        return self._capped(*self._blows)

    @cached_property
    def _blows(self) -> ExpectedLosses:
        share = min(ENGAGED / len(self.force.models), 1)
        harm = cost = 0.0
        for rank, number in self.force.ranks:
            losses = self._close_combat(rank)
            harm += losses.harm * number * share / rank.models
            cost += losses.cost * number / len(self.force.models)
        return ExpectedLosses(harm, cost * self._defenders)

    @property
    def shuntable(self) -> bool:
        """Whether the force could shunt the foe, if it got there."""
        return self.force.shunts and isinstance(self.foe, Force) and self.foe.on_bridge

    @cached_property
    def flings(self) -> ExpectedLosses:
        """What the tries of a shunt take from each side, before any blow is struck."""
        assert isinstance(self.foe, Force)
        rank = self.force.ranks[0][0]
        one = replace(self.foe.ranks[0][0], models=1)
        tries = (
            matchup_odds(self._rules, Shunt, replace(rank, models=1), one, 1) or ExpectedLosses()
        )
        flung = min(BRINK * tries.harm * self._shunters / len(self.foe.models), 1)
        return ExpectedLosses(flung * self.foe.wounds, tries.cost * self._shunters)

    @cached_property
    def shunt(self) -> ExpectedLosses:
        """Those in contact shunt, and the rest fight as usual."""
        fighting = 1 - self._shunters / min(len(self.force.models), ENGAGED)
        unflung = 1 - self.flings.harm / self.foe.wounds
        harm = self.flings.harm + self._blows.harm * fighting
        return self._capped(harm, self.flings.cost + self._blows.cost * unflung)

    @property
    def _shunters(self) -> int:
        assert isinstance(self.foe, Force)
        ring = round(TOUCHING * self.foe.models[0].radius)  # more get round a large base
        return min(len(self.force.models), len(self.foe.models) + ring, TOUCHING)

    @cached_property
    def _defenders(self) -> float:
        """How many times its practice rank the foe strikes back with."""
        if isinstance(self.foe, Force):
            return min(len(self.foe.models), ENGAGED) / self.foe.ranks[0][0].models
        return 0

    def _volley(self, rank: Rank, gap: float, moved: float, cover: int | None) -> ExpectedLosses:
        band = next((edge for edge in ranges_of(rank) if gap <= edge), None)
        if band is None:
            return ExpectedLosses()
        losses = matchup_odds(
            self._rules, o.Attack, rank, self.foe.dummy, band - CONTACT, moved, cover=cover
        )
        return losses or ExpectedLosses()

    def _close_combat(self, rank: Rank) -> ExpectedLosses:
        for verb, gap in ((o.Charge, 1.0), (RunOver, 1.0), (o.Attack, CONTACT / 2)):
            if losses := matchup_odds(self._rules, verb, rank, self.foe.dummy, gap):
                return losses
        return ExpectedLosses()

    def _capped(self, harm: float, cost: float) -> ExpectedLosses:
        """Neither side can lose more than it has, and the last few are the hardest to kill."""
        wounds, models = self.foe.wounds, len(self.force.models)
        return ExpectedLosses(wounds * math.tanh(harm / wounds), models * math.tanh(cost / models))
