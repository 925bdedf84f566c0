"""What must be true after every order, checked from the two positions alone."""

import math
from collections.abc import Iterator

from engine.battle.movement import Run
from engine.core import orders as o
from engine.core.geometry import EPSILON, within
from engine.core.measuring import together
from engine.core.special_rules import FLIES
from engine.core.state import State
from engine.core.units import Model
from engine.movement.difficult_ground import can_be_slowed
from engine.movement.plan import Gait, slowed_to
from engine.runner import Step


def broken(step: Step) -> Iterator[str]:
    before, after = step.before, step.after
    moved: list[tuple[Model, Model]] = []
    for number, unit in after.units.items():
        if unit.models is before.units[number].models:
            continue
        were = {model.number: model for model in before.units[number].models}
        for model in unit.models:
            was = were.get(model.number)
            if was is None or not 0 < model.wounds <= was.wounds:
                yield f"model {model.key} has {model.wounds} wounds, which it cannot have"
            elif model.place and model.place != was.place:
                moved.append((was, model))
    if moved:
        yield from _misplaced(after, [model for _, model in moved])
    if isinstance(step.order, o.Travel):
        yield from _too_far(step, moved)
        yield from _scattered(before, after, step.order)


def _misplaced(state: State, models: list[Model]) -> Iterator[str]:
    table = state.table
    barred = state.impassable
    bases = [(m, m.at, m.radius) for unit in state.on_table() for m in unit.models]
    for model in models:
        at, radius = model.at, model.radius
        if not table.area.holds(at, radius) or any(area.overlaps(at, radius) for area in barred):
            yield f"model {model.key} at {at.x:g},{at.y:g} is not on solid ground"
        for another, there, size in bases:
            if math.dist(at, there) < radius + size - EPSILON and another is not model:
                yield f"models {model.key} and {another.key} overlap"


def _too_far(step: Step, moved: list[tuple[Model, Model]]) -> Iterator[str]:
    """In a straight line. A run is allowed the highest die that the order rolled."""
    run = max((face for _, face in step.drawn), default=0)
    for was, model in moved:
        allowed = run if isinstance(step.order, Run) else run + model.profile.move
        if isinstance(step.order, o.Move) and _wades(step.before, was, model):
            allowed = slowed_to(allowed)
        if not within(inches := math.dist(was.at, model.at), allowed):
            yield f'model {model.key} went {inches:.2f}", and may go {allowed:g}"'


def _wades(state: State, was: Model, model: Model) -> bool:
    """Whether it began or ended in difficult ground that slows its unit."""
    if not any(area.holds(at) for area in state.table.difficult for at in (was.at, model.at)):
        return False
    unit = state.units[was.unit]
    party = state.party(state.units[unit.joined or unit.id])
    gait = Gait(flies=all(member.has(FLIES) for member in party))
    return can_be_slowed([each for member in party for each in member.models], gait)


def _scattered(before: State, after: State, order: o.Travel) -> Iterator[str]:
    for number in order.units:
        was, now = (state.party_models(state.units[number]) for state in (before, after))
        if after.units[number].on_table and not together(now) and together(was):
            yield f"unit {number} is no longer together"
