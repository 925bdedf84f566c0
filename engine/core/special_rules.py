"""The special rules of weapons and of units, with one entry for each.

Files and stored games hold a rule as its word, in `traits`. No other module tests those words.

A weapon's entry is all there is to its rule. Army files accept its word, the roster importer finds
its spellings, the price takes its factor, and its effects become part of the `AttackProfile` that
the dice and the odds both read. A unit's rule is asked for where it applies: `unit.has(FEARLESS)`.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from engine.core.scene import Figure

Step = Literal["hit", "wound"]


class Effects(Struct, frozen=True, kw_only=True):
    """What a rule changes in an attack. Rules combine: sets are joined, and the greater counts."""

    rerolls: frozenset[Step] = frozenset()  # the steps whose failures are rolled once more
    blast: float = 0  # the radius of a circle, which may drift
    flame: bool = False  # a cone, which needs no range and no roll to hit
    doubles_strength: bool = False  # its bearer's
    strikes_last: bool = False
    no_armour_save: bool = False
    no_cover_save: bool = False
    penetration_dice: int = 1  # added together
    close_penetration_dice: int = 1  # within half its range

    @property
    def template(self) -> bool:
        return self.flame or self.blast > 0


class WeaponRule(Struct, frozen=True, kw_only=True, eq=False):
    word: str  # as in a weapon's `traits`
    effects: Effects
    # Multiplies the weapon's price. `battle.army.points` itself prices a gun's second roll to hit,
    # striking last, and blows that allow no armour save.
    price: float
    only: Literal["guns", "melee"] | None = None
    # Its names in rosters, in small letters and digits alone. They are looked for among the rules
    # of a weapon's profile, and with `also_in` among those of its row, or in its name.
    spellings: tuple[str, ...] = ()
    also_in: tuple[Literal["row", "name"], ...] = ()
    # Names that do not give the rule, which is told from the weapon's numbers, but that it covers.
    covers: tuple[str, ...] = ()

    def fits(self, kind: str) -> bool:
        return self.only in (None, "melee" if kind == "melee" else "guns")


TWIN = WeaponRule(
    word="twin",
    only="guns",
    effects=Effects(rerolls=frozenset({"hit"})),
    price=1,
    spellings=("twinlinked",),
    also_in=("row", "name"),
)
MELTA = WeaponRule(
    word="melta",
    only="guns",
    effects=Effects(close_penetration_dice=2),
    price=1.5,
    # Not its row's: that of a combined weapon lists the rules of both halves.
    spellings=("melta", "armourbanemelta"),
)
BLAST = WeaponRule(
    word="blast", only="guns", effects=Effects(blast=1.5), price=2, covers=("blast", "blast3")
)
LARGE_BLAST = WeaponRule(
    word="large-blast",
    only="guns",
    effects=Effects(blast=2.5),
    price=4,
    covers=("blast", "largeblast", "blast5", "largeblast5"),
)
FLAME = WeaponRule(
    word="flame",
    only="guns",
    effects=Effects(flame=True, no_cover_save=True),
    price=2,
    covers=("template", "templateweapons"),
)
POWER = WeaponRule(
    word="power",
    only="melee",
    effects=Effects(no_armour_save=True),
    price=1,
    spellings=("powerweapon",),
    also_in=("row",),
)
FIST = WeaponRule(
    word="fist",
    only="melee",
    effects=Effects(no_armour_save=True, doubles_strength=True, strikes_last=True),
    price=1,
    covers=("unwieldy",),
)

WEAPON_RULES = {rule.word: rule for rule in (TWIN, MELTA, BLAST, LARGE_BLAST, FLAME, POWER, FIST)}


class UnitRule(Struct, frozen=True, kw_only=True, eq=False):
    word: str  # as in a unit's `traits`
    figure: Figure | None = None  # what its models are; of several, the one listed last
    vehicle: bool = False  # it never scores
    on_foot: bool = True  # a transport can carry it
    price: float = 0  # the share that it adds to a model's price
    spellings: tuple[str, ...] = ()  # among a roster's rules, as for a weapon
    unit_types: tuple[str, ...] = ()  # patterns of a roster's unit types that have it
    for_vehicles: bool = True  # whether a roster's vehicle keeps it


SCORING = UnitRule(word="scoring")
CHARACTER = UnitRule(word="character", figure="character")
FLIES = UnitRule(
    word="flies",
    price=0.25,
    unit_types=("jump", r"\bjet", "flying", "flyer", "skimmer", "antigrav", "hover"),
)
MONSTER = UnitRule(
    word="monster",
    figure="monster",
    on_foot=False,
    unit_types=("monstrous", "dreadnought", "gargantuan"),
    for_vehicles=False,
)
FEARLESS = UnitRule(word="fearless", spellings=("fearless",), for_vehicles=False)
TRANSPORT = UnitRule(word="transport", vehicle=True)
WALKER = UnitRule(word="walker", figure="walker", vehicle=True, on_foot=False)
TANK = UnitRule(word="tank", figure="tank", vehicle=True, on_foot=False)

UNIT_RULES = {
    rule.word: rule
    for rule in (SCORING, CHARACTER, FLIES, MONSTER, FEARLESS, TRANSPORT, WALKER, TANK)
}

# The words that files and stored values may hold. A type checker cannot work them out.
if TYPE_CHECKING:
    WeaponTrait = str
    Trait = str
else:
    WeaponTrait = Literal[tuple(WEAPON_RULES)]
    Trait = Literal[tuple(UNIT_RULES)]


def weapon_rules(traits: Iterable[WeaponTrait]) -> list[WeaponRule]:
    return [WEAPON_RULES[word] for word in traits]


def unit_rules(traits: Iterable[Trait]) -> list[UnitRule]:
    return [UNIT_RULES[word] for word in traits]


def words_of(rules: Iterable[WeaponRule | UnitRule]) -> tuple[str, ...]:
    """The `traits` that give these rules."""
    return tuple(dict.fromkeys(rule.word for rule in rules))
