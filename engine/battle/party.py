"""A unit with the characters that have joined it, which the rules treat as one."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from engine.battle.status import STUNNED, status_of
from engine.core.geometry import Point, box_of
from engine.core.orders import Target
from engine.core.special_rules import FLIES, TANK, WALKER
from engine.core.state import State
from engine.core.table import Blockade
from engine.core.units import Model, Unit
from engine.movement.plan import Gait

KEEP_OFF = 1  # from every enemy, at the end of any move that is not a charge


class Disc:
    """A base. Its centre is also kept as plain floats, which loops over a crowd read far faster."""

    __slots__ = ("at", "radius", "x", "y")

    def __init__(self, at: Point, radius: float) -> None:
        self.at, self.x, self.y, self.radius = at, at.x, at.y, radius

    def gap(self, model: Model) -> float:
        return math.dist(self.at, model.at) - self.radius - model.radius


class Party:
    """It is measured as it is made, in one pass, since `options` asks about every unit."""

    def __init__(self, members: Sequence[Unit]) -> None:
        self.members = members
        self.unit = unit = members[0]
        self.id, self.side = unit.id, unit.side
        self.status = status_of(unit)
        self.deeds = self.status.deeds
        self.tank = unit.has(TANK)
        self.vehicle = self.tank or unit.has(WALKER)
        self.flies, self.move = True, math.inf
        self.models: list[Model] = []
        self.discs: list[Disc] = []  # of the models that are on the table
        for member in members:
            self.flies &= member.has(FLIES)
            self.models += member.models
        for model in self.models:
            profile = model.profile
            if profile.move < self.move:
                self.move = profile.move
            if at := model.place:
                self.discs.append(Disc(at, profile.base / 2))
        self.ground = box_of([(disc.x, disc.y, disc.radius) for disc in self.discs])

    @property
    def title(self) -> str:
        return self.unit.title

    @property
    def halted(self) -> str:
        """What keeps it from moving, if anything: an effect, or a vehicle's damage."""
        if "stopped" in self.deeds.hindered:
            return "stopped"
        if not (hulls := self.status.hulls.values()):
            return ""
        if any(hull.immobile for hull in hulls):
            return "immobile"
        return "stunned" if any(hull.shock == STUNNED for hull in hulls) else ""

    def gait(self, inches: float, keep_off: float = 0) -> Gait:
        return Gait(inches, keep_off, self.flies)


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
