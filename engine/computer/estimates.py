"""What one force would do to another, from sparring scaled up to their numbers."""

import math
from functools import cached_property

from msgspec.structs import replace

from engine.computer.forces import Foe, Force
from engine.computer.sparring import Rank, Rules, spar
from engine.computer.tolls import Toll
from engine.core import orders as o
from engine.core.geometry import Point
from engine.core.measuring import CONTACT

ENGAGED = 14  # about as many models as get into one fight
TOUCHING = 5  # and into contact
CLOSE_RANGES = (6, 12)  # within which guns tend to do better than at their full range


class Matchup:
    """A force against a foe. Shots can be weighed from anywhere that the force might move to."""

    def __init__(self, rules: Rules, force: Force, foe: Foe) -> None:
        self._rules, self.force, self.foe = rules, force, foe
        self.mark, radius = foe.nearest(force.centre)
        leader = force.nearest_model(self.mark)
        self.gap = math.dist(leader.at, self.mark) - leader.radius - radius
        self._distance = math.dist(force.centre, self.mark)
        # How far the middle of the force is behind its front.
        self.depth = max(self._distance - math.dist(leader.at, self.mark), 0)
        self._volleys: dict[tuple[int, float, float], Toll] = {}

    def gap_from(self, centre: Point) -> float:
        """If the force kept its shape, and had its centre there."""
        return self.gap + math.dist(centre, self.mark) - self._distance

    def fire(self, gap: float, moved: float = 0) -> Toll:
        """A third of the force is taken to be in front, a third in the middle, a third behind."""
        harm = cost = 0.0
        for index, (rank, number) in enumerate(self.force.ranks):
            for row in range(3):
                away = gap + row * self.depth
                if band := next((edge for edge in self._bands[index] if away <= edge), 0):
                    toll = self._volley(index, rank, band, moved)
                    harm += toll.harm * number / rank.models / 3
                    cost += toll.cost * number / len(self.force.models) / 3
        return self._capped(harm, cost * self._defenders)

    @cached_property
    def fight(self) -> Toll:
        share = min(ENGAGED / len(self.force.models), 1)
        harm = cost = 0.0
        for rank, number in self.force.ranks:
            toll = self._close_combat(rank)
            harm += toll.harm * number * share / rank.models
            cost += toll.cost * number / len(self.force.models)
        return self._capped(harm, cost * self._defenders)

    @cached_property
    def shunt(self) -> Toll:
        """Those in contact shunt, and the rest fight as usual."""
        assert isinstance(self.foe, Force)
        rank, models = self.force.ranks[0][0], len(self.force.models)
        one = replace(self.foe.ranks[0][0], models=1)
        tries = spar(self._rules, o.Shunt, replace(rank, models=1), one, 1) or Toll()
        shunters = min(models, len(self.foe.models) + 1, TOUCHING)
        flung = min(tries.harm * shunters / len(self.foe.models), 1)
        fighting = 1 - shunters / min(models, ENGAGED)
        return self._capped(
            flung * self.foe.wounds + self.fight.harm * fighting,
            tries.cost * shunters + self.fight.cost * (1 - flung),
        )

    @cached_property
    def _bands(self) -> list[list[float]]:
        """For each kind of model, the ranges at which its fire changes."""
        bands = []
        for rank, _ in self.force.ranks:
            guns = [weapon for weapon in rank.profile.weapons if weapon.kind != "melee"]
            ranges = {gun.range or CLOSE_RANGES[0] for gun in guns}
            ranges |= {rank.squad.range} - {0} if rank.squad else set()
            longest = max(ranges, default=0)
            bands.append(sorted(ranges | {edge for edge in CLOSE_RANGES[1:] if edge < longest}))
        return bands

    @cached_property
    def _defenders(self) -> float:
        """How many times its sparring rank the foe strikes back with."""
        if isinstance(self.foe, Force):
            return min(len(self.foe.models), ENGAGED) / self.foe.ranks[0][0].models
        return 0

    def _volley(self, index: int, rank: Rank, band: float, moved: float) -> Toll:
        key = index, band, moved
        if key not in self._volleys:
            toll = spar(self._rules, o.Attack, rank, self.foe.dummy, band - CONTACT, moved)
            self._volleys[key] = toll or Toll()
        return self._volleys[key]

    def _close_combat(self, rank: Rank) -> Toll:
        for verb, gap in ((o.Charge, 1.0), (o.RunOver, 1.0), (o.Attack, CONTACT / 2)):
            if toll := spar(self._rules, verb, rank, self.foe.dummy, gap):
                return toll
        return Toll()

    def _capped(self, harm: float, cost: float) -> Toll:
        """Neither side can lose more than it has, and the last few are the hardest to kill."""
        wounds, models = self.foe.wounds, len(self.force.models)
        return Toll(wounds * math.tanh(harm / wounds), models * math.tanh(cost / models))
