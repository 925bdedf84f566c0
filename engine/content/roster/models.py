"""Finds which of a roster's rows are models, and which profile each has."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from engine.content.roster.notes import Notes
from engine.content.roster.numbers import count_in
from engine.content.roster.tree import (
    FACES,
    Roster,
    RosterProfile,
    Selection,
    is_creature,
    is_model,
)

MOST_LENDERS = 12  # the profiles among which a model without one looks for its own
EQUIPPED = re.compile(r" (?:w/|with ).*", re.IGNORECASE)
BUILDING = re.compile(r"fortification|building|terrain|battlefield debris")
VEHICLE = re.compile(r"\b(vehicle|tank|transport|walker|flyer)s?\b")
ORDINARY = {"ws": 3, "bs": 3, "s": 3, "t": 3, "w": 1, "i": 3, "a": 1, "ld": 7}
LIGHTEST_ARMOUR = 10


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


KnownProfiles = Mapping[frozenset[str], RosterProfile]


def known_profiles(roster: Roster) -> KnownProfiles:
    """Every model's profile in the roster, by the words of its name and of its row's."""
    rows = (row for top in roster.selections for row in top.walk())
    return {
        frozenset(words(name)): profile
        for row in rows
        for profile in filter(is_model, row.profiles)
        for name in (profile.name, *[row.name] * (row.kind == "model"))
    }


def find_models(top: Selection, known: KnownProfiles, notes: Notes) -> list[ModelRow]:
    found = _under((top,), [], [], notes)
    if not (found or any(row.points for row in top.walk())):
        return []  # a setting, whatever type it claims
    taken = {row for each in found for row in each.path}
    creatures = [each for each in found if is_creature(each.profile)]
    troops = [each for each in creatures if not _is_hero(each)][:MOST_LENDERS]
    lone_leader = len(creatures) == len(troops) == 1 and troops[0].number == 1
    strays = _strays((top,), taken, lone_leader and _is_character(troops[0].profile))
    return [*found, *(_with_a_stand_in(path, troops, known) for path in strays)]


def _is_called_a_model(row: Selection) -> bool:
    """By its type, which some catalogues also give to a weapon or to wargear."""
    name = words(EQUIPPED.sub("", row.name))
    return row.kind == "model" and not any(name <= words(each.name) for each in row.profiles)


def _is_hero(found: ModelRow) -> bool:
    """His profile would flatter a servant, where a sergeant's is near enough to his men's."""
    apart = found.selection.is_independent or "independent" in found.type
    top = found.path[0]
    leads = top.is_independent or (found.selection is top and top.kind == "model")
    return apart or (leads and _is_character(found.profile))


def _strays(
    path: tuple[Selection, ...], taken: set[Selection], lone_leader: bool
) -> list[tuple[Selection, ...]]:
    """The rows that are models, though no profile in their unit is theirs."""
    row = path[-1]
    if BUILDING.search(" ".join([row.role, *row.categories]).lower()):
        return []
    below = [s for child in row.children for s in _strays((*path, child), taken, lone_leader)]
    if below or row in taken:
        return below
    in_a_unit = len(path) > 1 and (path[-2].kind == "unit" or path[-2] is path[0])
    if _is_called_a_model(row):
        if not (len(path) == 1 or path[-2].kind == "unit") and _holds_its_namesake(row):
            return []
        paid = any(each.points for each in row.walk())
        return [path] * (paid or (in_a_unit and path[-2].kind == "unit") or bool(row.children))
    # A sergeant alone does not buy nine of anything but men.
    men = lone_leader and in_a_unit and row.number > 2 and row.points > 0 and not row.profiles
    return [path] * men


def _holds_its_namesake(row: Selection) -> bool:
    """As `Power Weapon` holds a `Power Sword`: it is a choice of wargear, and no servant."""
    name = words(EQUIPPED.sub("", row.name))
    return any(name & words(child.name) for child in row.children)


def _with_a_stand_in(
    path: tuple[Selection, ...], troops: list[ModelRow], known: KnownProfiles
) -> ModelRow:
    row = path[-1]
    name = EQUIPPED.sub("", row.name)
    lender = known.get(frozenset(words(name)))
    is_vehicle = VEHICLE.search(" ".join([row.role, *row.categories]).lower())
    if lender:
        values = lender.values
    elif is_vehicle:
        values = {"bs": str(ORDINARY["bs"])} | dict.fromkeys(FACES, str(LIGHTEST_ARMOUR))
    elif troops:
        profiles = [each.profile for each in troops]
        profiles = [each for each in profiles if not _is_character(each)] or profiles
        lender = _likest(name, profiles) or profiles[0]
        kind = re.sub(r"(?i)character", "", lender.values.get("type", ""))
        values = lender.values | {"type": kind}
    else:
        values = {key: str(value) for key, value in ORDINARY.items()} | {"save": "-"}
    taking = f"borrows that of {lender.name}" if lender else "is given an ordinary one"
    remark = f"{row.name} has no profile, and {taking}."
    return ModelRow(path, RosterProfile(name, "", values), row.number, remark)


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
        remark = f"{row.name} has no profile, and borrows that of {profile.name}."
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
            notes.assume("Profiles that no model uses", profile.name)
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
    if not _is_called_a_model(row):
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
