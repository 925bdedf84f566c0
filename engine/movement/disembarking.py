"""Places passengers who get out of a transport."""

import math
from collections.abc import Sequence
from functools import cache, partial

from engine.core.geometry import BEARINGS, Point, box_of
from engine.core.measuring import in_the_way
from engine.core.orders import Destination, Heading, Spot
from engine.core.prose import inches
from engine.core.refusals import Illegal
from engine.core.sides import other
from engine.core.sight import footing
from engine.core.state import State
from engine.core.units import Model, ModelKey
from engine.movement.course import marks_of, named_point
from engine.movement.ground import Ground
from engine.movement.plan import Gait, step
from engine.movement.room import FINE_PITCH, PITCH, gather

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
    doorstep = _Doorstep(state, models, transport, gait)
    places = doorstep.facing(to)
    if len(places) < len(models):
        places = doorstep.anyhow() or places
    if must_fit and len(places) < len(models):
        clear = f" and {inches(gait.keep_off)} from every enemy" if gait.keep_off else ""
        raise Illegal(
            f"Unit {models[0].unit} must get out together, within {inches(DOORSTEP)} of unit "
            f"{transport.unit}{clear}, and there is room for {len(places)} of its {len(models)} "
            f"models.{doorstep.cut_off()} Move the transport or its neighbours first."
        )
    return places


class _Doorstep:
    """The ground round a transport, and two ways of setting its passengers down there."""

    def __init__(self, state: State, models: Sequence[Model], transport: Model, gait: Gait) -> None:
        self._state, self._models, self._transport = state, models, transport
        self._reach = transport.radius + DOORSTEP
        margin = self._reach + max(model.profile.base for model in models) + gait.keep_off + PITCH
        ground = Ground(state, models, box_of([(*transport.at, margin)]))
        open_to = partial(footing(state).clear, transport.at)
        self._ahead = Heading(other(ground.side))
        self._room_at = cache(
            lambda pitch: ground.room(gait.keep_off, open_to=open_to, pitch=pitch)
        )

    def facing(self, to: Destination | None) -> dict[ModelKey, Point]:
        """As many as fit."""
        centre, reach, models = self._transport.at, self._reach, self._models
        facing = _facing(self._state, self._transport, to or self._ahead)
        door = step(centre, facing, min(math.dist(centre, facing), reach))
        return gather(self._room_at, models, [door] * len(models), around=(*centre, reach))

    def cut_off(self) -> str:
        """A sentence on whatever takes up some of the ground, or lies between."""
        centre, state = self._transport.at, self._state
        lines = [(centre, centre.along(bearing, self._reach)) for bearing in range(0, 360, 10)]
        why = in_the_way(state, footing(state), lines)
        return f" {why.capitalize()}." if why else ""

    def anyhow(self) -> dict[ModelKey, Point] | None:
        """All of them or none."""
        keys, radii = [m.key for m in self._models], [m.radius for m in self._models]
        for pitch in (PITCH, FINE_PITCH):
            if places := self._room_at(pitch).pack(radii, (*self._transport.at, self._reach)):
                return dict(zip(keys, places, strict=True))
        return None


def _facing(state: State, transport: Model, to: Destination) -> Point:
    if isinstance(to, Heading):
        away = transport.radius + (to.inches or DOORSTEP)
        return transport.at.along(BEARINGS[to.direction], away)
    if isinstance(to, Spot):
        return named_point(state, transport.at, to)
    marks = [Point(x, y) for x, y, _ in marks_of(state, [transport], to.target)]
    return min(marks, key=lambda mark: math.dist(mark, transport.at))
