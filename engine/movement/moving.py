"""Plans a unit's move, says why one got nowhere, and tells whether a unit can move at all."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import product

from engine.core.geometry import BEARINGS, Point, within
from engine.core.orders import Destination, Formation, Heading, Spot, Toward
from engine.core.prose import inches
from engine.core.refusals import Illegal
from engine.core.state import State
from engine.core.units import Model
from engine.movement.course import Course, course_for, marks_of
from engine.movement.difficult_ground import Going
from engine.movement.ground import Ground, terrain
from engine.movement.manoeuvre import SHOULDER, Manoeuvre
from engine.movement.plan import (
    HAIR,
    Disc,
    Gait,
    Mover,
    Plan,
    first_part,
    movers_of,
    step,
)
from engine.movement.reshaping import GIVE, STILL, Shifts, flock, form_up, squeeze
from engine.movement.room import PITCH

SHUFFLE = 0.1  # a hindered move in which no model goes this far has got nowhere
ARRIVED = 0.25  # a hindered unit whose centre is this near to its destination has reached it

MARKS_TRIED = 8  # of the target's bases, the nearest

THERE = 0.1  # a unit that is this near to a place is there already
PROBE = 0.5  # whatever is this near ahead of a model is what stops it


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
    raise Illegal(_why_stuck(state, models, to, gait))


def try_move(
    state: State,
    models: Sequence[Model],
    to: Destination,
    formation: Formation | None,
    gait: Gait,
    *,
    evade: bool = False,
) -> Plan | None:
    """The plan for a move, or none if it gets nowhere."""
    find = partial(_find_move, models, to, formation, evade)
    going = Going(state, models, gait)
    if going.begins_slowed:
        return _as_slowed(find(state, going.slow))
    plan = find(state, gait)
    if not plan or (entry := going.entry(plan)) is None:
        return plan
    if plan.is_within(movers_of(models, going.slow)):
        return _as_slowed(plan)
    # Stopping at the edge, or going round, is no slower than open ground, and may get farther.
    if isinstance(to, Spot) and not plan.short and not going.is_difficult(to.point):
        round_it = find(going.skirting, gait)
        if round_it and not round_it.short and going.entry(round_it) is None:
            return round_it
    if entry - HAIR > min(map(going.slow.allowance, models)):
        at_the_edge = find(state, gait._replace(most=entry - HAIR))
        if at_the_edge and going.entry(at_the_edge) is None:
            return _as_slowed(at_the_edge)
    return _as_slowed(find(state, going.slow))


def _as_slowed(plan: Plan | None) -> Plan | None:
    return plan and plan._replace(slowed=True)


def _find_move(
    models: Sequence[Model],
    to: Destination,
    formation: Formation | None,
    evade: bool,
    state: State,
    gait: Gait,
) -> Plan | None:
    ground = Ground.around(state, models, max(map(gait.allowance, models)) + gait.keep_off)
    move = Manoeuvre(ground, ground.room(gait.keep_off), movers_of(models, gait), gait.flies)
    pace = move.pace
    if len(models) == 1:
        formation = None
    if isinstance(to, Heading) and to.inches is None and not formation:
        straight_on = Shifts(move).exactly(STILL.along(BEARINGS[to.direction], pace))
        if straight_on:
            return straight_on

    course = course_for(ground, models, to, gait, pace, evade=evade)
    move.detour = course.detour
    if formation:
        plan = form_up(move, course, formation, state.units[models[0].unit].facing)
        plan = plan if plan and plan.inches >= SHUFFLE else None
    else:
        plan = _follow(move, course)
    plan = plan and plan._replace(short=_fell_short(course, move.centre, plan, pace))
    if gait.flies and isinstance(to, Toward):
        return _nearer_landing(move, marks_of(state, models, to.target), plan, gait.keep_off)
    return plan


def _follow(move: Manoeuvre, course: Course) -> Plan | None:
    """Keep the unit's shape unless giving it up gains more ground than the shape is worth."""
    shifts, shift, centre = Shifts(move), course.shift(move.pace), move.centre
    if math.hypot(*shift) < HAIR / 4:
        return None
    if plan := shifts.exactly(shift):
        return plan if course.goal or plan.inches >= SHUFFLE else None
    if (plan := shifts.nearly(shift)) and plan.inches >= SHUFFLE:
        return plan
    reshaped, gained = squeeze(move, course), 0.0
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


def _nearer_landing(
    move: Manoeuvre, marks: Sequence[Disc], plan: Plan | None, keep_off: float
) -> Plan | None:
    """The plan, unless to land beside or behind the marks gains more than its shape is worth."""

    def miss(after: Plan | None) -> float:
        """How much farther from the marks than it need be: after a plan, or as it stands."""
        return min(
            math.dist(after.ends[key] if after else start, (x, y)) - radius - size - keep_off
            for key, start, radius, _ in move.movers
            for x, y, size in marks
        )

    away = miss(None)
    if away > move.pace:
        return plan  # This move is a stage on the way, and the way may lead round.
    best, to_beat = plan, min(away, miss(plan)) - GIVE
    for x, y, _ in sorted(marks, key=lambda mark: math.dist(mark[:2], move.centre))[:MARKS_TRIED]:
        if to_beat <= 0:
            break
        landing = flock(move, step(Point(x, y), move.centre, SHOULDER))  # the near side wins a tie
        if landing and (missed := miss(landing)) < to_beat:
            best, to_beat = landing._replace(short=missed > GIVE), missed - GIVE
    return best


def _why_stuck(state: State, models: Sequence[Model], to: Destination, gait: Gait) -> str:
    """Why a move got nowhere, in the words of the rule that stopped it."""
    unit = f"Unit {models[0].unit}"
    ground = Ground.around(state, models, max(map(gait.allowance, models)) + gait.keep_off)
    course = course_for(ground, models, to, gait, min(map(gait.allowance, models)))
    if course.goal and within(math.dist(course.origin, course.goal), THERE):
        there = "as near as a move can bring it" if isinstance(to, Toward) else "there"
        return f"{unit} is already {there}. Name another place."
    return f"{unit} gets nowhere that way. {_rule(ground, models, _bearing(course, to), gait)}"


def _bearing(course: Course, to: Destination) -> float:
    """The way that the unit tried to go."""
    shift = course.shift(PROBE)
    if math.hypot(*shift) > THERE:
        return Point(0, 0).bearing_to(shift)
    if isinstance(to, Heading):
        return BEARINGS[to.direction]
    return course.origin.bearing_to(course.goal or course.origin)


def _rule(ground: Ground, models: Sequence[Model], bearing: float, gait: Gait) -> str:
    if gait.flies:
        clear = f", {inches(gait.keep_off)} from every enemy" * (gait.keep_off > 0)
        return f"It flies, but must land together on free ground{clear}. Name another place."
    state, blockade = ground.state, ground.state.blockade
    ahead = [(model.at.along(bearing, PROBE), model.radius) for model in models]
    if blockade and any(blockade.area.overlaps(at, r + gait.keep_off) for at, r in ahead):
        return "The blockade stops both sides' moves until it is gone. Name a place on this side."
    if any(ground.near_the_enemy(at, radius + gait.keep_off) for at, radius in ahead):
        margin = f", and ends at least {inches(gait.keep_off)} from them" * (gait.keep_off > 0)
        return f"A move cannot pass through enemy bases{margin}. Name another direction."
    if not all(terrain(state, radius).allows(at) for at, radius in ahead):
        return "Every base stays on the table and clear of lava and walls. Name another direction."
    return "It may pass through its friends, but has no room to stop. Move them first."


def can_move(state: State, models: Sequence[Model], gait: Gait) -> bool:
    """Whether there is anywhere at all to go.

    There is if a model can stop somewhere else, and those too near the enemy can all get clear.
    `options` asks this of every unit, so it must be cheap.
    """
    gait = Going(state, models, gait).at_best
    pace = min(map(gait.allowance, models))
    if pace <= 0:
        return False
    if _steps_freely(state, models, gait, min(SHUFFLE, pace)):
        return True
    movers = movers_of(models, gait)
    ground = Ground.around(state, models, pace + gait.keep_off)
    too_near = [m for m in movers if ground.near_the_enemy(m.start, m.radius + gait.keep_off)]
    move = Manoeuvre(ground, ground.room(gait.keep_off), movers, gait.flies)
    if too_near:
        if all(_back_off(move, m, gait.keep_off) or move.walk(m, m.start) for m in too_near):
            return True
        move.start_again()
        # One that backed off may have taken the only place that was left for another.
        found = len(too_near) > 1 and all(move.walk(mover, mover.start) for mover in too_near)
    else:
        found = any(map(move.can_step_aside, movers))
    # A search can miss a tight spot that a straight step happens to hit.
    move.start_again()
    shifts = Shifts(move)
    return found or any(shifts.exactly(STILL.along(way, pace)) for way in range(0, 360, 30))


def _steps_freely(state: State, models: Sequence[Model], gait: Gait, stride: float) -> bool:
    """The usual case: nobody is too near the enemy, and somebody has room for a short step."""
    close_by = Ground.around(state, models, stride + gait.keep_off)
    if any(close_by.near_the_enemy(model.at, model.radius + gait.keep_off) for model in models):
        return False
    room = close_by.room(gait.keep_off)
    return any(
        room.is_free(model.at.along(way, stride), model.radius)
        for model in models
        for way in BEARINGS.values()
    )


def _back_off(move: Manoeuvre, mover: Mover, keep_off: float) -> bool:
    """A plain step straight back from the nearest enemy, which mostly spares a search."""
    _, start, radius, allowance = mover
    enemies = move.obstacles[radius].discs
    if not enemies:
        return False
    x, y, _ = min(
        enemies, key=lambda disc: math.hypot(disc[0] - start.x, disc[1] - start.y) - disc[2]
    )
    back = Point(x, y).bearing_to(start)
    strides = (min(keep_off + PITCH, allowance - HAIR), allowance - HAIR, allowance / 2)
    for stride, turn in product(strides, (0, -30, 30, -60, 60)):
        end = start.along(back + turn, stride)
        if move.room.is_free(end, radius) and (path := move.ending(mover, (start, end))):
            move.put(mover, path)
            return True
    return False
