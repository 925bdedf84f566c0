"""Plans a charge, which is also how a unit that is in a fight closes in.

A charge is possible if one model, the leader, can reach contact with the unit still together
(`Chargers.first_contacts`). Its plan then brings as many others into contact as fit, and the rest
press up behind (`_pile_in`).
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, islice, takewhile
from typing import NamedTuple

from engine.core.geometry import Point, Rect, within
from engine.core.measuring import CONTACT
from engine.core.prose import inches, inches_over
from engine.core.refusals import Illegal
from engine.core.sight import walls
from engine.core.state import State
from engine.core.units import Model, ModelKey
from engine.movement.contact import Approaches, ChargeTarget, Flood, Pair
from engine.movement.difficult_ground import Going
from engine.movement.ground import Ground
from engine.movement.manoeuvre import ARMS_LENGTH, Manoeuvre, linchpins, link_up
from engine.movement.plan import (
    HAIR,
    Disc,
    Gait,
    Mover,
    Path,
    Plan,
    movers_of,
    step,
)
from engine.movement.room import Room
from engine.movement.routing import way_to

SHY = CONTACT + HAIR  # chargers keep this far from other enemies where they can
LEADERS_TRIED = 8  # before the unit is taken to be unable to follow any

BERTH_GAP = 0.05
BERTHS = 24  # round one base; a multiple of six, since six bases fit round one of their size
BERTH_EFFORT = 30  # the steps of search that one charger's way to one place is worth
BERTHS_TRIED = 3  # the places that a charger tries
FAILURES = 9  # after which a place is taken to be cut off from all


class FirstContact(NamedTuple):
    """The least that makes a charge: one model in contact, and the unit still together."""

    leader: Mover
    paths: dict[ModelKey, Path]  # of the whole unit

    @property
    def contact(self) -> Point:
        return self.paths[self.leader.key][-1]


class Chargers:
    """A unit that may charge. What it learns of the ground serves for each of its targets."""

    def __init__(self, state: State, models: Sequence[Model], gait: Gait) -> None:
        self.going = Going(state, models, gait)
        self._gait = gait = self.going.at_best
        self.state, self._models, self.flies = state, models, gait.flies
        self.movers = movers_of(models, gait)

    @cached_property
    def slowed(self) -> "Chargers":
        return Chargers(self.state, self._models, self.going.slow)

    @cached_property
    def skirting(self) -> "Chargers":
        return Chargers(self.going.skirting, self._models, self._gait)

    @cached_property
    def ground(self) -> Ground:
        farthest = max(mover.allowance for mover in self.movers)
        return Ground.around(self.state, self._models, farthest + 2 * SHY)

    @cached_property
    def room(self) -> Room:
        return self.ground.room()

    @cached_property
    def _flood(self) -> Flood:
        _, starts, radii, allowances = zip(*self.movers, strict=True)
        obstacles = self.ground.obstacles(min(radii), flies=self.flies)
        return Flood(obstacles, starts, max(allowances) + HAIR)

    def first_contacts(self, pairs: Sequence[Pair]) -> Iterator[FirstContact]:
        """At the nearest enemy first."""
        move = Manoeuvre(self.ground, self.room, self.movers, self.flies)
        move.start_again()
        approaches = Approaches(move, lambda: self._flood)
        for leader, path in islice(approaches.nearest_first(pairs), LEADERS_TRIED):
            for mover in move.movers:
                move.put(mover, path if mover is leader else (mover.start,))
            if not move.began_together or link_up(move, leader, ARMS_LENGTH) is None:
                yield FirstContact(leader, dict(move.paths))
            else:
                approaches.give_up_on(path)
            move.start_again()


class ChargeAttempt:
    """One charge at a unit or the blockade, worked out no farther than it is asked about."""

    def __init__(self, chargers: Chargers, target: Sequence[Model] | Rect) -> None:
        self._chargers, self._enemy = chargers, target
        self._search = _Search(chargers, target)
        self.possible = self._search.possible
        if self.possible and chargers.going.areas and not chargers.going.begins_slowed:
            self.possible = self._plan is not None  # only the paths tell whether it is slowed

    def plan(self) -> Plan:
        """Raises Illegal unless the charge is possible."""
        if not self._plan:
            raise Illegal(self._why_not())
        return self._plan

    @cached_property
    def _plan(self) -> Plan | None:
        """At full pace if it may; or slowed; or round the difficult ground; or only the leader."""
        chargers, going = self._chargers, self._chargers.going
        plan = self._search.plan()
        if not plan or going.entry(plan) is None:
            return plan
        if not plan.is_within(chargers.slowed.movers):
            plan = _Search(chargers.slowed, self._enemy).plan()
        if plan:
            return plan._replace(slowed=True)
        others = (_Search(chargers.skirting, self._enemy).plan(), self._search.least)
        return next((each for each in others if each and going.entry(each) is None), None)

    def _why_not(self) -> str:
        chargers, target, enemy = self._chargers, self._search.target, self._enemy
        slowed = self._search.possible or chargers.going.begins_slowed
        movers = (chargers.slowed if slowed else chargers).movers
        unit = f"Unit {movers[0].key[0]}"
        name = "the blockade" if isinstance(enemy, Rect) else f"unit {enemy[0].unit}"
        nearest = min(movers, key=lambda mover: target.gap(mover.start, mover.radius))
        away = inches_over(target.gap(nearest.start, nearest.radius))
        reach = inches(nearest.allowance)
        through = " through difficult ground" * slowed
        if not target.in_reach(movers):
            return f"{unit} is {away} from {name} and charges {reach}{through}. Move closer first."
        return (
            f"{unit} has no way of {reach} or less{through} into contact with {name} that clears "
            "lava, walls and other enemies, ends on free ground and keeps it together. Move closer "
            "or round first."
        )


class _Search:
    """A charge with a fixed allowance, as if no ground were difficult."""

    def __init__(self, chargers: Chargers, enemy: Sequence[Model] | Rect) -> None:
        self._chargers, self._enemy = chargers, enemy
        self.target = ChargeTarget(enemy, chargers.movers)
        pairs = self.target.in_reach(chargers.movers)
        self._touching = [
            mover.key
            for _, mover, (x, y, _) in takewhile(lambda pair: within(pair[0], CONTACT), pairs)
            if walls(chargers.state).clear(mover.start, Point(x, y))
        ]
        self._contacts = iter(
            chargers.first_contacts(pairs) if pairs and not self._touching else ()
        )
        self._first = next(self._contacts, None)
        self.possible = bool(self._touching or self._first)

    @cached_property
    def _leading(self) -> FirstContact | None:
        """If it can, the leader keeps clear of other enemies. The plan leaves the leader there."""
        if not self._first:
            return None
        found = chain([self._first], self._contacts)
        clear = (each for each in found if self._shy.is_free(each.contact, each.leader.radius))
        return next(clear, self._first)

    @cached_property
    def _shy(self) -> Room:
        """The free ground that is out of contact with every enemy but the target."""
        but_touch = {self._enemy} if isinstance(self._enemy, Rect) else {*self.target.marks}
        return self._chargers.ground.room(SHY, but_touch=but_touch)

    @property
    def least(self) -> Plan:
        """Of a charge that is possible: a leader in contact, and the unit together."""
        if self._leading:
            return Plan.along(self._leading.paths)
        return Plan.along({mover.key: (mover.start,) for mover in self._chargers.movers})

    def plan(self) -> Plan | None:
        if not self.possible:
            return None
        chargers, least = self._chargers, self.least
        front = [self._leading.leader.key] if self._leading else self._touching
        move = Manoeuvre(chargers.ground, self._shy, chargers.movers, chargers.flies)
        return _pile_in(move, self.target, {key: least.paths[key] for key in front}) or least


def can_charge(
    state: State, models: Sequence[Model], target: Sequence[Model] | Rect, gait: Gait
) -> bool:
    return ChargeAttempt(Chargers(state, models, gait), target).possible


def plan_charge(
    state: State, models: Sequence[Model], target: Sequence[Model] | Rect, gait: Gait
) -> Plan:
    """Move into contact with a unit or the blockade. Raises Illegal if that is out of reach."""
    return ChargeAttempt(Chargers(state, models, gait), target).plan()


def _pile_in(move: Manoeuvre, target: ChargeTarget, front: Mapping[ModelKey, Path]) -> Plan | None:
    """Bring up the rest of the unit, around the models whose paths into contact are settled."""
    in_contact = [mover for mover in move.movers if mover.key in front]

    def attempt(fixed: set[ModelKey]) -> Plan | None:
        move.start_again()
        for mover in move.movers:
            if mover.key in fixed:
                move.put(mover, front.get(mover.key, (mover.start,)))
        if _wrap_round(move, target, in_contact) and not (
            move.began_together and link_up(move, in_contact[0], ARMS_LENGTH, fixed)
        ):
            return move.plan()
        return None

    plan = attempt(set(front))
    if not plan and move.began_together and len(front) > 1:
        return attempt(linchpins(move.movers, front))
    return plan


def _wrap_round(move: Manoeuvre, target: ChargeTarget, front: Sequence[Mover]) -> bool:
    """Bring as many into contact as fit beside those of the front, and the others up behind."""
    front = list(front)
    waiting = [mover for mover in move.movers if mover.key not in move.paths]
    waiting.sort(key=lambda mover: target.gap(mover.start, mover.radius))
    for radius in sorted({mover.radius for mover in waiting}, reverse=True):
        chargers = [mover for mover in waiting if mover.radius == radius]
        front += _into_contact(move, target, chargers, move.end_of(front[0]))
    for mover in waiting:
        if mover.key not in move.paths:
            host = min(front, key=lambda host: math.dist(move.end_of(host), mover.start))
            behind = step(move.end_of(host), mover.start, host.radius + mover.radius + HAIR)
            if not move.walk(mover, behind):
                return False
    return True


def _into_contact(
    move: Manoeuvre, target: ChargeTarget, chargers: Sequence[Mover], leader: Point
) -> list[Mover]:
    """Those with least Move to spare choose first, which sends the nearer ones round the sides."""
    nearest_mark: dict[Mover, tuple[float, Disc]] = {}
    pairs = target.in_reach(chargers)
    for gap, mover, mark in pairs:
        nearest_mark.setdefault(mover, (mover.allowance - gap, mark))
    marks = list(dict.fromkeys(mark for _, _, mark in pairs))
    failures = dict.fromkeys(_packed(move, marks, chargers[0].radius, leader), 0)
    able = sorted(nearest_mark, key=lambda mover: nearest_mark[mover][0])
    for mover in able:
        _take_a_berth(move, mover, failures)
    for mover in reversed(able):  # one that can only just reach may do so between two berths
        if mover.key not in move.paths and (way := move.straight_in(mover, nearest_mark[mover][1])):
            move.put(mover, way)
    return [mover for mover in able if mover.key in move.paths]


def _packed(move: Manoeuvre, marks: Sequence[Disc], radius: float, leader: Point) -> list[Point]:
    """Places in contact that do not overlap, shoulder to shoulder outward from the leader's."""
    if not marks:
        return []
    x, y, _ = min(marks, key=lambda mark: math.dist(mark[:2], leader) - mark[2])
    bearing = Point(x, y).bearing_to(leader)
    on_rings = [
        berth.rounded()
        for x, y, size in marks
        for berth in move.room.on_ring((x, y, size + radius + BERTH_GAP), radius, bearing, BERTHS)
        if move.walls.clear(berth, Point(x, y))
    ]
    packed: list[Point] = []
    for berth in sorted(on_rings, key=lambda at: math.dist(at, leader)):
        apart = all(math.dist(berth, other) >= 2 * radius for other in reversed(packed))
        if apart and move.room.is_free(berth, radius):
            packed.append(berth)
    return packed


def _take_a_berth(move: Manoeuvre, mover: Mover, failures: dict[Point, int]) -> None:
    _, start, radius, allowance = mover
    for berth in sorted(failures, key=lambda berth: math.dist(berth, start))[:BERTHS_TRIED]:
        if math.dist(start, berth) > allowance:
            return
        if path := way_to(move.obstacles[radius], start, berth, allowance, BERTH_EFFORT):
            del failures[berth]
            move.put(mover, path)
            return
        failures[berth] += 1
        if failures[berth] == FAILURES:
            del failures[berth]
