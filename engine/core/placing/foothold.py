"""The least that makes a charge: one model in contact, and the unit still together."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

from engine.core.geometry import Point
from engine.core.measuring import CONTACT
from engine.core.placing.linking import ARMS_LENGTH, at_start, groups, link_up
from engine.core.placing.manoeuvre import Manoeuvre, Walker
from engine.core.placing.paths import HAIR, Disc, Path, first_part, step
from engine.core.placing.quarry import berths, usable
from engine.core.placing.ways import shortest_way, way_to

SEARCHES = 16  # ways round obstacles that are looked for; after that, only straight lines
EFFORT = 40  # the steps that each search is worth
BERTHS_TRIED = 2  # for one charger and one enemy
LEADERS_TRIED = 5  # before the unit is taken to be unable to follow any


def footholds(
    move: Manoeuvre, pairs: Sequence[tuple[float, Walker, Disc]]
) -> Iterator[tuple[Walker, Path]]:
    """Each leader with its path, the nearest first. `move` holds the rest until the next."""
    together = len(groups(at_start(move.walkers))) == 1
    dead_ends: list[Point] = []  # where the unit could not follow a leader, and would not another
    approaches = (
        (leader, path)
        for leader, path in Approaches(move).nearest_first(pairs)
        if all(math.dist(path[-1], end) > leader.radius for end in dead_ends)
    )
    for leader, path in islice(approaches, LEADERS_TRIED):
        for walker in move.walkers:
            move.put(walker, path if walker is leader else (walker.start,))
        if not together or link_up(move, leader, ARMS_LENGTH) is None:
            yield leader, path
        else:
            dead_ends.append(path[-1])
        move.start_again()


class Approaches:
    """Finds single models' paths into contact, with a limit on the work that it will do."""

    def __init__(self, move: Manoeuvre) -> None:
        self._move = move
        self._searches = SEARCHES
        self._berths: dict[tuple[Disc, float], list[Point]] = {}

    def nearest_first(
        self, pairs: Sequence[tuple[float, Walker, Disc]]
    ) -> Iterator[tuple[Walker, Path]]:
        seen: set[Walker | Disc] = set()
        for rank, (_, walker, mark) in enumerate(pairs):
            # Beyond the first few pairs, searches go to chargers and enemies not yet tried.
            thorough = rank < SEARCHES // 4 or not (walker in seen and mark in seen)
            seen.update((walker, mark))
            for path in self._paths(walker, mark, thorough):
                if all(
                    math.dist(path[-1], other.start) >= walker.radius + other.radius
                    for other in self._move.walkers
                    if other is not walker
                ):
                    yield walker, path

    def _paths(self, walker: Walker, mark: Disc, thorough: bool) -> Iterator[Path]:
        move, (_, start, radius, allowance) = self._move, walker
        obstacles = move.obstacles[radius]
        centre, touching = Point(*mark[:2]), mark[2] + radius

        def contact(here: Point) -> Point:
            return step(centre, here, touching + HAIR)

        def ending(way: Path) -> Path | None:
            return move.ending(walker, first_part(way, allowance), (*centre, touching + CONTACT))

        if self._berths.get((mark, radius)) == [] and not thorough:
            return
        straight = obstacles.clear(start, nearest := contact(start))
        if straight and (path := ending((start, nearest))):
            yield path
        if not thorough:
            return
        limit, free = allowance + CONTACT, self._free_berths(walker, mark)
        in_reach = sorted((away, at) for at in free if (away := math.dist(start, at)) <= limit)
        if not in_reach:
            return
        if not straight and self._may_search():
            near = obstacles.around(start, centre, limit + touching + HAIR)
            if way := shortest_way(near, start, contact, limit, EFFORT):
                if path := ending(way):
                    yield path
            elif obstacles.allows(nearest):
                return  # the way is barred, rather than the place taken
        nearest_first = usable(move.room, (at for _, at in in_reach), radius)
        for berth in islice(nearest_first, BERTHS_TRIED):
            searching = not obstacles.clear(start, berth) and self._may_search()
            way = way_to(obstacles, start, berth, limit, EFFORT if searching else 0)
            if way and (path := ending(way)):
                yield path

    def _free_berths(self, walker: Walker, mark: Disc) -> list[Point]:
        key = (mark, walker.radius)
        if key not in self._berths:
            self._berths[key] = berths(self._move.room, mark, walker.radius)
        return self._berths[key]

    def _may_search(self) -> bool:
        self._searches -= 1
        return self._searches >= 0
