"""Reads the terrain and the other models around a unit from the state."""

import math
from collections.abc import Callable, Collection, Sequence

from engine.core.geometry import EPSILON, GRAZE, Point, Rect, box_of
from engine.core.state import State
from engine.core.units import Model
from engine.movement.plan import Disc
from engine.movement.room import FINE_PITCH, PITCH, Room
from engine.movement.routing import Obstacle, Obstacles


def terrain(state: State, radius: float, *, through_blockade: bool = False) -> Obstacles:
    """What a base must go round on an empty table."""
    table = state.table
    areas = table.blocks_moves if through_blockade else state.impassable
    return Obstacles(table.area, radius, areas)


def disc(model: Model) -> Disc:
    at = model.at
    return (at.x, at.y, model.profile.base / 2)


def overlap(one: Rect, another: Rect, margin: float = 0) -> bool:
    """Whether two boxes are less than the margin apart."""
    (x0, y0, x1, y1), (left, top, right, bottom) = one, another
    margin -= EPSILON
    return x0 - margin < right and left - margin < x1 and y0 - margin < bottom and top - margin < y1


class Ground:
    """What `models` would meet inside a box. It knows nothing of the bases outside it."""

    def __init__(self, state: State, models: Sequence[Model], box: Rect) -> None:
        self.state = state
        self.box = box
        self.side = state.units[models[0].unit].side
        self.friends: list[Disc] = []
        self.enemies: list[Disc] = []
        left, top, right, bottom = box
        blockade = state.blockade
        hostile = blockade and blockade.side != self.side and overlap(blockade.area, box)
        self._enemy_areas = [blockade.area] if blockade and hostile else []
        own = {model.key for model in models}
        for unit in state.units.values():
            bases = self.friends if unit.side == self.side else self.enemies
            for model in unit.models:
                if model.place:
                    (x, y), r = model.place, model.profile.base / 2
                    inside = left - r < x < right + r and top - r < y < bottom + r
                    if inside and (model.unit, model.number) not in own:
                        bases.append((x, y, r))

    @classmethod
    def around(cls, state: State, models: Sequence[Model], reach: float) -> "Ground":
        """All that comes within so many inches of the models' bases."""
        return cls(state, models, box_of(map(disc, models)).grown(reach + PITCH))

    def near_the_enemy(self, at: Point, reach: float) -> bool:
        """Whether an enemy base, or the enemy's blockade, is nearer than this to a point."""
        at_x, at_y = at
        for x, y, radius in self.enemies:
            if math.hypot(x - at_x, y - at_y) < radius + reach - GRAZE:
                return True
        areas = self._enemy_areas
        return bool(areas) and any(area.distance(at) < reach - GRAZE for area in areas)

    def obstacles(self, radius: float, *, flies: bool = False) -> Obstacles:
        """What a base must go round: the terrain and the enemy, unless it flies."""
        if flies:
            return Obstacles(self.state.table.area, radius, ())
        return terrain(self.state, radius).among(self.enemies)

    def room(
        self,
        keep_off: float = 0,
        *,
        but_touch: Collection[Obstacle] = (),
        open_to: Callable[[Point], bool] | None = None,
        bounds: Rect | None = None,
        pitch: float = PITCH,
    ) -> Room:
        """Where a base may stop, `keep_off` from all of the enemy's but what it may touch."""
        table, blockade = self.state.table, self.state.blockade
        areas = [(area, 0.0) for area in table.blocks_moves]
        if blockade:
            kept_off = blockade.area in self._enemy_areas and blockade.area not in but_touch
            areas.append((blockade.area, keep_off * kept_off))
        enemies = self.enemies
        if keep_off:
            enemies = [(x, y, r if (x, y, r) in but_touch else r + keep_off) for x, y, r in enemies]
        return Room(bounds or table.area, self.box, areas, self.friends + enemies, pitch, open_to)


def nearest_free_ground(state: State, model: Model, near: Point) -> Point | None:
    """The nearest solid ground on which the model's base overlaps no other."""
    edge = terrain(state, model.radius).nearest_allowed(near).rounded()
    reach = 3 * model.profile.base
    close_by = Ground(state, [model], box_of([(*edge, reach + model.radius)]))
    room = close_by.room(pitch=FINE_PITCH)
    if room.is_free(edge, model.radius):
        return edge
    if place := room.nearest(near, model.radius, [(*edge, reach)]):
        return place
    return Ground(state, [model], state.table.area).room().nearest(near, model.radius)
