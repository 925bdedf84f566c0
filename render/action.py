"""Where on the table a Scene's event took place, and which units had a part in it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, assert_never

from engine.core.geometry import Point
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


class Spot(NamedTuple):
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
    return [
        piece
        for group in scene.groups
        if unit in (group.id, group.joined)
        for piece in group.pieces
    ]


def action(scene: Scene) -> list[Spot]:
    """All the ground that a picture of the event must show."""
    return [spot for mark in scene.marks for spot in _ground(mark, scene)]


def _ground(mark: Mark, scene: Scene) -> Iterator[Spot]:
    match mark:
        case Trail():
            yield from _under([*mark.began, *pieces_of(scene, mark.unit)])
            yield from map(Spot, mark.path)
        case Aim():
            yield from _under(pieces_of(scene, mark.unit))
            if mark.target != "blockade":
                yield from _under(pieces_of(scene, mark.target))
            elif scene.blockade:
                x0, y0, x1, y1 = scene.blockade.area
                yield from (Spot(Point(x0, y0)), Spot(Point(x1, y1)))
        case Blow():
            yield from (Spot(mark.start), Spot(mark.end))
        case Cone():
            yield from (Spot(mark.start), Spot(mark.end, mark.width / 2))
        case Fallen():
            yield from _under([mark.piece])
        case Flight():
            yield from _under([mark.piece])
            yield Spot(mark.end, mark.piece.base / 2)
        case Burst():
            yield Spot(mark.at, mark.radius)
        case Reach():
            yield from _under(pieces_of(scene, mark.unit), min(mark.inches, FRAMED_REACH))
        case Fumble() | Spotlight():
            yield Spot(mark.at, 1)
        case _:
            assert_never(mark)


def _under(pieces: Iterable[Piece], margin: float = 0) -> Iterator[Spot]:
    return (Spot(piece.at, piece.base / 2 + margin) for piece in pieces)
