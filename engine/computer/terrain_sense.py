"""What terrain would do for a force elsewhere: its cover there, and how long the way would take.

The force is taken to keep its shape. These are quick guesses for ranking places, and the referee
has the last word on any order.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import pairwise, product

from engine.core.geometry import Point, Rect, box_of
from engine.core.state import State
from engine.core.table import Shelter, best_cover
from engine.core.units import Model, middle
from engine.movement.difficult_ground import can_be_slowed, inches_to
from engine.movement.plan import HAIR, SLOWED_BY, Gait, Path, length, slowed_to

MARGIN = 0.2  # inches that it keeps from the edge of a piece, to be surely in it or out of it
SHELTERS_TRIED = 2  # the nearest
MODELS_TRIED = 6  # of a larger force, for cover
SECTOR = 5  # degrees; bearings within one are taken to meet the same ground


class TerrainSense:
    def __init__(self, state: State, models: Sequence[Model], *, flies: bool) -> None:
        self._state, self._models, self._centre = state, models, middle(models)
        self._pace = min(model.profile.move for model in models)
        self._shelters = state.scenario.shelters
        self._difficult = state.table.difficult if can_be_slowed(models, Gait(flies=flies)) else []
        self._cover, self.way = cache(self._cover_at), cache(self._best_way)
        self._entry = cache(self._inches_to_difficult)

    def cover(self, shooter: Point, centre: Point | None = None) -> int | None:
        """Its save against fire from a point. It makes no plans for parapets alone."""
        if not self._state.table.terrain:
            return self.parapets
        return self._cover(shooter, centre or self._centre)

    @cached_property
    def parapets(self) -> int | None:
        """The save that a bridge gives it where it stands."""
        bridges = [shelter for shelter in self._shelters if not shelter.screens]
        return best_cover(bridges, [model.at for model in self._models])

    def shelters(self, threat: Point) -> Iterator[Point]:
        """Places for its centre that it might get to: in the nearest cover, and just behind it."""
        areas = (shelter.area for shelter in self._shelters if shelter.screens)
        for area in sorted(areas, key=lambda each: each.distance(self._centre))[:SHELTERS_TRIED]:
            x0, y0, x1, y1 = area
            if area.distance(self._centre) < self._pace:
                half = min(x1 - x0, y1 - y0) / 2
                yield area.grown(-min(half, self._spread / 2 + MARGIN)).nearest(self._centre)
                beyond = area.centre.along(threat.bearing_to(area.centre), x1 - x0 + y1 - y0)
                yield self._touching(area).nearest(beyond)

    def stride(self, start: Point, toward: Point, inches: float) -> float:
        """How far a straight move or charge of so many inches would take it."""
        if not self._difficult:
            return inches
        bearing = round(start.bearing_to(toward) / SECTOR) * SECTOR
        entry = self._entry(start, bearing, inches)
        return min(max(entry - HAIR, slowed_to(inches)), inches)

    def delay(self, start: Point, goal: Point) -> float:
        """The inches that difficult ground adds to a journey, by the best way."""
        if not self._difficult:
            return 0
        return self._cost(self.way(start, goal)) - math.dist(start, goal)

    def _inches_to_difficult(self, start: Point, bearing: float, most: float) -> float:
        end = start.along(bearing, most)
        near = [area for area, block in self._blocks if block.crossed_by(start, end)]
        paths = zip(self._places(start), self._places(end), strict=True) if near else ()
        return min((inches_to(near, path) for path in paths), default=math.inf)

    def _cover_at(self, shooter: Point, centre: Point) -> int | None:
        near = [shelter for shelter, block in self._screens if block.crossed_by(shooter, centre)]
        if not near:
            return None
        places = self._places(centre)[:: math.ceil(len(self._models) / MODELS_TRIED)]
        return best_cover(near, places, dict.fromkeys(places, shooter))

    def _best_way(self, start: Point, goal: Point) -> Path:
        """Straight on, or round either side of the first difficult piece on that line."""
        met = (block for _, block in self._blocks if block.crossed_by(start, goal))
        if not (block := min(met, key=lambda each: each.distance(start), default=None)):
            return start, goal
        ahead, (x0, y0, x1, y1) = start.bearing_to(goal), block
        corners = sorted(
            (Point(x, y) for x, y in product((x0, x1), (y0, y1))),
            key=lambda corner: math.dist(start, corner) - math.dist(corner, goal),
        )
        right = [corner for corner in corners if (start.bearing_to(corner) - ahead) % 360 < 180]
        left = [corner for corner in corners if corner not in right]
        rounds = [(start, *by, goal) for by in (left, right, left[-1:], right[-1:]) if by]
        return min([(start, goal), *filter(self._is_solid, rounds)], key=self._cost)

    def _is_solid(self, way: Path) -> bool:
        table = self._state.table
        return all(table.area.holds(corner, self._spread) for corner in way[1:-1]) and not any(
            area.crossed_by(*leg) for area in table.blocks_moves for leg in pairwise(way)
        )

    def _cost(self, way: Path) -> float:
        """Its length, and what is taken from the move that enters a piece and from each in it."""
        cost = length(way)
        for (start, end), (_, block) in product(pairwise(way), self._blocks):
            if block.crossed_by(start, end):
                outside = inches_to([block], (start, end)) + inches_to([block], (end, start))
                moves = (math.dist(start, end) - outside) / max(slowed_to(self._pace), 1)
                cost += SLOWED_BY * (moves + (0 if block.holds(start) else 0.5))
        return cost

    def _places(self, centre: Point) -> list[Point]:
        east, south = centre.x - self._centre.x, centre.y - self._centre.y
        return [Point(model.at.x + east, model.at.y + south) for model in self._models]

    @cached_property
    def _blocks(self) -> list[tuple[Rect, Rect]]:
        return [(area, self._touching(area)) for area in self._difficult]

    @cached_property
    def _screens(self) -> list[tuple[Shelter, Rect]]:
        return [(each, each.area.grown(self._spread + MARGIN)) for each in self._shelters]

    def _touching(self, area: Rect) -> Rect:
        """Where its centre is while any of its models may be in an area."""
        x0, y0, x1, y1 = self._outline
        return Rect(area.x0 - x1, area.y0 - y1, area.x1 - x0, area.y1 - y0).grown(MARGIN)

    @cached_property
    def _outline(self) -> Rect:
        """Around its models' centres, if its own were at the origin."""
        return box_of((x, y, 0) for x, y in self._places(Point(0, 0)))

    @cached_property
    def _spread(self) -> float:
        return max(map(abs, self._outline))
