"""The ways in which a previewed order can be changed before it is confirmed."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from bot.views.focus import Placing
from engine import preview
from engine.core import orders as o
from engine.core.geometry import BEARINGS
from engine.core.notation import FORMATIONS
from engine.core.state import State


class Adjustment(NamedTuple):
    title: str
    variants: list[tuple[o.Order, str]]


def adjustments(state: State, order: o.Order) -> Iterator[Adjustment]:
    if isinstance(order, o.Travel) and isinstance(order.to, o.Heading):
        yield _distance(state, order, order.to)
    if isinstance(order, Placing) and _has_a_shape(state, order):
        yield _formation(order)
    if isinstance(order, o.Disembark) and not state.deploying:
        yield _way_out(order)
    if isinstance(order, o.Shunt):
        yield _aim(order)


def _distance(state: State, order: o.Move | o.Run | o.Advance, heading: o.Heading) -> Adjustment:
    most = math.ceil(preview.longest_move(state, state.units[order.units[0]]))
    lengths = [(None, "all the way"), *((float(n), f'{n}"') for n in range(1, most))]
    return Adjustment(
        "Distance",
        [(replace(order, to=replace(heading, inches=n)), label) for n, label in lengths],
    )


def _has_a_shape(state: State, order: Placing) -> bool:
    return any(len(state.party_models(state.units[unit])) > 1 for unit in o.units_of(order))


def _formation(order: Placing) -> Adjustment:
    shapes = [(None, "as it stands"), *((shape, shape) for shape in FORMATIONS)]
    return Adjustment(
        "Formation", [(replace(order, formation=shape), label) for shape, label in shapes]
    )


def _way_out(order: o.Disembark) -> Adjustment:
    ways = [(None, "forward"), *((o.Heading(way), way) for way in BEARINGS)]
    return Adjustment("Way out", [(replace(order, to=to), label) for to, label in ways])


def _aim(order: o.Shunt) -> Adjustment:
    aims = [
        (None, "toward the lava"),
        *((o.FlingAim(way), way) for way in BEARINGS),
        (o.FlingAim("none"), "do not fling"),
    ]
    return Adjustment("Aim", [(replace(order, aim=aim), label) for aim, label in aims])
