"""How a unit may move, and the move that was worked out for it."""

import math
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from engine.core.geometry import Point, centre_of
from engine.core.scene import Trail
from engine.core.units import Model, ModelKey, middle
from engine.movement.paths import Path, length


class Gait(NamedTuple):
    inches: float | None = None  # the allowance; with none, each model has its profile's Move
    keep_off: float = 0  # the move ends at least this far from every enemy
    flies: bool = False  # passes over anything, and lands on solid ground

    def allowance(self, model: Model) -> float:
        return model.profile.move if self.inches is None else self.inches


class Plan(NamedTuple):
    ends: dict[ModelKey, Point]  # of every model, moved or not
    paths: dict[ModelKey, Path]  # from start to end, as really travelled
    inches: float  # the farthest that any model travelled
    short: bool  # a named destination was not reached

    @classmethod
    def along(cls, paths: Mapping[ModelKey, Path]) -> "Plan":
        ends = {key: path[-1] for key, path in paths.items()}
        return cls(ends, dict(paths), max(map(length, paths.values()), default=0), short=False)

    @property
    def centre(self) -> Point:
        return centre_of(self.ends.values())


def trail(
    unit: int,
    models: Sequence[Model],
    plan: Plan,
    style: Literal["walk", "charge", "flee", "track"] = "walk",
) -> Trail:
    """The mark that shows a move. The models are given as they stood before it."""
    start = middle(models)
    end = centre_of(plan.ends[model.key] for model in models)
    midmost = min(models, key=lambda model: math.dist(model.at, start))
    path = (start, *plan.paths[midmost.key][1:-1], end)
    began = tuple(model.piece for model in models)
    return Trail(unit, began, tuple(point.rounded() for point in path), plan.inches, style)
