"""Blasts and flames, which hit the bases that they touch. A blast falls from above."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.battle.attack_profile import FLAME_LENGTH, AttackProfile, Throw
from engine.battle.damage.armour import dice_totals
from engine.battle.field import Field
from engine.battle.party import Foe, Party
from engine.core.geometry import EPSILON, Point, Rect, box_of, direction, within
from engine.core.odds import Chances
from engine.core.scene import Burst, Cone
from engine.core.sight import OPEN, SEAL, Barriers
from engine.core.units import Model
from engine.movement.ground import overlap

Template = Burst | Cone
STAYS = 5
FLAME_WIDTH = 3
FLAME_REACH = math.hypot(FLAME_LENGTH, FLAME_WIDTH)
LICK = 0.5  # how far a flame is drawn into whatever stops it
DRIFTS = np.array([direction(bearing) for bearing in range(0, 360, 10)]).T  # east, and south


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
    return int(touched_by_each([template], [foe], firer, sight)[0])


def touched_by_each(
    templates: Sequence[Template], foes: Sequence[Foe], firer: Model, sight: Barriers
) -> NDArray[np.intp]:
    """As `touched`, in all these units, for each way of laying one weapon's template."""
    parties = [foe for foe in foes if isinstance(foe, Party)]
    models = [model for party in parties for model in party.models]
    bases = np.array([(d.x, d.y, d.radius) for party in parties for d in party.discs]).reshape(
        -1, 3
    )
    under = _distances(templates, bases[:, 0], bases[:, 1]) <= bases[:, 2] + EPSILON
    if isinstance(templates[0], Cone):
        for each in np.flatnonzero(under.any(0)).tolist():
            if models[each].key == firer.key or not sight.clear(firer.at, models[each].at):
                under[:, each] = False
    counts: NDArray[np.intp] = under.sum(1)
    for foe in foes:
        if not isinstance(foe, Party):
            counts += [_touches_blockade(each, foe.area, firer, sight) for each in templates]
    return counts


def within_reach(field: Field, templates: Sequence[Template]) -> list[Foe]:
    """Friend and foe, all that any of them touches, and some that is only near."""
    box = box_of(
        (*each.at, each.radius) if isinstance(each, Burst) else (*each.start, FLAME_REACH)
        for each in templates
    )
    blockade = [field.state.blockade] if field.state.blockade else []
    near: list[Foe] = [party for party in field.standing if overlap(party.ground, box, 1)]
    return near + [each for each in blockade if overlap(each.area, box, 1)]


def _touches_blockade(template: Template, area: Rect, firer: Model, sight: Barriers) -> bool:
    if isinstance(template, Burst):
        return within(area.distance(template.at), template.radius)
    return _touches_area(template, area) and any(
        _touches_area(template, part.grown(SEAL)) for part in sight.parts_in_view(firer.at, area)
    )


def caught(field: Field, template: Template, firer: Model) -> Iterator[tuple[Foe, int]]:
    """Friend and foe alike."""
    for foe in within_reach(field, [template]):
        if bases := touched(template, foe, firer, field.sight):
            yield foe, bases


def blast_hits(blast: Burst, foe: Foe, firer: Model, stays: Throw) -> Chances:
    """The chances of each number of hits on a unit, over every way that a blast can drift."""
    inches = np.maximum(np.arange(len(dice_totals(2))) - firer.profile.bs, 0)[:, None]
    xs, ys = (
        np.append(start, np.floor((start + inches * way) * 100 + 0.5) / 100)[:, None]
        for start, way in zip(blast.at, DRIFTS, strict=True)
    )
    if isinstance(foe, Party):
        x, y, radius = np.array([(disc.x, disc.y, disc.radius) for disc in foe.discs]).T
    else:
        x, y, radius = xs.clip(*foe.area[::2]), ys.clip(*foe.area[1::2]), 0
    hits = (np.sqrt((xs - x) ** 2 + (ys - y) ** 2) - blast.radius <= radius + EPSILON).sum(1)
    drifts = np.repeat(dice_totals(2), len(DRIFTS[0])) * (1 - stays.chance) / len(DRIFTS[0])
    return tuple(np.trim_zeros(np.bincount(hits, np.append(stays.chance, drifts)), "b").tolist())


def _corners(cone: Cone) -> list[Point]:
    across = cone.start.bearing_to(cone.end) + 90
    return [cone.start, *(cone.end.along(across, side * cone.width / 2) for side in (-1, 1))]


def _edges(corners: Sequence[Point]) -> list[tuple[Point, Point]]:
    return list(pairwise([*corners, corners[0]]))


def _distances(templates: Sequence[Template], xs: ArrayLike, ys: ArrayLike) -> NDArray[np.float64]:
    """A row for each template, all of one kind, and a column for each point: 0 or less inside."""
    if bursts := [(*each.at, each.radius) for each in templates if isinstance(each, Burst)]:
        x, y, radius = np.array(bursts).T[:, :, None]
        return np.asarray(np.sqrt((xs - x) ** 2 + (ys - y) ** 2) - radius)
    cones = [(*each.start, *each.end) for each in templates if isinstance(each, Cone)]
    x, y, end_x, end_y = np.array(cones).T[:, :, None]
    east, south, half = (end_x - x) / FLAME_LENGTH, (end_y - y) / FLAME_LENGTH, FLAME_WIDTH / 2
    ahead, aside = (xs - x) * east + (ys - y) * south, abs((xs - x) * south - (ys - y) * east)
    share = ((ahead * FLAME_LENGTH + aside * half) / (FLAME_LENGTH**2 + half**2)).clip(0, 1)
    to_side = (ahead - share * FLAME_LENGTH) ** 2 + (aside - share * half) ** 2
    to_end = (ahead - FLAME_LENGTH) ** 2 + np.maximum(aside - half, 0) ** 2
    inside = (ahead <= FLAME_LENGTH) & (aside * FLAME_LENGTH <= ahead * half)
    return np.where(inside, 0, np.sqrt(np.minimum(to_side, to_end)))


def _touches_area(cone: Cone, area: Rect) -> bool:
    corners = _corners(cone)
    return (
        any(area.crossed_by(*edge) for edge in _edges(corners))
        or within(_distances([cone], *area.nearest(cone.start)).item(), 0)
        or any(area.holds(corner) for corner in corners)
    )
