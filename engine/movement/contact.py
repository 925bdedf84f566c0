"""Finds the places in contact with a charge's target, and one charger's way into them."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from operator import itemgetter

from engine.core.geometry import EPSILON, Point, Rect, box_of
from engine.core.measuring import CONTACT
from engine.core.units import Model
from engine.movement.ground import disc
from engine.movement.lattice import Lattice, reaching_into
from engine.movement.manoeuvre import Manoeuvre
from engine.movement.plan import HAIR, Disc, Mover, Path, step
from engine.movement.room import PITCH
from engine.movement.routing import Obstacles, shortest_way

Pair = tuple[float, Mover, Disc]  # a charger and a mark, after the gap between them

Place = tuple[float, float]  # a bare Point, since most are dismissed at once

ROUNDING = 0.0075  # more than a place moves when it is rounded to 0.01"
GAPS = (ROUNDING, CONTACT - ROUNDING)  # flush with the enemy, and only just in contact
SPACING = math.radians(20)

SEARCHES = 8  # ways round obstacles that are looked for; after that, only straight lines
EFFORT = 40  # the steps that each search is worth
CHARGERS_TRIED = 6  # for one enemy, the nearest
ALIKE = 0.5  # a place that is this near to one that was no good is taken to be no better

Approach = tuple[Mover, Path]

# Obstacles shrink by the lattice's error, so that the flood gets wherever a base could.
SLACK = 0.92 * PITCH


class ChargeTarget:
    """What a charge is aimed at, as marks: enemy bases, or points on the blockade's outline."""

    def __init__(self, target: Sequence[Model] | Rect, chargers: Sequence[Mover]) -> None:
        if isinstance(target, Rect):
            points = [*(target.nearest(mover.start) for mover in chargers), *_outline(target)]
            self.marks: list[Disc] = [(x, y, 0) for x, y in dict.fromkeys(points)]
        else:
            self.marks = [disc(model) for model in target]

    def gap(self, at: Point, radius: float) -> float:
        return min(math.hypot(x - at.x, y - at.y) - size for x, y, size in self.marks) - radius

    def in_reach(self, chargers: Sequence[Mover]) -> list[Pair]:
        """Each charger and mark that a straight line would bring into contact, nearest first."""
        pairs, marks = [], self.marks
        for mover in chargers:
            _, (at_x, at_y), radius, allowance = mover
            reach = radius + allowance + CONTACT + EPSILON
            for mark in marks:
                x, y, size = mark
                x, y, limit = x - at_x, y - at_y, reach + size
                if x * x + y * y <= limit * limit:
                    pairs.append((math.hypot(x, y) - size - radius, mover, mark))
        return sorted(pairs, key=itemgetter(0))


def _outline(area: Rect) -> Iterable[Point]:
    """Its corners, and points about an inch apart between them."""
    x0, y0, x1, y1 = area
    across, down = max(round(x1 - x0), 1), max(round(y1 - y0), 1)
    for i in range(across + 1):
        yield from (Point(x0 + (x1 - x0) * i / across, y) for y in (y0, y1))
    for i in range(1, down):
        yield from (Point(x, y0 + (y1 - y0) * i / down) for x in (x0, x1))


def openings(mark: Disc, radius: float, others: Sequence[Disc]) -> list[Place]:
    """Both ends of each free arc round a mark, and places spaced between them.

    They are not rounded, and may yet be off the table or not on solid ground.
    """
    x, y, size = mark
    neighbours = [
        (math.atan2(other_y - y, other_x - x), away, other_size + radius + ROUNDING)
        for other_x, other_y, other_size in others
        if (away := math.hypot(other_x - x, other_y - y))
    ]
    places = []
    for gap in GAPS:
        ring = size + radius + gap
        for begins, ends in _free_arcs(ring, neighbours):
            parts = math.ceil((ends - begins) / SPACING)
            for part in range(parts + 1):
                angle = begins + (ends - begins) * part / parts
                places.append((x + ring * math.cos(angle), y + ring * math.sin(angle)))
    return places


def _free_arcs(
    ring: float, discs: Sequence[tuple[float, float, float]]
) -> list[tuple[float, float]]:
    """What discs leave of a ring. Each is given by its angle, its distance and its radius."""
    covered = []
    for angle, away, radius in discs:
        cosine = (ring * ring + away * away - radius * radius) / (2 * ring * away)
        if cosine <= -1:
            return []
        if cosine < 1:
            half = math.acos(cosine)
            covered.append((begins := (angle - half) % math.tau, begins + 2 * half))
    if not covered:
        return [(0, math.tau)]
    covered.sort()
    free = []
    reached = max([ends for _, ends in covered]) - math.tau  # the last arc, come round again
    for begins, ends in covered:
        if begins > reached:
            free.append((reached, begins))
        if ends > reached:
            reached = ends
    return free


class Flood:
    """All the ground within so many inches' walk of some starts, and a little more.

    It proves quickly that no way leads to a place, where a search would be slow to give up.
    """

    def __init__(self, obstacles: Obstacles, starts: Sequence[Point], inches: float) -> None:
        window = box_of((x, y, inches + PITCH) for x, y in starts)
        discs, largest = reaching_into(window, obstacles.discs)
        self._lattice = lattice = Lattice(window, PITCH, 2 * largest)
        barred, by = lattice.discs(discs, -SLACK), obstacles.radius - SLACK
        for left, top, right, bottom in obstacles.areas:
            barred |= lattice.box(left - by, top + SLACK, right + by, bottom - SLACK)
            barred |= lattice.box(left + SLACK, top - by, right - SLACK, bottom + by)
        ground = lattice.box(*obstacles.centres.grown(SLACK)) & ~barred
        sources = sum({lattice.place(x, y) for x, y in starts})
        self._reached = lattice.spread(sources, ground, math.ceil(inches / PITCH) + 1)

    def reaches(self, x: float, y: float) -> bool:
        """For a point that is within those inches of a start, as the crow flies."""
        return self._reached & self._lattice.place(x, y) != 0


class Approaches:
    """Single models' paths into contact, with a limit on the work of finding them."""

    def __init__(self, move: Manoeuvre, flood: Callable[[], Flood]) -> None:
        self._move, self._flood = move, flood
        self._hindered = False  # the flood is worth making only once a straight line is blocked
        self._searched: list[Point] = []
        self._dead_ends: list[Point] = []

    def give_up_on(self, path: Path) -> None:
        """The unit could not follow a leader there."""
        self._dead_ends.append(path[-1])

    def nearest_first(self, pairs: Sequence[Pair]) -> Iterator[Approach]:
        for leader, path in self._candidates(pairs):
            end = path[-1]
            if not _beside(end, self._dead_ends) and all(
                math.dist(end, other.start) >= leader.radius + other.radius
                for other in self._move.movers
                if other is not leader
            ):
                yield leader, path

    def _candidates(self, pairs: Sequence[Pair]) -> Iterator[Approach]:
        _, nearest, first = pairs[0]
        if path := self._move.straight_in(nearest, first):
            yield nearest, path
        alike: dict[tuple[Disc, float, float], list[Mover]] = {}
        for _, mover, mark in pairs:
            alike.setdefault((mark, mover.radius, mover.allowance), []).append(mover)
        for (mark, radius, _), chargers in alike.items():
            others = self._move.room.bases_near(mark, 2 * radius + CONTACT + HAIR)
            if not (places := openings(mark, radius, others)):
                continue
            tried = (chargers[0], mark) == (nearest, first)
            if path := (self._round_to if tried else self._move.straight_in)(chargers[0], mark):
                yield chargers[0], path
            yield from self._into_any(places, chargers, mark)

    def _round_to(self, mover: Mover, mark: Disc) -> Path | None:
        """The shortest way round whatever hides a mark, to whichever side of it that leads."""
        centre, flush = Point(*mark[:2]), mark[2] + mover.radius + HAIR
        limit, obstacles = mover.allowance + CONTACT, self._move.obstacles[mover.radius]
        if obstacles.clear(mover.start, step(centre, mover.start, flush)):
            return None  # that is the way straight in, which has been tried
        near = obstacles.around(mover.start, centre, limit + flush)
        way = shortest_way(near, mover.start, lambda at: step(centre, at, flush), limit, EFFORT)
        return way and self._move.into_contact(mover, way, mark)

    def _into_any(
        self, places: Sequence[Place], chargers: Sequence[Mover], mark: Disc
    ) -> Iterator[Approach]:
        """For chargers of one size and one allowance, the nearest opening first."""
        _, _, radius, allowance = chargers[0]
        obstacles = self._move.obstacles[radius]
        walls, centre = self._move.walls, Point(*mark[:2])
        starts = {mover.start: mover for mover in chargers[:CHARGERS_TRIED]}

        def nearest_start(place: Place) -> Point:
            return min(starts, key=partial(math.dist, place))

        in_reach = []
        for place in places:
            nearest = math.inf
            for start in starts:
                if (away := math.dist(start, place)) < nearest:
                    nearest, first = away, start
            if nearest <= allowance + HAIR:
                in_reach.append((nearest, place, first))
        for _, place, start in sorted(in_reach):
            if self._hindered and not self._flood().reaches(*place):
                continue
            if _beside(place, self._dead_ends) or not walls.clear(Point(*place), centre):
                continue
            way: Path | None = (start, end := Point(*place))
            if not obstacles.clear(start, end):
                if not self._may_search(end, radius):
                    continue
                # Backward, one search serves every charger, and a walled-in place fails at once.
                way = shortest_way(obstacles, end, nearest_start, allowance + CONTACT, EFFORT)
                way = way and way[::-1]
            if way and (path := self._move.into_contact(starts[way[0]], way, mark)):
                yield starts[way[0]], path

    def _may_search(self, place: Point, radius: float) -> bool:
        self._hindered = True
        if (
            len(self._searched) == SEARCHES
            or not self._flood().reaches(*place)
            or _beside(place, self._searched)
            or not self._move.room.is_free(place, radius)
        ):
            return False
        self._searched.append(place)
        return True


def _beside(place: Place, others: Sequence[Point]) -> bool:
    return any(math.dist(place, other) <= ALIKE for other in others)
