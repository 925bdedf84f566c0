"""The third guarantee: a unit that was together still is."""

import math
from collections.abc import Collection, Iterable, Sequence

from engine.core.geometry import EPSILON, Point
from engine.core.measuring import LINK
from engine.core.placing.manoeuvre import Manoeuvre, Walker
from engine.core.placing.paths import step
from engine.core.units import ModelKey

Placed = tuple[Walker, Point]

SHOULDER = 0.25  # the gap at which a model falls in beside another
ARMS_LENGTH = LINK - 0.1
TRIES = 4


def at_end(move: Manoeuvre) -> list[Placed]:
    return [(walker, move.end_of(walker)) for walker in move.walkers]


def groups(placed: Sequence[Placed]) -> list[list[Placed]]:
    """The groups that gaps of 2" or less link, the largest first."""
    found, loose = [], list(placed)
    while loose:
        group, loose = _spread(loose[:1], loose[1:])
        found.append(group)
    return sorted(found, key=len, reverse=True)


def began_together(walkers: Iterable[Walker]) -> bool:
    return len(groups([(walker, walker.start) for walker in walkers])) == 1


def link_up(
    move: Manoeuvre, anchor: Walker, gap: float, fixed: Collection[ModelKey] = ()
) -> Walker | None:
    """Bring every model into the anchor's group, by redoing the moves of as few as possible.

    Each that is brought in stops `gap` from the group. Returns one that could not be, if any.
    """
    others = [placed for placed in at_end(move) if placed[0] is not anchor]
    linked, loose = _spread([(anchor, move.end_of(anchor))], others)
    while loose:
        movable = [placed for placed in loose if placed[0].key not in fixed]
        if not (walker := _bring_one(move, movable, linked, gap)):
            return loose[0][0]
        others = [placed for placed in loose if placed[0] is not walker]
        joined, loose = _spread([(walker, move.end_of(walker))], others)
        linked += joined
    return None


def linchpins(walkers: Sequence[Walker], fixed: Collection[ModelKey]) -> set[ModelKey]:
    """The fixed models of a unit that is together, and enough others to link them as they stand."""
    root = next(walker for walker in walkers if walker.key in fixed)
    via: dict[ModelKey, ModelKey] = {root.key: root.key}
    queue = [root]
    for walker in queue:
        for other in walkers:
            gap = math.dist(walker.start, other.start) - walker.radius - other.radius
            if other.key not in via and gap <= LINK + EPSILON:
                via[other.key] = walker.key
                queue.append(other)
    needed: set[ModelKey] = set()
    for key in fixed:
        while key not in needed:
            needed.add(key)
            key = via[key]
    return needed


def _spread(group: list[Placed], loose: list[Placed]) -> tuple[list[Placed], list[Placed]]:
    """The group with all that link to it, and the rest."""
    for walker, at in group:
        if not loose:
            break
        reach, rest = walker.radius + LINK + EPSILON, []
        for placed in loose:
            if math.dist(at, placed[1]) - placed[0].radius <= reach:
                group.append(placed)
            else:
                rest.append(placed)
        loose = rest
    return group, loose


def _bring_one(
    move: Manoeuvre, loose: Sequence[Placed], linked: Sequence[Placed], gap: float
) -> Walker | None:
    """Redo the move of the model that is nearest to the group, among those that can join it."""
    pairs = []
    hosts = [(place, at, host.radius) for place, (host, at) in enumerate(linked)]
    for index, (walker, end) in enumerate(loose):
        start, reach = walker.start, walker.allowance + walker.radius + LINK
        in_reach = [
            (math.dist(end, at), index, place)
            for place, at, radius in hosts
            if math.dist(start, at) - radius <= reach
        ]
        pairs += in_reach if len(in_reach) <= 2 else sorted(in_reach)[:2]
    for _, index, place in sorted(pairs)[:TRIES]:
        (walker, end), (host, at) = loose[index], linked[place]
        touching = walker.radius + host.radius
        if move.walk(walker, step(at, end, touching + gap), near=(*at, touching + LINK)):
            return walker
    return None
