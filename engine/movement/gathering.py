"""Putting a unit down together, out of formation, in whatever room there is."""

from collections.abc import Callable, Sequence

from engine.core.geometry import Point
from engine.core.units import Model, ModelKey
from engine.movement.paths import Disc
from engine.movement.room import FINE_PITCH, PITCH, Room

NEARLY = 0.75  # if this share of a unit fits, it is worth packing it tighter


def gather(
    room_at: Callable[[float], Room],
    models: Sequence[Model],
    wishes: Sequence[Point],
    around: Disc | None = None,
) -> dict[ModelKey, Point]:
    """Places for as many as can stand together, near their wishes and touching the disc if any.

    `room_at` gives the room that there is, to be searched at a pitch.
    """
    wanted = sorted(zip(models, wishes, strict=True), key=lambda pair: -pair[0].radius)
    places = _in_best_pocket(room_at(PITCH), wanted, around)
    if int(NEARLY * len(models)) <= len(places) < len(models):
        return max(places, _in_best_pocket(room_at(FINE_PITCH), wanted, around), key=len)
    return places


def _in_best_pocket(
    room: Room, wanted: Sequence[tuple[Model, Point]], around: Disc | None
) -> dict[ModelKey, Point]:
    """Try each patch of free ground in turn, the nearest first, until one holds them all."""
    most: dict[ModelKey, Point] = {}
    too_small: list[Disc] = []
    while places := _fill(room, wanted, around, too_small):
        most = max(most, places, key=len)
        if len(most) == len(wanted):
            break
        too_small += [(*at, 2 * wanted[0][0].radius + 2 * PITCH) for at in places.values()]
    return most


def _fill(
    room: Room, wanted: Sequence[tuple[Model, Point]], around: Disc | None, avoid: Sequence[Disc]
) -> dict[ModelKey, Point]:
    room.leave_all()
    places: dict[ModelKey, Point] = {}
    no_room_for = None
    for model, wish in wanted:
        if (radius := model.radius) == no_room_for:
            continue
        inside = [(*around[:2], around[2] + radius)] if around else []
        if at := room.nearest(wish, radius, inside, () if places else avoid, linked=bool(places)):
            room.take(model.key, at, radius)
            places[model.key] = at
        else:
            no_room_for = radius
    return places
