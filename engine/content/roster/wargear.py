"""What a row gives besides weapon profiles: special rules, saves, wings and grenades."""

import re
from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from engine.content.roster.models import words
from engine.content.roster.notes import Notes, stem_of
from engine.content.roster.sharing import Nature, Purchase
from engine.content.roster.soldiers import Soldier
from engine.content.roster.stats import SWIFT_MOVE, rules_of_type
from engine.content.roster.tree import is_model, is_weapon
from engine.content.roster.weapons import Arm, weapon_rules_named
from engine.content.text import letters
from engine.content.traits import spelled
from engine.core.profiles import Weapon
from engine.core.special_rules import (
    FEEL_NO_PAIN,
    FLIES,
    HEALER,
    UNIT_RULES,
    UnitRule,
    words_of,
)
from engine.core.weapon_rules import ARMOURBANE, GRENADE, UNWIELDY, WeaponRule

SAVES = {
    "save": ("armour", re.compile(r"(?:([2-6])\+|\+([2-6])) armou?r s")),
    "invulnerable": ("invulnerable", re.compile(r"([2-6])\+\+? invul|invul\w* save of ([2-6])\+")),
}
CLAUSE_END = re.compile(r"\.\s|;|\s[–-]\s|,? \(?(?:improv|increas|rising)")
NEXT_THOUGHT = re.compile(r" and (?=in addition|also|any |\w+s )")
# Said of other models, of only some attacks, or of only some of the time.
CONDITION = re.compile(
    r"\b(within|against|if|unless|while|when|whenever|once|until|during|turn|phase|round"
    r"|in (close )?combat|friendly|enemy|units|not|no|cannot|ignor\w+|lose\w*)\b"
)
# Whatever follows this in a description is of its use.
SWITCHED_ON = re.compile(r"\b(once (per|a|each|during)|(one|single)[ -]use|activat|trigger)")
GRANTS = re.compile(r"\b(?:gains?|has|have|confers?|grants?|gives?)\b(.{1,120}?) special rule")
TENDS = re.compile(r"models in \w+ (?:unit|squad).{0,160}?feel no pain\W*(\d)?")
WINGS = re.compile(r"jump ?packs?$|\bwings$")
TEXTS = ("description", "rules")
SHORT = 80  # characters of a description that has room for nothing but a save
# Rules that say how an army is chosen, or what is told from a profile anyway.
NO_RULE = re.compile(
    r"compulsory.*|.*composition|support squad|infantry transport|independent character"
    r"|(assault|heavy|melee|pistol|rapid.?fire)( weapons?)?\W*|(assault )?grenades|[\W\d]*"
    r"|(character|infantry|tank|transport|vehicle|walker)( (sub|unit).?type)?"
)
# Empty rows that sort a roster's options, or say that none was taken.
HEADING = re.compile(
    r"^(compulsory|none|no|permits|on foot|warlord)\b|\b(wargear|options?|upgrades?|on|off)\W*$"
    r"|allegiance|loyalist|traitor"
)
# For a roster that names them and gives no profile.
GRENADES = {
    re.compile(r"krak.*grenade|grenade.*krak"): Weapon(
        name="Krak grenades", kind="melee", s=6, ap=4, traits=words_of([GRENADE])
    ),
    re.compile(r"melta.?bomb"): Weapon(
        name="Melta bombs",
        kind="melee",
        s=8,
        ap=1,
        traits=words_of([GRENADE, ARMOURBANE, UNWIELDY]),
    ),
}


class Wargear:
    """Reads one row, and names all of it that cannot play."""

    def __init__(self, purchase: Purchase, notes: Notes) -> None:
        self.purchase, self.notes = purchase, notes
        self.on_vehicle = purchase.bearers[0].group.is_vehicle
        self.rules: list[tuple[UnitRule, int]] = []
        self.blows: dict[WeaponRule, int] = {}
        self.saves: list[tuple[str, int]] = []
        self.grenades: list[Arm] = []
        self.wings = ""
        row = purchase.row
        items = {
            profile.name: " ".join(profile.values.get(key, "") for key in TEXTS).strip().lower()
            for profile in row.profiles
            if not (is_model(profile) or is_weapon(profile) or "capacity" in profile.values)
        }
        for name, text in items.items():
            if not self._read_item(name, text):
                notes.drop(name)
        is_a_weapon = bool(row.profiles) and all(map(is_weapon, row.profiles))
        for name in dict.fromkeys((*row.rules, *self._rules_in_profiles())):
            self._read_rule(name, " ".join(items.values()), is_a_weapon and not purchase.is_unit)
        notes.keep(*[row.name] * bool(self.rules))
        if not (row.profiles or purchase.is_unit or self._read_item(row.name, "")):
            self._drop_option()

    @property
    def nature(self) -> Nature | None:
        """None if it gives nothing."""
        if self.wings:
            return "skill"
        if self.saves or self.grenades or any(rule is HEALER for rule, _ in self.rules):
            return "kit"
        if not (self.rules or self.blows):
            return None
        return "kit" if self.purchase.row.profiles and not self.purchase.is_unit else "skill"

    def give(self, bearer: Soldier) -> None:
        for rule, number in self.rules:
            bearer.gain(rule, number)
        bearer.blows |= self.blows
        for key, save in self.saves:
            if (getattr(bearer.entry, key) or 7) > save:
                bearer.entry = replace(bearer.entry, **{key: save})
        if self.wings and (bearer.entry.move or 0) < SWIFT_MOVE:
            bearer.entry = replace(bearer.entry, move=SWIFT_MOVE)
            self.notes.say(f'With {self.wings} it always flies {SWIFT_MOVE:g}".')

    def _rules_in_profiles(self) -> Iterator[str]:
        """Some catalogues list a model's rules beside its numbers."""
        lists = [each.listed_in("rules") for each in self.purchase.row.profiles if is_model(each)]
        for name in (name for names in lists for name in names):
            if all(name in names for names in lists):
                yield name
            else:
                self.notes.drop(f"{name} on some models")

    def _read_item(self, name: str, text: str) -> bool:
        """Whether any of it plays. A profile seldom shows what wargear does, but its text may."""
        found = [self._read_named(name), self._read_text(name, text)]
        for rule in UNIT_RULES.values():
            if self._fits(rule) and any(re.search(each, name.lower()) for each in rule.wargear):
                found.append(True)
                if all(rule is not given for given, _ in self.rules):
                    self.rules.append((rule, rule.usual))
        if not self.on_vehicle:
            found += [self._read_saves(name, text), self._read_grenades(name, text)]
            if WINGS.search(name.lower()):
                self.wings = name
                self.rules.append((FLIES, 1))
                self.notes.keep("Jump Pack")
                found.append(True)
        self.notes.keep(*[name] * any(found))
        return any(found)

    def _read_rule(self, name: str, text: str, of_a_weapon: bool) -> None:
        """A row also lists the rules that its text only mentions."""
        stem, row = stem_of(name).lower(), self.purchase.row
        clauses = [clause for clause in CLAUSE_END.split(text) if stem in clause]
        mentioned = bool(clauses) and all(map(CONDITION.search, clauses))
        kind = re.sub(r"\W*(sub|unit).?type\W*$", "", stem)
        if NO_RULE.fullmatch(stem) or (kind != stem and self._has_type(kind)):
            return
        if not (of_a_weapon or mentioned) and (self._read_named(name) or self._read_blows(name)):
            return
        is_its_text = letters(name) == letters(row.name) and any(map(is_weapon, row.profiles))
        self.notes.drop(f"{row.name}'s own rule" if is_its_text else name)

    def _has_type(self, kind: str) -> bool:
        rules = rules_of_type(kind, vehicle=self.on_vehicle)
        return bool(rules) and rules <= self.purchase.bearers[0].rules.keys()

    def _fits(self, rule: UnitRule) -> bool:
        """What a model is, such as a tank, is told from its profile."""
        excluded = "creatures" if self.on_vehicle else "vehicles"
        return rule.only != excluded and not (rule.figure or rule.vehicle)

    def _read_named(self, name: str) -> bool:
        found = [each for each in spelled(name, UnitRule) if self._fits(each.rule)]
        for rule, number, exact in found:
            self.rules.append((rule, number))
            self.notes.keep(name, stem_of(name))
            if not exact:
                self.notes.say(f"{name} plays as {rule.trait(number)}.")
        return bool(found)

    def _read_blows(self, name: str) -> bool:
        """A weapon's rule on a model is for its blows, unless one of its weapons names it."""
        found = [each for each in weapon_rules_named(name) if each.rule.only is None]
        if not (found and self.purchase.is_unit) or self.purchase.bearers[0].group.sort == "tank":
            return False
        if letters(stem_of(name)) in self._rules_of_weapons:
            return False
        self.blows |= {rule: number for rule, number, _ in found}
        self.notes.keep(name)
        self.notes.assume("Given to its blows", name)
        return True

    @cached_property
    def _rules_of_weapons(self) -> set[str]:
        weapons = (p for row in self.purchase.row.walk() for p in row.profiles if is_weapon(p))
        return {letters(stem_of(name)) for p in weapons for name in p.listed_in("type", "rules")}

    def _read_text(self, name: str, text: str) -> bool:
        before = len(self.rules)
        if not self.on_vehicle and (tends := TENDS.search(text)):
            number = int(tends[1] or HEALER.usual)
            self.rules.append((HEALER, number if number in HEALER.numbers else HEALER.usual))
            self.notes.keep(FEEL_NO_PAIN.word)
        for granted in _unconditional(GRANTS, text):
            for part in re.split(r",|\band\b(?! purpose)|\bthe\b", granted[1]):
                self._read_named(part.strip().capitalize())
        given = ", ".join(rule.trait(number) for rule, number in self.rules[before:])
        if given and not self.purchase.row.rules:
            self.notes.assume("Read from its text", f"{name} ({given})")
        return bool(given)

    def _read_saves(self, name: str, text: str) -> bool:
        said = []
        for key, (word, pattern) in SAVES.items():
            if not (found := next(_unconditional(pattern, text), None)):
                continue
            save = int(found[1] or found[2])
            better = any((getattr(each.entry, key) or 7) > save for each in self.purchase.bearers)
            self.saves += [(key, save)] * better
            said.append((better, f"{save}+ {word}"))
        if said and (max(said)[0] or len(text) > SHORT):
            saves = ", ".join(save for better, save in said if better == max(said)[0])
            self.notes.assume("Read as just a save", f"{name} ({saves})")
        return bool(said)

    def _read_grenades(self, name: str, text: str) -> bool:
        found = [weapon for pattern, weapon in GRENADES.items() if pattern.search(name.lower())]
        if "launcher" in name.lower():
            return False
        for weapon in found:
            if stated := re.search(r"\b(?:s|str|strength) ?([1-9]|10),? ap ?([1-6])\b", text):
                weapon = replace(weapon, s=int(stated[1]), ap=int(stated[2]))
            else:
                self.notes.say(f"{weapon.name} have no profile, and play as S {weapon.s}.")
            self.grenades.append(Arm(weapon, weapon.name))
        return bool(found)

    def _drop_option(self) -> None:
        """Name a row that holds nothing, unless it is a heading or repeats its unit's name."""
        row, bearer = self.purchase.row, self.purchase.bearers[0]
        if row.rules or row.children:
            return
        repeats = words(row.name) <= words(f"{bearer.group.name} {bearer.found.profile.name}")
        if row.points or not (repeats or HEADING.search(row.name.lower())):
            self.notes.drop(self.purchase.name)


def _unconditional(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """What a description says of its bearer that holds all the time."""
    for clause in CLAUSE_END.split(text):
        if SWITCHED_ON.search(clause):
            return
        for found in pattern.finditer(clause):
            rest = NEXT_THOUGHT.split(clause[found.end() :])[0]
            if not CONDITION.search(clause[: found.end()] + rest):
                yield found
