"""The forms in which names and numbers are typed, and what comes of filling one in.

Each value is checked as it would be in a file. One that is refused stays as it was, and the
others are taken.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, get_args

from msgspec import Struct
from msgspec.structs import asdict, replace

from engine.battle.army.muster import BASES, characteristics, muster
from engine.content.builder.editing import ArmyPath, add_unit, amend, part_at, with_type
from engine.content.builder.review import scenario_for
from engine.content.limits import LONGEST_ABOUT, LONGEST_NAME, NUMBERS
from engine.content.text import letters, quoted
from engine.content.validation import NOTHING, Faults, validate_given
from engine.core.army import Army, ModelEntry, UnitEntry
from engine.core.profiles import SquadType, Weapon, WeaponKind
from engine.core.prose import listed
from engine.core.refusals import BadSetup
from engine.core.scenario import Scenario
from engine.core.scene import Figure
from engine.core.special_rules import TRANSPORT
from engine.skirmish.squads import SQUADS, type_named

FACES = ("front", "side", "rear")
LABELS = {
    **{key: key.upper() for key in ("ws", "bs", "ap")},
    "least_range": "Nearest",
    "count": "Models",
    "capacity": "Carries",
    "traits": "Special rules",
}
USUAL_BASES = BASES | {squad.figure: squad.base for squad in SQUADS.values()}
# `WS 4`, `Save: 3+`, `Move=6 in`, or else something that has no label
LABELLED = re.compile(
    r"([^\W\d_]+)[\s:=]*((?:none\b|(?![^\W\d_])[^\s,;]+|d6\S*)(?:,\d+)?(?:\s*in(?:ch|ches)?\b)?)?"
    r"|([^\s,;]+)",
    re.IGNORECASE,
)


class Blank(NamedTuple):
    """A field of a form: one value, or a line of labelled numbers."""

    label: str
    keys: tuple[str, ...]
    text: str  # as it stands now
    hint: str = ""
    choices: tuple[str, ...] = ()
    longest: int = 300


class Edited(NamedTuple):
    army: Army
    refused: list[str]


def form_for(army: Army, path: ArmyPath) -> list[Blank]:
    part = part_at(army, path)
    name = Blank("Name", ("name",), part.name, longest=LONGEST_NAME)
    if isinstance(part, Army):
        return [name, Blank("About", ("about",), part.about, longest=LONGEST_ABOUT)]
    if army.unit[path[0]].type:
        return [name]
    example = "twin, rending 5" if isinstance(part, Weapon) else "fleet, feel-no-pain 4"
    traits = ", ".join(part.traits)
    rules = Blank(LABELS["traits"], ("traits",), traits, f"Such as: {example}", longest=1000)
    values = _values(army, path)
    if isinstance(part, Weapon):
        kind = Blank("Kind", ("kind",), part.kind, choices=get_args(WeaponKind))
        numbers = _numbers("Profile", values, "range", "s", "ap", "shots", "least_range")
        return [name, kind, numbers, rules]
    unit = muster(army.unit[path[0]], 1, "west")
    if isinstance(part, UnitEntry):
        return [name, rules, *[_numbers("Carries", values, "capacity")] * unit.has(TRANSPORT)]
    keys = (*characteristics(unit.models[0].profile.figure), *FACES * bool(part.armour))
    saves = ("invulnerable",) if part.armour else ("save", "invulnerable")
    return [
        name,
        _numbers("Models", values, "count"),
        _numbers("Profile", values, *keys),
        _numbers("Saves, and inches", values, *saves, "move", "base"),
        rules,
    ]


def filled(army: Army, path: ArmyPath, typed: dict[str, str]) -> Edited:
    """`typed` has each blank's text by its first key."""
    part, faults = part_at(army, path), list[str]()
    changes = _changes(form_for(army, path), typed, type(part), _values(army, path), faults)
    if not path and "name" in changes and not letters(changes["name"]):
        faults.append("Name: It needs a letter or a digit.")
        del changes["name"]
    if faces := {face: changes.pop(face) for face in FACES if face in changes}:
        changes["armour"] = tuple((dict(zip(FACES, part.armour, strict=True)) | faces).values())
    try:
        return Edited(amend(army, path, **changes) if changes else army, faults)
    except BadSetup:
        return Edited(_one_by_one(army, path, changes, faults), faults)


def _one_by_one(army: Army, path: ArmyPath, changes: dict[str, Any], faults: list[str]) -> Army:
    """Of changes that do not all go together, make those that do. Each new rule is one."""
    held = part_at(army, path).traits
    traits = changes.pop("traits", held)
    refused: dict[str, BadSetup] = {}

    def attempt(label: str, **change: Any) -> Army:
        refused.pop(label, None)
        try:
            return amend(army, path, **change)
        except BadSetup as fault:
            refused[label] = fault
            return army

    army = attempt(LABELS["traits"], traits=tuple(each for each in traits if each in held))
    for key in [*changes] * 2:  # a gun's kind, say, has to wait for its range
        army = attempt(_label(key), **{key: changes[key]})
    for trait in (each for each in traits if each not in held):
        army = attempt(trait, traits=(*part_at(army, path).traits, trait))
    faults += [f"{label}: With that, {_uncapitalised(why)}" for label, why in refused.items()]
    return army


def type_at(army: Army, path: ArmyPath, own: Iterable[Scenario]) -> SquadType:
    """The type of the squad at the path or, for a new squad, one to start from."""
    if not path:
        return replace(SQUADS["melee"], name="Home-made")
    word = army.unit[path[0]].type or ""
    return army.squad.get(word) or type_named(scenario_for(army, own), word)


def type_form(squad: SquadType) -> list[Blank]:
    """The sheet's six numbers, and the figure."""
    values = asdict(squad)
    weapon = _numbers("Weapon", values, "use", "range", "damage", shape=SquadType)
    return [
        Blank("Name of the type", ("name",), squad.name, longest=LONGEST_NAME),
        _numbers("Squad", values, "minifigs", "move", "armour", shape=SquadType),
        weapon._replace(hint=f"{weapon.hint}, added to 1d6. Range 0 is close combat."),
        Blank("Figure", ("figure",), squad.figure, choices=get_args(Figure)),
    ]


def type_filled(army: Army, path: ArmyPath, model: SquadType, typed: dict[str, str]) -> Edited:
    """Make a type like `model` for the squad at the path, or for a new squad.

    If that squad's type is home-made already, it changes for every squad that has it.
    """
    faults: list[str] = []
    changes = _changes(type_form(model), typed, SquadType, asdict(model), faults)
    if "figure" in changes:
        changes["base"] = USUAL_BASES.get(changes["figure"], 1)
    squad = replace(model, **changes)
    if not path:
        return Edited(add_unit(army, UnitEntry(), squad), faults)
    if (word := army.unit[path[0]].type or "") in army.squad:
        return Edited(replace(army, squad=army.squad | {word: squad}), faults)
    return Edited(with_type(army, path[0], squad) if changes else army, faults)


def _values(army: Army, path: ArmyPath) -> dict[str, Any]:
    """With what the rules fill in where the list says nothing."""
    part = part_at(army, path)
    values = asdict(part)
    if isinstance(part, ModelEntry):
        profile = muster(replace(army.unit[path[0]], model=(part,)), 1, "west").models[0].profile
        values |= {"move": profile.move, "base": profile.base}
        values |= dict(zip(FACES, part.armour or (), strict=False))
    elif isinstance(part, UnitEntry) and part.model:
        values["capacity"] = muster(part, 1, "west").capacity
    return values


def _label(key: str) -> str:
    return LABELS.get(key, key.capitalize())


def _numbers(label: str, values: dict[str, Any], *keys: str, shape: type = ModelEntry) -> Blank:
    def span(key: str) -> str:
        key = "armour" if key in FACES else key
        return "{:g}–{:g}".format(*NUMBERS.get(f"{shape.__name__}.{key}", NUMBERS[key]))

    def shown(key: str) -> str:
        return "none" if values[key] is None else f"{values[key]:g}"

    if len(keys) == 1:
        return Blank(label, keys, shown(keys[0]), span(keys[0]))
    text = ", ".join(f"{_label(key)} {shown(key)}" for key in keys)
    return Blank(label, keys, text, ", ".join(f"{_label(key)} {span(key)}" for key in keys))


def _changes(
    form: list[Blank],
    typed: dict[str, str],
    shape: type[Struct],
    values: dict[str, Any],
    faults: list[str],
) -> dict[str, Any]:
    """The usable values that differ from those it has."""
    changes = {}
    for blank in form:
        for key, text in _split(blank, typed.get(blank.keys[0], blank.text), faults):
            if key == "traits":
                changes[key] = _traits(text, values[key], shape, faults)
            else:
                changes |= _read(key, text, shape, faults)
    return {key: value for key, value in changes.items() if value != values[key]}


def _traits(
    text: str, held: tuple[str, ...], shape: type[Struct], faults: list[str]
) -> tuple[str, ...]:
    """A rule whose new number is refused keeps its old one."""
    traits: list[str] = []
    for written in filter(str.strip, re.split(r"[,;\n]", text)):
        as_it_was = (each for each in held if letters(written).startswith(letters(each.split()[0])))
        traits += _read("traits", written, shape, faults).get("traits", as_it_was)
    return tuple(dict.fromkeys(traits))


def _split(blank: Blank, text: str, faults: list[str]) -> Iterator[tuple[str, str]]:
    """Each key with its text. A row with no labels, as from a book, is taken in order."""
    if len(blank.keys) == 1:
        yield blank.keys[0], text
        return
    found = LABELLED.findall(text)
    row = [bare or label for label, value, bare in found if bare or label.lower() == "none"]
    if len(row) == len(found) == len(blank.keys):
        yield from zip(blank.keys, row, strict=True)
        return
    keys = {_label(key).lower(): key for key in blank.keys}
    unread = []
    for label, value, bare in found:
        if label.lower() in keys and value:
            yield keys[label.lower()], value
        else:
            unread.append(bare or f"{label} {value}")
    if unread:
        labels = listed(map(_label, blank.keys), "or")
        faults.append(f"{blank.label}: {quoted(' '.join(unread))} is not {labels} with a number.")


def _read(key: str, text: str, shape: type[Struct], faults: list[str]) -> dict[str, Any]:
    """The key with its value, or nothing if that is refused."""
    if key == "damage":
        text = re.sub(r"(?i)^1?d6", "", text)
    if key in ("damage", "range", "least_range") and text.lower() in NOTHING:
        text = "0"
    noted = Faults()
    if key in FACES:
        armour = validate_given({"armour": [text, 1, 1]}, shape, noted)
        value = {key: armour["armour"][0]} if armour else {}
    else:
        value = validate_given({key: text}, shape, noted)
    faults += [f"{_label(key)}: {line.partition(': ')[2]}" for line in noted.lines]
    return value


def _uncapitalised(fault: BadSetup) -> str:
    return str(fault)[0].lower() + str(fault)[1:]
