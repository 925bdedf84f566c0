"""Places units in their side's zone: one where its player says, or a whole army.

For `deploy auto` each unit stands in a block of its own, packed toward the way to the enemy.
"""

import math
from collections.abc import Iterator, Sequence
from enum import IntEnum

from msgspec.structs import replace

from engine.core.geometry import BEARINGS, EPSILON, Point, Rect, box_of
from engine.core.measuring import together
from engine.core.orders import Formation
from engine.core.refusals import Illegal
from engine.core.sides import Side, other
from engine.core.state import State
from engine.core.units import Model, ModelKey
from engine.movement.course import travel_distance
from engine.movement.formations import CLOSE_ORDER, files_for, ranks, spacing
from engine.movement.ground import Ground, disc, overlap
from engine.movement.plan import HAIR
from engine.movement.room import FINE_PITCH, gather

NUDGE = 0.5
NUDGES = 5  # how many of those a unit is moved aside before it gives up its formation

LONG_RANGE = 30

# The gaps between units and between models, and how full a zone may be for them to be tried.
SPACINGS = ((1.5, CLOSE_ORDER, 0.2), (0.75, CLOSE_ORDER, 0.5), (0.5, 0.1, 1), (0.1, HAIR, 1))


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
    box = footprint(offsets, radii)
    at = Rect(zone.x0 - box.x0, zone.y0 - box.y0, zone.x1 - box.x1, zone.y1 - box.y1).nearest(at)

    ground = Ground(state, models, state.table.area)
    room = ground.room(bounds=zone)
    for centre in _nudged(at):
        places = set_out(models, offsets, centre)
        if all(room.is_free(places[model.key], model.radius) for model in models) and together(
            [replace(model, place=places[model.key]) for model in models]
        ):
            return places
    aims = list(set_out(models, offsets, at).values())
    places = gather(lambda pitch: ground.room(bounds=zone, pitch=pitch), models, aims)
    if len(places) == len(models):
        return places
    raise Illegal(
        f"There is no room left in {squares} for unit {models[0].unit} to stand together. "
        "Deploy the others again, closer to one another."
    )


def footprint(offsets: Sequence[Point], radii: Sequence[float]) -> Rect:
    """The box that a formation's bases cover, around its centre."""
    return box_of((*at, radius) for at, radius in zip(offsets, radii, strict=True))


def set_out(
    models: Sequence[Model], offsets: Sequence[Point], centre: Point
) -> dict[ModelKey, Point]:
    return {
        model.key: Point(centre.x + x, centre.y + y).rounded()
        for model, (x, y) in zip(models, offsets, strict=True)
    }


def _nudged(centre: Point) -> Iterator[Point]:
    span = range(-NUDGES, NUDGES + 1)
    for away, east, south in sorted((math.hypot(x, y), x, y) for x in span for y in span):
        if away <= NUDGES:
            yield Point(centre.x + east * NUDGE, centre.y + south * NUDGE)


class Role(IntEnum):
    """In the order in which they choose their ground."""

    TANK = 0  # must lead the way out, since a crowd ahead leaves it nowhere to stop
    GUNS = 1  # stands still, so it needs lines from the front edge and must keep out of the way
    FOOT = 2


class Zone:
    """A side's zone, and how far each stretch of its front edge is out of the way."""

    def __init__(self, state: State, side: Side) -> None:
        self.bounds = x0, y0, x1, y1 = state.table.zone(side)
        self.area = (x1 - x0) * (y1 - y0)
        self.bearing = BEARINGS[other(side)]
        self.front, self.forward = (x1, 1) if side == "west" else (x0, -1)
        goal = state.table.zone(other(side))
        starts = [
            Point(self.front - self.forward / 2, y0 + y + 0.5) for y in range(math.ceil(y1 - y0))
        ]
        ways = [travel_distance(state, at, goal, 0.5, through_blockade=True) for at in starts]
        known = [way for way in ways if way is not None] or [0]
        self._detours = [(max(known) if way is None else way) - min(known) for way in ways]
        mouth = [at.y for at, detour in zip(starts, self._detours, strict=True) if detour < 0.25]
        self.mouth = (mouth[0] - 0.5, mouth[-1] + 0.5)

    def cost(self, role: Role, box: Rect) -> float:
        """How poor a place this is, in about inches."""
        x, y = box.centre
        detour = self._detours[min(int(y - self.bounds.y0), len(self._detours) - 1)]
        back = abs(self.front - (box.x1 if self.forward > 0 else box.x0))
        off_centre = abs(y - sum(self.mouth) / 2) / 20
        if role is Role.GUNS:
            return 4 * back - detour / 2 + off_centre
        if role is Role.TANK:
            return 2 * back + detour + off_centre
        return math.hypot(abs(self.front - x), detour) + back / 2 + off_centre


def role_of(party: Sequence[Model]) -> Role:
    guns = sum(
        any(w.kind == "heavy" and w.range >= LONG_RANGE for w in model.profile.weapons)
        for model in party
    )
    if any(model.profile.figure == "tank" for model in party):
        return Role.TANK
    return Role.GUNS if 3 * guns >= len(party) else Role.FOOT


def plan_army(
    state: State, parties: Sequence[Sequence[Model]], side: Side
) -> dict[ModelKey, Point]:
    """Place these units around what is on the table. Raises Illegal if the zone is too small."""
    if not parties:
        return {}
    zone = Zone(state, side)
    parties = sorted(parties, key=lambda party: (role_of(party), -_area(party)))
    everyone = [model for party in parties for model in party]
    taken = [*state.impassable, *_boxes_of_others(state, everyone)]
    fullness = _area(everyone) / zone.area
    for between, gap, fullest in SPACINGS:
        if fullness <= fullest and (places := _in_blocks(zone, parties, taken, between, gap)):
            return places
    if places := _in_a_crowd(state, zone, parties):
        return places
    raise Illegal(
        f"The zone, {state.table.squares_of(zone.bounds)}, has no room for these {len(everyone)} "
        "models. Start more of them in transports, or take a smaller army or a larger zone."
    )


def _area(models: Sequence[Model]) -> float:
    return sum(model.profile.base**2 for model in models)


def _boxes_of_others(state: State, models: Sequence[Model]) -> Iterator[Rect]:
    keys = {model.key for model in models}
    for unit in state.on_table():
        if others := [model for model in unit.models if model.key not in keys]:
            yield box_of(map(disc, others))


def _in_blocks(
    zone: Zone,
    parties: Sequence[Sequence[Model]],
    taken: Sequence[Rect],
    between: float,
    gap: float,
) -> dict[ModelKey, Point] | None:
    blocks = [box for box in taken if overlap(box, zone.bounds)]
    places: dict[ModelKey, Point] = {}
    for party in parties:
        radii, role = [model.radius for model in party], role_of(party)
        choices = []
        for awkwardness, files in _shapes(len(party), role):
            offsets = ranks(radii, files, gap, zone.bearing)
            shape = footprint(offsets, radii)
            if box := _best_box(zone, role, shape, blocks, between):
                centre = Point(box.x0 - shape.x0, box.y0 - shape.y0)
                choices.append((zone.cost(role, box) + awkwardness, box, offsets, centre))
        if not choices:
            return None
        _, box, offsets, centre = min(choices)
        blocks.append(box)
        places |= set_out(party, offsets, centre)
    return places


def _shapes(size: int, role: Role) -> list[tuple[float, int]]:
    """Numbers of files to try, each with how much worse it is than the unit's best shape."""
    best = math.ceil(size / 2) if role is Role.GUNS and size > 3 else math.ceil(math.sqrt(size))
    tried = {best, max(best - 1, 1), max(best // 2, 1), min(best + 1, size), min(2 * best, size)}
    return [(4 * abs(math.log(files / best)), files) for files in sorted(tried)]


def _best_box(
    zone: Zone, role: Role, shape: Rect, blocks: Sequence[Rect], between: float
) -> Rect | None:
    """The best free place for a box, among those against an edge, the mouth or another block."""
    depth, width = shape.x1 - shape.x0, shape.y1 - shape.y0
    x0, y0, x1, y1 = zone.bounds
    if zone.forward > 0:
        lefts = {x1 - depth, *(block.x0 - between - depth for block in blocks)}
    else:
        lefts = {x0, *(block.x1 + between for block in blocks)}
    north, south = zone.mouth
    tops = {y0, y1 - width, north, north - width, south, south - width, (north + south - width) / 2}
    tops.update(top for b in blocks for top in (b.y1 + between, b.y0 - between - width))
    lefts = {left for left in lefts if x0 - EPSILON <= left <= x1 - depth + EPSILON}
    tops = {top for top in tops if y0 - EPSILON <= top <= y1 - width + EPSILON}
    free = []
    for left in lefts:
        strip = Rect(left, y0, left + depth, y1)
        spans = [
            (block.y0 - between - width + EPSILON, block.y1 + between - EPSILON)
            for block in blocks
            if overlap(block, strip, between)
        ]
        free += [
            Rect(left, top, left + depth, top + width)
            for top in tops
            if not any(low < top < high for low, high in spans)
        ]
    return min(free, key=lambda box: (round(zone.cost(role, box), 6), box), default=None)


def _in_a_crowd(
    state: State, zone: Zone, parties: Sequence[Sequence[Model]]
) -> dict[ModelKey, Point] | None:
    """The last resort: no blocks, and the zone filled from one end."""
    ground = Ground(state, [model for party in parties for model in party], state.table.area)
    corner = Point(zone.front, zone.bounds.y0)
    places: dict[ModelKey, Point] = {}
    for party in parties:
        crowd = gather(
            lambda _: ground.room(bounds=zone.bounds, pitch=FINE_PITCH),
            party,
            [corner] * len(party),
        )
        if len(crowd) < len(party):
            return None
        places |= crowd
        ground.friends += [(*crowd[model.key], model.radius) for model in party]
    return places
