"""A weapon's profile as one of the battle rules' weapons."""

import re
from collections.abc import Sequence, Set
from difflib import get_close_matches

from msgspec.structs import replace

from engine.content.limits import LONGEST_NAME
from engine.content.roster.numbers import (
    RosterNumber,
    amount,
    bounded,
    is_dash,
    range_in,
    weapon_strength,
)
from engine.content.roster.tree import Notes, RosterProfile
from engine.content.text import letters, printable
from engine.core.profiles import Weapon, WeaponKind
from engine.core.special_rules import words_of
from engine.core.weapon_rules import (
    BLAST,
    FIST,
    FLAME,
    LARGE_BLAST,
    POWER,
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
FIRED_AS_HEAVY = ("ordnance", "salvo", "primaryweapon", "destroyer")
ONE_USE = re.compile(r"one(shot|use)|singleuse|limited1")
THROWN = re.compile(r"grenade(?!.*(launcher|harness|pack))|bombs?\b", re.IGNORECASE)
MOST_RULES_BEFORE_KIND = 4


class Conversion:
    """Reads one profile, and notes what cannot be kept of it."""

    def __init__(self, profile: RosterProfile, rules: Set[str], notes: Notes) -> None:
        self.name, self.values = profile.name, profile.values
        self.rules, self.notes = rules, notes
        written = ",".join(self.values.get(key, "") for key in ("type", "specialrules", "special"))
        # A comma inside brackets belongs to its rule.
        parts = (part.strip() for part in re.findall(r"(?:[^,;(]|\([^)]*\)?)+", written))
        self.unread = [part for part in dict.fromkeys(parts) if part and not is_dash(part)]
        self.own_rules = set(map(letters, self.unread))

    def weapon(self, user: int) -> Weapon | None:
        """In the hands of a model of that Strength."""
        if THROWN.search(self.name):
            self.notes.drop("grenades and bombs", self.name)
            return None
        if any(ONE_USE.match(letters(part)) for part in self.unread):
            self.notes.drop("one-use weapons", self.name)
            return None
        kind, shots = self._kind()
        weapon = self._melee(user) if kind == "melee" else self._gun(kind, shots, user)
        for part in self.unread if weapon else []:
            self.notes.drop("weapon rules", f"{part} on {self.name}")
        return weapon

    def in_hands(self, weapon: Weapon, user: int) -> Weapon:
        """The same weapon for a bearer who may be of another Strength."""
        reading = weapon_strength(self.values["s"], user)
        if FIST in weapon_rules(weapon.traits) or not (reading and reading.value):
            return weapon
        is_his_own = weapon.kind == "melee" and reading.value == user
        return replace(weapon, s=0 if is_his_own else reading.value)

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
            self.notes.say(f"{self.name} is {part}, and fires as a heavy weapon.")
            return "heavy", shots.rpartition("/")[2]  # a salvo's second number is standing still
        if not (range_in(self.values["range"]) or self._is_flame()):
            return "melee", ""
        self.notes.say(f"{self.name} is of no kind that the rules know, and fires as heavy.")
        return "heavy", ""

    def _gun(self, kind: WeaponKind, shots: str, user: int) -> Weapon | None:
        rules = [*self._spelled(kind), *self._template()]
        reach = RosterNumber(0) if FLAME in rules else range_in(self.values["range"])
        strength = self._strength(user)
        if not (strength and reach and (reach.value or FLAME in rules)):
            self.notes.drop("weapons with no usable range or Strength", self.name)
            return None
        if not reach.exact:
            self._approximate("range", self.values["range"], f'{reach.value}"')
        if FLAME in rules and letters(self.values["range"]) != "template":
            self._approximate("range", self.values["range"], "a flame's cone")
        number = bounded("shots", amount(shots or "1") or RosterNumber(1, exact=False))
        if not number.exact:
            self._approximate("shots", shots, number.value)
        if kind in ("pistol", "rapid") and number.value > 1:
            self.notes.say(f"{self.name} has {number.value} shots, so fires as an assault weapon.")
            kind = "assault"
        return Weapon(
            name=printable(self.name, LONGEST_NAME),
            kind=kind,
            range=float(reach.value),
            s=strength,
            ap=self._ap(),
            shots=number.value,
            traits=words_of(rules),
        )

    def _is_flame(self) -> bool:
        return bool(re.search("template|hellstorm", self.values["range"].lower()))

    def _spelled(self, kind: WeaponKind) -> list[WeaponRule]:
        """The special rules that the roster names, as it lists them. They then count as read."""
        fitting = [rule for rule in list(WEAPON_RULES.values())[:7] if rule.fits(kind)]
        found = [
            rule
            for rule in fitting
            for spelling in rule.spellings
            if (rule.word != "melta" and spelling in self.rules)
            or (rule.in_name and spelling in letters(self.name))
        ]
        found += [r for part in self.unread for r in fitting if letters(part) in r.spellings]
        self._read([spelling for rule in found for spelling in rule.spellings])
        return found

    def _template(self) -> list[WeaponRule]:
        if self._is_flame():  # only its range makes a flame
            self._read(FLAME.covers)
            return [FLAME]
        for part in self.unread:
            if re.search(r"\bblast\b", part.lower()):
                if re.search("(?i)mass|apoc|[46-9]|10", part):
                    self.notes.say(f'{self.name} is {part}, and plays as a 5" blast.')
                self.unread.remove(part)
                return [LARGE_BLAST if re.search("(?i)large|mass|apoc|[4-9]|10", part) else BLAST]
        return []

    def _melee(self, user: int) -> Weapon:
        name, ap, strength = printable(self.name, LONGEST_NAME), self._ap(), self._strength(user)
        unwieldy = not {*map(letters, self.unread), *self.rules}.isdisjoint(FIST.covers)
        doubled = letters(self.values["s"].replace("×", "x")) in ("x2", "2x", "userx2", "sx2")
        rules = [*[POWER] * (ap is not None and ap <= 2), *self._spelled("melee")]
        if doubled and unwieldy and POWER in rules:
            self._read(FIST.covers)
            rest = [r for r in rules if r is not POWER and set(r.spellings).isdisjoint(FIST.covers)]
            return Weapon(name=name, kind="melee", ap=ap, traits=words_of([FIST, *rest]))
        if strength is None:
            self._approximate("Strength", self.values["s"], "its bearer's")
        return Weapon(name=name, kind="melee", s=strength or 0, ap=ap, traits=words_of(rules))

    def _read(self, names: Sequence[str]) -> None:
        self.unread = [part for part in self.unread if letters(part) not in names]

    def _strength(self, user: int) -> int | None:
        reading = weapon_strength(self.values["s"], user)
        if reading and not reading.exact:
            self._approximate("Strength", self.values["s"], reading.value)
        return reading.value if reading else None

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


def rules_played(weapons: list[Weapon]) -> set[str]:
    """The rules that these weapons' traits stand for, so that they are not called dropped."""
    rules = (rule for weapon in weapons for rule in weapon_rules(weapon.traits))
    return {name for rule in rules for name in (*rule.spellings, *rule.covers)}
