"""The third guarantee: a unit that was together still is."""

import math
from collections.abc import Collection, Iterable, Sequence

from engine.core.geometry import EPSILON, Point
from engine.core.measuring import LINK
from engine.core.units import ModelKey
from engine.movement.manoeuvre import Manoeuvre, Mover
from engine.movement.paths import step

Placed = tuple[Mover, Point]

SHOULDER = 0.25  # the gap at which a model falls in beside another
ARMS_LENGTH = LINK - 0.1
TRIES = 4


def at_end(move: Manoeuvre) -> list[Placed]:
    return [(mover, move.end_of(mover)) for mover in move.movers]


def groups(placed: Sequence[Placed]) -> list[list[Placed]]:
    """The groups that gaps of 2" or less link, the largest first."""
    found, loose = [], list(placed)
    while loose:
        group, loose = _spread(loose[:1], loose[1:])
        found.append(group)
    return sorted(found, key=len, reverse=True)


def began_together(movers: Iterable[Mover]) -> bool:
    return len(groups([(mover, mover.start) for mover in movers])) == 1


def link_up(
    move: Manoeuvre, anchor: Mover, gap: float, fixed: Collection[ModelKey] = ()
) -> Mover | None:
    """Bring every model into the anchor's group, by redoing the moves of as few as possible.

    Each that is brought in stops `gap` from the group. Returns one that could not be, if any.
    """
    others = [placed for placed in at_end(move) if placed[0] is not anchor]
    linked, loose = _spread([(anchor, move.end_of(anchor))], others)
    while loose:
        movable = [placed for placed in loose if placed[0].key not in fixed]
        if not (mover := _bring_one(move, movable, linked, gap)):
            return loose[0][0]
        others = [placed for placed in loose if placed[0] is not mover]
        joined, loose = _spread([(mover, move.end_of(mover))], others)
        linked += joined
    return None


def linchpins(movers: Sequence[Mover], fixed: Collection[ModelKey]) -> set[ModelKey]:
    """The fixed models of a unit that is together, and enough others to link them as they stand."""
    root = next(mover for mover in movers if mover.key in fixed)
    via: dict[ModelKey, ModelKey] = {root.key: root.key}
    queue = [root]
    for mover in queue:
        for other in movers:
            gap = math.dist(mover.start, other.start) - mover.radius - other.radius
            if other.key not in via and gap <= LINK + EPSILON:
                via[other.key] = mover.key
                queue.append(other)
    needed: set[ModelKey] = set()
    for key in fixed:
        while key not in needed:
            needed.add(key)
            key = via[key]
    return needed


def _spread(group: list[Placed], loose: list[Placed]) -> tuple[list[Placed], list[Placed]]:
    """The group with all that link to it, and the rest."""
    for mover, at in group:
        if not loose:
            break
        reach, rest = mover.radius + LINK + EPSILON, []
        for placed in loose:
            if math.dist(at, placed[1]) - placed[0].radius <= reach:
                group.append(placed)
            else:
                rest.append(placed)
        loose = rest
    return group, loose


def _bring_one(
    move: Manoeuvre, loose: Sequence[Placed], linked: Sequence[Placed], gap: float
) -> Mover | None:
    """Redo the move of the model that is nearest to the group, among those that can join it."""
    pairs = []
    hosts = [(place, at, host.radius) for place, (host, at) in enumerate(linked)]
    for index, (mover, end) in enumerate(loose):
        start, reach = mover.start, mover.allowance + mover.radius + LINK
        in_reach = [
            (math.dist(end, at), index, place)
            for place, at, radius in hosts
            if math.dist(start, at) - radius <= reach
        ]
        pairs += in_reach if len(in_reach) <= 2 else sorted(in_reach)[:2]
    for _, index, place in sorted(pairs)[:TRIES]:
        (mover, end), (host, at) = loose[index], linked[place]
        touching = mover.radius + host.radius
        if move.walk(mover, step(at, end, touching + gap), near=(*at, touching + LINK)):
            return mover
    return None
