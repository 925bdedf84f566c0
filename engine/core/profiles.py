"""What a model is: the numbers that an army list gives it."""

from typing import Literal

from msgspec import Struct

from engine.core.scene import Figure
from engine.core.special_rules import SURE_FOOTED, ModelTrait, UnitRule, unit_rules
from engine.core.weapon_rules import WeaponTrait

WeaponKind = Literal["assault", "pistol", "rapid", "heavy", "melee"]

LARGEST_UNIT = 60
MOST_WEAPONS = 16  # of one model
MOST_STRENGTH = 10
USUAL_CAPACITY = 10
# The least and the most of each number of a profile or a weapon.
LIMITS: dict[str, tuple[float, float]] = {
    **dict.fromkeys(("ws", "bs", "i", "a", "ld"), (0, 10)),
    "s": (0, MOST_STRENGTH),
    "t": (1, 10),
    "w": (1, 20),
    "save": (2, 6),
    "invulnerable": (2, 6),
    "armour": (1, 16),
    "move": (0, 36),
    "base": (0.5, 8),
    "range": (0, 240),
    "least_range": (0, 240),
    "ap": (1, 6),
    "shots": (1, 20),
}


class Weapon(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A gun or, with the kind `melee`, something to strike with."""

    name: str
    kind: WeaponKind
    range: float = 0
    s: int = 0
    ap: int | None = None
    shots: int = 1
    traits: tuple[WeaponTrait, ...] = ()
    least_range: float = 0
    group: str = ""  # a model's weapons in one group are the modes of one gun


class Profile(Struct, frozen=True, kw_only=True, omit_defaults=True, cache_hash=True):
    """A kind of model. A minifig has only the first four; its numbers are its squad's."""

    name: str
    figure: Figure
    base: float
    move: float
    ws: int = 0
    bs: int = 0
    s: int = 0
    t: int = 0
    w: int = 1
    i: int = 0
    a: int = 0
    ld: int = 0
    save: int | None = None
    invulnerable: int | None = None
    armour: tuple[int, int, int] | None = None  # front, side and rear
    weapons: tuple[Weapon, ...] = ()
    gear: int = 0  # models with better gear are removed later
    traits: tuple[ModelTrait, ...] = ()  # its own, and those of its unit that a model can have

    def has(self, rule: UnitRule) -> bool:
        return rule in unit_rules(self.traits)

    def number_of(self, rule: UnitRule) -> int:
        """The number that it has a rule with, or 0 if it lacks the rule."""
        return unit_rules(self.traits).get(rule, 0)

    @property
    def weapon_count(self) -> int:
        """A gun's modes count as one."""
        return len({weapon.group or place for place, weapon in enumerate(self.weapons)})


class SquadType(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A kind of minifig squad."""

    name: str
    minifigs: int
    use: int
    move: float
    armour: int
    damage: int = 0  # added to the damage die
    range: float = 0  # none means close combat
    base: float = 1
    figure: Figure = "melee"
    sure_footed: bool = False

    @property
    def profile(self) -> Profile:
        traits = (SURE_FOOTED.word,) * self.sure_footed
        return Profile(
            name=self.name, figure=self.figure, base=self.base, move=self.move, traits=traits
        )
