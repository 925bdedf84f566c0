"""Where an order to move would take a force."""

import math
from typing import NamedTuple

from engine.computer.forces import Force, Survey
from engine.core.geometry import BEARINGS, Point, distance_to_segment
from engine.core.orders import Destination, Heading, Move, Spot
from engine.core.units import middle
from engine.trying import rehearsed

SHUFFLE = 1  # inches; a shorter move is not worth an order
ELBOW_ROOM = 1  # from an enemy


class Course(NamedTuple):
    to: Destination
    end: Point  # where the force's centre would be
    unfinished: bool  # it would go farther if it could


def straight(survey: Survey, force: Force, to: Destination, pace: float) -> Course | None:
    """Worked out at a glance, if no terrain or enemy is in the way of the force's centre."""
    start, radius = force.centre, force.models[0].radius
    bearing, far = _aim(start, to)
    end = start.along(bearing, min(far, pace))
    if far < SHUFFLE or not survey.state.table.area.holds(end, radius + ELBOW_ROOM / 2):
        return None
    take_off = end if force.flies else start
    for area in survey.impassable:
        if area.overlaps(end, radius) or area.crossed_by(take_off, end):
            return None
    for enemy in survey.theirs:
        at, size = enemy.nearest(end)
        passes = distance_to_segment(at, take_off, end)
        if passes < radius + size + ELBOW_ROOM and passes < math.dist(at, start) - 0.01:
            return None
    return Course(to, end, far > pace)


def tried(survey: Survey, force: Force, to: Destination) -> Course | None:
    """Only the referee knows how far a unit gets round what is in its way."""
    if not (after := rehearsed(survey.state, Move((force.id,), to))):
        return None
    end = middle(after.party_models(force.unit))
    gone = math.dist(force.centre, end)
    return Course(to, end, gone > force.pace * 0.4) if gone >= SHUFFLE else None


def is_taken(survey: Survey, force: Force, centre: Point) -> bool:
    """Whether friends stand where the force would like to be."""
    room = force.models[0].radius + (ELBOW_ROOM if len(force.models) > 1 else 0)
    nearest = (friend.nearest(centre) for friend in survey.ours if friend is not force)
    return any(math.dist(at, centre) < size + room for at, size in nearest)


def shortened(start: Point, to: Destination, inches: float) -> Spot:
    return Spot(start.along(_aim(start, to)[0], inches).rounded())


def _aim(start: Point, to: Destination) -> tuple[float, float]:
    if isinstance(to, Heading):
        return BEARINGS[to.direction], to.inches or math.inf
    assert isinstance(to, Spot), "the computer plans by points and headings"
    return start.bearing_to(to.point), math.dist(start, to.point)
