"""The least that makes a charge: one model in contact, and the unit still together."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from engine.core.geometry import Point
from engine.core.measuring import CONTACT
from engine.core.state import State
from engine.core.units import Model, ModelKey
from engine.movement.approaches import Approaches
from engine.movement.flood import Flood
from engine.movement.ground import Ground
from engine.movement.linking import ARMS_LENGTH, began_together, link_up
from engine.movement.manoeuvre import Manoeuvre, Mover, movers_of
from engine.movement.paths import HAIR, Path
from engine.movement.plan import Gait
from engine.movement.quarry import Pair

SHY = CONTACT + HAIR  # chargers keep this far from other enemies where they can
LEADERS_TRIED = 8  # before the unit is taken to be unable to follow any


class FirstContact(NamedTuple):
    leader: Mover
    paths: dict[ModelKey, Path]  # of the whole unit

    @property
    def contact(self) -> Point:
        return self.paths[self.leader.key][-1]


class Chargers:
    """A unit that may charge. What it learns of the ground serves for each of its targets."""

    def __init__(self, state: State, models: Sequence[Model], gait: Gait) -> None:
        self._state, self._models, self.flies = state, models, gait.flies
        self.movers = movers_of(models, gait)

    @cached_property
    def ground(self) -> Ground:
        farthest = max(mover.allowance for mover in self.movers)
        return Ground.around(self._state, self._models, farthest + 2 * SHY)

    @cached_property
    def move(self) -> Manoeuvre:
        return Manoeuvre(self.ground, self.ground.room(), self.movers, self.flies)

    @cached_property
    def _flood(self) -> Flood:
        _, starts, radii, allowances = zip(*self.movers, strict=True)
        return Flood(self.move.obstacles[min(radii)], starts, max(allowances) + HAIR)

    @cached_property
    def _together(self) -> bool:
        return began_together(self.movers)

    def footholds(self, pairs: Sequence[Pair]) -> Iterator[FirstContact]:
        """At the nearest enemy first."""
        move = self.move
        move.start_again()
        approaches = Approaches(move, lambda: self._flood)
        for leader, path in islice(approaches.nearest_first(pairs), LEADERS_TRIED):
            for mover in move.movers:
                move.put(mover, path if mover is leader else (mover.start,))
            if not self._together or link_up(move, leader, ARMS_LENGTH) is None:
                yield FirstContact(leader, dict(move.paths))
            else:
                approaches.give_up_on(path)
            move.start_again()
