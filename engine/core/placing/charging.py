"""A charge, which is also how a unit that is in a fight closes in."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain, takewhile

from engine.core.geometry import Point, Rect, within
from engine.core.measuring import CONTACT
from engine.core.placing.foothold import SHY, Chargers, Foothold
from engine.core.placing.linking import ARMS_LENGTH, began_together, linchpins, link_up
from engine.core.placing.manoeuvre import Manoeuvre, Walker
from engine.core.placing.paths import Path
from engine.core.placing.plan import Gait, Plan
from engine.core.placing.quarry import Quarry
from engine.core.placing.room import Room
from engine.core.placing.wrapping import wrap_round
from engine.core.prose import inches, inches_over
from engine.core.refusals import Illegal
from engine.core.state import State
from engine.core.units import Model, ModelKey


class Onset:
    """One charge at a unit or the blockade, worked out no farther than it is asked about."""

    def __init__(self, chargers: Chargers, target: Sequence[Model] | Rect) -> None:
        self._chargers, self._target = chargers, target
        self._quarry = Quarry(target, chargers.walkers)
        self._pairs = self._quarry.in_reach(chargers.walkers)
        self._touching = [
            walker.key
            for _, walker, (x, y, _) in takewhile(lambda p: within(p[0], CONTACT), self._pairs)
            if chargers.move.walls.clear(walker.start, Point(x, y))
        ]
        searches = self._pairs and not self._touching
        self._footholds = chargers.footholds(self._pairs) if searches else iter(())
        self._first = next(self._footholds, None)
        self.possible = bool(self._touching) or self._first is not None

    @cached_property
    def foothold(self) -> Foothold | None:
        """If it can, the leader keeps clear of other enemies. The plan leaves the leader there."""
        if not self._first:
            return None
        found = chain([self._first], self._footholds)
        clear = (each for each in found if self._shy.is_free(each.contact, each.leader.radius))
        return next(clear, self._first)

    @cached_property
    def _shy(self) -> Room:
        target = self._target
        but_touch = {target} if isinstance(target, Rect) else {*self._quarry.marks}
        return self._chargers.ground.room(SHY, but_touch=but_touch)

    def plan(self) -> Plan:
        """Raises Illegal unless the charge is possible."""
        chargers, quarry, pairs = self._chargers, self._quarry, self._pairs
        if self._touching:
            least: dict[ModelKey, Path] = {each.key: (each.start,) for each in chargers.walkers}
            front = self._touching
        elif self.foothold:
            least, front = self.foothold.paths, [self.foothold.leader.key]
        else:
            raise Illegal(_why_not(chargers.walkers, quarry, self._target, in_reach=bool(pairs)))
        move = Manoeuvre(chargers.ground, self._shy, chargers.walkers, chargers.flies)
        return _pile_in(move, quarry, {key: least[key] for key in front}) or Plan.along(least)


def can_charge(
    state: State, models: Sequence[Model], target: Sequence[Model] | Rect, gait: Gait
) -> bool:
    return Onset(Chargers(state, models, gait), target).possible


def plan_charge(
    state: State, models: Sequence[Model], target: Sequence[Model] | Rect, gait: Gait
) -> Plan:
    """Move into contact with a unit or the blockade. Raises Illegal if that is out of reach."""
    return Onset(Chargers(state, models, gait), target).plan()


def _pile_in(move: Manoeuvre, quarry: Quarry, front: Mapping[ModelKey, Path]) -> Plan | None:
    """Bring up the rest of the unit, around the models whose paths into contact are settled."""
    together = began_together(move.walkers)
    in_contact = [walker for walker in move.walkers if walker.key in front]

    def attempt(fixed: set[ModelKey]) -> Plan | None:
        move.start_again()
        for walker in move.walkers:
            if walker.key in fixed:
                move.put(walker, front.get(walker.key, (walker.start,)))
        if wrap_round(move, quarry, in_contact) and not (
            together and link_up(move, in_contact[0], ARMS_LENGTH, fixed)
        ):
            return move.plan()
        return None

    plan = attempt(set(front))
    if not plan and together and len(front) > 1:
        return attempt(linchpins(move.walkers, front))
    return plan


def _why_not(
    walkers: Sequence[Walker], quarry: Quarry, target: Sequence[Model] | Rect, *, in_reach: bool
) -> str:
    unit = f"Unit {walkers[0].key[0]}"
    enemy = "the blockade" if isinstance(target, Rect) else f"unit {target[0].unit}"
    nearest = min(walkers, key=lambda walker: quarry.gap(walker.start, walker.radius))
    away, reach = quarry.gap(nearest.start, nearest.radius), inches(nearest.allowance)
    if not in_reach:
        return f"{unit} is {inches_over(away)} from {enemy} and charges {reach}. Move closer first."
    return (
        f"{unit} has no way of {reach} or less into contact with {enemy} that clears terrain and "
        "other enemies, ends on free ground and keeps it together. Move closer or round first."
    )
