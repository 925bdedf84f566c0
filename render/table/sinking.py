"""A model is in the lava as soon as its base touches it, but that would not look like a fall."""

from msgspec.structs import replace

from engine.core.geometry import Point, Rect
from engine.core.scene import Burst, Fallen, Flight, Mark, Scene


def sunk(scene: Scene) -> Scene:
    """The scene with each splash, and the flight and casualty that made it, out in the lava."""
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
