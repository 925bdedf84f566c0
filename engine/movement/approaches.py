"""Single models' paths into contact, with a limit on the work of finding them."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from engine.core.geometry import Point
from engine.core.measuring import CONTACT
from engine.movement.flood import Flood
from engine.movement.manoeuvre import Manoeuvre, Mover
from engine.movement.openings import Place, openings
from engine.movement.paths import HAIR, Disc, Path, step
from engine.movement.quarry import Pair
from engine.movement.ways import shortest_way

SEARCHES = 8  # ways round obstacles that are looked for; after that, only straight lines
EFFORT = 40  # the steps that each search is worth
CHARGERS_TRIED = 6  # for one enemy, the nearest
ALIKE = 0.5  # a place that is this near to one that was no good is taken to be no better

Approach = tuple[Mover, Path]


class Approaches:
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
        if path := self._straight_in(nearest, first):
            yield nearest, path
        alike: dict[tuple[Disc, float, float], list[Mover]] = {}
        for _, mover, mark in pairs:
            alike.setdefault((mark, mover.radius, mover.allowance), []).append(mover)
        for (mark, radius, _), chargers in alike.items():
            others = self._move.room.bases_near(mark, 2 * radius + CONTACT + HAIR)
            if not (places := openings(mark, radius, others)):
                continue
            direct = (
                self._round_to if (chargers[0], mark) == (nearest, first) else self._straight_in
            )
            if path := direct(chargers[0], mark):
                yield chargers[0], path
            yield from self._into_any(places, chargers, mark)

    def _straight_in(self, mover: Mover, mark: Disc) -> Path | None:
        flush = step(Point(*mark[:2]), mover.start, mark[2] + mover.radius + HAIR)
        return self._move.into_contact(mover, (mover.start, flush), mark)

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
