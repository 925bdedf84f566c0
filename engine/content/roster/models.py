"""Finds which of a roster's rows are models, and which profile each has."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from engine.content.roster.numbers import count_in
from engine.content.roster.tree import (
    Notes,
    RosterProfile,
    Selection,
    is_creature,
    is_model,
    is_weapon,
)

MOST_LENDERS = 12  # the profiles among which a model without one looks for its own
EQUIPPED = re.compile(r" (?:w/|with ).*", re.IGNORECASE)


class ModelRow(NamedTuple):
    """So many models of one profile."""

    path: tuple[Selection, ...]  # from the top-level selection down to their own
    profile: RosterProfile
    number: int
    remark: str = ""

    @property
    def selection(self) -> Selection:
        return self.path[-1]

    @property
    def type(self) -> str:
        return self.profile.values.get("type", "").lower()


def find_models(top: Selection, notes: Notes) -> list[ModelRow]:
    return _under((top,), [], [], notes)


def is_called_a_model(row: Selection) -> bool:
    """By its type, which some catalogues also give to a weapon."""
    weapons = (profile for profile in row.profiles if is_weapon(profile))
    return row.kind == "model" and all(words(each.name) != words(row.name) for each in weapons)


def _under(
    path: tuple[Selection, ...],
    squad: list[RosterProfile],
    beside: list[RosterProfile],
    notes: Notes,
) -> list[ModelRow]:
    """Some catalogues keep the profiles on the squad's row, or on only one model beside this."""
    row = path[-1]
    own = [profile for profile in row.profiles if is_model(profile)]
    his_alone = len(own) == 1 and _is_character(own[0])
    lent = [] if his_alone else own[:MOST_LENDERS] or squad
    held = [p for child in row.children for p in child.profiles if is_model(p)][:MOST_LENDERS]
    below = [f for child in row.children for f in _under((*path, child), lent, held, notes)]
    if own:
        return [*_with_profiles(path, own, below, notes), *below]
    if below or len(path) == 1:
        return below
    if profile := _borrowed(row, path[-2], squad, beside):
        remark = f"{row.name} has no profile of its own, and takes that of {profile.name}."
        return [ModelRow(path, profile, row.number, remark)]
    return []


def _with_profiles(
    path: tuple[Selection, ...], own: list[RosterProfile], below: list[ModelRow], notes: Notes
) -> list[ModelRow]:
    selection = path[-1]
    # A squad's row may repeat its models' profiles. A model's row that does is one more of them.
    lenders = (
        f for f in below if selection.kind != "model" or f.profile not in f.selection.profiles
    )
    used = {found.profile.name for found in lenders}
    spare = [profile for profile in own if profile.name not in used]
    if len(spare) < len(own):  # it is the squad, and of those left only its leader comes with it
        chosen = next(filter(_is_character, spare), None)
    else:
        chosen = _likest(selection.name, own) or own[0]
    for profile in spare:
        if not chosen or profile.name != chosen.name:
            notes.drop("profiles that no model uses", profile.name)
    if not chosen:
        return []
    if len(spare) < len(own):
        remark = f"{chosen.name} has a profile but no row, and is taken to be one model."
        return [ModelRow(path, chosen, 1, remark)]
    said = count_in(selection.name)
    if said in (1, selection.number):
        return [ModelRow(path, chosen, selection.number)]
    number = said * selection.number
    return [ModelRow(path, chosen, number, f"{selection.name} is taken to be {number} models.")]


def _borrowed(
    row: Selection, parent: Selection, squad: list[RosterProfile], beside: list[RosterProfile]
) -> RosterProfile | None:
    profile = _likest(row.name, squad)
    if not is_called_a_model(row):
        named_so = profile and words(profile.name) == words(row.name)
        return profile if named_so and parent.kind != "model" else None
    if profile:
        return profile
    if parent.kind == "unit" and len(squad) == 1 and is_creature(squad[0]):
        return squad[0]
    bare, equipped = EQUIPPED.subn("", row.name)  # as in `Trooper with flamer`
    return _likest(bare, beside) if equipped else None


def _is_character(profile: RosterProfile) -> bool:
    return "character" in profile.values.get("type", "").lower()


def words(name: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"\w{2,}", name.lower())}


def _likest(name: str, profiles: Iterable[RosterProfile]) -> RosterProfile | None:
    """The one whose name shares the most words with this, and has the fewest others."""
    wanted = words(name)
    alike = [profile for profile in profiles if words(profile.name) & wanted]
    return max(
        alike,
        key=lambda p: (len(words(p.name) & wanted), -len(words(p.name) - wanted)),
        default=None,
    )
