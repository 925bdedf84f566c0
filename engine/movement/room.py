"""Finds free ground: whether a base fits, the nearest place that does, and places for a unit."""

import math
from bisect import bisect
from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter

from engine.core.geometry import GRAZE, Point, Rect
from engine.core.measuring import LINK
from engine.core.units import Model, ModelKey
from engine.movement.lattice import Lattice, Places, reaching_into
from engine.movement.plan import Disc

PITCH = 0.25  # of the places that are searched
FINE_PITCH = 0.1  # for when every fraction of an inch counts

# The share of the pitch that is left between bases. It is more than the lattice's error, so what
# is found is truly free, and it lets a picture tell the bases apart.
ELBOW = 0.4

NEARLY = 0.75  # if this share of a unit fits, it is worth packing it tighter


class Room:
    """The ground on which bases may stop, and the places that a unit has taken there so far.

    The areas each come with a margin to keep from them, and the bases include theirs.
    Bases must lie wholly inside `bounds`. Places are searched for only inside `window`, and
    only among those that pass `open_to`.
    """

    def __init__(
        self,
        bounds: Rect,
        window: Rect,
        areas: Sequence[tuple[Rect, float]],
        bases: Sequence[Disc],
        pitch: float = PITCH,
        open_to: Callable[[Point], bool] | None = None,
    ) -> None:
        self._open_to = open_to
        self._bounds = bounds
        self._window = window
        self._areas = areas
        self._edges = [(*area, area, margin) for area, margin in areas]  # quicker to unpack
        self._bases = sorted(bases)  # from west to east, so that a strip of them is a slice
        self._xs = [x for x, _, _ in self._bases]
        self._largest = max(map(itemgetter(2), bases), default=0)
        self._pitch = pitch
        self._taken: dict[ModelKey, Disc] = {}
        self._charts: dict[float, Chart] = {}  # by the radius of a base; made when first needed

    def take(self, key: ModelKey, at: Point, radius: float) -> None:
        self._taken[key] = (at.x, at.y, radius)

    def leave(self, key: ModelKey) -> None:
        self._taken.pop(key, None)

    def leave_all(self) -> None:
        self._taken.clear()

    def is_free(self, at: Point, radius: float) -> bool:
        at_x, at_y, reach = at.x, at.y, radius - GRAZE
        # It is mostly the others that are in the way, and there are fewer of them to look at.
        for bases in (self._strip(at_x, radius), self._taken.values()):
            for x, y, size in bases:
                size += reach
                if -size < y - at_y < size and math.hypot(x - at_x, y - at_y) < size:
                    return False
        for left, top, right, bottom, area, margin in self._edges:
            size = reach + margin
            near = left - size < at_x < right + size and top - size < at_y < bottom + size
            if near and area.distance(at) < size:
                return False
        left, top, right, bottom = self._bounds
        return left + reach <= at_x <= right - reach and top + reach <= at_y <= bottom - reach

    def bases_near(self, disc: Disc, gap: float) -> list[Disc]:
        """Of the bases that were there from the start, those within a gap of a disc."""
        at_x, at_y, reach = disc[0], disc[1], disc[2] + gap
        band = reach + self._largest
        return [
            (x, y, size)
            for x, y, size in self._strip(at_x, reach)
            if -band < y - at_y < band and math.hypot(x - at_x, y - at_y) < reach + size
        ]

    def on_ring(self, ring: Disc, radius: float, bearing: float, places: int) -> list[Point]:
        """Of so many places evenly round a ring from a bearing on, those that no base covers.

        They are not rounded, and may yet be off the table or not on solid ground.
        """
        ring_x, ring_y, size = ring
        first, apart = math.radians(bearing), math.tau / places
        covered = 0  # a bit for each place, twice round, so that no arc has to be split
        for bases in (self._taken.values(), self._strip(ring_x, size + radius)):
            for x, y, reach in bases:
                reach += radius
                away = math.hypot(x - ring_x, y - ring_y)
                if away < size + reach and away > abs(size - reach):
                    middle = math.atan2(x - ring_x, ring_y - y) - first
                    half = math.acos(min((size**2 + away**2 - reach**2) / (2 * size * away), 1))
                    low, high = (math.ceil((middle + arc) / apart) for arc in (-half, half))
                    covered |= ((1 << high - low) - 1) << low % places
        covered |= covered >> places
        centre = Point(ring_x, ring_y)
        turns = (turn for turn in range(places) if not covered >> turn & 1)
        return [centre.along(bearing + 360 * turn / places, size) for turn in turns]

    def nearest(
        self,
        aim: Point,
        radius: float,
        inside: Sequence[Disc] = (),
        avoid: Sequence[Disc] = (),
        *,
        linked: bool = False,
    ) -> Point | None:
        """The free place nearest to the aim, give or take the pitch, inside all of some discs.

        With `linked` it is also within 2" of a place that has been taken.
        """
        chart = self._chart(radius)
        lattice, places = chart.lattice, chart.free_of(self._taken.values())
        for x, y, reach in inside:  # which leaves a few places that are just outside
            places &= lattice.rough_disc(x, y, math.ceil(reach / self._pitch + 0.71))
        if linked:
            places &= chart.linked_to(self._taken.values())
        for x, y, reach in avoid:
            places &= ~lattice.rough_disc(x, y, math.ceil(reach / self._pitch))
        for at_x, at_y in lattice.nearest_first(places, aim):
            for x, y, reach in inside:
                if math.hypot(x - at_x, y - at_y) > reach + GRAZE:
                    break
            else:
                at = Point(at_x, at_y).rounded()
                if not self._open_to or self._open_to(at):
                    return at
        return None

    def pack(self, radii: Sequence[float], touching: Disc) -> list[Point] | None:
        """Places for bases that stand together and touch a disc, packed in anyhow."""
        chart, (x, y, size) = self._chart(max(radii)), touching
        inside = chart.lattice.discs([(x, y, size + min(radii))], -self._pitch / 4)
        return chart.pack(len(radii), min(radii), inside, self._open_to)

    def _strip(self, x: float, reach: float) -> Sequence[Disc]:
        """The bases that may come within reach of a line from north to south."""
        reach += self._largest
        return self._bases[bisect(self._xs, x - reach) : bisect(self._xs, x + reach)]

    def _chart(self, radius: float) -> "Chart":
        if radius not in self._charts:
            window = self._window.cut_to(self._bounds)
            self._charts[radius] = Chart(window, self._pitch, self._areas, self._bases, radius)
        return self._charts[radius]


class Chart:
    """The free places of a room on its lattice, for a base of one size."""

    def __init__(
        self,
        window: Rect,
        pitch: float,
        areas: Sequence[tuple[Rect, float]],
        bases: Sequence[Disc],
        radius: float,
    ) -> None:
        x0, y0, x1, y1 = window
        corners = [(x, y, margin) for area, margin in areas for x in area[::2] for y in area[1::2]]
        discs, largest = reaching_into(window, (*corners, *bases))
        self.lattice = lattice = Lattice(window, pitch, 2 * largest + radius + LINK)
        self._radius = radius
        self._reach = radius + ELBOW * pitch
        self._link = radius + LINK - ELBOW * pitch
        self._near: dict[Disc, Places] = {}
        self._clear: dict[Disc, Places] = {}  # what each base alone leaves free
        barred = lattice.discs(discs, self._reach)
        for (left, top, right, bottom), margin in areas:
            reach = radius + margin - 2 * GRAZE  # a base exactly at the edge is safe
            barred |= lattice.box(left - reach, top, right + reach, bottom)
            barred |= lattice.box(left, top - reach, right, bottom + reach)
        self._free = lattice.box(x0 + radius, y0 + radius, x1 - radius, y1 - radius) & ~barred
        self._last: tuple[list[Disc], Places] = [], self._free

    def linked_to(self, bases: Iterable[Disc]) -> Places:
        """The places within 2" of any of some bases."""
        near = 0
        for base in bases:
            if base not in self._near:
                self._near[base] = self.lattice.discs([base], self._link)
            near |= self._near[base]
        return near

    def pack(
        self, count: int, smallest: float, inside: Places, open_to: Callable[[Point], bool] | None
    ) -> list[Point] | None:
        """Row by row from the south, in the first patch of free ground that holds them all.

        The places link even if the bases that stand there have only the smallest radius.
        """
        lattice, free, near = self.lattice, self._free & inside, 0
        packed: list[Point] = []
        while free and len(packed) < count:
            if not free & near:
                packed, near = [], 0
            places = free & near or free
            x, y = next(lattice.points(places))
            if open_to and not open_to(Point(x, y).rounded()):
                free &= ~lattice.place(x, y)
                continue
            packed.append(Point(x, y).rounded())
            free &= ~lattice.discs([(x, y, self._radius)], self._reach)
            near |= lattice.discs([(x, y, 2 * smallest - self._radius)], self._link)
        return packed if len(packed) == count else None

    def free_of(self, more_bases: Iterable[Disc]) -> Places:
        """The places that more bases leave free. Most calls add one base to those of the last."""
        bases = list(more_bases)
        known, free = self._last
        if bases[: len(known)] != known:
            known, free = [], self._free
        for base in bases[len(known) :]:
            if base not in self._clear:
                self._clear[base] = self._free & ~self.lattice.discs([base], self._reach)
            free &= self._clear[base]
        self._last = bases, free
        return free


def gather(
    room_at: Callable[[float], Room],
    models: Sequence[Model],
    aims: Sequence[Point],
    around: Disc | None = None,
) -> dict[ModelKey, Point]:
    """Places for as many as can stand together, near their aims and touching the disc if any.

    `room_at` gives the room that there is, to be searched at a pitch.
    """
    wanted = sorted(zip(models, aims, strict=True), key=lambda pair: -pair[0].radius)
    places = _in_best_pocket(room_at(PITCH), wanted, around)
    if int(NEARLY * len(models)) <= len(places) < len(models):
        return max(places, _in_best_pocket(room_at(FINE_PITCH), wanted, around), key=len)
    return places


def _in_best_pocket(
    room: Room, wanted: Sequence[tuple[Model, Point]], around: Disc | None
) -> dict[ModelKey, Point]:
    """Try each patch of free ground in turn, the nearest first, until one holds them all."""
    most: dict[ModelKey, Point] = {}
    too_small: list[Disc] = []
    while places := _fill(room, wanted, around, too_small):
        most = max(most, places, key=len)
        if len(most) == len(wanted):
            break
        too_small += [(*at, 2 * wanted[0][0].radius + 2 * PITCH) for at in places.values()]
    return most


def _fill(
    room: Room, wanted: Sequence[tuple[Model, Point]], around: Disc | None, avoid: Sequence[Disc]
) -> dict[ModelKey, Point]:
    room.leave_all()
    places: dict[ModelKey, Point] = {}
    no_room_for = None
    for model, aim in wanted:
        if (radius := model.radius) == no_room_for:
            continue
        inside = [(*around[:2], around[2] + radius)] if around else []
        if at := room.nearest(aim, radius, inside, () if places else avoid, linked=bool(places)):
            room.take(model.key, at, radius)
            places[model.key] = at
        else:
            no_room_for = radius
    return places
