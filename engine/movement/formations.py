"""The four formations, as each model's offset from the unit's centre."""

import math
from collections.abc import Sequence
from itertools import combinations

from engine.core.geometry import Point, centre_of, direction
from engine.core.orders import Formation

CLOSE_ORDER = 0.25
OPEN_ORDER = 1.5  # the widest gap at which a short, staggered last rank is still linked


def spacing(formation: Formation) -> float:
    return OPEN_ORDER if formation == "loose" else CLOSE_ORDER


def files_for(formation: Formation, radii: Sequence[float], width: float, depth: float) -> int:
    """How many stand abreast, on ground of this width and depth."""
    size = len(radii)
    if formation == "line":
        files = size
    elif formation == "column":
        files = 1 if size <= 4 else 2 if size <= 20 else 3
    else:
        files = math.ceil(math.sqrt(size))
    gap = spacing(formation)
    pitch = 2 * sum(radii) / size + gap
    most_files, most_ranks = (
        max(int(min((room + gap) / pitch, size)), 1) for room in (width, depth)
    )
    files = min(max(files, math.ceil(size / most_ranks)), most_files)
    return math.ceil(size / math.ceil(size / files))  # so that the ranks come out even


def ranks(radii: Sequence[float], files: int, gap: float, bearing: float) -> list[Point]:
    """Offsets for models in this order, the front rank first, facing along a bearing."""
    east, south = direction(bearing)
    offsets, back = [], 0.0
    for first in range(0, len(radii), files):
        rank = radii[first : first + files]
        across = -sum(rank) - gap * (len(rank) - 1) / 2
        back += max(rank)
        for radius in rank:
            across += radius
            offsets.append(Point(-back * east - across * south, -back * south + across * east))
            across += radius + gap
        back += max(rank) + gap
    centre = centre_of(offsets)
    return [Point(x - centre.x, y - centre.y) for x, y in offsets]


def fall_in(
    places: Sequence[Point], radii: Sequence[float], files: int, gap: float, bearing: float
) -> list[Point]:
    """Offsets for models that stand at these places, dealt out so that none has far to go."""
    east, south = direction(bearing)
    order = sorted(range(len(places)), key=lambda i: -places[i].x * east - places[i].y * south)
    for first in range(0, len(order), files):
        rank = slice(first, first + files)
        order[rank] = sorted(order[rank], key=lambda i: places[i].y * east - places[i].x * south)
    slots = ranks([min(radii)] * len(radii), files, gap, bearing)
    for _ in range(2):
        for one, another in combinations(range(len(order)), 2):
            (x, y), (other_x, other_y) = places[order[one]], places[order[another]]
            (u, v), (other_u, other_v) = slots[one], slots[another]
            if (x - other_x) * (u - other_u) + (y - other_y) * (v - other_v) < 0:  # they cross
                order[one], order[another] = order[another], order[one]
    offsets = dict(zip(order, ranks([radii[i] for i in order], files, gap, bearing), strict=True))
    return [offsets[i] for i in range(len(places))]
