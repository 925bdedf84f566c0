"""Whether any gun has range and a clear line, found without tracing every pair of models."""

import math
from collections.abc import Iterable
from itertools import product, starmap

from engine.battle.field import Field
from engine.battle.party import Disc, Foe, Party, discs_of
from engine.core.geometry import EPSILON, Point, within
from engine.core.measuring import gap_to_area, in_the_way
from engine.core.sight import Blocker, Seam, Tank
from engine.core.units import Model

CORNERS = 4
FEW = 5  # tracing a line to each of so few costs no more than looking for their shadow


def in_view(field: Field, model: Model, foe: Foe) -> list[Disc]:
    """What a model can aim at, nearest first: bases, or the nearest seen point of the blockade."""
    if isinstance(foe, Party):
        return [disc for disc in discs_of(foe, model) if field.sight.clear(model.at, disc.at)]
    point = field.sight.nearest_in_view(model.at, foe.area)
    return [Disc(point, 0)] if point else []


def why_no_line(field: Field, guns: Iterable[tuple[Model, float]], foe: Foe) -> str:
    """Whatever hides from the guns all that they have the range for."""
    lines = []
    for model, reach in guns:
        if isinstance(foe, Party):
            discs = foe.discs
        else:
            parts = field.sight.parts_facing(model.at, foe.area)
            points = (point for part in parts for point in (part.nearest(model.at), part.centre))
            discs = [Disc(point, 0) for point in points]
        lines += [(model.at, disc.at) for disc in discs if within(disc.gap(model), reach)]
    return in_the_way(field.state, field.sight, lines)


def any_line(field: Field, party: Party, guns: Iterable[tuple[Model, float]], foe: Foe) -> bool:
    """Each gun is given with its range."""
    if not isinstance(foe, Party):
        return any(
            within(gap_to_area(model, foe.area), reach)
            and any(within(disc.gap(model), reach) for disc in in_view(field, model, foe))
            for model, reach in guns
        )
    tried: set[Blocker] = set()
    sight, discs = field.sight, foe.discs
    for model, reach in guns:
        eye, far = model.at, reach + model.radius + EPSILON
        if foe.ground.distance(eye) > far:
            continue
        last = None
        for disc in discs:
            if math.dist(eye, disc.at) - disc.radius > far:
                continue
            if last and last.crossed_by(eye, disc.at):  # what hid one enemy mostly hides the next
                continue
            if not (last := sight.blocker(eye, disc.at)):
                return True
            if last not in tried and _hides(last, _corners(party), party, foe):
                return False
            tried.add(last)
            if len(discs) > FEW and _hides(last, [eye], party, foe):
                break
    return False


def _corners(party: Party) -> list[Point]:
    """Points that enclose its models' centres. A few models are their own."""
    if len(party.discs) <= CORNERS:
        return [disc.at for disc in party.discs]
    x0, y0, x1, y1 = party.ground.grown(-min([disc.radius for disc in party.discs]))
    return [Point(x0, y0), Point(x1, y1), Point(x0, y1), Point(x1, y0)]


def _hides(blocker: Blocker, eyes: Iterable[Point], party: Party, foe: Party) -> bool:
    """Whether it blocks every line between corners, and so, being convex, all between them."""
    if isinstance(blocker, Seam):
        return False
    if isinstance(blocker, Tank) and any(
        disc.at == blocker.at for each in (party, foe) if each.tank for disc in each.discs
    ):
        return False  # it blocks no line that begins or ends at itself
    return all(starmap(blocker.crossed_by, product(eyes, _corners(foe))))
