"""A charge, which is also how a unit that is in a fight closes in."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain, takewhile

from engine.core.geometry import Point, Rect, within
from engine.core.measuring import CONTACT
from engine.core.prose import inches, inches_over
from engine.core.refusals import Illegal
from engine.core.state import State
from engine.core.units import Model, ModelKey
from engine.movement.foothold import SHY, Chargers, FirstContact
from engine.movement.linking import ARMS_LENGTH, began_together, linchpins, link_up
from engine.movement.manoeuvre import Manoeuvre, Mover
from engine.movement.paths import Path
from engine.movement.plan import Gait, Plan
from engine.movement.quarry import ChargeTarget
from engine.movement.room import Room
from engine.movement.wrapping import wrap_round


class ChargeAttempt:
    """One charge at a unit or the blockade, worked out no farther than it is asked about."""

    def __init__(self, chargers: Chargers, target: Sequence[Model] | Rect) -> None:
        self._chargers, self._target = chargers, target
        self._quarry = ChargeTarget(target, chargers.movers)
        self._pairs = self._quarry.in_reach(chargers.movers)
        self._touching = [
            mover.key
            for _, mover, (x, y, _) in takewhile(lambda p: within(p[0], CONTACT), self._pairs)
            if chargers.move.walls.clear(mover.start, Point(x, y))
        ]
        searches = self._pairs and not self._touching
        self._footholds = chargers.footholds(self._pairs) if searches else iter(())
        self._first = next(self._footholds, None)
        self.possible = bool(self._touching) or self._first is not None

    @cached_property
    def foothold(self) -> FirstContact | None:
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
            least: dict[ModelKey, Path] = {each.key: (each.start,) for each in chargers.movers}
            front = self._touching
        elif self.foothold:
            least, front = self.foothold.paths, [self.foothold.leader.key]
        else:
            raise Illegal(_why_not(chargers.movers, quarry, self._target, in_reach=bool(pairs)))
        move = Manoeuvre(chargers.ground, self._shy, chargers.movers, chargers.flies)
        return _pile_in(move, quarry, {key: least[key] for key in front}) or Plan.along(least)


def can_charge(
    state: State, models: Sequence[Model], target: Sequence[Model] | Rect, gait: Gait
) -> bool:
    return ChargeAttempt(Chargers(state, models, gait), target).possible


def plan_charge(
    state: State, models: Sequence[Model], target: Sequence[Model] | Rect, gait: Gait
) -> Plan:
    """Move into contact with a unit or the blockade. Raises Illegal if that is out of reach."""
    return ChargeAttempt(Chargers(state, models, gait), target).plan()


def _pile_in(move: Manoeuvre, quarry: ChargeTarget, front: Mapping[ModelKey, Path]) -> Plan | None:
    """Bring up the rest of the unit, around the models whose paths into contact are settled."""
    together = began_together(move.movers)
    in_contact = [mover for mover in move.movers if mover.key in front]

    def attempt(fixed: set[ModelKey]) -> Plan | None:
        move.start_again()
        for mover in move.movers:
            if mover.key in fixed:
                move.put(mover, front.get(mover.key, (mover.start,)))
        if wrap_round(move, quarry, in_contact) and not (
            together and link_up(move, in_contact[0], ARMS_LENGTH, fixed)
        ):
            return move.plan()
        return None

    plan = attempt(set(front))
    if not plan and together and len(front) > 1:
        return attempt(linchpins(move.movers, front))
    return plan


def _why_not(
    movers: Sequence[Mover],
    quarry: ChargeTarget,
    target: Sequence[Model] | Rect,
    *,
    in_reach: bool,
) -> str:
    unit = f"Unit {movers[0].key[0]}"
    enemy = "the blockade" if isinstance(target, Rect) else f"unit {target[0].unit}"
    nearest = min(movers, key=lambda mover: quarry.gap(mover.start, mover.radius))
    away, reach = quarry.gap(nearest.start, nearest.radius), inches(nearest.allowance)
    if not in_reach:
        return f"{unit} is {inches_over(away)} from {enemy} and charges {reach}. Move closer first."
    return (
        f"{unit} has no way of {reach} or less into contact with {enemy} that clears terrain and "
        "other enemies, ends on free ground and keeps it together. Move closer or round first."
    )
