"""Where on the table a Scene's event took place, and which units had a part in it."""

from collections.abc import Iterable, Iterator
from typing import assert_never

from msgspec import Struct
from msgspec.structs import replace

from engine.core.geometry import Point, Rect
from engine.core.scene import (
    Aim,
    Blow,
    Burst,
    Cone,
    Fallen,
    Flight,
    Fumble,
    Group,
    Mark,
    Piece,
    Reach,
    Scene,
    Spotlight,
    Trail,
)

# A longer reach than this would make a close-up of the whole table. The overview shows the rest.
FRAMED_REACH = 12


class Circle(Struct, frozen=True):
    """A circle of ground."""

    at: Point
    radius: float = 0


def involved(scene: Scene) -> list[Group]:
    """The units that act or are acted on, with the characters who have joined them."""
    ids: set[object] = set()
    for mark in scene.marks:
        if isinstance(mark, Trail | Reach | Aim):
            ids.add(mark.unit)
        if isinstance(mark, Aim):
            ids.add(mark.target)
    ids.discard(None)
    return [group for group in scene.groups if group.id in ids or group.joined in ids]


def pieces_of(scene: Scene, unit: int | None) -> list[Piece]:
    """A unit's models on the table, with those of the characters who have joined it."""
    if unit is None:
        return []
    groups = [group for group in scene.groups if group.id == unit or group.joined == unit]
    return [piece for group in groups for piece in group.pieces]


def action(scene: Scene) -> list[Circle]:
    """All the ground that a picture of the event must show."""
    return [spot for mark in scene.marks for spot in _ground(mark, scene)]


def _ground(mark: Mark, scene: Scene) -> Iterator[Circle]:
    match mark:
        case Trail():
            yield from _under([*mark.began, *pieces_of(scene, mark.unit)])
            yield from map(Circle, mark.path)
        case Aim():
            yield from _under(pieces_of(scene, mark.unit))
            if mark.target != "blockade":
                yield from _under(pieces_of(scene, mark.target))
            elif scene.blockade:
                x0, y0, x1, y1 = scene.blockade.area
                yield from (Circle(Point(x0, y0)), Circle(Point(x1, y1)))
        case Blow():
            yield from (Circle(mark.start), Circle(mark.end))
        case Cone():
            yield from (Circle(mark.start), Circle(mark.end, mark.width / 2))
        case Fallen():
            yield from _under([mark.piece])
        case Flight():
            yield from _under([mark.piece])
            yield Circle(mark.end, mark.piece.base / 2)
        case Burst():
            yield Circle(mark.at, mark.radius)
        case Reach():
            yield from _under(pieces_of(scene, mark.unit), min(mark.inches, FRAMED_REACH))
        case Fumble() | Spotlight():
            yield Circle(mark.at, 1)
        case _:
            assert_never(mark)


def _under(pieces: Iterable[Piece], margin: float = 0) -> list[Circle]:
    return [Circle(piece.at, piece.base / 2 + margin) for piece in pieces]


def sunk(scene: Scene) -> Scene:
    """The scene with each splash, and the flight and casualty that made it, out in the lava.

    A model is in the lava as soon as its base touches it, but that would not look like a fall.
    """
    splashes = [m for m in scene.marks if isinstance(m, Burst) and m.style == "splash"]
    if not splashes or not scene.table.lava:
        return scene
    places = {splash.at: _out_in(scene.table.lava, splash) for splash in splashes}
    return replace(scene, marks=tuple(_moved(mark, places) for mark in scene.marks))


def _out_in(lava: tuple[Rect, ...], splash: Burst) -> Point:
    x0, y0, x1, y1 = min(lava, key=lambda pool: pool.distance(splash.at))
    margin = min(splash.radius + 0.3, (x1 - x0) / 2, (y1 - y0) / 2)
    return Rect(x0 + margin, y0 + margin, x1 - margin, y1 - margin).nearest(splash.at)


def _moved(mark: Mark, places: dict[Point, Point]) -> Mark:
    match mark:
        case Burst() if mark.at in places:
            return replace(mark, at=places[mark.at])
        case Flight() if mark.end in places:
            return replace(mark, end=places[mark.end])
        case Fallen() if mark.piece.at in places:
            return replace(mark, piece=replace(mark.piece, at=places[mark.piece.at]))
    return mark
