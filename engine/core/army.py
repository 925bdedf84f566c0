"""An army list, as an army file gives it. A rule set musters its entries into units."""

from msgspec import Struct, field

from engine.core.profiles import SquadType, Weapon
from engine.core.special_rules import ModelTrait, Trait, UnitRule, unit_rules


class ModelEntry(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """So many models with one profile. The rule set fills in what is left out."""

    name: str = ""
    count: int = 1
    ws: int | None = None
    bs: int | None = None
    s: int | None = None
    t: int | None = None
    w: int | None = None
    i: int | None = None
    a: int | None = None
    ld: int | None = None
    save: int | None = None
    invulnerable: int | None = None
    armour: tuple[int, int, int] | None = None
    move: float | None = None
    base: float | None = None
    weapons: tuple[Weapon, ...] = ()
    traits: tuple[ModelTrait, ...] = ()


class UnitEntry(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: str = ""
    type: str | None = None  # a minifig squad has this in place of models
    points: int = 0
    traits: tuple[Trait, ...] = ()
    capacity: int = 0  # how many models a transport carries
    # The unit that a character starts with, and the transport that a unit starts in. In an army
    # these count its units from 1; among a scenario's placed units they are unit numbers.
    joins: int | None = None
    rides: int | None = None
    model: tuple[ModelEntry, ...] = ()

    def has(self, rule: UnitRule) -> bool:
        return rule in unit_rules(self.traits)


class Army(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: str
    rules: str
    about: str = ""
    extra_points: int = 0  # spent on something that is no unit, such as a roster's fortification
    unit: tuple[UnitEntry, ...]
    squad: dict[str, SquadType] = field(default_factory=dict)  # home-made types, by their words

    @property
    def homemade(self) -> list[SquadType]:
        """Those of its own types that it fields."""
        fielded = {entry.type for entry in self.unit}
        return [squad for word, squad in self.squad.items() if word in fielded]

    @property
    def points(self) -> int:
        return self.extra_points + sum(entry.points for entry in self.unit)
