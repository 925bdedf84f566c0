"""A unit's move while it is being worked out, one model at a time.

A path is kept only once its rounded end has been checked, so the first two guarantees hold for
whatever has been placed. The third is the business of `linking`.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from engine.core.geometry import EPSILON, Point, within
from engine.core.measuring import CONTACT
from engine.core.sight import walls
from engine.core.units import Model, ModelKey
from engine.movement.ground import Ground, terrain
from engine.movement.obstacles import Obstacles
from engine.movement.paths import Disc, Path, first_part, length, roundings
from engine.movement.plan import Gait, Plan
from engine.movement.room import PITCH, Room
from engine.movement.ways import way_to

SIDESTEP = 1.5  # how much longer a model lets its way be to get round enemies
EFFORT = 30  # the steps of search that one model's way round enemies is worth
TRIES = 4  # the free places that a model tries before it takes them all to be cut off


class Mover(NamedTuple):
    key: ModelKey
    start: Point
    radius: float
    allowance: float


def movers_of(models: Iterable[Model], gait: Gait) -> list[Mover]:
    return [Mover(model.key, model.at, model.radius, gait.allowance(model)) for model in models]


class Manoeuvre:
    def __init__(self, ground: Ground, room: Room, movers: Sequence[Mover], flies: bool) -> None:
        self.room = room
        self.movers = movers
        self.detour = 0.0  # how far out of its way the unit has chosen to go, round the enemy
        self.walls = walls(ground.state)
        self.paths: dict[ModelKey, Path] = {}
        self.terrain: dict[float, Obstacles] = {}  # by the radius of the base that must clear it
        self.obstacles: dict[float, Obstacles] = {}  # the same, with the enemy
        for radius in {mover.radius for mover in movers}:
            if flies:
                sky = Obstacles(ground.state.table.area, radius, ())
                self.terrain[radius] = self.obstacles[radius] = sky
            else:
                self.terrain[radius] = terrain(ground.state, radius)
                self.obstacles[radius] = self.terrain[radius].among(ground.enemies)

    @classmethod
    def begin(cls, ground: Ground, movers: Sequence[Mover], gait: Gait) -> "Manoeuvre":
        return cls(ground, ground.room(gait.keep_off), movers, gait.flies)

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

    def walk(self, mover: Mover, wish: Point, near: Disc | None = None) -> bool:
        """Take a model as near to its wish as it can get, ending inside `near` if that is given.

        If it can end nowhere, it keeps the place that it had.
        """
        self.room.leave(mover.key)
        if near:
            path = self._path_into(mover, wish, near)
        else:
            path = self._path_toward(mover, wish, None) or self._any_way_out(mover)
        if kept := path or self.paths.get(mover.key):
            self.put(mover, kept)
        return path is not None

    def can_step_aside(self, mover: Mover) -> bool:
        here = (*mover.start, PITCH)
        return self._branch(mover, (mover.start,), mover.start, None, here) is not None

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

    def _path_into(self, mover: Mover, wish: Point, near: Disc) -> Path | None:
        """In a jam there is often nowhere to stop, so the place is looked for before the way."""
        _, start, radius, allowance = mover
        at = wish.rounded()
        fits = math.dist(start, at) <= allowance and _inside(at, near)
        free = fits and self.room.is_free(at, radius)
        end = at if free else self.room.nearest(wish, radius, [near, (*start, allowance)])
        if end and not self.obstacles[radius].clear(start, end):
            return self._path_toward(mover, wish, near)
        return end and (start, end)

    def _path_toward(self, mover: Mover, wish: Point, near: Disc | None) -> Path | None:
        way = self._way_toward(mover, wish)
        return self.ending(mover, way, near) or self._ending_beside(mover, way, near)

    def _way_toward(self, mover: Mover, wish: Point) -> Path:
        """A way that the model can walk, whether or not it can stop at the end."""
        _, start, radius, allowance = mover
        land, obstacles = self.terrain[radius], self.obstacles[radius]
        wish = land.nearest_allowed(wish)
        whole = way_to(land, start, wish, math.dist(start, wish) + 2 * allowance)
        whole = whole or land.clear_part((start, wish))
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
        wish = way[-1]
        path = self._branch(mover, way[:-1], wish, near)
        if len(way) > 2 and not (path and math.dist(path[-1], wish) < mover.radius):
            direct = self._branch(mover, way[:1], wish, near)
            if direct and not (path and math.dist(path[-1], wish) < math.dist(direct[-1], wish)):
                path = direct
        gain = math.dist(mover.start, wish) - math.dist(path[-1], wish) if path else 0
        if gain < PITCH and _inside(mover.start, near):
            return (mover.start,) if self.room.is_free(mover.start, mover.radius) else path
        return path

    def _branch(
        self, mover: Mover, bends: Path, wish: Point, near: Disc | None, *avoid: Disc
    ) -> Path | None:
        """The path that leaves the last of these bends straight for the best free place."""
        obstacles, bend = self.obstacles[mover.radius], bends[-1]
        reach = (*bend, mover.allowance - length(bends))
        inside = [reach, near] if near else [reach]
        cut_off = list(avoid)
        for tries in range(TRIES):
            if not (end := self.room.nearest(wish, mover.radius, inside, cut_off)):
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
