"""A weapon's profile as one of the battle rules' weapons."""

import re
from difflib import get_close_matches
from typing import Literal, NamedTuple

from msgspec.structs import replace

from engine.content.limits import LONGEST_NAME
from engine.content.roster.notes import Notes, stem_of
from engine.content.roster.numbers import (
    RosterNumber,
    amount,
    bounded,
    is_dash,
    least_range_in,
    range_in,
    weapon_strength,
)
from engine.content.roster.tree import RosterProfile
from engine.content.text import letters, printable
from engine.content.traits import Spelt, spelled
from engine.core.profiles import Weapon, WeaponKind
from engine.core.special_rules import traits_of
from engine.core.weapon_rules import (
    BLAST,
    EXTRA_ATTACK,
    FIST,
    FLAME,
    GRENADE,
    LARGE_BLAST,
    ONCE,
    ORDNANCE,
    POISON,
    POWER,
    UNWIELDY,
    WEAPON_RULES,
    WeaponRule,
    weapon_rules,
)

KINDS: dict[str, WeaponKind] = {
    "assault": "assault",
    "pistol": "pistol",
    "rapidfire": "rapid",
    "heavy": "heavy",
    "melee": "melee",
}
FIRED_AS_HEAVY = (ORDNANCE.word, "salvo", "primaryweapon", "destroyer")
MOST_RULES_BEFORE_KIND = 4
THROWN = re.compile(r"grenade|bombs?\b", re.IGNORECASE)
LAUNCHED = re.compile(r"launcher|harness|pack|discharger|gun\b", re.IGNORECASE)
LONGEST_THROW = 8
LEAST_TO_CRACK = 6  # the Strength of a grenade that is meant for armour
TWO_HANDED, SPECIALIST = "twohanded", "specialistweapon"


class Arm(NamedTuple):
    """A weapon, with what is needed to tell how it goes with its bearer's others."""

    weapon: Weapon
    piece: str  # the thing that it is, or is one mode of
    grip: Literal["", "plain", "specialist"] = ""  # two of one grip give an extra Attack
    strength: str = ""  # as written, since it may depend on its bearer's

    def has(self, rule: WeaponRule) -> bool:
        return rule in weapon_rules(self.weapon.traits)

    @property
    def is_main_gun(self) -> bool:
        return self.weapon.kind != "melee" and not self.grip

    def in_hands(self, user: int) -> "Arm":
        reading = weapon_strength(self.strength, user)
        if self.has(FIST) or self.has(GRENADE) or not (reading and reading.value):
            return self
        is_his_own = self.weapon.kind == "melee" and reading.value == user
        return self._replace(weapon=replace(self.weapon, s=0 if is_his_own else reading.value))


def weapon_rules_named(name: str) -> list[Spelt[WeaponRule]]:
    """But for those that are told from a weapon's numbers."""
    return [each for each in spelled(name, WeaponRule) if not each.rule.covers]


def thrown_name(name: str) -> str:
    """`Krak Grenades`, of `Grenades (Krak)` or `Krak Grenades (Assault)`."""
    return stem_of(re.sub(r"(?i)^(grenades?) \((\w+)\)$", r"\2 \1", name))


class Conversion:
    """Reads one profile, and notes what cannot be kept of it."""

    def __init__(self, profile: RosterProfile, row_name: str, notes: Notes) -> None:
        self.name, self.values, self.notes = profile.name, profile.values, notes
        self.row_name = row_name
        self.unread = profile.listed_in("type", "rules")
        self.lent: list[str] = []  # rules that stand outside the profile
        self.rules: dict[WeaponRule, int] = {}

    def arm(self, user: int) -> Arm | None:
        """In the hands of a model of that Strength. None if it cannot play."""
        kind, shots = self._kind()
        if self._is_thrown():
            weapon = self._grenade(kind, user)
        elif kind == "melee":
            weapon = self._melee(user)
        else:
            weapon = self._gun(kind, shots, user)
        if not weapon:
            self.notes.drop(thrown_name(self.name) if self._is_thrown() else self.name)
            return None
        grips = {letters(part) for part in self.unread} & {TWO_HANDED, SPECIALIST}
        self.notes.keep(*grips, *(name for rule in self.rules for name in rule.covers))
        covered = grips.union(*(rule.covers for rule in self.rules))
        for part in (part for part in self.unread if letters(part) not in covered):
            # Another of the unit's weapons may keep the same rule.
            known = spelled(part, WeaponRule) or letters(part) in FLAME.covers
            self.notes.drop(f"{part} on {self.name}" if known else part)
        arm = Arm(weapon, weapon.name, strength=self.values["s"])
        if kind not in ("melee", "pistol") or GRENADE in self.rules or TWO_HANDED in grips:
            return arm
        return arm._replace(grip="specialist" if grips else "plain")

    def _kind(self) -> tuple[WeaponKind, str]:
        """Its kind, and what is written after that."""
        for part in self.unread[:MOST_RULES_BEFORE_KIND]:
            word, rest = re.split(r"(?=\b\d*[Dd]\d|\d)|$", part + " ", maxsplit=1)
            close = get_close_matches(letters(word), [*KINDS, *FIRED_AS_HEAVY], n=1, cutoff=0.8)
            if not close:
                continue
            self.unread.remove(part)
            shots, *more = re.split(r"(?<=\d)\s+(?=[A-Za-z]{2})", rest.strip(), maxsplit=1)
            self.unread += more
            if close[0] in KINDS:
                return KINDS[close[0]], shots
            if close[0] == ORDNANCE.word:
                self.lent.append(ORDNANCE.word)
            else:
                self.notes.say(f"{self.name} is {part}, and fires as a heavy weapon.")
            return "heavy", shots.rpartition("/")[2]  # a salvo's second number is standing still
        if not (range_in(self.values["range"]) or self._is_flame()):
            return "melee", ""
        if not self._is_thrown():
            self.notes.say(f"{self.name} is of no kind that the rules know, and fires as heavy.")
        return "heavy", ""

    def _gun(self, kind: WeaponKind, shots: str, user: int) -> Weapon | None:
        self._read_rules(kind)
        self._read_template()
        flame, written = FLAME in self.rules, self.values["range"]
        reach = RosterNumber(0) if flame else range_in(written)
        strength = self._strength(user) or self._venom()
        if not (strength and reach and (reach.value or flame)):
            return None
        if not reach.exact:
            self._approximate("range", written, f'{reach.value}"')
        if flame and letters(written) != "template":
            self._approximate("range", written, "a flame's cone")
        number = bounded("shots", amount(shots or "1") or RosterNumber(1, exact=False))
        if not number.exact:
            self._approximate("shots", shots, number.value)
        if kind in ("pistol", "rapid") and number.value > 1:
            self.notes.say(f"{self.name} has {number.value} shots, so fires as an assault weapon.")
            kind = "assault"
        least = least_range_in(written)
        return replace(
            self._weapon(kind, strength),
            range=float(reach.value),
            least_range=float(least if least < reach.value else 0),
            shots=number.value,
        )

    def _melee(self, user: int) -> Weapon | None:
        if any(each.rule is ONCE for part in self.unread for each in weapon_rules_named(part)):
            return None  # it would be used in every fight
        if (ap := self._ap()) and ap <= 2:
            self.rules[POWER] = 1
        self._read_rules("melee")
        doubled = letters(self.values["s"].replace("×", "x")) in ("x2", "2x", "userx2", "sx2")
        if doubled and {UNWIELDY, POWER} <= self.rules.keys():
            del self.rules[UNWIELDY], self.rules[POWER]
            self.rules = {FIST: 1} | self.rules
            return self._weapon("melee", 0)
        if (strength := self._strength(user)) is None:
            self._approximate("Strength", self.values["s"], "its bearer's")
        return self._weapon("melee", strength or 0)

    def _is_thrown(self) -> bool:
        reach, names = range_in(self.values["range"]), f"{self.name} {self.row_name}"
        if any(letters(part) == "detonation" for part in self.unread):
            return True
        near = not self._is_flame() and (not reach or reach.value <= LONGEST_THROW)
        return near and bool(THROWN.search(self.name)) and not LAUNCHED.search(names)

    def _grenade(self, kind: WeaponKind, user: int) -> Weapon | None:
        """Only those for cracking armour play, since every model would throw the others."""
        strength = weapon_strength(self.values["s"], user)
        bursts = any("blast" in part.lower() for part in self.unread)
        if bursts or not strength or strength.value < LEAST_TO_CRACK:
            return None
        if kind != "melee":
            self.notes.drop("throwing grenades")
        self.rules[GRENADE] = 1
        self._read_rules("melee")
        self.name = thrown_name(self.name)
        return self._weapon("melee", self._strength(user) or 0)

    def _weapon(self, kind: WeaponKind, strength: int) -> Weapon:
        name = printable(self.name, LONGEST_NAME)
        return Weapon(name=name, kind=kind, s=strength, ap=self._ap(), traits=traits_of(self.rules))

    def _read_rules(self, kind: WeaponKind) -> None:
        """Those that are named, and that such a weapon can have."""
        in_name = (s for rule in WEAPON_RULES.values() if rule.in_name for s in rule.spellings)
        for name in (*self.unread, *self.lent, *(s for s in in_name if s in letters(self.name))):
            for rule, number, exact in weapon_rules_named(name):
                if not rule.fits(kind) or (rule is EXTRA_ATTACK and kind != "melee"):
                    continue
                self.rules.setdefault(rule, number)
                self.unread = [part for part in self.unread if part != name]
                self.notes.keep(name, stem_of(name), *rule.spellings)
                if not exact:
                    self.notes.say(f"{name} on {self.name} plays as {rule.trait(number)}.")

    def _is_flame(self) -> bool:
        return bool(re.search("template|hellstorm", self.values["range"].lower()))

    def _read_template(self) -> None:
        if self._is_flame():  # only its range makes a flame
            self.rules[FLAME] = 1
            return
        for part in self.unread:
            if re.search(r"\bblast\b", part.lower()):
                if re.search("(?i)mass|apoc|[46-9]|10", part):
                    self.notes.say(f'{self.name} is {part}, and plays as a 5" blast.')
                self.unread.remove(part)
                large = re.search("(?i)large|mass|apoc|[4-9]|10", part)
                self.rules[LARGE_BLAST if large else BLAST] = 1
                return

    def _strength(self, user: int) -> int | None:
        reading = weapon_strength(self.values["s"], user)
        if reading and not reading.exact:
            self._approximate("Strength", self.values["s"], reading.value)
        return reading.value if reading else None

    def _venom(self) -> int | None:
        """A gun that wounds on a fixed roll is often given no Strength."""
        if "sniper" in map(letters, self.unread):
            self.rules.setdefault(POISON, POISON.usual)
        if POISON not in self.rules:
            return None
        played = f"1 with {POISON.trait(self.rules[POISON])}"
        self._approximate("Strength", self.values["s"], played)
        return 1

    def _ap(self) -> int | None:
        written = self.values.get("ap", "-")
        reading = amount(written)
        if reading and 1 <= reading.value <= 6:
            if not reading.exact:
                self._approximate("AP", written, reading.value)
            return reading.value
        if not is_dash(written):
            self._approximate("AP", written, "none")
        return None

    def _approximate(self, what: str, written: str, played: object) -> None:
        has = f"{what} “{written}”" if written else f"an empty {what}"
        self.notes.say(f"{self.name} has {has}, which plays as {played}.")
