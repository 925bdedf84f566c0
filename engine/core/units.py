"""Models and the units that they make up."""

from collections.abc import Iterable

from msgspec import Struct

from engine.core.geometry import Point, centre_of
from engine.core.parts import Status
from engine.core.profiles import Profile, SquadType
from engine.core.prose import unit_title
from engine.core.scene import Piece
from engine.core.sides import Side
from engine.core.special_rules import Trait, UnitRule, unit_rules

ModelKey = tuple[int, int]


class Model(Struct, frozen=True, array_like=True):
    unit: int
    number: int  # its place in the unit's list, from 1; it never changes
    profile: Profile
    wounds: int = 1
    place: Point | None = None  # none before deployment and inside a transport

    @property
    def key(self) -> ModelKey:
        return (self.unit, self.number)

    @property
    def at(self) -> Point:
        """Where a model that is on the table stands."""
        assert self.place is not None, f"model {self.key} is not on the table"
        return self.place

    @property
    def radius(self) -> float:
        return self.profile.base / 2

    @property
    def piece(self) -> Piece:
        profile = self.profile
        return Piece(self.at, profile.base, profile.figure, self.wounds, profile.w)


class Unit(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: int
    side: Side
    name: str
    models: tuple[Model, ...]  # the living ones
    size: int  # at full strength
    status: Status
    facing: float = 0  # degrees clockwise from north
    traits: tuple[Trait, ...] = ()
    points: int = 0
    squad: SquadType | None = None
    capacity: int = 0
    joined: int | None = None  # the unit that this character is part of
    inside: int | None = None  # the transport that carries it
    former: tuple[Model, ...] = ()  # as they began, those that have died or lost a weapon

    def has(self, rule: UnitRule) -> bool:
        return rule in unit_rules(self.traits)

    @property
    def rules(self) -> list[UnitRule]:
        return list(unit_rules(self.traits))

    @property
    def title(self) -> str:
        return unit_title(self.id, self.name)

    @property
    def dead(self) -> list[Model]:
        """The last to fall first. Those of whom a game has no note count as its plainest."""
        living = {model.number for model in self.models}
        noted = [model for model in reversed(self.former) if model.number not in living]
        others = set(range(1, self.size + 1)) - living - {model.number for model in noted}
        known = [model.profile for model in (*self.models, *self.former)]
        plain = self.squad.profile if self.squad else min(known, key=lambda p: p.gear, default=None)
        return noted + [Model(self.id, n, plain, plain.w) for n in sorted(others) if plain]

    def remembering(self, model: Model) -> tuple[Model, ...]:
        """Its `former` models, with this one last."""
        was = next((each for each in self.former if each.number == model.number), None)
        was = was or Model(model.unit, model.number, model.profile, model.profile.w)
        return (*(each for each in self.former if each is not was), was)

    @property
    def on_table(self) -> bool:
        return bool(self.models) and self.models[0].place is not None

    @property
    def centre(self) -> Point:
        return middle(self.models)


def middle(models: Iterable[Model]) -> Point:
    return centre_of(model.at for model in models)
