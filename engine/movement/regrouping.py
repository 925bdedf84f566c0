"""The strays of a split unit make their way back to it."""

import math
from collections.abc import Sequence

from engine.core.measuring import LINK, gap, nearest
from engine.core.state import State
from engine.core.units import Model
from engine.movement.course import route
from engine.movement.ground import Ground, disc
from engine.movement.linking import SHOULDER
from engine.movement.manoeuvre import Manoeuvre, movers_of
from engine.movement.paths import first_part, length
from engine.movement.plan import Gait, Plan


def plan_regroup(state: State, strays: Sequence[Model], main: Sequence[Model], gait: Gait) -> Plan:
    """The main group stands. A stray that has nowhere better to go stands too."""
    if not strays:
        return Plan.along({})
    strays = sorted(strays, key=lambda stray: gap(stray, nearest(stray, main)))
    ground = Ground.around(state, strays, max(map(gait.allowance, strays)) + gait.keep_off)
    move = Manoeuvre.begin(ground, movers_of(strays, gait), gait)
    for mover in move.movers:
        move.stand(mover)
    hosts = [disc(model) for model in main]
    for stray, mover in zip(strays, move.movers, strict=True):
        host = nearest(stray, main)
        way = route(state, stray.at, host.at, stray.radius, gait.flies)
        wish = first_part(way, length(way) - host.radius - stray.radius - SHOULDER)[-1]
        # Best of all is any place that links it, though that be to a stray that is back already.
        hosts.sort(key=lambda base: math.dist(base[:2], stray.at) - base[2])
        links = [(x, y, size + stray.radius + LINK) for x, y, size in hosts[:3]]
        if any(move.walk(mover, wish, near=link) for link in links):
            hosts.append((*move.end_of(mover), stray.radius))
        else:
            move.walk(mover, wish)
    return move.plan()
