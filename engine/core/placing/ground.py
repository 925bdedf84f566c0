"""The terrain and the other models around a unit, read once from the state."""

from collections.abc import Collection, Iterable, Sequence

from engine.core.geometry import Point, Rect
from engine.core.placing.obstacles import Obstacle, Obstacles
from engine.core.placing.paths import Disc
from engine.core.placing.room import PITCH, Room
from engine.core.state import State
from engine.core.units import Model


def terrain(state: State, radius: float, *, through_blockade: bool = False) -> Obstacles:
    table = state.table
    areas = [*table.lava, *table.walls]
    if state.blockade and not through_blockade:
        areas.append(state.blockade.area)
    return Obstacles(table.area, radius, areas)


def disc(model: Model) -> Disc:
    return (*model.at, model.radius)


def box_around(points: Iterable[Point], margin: float) -> Rect:
    xs, ys = zip(*points, strict=True)
    return Rect(min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin)


class Ground:
    """What `models` would meet inside a box. It knows nothing of the bases outside it."""

    def __init__(self, state: State, models: Sequence[Model], box: Rect) -> None:
        self.state = state
        self.box = box
        self.side = state.units[models[0].unit].side
        self.friends: list[Disc] = []
        self.enemies: list[Disc] = []
        left, top, right, bottom = box
        moving = {model.key for model in models}
        units_moving = {unit for unit, _ in moving}
        for unit in state.units.values():
            bases = self.friends if unit.side == self.side else self.enemies
            standing: Sequence[Model] = unit.models
            if unit.id in units_moving:
                standing = [model for model in standing if model.key not in moving]
            for model in standing:
                if place := model.place:
                    x, y = place
                    r = model.profile.base / 2
                    if left - r < x < right + r and top - r < y < bottom + r:
                        bases.append((x, y, r))

    @classmethod
    def around(cls, state: State, models: Sequence[Model], reach: float) -> "Ground":
        """All that comes within so many inches of the models' bases."""
        margin = reach + PITCH + max(model.radius for model in models)
        return cls(state, models, box_around((model.at for model in models), margin))

    def room(
        self,
        keep_off: float = 0,
        *,
        but_touch: Collection[Obstacle] = (),
        barred: Iterable[Rect] = (),
        bounds: Rect | None = None,
        pitch: float = PITCH,
    ) -> Room:
        table, blockade = self.state.table, self.state.blockade
        areas = [(area, 0.0) for area in (*table.lava, *table.walls, *barred)]
        if blockade:
            kept_off = blockade.side != self.side and blockade.area not in but_touch
            areas.append((blockade.area, keep_off * kept_off))
        enemies = [
            (x, y, r if (x, y, r) in but_touch else r + keep_off) for x, y, r in self.enemies
        ]
        return Room(bounds or table.area, self.box, areas, self.friends + enemies, pitch)
