"""The rest of a charge: as many as fit come into contact, and the others press up behind."""

import math
from collections.abc import Sequence

from engine.core.geometry import Point
from engine.movement.manoeuvre import Manoeuvre, Mover
from engine.movement.paths import HAIR, Disc, step
from engine.movement.quarry import ChargeTarget, berths, usable
from engine.movement.ways import way_to

EFFORT = 30  # the steps of search that one charger's way to one place is worth
TRIES = 3  # the places that a charger tries
FAILURES = 9  # after which a place is taken to be cut off from all


def wrap_round(move: Manoeuvre, quarry: ChargeTarget, front: Sequence[Mover]) -> bool:
    """Place every model that is not yet. Those of the front are in contact already."""
    front = list(front)
    waiting = [mover for mover in move.movers if mover.key not in move.paths]
    waiting.sort(key=lambda mover: quarry.gap(mover.start, mover.radius))
    for radius in sorted({mover.radius for mover in waiting}, reverse=True):
        chargers = [mover for mover in waiting if mover.radius == radius]
        front += _into_contact(move, quarry, chargers, move.end_of(front[0]))
    for mover in waiting:
        if mover.key not in move.paths:
            host = min(front, key=lambda host: math.dist(move.end_of(host), mover.start))
            behind = step(move.end_of(host), mover.start, host.radius + mover.radius + HAIR)
            if not move.walk(mover, behind):
                return False
    return True


def _into_contact(
    move: Manoeuvre, quarry: ChargeTarget, chargers: Sequence[Mover], leader: Point
) -> list[Mover]:
    """Those with least Move to spare choose first, which sends the nearer ones round the sides."""
    nearest_mark: dict[Mover, tuple[float, Disc]] = {}
    pairs = quarry.in_reach(chargers)
    for gap, mover, mark in pairs:
        nearest_mark.setdefault(mover, (mover.allowance - gap, mark))
    marks = list(dict.fromkeys(mark for _, _, mark in pairs))
    failures = dict.fromkeys(_packed(move, marks, chargers[0].radius, leader), 0)
    able = sorted(nearest_mark, key=lambda mover: nearest_mark[mover][0])
    for mover in able:
        _take_a_berth(move, mover, failures)
    for mover in reversed(able):
        if mover.key not in move.paths:
            _go_straight_in(move, mover, nearest_mark[mover][1])
    return [mover for mover in able if mover.key in move.paths]


def _packed(move: Manoeuvre, marks: Sequence[Disc], radius: float, leader: Point) -> list[Point]:
    """Places in contact that do not overlap, shoulder to shoulder outward from the leader's."""
    if not marks:
        return []
    x, y, _ = min(marks, key=lambda mark: math.dist(mark[:2], leader) - mark[2])
    bearing = Point(x, y).bearing_to(leader)
    free = [
        berth
        for mark in marks
        for berth in berths(move.room, mark, radius, bearing)
        if move.walls.clear(berth, Point(mark[0], mark[1]))
    ]
    packed: list[Point] = []
    for berth in sorted(usable(move.room, free, radius), key=lambda at: math.dist(at, leader)):
        if all(math.dist(berth, other) >= 2 * radius for other in reversed(packed)):
            packed.append(berth)
    return packed


def _take_a_berth(move: Manoeuvre, mover: Mover, failures: dict[Point, int]) -> None:
    _, start, radius, allowance = mover
    for berth in sorted(failures, key=lambda berth: math.dist(berth, start))[:TRIES]:
        if math.dist(start, berth) > allowance:
            return
        if path := way_to(move.obstacles[radius], start, berth, allowance, EFFORT):
            del failures[berth]
            move.put(mover, path)
            return
        failures[berth] += 1
        if failures[berth] == FAILURES:
            del failures[berth]


def _go_straight_in(move: Manoeuvre, mover: Mover, mark: Disc) -> None:
    """A charger that can only just reach the enemy may do so between two unused places."""
    flush = step(Point(*mark[:2]), mover.start, mark[2] + mover.radius + HAIR)
    if path := move.into_contact(mover, (mover.start, flush), mark):
        move.put(mover, path)
