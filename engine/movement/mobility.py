"""Whether a unit can move at all. `options` asks this of every unit, so it must be cheap."""

import math
from collections.abc import Sequence
from itertools import product

from engine.core.geometry import BEARINGS, Point
from engine.core.state import State
from engine.core.units import Model
from engine.movement.ground import Ground
from engine.movement.manoeuvre import Manoeuvre, Mover, movers_of
from engine.movement.moving import SHUFFLE
from engine.movement.paths import HAIR
from engine.movement.plan import Gait
from engine.movement.room import PITCH
from engine.movement.shifting import STILL, Shifts


def can_move(state: State, models: Sequence[Model], gait: Gait) -> bool:
    """Whether there is anywhere at all to go.

    There is if a model can stop somewhere else, and those too near the enemy can all get clear.
    """
    pace = min(map(gait.allowance, models))
    if pace <= 0:
        return False
    if _steps_freely(state, models, gait, min(SHUFFLE, pace)):
        return True
    movers = movers_of(models, gait)
    ground = Ground.around(state, models, pace + gait.keep_off)
    too_near = [w for w in movers if ground.near_the_enemy(w.start, w.radius + gait.keep_off)]
    move = Manoeuvre.begin(ground, movers, gait)
    if too_near:
        if all(_back_off(move, w, gait.keep_off) or move.walk(w, w.start) for w in too_near):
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
    if close_by.hostile and any(
        close_by.near_the_enemy(model.at, model.radius + gait.keep_off) for model in models
    ):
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
    for inches, turn in product(strides, (0, -30, 30, -60, 60)):
        end = start.along(back + turn, inches)
        if move.room.is_free(end, radius) and (path := move.ending(mover, (start, end))):
            move.put(mover, path)
            return True
    return False
