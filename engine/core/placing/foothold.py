"""The least that makes a charge: one model in contact, and the unit still together."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from engine.core.geometry import Point
from engine.core.measuring import CONTACT
from engine.core.placing.approaches import Approaches
from engine.core.placing.flood import Flood
from engine.core.placing.ground import Ground
from engine.core.placing.linking import ARMS_LENGTH, began_together, link_up
from engine.core.placing.manoeuvre import Manoeuvre, Walker, walkers_of
from engine.core.placing.paths import HAIR, Path
from engine.core.placing.plan import Gait
from engine.core.placing.quarry import Pair
from engine.core.state import State
from engine.core.units import Model, ModelKey

SHY = CONTACT + HAIR  # chargers keep this far from other enemies where they can
LEADERS_TRIED = 8  # before the unit is taken to be unable to follow any


class Foothold(NamedTuple):
    leader: Walker
    paths: dict[ModelKey, Path]  # of the whole unit

    @property
    def contact(self) -> Point:
        return self.paths[self.leader.key][-1]


class Chargers:
    """A unit that may charge. What it learns of the ground serves for each of its targets."""

    def __init__(self, state: State, models: Sequence[Model], gait: Gait) -> None:
        self._state, self._models, self.flies = state, models, gait.flies
        self.walkers = walkers_of(models, gait)

    @cached_property
    def ground(self) -> Ground:
        farthest = max(walker.allowance for walker in self.walkers)
        return Ground.around(self._state, self._models, farthest + 2 * SHY)

    @cached_property
    def move(self) -> Manoeuvre:
        return Manoeuvre(self.ground, self.ground.room(), self.walkers, self.flies)

    @cached_property
    def _flood(self) -> Flood:
        _, starts, radii, allowances = zip(*self.walkers, strict=True)
        return Flood(self.move.obstacles[min(radii)], starts, max(allowances) + HAIR)

    @cached_property
    def _together(self) -> bool:
        return began_together(self.walkers)

    def footholds(self, pairs: Sequence[Pair]) -> Iterator[Foothold]:
        """At the nearest enemy first."""
        move = self.move
        move.start_again()
        approaches = Approaches(move, lambda: self._flood)
        for leader, path in islice(approaches.nearest_first(pairs), LEADERS_TRIED):
            for walker in move.walkers:
                move.put(walker, path if walker is leader else (walker.start,))
            if not self._together or link_up(move, leader, ARMS_LENGTH) is None:
                yield Foothold(leader, dict(move.paths))
            else:
                approaches.give_up_on(path)
            move.start_again()
