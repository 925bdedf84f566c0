"""A tank's straight drive into contact. The tanks of one unit drive abreast."""

import math
from collections.abc import Iterator

from msgspec.structs import replace

from engine.battle.field import Field, may_be_near
from engine.battle.party import Foe, Party, discs_of
from engine.battle.straight_lines import Slide, is_free, stopping_places
from engine.core.geometry import within
from engine.core.measuring import CONTACT
from engine.core.placing import Plan

# Models that stand within so many degrees of each other are one line of approach.
SAME_LINE = 5
ROUNDING = 1e-3  # so that contact at exactly the end of its Move is not missed


def straight_drive(field: Field, tank: Party, foe: Foe, inches: float) -> Plan | str:
    """At the nearest model that it can reach, or else what stops it reaching the nearest."""
    aims = [
        (gap, model.at.bearing_to(disc.at))
        for model in tank.models
        for disc in discs_of(foe, model)
        if within(gap := disc.gap(model), inches + CONTACT)
    ]
    lines: dict[int, float] = {}
    for _, bearing in sorted(aims, key=lambda aim: aim[0]):
        lines.setdefault(round(bearing / SAME_LINE), bearing)
    near = [p for p in field.standing if p is not tank and may_be_near(tank, p, inches + CONTACT)]
    troubles = []
    for bearing in lines.values():
        drive = _drive(field, [Slide(model, bearing) for model in tank.models], near, foe, inches)
        if isinstance(drive, Plan):
            return drive
        troubles.append(drive)
    return troubles[0]


def _drive(
    field: Field, slides: list[Slide], near: list[Party], foe: Foe, inches: float
) -> Plan | str:
    state = field.state
    if isinstance(foe, Party):
        flush = min(slide.until_discs(foe.discs) for slide in slides)
        touches = min(slide.until_discs(foe.discs, CONTACT) for slide in slides)
    else:
        flush = min(slide.until_areas([foe.area]) for slide in slides)
        touches = flush - CONTACT
    farthest = min(flush, inches)
    for obstacle, away in _obstacles(field, slides, near, foe):
        if not within(touches, away + ROUNDING):
            return f"{obstacle} is in the way"
        farthest = min(farthest, away)

    friends = [party for party in near if party.side != foe.side]
    taken = [each for slide in slides for party in friends for each in slide.overlaps(party.discs)]
    for far in stopping_places(farthest, touches - ROUNDING, taken):
        moves = [(s.model, replace(s.model, place=s.after(far))) for s in slides]
        went = max(math.dist(start.at, end.at) for start, end in moves)
        bases = [disc for party in near for disc in party.discs]
        if (
            within(went, inches)
            and any(within(discs_of(foe, end)[0].gap(end), CONTACT) for _, end in moves)
            and all(is_free(state, end.at, end.radius, bases) for _, end in moves)
        ):
            return Plan.along({start.key: (start.at, end.at) for start, end in moves})
    on_a_friend = any(begins < farthest and ends > touches for begins, ends in taken)
    return "it would end on a friend" if on_a_friend else "it stops just short"


def _obstacles(
    field: Field, slides: list[Slide], near: list[Party], foe: Foe
) -> Iterator[tuple[str, float]]:
    """Each thing that could be in the way, and how far off it is. Friends are not."""
    table, blockade = field.state.table, field.state.blockade
    for slide in slides:
        for party in near:
            if party.side == foe.side and party is not foe:
                yield f"unit {party.id}", slide.until_discs(party.discs)
        if blockade and blockade is not foe:
            yield "the blockade", slide.until_areas([blockade.area])
        yield "lava", slide.until_areas(table.lava)
        yield "a wall", slide.until_areas(table.walls)
        yield "the table's edge", slide.until_edge(table.area)
