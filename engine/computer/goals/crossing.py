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
BLOCKADE = 1.5
AVERAGE_RUN = 3.5


class Race:
    """What both sides know: who can still score, and how far they have to go."""

    def __init__(self, survey: Survey, victory: Crossing) -> None:
        self.survey, self.state, self.attacker = survey, survey.state, victory.attacker
        self.zone = self.state.table.zone(other(victory.attacker))
        self._scoring = {unit.id for unit in scoring_units(self.state, victory.attacker)}
        # West moves first, so in east's turn it has had this one.
        self.moves_left = survey.turns_left - (self.state.side == "east" != victory.attacker)

    def to_go(self, force: Force, centre: Point) -> float:
        if "flies" in force.unit.traits:
            return self.zone.distance(centre)
        far = travel_distance(self.state, centre, self.zone, 0.5, through_blockade=True)
        return self.zone.distance(centre) if far is None else far

    def slack(self, force: Force) -> float:
        """The inches that an attacker has to spare, if it makes all speed from now on."""
        speed = force.pace + AVERAGE_RUN * ("tank" not in force.unit.traits)
        leader = force.nearest_model(self.zone.nearest(force.centre))
        return speed * self.moves_left - self.to_go(force, leader.at)

    @cached_property
    def runners(self) -> list[Force]:
        """Scoring units that could yet arrive with some luck, and transports that carry them."""
        scoring = [
            force
            for force in self.survey.forces.values()
            if any(unit.id in self._scoring for unit in (force.unit, *force.passengers))
        ]
        return [f for f in scoring if self.slack(f) > -2 * self.moves_left - 2] or scoring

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
        return material + STAKE / len(self.runners) / (2 if foe.passengers else 1)

    def way_to(self, force: Force, area: Rect) -> list[Destination]:
        """By the compass if the ground allows, since other units can then share the order."""
        start, end = force.centre, area.nearest(force.centre)
        if start == end:
            return []
        bearing = start.bearing_to(end)
        table = self.state.table
        in_the_way = any(each.crossed_by(start, end) for each in (*table.lava, *table.walls))
        headings = [Heading(way) for way, angle in BEARINGS.items() if abs(angle - bearing) < 1]
        return [*([] if in_the_way else headings), Spot(self._landing(area).rounded())]

    def _landing(self, area: Rect) -> Point:
        """A point a little inside an area, where the way from the attackers' zone comes in."""
        edge = area.nearest(self.state.table.zone(self.attacker).centre)
        return edge.along(edge.bearing_to(area.centre), min(math.dist(edge, area.centre), 6))


class BreakThrough(Race):
    daring = 1.3

    def worth(self, foe: Foe) -> float:
        return super().worth(foe)

    def caution(self, force: Force) -> float:
        return 0.5 if force in self.runners and is_across(self.state, force.unit) else 0

    def ground(self, force: Force, centre: Point) -> float:
        if force not in self.runners:
            return -0.02 * self.to_go(force, centre)
        haste = 0.04 + 0.16 * min(max(1 - self.slack(force) / 15, 0), 1)
        return -haste * self.to_go(force, centre)

    def onward(self, force: Force) -> list[Destination]:
        return self.way_to(force, self.zone)

    def pinning(self, force: Force, foe: Foe) -> float:
        return 0

    def unloads(self, transport: Force) -> bool:
        if is_across(self.state, transport.unit):
            return False
        last_chance = self.moves_left == 1 and not transport.may_move
        return transport.stranded or last_chance


class HoldTheLine(Race):
    daring = 1.1

    @cached_property
    def post(self) -> Rect:
        """The near end of the bridge that the foremost runner is making for, else its way in."""
        first = min(self.runners, key=lambda force: self.zone.distance(force.centre)).centre
        bridges = self.state.table.bridges
        bridge = min(bridges, key=lambda each: each.distance(first), default=None)
        x, y = self.zone.nearest(bridge.centre if bridge else first)
        return Rect(x - 5, y - 5, x + 1, y + 5)

    def caution(self, force: Force) -> float:
        return 0

    def ground(self, force: Force, centre: Point) -> float:
        return -0.02 * self.post.distance(centre)

    def onward(self, force: Force) -> list[Destination]:
        return [Spot(self.post.centre.rounded())] if self.post.distance(force.centre) else []

    def pinning(self, force: Force, foe: Foe) -> float:
        return 0

    def unloads(self, transport: Force) -> bool:
        return transport.stranded or self.post.distance(transport.centre) < 6
