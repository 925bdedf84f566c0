"""The special rules of weapons, with one entry for each.

An entry is all there is to its rule. Army files accept its word, the roster importer finds its
spellings, the price takes its factor, `/rules` and `/unit` say its sentence, and its effects
become part of the `AttackProfile` that the dice and the odds both read.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from engine.core.special_rules import A_FEW, ROLL, SpecialRule, every_trait, rules_in

Step = Literal["hit", "wound", "penetrate"]
NEVER = 7  # what a roll needs that cannot pass


class Effects(Struct, frozen=True, kw_only=True):
    """What a rule changes in an attack. Of two rules, sets are joined and the greater value counts.

    But a field that ends in `_on` is a roll to reach, so the lesser counts.
    """

    rerolls: frozenset[Step] = frozenset()  # the steps whose failures are rolled once more
    rerolls_one_miss: bool = False  # for each bearer
    blast: float = 0  # the radius of a circle, which may drift
    flame: bool = False  # a cone, which needs no range and no roll to hit
    needs_no_line: bool = False
    fires_once: bool = False
    overheats: bool = False
    pins: bool = False
    doubles_strength: bool = False  # its bearer's
    strikes_last: bool = False
    extra_attacks: int = 0
    grenade: bool = False
    wounds_on: int = NEVER  # whatever the Toughness
    rends_on: int = NEVER
    breaches_on: int = NEVER
    no_armour_save: bool = False
    no_cover_save: bool = False
    saves: int = 1  # taken for each wound
    instant: bool = False
    penetration_dice: int = 1  # added together
    close_penetration_dice: int = 1  # within half its range
    higher_of_two: bool = False  # dice to penetrate, unless it adds two
    lance: bool = False

    @property
    def template(self) -> bool:
        return self.flame or self.blast > 0


class WeaponRule(SpecialRule, frozen=True, kw_only=True, eq=False):
    effects: Effects | Callable[[int], Effects]  # of its number, if it takes one
    # Multiplies the weapon's price, with its usual number. `battle.army.gear` itself prices a
    # gun's second roll to hit, more or fewer blows, striking last, and allowing no armour save.
    price: float
    only: Literal["guns", "melee"] | None = None
    in_name: bool = False  # a roster may spell it in the weapon's name
    # Names that do not give the rule, which is told from the weapon's numbers, but that it covers.
    covers: tuple[str, ...] = ()

    def fits(self, kind: str) -> bool:
        return self.only in (None, "melee" if kind == "melee" else "guns")

    def effects_with(self, number: int) -> Effects:
        return self.effects if isinstance(self.effects, Effects) else self.effects(number)


TWIN = WeaponRule(
    word="twin",
    says="Each miss has a second roll.",
    only="guns",
    effects=Effects(rerolls=frozenset({"hit"})),
    price=1,
    spellings=("twinlinked",),
    in_name=True,
)
MELTA = WeaponRule(
    word="melta",
    says="Within half its range it adds two dice to penetrate.",
    only="guns",
    effects=Effects(close_penetration_dice=2),
    price=1.5,
    spellings=("armourbanemelta",),
)
BLAST = WeaponRule(
    word="blast",
    says='It hits each base under a 3" circle, which may drift.',
    only="guns",
    effects=Effects(blast=1.5),
    price=2,
    covers=("blast", "blast3"),
)
LARGE_BLAST = WeaponRule(
    word="large-blast",
    says='It hits each base under a 5" circle, which may drift.',
    only="guns",
    effects=Effects(blast=2.5),
    price=4,
    covers=("blast", "largeblast", "blast5", "largeblast5"),
)
FLAME = WeaponRule(
    word="flame",
    says='It hits each base under an 8" cone, and allows no cover save.',
    only="guns",
    effects=Effects(flame=True, no_cover_save=True),
    price=2,
    covers=("template", "templateweapons"),
)
POWER = WeaponRule(
    word="power",
    says="It allows no armour save.",
    only="melee",
    effects=Effects(no_armour_save=True),
    price=1,
    spellings=("powerweapon",),
)
FIST = WeaponRule(
    word="fist",
    says="It doubles Strength and allows no armour save, but strikes last.",
    only="melee",
    effects=Effects(no_armour_save=True, doubles_strength=True, strikes_last=True),
    price=1,
    covers=("unwieldy",),
)
RENDING = WeaponRule(
    word="rending",
    says="A {0}+ to wound always wounds, with no armour save. A {0}+ to penetrate adds half a die.",
    numbers=ROLL,
    usual=6,
    effects=lambda number: Effects(rends_on=number),
    price=1.25,
)
BREACHING = WeaponRule(
    word="breaching",
    says="A wound from a roll of {}+ has AP 2.",
    numbers=ROLL,
    usual=6,
    effects=lambda number: Effects(breaches_on=number),
    price=1.15,
)
SHRED = WeaponRule(
    word="shred",
    says="Each failure to wound has a second roll.",
    effects=Effects(rerolls=frozenset({"wound"})),
    price=1.3,
)
POISON = WeaponRule(
    word="poison",
    says="It never needs more than a {}+ to wound.",
    numbers=ROLL,
    usual=4,
    effects=lambda number: Effects(wounds_on=number),
    price=1.25,
    spellings=("poisoned", "poisonedweapon", "poisonedattacks", "fleshbane 2"),
)
INSTANT = WeaponRule(
    word="instant",
    says="A model that fails its save dies outright.",
    effects=Effects(instant=True),
    price=1.25,
    spellings=("instantdeath",),
)
BRUTAL = WeaponRule(
    word="brutal",
    says="For each wound one model takes {} saves, and each that it fails costs it a wound.",
    numbers=A_FEW,
    usual=2,
    effects=lambda number: Effects(saves=number),
    price=1.3,
)
ARMOURBANE = WeaponRule(
    word="armourbane",
    says="It adds two dice to penetrate.",
    effects=Effects(penetration_dice=2),
    price=1.4,
    spellings=("armorbane",),
)
ORDNANCE = WeaponRule(
    word="ordnance",
    says="It takes the higher of two dice to penetrate.",
    effects=Effects(higher_of_two=True),
    price=1.1,
)
SUNDER = WeaponRule(
    word="sunder",
    says="Each failure to get through armour has a second roll.",
    effects=Effects(rerolls=frozenset({"penetrate"})),
    price=1.15,
)
LANCE = WeaponRule(
    word="lance",
    says="It meets no armour higher than 12.",
    effects=Effects(lance=True),
    price=1.15,
)
MASTER = WeaponRule(
    word="master",
    says="Each bearer's first miss has a second roll.",
    effects=Effects(rerolls_one_miss=True),
    price=1.15,
    spellings=("mastercrafted",),
    in_name=True,
)
HOT = WeaponRule(
    word="hot",
    says="For each 1 to hit, one of those who fired it must save a wound afterwards.",
    only="guns",
    effects=Effects(overheats=True),
    price=0.85,
    spellings=("getshot",),
)
PINNING = WeaponRule(
    word="pinning",
    says="A unit that it harms must pass a test of nerve, or stay where it is for its next turn.",
    only="guns",
    effects=Effects(pins=True),
    price=1.15,
)
IGNORES_COVER = WeaponRule(
    word="ignores-cover",
    says="It allows no cover save.",
    only="guns",
    effects=Effects(no_cover_save=True),
    price=1.15,
    spellings=("ignorecover",),
)
BARRAGE = WeaponRule(
    word="barrage",
    says="It fires over whatever is in the way.",
    only="guns",
    effects=Effects(needs_no_line=True),
    price=1.2,
)
UNWIELDY = WeaponRule(
    word="unwieldy",
    says="It strikes last.",
    only="melee",
    effects=Effects(strikes_last=True),
    price=1,
)
EXTRA_ATTACK = WeaponRule(
    word="extra-attack",
    says="Its bearer has +{} Attacks with it. On a pistol, that goes for any melee weapon.",
    numbers=A_FEW,
    effects=lambda number: Effects(extra_attacks=number),
    price=1,
)
GRENADE = WeaponRule(
    word="grenade",
    says="It strikes once, in place of all other blows, and only at a vehicle or a monster.",
    only="melee",
    effects=Effects(grenade=True),
    price=1,
    covers=("grenades", "detonation"),
)
ONCE = WeaponRule(
    word="once",
    says="It has one use in a game, and is kept until an order names it.",
    only="guns",
    effects=Effects(fires_once=True),
    price=1,
    spellings=("oneshot", "oneuse", "oneuseonly", "oneshotonly", "singleuse", "limited1"),
)

WEAPON_RULES = {rule.word: rule for rule in list(vars().values()) if isinstance(rule, WeaponRule)}

if TYPE_CHECKING:
    WeaponTrait = str
else:
    WeaponTrait = Literal[every_trait(WEAPON_RULES.values())]


@lru_cache(maxsize=1024)
def weapon_rules(traits: tuple[WeaponTrait, ...]) -> Mapping[WeaponRule, int]:
    return rules_in(traits, WEAPON_RULES)
