"""What the computer asks of a goal. Every value is in units: 1 is a plain one at full strength."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property

from engine.computer.forces import Foe, Force, Survey
from engine.core.geometry import Point
from engine.core.orders import Destination, Order, Spot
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


class Goal(ABC):
    daring: float  # how much more the enemy's losses count than our own

    @abstractmethod
    def worth(self, foe: Foe) -> float:
        """What its side would lose with all that is left of it. It may be one of ours."""

    @abstractmethod
    def caution(self, force: Force) -> float:
        """How much it minds what the enemy could do to it next turn, from 0 to 1."""

    @abstractmethod
    def ground(self, force: Force, centre: Point) -> float:
        """How good it is for the force to stand there. Only differences matter."""

    @abstractmethod
    def onward(self, force: Force) -> list[Destination]:
        """The ways to better ground, the plainest first. Empty if it is where it should be."""

    @abstractmethod
    def unloads(self, transport: Force) -> bool:
        """Whether its passengers should get out now."""

    def stride(self, force: Force) -> float:
        """How many inches it may go onward without leaving its army behind."""
        return math.inf

    def hurries(self, force: Force) -> bool:
        """Whether the game hangs on its getting there, so that it pushes through any crowd."""
        return False

    def pinning(self, force: Force, foe: Foe) -> float:
        """What it is worth to have both held up in a fight."""
        return 0

    def clearing(self, force: Force, foe: Foe) -> float:
        """What it adds to be rid of the foe now, while those that it holds up can still move."""
        return 0

    def clinchers(self) -> Iterator[Order]:
        """Orders that achieve the goal outright, and so come before any other."""
        return iter(())


class DefaultGoal(Goal):
    """For any kind of victory with no goal of its own: outfight, and hold the key ground."""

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
        to_go = math.dist(centre, place.at) + force.terrain.delay(centre, place.at)
        return -(PULL + pull) * max(to_go - place.within / 2, 0)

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
            (not may_score(force), math.dist(force.centre, place.at), force.unit.id, place)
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


def may_score(force: Force) -> bool:
    return any(map(scores, (force.unit, *force.passengers)))
