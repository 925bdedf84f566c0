"""The order `deploy`: one unit, set up in its side's zone."""

import math
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from engine.core.geometry import BEARINGS, Point, Rect
from engine.core.measuring import together
from engine.core.orders import Formation
from engine.core.refusals import Illegal
from engine.core.sides import Side, other
from engine.core.state import State
from engine.core.units import Model, ModelKey
from engine.movement.formations import files_for, ranks, spacing
from engine.movement.gathering import gather
from engine.movement.ground import Ground

NUDGE = 0.5
NUDGES = 5  # how many of those a unit is moved aside before it gives up its formation


def plan_deploy(
    state: State, models: Sequence[Model], side: Side, at: Point, formation: Formation | None
) -> dict[ModelKey, Point]:
    """In formation, facing the enemy, as near to the point as the zone and its friends allow."""
    zone = state.table.zone(side)
    squares = state.table.squares_of(zone)
    if not zone.holds(at):
        raise Illegal(f"A unit deploys inside its side's zone. Name a square in {squares}.")
    formation = formation or "block"
    radii = [model.radius for model in models]
    files = files_for(formation, radii, zone.y1 - zone.y0, zone.x1 - zone.x0)
    offsets = ranks(radii, files, spacing(formation), BEARINGS[other(side)])
    centres = _centres_inside(zone, footprint(offsets, radii))

    ground = Ground(state, models, state.table.area)
    room = ground.room(bounds=zone)
    for centre in _nudged(centres.nearest(at)):
        places = set_out(models, offsets, centre)
        if all(room.is_free(places[model.key], model.radius) for model in models) and together(
            [replace(model, place=places[model.key]) for model in models]
        ):
            return places
    wishes = list(set_out(models, offsets, centres.nearest(at)).values())
    places = gather(lambda pitch: ground.room(bounds=zone, pitch=pitch), models, wishes)
    if len(places) == len(models):
        return places
    raise Illegal(
        f"There is no room left in {squares} for unit {models[0].unit} to stand together. "
        "Deploy the others again, closer to one another."
    )


def footprint(offsets: Sequence[Point], radii: Sequence[float]) -> Rect:
    """The box that a formation's bases cover, around its centre."""
    bases = list(zip(offsets, radii, strict=True))
    return Rect(
        min(at.x - radius for at, radius in bases),
        min(at.y - radius for at, radius in bases),
        max(at.x + radius for at, radius in bases),
        max(at.y + radius for at, radius in bases),
    )


def set_out(
    models: Sequence[Model], offsets: Sequence[Point], centre: Point
) -> dict[ModelKey, Point]:
    return {
        model.key: Point(centre.x + x, centre.y + y).rounded()
        for model, (x, y) in zip(models, offsets, strict=True)
    }


def _centres_inside(zone: Rect, box: Rect) -> Rect:
    return Rect(zone.x0 - box.x0, zone.y0 - box.y0, zone.x1 - box.x1, zone.y1 - box.y1)


def _nudged(centre: Point) -> Iterator[Point]:
    span = range(-NUDGES, NUDGES + 1)
    for away, east, south in sorted((math.hypot(x, y), x, y) for x in span for y in span):
        if away <= NUDGES:
            yield Point(centre.x + east * NUDGE, centre.y + south * NUDGE)
