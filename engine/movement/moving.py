"""The order `move`: a player names where a unit should go, and this places the models."""

import math
from collections.abc import Sequence

from engine.core.geometry import BEARINGS, Point
from engine.core.orders import Destination, Formation, Heading, Toward
from engine.core.refusals import Illegal
from engine.core.state import State
from engine.core.units import Model, middle
from engine.movement.course import Course, course_for
from engine.movement.destinations import marks_of
from engine.movement.ground import Ground, terrain
from engine.movement.hindrance import why_stuck
from engine.movement.landing import nearer_landing
from engine.movement.manoeuvre import Manoeuvre, movers_of
from engine.movement.paths import HAIR, first_part
from engine.movement.plan import Gait, Plan
from engine.movement.reshaping import form_up, squeeze
from engine.movement.shifting import GIVE, STILL, Shifts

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
    raise Illegal(why_stuck(state, models, to, gait))


def try_move(
    state: State,
    models: Sequence[Model],
    to: Destination,
    formation: Formation | None,
    gait: Gait,
    *,
    evade: bool = False,
) -> Plan | None:
    movers = movers_of(models, gait)
    pace = min(mover.allowance for mover in movers)
    ground = Ground.around(state, models, max(w.allowance for w in movers) + gait.keep_off)
    move = Manoeuvre.begin(ground, movers, gait)
    if len(models) == 1:
        formation = None
    if isinstance(to, Heading) and to.inches is None and not formation:
        straight_on = Shifts(move).exactly(STILL.along(BEARINGS[to.direction], pace))
        if straight_on:
            return straight_on

    course = course_for(ground, models, to, gait, evade=evade)
    move.detour = course.detour
    if formation:
        land = terrain(state, max(mover.radius for mover in movers))
        plan = form_up(move, land, course, formation, state.units[models[0].unit].facing)
        plan = plan if plan and plan.inches >= SHUFFLE else None
    else:
        plan = _follow(state, move, course, middle(models), pace)
    plan = plan and plan._replace(short=_fell_short(course, middle(models), plan, pace))
    if gait.flies and isinstance(to, Toward):
        return nearer_landing(move, marks_of(state, models, to.target), plan, gait.keep_off) or plan
    return plan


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
    land = terrain(state, max(mover.radius for mover in move.movers))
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
