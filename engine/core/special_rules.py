"""What a special rule is, and one entry for each rule of a unit or a model.

Files and stored games hold a rule in `traits`, as its word and perhaps a number. No other module
tests those words: a rule is asked for where it applies, as in `unit.has(FEARLESS)` or
`profile.number_of(RAGE)`. The rules of weapons are in `weapon_rules`.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, TypeVar

from msgspec import Struct

from engine.core.scene import Figure

ROLL = range(2, 7)  # a number that a die must reach, so that less is better
A_FEW = range(1, 7)


class SpecialRule(Struct, frozen=True, kw_only=True, eq=False):
    word: str
    says: str  # for `/rules` and `/unit`, with `{}` for its number
    numbers: range = range(0)  # that may follow its word
    usual: int = 1  # when none does
    # Its other names in rosters, in small letters and digits alone. One that stands for a certain
    # number has it after a space.
    spellings: tuple[str, ...] = ()

    def trait(self, number: int) -> str:
        return self.word if number == self.usual else f"{self.word} {number}"

    def potency(self, number: int) -> float:
        """How much it does with that number, against its usual one."""
        return (7 - number) / (7 - self.usual) if self.numbers == ROLL else number / self.usual

    def sentence(self, number: int) -> str:
        return self.says.format(number)


AnyRule = TypeVar("AnyRule", bound=SpecialRule)


def rules_in(traits: Iterable[str], known: Mapping[str, AnyRule]) -> dict[AnyRule, int]:
    """Each rule with its number: the best, if it is given twice."""
    found: dict[AnyRule, int] = {}
    for word, _, written in (trait.partition(" ") for trait in traits):
        rule = known[word]
        number = int(written or rule.usual)
        found[rule] = max(found.get(rule, number), number, key=rule.potency)
    return found


def traits_of(rules: Mapping[AnyRule, int]) -> tuple[str, ...]:
    return tuple(rule.trait(number) for rule, number in rules.items())


def words_of(rules: Iterable[SpecialRule]) -> tuple[str, ...]:
    """The `traits` that give these rules, with their usual numbers."""
    return tuple(dict.fromkeys(rule.word for rule in rules))


def every_trait(rules: Iterable[SpecialRule]) -> tuple[str, ...]:
    return tuple(f"{rule.word} {n}".strip() for rule in rules for n in ("", *rule.numbers))


class UnitRule(SpecialRule, frozen=True, kw_only=True, eq=False):
    personal: bool = False  # each model has it or not, and a unit's gives it to all its own
    figure: Figure | None = None  # what its models are; of several, the one listed last
    vehicle: bool = False  # it never scores
    on_foot: bool = True  # a transport can carry it
    price: float = 0  # the share that it adds to a model's price, with its usual number
    unit_types: tuple[str, ...] = ()  # patterns of a roster's unit types that have it
    wargear: tuple[str, ...] = ()  # patterns of the names of a roster's wargear that gives it
    only: Literal["creatures", "vehicles"] | None = None  # whom a roster can give it to


SCORING = UnitRule(
    word="scoring",
    says="It counts toward the scenario's goal.",
    spellings=("line", "linesubtype"),
    unit_types=(r"\bline\b",),
    only="creatures",
)
CHARACTER = UnitRule(word="character", says="It may join another unit.", figure="character")
FLIES = UnitRule(
    word="flies",
    says="It moves over terrain and models.",
    price=0.25,
    spellings=("jumpunit", "antigravsubtype"),
    unit_types=("jump", r"\bjet", "flying", "flyer", "skimmer", "antigrav", "hover"),
)
MONSTER = UnitRule(
    word="monster",
    says="No transport carries it, and grenades can be used against it.",
    figure="monster",
    on_foot=False,
    unit_types=(r"^(?!.*infantry).*monstrous", "dreadnought", "gargantuan"),
    only="creatures",
)
FEARLESS = UnitRule(
    word="fearless", says="It never tests its nerve.", spellings=("zealot",), only="creatures"
)
TRANSPORT = UnitRule(word="transport", says="It carries one unit on foot.", vehicle=True)
WALKER = UnitRule(
    word="walker",
    says="It has armour, and moves and fights like a model on foot.",
    figure="walker",
    vehicle=True,
    on_foot=False,
)
TANK = UnitRule(
    word="tank",
    says="It has armour, blocks lines and runs enemies over.",
    figure="tank",
    vehicle=True,
    on_foot=False,
)
RELENTLESS = UnitRule(
    word="relentless",
    says="Moving does not hinder its fire, and no weapon keeps it from charging.",
    personal=True,
    price=0.08,
    spellings=("slowandpurposeful", "slowpurposeful"),
    unit_types=("bike", r"\bjet"),
)
GUNS = UnitRule(  # `battle.army.gear` prices the guns themselves
    word="guns",
    says='It fires up to {} weapons at once; a tank does so after driving up to 6".',
    numbers=range(1, 17),
    usual=2,
    personal=True,
    spellings=("firingprotocols", "machinespirit", "powerofthemachinespirit"),
    wargear=("multi-?tracker",),
)
FLEET = UnitRule(
    word="fleet",
    says="It can charge in a turn when it has run.",
    personal=True,
    price=0.08,
    spellings=("fleetoffoot",),
)
FURIOUS = UnitRule(
    word="furious",
    says="Its blows have +{} Strength in a turn when it charges.",
    numbers=A_FEW,
    personal=True,
    price=0.05,
    spellings=("furiouscharge",),
)
RAGE = UnitRule(
    word="rage",
    says="A charge gives it +{} Attacks, in place of +1.",
    numbers=A_FEW,
    usual=2,
    personal=True,
    price=0.06,
)
COUNTER_ATTACK = UnitRule(
    word="counter-attack",
    says="It has +1 Attack in a turn when it is charged.",
    personal=True,
    price=0.04,
)
HAMMER = UnitRule(
    word="hammer",
    says="If its charge ends in contact, it lands one hit at its own Strength before any blows.",
    personal=True,
    price=0.05,
    spellings=("hammerofwrath",),
)
HATRED = UnitRule(
    word="hatred",
    says="In a fight's first round it has a second roll for each blow that misses.",
    personal=True,
    price=0.06,
    spellings=("zealot",),
)
STUBBORN = UnitRule(
    word="stubborn",
    says="When it loses a fight, it tests on its full Ld.",
    price=0.04,
    spellings=("inexorable",),
    only="creatures",
)
FEEL_NO_PAIN = UnitRule(
    word="feel-no-pain",
    says="It shrugs off an unsaved wound on a {}+, unless that wound kills outright.",
    numbers=ROLL,
    usual=5,
    personal=True,
    price=0.2,
    spellings=("fnp",),
    only="creatures",
)
HEALER = UnitRule(
    word="healer",
    says="While it lives, every model of its unit has feel-no-pain {}.",
    numbers=ROLL,
    usual=5,
    personal=True,
    price=1,
    spellings=("narthecium",),
    wargear=("narthecium", "medi-?(pack|kit)", "medicae"),
    only="creatures",
)
ETERNAL = UnitRule(
    word="eternal",
    says="No wound kills it outright.",
    personal=True,
    price=0.1,
    spellings=("eternalwarrior",),
    only="creatures",
)
STEALTH = UnitRule(
    word="stealth",
    says="Its cover save is {} better, counting open ground as 7+.",
    numbers=range(1, 6),
    personal=True,
    price=0.06,
    spellings=("shrouded 2",),
)
SURE_FOOTED = UnitRule(
    word="sure-footed",
    says="Difficult ground does not slow it.",
    personal=True,
    price=0.02,
    spellings=("movethroughcover",),
)
BULKY = UnitRule(
    word="bulky",
    says="It fills {} places in a transport.",
    numbers=range(1, 21),
    usual=2,
    personal=True,
    price=-0.01,
    spellings=("verybulky 3", "extremelybulky 5"),
    only="creatures",
)
HULL = UnitRule(  # `battle.army.gear` takes the more off, the fewer hits it bears
    word="hull",
    says="It is wrecked by hit number {} to glance or penetrate it, if not before.",
    numbers=range(1, 31),
    usual=3,
    personal=True,
    spellings=("hullpoints",),
    only="vehicles",
)
FAST = UnitRule(
    word="fast",
    says='The first 6" that this tank drives do not count against its fire.',
    personal=True,
    price=0.1,
    spellings=("fastsubtype", "fastvehicle"),
    unit_types=(r"\bfast\b",),
    only="vehicles",
)
ASSAULT_VEHICLE = UnitRule(
    word="assault-vehicle",
    says="A unit that gets out can charge at once, even after the transport has moved.",
    price=0.1,
    spellings=("opentopped", "assaultramp"),
    unit_types=("open.?topped",),
    only="vehicles",
)

UNIT_RULES = {rule.word: rule for rule in list(vars().values()) if isinstance(rule, UnitRule)}

# The words that files and stored values may hold. A type checker cannot work them out.
if TYPE_CHECKING:
    Trait = str
    ModelTrait = str
else:
    Trait = Literal[every_trait(UNIT_RULES.values())]
    ModelTrait = Literal[every_trait(rule for rule in UNIT_RULES.values() if rule.personal)]


@lru_cache(maxsize=1024)
def unit_rules(traits: tuple[Trait, ...]) -> Mapping[UnitRule, int]:
    return rules_in(traits, UNIT_RULES)
