"""A tank's straight drive into contact. The tanks of one unit drive abreast."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from operator import itemgetter

from msgspec.structs import replace

from engine.battle.field import Field, touching
from engine.battle.party import Foe, Party, discs_of, name_of
from engine.core.geometry import EPSILON, GRAZE, Point, entry_to_disc, within
from engine.core.measuring import CONTACT, gap_to_area
from engine.core.sight import names_of
from engine.movement.difficult_ground import Going
from engine.movement.plan import Plan, slowed_to
from engine.movement.straight_lines import Slide, chord, is_free, stopping_places

# Models that stand within so many degrees of each other are one line of approach.
SAME_LINE = 5
ROUNDING = 1e-3  # so that contact at exactly the end of its Move is not missed
ON_A_FRIEND = "it would end on a friend"

# A base as a tank sees it: the gap, how far east and south it lies, both radii, and whose it is.
Sighting = tuple[float, float, float, float, Foe]


class Road:
    """All that a tank could meet with the rest of its Move. It serves for each of its targets."""

    def __init__(self, field: Field, tank: Party, *, slowed: bool = False) -> None:
        self.going = Going(field.state, tank.models, tank.gait(tank.move))
        self.slowed = slowed or tank.deeds.slowed or self.going.begins_slowed
        move = slowed_to(tank.move) if self.slowed else tank.move
        self.tank, self.inches = tank, max(move - tank.status.drove, 0)
        self._state = state = field.state
        reach = self.inches + CONTACT
        near = field.around(tank, reach)
        self._ahead = {other: _sightings(tank, other, reach) for other in near}
        self._everything = sorted(chain(*self._ahead.values()), key=itemgetter(0))
        self._terrain = [
            (min(gap_to_area(model, area) for model in tank.models), name, area)
            for area in state.impassable
            for name in names_of(state, area)
        ]

    def drive_at(self, foe: Foe) -> Plan | str:
        """At the nearest model that it can reach, or else what stops it reaching the nearest."""
        troubles: dict[int, str] = {}
        for gap, x, y, _, _ in self._ahead[foe]:
            if (line := round(math.degrees(math.atan2(x, -y)) / SAME_LINE)) not in troubles:
                apart = math.hypot(x, y)
                drive = self._drive(foe, gap, x / apart, y / apart)
                if isinstance(drive, Plan):
                    return drive
                troubles[line] = drive
        return next(iter(troubles.values()))

    def _drive(self, foe: Foe, aim: float, east: float, south: float) -> Plan | str:
        """Along the line to a base of the foe's that is a gap of `aim` away."""
        touches = _until(self._ahead[foe], CONTACT, east, south)
        farthest, friends, side = min(aim, self.inches), [], self.tank.side
        for gap, x, y, radii, owner in self._everything:
            if gap > farthest:
                break
            if -radii < (aside := x * south - y * east) < radii:
                begins, ends = chord(x * east + y * south, aside, radii)
                if owner.side == side:
                    if begins < touches - ROUNDING and ends > farthest:
                        return ON_A_FRIEND
                    friends.append((begins, ends))
                elif begins + ends > 0 and begins < farthest:
                    if not within(touches, begins + ROUNDING):
                        return f"{name_of(owner)} is in the way"
                    farthest = begins

        slides = [Slide(model, east, south) for model in self.tank.models]
        blocked, name = min(self._terrain_ahead(slides, farthest))
        if not isinstance(foe, Party):
            touches = min(touches, min(slide.until_area(foe.area) for slide in slides) - CONTACT)
        if not within(touches, blocked + ROUNDING):
            return f"{name} is in the way"
        farthest = min(farthest, blocked)
        for far in stopping_places(farthest, touches - ROUNDING, friends):
            if plan := self._stop(foe, slides[0], far):
                there = [replace(model, place=plan.ends[model.key]) for model in self.tank.models]
                return plan if touching(self._state, there, foe) else "a wall is in the way"
        on_a_friend = any(begins < farthest and ends > touches for begins, ends in friends)
        return ON_A_FRIEND if on_a_friend else "it stops just short"

    def _terrain_ahead(self, slides: Sequence[Slide], reach: float) -> Iterator[tuple[float, str]]:
        for slide in slides:
            yield slide.until_edge(self._state.table.area), "the table's edge"
            for gap, name, area in self._terrain:
                if within(gap, reach):
                    yield slide.until_area(area), name

    def _stop(self, foe: Foe, slide: Slide, far: float) -> Plan | None:
        """Once it is rounded, a stopping place may be too far, on a base, or out of contact."""
        start, end = slide.model.at, slide.after(far)
        east, south = end.x - start.x, end.y - start.y
        if not within(math.hypot(east, south), self.inches):
            return None
        in_contact = False
        for gap, x, y, radii, owner in self._everything:
            if gap > far + 2 * CONTACT:
                break
            if (left := math.hypot(x - east, y - south) - radii) < -EPSILON:
                return None
            in_contact |= owner is foe and within(left, CONTACT)
        ends = [(m, Point(m.at.x + east, m.at.y + south).rounded()) for m in self.tank.models]
        if in_contact and all(is_free(self._state, at, model.radius, ()) for model, at in ends):
            return Plan.along({model.key: (model.at, at) for model, at in ends})
        return None


def _sightings(tank: Party, other: Foe, reach: float) -> list[Sighting]:
    found = []
    for model, own in zip(tank.models, tank.discs, strict=True):
        for disc in other.discs if isinstance(other, Party) else discs_of(other, model):
            x, y, radii = disc.x - own.x, disc.y - own.y, own.radius + disc.radius
            if (gap := math.hypot(x, y) - radii) <= reach + EPSILON:
                found.append((gap, x, y, radii - GRAZE, other))
    return sorted(found, key=itemgetter(0))


def _until(sightings: Iterable[Sighting], margin: float, east: float, south: float) -> float:
    """How far a tank drives to come within a margin of one of these bases, listed nearest first."""
    least = math.inf
    for gap, x, y, radii, _ in sightings:
        if gap - margin >= least:
            break
        if (far := entry_to_disc(x, y, radii + margin, east, south)) < least:
            least = far
    return least
