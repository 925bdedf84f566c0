"""The order `deploy auto`: each unit in a block of its own, packed toward the way to the enemy."""

import math
from collections.abc import Iterator, Sequence

from engine.core.geometry import EPSILON, Point, Rect
from engine.core.refusals import Illegal
from engine.core.sides import Side
from engine.core.state import State
from engine.core.units import Model, ModelKey
from engine.movement.deploying import footprint, set_out
from engine.movement.formations import CLOSE_ORDER, ranks
from engine.movement.gathering import gather
from engine.movement.ground import Ground, overlap, terrain
from engine.movement.paths import HAIR
from engine.movement.room import FINE_PITCH
from engine.movement.zone import Role, Zone, role_of

# The gaps between units and between models, and how full a zone may be for them to be tried.
SPACINGS = ((1.5, CLOSE_ORDER, 0.2), (0.75, CLOSE_ORDER, 0.5), (0.5, 0.1, 1), (0.1, HAIR, 1))


def plan_army(
    state: State, parties: Sequence[Sequence[Model]], side: Side
) -> dict[ModelKey, Point]:
    """Place these units around what is on the table. Raises Illegal if the zone is too small."""
    if not parties:
        return {}
    zone = Zone(state, side)
    parties = sorted(parties, key=lambda party: (role_of(party), -_area(party)))
    everyone = [model for party in parties for model in party]
    taken = [*terrain(state, 0).areas, *_boxes_of_others(state, everyone)]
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
            yield footprint([model.at for model in others], [model.radius for model in others])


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
