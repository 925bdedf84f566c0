"""Moves in straight lines that keep a unit's shape."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal

from engine.core.geometry import BEARINGS, EPSILON, Point, Rect, distance_to_segment
from engine.core.measuring import CONTACT
from engine.core.orders import Destination, Formation, Heading, Spot
from engine.core.placing.plan import Gait, Plan
from engine.core.refusals import Illegal
from engine.core.sides import Side
from engine.core.state import State
from engine.core.units import Model, ModelKey, middle


def _areas(state: State) -> list[Rect]:
    blockade = [state.blockade.area] if state.blockade else []
    return [*state.table.lava, *state.table.walls, *blockade]


def _others(state: State, models: Sequence[Model]) -> list[Model]:
    keys = {m.key for m in models}
    return [m for unit in state.on_table() for m in unit.models if m.key not in keys]


def _fits(state: State, model: Model, at: Point, others: Sequence[Model], off: float) -> bool:
    side, r = state.units[model.unit].side, model.radius
    blockade = state.blockade
    return (
        state.table.area.holds(at, r)
        and not any(area.overlaps(at, r) for area in _areas(state))
        and not (blockade and blockade.side != side and blockade.area.overlaps(at, r + off))
        and all(
            math.dist(at, o.at) + EPSILON >= r + o.radius + off * (state.units[o.unit].side != side)
            for o in others
        )
    )


def _shift(
    state: State, models: Sequence[Model], bearing: float, inches: float, gait: Gait
) -> Plan | None:
    side = state.units[models[0].unit].side
    others = _others(state, models)
    enemies = [o for o in others if state.units[o.unit].side != side]
    most = min(inches, *map(gait.allowance, models))
    for step in range(math.ceil(most * 10)):
        far = most - step / 10
        by = Point(0, 0).along(bearing, far)
        dx, dy = (math.trunc(round(v * 100, 4)) / 100 for v in by)
        ends = {m.key: Point(m.at.x + dx, m.at.y + dy).rounded() for m in models}
        if all(_fits(state, m, ends[m.key], others, gait.keep_off) for m in models) and (
            gait.flies or all(_clear(state, m, ends[m.key], enemies) for m in models)
        ):
            paths: dict[ModelKey, tuple[Point, ...]] = {m.key: (m.at, ends[m.key]) for m in models}
            return Plan(ends, paths, math.hypot(dx, dy), far < inches - EPSILON)
    return None


def _clear(state: State, m: Model, end: Point, enemies: Sequence[Model]) -> bool:
    r = m.radius
    return not any(
        Rect(a.x0 - r, a.y0 - r, a.x1 + r, a.y1 + r).crossed_by(m.at, end) for a in _areas(state)
    ) and all(distance_to_segment(e.at, m.at, end) + EPSILON >= r + e.radius for e in enemies)


def _stay(models: Sequence[Model]) -> Plan:
    return Plan({m.key: m.at for m in models}, {m.key: (m.at,) for m in models}, 0, False)


def _aim(state: State, start: Point, to: Destination) -> tuple[float, float]:
    if isinstance(to, Heading):
        return BEARINGS[to.direction], to.inches or math.inf
    if isinstance(to, Spot):
        point = to.point
        if not state.table.area.holds(point) or any(a.holds(point) for a in _areas(state)):
            raise Illegal(f"{to} is not on solid ground. Name a place that is.")
    elif to.target == "blockade":
        if not state.blockade:
            raise Illegal("There is no blockade.")
        point = state.blockade.area.nearest(start)
    else:
        point = state.unit(to.target).centre
    return start.bearing_to(point), math.dist(start, point)


def plan_move(
    state: State,
    models: Sequence[Model],
    to: Destination,
    formation: Formation | None,
    gait: Gait,
) -> Plan:
    bearing, inches = _aim(state, middle(models), to)
    if not (plan := _shift(state, models, bearing, inches, gait)):
        raise Illegal(f"Unit {models[0].unit} has no room that way. Name another place.")
    return plan._replace(short=plan.short and inches < math.inf)


def can_move(state: State, models: Sequence[Model], gait: Gait) -> bool:
    return all(gait.allowance(model) > 0 for model in models)


def plan_charge(
    state: State, models: Sequence[Model], target: Sequence[Model] | Rect, gait: Gait
) -> Plan:
    marks = (
        [(m, target.nearest(m.at), 0.0) for m in models]
        if isinstance(target, Rect)
        else [(m, e.at, e.radius) for m in models for e in target]
    )
    away, bearing = min(
        (math.dist(m.at, at) - m.radius - r, m.at.bearing_to(at)) for m, at, r in marks
    )
    if away <= CONTACT + EPSILON:
        return _stay(models)
    plan = _shift(state, models, bearing, away - 0.03, gait._replace(keep_off=0))
    if not plan or away - plan.inches > CONTACT - 0.01:
        raise Illegal(f"Unit {models[0].unit} cannot reach contact. Move closer first.")
    return plan._replace(short=False)


def can_charge(
    state: State, models: Sequence[Model], target: Sequence[Model] | Rect, gait: Gait
) -> bool:
    try:
        plan_charge(state, models, target, gait)
    except Illegal:
        return False
    return True


def plan_regroup(state: State, strays: Sequence[Model], main: Sequence[Model], gait: Gait) -> Plan:
    bearing, inches = _aim(state, middle(strays), Spot(main[0].at))
    return _shift(state, strays, bearing, inches, gait) or _stay(strays)


def plan_flight(
    state: State, models: Sequence[Model], edge: Side, inches: float
) -> Plan | Literal["escaped", "trapped"]:
    line = 0 if edge == "west" else state.table.width
    if min(abs(m.at.x - line) - m.radius for m in models) <= inches:
        return "escaped"
    return _shift(state, models, BEARINGS[edge], inches, Gait(inches, 1)) or "trapped"


def _spots(near: Point, far: float) -> Iterator[Point]:
    yield near.rounded()
    for ring in range(1, int(far * 2)):
        for turn in range(ring * 6):
            yield near.along(60 * turn / ring, ring / 2).rounded()


def _gather(
    state: State, models: Sequence[Model], at: Point, zone: Rect, far: float, off: float = 0
) -> dict[ModelKey, Point]:
    others, places = _others(state, models), {}
    for m in models:
        near = [o for o in others if math.dist(o.at, at) < far + 5]
        for spot in _spots(at, far):
            if zone.holds(spot, m.radius) and _fits(state, m, spot, near, off):
                places[m.key] = spot
                others.append(Model(m.unit, m.number, m.profile, m.wounds, spot))
                break
    return places


def plan_disembark(
    state: State,
    models: Sequence[Model],
    transport: Model,
    to: Destination | None,
    gait: Gait,
    *,
    must_fit: bool,
) -> dict[ModelKey, Point]:
    far = transport.radius + 2.5
    places = _gather(state, models, transport.at, state.table.area, far, gait.keep_off)
    if must_fit and len(places) < len(models):
        raise Illegal("There is no room to get out. Move the transport first.")
    return places


def nearest_free_ground(state: State, model: Model, near: Point) -> Point | None:
    return _gather(state, [model], near, state.table.area, 20).get(model.key)


def plan_deploy(
    state: State, models: Sequence[Model], side: Side, at: Point, formation: Formation | None
) -> dict[ModelKey, Point]:
    zone = state.table.zone(side)
    if not zone.holds(at):
        raise Illegal(f"Your zone is {state.table.squares_of(zone)}. Name a square in it.")
    places = _gather(state, models, at, zone, 10)
    if len(places) < len(models):
        raise Illegal("There is no room there. Name another square.")
    return places


def plan_army(
    state: State, parties: Sequence[Sequence[Model]], side: Side
) -> dict[ModelKey, Point]:
    from engine.core.dice import SeededDice
    from engine.core.play import Play

    play, zone = Play(state, SeededDice(0)), state.table.zone(side)
    places: dict[ModelKey, Point] = {}
    for index, party in enumerate(parties):
        at = Point(zone.centre.x, zone.y0 + (zone.y1 - zone.y0) * (index + 0.5) / len(parties))
        places |= plan_deploy(play.state, party, side, at, None)
        play.place(places)
    return places


def foremost_first(
    state: State, parties: Sequence[Sequence[Model]], to: Destination
) -> list[Sequence[Model]]:
    if isinstance(to, Heading):
        way = Point(0, 0).along(BEARINGS[to.direction], 1)
        return sorted(parties, key=lambda p: -middle(p).x * way.x - middle(p).y * way.y)
    return sorted(parties, key=lambda party: _aim(state, middle(party), to)[1])


def travel_distance(
    state: State, start: Point, goal: Rect, radius: float, *, through_blockade: bool
) -> float | None:
    return max(goal.distance(start) - radius, 0)
