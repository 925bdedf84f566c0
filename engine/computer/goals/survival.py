"""Playing to have more left, and to hold the centre in case the sides end level."""

import math

from engine.computer.forces import Foe, Force, Survey
from engine.computer.goals.goal import Goal
from engine.core.geometry import Point
from engine.core.orders import Destination, Spot
from engine.core.scenario import Survivors
from engine.core.sides import other
from engine.core.victory import strength

CENTRE_PULL = 0.01  # for each inch
CAUTION = 0.6
# Daring is 1 to begin with. It falls by these with a lead of a whole unit, and by the last turn;
CARE, LATE_CARE = 0.25, 0.3
# and by the last turn it rises by these when behind, and when level.
DESPERATION, IMPATIENCE = 2, 0.5
BLOCKADE = 0.1
UNLOADS_WITHIN = 18  # inches of an enemy


class Outlast(Goal):
    def __init__(self, survey: Survey, victory: Survivors) -> None:
        state = survey.state
        self._survey, self._centre, self._near = survey, state.table.area.centre, victory.centre
        lead = strength(state, survey.side) - strength(state, other(survey.side))
        lateness = (state.turn / state.last_turn) ** 2
        # Whoever is behind loses by waiting, and whoever is ahead has no need to gamble.
        if lead > 0:
            self.daring = 1 - CARE * min(float(lead), 1) - LATE_CARE * lateness
        else:
            self.daring = 1 + (DESPERATION if lead else IMPATIENCE) * lateness

    def worth(self, foe: Foe) -> float:
        if not isinstance(foe, Force):
            return BLOCKADE
        return sum(len(member.models) / member.size for member in foe.members)

    def caution(self, force: Force) -> float:
        return CAUTION / self.daring

    def ground(self, force: Force, centre: Point) -> float:
        return -CENTRE_PULL * max(math.dist(centre, self._centre) - self._near / 2, 0)

    def onward(self, force: Force) -> list[Destination]:
        far = math.dist(force.centre, self._centre) > self._near / 2
        return [Spot(self._centre)] if far else []

    def unloads(self, transport: Force) -> bool:
        gaps = (math.dist(transport.centre, enemy.centre) for enemy in self._survey.theirs)
        return transport.stranded or min(gaps, default=math.inf) < UNLOADS_WITHIN
