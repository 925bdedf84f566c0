"""What a gun can see, and what hides its target."""

import math
from collections.abc import Iterable

from engine.battle.field import Field
from engine.battle.party import Disc, Foe, Party, discs_of
from engine.core.geometry import EPSILON, Point, within
from engine.core.measuring import gap_to_area, in_the_way
from engine.core.sight import Blocker
from engine.core.units import Model


def in_view(field: Field, model: Model, foe: Foe) -> list[Disc]:
    """What a model can aim at, nearest first: bases, or the nearest seen point of the blockade."""
    if isinstance(foe, Party):
        return [disc for disc in discs_of(foe, model) if field.sight.clear(model.at, disc.at)]
    point = field.sight.nearest_in_view(model.at, foe.area)
    return [Disc(point, 0)] if point else []


def why_no_line(field: Field, guns: Iterable[tuple[Model, float]], foe: Foe) -> str | None:
    """None if a gun has range and a clear line. Each is given with its range."""
    blocked: dict[Blocker, tuple[Point, Point]] = {}  # a line for each thing that is in the way
    for model, reach in guns:
        eye, far = model.at, reach + model.radius + EPSILON
        for disc in _aiming_points(field, model, reach, foe):
            if math.dist(eye, disc.at) - disc.radius <= far:
                if not (blocker := field.sight.blocker(eye, disc.at)):
                    return None
                blocked[blocker] = (eye, disc.at)
    hidden = in_the_way(field.state, field.sight, blocked.values())
    return hidden or "those that shoot farthest stand too far back"


def _aiming_points(field: Field, model: Model, reach: float, foe: Foe) -> Iterable[Disc]:
    """Of the blockade: the point that it aims at if that is in range, else all that is hidden."""
    if isinstance(foe, Party):
        return foe.discs
    if not within(gap_to_area(model, foe.area), reach):
        return ()
    if (seen := in_view(field, model, foe)) and within(seen[0].gap(model), reach):
        return seen
    parts = field.sight.parts_facing(model.at, foe.area)
    points = (point for part in parts for point in (part.nearest(model.at), part.centre))
    return [Disc(at, 0) for at in points if not field.sight.clear(model.at, at)]
