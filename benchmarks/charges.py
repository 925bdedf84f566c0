"""How many charges the referee refuses that a slow search, with no limit on its work, can make.

The positions are those of `benchmarks.movement`. The slow search tries every charger at 900 places
round every enemy. The rest of the unit follows it just as it follows the referee's leader.
"""

import argparse
import math
from collections.abc import Iterator, Sequence
from itertools import product

from benchmarks.movement import Call, battles, largest_armies
from engine.battle import charging
from engine.battle.field import Field
from engine.battle.party import target_for
from engine.core.geometry import Point, Rect
from engine.core.options import allowed
from engine.core.state import State
from engine.core.units import Model
from engine.movement.charging import ChargeAttempt, Chargers
from engine.movement.contact import ChargeTarget
from engine.movement.manoeuvre import ARMS_LENGTH, Manoeuvre, link_up
from engine.movement.plan import Disc, Mover, Path
from engine.movement.routing import way_to

GAPS = (0.008, 0.06, 0.12, 0.18, 0.242)
BEARINGS = range(0, 360, 2)
EFFORT = 2000

Target = Sequence[Model] | Rect


def charges_in_range(state: State) -> Iterator[tuple[Chargers, Target]]:
    field = Field(state)
    for party in field.standing:
        if party.side == state.side and allowed(charging.check_charger, field, party.id):
            for foe in field.foes_within(party, charging.REACH):
                if party.deeds.shot_at in (None, target_for(foe)):
                    yield charging.chargers_of(field, party), charging.goal_of(foe)


def possible(chargers: Chargers, target: Target) -> bool:
    movers = chargers.movers
    move = Manoeuvre(chargers.ground, chargers.room, movers, chargers.flies)
    move.start_again()
    places: dict[tuple[Disc, float], list[Point]] = {}
    for _, leader, mark in ChargeTarget(target, movers).in_reach(movers):
        _, start, radius, allowance = leader
        if (mark, radius) not in places:
            places[mark, radius] = free_places(move, mark, radius)
        for end in places[mark, radius]:
            path = way_to(move.obstacles[radius], start, end, allowance, EFFORT)
            if path and can_follow(move, leader, path):
                return True
    return False


def free_places(move: Manoeuvre, mark: Disc, radius: float) -> list[Point]:
    x, y, size = mark
    places = (Point(x, y).along(way, size + radius + gap) for gap, way in product(GAPS, BEARINGS))
    return [at for at in map(Point.rounded, places) if move.room.is_free(at, radius)]


def can_follow(move: Manoeuvre, leader: Mover, path: Path) -> bool:
    others = [mover for mover in move.movers if mover is not leader]
    if any(math.dist(path[-1], each.start) < leader.radius + each.radius for each in others):
        return False
    for mover in move.movers:
        move.put(mover, path if mover is leader else (mover.start,))
    follows = not move.began_together or not link_up(move, leader, ARMS_LENGTH)
    move.start_again()
    return follows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=4)
    seen, refused, missed = set(), 0, 0
    for job in battles(largest_armies(), parser.parse_args().games):
        if not isinstance(job, Call) or job.move:
            continue
        for chargers, target in charges_in_range(job.state):
            near = (*chargers.movers, *chargers.ground.friends, *chargers.ground.enemies)
            if (charge := (near, tuple(target))) not in seen:
                seen.add(charge)
                if not ChargeAttempt(chargers, target).possible:
                    refused += 1
                    missed += possible(chargers, target)
    print(f"{len(seen)} different charges in range, {refused} refused, {missed} of those possible")


if __name__ == "__main__":
    main()
