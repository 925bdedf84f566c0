"""Models that are put on the table rather than moved: passengers, and a survivor of the lava."""

import math
from collections.abc import Sequence

from engine.core.geometry import BEARINGS, Point, Rect
from engine.core.orders import Destination, Heading, Spot
from engine.core.placing.destinations import marks_of, named_point
from engine.core.placing.gathering import gather
from engine.core.placing.ground import Ground, box_around, terrain
from engine.core.placing.paths import step
from engine.core.placing.plan import Gait
from engine.core.placing.room import FINE_PITCH, PITCH
from engine.core.prose import inches
from engine.core.refusals import Illegal
from engine.core.sides import other
from engine.core.state import State
from engine.core.units import Model, ModelKey

DOORSTEP = 2.0  # passengers get out within this of their transport


def plan_disembark(
    state: State,
    models: Sequence[Model],
    transport: Model,
    to: Destination | None,
    gait: Gait,
    *,
    must_fit: bool,
) -> dict[ModelKey, Point]:
    """Places together within 2" of the transport, on the side that faces `to`.

    With `must_fit` this raises Illegal unless all fit. Otherwise it leaves out those that do not.
    """
    if not models:
        return {}
    centre, reach = transport.at, transport.radius + DOORSTEP
    margin = reach + max(model.profile.base for model in models) + gait.keep_off + PITCH
    ground = Ground(state, models, box_around([centre], margin))
    facing = _facing(state, transport, to or Heading(other(ground.side)))
    door = step(centre, facing, min(math.dist(centre, facing), reach))
    barred = _behind_walls(state, centre, margin)
    places = gather(
        lambda pitch: ground.room(gait.keep_off, barred=barred, pitch=pitch),
        models,
        [door] * len(models),
        around=(*centre, reach),
    )
    if must_fit and len(places) < len(models):
        clear = f" and {inches(gait.keep_off)} from every enemy" if gait.keep_off else ""
        raise Illegal(
            f"Unit {models[0].unit} must get out together, within {inches(DOORSTEP)} of unit "
            f"{transport.unit}{clear}, and there is room for {len(places)} of its {len(models)} "
            "models. Move the transport or its neighbours first."
        )
    return places


def nearest_free_ground(state: State, model: Model, near: Point) -> Point | None:
    """The nearest solid ground on which the model's base overlaps no other."""
    edge = terrain(state, model.radius).nearest_allowed(near).rounded()
    reach = 3 * model.profile.base
    close_by = Ground(state, [model], box_around([edge], reach + model.radius))
    room = close_by.room(pitch=FINE_PITCH)
    if room.is_free(edge, model.radius):
        return edge
    if place := room.nearest(near, model.radius, [(*edge, reach)]):
        return place
    return Ground(state, [model], state.table.area).room().nearest(near, model.radius)


def _facing(state: State, transport: Model, to: Destination) -> Point:
    if isinstance(to, Heading):
        return transport.at.along(
            BEARINGS[to.direction], transport.radius + (to.inches or DOORSTEP)
        )
    if isinstance(to, Spot):
        return named_point(state, transport.at, to)
    marks = [Point(x, y) for x, y, _ in marks_of(state, [transport], to.target)]
    return min(marks, key=lambda mark: math.dist(mark, transport.at))


def _behind_walls(state: State, door: Point, depth: float) -> list[Rect]:
    """The ground straight behind each wall and the blockade, since nobody gets out through one."""
    return [
        Rect(
            x0 - depth * (door.x > x1 and y0 <= door.y <= y1),
            y0 - depth * (door.y > y1 and x0 <= door.x <= x1),
            x1 + depth * (door.x < x0 and y0 <= door.y <= y1),
            y1 + depth * (door.y < y0 and x0 <= door.x <= x1),
        )
        for x0, y0, x1, y1 in (
            *state.table.walls,
            *([state.blockade.area] if state.blockade else []),
        )
    ]
