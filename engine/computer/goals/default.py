"""The goal for any kind of victory with none of its own: outfight, and hold the key ground."""

import math
from functools import cached_property

from engine.computer.forces import Foe, Force, Survey
from engine.computer.goals.goal import Goal
from engine.core.geometry import Point
from engine.core.orders import Destination, Spot
from engine.core.sides import other
from engine.core.victory import KeyGround, Victory, scores

PULL = 0.01  # for each inch
DECISIVE_PULL = 0.15  # more, by the last turn, toward ground that wins the game
CAUTION = 0.6
# Daring is 1 to begin with. It falls by these with a lead of a whole unit, and by the last turn;
CARE, LATE_CARE = 0.25, 0.3
# and by the last turn it rises by these when behind, and when level.
DESPERATION, IMPATIENCE = 2, 0.5
BLOCKADE = 0.1
UNLOADS_WITHIN = 18  # inches of an enemy
ARRIVED = 4  # inches short of key ground, from where passengers walk


class DefaultGoal(Goal):
    def __init__(self, survey: Survey, victory: Victory) -> None:
        state, side = survey.state, survey.side
        self._survey = survey
        self._places = victory.key_ground(state, side)
        lead = victory.score(state, side) - victory.score(state, other(side))
        self._lateness = lateness = (state.turn / state.last_turn) ** 2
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
        place = self._place_of(force)
        pull = DECISIVE_PULL * self._lateness if place.decisive else 0
        return -(PULL + pull) * max(math.dist(centre, place.at) - place.within / 2, 0)

    def onward(self, force: Force) -> list[Destination]:
        place = self._place_of(force)
        return [Spot(place.at)] if math.dist(force.centre, place.at) > place.within / 2 else []

    def _place_of(self, force: Force) -> KeyGround:
        nearest = min(self._places, key=lambda place: math.dist(force.centre, place.at))
        return self._sent.get(force.unit.id, nearest)

    @cached_property
    def _sent(self) -> dict[int, KeyGround]:
        """One force for each place, by the shortest ways first, and scoring ones before others."""
        ways = sorted(
            (not _may_score(force), math.dist(force.centre, place.at), force.unit.id, place)
            for force in self._survey.ours
            for place in self._places
        )
        sent: dict[int, KeyGround] = {}
        for *_, unit, place in ways:
            if unit not in sent and place not in sent.values():
                sent[unit] = place
        return sent

    def unloads(self, transport: Force) -> bool:
        place = self._place_of(transport)
        if place.decisive and math.dist(transport.centre, place.at) < place.within + ARRIVED:
            return True
        gaps = (math.dist(transport.centre, enemy.centre) for enemy in self._survey.theirs)
        return transport.stranded or min(gaps, default=math.inf) < UNLOADS_WITHIN


def _may_score(force: Force) -> bool:
    return any(map(scores, (force.unit, *force.passengers)))
