"""Carries out a move order for either rule set: who goes first, where they end, and the report."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from engine.core.geometry import BEARINGS, Point, Rect, direction
from engine.core.orders import Destination, Heading, Spot, Travel
from engine.core.play import Play
from engine.core.prose import inches, listed
from engine.core.refusals import Illegal
from engine.core.scene import Kind, Roll, Trail
from engine.core.state import State
from engine.core.units import Model, Unit, middle
from engine.movement.course import marks_of, route, travel_distance
from engine.movement.moving import plan_move
from engine.movement.plan import Gait, Plan, length, trail


class Leg(NamedTuple):
    """One unit's part in a move."""

    unit: Unit  # as it stood before
    plan: Plan
    trail: Trail


def marchers(state: State, order: Travel) -> list[Unit]:
    """The units that an order moves, the foremost first.

    In a list such as `1-6`, destroyed units are passed over, and so are characters and
    passengers who go along with another unit of the list.
    """
    if order.to is None:
        raise Illegal(f"Say where to. For example: {order.verb} {order.units[0]} east 4")
    numbers = [n for n in order.units if n in state.units and state.units[n].models]
    named = [state.own(number) for number in numbers or order.units]
    units = [u for u in named if u.joined not in numbers and u.inside not in numbers]
    if len(units) == 1 or not all(unit.on_table for unit in units):
        return units
    parties = foremost_first(state, [state.party_models(unit) for unit in units], order.to)
    return [state.units[party[0].unit] for party in parties]


def carry(play: Play, unit: Unit, plan: Plan) -> Leg:
    """Put a unit and its characters where a plan ends, facing the way that they went."""
    models = play.state.party_models(unit)
    leg = Leg(unit, plan, trail(unit.id, models, plan))
    play.place(plan.ends)
    *_, last_corner, end = leg.trail.path * 2
    if last_corner != end:
        for member in play.state.party(unit):
            play.change(member.id, facing=round(last_corner.bearing_to(end), 1))
    return leg


def march(
    play: Play, order: Travel, units: Sequence[Unit], gait: Callable[[Unit], Gait]
) -> tuple[list[Leg], list[str]]:
    """Move units one after another. Returns those that moved, and why any others did not.

    `gait` is asked just before each unit moves. The order is refused if none gets anywhere.
    """
    assert order.to is not None
    legs, stuck = [], []
    for unit in units:
        pace = gait(unit)
        models = play.state.party_models(unit)
        try:
            plan = plan_move(play.state, models, order.to, order.formation, pace)
        except Illegal as refusal:
            stuck.append((unit, refusal))
        else:
            legs.append(carry(play, unit, plan))
    if not legs:
        raise stuck[0][1]
    return legs, [f"{unit.title} stays where it is. {refusal}" for unit, refusal in stuck]


def tell_march(
    play: Play,
    legs: Sequence[Leg],
    *,
    kind: Kind = "move",
    verb: str = "move",
    rolls: Iterable[Roll] = (),
    details: Iterable[str] = (),
) -> None:
    """One event, and so one picture, however many units moved."""

    def square(leg: Leg) -> str:
        return play.state.table.square_at(middle(play.state.units[leg.unit.id].models))

    if len(legs) == 1:
        (leg,), lines = legs, []
        headline, short = f"{leg.unit.title} {verb}s", ", as far as it can" * leg.plan.short
        outcome = f"{inches(leg.plan.inches)} to {square(leg)}{leg.plan.hindrance or short}"
    else:
        in_order = sorted(legs, key=lambda leg: leg.unit.id)
        headline = f"Units {listed(leg.unit.id for leg in in_order)} {verb}"
        outcome = f"up to {inches(max(leg.plan.inches for leg in legs))}"
        ends = (
            f"#{leg.unit.id} to {square(leg)}{' (slowed)' * leg.plan.slowed}" for leg in in_order
        )
        lines = [", ".join(ends) + "."]
    marks = [leg.trail for leg in legs]
    play.tell(kind, headline, outcome, rolls=rolls, marks=marks, details=[*lines, *details])


def foremost_first(
    state: State, parties: Sequence[Sequence[Model]], to: Destination
) -> list[Sequence[Model]]:
    """The order in which units that share an order move: the one with least far to go is first."""
    return sorted(parties, key=lambda party: round(_still_to_go(state, party, to), 2))


def _still_to_go(state: State, party: Sequence[Model], to: Destination) -> float:
    centre, radius = middle(party), min(model.radius for model in party)
    if isinstance(to, Heading):
        east, south = (round(part, 2) for part in direction(BEARINGS[to.direction]))
        if east and south:
            return -centre.x * east - centre.y * south
        x, y = state.table.width, state.table.depth
        edge = Rect(x * (east > 0), y * (south > 0), x * (east >= 0), y * (south >= 0))
        way = travel_distance(state, centre, edge, radius, through_blockade=True)
        return edge.distance(centre) if way is None else way
    if isinstance(to, Spot):
        goal = to.point
    elif any(model.unit == to.target for model in party):
        return 0  # its own move will be refused, but that need not stop the others
    else:
        marks = [Point(x, y) for x, y, _ in marks_of(state, party, to.target)]
        goal = min(marks, key=lambda mark: math.dist(mark, centre))
    path = route(state, centre, goal, radius)
    return length(path) + math.dist(path[-1], goal)
