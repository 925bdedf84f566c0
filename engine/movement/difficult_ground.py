"""Tells whether difficult ground slows a move, which only its paths can show.

The searches know nothing of such ground. A move is first planned at its full pace, and if a model's
centre then touches any, it is planned again: with the `slow` gait, or on the `skirting` table.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from msgspec.structs import replace

from engine.core.geometry import EPSILON, Point, Rect, box_of, entry_to_area
from engine.core.special_rules import SURE_FOOTED
from engine.core.state import State
from engine.core.units import Model
from engine.movement.ground import disc, overlap
from engine.movement.plan import Gait, Path, Plan

# A base may overhang a piece by this share of its radius, and its centre still clears the corners.
OVERHANG = 0.7


class Going:
    """The difficult ground that could slow one unit's move. On most tables there is none."""

    def __init__(self, state: State, models: Sequence[Model], gait: Gait) -> None:
        self._state, self._models, self._gait = state, models, gait
        self.areas: list[Rect] = []
        if (difficult := state.table.difficult) and can_be_slowed(models, gait):
            near = box_of(map(disc, models)).grown(max(map(gait.allowance, models)))
            self.areas = [area for area in difficult if overlap(area, near)]
        self.begins_slowed = bool(self.areas) and any(self.is_difficult(m.at) for m in models)

    @property
    def slow(self) -> Gait:
        return self._gait._replace(slowed=True)

    @property
    def at_best(self) -> Gait:
        """The gait that it has whichever way it goes."""
        return self.slow if self.begins_slowed else self._gait

    def is_difficult(self, point: Point) -> bool:
        return any(area.holds(point) for area in self.areas)

    def entry(self, plan: Plan) -> float | None:
        """How far the first model to touch difficult ground goes to reach it; none if none does.

        What a model meets only once its move has become a run does not count.
        """
        if not self.areas:
            return None
        gait, first = self._gait._replace(most=math.inf), None
        for model in self._models:
            inches = inches_to(self.areas, plan.paths[model.key])
            if inches <= gait.allowance(model) - gait.run and (first is None or inches < first):
                first = inches
        return first

    @cached_property
    def skirting(self) -> State:
        """The state with the difficult ground made impassable, for finding a way round it."""
        by = OVERHANG * min(model.radius for model in self._models)
        cores = (
            area.grown(-min(by, (area.x1 - area.x0) / 2, (area.y1 - area.y0) / 2))
            for area in self.areas
        )
        table = replace(self._state.table, lava=(*self._state.table.lava, *cores), terrain=())
        return replace(self._state, scenario=replace(self._state.scenario, table=table))


def reach_from_here(state: State, models: Sequence[Model], inches: float) -> float:
    """What is left of a move, by the ground that the models stand on."""
    return Going(state, models, Gait(inches)).at_best.allowance(models[0])


def can_be_slowed(models: Sequence[Model], gait: Gait) -> bool:
    """A unit is sure-footed only if all its models are, its characters among them."""
    if gait.flies or all(model.profile.has(SURE_FOOTED) for model in models):
        return False
    return gait.inches is None or gait.run < gait.inches


def inches_to(areas: Sequence[Rect], path: Path) -> float:
    """How far a point goes along a path before it is in one of the areas or on its edge."""
    if any(area.holds(path[0]) for area in areas):
        return 0
    gone = 0.0
    for start, end in pairwise(path):
        if leg := math.dist(start, end):
            east, south = (end.x - start.x) / leg, (end.y - start.y) / leg
            entries = (entry_to_area(area.grown(EPSILON), 0, *start, east, south) for area in areas)
            if (entry := min(entries, default=math.inf)) <= leg:
                return gone + entry
        gone += leg
    return math.inf
