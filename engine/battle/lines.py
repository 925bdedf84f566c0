"""Whether any gun has range and a clear line, found without tracing every pair of models."""

import math
from collections.abc import Iterable, Sequence
from itertools import product

from engine.battle.field import Field
from engine.battle.party import Foe, Party
from engine.battle.straight_lines import barriers
from engine.core.geometry import EPSILON, Point, Rect, distance_to_segment, within
from engine.core.measuring import gap_to_area
from engine.core.units import Model

FEW = 5  # tracing a line to each of so few costs no more than looking for their shadow


def any_line(field: Field, party: Party, guns: Sequence[tuple[Model, float]], foe: Foe) -> bool:
    """Each gun is given with its range."""
    if not isinstance(foe, Party):
        return any(
            within(gap_to_area(model, foe.area), reach)
            and field.sight.clear(model.at, foe.area.nearest(model.at))
            for model, reach in guns
        )
    blocked, first_of_many = 0, foe.models[0] if len(foe.models) > FEW else None
    for model, reach in guns:
        if not within(foe.ground.distance(model.at) - model.radius, reach):
            continue
        for enemy in foe.models:
            if not within(math.dist(model.at, enemy.at) - model.radius - enemy.radius, reach):
                continue
            if field.sight.clear(model.at, enemy.at):
                return True
            blocked += 1
            if blocked == 1 and _shadowed(field, party, _corners(party.box), foe):
                return False
            if enemy is first_of_many and _shadowed(field, party, [model.at], foe):
                break
    return False


def _corners(box: Rect) -> set[Point]:
    return {Point(x, y) for x in (box.x0, box.x1) for y in (box.y0, box.y1)}


def _shadowed(field: Field, party: Party, eyes: Iterable[Point], foe: Party) -> bool:
    """Whether one thing blocks every line between corners, and so, being convex, all between."""
    lines = list(product(eyes, _corners(foe.box)))
    tanks = (m for p in field.standing if p.tank and p not in (party, foe) for m in p.models)
    return any(
        all(area.crossed_by(*line) for line in lines) for area in barriers(field.state)
    ) or any(
        all(distance_to_segment(tank.at, *line) < tank.radius - EPSILON for line in lines)
        for tank in tanks
    )
