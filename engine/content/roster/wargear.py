"""The few special rules and pieces of wargear that the battle rules can express."""

import re
from collections.abc import Sequence, Set

from msgspec.structs import replace

from engine.content.roster.arming import Soldier
from engine.content.roster.stats import SWIFT_MOVE
from engine.content.roster.tree import Notes, Selection, is_model, is_weapon
from engine.content.text import letters
from engine.core.special_rules import FLIES, UNIT_RULES

SAVES = {
    "save": ("armour", re.compile(r"(?:([2-6])\+|\+([2-6])) armou?r s")),
    "invulnerable": ("invulnerable", re.compile(r"([2-6])\+\+? invul|invul\w* save of ([2-6])\+")),
}
# Said of other models, or of only some attacks.
CONDITION = re.compile(r"\b(within|against|if|while|when|once|in close combat|friendly)\b")
WINGS = re.compile(r"jump ?packs?$|\bwings$")


def equip(row: Selection, bearers: Sequence[Soldier], played: Set[str], notes: Notes) -> None:
    """Apply what can be of a row's rules and wargear, and name all the rest."""
    creatures = [bearer for bearer in bearers if not bearer.group.is_vehicle]
    for rule in row.rules:
        name = letters(rule)
        if spelled := [UNIT_RULES[name]] if name == "fearless" else []:
            for bearer in bearers:
                bearer.rules.update(spelled)
        elif name not in played:
            notes.drop("rules", rule)
    for profile in row.profiles:
        if is_model(profile) or is_weapon(profile) or "capacity" in profile.values:
            continue
        text = profile.values.get("description", "").lower()
        if not (
            _protects(profile.name, text, creatures, notes)
            or _lifts(profile.name, creatures, notes)
        ):
            notes.drop("wargear", profile.name)
    bare = not (row.profiles or row.rules or row.children)
    if bare and not _lifts(row.name, creatures, notes):
        notes.drop("options with no profile", row.name)


def _protects(name: str, text: str, bearers: Sequence[Soldier], notes: Notes) -> bool:
    """A profile seldom shows the save that wargear gives, so it is read from the description."""
    given = []
    for key, (word, pattern) in SAVES.items():
        clauses = (part for part in re.split(r"\.\s|, improv", text) if not CONDITION.search(part))
        if not (found := next(filter(None, map(pattern.search, clauses)), None)):
            continue
        save = int(found[1] or found[2])
        worse = [bearer for bearer in bearers if (getattr(bearer.entry, key) or 7) > save]
        for bearer in worse:
            bearer.entry = replace(bearer.entry, **{key: save})
        given += [f"a {save}+ {word} save"] * bool(worse)
    if given:
        notes.say(f"{name} gives {' and '.join(given)}, by its description, and nothing else.")
    return bool(given)


def _lifts(name: str, bearers: Sequence[Soldier], notes: Notes) -> bool:
    if not (bearers and WINGS.search(name.lower())):
        return False
    for bearer in bearers:
        bearer.rules.add(FLIES)
        bearer.entry = replace(bearer.entry, move=max(bearer.entry.move or 0, SWIFT_MOVE))
    notes.say(f'{name} lets its bearers fly {SWIFT_MOVE:g}", and does nothing else.')
    return True
