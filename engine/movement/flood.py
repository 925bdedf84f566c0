"""A quick proof that no way leads to a place, where a search would be slow to give up."""

import math
from collections.abc import Sequence

from engine.core.geometry import Point
from engine.movement.ground import box_around
from engine.movement.lattice import Lattice, reaching_into
from engine.movement.obstacles import Obstacles
from engine.movement.room import PITCH

# Obstacles shrink by the lattice's error, so that the flood gets wherever a base could.
SLACK = 0.92 * PITCH


class Flood:
    """All the ground within so many inches' walk of some starts, and a little more."""

    def __init__(self, obstacles: Obstacles, starts: Sequence[Point], inches: float) -> None:
        window = box_around(starts, inches + PITCH)
        discs, largest = reaching_into(window, obstacles.discs)
        self._lattice = lattice = Lattice(window, PITCH, 2 * largest)
        barred, by = lattice.discs(discs, -SLACK), obstacles.radius - SLACK
        for left, top, right, bottom in obstacles.areas:
            barred |= lattice.box(left - by, top + SLACK, right + by, bottom - SLACK)
            barred |= lattice.box(left + SLACK, top - by, right - SLACK, bottom + by)
        ground = lattice.box(*obstacles.centres.grown(SLACK)) & ~barred
        sources = sum({lattice.place(x, y) for x, y in starts})
        self._reached = lattice.spread(sources, ground, math.ceil(inches / PITCH) + 1)

    def reaches(self, x: float, y: float) -> bool:
        """For a point that is within those inches of a start, as the crow flies."""
        return self._reached & self._lattice.place(x, y) != 0
