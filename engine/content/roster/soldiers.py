"""A single model, while a roster's wargear is being handed out."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from engine.content.roster.finding import Found
from engine.content.roster.grouping import Group
from engine.core.army import ModelEntry
from engine.core.profiles import Trait, Weapon


@dataclass(eq=False)
class Soldier:
    group: Group
    found: Found
    entry: ModelEntry
    weapons: list[Weapon] = field(default_factory=list)
    traits: set[Trait] = field(default_factory=set)

    def armed(self) -> ModelEntry:
        """Its weapons are put in one order, so that models with the same ones are equal."""
        weapons = sorted(self.weapons, key=lambda weapon: (weapon.kind == "melee", weapon.name))
        return replace(self.entry, weapons=tuple(weapons))

    @property
    def guns(self) -> list[Weapon]:
        """Other than pistols."""
        return [weapon for weapon in self.weapons if weapon.kind not in ("melee", "pistol")]
