"""Reads a roster's rows and profiles, whichever version wrote them, and checks its edition."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from engine.content.limits import (
    DEEPEST,
    MOST_IN_A_ROW,
    MOST_MODELS,
    MOST_PROFILES,
    MOST_SELECTIONS,
)
from engine.content.roster.numbers import is_dash
from engine.content.text import letters, printable, quoted
from engine.content.toml_files import TOO_DEEP
from engine.core.prose import listed
from engine.core.refusals import BadSetup

LONGEST_VALUE = 200
LONGEST_DESCRIPTION = 1000
POINTS = ("pts", "pt", "points", "point")
NOT_ROSTERS = {"catalogue": "a catalogue", "gamesystem": "a game system", "dataindex": "an index"}
# Each characteristic under one name, whatever the catalogue's author called it.
SAME_AS = {
    **{face + end: face for face in ("front", "side", "rear") for end in ("armor", "armour", "av")},
    **dict.fromkeys(("sv", "armoursave", "armorsave"), "save"),
    **dict.fromkeys(("invsave", "invulnerablesave", "invuln", "invul"), "invulnerable"),
    **dict.fromkeys(("m", "mv", "movement"), "move"),
    **dict.fromkeys(("str", "strength"), "s"),
    **dict.fromkeys(("unittype", "weapontype", "vehicletype"), "type"),
    **dict.fromkeys(("effect", "effects", "details", "text"), "description"),
    **dict.fromkeys(("specialrules", "special", "abilities", "ability"), "rules"),
    "weaponskill": "ws",
    "ballisticskill": "bs",
    "toughness": "t",
    "wounds": "w",
    "initiative": "i",
    "attacks": "a",
    "leadership": "ld",
    "transportcapacity": "capacity",
    "hullpoints": "hp",
}

Table = dict[str, Any]


class RosterProfile(NamedTuple):
    name: str
    kind: str  # what the catalogue calls it, which is no safe guide
    values: dict[str, str]

    def listed_in(self, *keys: str) -> list[str]:
        """The items of these values. A comma inside brackets belongs to its item."""
        written = ",".join(self.values.get(key, "") for key in keys)
        parts = (part.strip() for part in re.findall(r"(?:[^,;(]|\([^)]*\)?)+", written))
        return [part for part in dict.fromkeys(parts) if part and not is_dash(part)]


@dataclass(eq=False)
class Selection:
    name: str
    own_name: str  # the one that the player gave it, if any
    kind: str  # unit, model or upgrade
    number: int
    points: float  # without its children's
    role: str
    categories: list[str]
    profiles: list[RosterProfile]
    rules: list[str]
    children: list["Selection"]

    def walk(self) -> Iterator["Selection"]:
        """Itself, then everything under it, in the roster's order."""
        waiting = [self]
        while waiting:
            yield (selection := waiting.pop())
            waiting += reversed(selection.children)

    @property
    def is_independent(self) -> bool:
        return "independentcharacter" in map(letters, (*self.categories, *self.rules))


@dataclass
class Roster:
    name: str
    game: str
    points: float | None
    rules: list[str]
    selections: list[Selection] = field(default_factory=list)


def roster_from(document: Table) -> Roster:
    if not isinstance(table := document.get("roster"), dict):
        if what := next((what for key, what in NOT_ROSTERS.items() if key in document), None):
            raise BadSetup(
                f"It is {what}, from which rosters are made, and not a roster. "
                "Build an army in BattleScribe or New Recruit, and send what that saves."
            )
        raise BadSetup("It is not a roster: there is no “roster” at its top.")
    total = _points(table) if "points" in table or _cost(table) else None
    roster = Roster(_text(table, "name"), _text(table, "gamesystemname"), total, _rules(table))
    reader = _Reader(roster)
    for force in _tables(table, "forces"):
        reader.force(force, depth=1)
    return roster


class _Reader:
    def __init__(self, roster: Roster) -> None:
        self.roster, self.rows, self.profiles = roster, 0, 0

    def force(self, table: Table, depth: int) -> None:
        _check_depth(depth)
        self.roster.rules += _rules(table)
        for category in _tables(table, "categories"):
            self.roster.selections += self._under(category, depth, _text(category, "name"))
        self.roster.selections += self._under(table, depth)
        for inner in _tables(table, "forces"):
            self.force(inner, depth + 1)

    def _under(self, table: Table, depth: int, role: str = "") -> list[Selection]:
        selections = (self._selection(t, depth + 1, role) for t in _tables(table, "selections"))
        return [selection for selection in selections if selection.number]

    def _selection(self, table: Table, depth: int, role: str) -> Selection:
        _check_depth(depth)
        name, number = _text(table, "name") or "Unnamed", _number(table, "number", 1)
        if number % 1 or not 0 <= number <= MOST_MODELS:
            raise BadSetup(
                f"{name}: Its number is {number:g}, and should be a whole number of at most "
                f"{MOST_MODELS}, the limit on models."
            )
        categories = _tables(table, "categories")
        primary = (_text(each, "name") for each in categories if _flag(each, "primary"))
        profiles = _tables(table, "profiles")
        self.rows, self.profiles = self.rows + 1, self.profiles + len(profiles)
        _check_count("selections", self.rows, MOST_SELECTIONS)
        _check_count("profiles", self.profiles, MOST_PROFILES)
        _check_count("entries in a row", max(len(profiles), len(categories)), MOST_IN_A_ROW)
        return Selection(
            name=name,
            own_name=_text(table, "customname"),
            kind=_text(table, "type").lower(),
            number=int(number),
            points=_points(table),
            role=role or next(primary, ""),
            categories=[_text(each, "name") for each in categories],
            # A hidden profile is one that the options taken have ruled out, so it comes last.
            profiles=[
                _profile(each) for each in sorted(profiles, key=lambda p: _flag(p, "hidden"))
            ],
            rules=_rules(table),
            children=self._under(table, depth),
        )


def _check_count(what: str, there_are: int, most: int) -> None:
    if there_are > most:
        raise BadSetup(f"The roster has more than {most:,} {what}, the limit.")


def _check_depth(depth: int) -> None:
    if 2 * depth > DEEPEST:  # each is in a list, which is a level too
        raise BadSetup(TOO_DEEP)


def _profile(table: Table) -> RosterProfile:
    values = {}
    for each in _tables(table, "characteristics"):
        name = letters(_text(each, "name"))
        name = SAME_AS.get(name, name)
        longest = LONGEST_DESCRIPTION if name in ("description", "rules") else LONGEST_VALUE
        value = _text(each, "$text", longest) or _text(each, "value", longest)
        values[name] = value
    kind = _text(table, "typename") or _text(table, "profiletypename") or _text(table, "type")
    return RosterProfile(_text(table, "name") or "Unnamed", kind, values)


def _rules(table: Table) -> list[str]:
    rules = _tables(table, "rules")
    _check_count("rules in a row", len(rules), MOST_IN_A_ROW)
    return [_text(each, "name") or "Unnamed" for each in rules if not _flag(each, "hidden")]


def _cost(table: Table) -> Table | None:
    return next((c for c in _tables(table, "costs") if letters(_text(c, "name")) in POINTS), None)


def _points(table: Table) -> float:
    cost = _cost(table)
    return _number(cost, "value", 0, table) if cost else _number(table, "points", 0)


def _number(table: Table, key: str, default: float, owner: Table | None = None) -> float:
    if not (text := _text(table, key)):
        return default
    # A comma may be a decimal one, but not where it could as well be marking thousands.
    if not re.fullmatch(r"[-+]?\d{1,6}(\.\d*|,\d\d?)?([eE][-+]?0*\d)?", text):
        name = _text(owner or table, "name") or "The roster"
        raise BadSetup(f"{name}: {quoted(text)} is not a usable number for its {key}.")
    return float(text.replace(",", "."))


def _tables(table: Table, key: str) -> list[Table]:
    items = table.get(key)
    return [each for each in items if isinstance(each, dict)] if isinstance(items, list) else []


def _text(table: Table, key: str, longest: int = LONGEST_VALUE) -> str:
    value = table.get(key)
    if isinstance(value, dict):
        value = value.get("$text")
    return printable(value, longest) if isinstance(value, str) else ""


def _flag(table: Table, key: str) -> bool:
    return table.get(key) is True or _text(table, key).lower() in ("true", "1")


CLASSIC = ("WS", "BS", "S", "T", "W", "I", "A", "Ld", "Save")
FACES = ("front", "side", "rear")
WANTED = f"Warpost plays the classic profile, {' '.join(CLASSIC)}."


def is_creature(profile: RosterProfile) -> bool:
    return all(name.lower() in profile.values for name in CLASSIC)


def is_vehicle(profile: RosterProfile) -> bool:
    return all(face in profile.values for face in FACES)


def is_model(profile: RosterProfile) -> bool:
    return is_creature(profile) or is_vehicle(profile)


def is_weapon(profile: RosterProfile) -> bool:
    spell = "psychic" in profile.kind.lower() and "weapon" not in profile.kind.lower()
    return {"range", "s"} <= profile.values.keys() and not (spell or is_model(profile))


def check_edition(roster: Roster) -> None:
    profiles = [p for top in roster.selections for each in top.walk() for p in each.profiles]
    if any(map(is_creature, profiles)):
        return
    # Vehicles alone prove nothing: a later edition kept their three faces.
    if reason := next(filter(None, map(_other_edition, profiles)), None):
        game = f" ({roster.game})" if roster.game else ""
        raise BadSetup(f"This roster is for another edition{game}: {reason}. {WANTED}")
    if not roster.selections:
        raise BadSetup("The roster is empty. Add some units to it, and save it again.")
    if not any(map(is_vehicle, profiles)):
        raise BadSetup(
            "The roster has no model with a profile: it is empty but for settings, "
            f"or is for another game or edition. {WANTED}"
        )


def _other_edition(profile: RosterProfile) -> str:
    has = profile.values.keys()
    if "oc" in has:
        return "its profiles have OC, and no WS, BS or I"
    if {"sav", "inv"} <= has:
        return "its profiles have SAV and INV in place of Save"
    if {"fp", "rs"} <= has:
        return "its weapons have FP and RS in place of Type and Strength"
    missing = [name for name in CLASSIC if name.lower() not in has]
    if len(missing) <= len(CLASSIC) // 2 and not is_vehicle(profile):
        return f"its profiles have no {listed(missing, 'or')}"
    return ""
