"""The places in contact with one enemy base that other bases leave free, however narrow."""

import math
from collections.abc import Sequence

from engine.core.measuring import CONTACT
from engine.movement.paths import Disc

Place = tuple[float, float]  # a bare Point, since most are dismissed at once

ROUNDING = 0.0075  # more than a place moves when it is rounded to 0.01"
GAPS = (ROUNDING, CONTACT - ROUNDING)  # flush with the enemy, and only just in contact
SPACING = math.radians(20)


def openings(mark: Disc, radius: float, others: Sequence[Disc]) -> list[Place]:
    """Both ends of each free arc round a mark, and places spaced between them.

    They are not rounded, and may yet be off the table or not on solid ground.
    """
    x, y, size = mark
    neighbours = [
        (math.atan2(other_y - y, other_x - x), away, other_size + radius + ROUNDING)
        for other_x, other_y, other_size in others
        if (away := math.hypot(other_x - x, other_y - y))
    ]
    places = []
    for gap in GAPS:
        ring = size + radius + gap
        for begins, ends in _free_arcs(ring, neighbours):
            parts = math.ceil((ends - begins) / SPACING)
            for part in range(parts + 1):
                angle = begins + (ends - begins) * part / parts
                places.append((x + ring * math.cos(angle), y + ring * math.sin(angle)))
    return places


def _free_arcs(
    ring: float, discs: Sequence[tuple[float, float, float]]
) -> list[tuple[float, float]]:
    """What discs leave of a ring. Each is given by its angle, its distance and its radius."""
    covered = []
    for angle, away, radius in discs:
        cosine = (ring * ring + away * away - radius * radius) / (2 * ring * away)
        if cosine <= -1:
            return []
        if cosine < 1:
            half = math.acos(cosine)
            covered.append((begins := (angle - half) % math.tau, begins + 2 * half))
    if not covered:
        return [(0, math.tau)]
    covered.sort()
    free = []
    reached = max([ends for _, ends in covered]) - math.tau  # the last arc, come round again
    for begins, ends in covered:
        if begins > reached:
            free.append((reached, begins))
        if ends > reached:
            reached = ends
    return free
