"""The order `move`: a player names where a unit should go, and this places the models."""

import math
from collections.abc import Sequence

from engine.core.geometry import BEARINGS, Point, Rect, within
from engine.core.orders import Destination, Formation, Heading, Spot, Toward
from engine.core.placing.course import Course, course_for, route, travel_distance
from engine.core.placing.destinations import marks_of
from engine.core.placing.ground import Ground, terrain
from engine.core.placing.manoeuvre import Manoeuvre, walkers_of
from engine.core.placing.paths import HAIR, first_part, length
from engine.core.placing.plan import Gait, Plan
from engine.core.placing.reshaping import form_up, squeeze
from engine.core.placing.shifting import GIVE, STILL, Shifts
from engine.core.prose import inches
from engine.core.refusals import Illegal
from engine.core.state import State
from engine.core.units import Model, middle

SHUFFLE = 0.1  # a hindered move in which no model goes this far has got nowhere
ARRIVED = 0.25  # a hindered unit whose centre is this near to its destination has reached it


def plan_move(
    state: State,
    models: Sequence[Model],
    to: Destination,
    formation: Formation | None,
    gait: Gait,
) -> Plan:
    """Move a unit with its characters. Raises Illegal for a bad destination, or no headway."""
    if plan := try_move(state, models, to, formation, gait):
        return plan
    raise Illegal(_why_not(state, models, to, gait))


def try_move(
    state: State,
    models: Sequence[Model],
    to: Destination,
    formation: Formation | None,
    gait: Gait,
    *,
    evade: bool = False,
) -> Plan | None:
    walkers = walkers_of(models, gait)
    pace = min(walker.allowance for walker in walkers)
    ground = Ground.around(state, models, max(w.allowance for w in walkers) + gait.keep_off)
    move = Manoeuvre.begin(ground, walkers, gait)
    if len(models) == 1:
        formation = None
    if isinstance(to, Heading) and to.inches is None and not formation:
        straight_on = Shifts(move).exactly(STILL.along(BEARINGS[to.direction], pace))
        if straight_on:
            return straight_on

    course = course_for(ground, models, to, gait, evade=evade)
    if formation:
        land = terrain(state, max(walker.radius for walker in walkers))
        plan = form_up(move, land, course, formation, state.units[models[0].unit].facing)
        plan = plan if plan and plan.inches >= SHUFFLE else None
    else:
        plan = _follow(state, move, course, middle(models), pace)
    return plan and plan._replace(short=_fell_short(course, middle(models), plan, pace))


def can_move(state: State, models: Sequence[Model], gait: Gait) -> bool:
    """Whether there is anywhere at all to go.

    There is if a model can stop somewhere else, and those too near the enemy can all get clear.
    """
    walkers = walkers_of(models, gait)
    pace = min(walker.allowance for walker in walkers)
    if pace <= 0:
        return False
    stride = min(SHUFFLE, pace)
    close_by = Ground.around(state, models, stride + gait.keep_off)
    too_near = [w for w in walkers if close_by.near_the_enemy(w.start, w.radius + gait.keep_off)]
    if not too_near:
        room = close_by.room(gait.keep_off)
        for _, start, radius, _ in walkers:
            if any(room.is_free(start.along(way, stride), radius) for way in BEARINGS.values()):
                return True
    move = Manoeuvre.begin(Ground.around(state, models, pace + gait.keep_off), walkers, gait)
    if too_near:
        return all(move.walk(walker, walker.start) for walker in too_near)
    return any(map(move.can_step_aside, walkers))


def foremost_first(
    state: State, parties: Sequence[Sequence[Model]], to: Destination
) -> list[Sequence[Model]]:
    """The order in which units that share an order move: the one with least far to go is first."""
    if len(parties) < 2:
        return list(parties)
    return sorted(parties, key=lambda party: round(_still_to_go(state, party, to), 2))


def _follow(
    state: State, move: Manoeuvre, course: Course, centre: Point, pace: float
) -> Plan | None:
    """Keep the unit's shape unless giving it up gains more ground than the shape is worth."""
    shifts, shift = Shifts(move), course.shift(pace)
    if math.hypot(*shift) < HAIR / 4:
        return None
    if plan := shifts.exactly(shift):
        return plan if course.goal or plan.inches >= SHUFFLE else None
    if (plan := shifts.nearly(shift)) and plan.inches >= SHUFFLE:
        return plan
    land = terrain(state, max(walker.radius for walker in move.walkers))
    reshaped = squeeze(move, land, course)
    gained = 0.0
    if reshaped and reshaped.inches >= SHUFFLE:
        aim = Point(centre.x + shift.x, centre.y + shift.y)
        gained = math.dist(centre, aim) - math.dist(reshaped.centre, aim)
    move.start_again()
    return shifts.at_least(shift, gained - GIVE) or (reshaped if gained > HAIR else None)


def _fell_short(course: Course, centre: Point, plan: Plan, pace: float) -> bool:
    if course.goal is None:
        return False
    if math.dist(first_part(course.route, pace)[-1], course.goal) > HAIR:
        return True
    end = plan.centre
    reached = Point(course.origin.x + end.x - centre.x, course.origin.y + end.y - centre.y)
    return math.dist(reached, course.goal) > ARRIVED


def _still_to_go(state: State, party: Sequence[Model], to: Destination) -> float:
    centre, radius = middle(party), min(model.radius for model in party)
    if isinstance(to, Heading):
        east, south = STILL.along(BEARINGS[to.direction], 1).rounded()
        if east and south:
            return -centre.x * east - centre.y * south
        x, y = state.table.width, state.table.depth
        edge = Rect(x * (east > 0), y * (south > 0), x * (east >= 0), y * (south >= 0))
        way = travel_distance(state, centre, edge, radius, through_blockade=True)
        return edge.distance(centre) if way is None else way
    if isinstance(to, Spot):
        goal = to.point
    else:
        marks = [Point(x, y) for x, y, _ in marks_of(state, party, to.target)]
        goal = min(marks, key=lambda mark: math.dist(mark, centre))
    path = route(state, centre, goal, radius)
    return length(path) + math.dist(path[-1], goal)


def _why_not(state: State, models: Sequence[Model], to: Destination, gait: Gait) -> str:
    unit = f"Unit {models[0].unit}"
    pace = min(map(gait.allowance, models))
    ground = Ground.around(state, models, pace + gait.keep_off)
    course = course_for(ground, models, to, gait)
    if course.goal and within(math.dist(course.origin, course.goal), SHUFFLE):
        there = "as near to it as a move can bring it" if isinstance(to, Toward) else "there"
        return f"{unit} is already {there}. Name another place."
    return f"{unit} gets nowhere that way: {_hindrance(ground, models, course, gait)}. " + (
        "Name another place or direction."
    )


def _hindrance(ground: Ground, models: Sequence[Model], course: Course, gait: Gait) -> str:
    """The rule that most likely stops the unit: that of the nearest thing around it."""
    state = ground.state
    margin = f", and a move ends at least {inches(gait.keep_off)} from it" if gait.keep_off else ""

    def from_area(area: Rect) -> float:
        return min(area.distance(model.at) - model.radius for model in models)

    if state.blockade and from_area(state.blockade.area) < gait.keep_off + GIVE:
        return "the blockade stops both sides' moves"
    if any(
        math.dist(model.at, (x, y)) - model.radius - radius < gait.keep_off + GIVE
        for x, y, radius in ground.enemies
        for model in models
    ):
        return f"the enemy bars the way{margin}"
    if length(course.route) > GIVE and ground.friends:
        return "there is no room for it among its friends"
    return "every base must stay on the table, and clear of lava and walls"
