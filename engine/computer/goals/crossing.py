"""Playing for a crossing: who can still score and how far they must go, and how to stop them."""

import math
from functools import cached_property

from engine.computer.forces import Foe, Force, Survey
from engine.computer.goals.goal import Goal
from engine.core.geometry import Point, Rect
from engine.core.orders import Destination, Spot
from engine.core.sides import other
from engine.core.units import Unit
from engine.core.victory import scoring_units
from engine.movement.course import travel_distance
from engine.victory.crossing import Crossing, is_across

PLAIN_UNIT = 130  # points
STAKE = 6.0  # the game itself, shared among the runners
LUCK = 2  # inches a turn that a runner might gain on the average
BLOCKADE = 1.5
SPILLED = 0.3  # the share of its passengers that a wrecked transport tends to cost
PULL = 0.02  # for each inch, toward where a force should be
POST = 5  # how far the defenders' post reaches out from their zone, and to either side


class Race(Goal):
    def __init__(self, survey: Survey, victory: Crossing) -> None:
        self.survey, self.state, self.attacker = survey, survey.state, victory.attacker
        self.zone = self.state.table.zone(other(victory.attacker))
        has_moved = victory.attacker == self.state.scenario.first != self.state.side
        self.moves_left = survey.turns_left - has_moved  # the attackers', counting one under way

    def to_go(self, force: Force, start: Point) -> float:
        end = self.zone.nearest(start)
        if force.flies or self._is_open(start, end):
            return math.dist(start, end) + force.terrain.delay(start, end)
        far = travel_distance(self.state, start, self.zone, 0.01, through_blockade=True)
        return math.dist(start, end) if far is None else far

    @cached_property
    def runners(self) -> list[Force]:
        """Scoring units that could yet arrive with some luck, and transports that carry them."""
        scoring = {unit.id for unit in scoring_units(self.state, self.attacker)}
        forces = [
            force
            for force in self.survey.forces.values()
            if any(unit.id in scoring for unit in (force.unit, *force.passengers))
        ]
        hopeful = [
            force
            for force in forces
            if not force.routed and self._slack(force) > -LUCK * self.moves_left
        ]
        return hopeful or forces

    def worth(self, foe: Foe) -> float:
        if not isinstance(foe, Force):
            return BLOCKADE
        material = sum(map(_material, foe.members)) + SPILLED * sum(map(_material, foe.passengers))
        # Toward the end, nothing matters but who is across.
        material *= min(self.survey.turns_left / 3, 1) / (10 if foe.routed else 1)
        if foe not in self.runners:
            return material
        # Wrecking a transport only slows those in it, and a unit that flees may never return.
        doubt = 2 if foe.passengers or foe.fleeing else 1
        return material + STAKE / len(self.runners) / doubt

    def _is_open(self, start: Point, end: Point) -> bool:
        return not any(area.crossed_by(start, end) for area in self.state.table.blocks_moves)

    def _slack(self, force: Force) -> float:
        leader = force.nearest_model(self.zone.nearest(force.centre))
        return force.speed * self.moves_left - self.to_go(force, leader.at) + leader.radius


def _material(unit: Unit) -> float:
    return (unit.points / PLAIN_UNIT or 1) * len(unit.models) / unit.size


class HoldTheLine(Race):
    daring = 1.1

    def caution(self, force: Force) -> float:
        return 0

    def ground(self, force: Force, centre: Point) -> float:
        return -PULL * self._station(force).distance(centre)

    def onward(self, force: Force) -> list[Destination]:
        station = self._station(force)
        return [Spot(station.centre.rounded())] if station.distance(force.centre) else []

    def pinning(self, force: Force, foe: Foe) -> float:
        """A runner that is held up in a fight loses one of the moves that it has left."""
        if not isinstance(foe, Force) or foe not in self.runners or foe.passengers:
            return 0
        if is_across(self.state, foe.unit) or not self.moves_left:
            return 0
        return self.worth(foe) / min(self.moves_left + 1, 4)

    def unloads(self, transport: Force) -> bool:
        return transport.stranded or self._post.distance(transport.centre) < POST

    def _station(self, force: Force) -> Rect:
        return min(self._stations, key=lambda each: each.distance(force.centre))

    @cached_property
    def _stations(self) -> list[Rect]:
        """Around each runner that has got through; and the post, while others may follow."""
        through = [f.centre for f in self.runners if is_across(self.state, f.unit)]
        hunts = [Rect(x - POST, y - POST, x + POST, y + POST) for x, y in through]
        return hunts if len(through) == len(self.runners) else [*hunts, self._post]

    @cached_property
    def _post(self) -> Rect:
        """Just outside the zone: on the bridge that the foremost runner makes for, or facing it."""
        first = min((f.centre for f in self.runners), key=self.zone.distance)
        bridge = self.state.table.nearest_bridge(first)
        gate = self.zone.nearest(bridge.centre if bridge else first)
        x, y = gate.along(self.zone.centre.bearing_to(gate), POST / 2)
        return Rect(x - POST / 2, y - POST, x + POST / 2, y + POST)
