"""How a unit may move, and the move that was worked out for it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from engine.core.geometry import Point
from engine.core.scene import Trail
from engine.core.units import Model, ModelKey, middle


class Gait(NamedTuple):
    inches: float | None = None  # the allowance; with none, each model has its profile's Move
    keep_off: float = 0  # the move ends at least this far from every enemy
    flies: bool = False  # passes over anything, and lands on solid ground

    def allowance(self, model: Model) -> float:
        return model.profile.move if self.inches is None else self.inches


class Plan(NamedTuple):
    ends: dict[ModelKey, Point]  # of every model, moved or not
    paths: dict[ModelKey, tuple[Point, ...]]  # from start to end, as really travelled
    inches: float  # the farthest that any model travelled
    short: bool  # a named destination was not reached


def trail(
    unit: int,
    models: Sequence[Model],
    plan: Plan,
    style: Literal["walk", "charge", "flee", "track"] = "walk",
) -> Trail:
    """The mark that shows a move. The models are given as they stood before it."""
    from engine.core.geometry import centre_of

    path = (middle(models).rounded(), centre_of(plan.ends.values()).rounded())
    return Trail(unit, tuple(model.piece for model in models), path, plan.inches, style)
