"""A unit with the characters that have joined it, which the rules treat as one."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from engine.battle.status import STUNNED, status_of
from engine.battle.straight_lines import Disc, discs, grown
from engine.core.geometry import Point, Rect
from engine.core.orders import Target
from engine.core.placing import Gait
from engine.core.state import State
from engine.core.table import Blockade
from engine.core.units import Model, Unit


class Party:
    def __init__(self, members: Sequence[Unit]) -> None:
        self.members = members
        self.unit = members[0]
        self.id, self.side, self.title = self.unit.id, self.unit.side, self.unit.title
        self.models = [model for member in members for model in member.models]
        self.status = status_of(self.unit)
        self.deeds = self.status.deeds
        self.tank = "tank" in self.unit.traits
        self.vehicle = self.tank or "walker" in self.unit.traits

    @cached_property
    def box(self) -> Rect:
        """The smallest rectangle that holds its models' centres."""
        xs, ys = zip(*[model.at for model in self.models], strict=True)
        return Rect(min(xs), min(ys), max(xs), max(ys))

    @cached_property
    def corners(self) -> set[Point]:
        x0, y0, x1, y1 = self.box
        return {Point(x, y) for x in (x0, x1) for y in (y0, y1)}

    @cached_property
    def ground(self) -> Rect:
        """A rectangle that holds their whole bases."""
        return grown(self.box, max([model.profile.base for model in self.models]) / 2)

    @cached_property
    def discs(self) -> list[Disc]:
        return discs(self.models)

    @cached_property
    def bases(self) -> dict[float, list[Point]]:
        """Its models' centres, by their radius."""
        bases: dict[float, list[Point]] = {}
        for model in self.models:
            bases.setdefault(model.radius, []).append(model.at)
        return bases

    @cached_property
    def move(self) -> float:
        return min([model.profile.move for model in self.models])

    @cached_property
    def halted(self) -> str:
        """The damage that keeps a vehicle from moving, if any."""
        hulls = self.status.hulls.values()
        if any(hull.immobile for hull in hulls):
            return "immobile"
        return "stunned" if any(hull.shock == STUNNED for hull in hulls) else ""

    def gait(self, inches: float, keep_off: float = 0) -> Gait:
        return Gait(inches, keep_off, all("flies" in member.traits for member in self.members))


Foe = Party | Blockade


def party_of(state: State, unit: int) -> Party:
    """The party that a unit heads, or that it has joined."""
    joined = state.units[unit].joined
    return Party(state.party(state.units[unit if joined is None else joined]))


def target_for(foe: Foe) -> Target:
    return foe.id if isinstance(foe, Party) else "blockade"


def title_of(foe: Foe) -> str:
    return foe.title if isinstance(foe, Party) else "the blockade"


def name_of(foe: Foe) -> str:
    """As a refusal names it."""
    return f"unit {foe.id}" if isinstance(foe, Party) else "the blockade"


def is_tank(foe: Foe) -> bool:
    return isinstance(foe, Blockade) or foe.tank


def discs_of(foe: Foe, model: Model) -> list[Disc]:
    """What a model measures to, nearest first: a unit's bases, or the blockade's nearest point."""
    if isinstance(foe, Blockade):
        return [Disc(foe.area.nearest(model.at), 0)]
    at = model.at
    return sorted(foe.discs, key=lambda disc: round(math.dist(at, disc.at) - disc.radius, 6))


def most_common(values: Iterable[int]) -> int:
    """The higher if level."""
    tally = Counter(values)
    return max(tally, key=lambda value: (tally[value], value))
