"""Places a unit's models one at a time, and links up those that stray.

A path is kept only once its rounded end has been checked, so whatever has been placed is within its
allowance and on free ground. `link_up` then sees that a unit that was together still is.
"""

import math
from collections.abc import Collection, Sequence
from functools import cached_property

from engine.core.geometry import EPSILON, Point, centre_of, within
from engine.core.measuring import CONTACT, LINK
from engine.core.sight import walls
from engine.core.units import ModelKey
from engine.movement.ground import Ground, terrain
from engine.movement.plan import (
    HAIR,
    Disc,
    Mover,
    Path,
    Plan,
    first_part,
    length,
    roundings,
    step,
)
from engine.movement.room import PITCH, Room
from engine.movement.routing import way_to

SIDESTEP = 1.5  # how much longer a model lets its way be to get round enemies
EFFORT = 30  # the steps of search that one model's way round enemies is worth
TRIES = 4  # the free places that a model tries before it takes them all to be cut off

Placed = tuple[Mover, Point]

SHOULDER = 0.25  # the gap at which a model falls in beside another
ARMS_LENGTH = LINK - 0.1
LINKS_TRIED = 4  # pairs of a stray and a model that it might join


class Manoeuvre:
    """A unit's move while it is being worked out."""

    def __init__(self, ground: Ground, room: Room, movers: Sequence[Mover], flies: bool) -> None:
        self.room = room
        self.movers = movers
        self.pace = min(mover.allowance for mover in movers)  # of the unit as a whole
        self.centre = centre_of(mover.start for mover in movers)
        self.detour = 0.0  # how far out of its way the unit has chosen to go, round the enemy
        self.walls = walls(ground.state)
        self.paths: dict[ModelKey, Path] = {}
        radii = {mover.radius for mover in movers}
        self.obstacles = {radius: ground.obstacles(radius, flies=flies) for radius in radii}
        self.land = terrain(ground.state, max(radii))

    @cached_property
    def began_together(self) -> bool:
        return len(groups([(mover, mover.start) for mover in self.movers])) == 1

    def plan(self) -> Plan:
        return Plan.along({mover.key: self.paths[mover.key] for mover in self.movers})

    def end_of(self, mover: Mover) -> Point:
        return self.paths[mover.key][-1]

    def start_again(self) -> None:
        self.paths.clear()
        self.room.leave_all()

    def put(self, mover: Mover, path: Path) -> None:
        self.paths[mover.key] = path
        self.room.take(mover.key, path[-1], mover.radius)

    def stand(self, mover: Mover) -> None:
        self.put(mover, (mover.start,))

    def walk(self, mover: Mover, aim: Point, near: Disc | None = None) -> bool:
        """Take a model as near to its aim as it can get, ending inside `near` if that is given.

        If it can end nowhere, it keeps the place that it had.
        """
        self.room.leave(mover.key)
        if near:
            path = self._path_into(mover, aim, near)
        else:
            path = self._path_toward(mover, aim, None) or self._any_way_out(mover)
        if kept := path or self.paths.get(mover.key):
            self.put(mover, kept)
        return path is not None

    def can_step_aside(self, mover: Mover) -> bool:
        return bool(self._branch(mover, (mover.start,), mover.start, None, (*mover.start, PITCH)))

    def ending(self, mover: Mover, way: Path, near: Disc | None = None) -> Path | None:
        """The way with its end rounded, if the model can stop there."""
        bends = way[:-1]
        left = mover.allowance - length(bends)
        for end in roundings(way[-1]):
            if within(math.dist(bends[-1], end), left) and _inside(end, near):
                if not self.room.is_free(end, mover.radius):
                    return None
                if self.obstacles[mover.radius].clear(bends[-1], end):
                    return (*bends, end)
        return None

    def into_contact(self, mover: Mover, way: Path, mark: Disc) -> Path | None:
        """As much of the way as the model can walk, if that ends in contact with a mark."""
        x, y, size = mark
        ring = (x, y, size + mover.radius + CONTACT)
        path = self.ending(mover, first_part(way, mover.allowance), ring)
        return path if path and self.walls.clear(path[-1], Point(x, y)) else None

    def straight_in(self, mover: Mover, mark: Disc) -> Path | None:
        flush = step(Point(*mark[:2]), mover.start, mark[2] + mover.radius + HAIR)
        return self.into_contact(mover, (mover.start, flush), mark)

    def _path_into(self, mover: Mover, aim: Point, near: Disc) -> Path | None:
        """In a jam there is often nowhere to stop, so the place is looked for before the way."""
        _, start, radius, allowance = mover
        at = aim.rounded()
        fits = math.dist(start, at) <= allowance and _inside(at, near)
        free = fits and self.room.is_free(at, radius)
        end = at if free else self.room.nearest(aim, radius, [near, (*start, allowance)])
        if end and not self.obstacles[radius].clear(start, end):
            return self._path_toward(mover, aim, near)
        return end and (start, end)

    def _path_toward(self, mover: Mover, aim: Point, near: Disc | None) -> Path | None:
        way = self._way_toward(mover, aim)
        return self.ending(mover, way, near) or self._ending_beside(mover, way, near)

    def _way_toward(self, mover: Mover, aim: Point) -> Path:
        """A way that the model can walk, whether or not it can stop at the end."""
        _, start, radius, allowance = mover
        obstacles = self.obstacles[radius]
        land = obstacles.without_bases
        aim = land.nearest_allowed(aim)
        whole = way_to(land, start, aim, math.dist(start, aim) + 2 * allowance)
        whole = whole or land.clear_part((start, aim))
        way = first_part(whole, allowance)
        if not obstacles.discs or (unopposed := obstacles.clear_part(way)) is way:
            return way
        way, effort = (whole, 3 * EFFORT) if self.detour else (way, EFFORT)
        end = way[-1] if obstacles.allows(way[-1]) else self.room.nearest(way[-1], radius)
        limit = max(allowance, length(way) + SIDESTEP + self.detour)
        round_them = end and way_to(obstacles, start, end, limit, effort)
        return first_part(round_them, allowance) if round_them else unopposed

    def _ending_beside(self, mover: Mover, way: Path, near: Disc | None) -> Path | None:
        """The path to the free place nearest to the end of a way; standing still is one."""
        aim = way[-1]
        path = self._branch(mover, way[:-1], aim, near)
        if len(way) > 2 and not (path and math.dist(path[-1], aim) < mover.radius):
            direct = self._branch(mover, way[:1], aim, near)
            if direct and not (path and math.dist(path[-1], aim) < math.dist(direct[-1], aim)):
                path = direct
        gain = math.dist(mover.start, aim) - math.dist(path[-1], aim) if path else 0
        if gain < PITCH and _inside(mover.start, near):
            return (mover.start,) if self.room.is_free(mover.start, mover.radius) else path
        return path

    def _branch(
        self, mover: Mover, bends: Path, aim: Point, near: Disc | None, *avoid: Disc
    ) -> Path | None:
        """The path that leaves the last of these bends straight for the best free place."""
        obstacles, bend = self.obstacles[mover.radius], bends[-1]
        reach = (*bend, mover.allowance - length(bends))
        inside = [reach, near] if near else [reach]
        cut_off = list(avoid)
        for tries in range(TRIES):
            if not (end := self.room.nearest(aim, mover.radius, inside, cut_off)):
                break
            if len(bends) > 1 and obstacles.clear(mover.start, end):
                return (mover.start, end)
            if obstacles.clear(bend, end):
                return (*bends, end)
            cut_off.append((*end, 0.5 * 2**tries))
        return None

    def _any_way_out(self, mover: Mover) -> Path | None:
        """For a model that may not stay put: the nearest place that it can wind its way to."""
        _, start, radius, allowance = mover
        cut_off: list[Disc] = []
        for _ in range(2 * TRIES):
            if not (end := self.room.nearest(start, radius, [(*start, allowance)], cut_off)):
                break
            if path := way_to(self.obstacles[radius], start, end, allowance, EFFORT):
                return path
            cut_off.append((*end, math.dist(start, end) / 2))
        return None


def _inside(point: Point, near: Disc | None) -> bool:
    return near is None or math.dist(point, near[:2]) <= near[2] + EPSILON / 2


def at_end(move: Manoeuvre) -> list[Placed]:
    return [(mover, move.end_of(mover)) for mover in move.movers]


def groups(placed: Sequence[Placed]) -> list[list[Placed]]:
    """The groups that gaps of 2" or less link, the largest first."""
    found, loose = [], list(placed)
    while loose:
        group, loose = _spread(loose[:1], loose[1:])
        found.append(group)
    return sorted(found, key=len, reverse=True)


def link_up(
    move: Manoeuvre, anchor: Mover, gap: float, fixed: Collection[ModelKey] = ()
) -> Mover | None:
    """Bring every model into the anchor's group, by redoing the moves of as few as possible.

    Each that is brought in stops `gap` from the group. Returns one that could not be, if any.
    """
    others = [placed for placed in at_end(move) if placed[0] is not anchor]
    linked, loose = _spread([(anchor, move.end_of(anchor))], others)
    while loose:
        movable = [placed for placed in loose if placed[0].key not in fixed]
        if not (mover := _bring_one(move, movable, linked, gap)):
            return loose[0][0]
        others = [placed for placed in loose if placed[0] is not mover]
        joined, loose = _spread([(mover, move.end_of(mover))], others)
        linked += joined
    return None


def linchpins(movers: Sequence[Mover], fixed: Collection[ModelKey]) -> set[ModelKey]:
    """The fixed models of a unit that is together, and enough others to link them as they stand."""
    root = next(mover for mover in movers if mover.key in fixed)
    via: dict[ModelKey, ModelKey] = {root.key: root.key}
    queue = [root]
    for mover in queue:
        for other in movers:
            gap = math.dist(mover.start, other.start) - mover.radius - other.radius
            if other.key not in via and gap <= LINK + EPSILON:
                via[other.key] = mover.key
                queue.append(other)
    needed: set[ModelKey] = set()
    for key in fixed:
        while key not in needed:
            needed.add(key)
            key = via[key]
    return needed


def _spread(group: list[Placed], loose: list[Placed]) -> tuple[list[Placed], list[Placed]]:
    """The group with all that link to it, and the rest."""
    for mover, at in group:
        if not loose:
            break
        reach, rest = mover.radius + LINK + EPSILON, []
        for placed in loose:
            if math.dist(at, placed[1]) - placed[0].radius <= reach:
                group.append(placed)
            else:
                rest.append(placed)
        loose = rest
    return group, loose


def _bring_one(
    move: Manoeuvre, loose: Sequence[Placed], linked: Sequence[Placed], gap: float
) -> Mover | None:
    """Redo the move of the model that is nearest to the group, among those that can join it."""
    pairs = []
    hosts = [(place, at, host.radius) for place, (host, at) in enumerate(linked)]
    for index, (mover, end) in enumerate(loose):
        start, reach = mover.start, mover.allowance + mover.radius + LINK
        in_reach = [
            (math.dist(end, at), index, place)
            for place, at, radius in hosts
            if math.dist(start, at) - radius <= reach
        ]
        pairs += in_reach if len(in_reach) <= 2 else sorted(in_reach)[:2]
    for _, index, place in sorted(pairs)[:LINKS_TRIED]:
        (mover, end), (host, at) = loose[index], linked[place]
        touching = mover.radius + host.radius
        if move.walk(mover, step(at, end, touching + gap), near=(*at, touching + LINK)):
            return mover
    return None
