"""Playing a crossing: the attackers race scoring units to the far zone, and the rest stop them."""

import math
from functools import cached_property

from engine.computer.forces import Foe, Force, Survey
from engine.core.geometry import BEARINGS, Point, Rect
from engine.core.orders import Destination, Heading, Spot
from engine.core.placing import travel_distance
from engine.core.scenario import Crossing
from engine.core.sides import other
from engine.core.victory import is_across, scoring_units

PLAIN_UNIT = 130  # points
STAKE = 6.0  # the game itself, shared among the runners
LUCK = 2  # inches a turn that a runner might gain on the average
BLOCKADE = 1.5
IN_THE_WAY = 1.0  # what a defender adds to its worth by standing between a runner and the zone
PULL = 0.02  # for each inch, toward where a force should be
HASTE = 0.25  # for each inch that a runner is behind time
DELAYS = 0.45  # the share of its moves that a runner expects to lose to the enemy and the crowd
CAUTION = 0.8
POST = 5  # how far the defenders' post reaches out from their zone, and to either side


class Race:
    """What both sides know: who can still score, and how far they have to go."""

    def __init__(self, survey: Survey, victory: Crossing) -> None:
        self.survey, self.state, self.attacker = survey, survey.state, victory.attacker
        self.zone = self.state.table.zone(other(victory.attacker))
        # West moves first, so by east's turn attackers from the west have had this one.
        has_moved = (victory.attacker, self.state.side) == ("west", "east")
        self.moves_left = survey.turns_left - has_moved

    def to_go(self, force: Force, start: Point) -> float:
        end = self.zone.nearest(start)
        if force.flies or self.is_open(start, end):
            return math.dist(start, end)
        far = travel_distance(self.state, start, self.zone, 0.01, through_blockade=True)
        return math.dist(start, end) if far is None else far

    def is_open(self, start: Point, end: Point) -> bool:
        table = self.state.table
        return not any(area.crossed_by(start, end) for area in (*table.lava, *table.walls))

    @cached_property
    def runners(self) -> list[Force]:
        """Scoring units that could yet arrive with some luck, and transports that carry them."""
        scoring = {unit.id for unit in scoring_units(self.state, self.attacker)}
        forces = [
            force
            for force in self.survey.forces.values()
            if any(unit.id in scoring for unit in (force.unit, *force.passengers))
        ]
        return [each for each in forces if self._slack(each) > -LUCK * self.moves_left] or forces

    def worth(self, foe: Foe) -> float:
        if not isinstance(foe, Force):
            return BLOCKADE
        material = sum(
            (unit.points / PLAIN_UNIT or 1) * len(unit.models) / unit.size for unit in foe.members
        )
        # Toward the end, nothing matters but who is across.
        material *= min(self.survey.turns_left / 3, 1)
        if foe not in self.runners:
            return material
        # Wrecking a transport only slows those in it, and a unit that flees may never return.
        doubt = 2 if foe.passengers or foe.fleeing else 1
        return material + STAKE / len(self.runners) / doubt

    def _slack(self, force: Force) -> float:
        leader = force.nearest_model(self.zone.nearest(force.centre))
        return force.speed * self.moves_left - self.to_go(force, leader.at) + leader.radius


class BreakThrough(Race):
    daring = 1.3

    def worth(self, foe: Foe) -> float:
        bars = isinstance(foe, Force) and foe.side != self.attacker and self._bars_the_way(foe)
        return super().worth(foe) + IN_THE_WAY * bars

    def caution(self, force: Force) -> float:
        """A runner that can go where it likes keeps out of harm's way."""
        free = force.flies or is_across(self.state, force.unit)
        return CAUTION if free and force in self.runners else 0

    def ground(self, force: Force, centre: Point) -> float:
        to_go = self.to_go(force, centre)
        if force not in self.runners:
            return -PULL * to_go
        later = (self.moves_left - 1) * force.speed * (1 - DELAYS)
        return -PULL * to_go - HASTE * max(to_go - later, 0)

    def onward(self, force: Force) -> list[Destination]:
        """By the compass first, since other units can then share the order."""
        start, edge = force.centre, self.zone.nearest(force.centre)
        if start == edge:
            return []
        bearing = start.bearing_to(edge)
        headings = [Heading(way) for way, angle in BEARINGS.items() if abs(angle - bearing) < 1]
        gate = self.zone.nearest(self.state.table.zone(self.attacker).centre)
        inside = min(math.dist(gate, self.zone.centre), POST + 1)
        return [*headings, Spot(gate.along(gate.bearing_to(self.zone.centre), inside).rounded())]

    def hurries(self, force: Force) -> bool:
        return force in self.runners

    def pinning(self, force: Force, foe: Foe) -> float:
        """A runner that starts a fight may spend its last turns in it."""
        if force not in self.runners or not isinstance(foe, Force):
            return 0
        if force.flies:
            return -self.worth(force) / (3 if is_across(self.state, force.unit) else 1)
        return 0 if self._bars_the_way(foe) else -self.worth(force) / 3

    def unloads(self, transport: Force) -> bool:
        if is_across(self.state, transport.unit):
            return False
        if self.moves_left == 1:
            # Those who get out before it moves can still move and run themselves.
            return not transport.may_move or self.survey.is_barred(transport)
        return transport.stranded

    def _bars_the_way(self, enemy: Force) -> bool:
        """Whether it stands out in front of its zone, and nearer to it than some runner."""
        out = max(self.zone.distance(model.at) for model in enemy.models)
        behind = self.zone.distance(enemy.centre)
        return out > 0 and any(self.zone.distance(f.centre) > behind for f in self.runners)


class HoldTheLine(Race):
    daring = 1.1

    def caution(self, force: Force) -> float:
        return 0

    def ground(self, force: Force, centre: Point) -> float:
        return -PULL * self._station(force).distance(centre)

    def onward(self, force: Force) -> list[Destination]:
        station = self._station(force)
        return [Spot(station.centre.rounded())] if station.distance(force.centre) else []

    def hurries(self, force: Force) -> bool:
        return False

    def pinning(self, force: Force, foe: Foe) -> float:
        """A runner that is held up in a fight loses a move."""
        if not isinstance(foe, Force) or foe not in self.runners or foe.passengers:
            return 0
        return 0 if is_across(self.state, foe.unit) or not self.moves_left else self.worth(foe) / 4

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
        bridge = min(self.state.table.bridges, key=lambda each: each.distance(first), default=None)
        gate = self.zone.nearest(bridge.centre if bridge else first)
        x, y = gate.along(self.zone.centre.bearing_to(gate), POST / 2)
        return Rect(x - POST / 2, y - POST, x + POST / 2, y + POST)
