"""A tank's straight drive into contact. The tanks of one unit drive abreast."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import product

from msgspec.structs import replace

from engine.battle.field import Field, may_be_near
from engine.battle.party import Foe, Party, discs_of
from engine.battle.straight_lines import Disc, Slide, is_free, stopping_places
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
    least = min(aims)[0] - CONTACT  # that it must drive, whichever line it takes
    road = _Road(field, tank, foe, inches, min(max(aims)[0], inches) + CONTACT)
    troubles: list[str] = []
    for bearing in lines.values():
        slides = [Slide(model, bearing) for model in tank.models]
        if troubles and road.barred_before(slides, least):
            continue
        drive = road.drive(slides)
        if isinstance(drive, Plan):
            return drive
        troubles.append(drive)
    return troubles[0]


class _Road:
    """What lies within `reach` of a tank that may drive `inches`, picked out once for all lines."""

    def __init__(self, field: Field, tank: Party, foe: Foe, inches: float, reach: float) -> None:
        self._state, self._foe, self._inches = field.state, foe, inches
        self._near = [p for p in field.standing if p is not tank and may_be_near(tank, p, reach)]
        self._obstacles = self._find_obstacles()

    def barred_before(self, slides: Sequence[Slide], inches: float) -> bool:
        """Whether what blocked the last line blocks this one too. That is a quicker question."""
        _, until = self._obstacles[0]
        return not within(inches, min(map(until, slides)) + ROUNDING)

    def drive(self, slides: Sequence[Slide]) -> Plan | str:
        foe = self._foe
        touches = min([_until_foe(slide, foe, CONTACT) for slide in slides])
        farthest = self._inches
        for slide, (index, (name, until)) in product(slides, enumerate(self._obstacles)):
            if not within(touches, (away := until(slide)) + ROUNDING):
                self._obstacles.insert(0, self._obstacles.pop(index))
                return f"{name} is in the way"
            farthest = min(farthest, away)
        farthest = min(farthest, *(_until_foe(slide, foe, 0) for slide in slides))

        taken = [stretch for slide in slides for stretch in slide.overlaps(self._friends)]
        for far in stopping_places(farthest, touches - ROUNDING, taken):
            if plan := self._stop(slides, far):
                return plan
        on_a_friend = any(begins < farthest and ends > touches for begins, ends in taken)
        return "it would end on a friend" if on_a_friend else "it stops just short"

    @cached_property
    def _friends(self) -> list[Disc]:
        return [disc for p in self._near if p.side != self._foe.side for disc in p.discs]

    @cached_property
    def _bases(self) -> list[Disc]:
        return [disc for party in self._near for disc in party.discs]

    def _stop(self, slides: Sequence[Slide], far: float) -> Plan | None:
        moves = [(s.model, replace(s.model, place=s.after(far))) for s in slides]
        went = max(math.dist(start.at, end.at) for start, end in moves)
        if (
            within(went, self._inches)
            and any(within(discs_of(self._foe, end)[0].gap(end), CONTACT) for _, end in moves)
            and all(is_free(self._state, end.at, end.radius, self._bases) for _, end in moves)
        ):
            return Plan.along({start.key: (start.at, end.at) for start, end in moves})
        return None

    def _find_obstacles(self) -> list[tuple[str, Callable[[Slide], float]]]:
        """Each thing that could be in the way, and how far off it is. Friends are not."""
        foe, table, blockade = self._foe, self._state.table, self._state.blockade
        found: list[tuple[str, Callable[[Slide], float]]] = [
            (f"unit {party.id}", partial(Slide.until_discs, discs=party.discs))
            for party in self._near
            if party.side == foe.side and party is not foe
        ]
        terrain = {
            "the blockade": [blockade.area] if blockade and blockade is not foe else [],
            "lava": table.lava,
            "a wall": table.walls,
        }
        found += [(name, partial(Slide.until_areas, areas=a)) for name, a in terrain.items() if a]
        return [*found, ("the table's edge", partial(Slide.until_edge, table=table.area))]


def _until_foe(slide: Slide, foe: Foe, gap: float) -> float:
    if isinstance(foe, Party):
        return slide.until_discs(foe.discs, gap)
    return slide.until_areas([foe.area]) - gap
