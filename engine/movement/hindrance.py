"""Why a move got nowhere, in the words of the rule that stopped it."""

import math
from collections.abc import Sequence

from engine.core.geometry import BEARINGS, Point, within
from engine.core.orders import Destination, Heading, Toward
from engine.core.prose import inches
from engine.core.state import State
from engine.core.units import Model
from engine.movement.course import Course, course_for
from engine.movement.ground import Ground, terrain
from engine.movement.plan import Gait

THERE = 0.1
PROBE = 0.5  # whatever is this near ahead of a model is what stops it


def why_stuck(state: State, models: Sequence[Model], to: Destination, gait: Gait) -> str:
    unit = f"Unit {models[0].unit}"
    ground = Ground.around(state, models, max(map(gait.allowance, models)) + gait.keep_off)
    course = course_for(ground, models, to, gait)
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
