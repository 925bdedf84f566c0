"""A unit's move while it is being worked out, one model at a time.

A path is kept only once its rounded end has been checked, so the first two guarantees hold for
whatever has been placed. The third is the business of `linking`.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from engine.core.geometry import EPSILON, Point, within
from engine.core.measuring import CONTACT
from engine.core.placing.ground import Ground, terrain
from engine.core.placing.obstacles import Obstacles
from engine.core.placing.paths import Disc, Path, first_part, length, roundings
from engine.core.placing.plan import Gait, Plan
from engine.core.placing.room import PITCH, Room
from engine.core.placing.ways import way_to
from engine.core.sight import walls
from engine.core.units import Model, ModelKey

SIDESTEP = 1.5  # how much longer a model lets its way be to get round enemies
EFFORT = 30  # the steps of search that one model's way round enemies is worth
TRIES = 4  # the free places that a model tries before it takes them all to be cut off


class Walker(NamedTuple):
    key: ModelKey
    start: Point
    radius: float
    allowance: float


def walkers_of(models: Iterable[Model], gait: Gait) -> list[Walker]:
    return [Walker(model.key, model.at, model.radius, gait.allowance(model)) for model in models]


class Manoeuvre:
    def __init__(self, ground: Ground, room: Room, walkers: Sequence[Walker], flies: bool) -> None:
        self.room = room
        self.walkers = walkers
        self.detour = 0.0  # how far out of its way the unit has chosen to go, round the enemy
        self.walls = walls(ground.state)
        self.paths: dict[ModelKey, Path] = {}
        self.terrain: dict[float, Obstacles] = {}  # by the radius of the base that must clear it
        self.obstacles: dict[float, Obstacles] = {}  # the same, with the enemy
        for radius in {walker.radius for walker in walkers}:
            if flies:
                sky = Obstacles(ground.state.table.area, radius, ())
                self.terrain[radius] = self.obstacles[radius] = sky
            else:
                self.terrain[radius] = terrain(ground.state, radius)
                self.obstacles[radius] = self.terrain[radius].among(ground.enemies)

    @classmethod
    def begin(cls, ground: Ground, walkers: Sequence[Walker], gait: Gait) -> "Manoeuvre":
        return cls(ground, ground.room(gait.keep_off), walkers, gait.flies)

    def plan(self) -> Plan:
        return Plan.along({walker.key: self.paths[walker.key] for walker in self.walkers})

    def end_of(self, walker: Walker) -> Point:
        return self.paths[walker.key][-1]

    def start_again(self) -> None:
        self.paths.clear()
        self.room.leave_all()

    def put(self, walker: Walker, path: Path) -> None:
        self.paths[walker.key] = path
        self.room.take(walker.key, path[-1], walker.radius)

    def stand(self, walker: Walker) -> None:
        self.put(walker, (walker.start,))

    def walk(self, walker: Walker, wish: Point, near: Disc | None = None) -> bool:
        """Take a model as near to its wish as it can get, ending inside `near` if that is given.

        If it can end nowhere, it keeps the place that it had.
        """
        self.room.leave(walker.key)
        if near:
            path = self._path_into(walker, wish, near)
        else:
            path = self._path_toward(walker, wish, None) or self._any_way_out(walker)
        if kept := path or self.paths.get(walker.key):
            self.put(walker, kept)
        return path is not None

    def can_step_aside(self, walker: Walker) -> bool:
        here = (*walker.start, PITCH)
        return self._branch(walker, (walker.start,), walker.start, None, here) is not None

    def ending(self, walker: Walker, way: Path, near: Disc | None = None) -> Path | None:
        """The way with its end rounded, if the model can stop there."""
        bends = way[:-1]
        left = walker.allowance - length(bends)
        for end in roundings(way[-1]):
            if within(math.dist(bends[-1], end), left) and _inside(end, near):
                if not self.room.is_free(end, walker.radius):
                    return None
                if self.obstacles[walker.radius].clear(bends[-1], end):
                    return (*bends, end)
        return None

    def into_contact(self, walker: Walker, way: Path, mark: Disc) -> Path | None:
        """As much of the way as the model can walk, if that ends in contact with a mark."""
        x, y, size = mark
        ring = (x, y, size + walker.radius + CONTACT)
        path = self.ending(walker, first_part(way, walker.allowance), ring)
        return path if path and self.walls.clear(path[-1], Point(x, y)) else None

    def _path_into(self, walker: Walker, wish: Point, near: Disc) -> Path | None:
        """In a jam there is often nowhere to stop, so the place is looked for before the way."""
        _, start, radius, allowance = walker
        at = wish.rounded()
        fits = math.dist(start, at) <= allowance and _inside(at, near)
        free = fits and self.room.is_free(at, radius)
        end = at if free else self.room.nearest(wish, radius, [near, (*start, allowance)])
        if end and not self.obstacles[radius].clear(start, end):
            return self._path_toward(walker, wish, near)
        return end and (start, end)

    def _path_toward(self, walker: Walker, wish: Point, near: Disc | None) -> Path | None:
        way = self._way_toward(walker, wish)
        return self.ending(walker, way, near) or self._ending_beside(walker, way, near)

    def _way_toward(self, walker: Walker, wish: Point) -> Path:
        """A way that the model can walk, whether or not it can stop at the end."""
        _, start, radius, allowance = walker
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

    def _ending_beside(self, walker: Walker, way: Path, near: Disc | None) -> Path | None:
        """The path to the free place nearest to the end of a way; standing still is one."""
        wish = way[-1]
        path = self._branch(walker, way[:-1], wish, near)
        if len(way) > 2 and not (path and math.dist(path[-1], wish) < walker.radius):
            direct = self._branch(walker, way[:1], wish, near)
            if direct and not (path and math.dist(path[-1], wish) < math.dist(direct[-1], wish)):
                path = direct
        gain = math.dist(walker.start, wish) - math.dist(path[-1], wish) if path else 0
        if gain < PITCH and _inside(walker.start, near):
            return (walker.start,) if self.room.is_free(walker.start, walker.radius) else path
        return path

    def _branch(
        self, walker: Walker, bends: Path, wish: Point, near: Disc | None, *avoid: Disc
    ) -> Path | None:
        """The path that leaves the last of these bends straight for the best free place."""
        obstacles, bend = self.obstacles[walker.radius], bends[-1]
        reach = (*bend, walker.allowance - length(bends))
        inside = [reach, near] if near else [reach]
        cut_off = list(avoid)
        for tries in range(TRIES):
            if not (end := self.room.nearest(wish, walker.radius, inside, cut_off)):
                break
            if len(bends) > 1 and obstacles.clear(walker.start, end):
                return (walker.start, end)
            if obstacles.clear(bend, end):
                return (*bends, end)
            cut_off.append((*end, 0.5 * 2**tries))
        return None

    def _any_way_out(self, walker: Walker) -> Path | None:
        """For a model that may not stay put: the nearest place that it can wind its way to."""
        _, start, radius, allowance = walker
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
