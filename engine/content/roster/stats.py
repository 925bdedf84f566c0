"""A model's profile as the numbers that the battle rules need."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from engine.battle.army.muster import characteristics
from engine.content.limits import LONGEST_NAME
from engine.content.roster.grouping import Sort
from engine.content.roster.numbers import RosterNumber, amount, bounded, is_dash, saves
from engine.content.roster.tree import FACES, Notes, RosterProfile, is_creature
from engine.content.text import printable
from engine.core.army import ModelEntry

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
} | {face: f"{face} armour" for face in FACES}
ORDINARY = {"ws": 3, "bs": 3, "s": 3, "t": 3, "w": 1, "i": 3, "a": 1, "ld": 7}
LIGHTEST_ARMOUR = 10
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
        if amount(profile.values.get("hp", "")):
            notes.drop("rules", "Hull Points")
    return ModelEntry(name=printable(profile.name, LONGEST_NAME), **stats, **_pace(profile, notes))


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
        notes.say(f'{profile.name} is {profile.values["type"]}, so it moves {SWIFT_MOVE:g}".')
        return pace | {"move": SWIFT_MOVE}
    if written is not None:
        notes.say(f"{_has(profile, 'move')}, and moves as others of its kind do.")
    return pace
