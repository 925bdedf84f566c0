"""Where fliers come down when there is no room in front of the unit that they make for."""

import math
from collections.abc import Sequence

from engine.core.geometry import Point, centre_of
from engine.movement.linking import SHOULDER
from engine.movement.manoeuvre import Manoeuvre
from engine.movement.paths import Disc, step
from engine.movement.plan import Plan
from engine.movement.reshaping import flock
from engine.movement.shifting import GIVE

MARKS_TRIED = 8  # of the target's bases, the nearest


def nearer_landing(
    move: Manoeuvre, marks: Sequence[Disc], plan: Plan | None, keep_off: float
) -> Plan | None:
    """A landing beside or behind the marks, if one gains more than the unit's shape is worth."""

    def miss(after: Plan | None) -> float:
        """How much farther from the marks than it need be: after a plan, or as it stands."""
        return min(
            math.dist(after.ends[key] if after else start, (x, y)) - radius - size - keep_off
            for key, start, radius, _ in move.movers
            for x, y, size in marks
        )

    away = miss(None)
    if away > min(mover.allowance for mover in move.movers):
        return None  # This move is a stage on the way, and the way may lead round.
    best, to_beat = None, min(away, miss(plan)) - GIVE
    centre = centre_of(mover.start for mover in move.movers)
    for x, y, _ in sorted(marks, key=lambda mark: math.dist(mark[:2], centre))[:MARKS_TRIED]:
        if to_beat <= 0:
            break
        landing = flock(move, step(Point(x, y), centre, SHOULDER))  # the near side wins a tie
        if landing and (missed := miss(landing)) < to_beat:
            best, to_beat = landing._replace(short=missed > GIVE), missed - GIVE
    return best
