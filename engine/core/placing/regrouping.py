"""The strays of a split unit make their way back to it."""

import math
from collections.abc import Sequence

from engine.core.measuring import LINK, gap, nearest
from engine.core.placing.course import route
from engine.core.placing.ground import Ground, disc
from engine.core.placing.linking import SHOULDER
from engine.core.placing.manoeuvre import Manoeuvre, walkers_of
from engine.core.placing.paths import first_part, length
from engine.core.placing.plan import Gait, Plan
from engine.core.state import State
from engine.core.units import Model


def plan_regroup(state: State, strays: Sequence[Model], main: Sequence[Model], gait: Gait) -> Plan:
    """The main group stands. A stray that has nowhere better to go stands too."""
    if not strays:
        return Plan.along({})
    strays = sorted(strays, key=lambda stray: gap(stray, nearest(stray, main)))
    ground = Ground.around(state, strays, max(map(gait.allowance, strays)) + gait.keep_off)
    move = Manoeuvre.begin(ground, walkers_of(strays, gait), gait)
    for walker in move.walkers:
        move.stand(walker)
    hosts = [disc(model) for model in main]
    for stray, walker in zip(strays, move.walkers, strict=True):
        host = nearest(stray, main)
        way = route(state, stray.at, host.at, stray.radius, gait.flies)
        wish = first_part(way, length(way) - host.radius - stray.radius - SHOULDER)[-1]
        # Best of all is any place that links it, though that be to a stray that is back already.
        hosts.sort(key=lambda base: math.dist(base[:2], stray.at) - base[2])
        links = [(x, y, size + stray.radius + LINK) for x, y, size in hosts[:3]]
        if any(move.walk(walker, wish, near=link) for link in links):
            hosts.append((*move.end_of(walker), stray.radius))
        else:
            move.walk(walker, wish)
    return move.plan()
