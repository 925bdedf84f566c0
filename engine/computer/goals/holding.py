"""Defending a crossing: hold the near end of the bridge, and hunt whatever gets through."""

from functools import cached_property

from engine.computer.forces import Foe, Force
from engine.computer.goals.race import POST, PULL, Race
from engine.core.geometry import Point, Rect
from engine.core.orders import Destination, Spot
from engine.core.victory import is_across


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
        bridge = min(self.state.table.bridges, key=lambda each: each.distance(first), default=None)
        gate = self.zone.nearest(bridge.centre if bridge else first)
        x, y = gate.along(self.zone.centre.bearing_to(gate), POST / 2)
        return Rect(x - POST / 2, y - POST, x + POST / 2, y + POST)
