"""A model's profile as the numbers that the battle rules need."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from engine.battle.army.muster import characteristics
from engine.content.limits import LONGEST_NAME
from engine.content.roster.grouping import Sort
from engine.content.roster.models import LIGHTEST_ARMOUR, ORDINARY
from engine.content.roster.notes import Notes, stem_of
from engine.content.roster.numbers import RosterNumber, amount, bounded, is_dash, saves
from engine.content.roster.tree import FACES, RosterProfile, is_creature
from engine.content.text import printable
from engine.core.army import ModelEntry
from engine.core.special_rules import HULL, UNIT_RULES, UnitRule

LABELS = {
    "ws": "WS",
    "bs": "BS",
    "s": "Strength",
    "t": "Toughness",
    "w": "Wounds",
    "i": "Initiative",
    "a": "Attacks",
    "ld": "Leadership",
    "save": "Save",
    "move": "Move",
    "hp": "Hull Points",
} | {face: f"{face} armour" for face in FACES}
MOUNTED = re.compile(r"bike|cavalry")
SWIFT = re.compile(r"bike|cavalry|beast|jump|flying")
SWIFT_MOVE = 12.0
CAVALRY_BASE = 1.5


def model_entry(
    profile: RosterProfile, sort: Sort, mates: Sequence[RosterProfile], notes: Notes
) -> ModelEntry:
    """One model, unarmed. `mates` are its unit's other profiles, which fill a hole in its own."""
    stats: dict[str, Any] = {
        key: _stat(profile, key, mates, notes) for key in characteristics(sort)
    }
    if is_creature(profile):
        stats |= _saves(profile, notes)
    else:
        stats["armour"] = tuple(_stat(profile, face, mates, notes) for face in FACES)
    return ModelEntry(name=printable(profile.name, LONGEST_NAME), **stats, **_pace(profile, notes))


def rules_of_type(kind: str, *, vehicle: bool) -> set[UnitRule]:
    """Those that go with a unit type, such as `jump infantry` or `fast, open-topped`."""
    return {
        rule
        for rule in UNIT_RULES.values()
        if rule.only != ("creatures" if vehicle else "vehicles")
        and any(re.search(pattern, kind) for pattern in rule.unit_types)
    }


def hull_points(profile: RosterProfile, notes: Notes) -> int:
    """0 if it has none."""
    if not (reading := amount(profile.values.get("hp", ""))):
        return 0
    hull = min(reading.value, HULL.numbers[-1])
    if not reading.exact or hull != reading.value:
        notes.say(f"{_has(profile, 'hp')}, which plays as {hull}.")
    return hull


def _stat(profile: RosterProfile, key: str, mates: Sequence[RosterProfile], notes: Notes) -> int:
    bound, ordinary = ("armour", LIGHTEST_ARMOUR) if key in FACES else (key, ORDINARY[key])
    written = profile.values.get(key, "")
    # A dash says that it does not shoot, or does not fight.
    reading = (
        RosterNumber(0) if is_dash(written) and key in ("ws", "bs", "i", "a") else amount(written)
    )
    if reading:
        value, exact = bounded(bound, reading)
        if not exact:
            notes.say(f"{_has(profile, key)}, which plays as {value}.")
        return value
    for mate in mates:
        if reading := amount(mate.values.get(key, "")):
            value = bounded(bound, reading).value
            notes.say(f"{_has(profile, key)}, and takes {value} from {mate.name}.")
            return value
    notes.say(f"{_has(profile, key)}, and is given {ordinary}.")
    return ordinary


def _has(profile: RosterProfile, key: str) -> str:
    written = profile.values.get(key, "")
    what = f"{LABELS[key]} “{written}”" if written else f"an empty {LABELS[key]}"
    return f"{profile.name} has {what}"


def _saves(profile: RosterProfile, notes: Notes) -> Mapping[str, int | None]:
    written = profile.values["save"]
    armour, invulnerable, exact = saves(written)
    if not exact:
        played = f"{armour}+" if armour else "no armour save"
        notes.say(f"{_has(profile, 'save')}, which plays as {played}.")
    apart = saves(profile.values.get("invulnerable", "-"))
    return {"save": armour, "invulnerable": invulnerable or apart[0] or apart[1]}


def _pace(profile: RosterProfile, notes: Notes) -> Mapping[str, Any]:
    kind, written = profile.values.get("type", "").lower(), profile.values.get("move")
    pace = {"base": CAVALRY_BASE} if is_creature(profile) and MOUNTED.search(kind) else {}
    if reading := amount(written or ""):
        move, exact = bounded("move", reading)
        if not exact:
            notes.say(f'{_has(profile, "move")}, which plays as {move}".')
        return pace | {"move": float(move)}
    if is_dash(written or "") or "immobile" in kind:
        return pace | {"move": 0.0}
    if is_creature(profile) and SWIFT.search(kind):
        notes.say(f'As {stem_of(profile.values["type"])}, it moves {SWIFT_MOVE:g}".')
        return pace | {"move": SWIFT_MOVE}
    if written is not None:
        notes.say(f"{_has(profile, 'move')}, and moves as others of its kind do.")
    return pace
