"""What part of the table a picture shows, and how large."""

import math
from bisect import bisect
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from engine.core.geometry import Point, Rect, box_of
from engine.core.table import Table
from render.action import Circle
from render.paint.canvas import Box, Pixel

# Pixels to the inch. There are few, so that tiles and sprites are shared between pictures.
CLOSE = (66, 50, 38, 30)
FAR = (25, 21)
# At this scale a 1" base is 10 px when Discord shows the picture a third of its size.
LEGIBLE = CLOSE[-1]
# At this one it has room for its unit's number.
NUMBERED = 35
# Pixels that are left around the action for its labels, if they can be spared.
ELBOW_ROOM = 70
# On a wider table than this, in inches, the closest view would lose the neighbours.
LARGE_TABLE = 48
RULER = 42


class Camera(NamedTuple):
    """A window of `width` by `height` pixels onto the table."""

    scale: float
    width: int
    height: int
    left: int = 0  # how far the window is from the table's north-west corner, in pixels
    top: int = 0

    def pixel(self, point: Point) -> Pixel:
        return point.x * self.scale - self.left, point.y * self.scale - self.top

    def box(self, area: Rect) -> Box:
        (x0, y0, x1, y1), (scale, _, _, left, top) = area, self
        return Box(
            round(x0 * scale) - left,
            round(y0 * scale) - top,
            round(x1 * scale) - left,
            round(y1 * scale) - top,
        )

    def circle(self, centre: Point, across: float) -> Box:
        size = self.span(across)
        return Box.around(self.pixel(centre), size, size)

    def span(self, inches: float) -> int:
        pixels = round(inches * self.scale)
        return pixels if pixels > 4 else 4

    @property
    def sees(self) -> Rect:
        edges = (self.left, self.top, self.left + self.width, self.top + self.height)
        return Rect(*(edge / self.scale for edge in edges))


def whole(table: Table, width: int, height: int) -> Camera:
    """The whole table, as large as it can be in so much room."""
    scale = min(_fitting(table.area, width, height), CLOSE[0])
    return Camera(scale, round(table.width * scale), round(table.depth * scale))


def close_ups(
    table: Table,
    spots: Sequence[Circle],
    width: int,
    heights: tuple[int, int],
    *,
    may_part: bool = True,
) -> list[Camera]:
    """One camera on the action, or two side by side if it has two ends that are far apart.

    The window grows from the first height toward the second before models get too small.
    """
    area = _extent(spots, table)
    if camera := _legible(table, area, width, heights):
        return [camera]
    half = (width - RULER - 12) // 2
    for ends in _partings(spots) if may_part else ():
        areas = [_extent(end, table) for end in ends]
        cameras = [_legible(table, end, half, heights) for end in areas]
        if cameras[0] and cameras[1]:
            scale = min(cameras[0].scale, cameras[1].scale)
            height = max(cameras[0].height, cameras[1].height)
            areas.sort(key=lambda end: end.centre)
            return [_aimed(table, end, scale, half, height) for end in areas]
    most = _fitting(area, width, heights[1])
    far = next((scale for scale in FAR if scale <= most), None)
    scale = far or (math.floor(most) if most >= 1 else most)
    return [_aimed(table, area, scale, width, _tall_enough(area, scale, heights))]


def crowds(
    table: Table, places: Sequence[Point], width: int, heights: tuple[int, int]
) -> list[Camera]:
    """One camera on as many models as it can hold, or two side by side if they hold many more."""
    half = (width - RULER - 12) // 2
    choices = []
    for widths, merit in (([width], 1.15), ([half, half], 1)):
        left, areas = list(places), []
        for each in widths:
            if inside := _thickest(left, each / NUMBERED - 1.5, heights[1] / NUMBERED - 1.5):
                areas.append(box_of((*place, 0.5) for place in inside))
                sees = _aimed(table, areas[-1], NUMBERED, each, heights[1]).sees
                left = [place for place in left if not sees.holds(place)]
        height = max((_tall_enough(area.grown(2), NUMBERED, heights) for area in areas), default=0)
        cameras = [_aimed(table, area, NUMBERED, widths[0], height) for area in areas]
        choices.append(((len(places) - len(left)) * merit, cameras))
    return sorted(max(choices, key=lambda choice: choice[0])[1], key=lambda camera: camera.left)


def _thickest(places: Sequence[Point], across: float, down: float) -> Sequence[Point]:
    """The most places that lie within so many inches across, and of those, so many down."""
    for axis, span in enumerate((across, down) if places else ()):
        row = sorted(places, key=itemgetter(axis))
        along = [place[axis] for place in row]
        counts = [bisect(along, at + span) - start for start, at in enumerate(along)]
        start = counts.index(most := max(counts))
        places = row[start : start + most]
    return places


def _legible(table: Table, area: Rect, width: int, heights: tuple[int, int]) -> Camera | None:
    roomy = _fitting(area, width - 2 * ELBOW_ROOM, heights[0] - 2 * ELBOW_ROOM)
    if table.width > LARGE_TABLE:
        roomy = min(roomy, CLOSE[1])
    if scale := next((scale for scale in CLOSE if scale <= roomy), None):
        return _aimed(table, area, scale, width, heights[0])
    if _fitting(area, width, heights[1]) >= LEGIBLE:
        return _aimed(table, area, LEGIBLE, width, _tall_enough(area, LEGIBLE, heights))
    return None


def _tall_enough(area: Rect, scale: float, heights: tuple[int, int]) -> int:
    return min(max(math.ceil((area.y1 - area.y0) * scale) + 24, heights[0]), heights[1])


def _fitting(area: Rect, width: int, height: int) -> float:
    """The largest scale at which an area fits, such that a square is a whole number of pixels."""
    exact = min(width / max(area.x1 - area.x0, 1), height / max(area.y1 - area.y0, 1))
    return math.floor(exact * 4) / 4


def _aimed(table: Table, area: Rect, scale: float, width: int, height: int) -> Camera:
    def start(middle: float, window: int, whole_length: float) -> int:
        slack = whole_length * scale - window
        return round(slack / 2 if slack < 0 else min(max(middle * scale - window / 2, 0), slack))

    x, y = area.centre
    return Camera(scale, width, height, start(x, width, table.width), start(y, height, table.depth))


def _extent(spots: Sequence[Circle], table: Table) -> Rect:
    """The part of the table that the spots cover."""
    return box_of((*spot.at, spot.radius) for spot in spots).cut_to(table.area)


def _partings(spots: Sequence[Circle]) -> list[tuple[Sequence[Circle], Sequence[Circle]]]:
    """The spots divided at their widest gap from west to east, and from north to south."""
    partings = []
    for axis in (0, 1):
        row = sorted(spots, key=lambda spot: spot.at[axis])
        gaps = [(row[n].at[axis] - row[n - 1].at[axis], n) for n in range(1, len(row))]
        gap, cut = max(gaps, default=(0, 0))
        if gap >= 8:
            partings.append((gap, row[:cut], row[cut:]))
    return [(one, another) for _, one, another in sorted(partings, reverse=True)]
