"""Describes a move: how far each model may go, the paths that they take, and the plan."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from engine.core.geometry import EPSILON, Point, centre_of
from engine.core.scene import Trail
from engine.core.units import Model, ModelKey, middle

Path = tuple[Point, ...]
Disc = tuple[float, float, float]  # x, y and radius; a bare tuple, since inner loops unpack it

# A gap that looks like none, and that rounding to 0.01" cannot close.
HAIR = 0.02

SLOWED_BY = 2
LEAST_MOVE = 1


class Gait(NamedTuple):
    inches: float | None = None  # the allowance; with none, each model has its profile's Move
    keep_off: float = 0  # the move ends at least this far from every enemy
    flies: bool = False  # passes over anything, and lands on solid ground
    run: float = 0  # the last so many of the inches are a run, which nothing slows
    slowed: bool = False  # by difficult ground
    most: float = math.inf  # it goes no farther than this, though it could

    def allowance(self, model: Model) -> float:
        inches = model.profile.move if self.inches is None else self.inches
        if self.slowed:
            inches = slowed_to(inches - self.run) + self.run
        return inches if inches < self.most else self.most


def slowed_to(inches: float) -> float:
    """What difficult ground leaves of a move."""
    return min(max(inches - SLOWED_BY, LEAST_MOVE), inches)


class Mover(NamedTuple):
    """A model as a search sees it."""

    key: ModelKey
    start: Point
    radius: float
    allowance: float


def movers_of(models: Iterable[Model], gait: Gait) -> list[Mover]:
    return [Mover(model.key, model.at, model.radius, gait.allowance(model)) for model in models]


class Plan(NamedTuple):
    ends: dict[ModelKey, Point]  # of every model, moved or not
    paths: dict[ModelKey, Path]  # from start to end, as really travelled
    inches: float  # the farthest that any model travelled
    short: bool  # a named destination was not reached
    slowed: bool = False  # difficult ground took from its allowance, or it stopped short of some

    @classmethod
    def along(cls, paths: Mapping[ModelKey, Path]) -> "Plan":
        ends = {key: path[-1] for key, path in paths.items()}
        return cls(ends, dict(paths), max(map(length, paths.values()), default=0), short=False)

    @property
    def hindrance(self) -> str:
        """To follow the distance in a report."""
        return ", slowed by terrain" if self.slowed else ""

    def is_within(self, movers: Iterable[Mover]) -> bool:
        """Whether every model's path is within its allowance."""
        return all(length(self.paths[each.key]) <= each.allowance + EPSILON for each in movers)

    @property
    def centre(self) -> Point:
        return centre_of(self.ends.values())


def trail(
    unit: int,
    models: Sequence[Model],
    plan: Plan,
    style: Literal["walk", "charge", "flee", "track"] = "walk",
) -> Trail:
    """The mark that shows a move. The models are given as they stood before it."""
    start = middle(models)
    end = centre_of(plan.ends[model.key] for model in models)
    midmost = min(models, key=lambda model: math.dist(model.at, start))
    path = (start, *plan.paths[midmost.key][1:-1], end)
    began = tuple(model.piece for model in models)
    rounded = tuple(point.rounded() for point in path)
    return Trail(unit, began, rounded, plan.inches, style, plan.slowed)


def length(path: Path) -> float:
    return sum(map(math.dist, path, path[1:]))


def step(start: Point, toward: Point, inches: float) -> Point:
    """The point so far from the start, on the line through the other."""
    if not (apart := math.dist(start, toward)):
        return start
    share = inches / apart
    return Point(start.x + (toward.x - start.x) * share, start.y + (toward.y - start.y) * share)


def first_part(path: Path, inches: float) -> Path:
    for index in range(1, len(path)):
        start, end = path[index - 1], path[index]
        leg = math.dist(start, end)
        if leg > inches + EPSILON:
            return (*path[:index], step(start, end, max(inches, 0)))
        inches -= leg
    return path


def roundings(point: Point) -> Iterator[Point]:
    """The positions on the 0.01" grid around a point, the nearest first."""
    yield (nearest := point.rounded())
    if math.dist(nearest, point) > EPSILON:
        x = round(nearest.x + math.copysign(0.01, point.x - nearest.x), 2)
        y = round(nearest.y + math.copysign(0.01, point.y - nearest.y), 2)
        others = [Point(x, nearest.y), Point(nearest.x, y), Point(x, y)]
        yield from sorted(others, key=lambda other: math.dist(other, point))
