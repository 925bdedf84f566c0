"""Blasts and flames, which hit the bases that they touch. A blast falls from above."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from engine.battle.attack_profile import FLAME_LENGTH, AttackProfile, Throw
from engine.battle.damage.armour import dice_totals
from engine.battle.field import Field
from engine.battle.party import Foe, Party
from engine.core.geometry import Point, Rect, distance_to_segment, within
from engine.core.odds import Chances, gathered
from engine.core.scene import Burst, Cone
from engine.core.sight import OPEN, SEAL, Barriers
from engine.core.units import Model

Template = Burst | Cone
STAYS = 5
FLAME_WIDTH = 3
LICK = 0.5  # how far a flame is drawn into whatever stops it


def template_on(model: Model, attack: AttackProfile, aim: Point) -> Template | None:
    if attack.flame:
        bearing = model.at.bearing_to(aim)
        nozzle = model.at.along(bearing, model.radius)
        return Cone(nozzle, nozzle.along(bearing, FLAME_LENGTH), FLAME_WIDTH)
    return Burst(aim, attack.blast, "blast") if attack.blast else None


def as_drawn(template: Template, firer: Model, sight: Barriers) -> Template:
    """A flame that is stopped across its whole width is shown no longer than it goes."""
    if isinstance(template, Burst):
        return template
    bearing, share = template.start.bearing_to(template.end), 1.0
    while True:
        end = template.start.along(bearing, share * FLAME_LENGTH)
        back = end.along(bearing, -LICK)
        tips = (back.along(bearing + 90, share * FLAME_WIDTH * n / 8) for n in range(-4, 5))
        if share * FLAME_LENGTH <= LICK or any(sight.clear(firer.at, tip) for tip in tips):
            return template if share == 1 else Cone(template.start, end, share * FLAME_WIDTH)
        share -= LICK / FLAME_LENGTH


def drift_bearing(one: int, another: int) -> int:
    return 60 * (one - 1) + 10 * (another - 1)


def drifted(blast: Burst, bearing: float, inches: float) -> Burst:
    return Burst(blast.at.along(bearing, inches).rounded(), blast.radius, "blast")


def touched(template: Template, foe: Foe, firer: Model, sight: Barriers = OPEN) -> int:
    """How many of a unit's bases it touches. A flame burns only what its firer has a line to."""
    if not isinstance(foe, Party):
        if isinstance(template, Burst):
            return within(foe.area.distance(template.at), template.radius)
        return _touches_area(template, foe.area) and any(
            _touches_area(template, part.grown(SEAL))
            for part in sight.parts_in_view(firer.at, foe.area)
        )
    centre, reach = (
        (template.at, template.radius)
        if isinstance(template, Burst)
        else (template.start, math.hypot(FLAME_LENGTH, FLAME_WIDTH))
    )
    if not within(foe.ground.distance(centre), reach):
        return 0
    distance = _distance_to(template)
    return sum(
        isinstance(template, Burst) or (model.key != firer.key and sight.clear(firer.at, model.at))
        for model in foe.models
        if within(distance(model.at), model.radius)
    )


def caught(field: Field, template: Template, firer: Model) -> Iterator[tuple[Foe, int]]:
    """Friend and foe alike."""
    blockade = [field.state.blockade] if field.state.blockade else []
    everyone: list[Foe] = [*field.standing, *blockade]
    for foe in everyone:
        if bases := touched(template, foe, firer, field.sight):
            yield foe, bases


def blast_hits(blast: Burst, foe: Foe, firer: Model, stays: Throw) -> Chances:
    """The chances of each number of hits on a unit, over every way that a blast can drift."""
    strays = 1 - stays.chance
    cases = [(touched(blast, foe, firer), 1 - strays)]
    bearings = range(0, 360, 10)
    for rolled, chance in enumerate(dice_totals(2)):
        inches = max(rolled - firer.profile.bs, 0)
        if chance:
            hits = Counter(touched(drifted(blast, b, inches), foe, firer) for b in bearings)
            cases += [(n, strays * chance * ways / len(bearings)) for n, ways in hits.items()]
    return gathered(cases)


def _corners(cone: Cone) -> list[Point]:
    across = cone.start.bearing_to(cone.end) + 90
    return [cone.start, *(cone.end.along(across, side * cone.width / 2) for side in (-1, 1))]


def _edges(corners: Sequence[Point]) -> list[tuple[Point, Point]]:
    return list(pairwise([*corners, corners[0]]))


def _distance_to(template: Template) -> Callable[[Point], float]:
    if isinstance(template, Burst):
        return lambda point: math.dist(point, template.at) - template.radius
    edges = _edges(_corners(template))

    def distance(point: Point) -> float:
        turns = {(b.x - a.x) * (point.y - a.y) > (b.y - a.y) * (point.x - a.x) for a, b in edges}
        return 0 if len(turns) == 1 else min(distance_to_segment(point, *edge) for edge in edges)

    return distance


def _touches_area(cone: Cone, area: Rect) -> bool:
    corners, distance = _corners(cone), _distance_to(cone)
    return (
        any(area.crossed_by(*edge) for edge in _edges(corners))
        or within(distance(area.nearest(cone.start)), 0)
        or any(area.holds(corner) for corner in corners)
    )
