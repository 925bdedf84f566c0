"""Plans the moves that no player orders: a flight, and strays going back to their unit."""

import math
from collections.abc import Sequence
from typing import Literal

from engine.core.geometry import Direction, Point, within
from engine.core.measuring import LINK, gap, nearest
from engine.core.orders import Heading
from engine.core.sides import Side
from engine.core.state import State
from engine.core.units import Model, middle
from engine.movement.course import route
from engine.movement.difficult_ground import Going
from engine.movement.ground import Ground, disc
from engine.movement.manoeuvre import SHOULDER, Manoeuvre
from engine.movement.moving import try_move
from engine.movement.plan import (
    Gait,
    Mover,
    Plan,
    first_part,
    length,
    movers_of,
)
from engine.movement.routing import shortest_way

HEADWAY = 0.25
SLANTS: dict[Side, tuple[Direction, Direction]] = {
    "west": ("northwest", "southwest"),
    "east": ("northeast", "southeast"),
}


def plan_flight(
    state: State, models: Sequence[Model], edge: Side, gait: Gait
) -> Plan | Literal["escaped", "trapped"]:
    """A unit has escaped as soon as one of its bases can reach the edge. A flight is all a run."""
    gait = gait._replace(run=max(map(gait.allowance, models)))
    ground = Ground.around(state, models, max(map(gait.allowance, models)))
    if any(_gets_off(ground, edge, gait.flies, mover) for mover in movers_of(models, gait)):
        return "escaped"
    plan = _away(state, models, edge, gait)
    if not plan and gait.flies:  # with nowhere to land ahead, it may yet find a way round
        plan = _away(state, models, edge, gait._replace(flies=False))
    return plan or "trapped"


def _away(state: State, models: Sequence[Model], edge: Side, gait: Gait) -> Plan | None:
    if plan := try_move(state, models, Heading(edge), None, gait, evade=True):
        return plan
    # A trapped unit is lost, so it first tries to slip by on either side.
    start, toward_edge = middle(models), -1 if edge == "west" else 1
    for slant in SLANTS[edge]:
        plan = try_move(state, models, Heading(slant), None, gait, evade=True)
        if plan and (plan.centre.x - start.x) * toward_edge > HEADWAY:
            return plan
    return None


def _gets_off(ground: Ground, edge: Side, flies: bool, mover: Mover) -> bool:
    _, start, radius, allowance = mover
    x = radius if edge == "west" else ground.state.table.width - radius
    if not within(abs(start.x - x), allowance):
        return False
    obstacles = ground.obstacles(radius, flies=flies)
    return bool(shortest_way(obstacles, start, lambda here: Point(x, here.y), allowance))


def plan_regroup(state: State, strays: Sequence[Model], main: Sequence[Model], gait: Gait) -> Plan:
    """The main group stands. A stray that has nowhere better to go stands too."""
    if not strays:
        return Plan.along({})
    strays = sorted(strays, key=lambda stray: gap(stray, nearest(stray, main)))
    ground = Ground.around(state, strays, max(map(gait.allowance, strays)) + gait.keep_off)

    def rejoin(gait: Gait) -> Plan:
        movers = movers_of(strays, gait)
        move = Manoeuvre(ground, ground.room(gait.keep_off), movers, gait.flies)
        for mover in movers:
            move.stand(mover)
        hosts = [disc(model) for model in main]
        for stray, mover in zip(strays, movers, strict=True):
            host = nearest(stray, main)
            way = route(state, stray.at, host.at, stray.radius, gait.flies)
            aim = first_part(way, length(way) - host.radius - stray.radius - SHOULDER)[-1]
            # Best of all is any place that links it, if only to a stray that is back already.
            hosts.sort(key=lambda base: math.dist(base[:2], stray.at) - base[2])
            links = [(x, y, size + stray.radius + LINK) for x, y, size in hosts[:3]]
            if any(move.walk(mover, aim, near=link) for link in links):
                hosts.append((*move.end_of(mover), stray.radius))
            else:
                move.walk(mover, aim)
        return move.plan()

    going, plan = Going(state, strays, gait), rejoin(gait)
    return plan if going.entry(plan) is None else rejoin(going.slow)._replace(slowed=True)
