"""Which of a roster's selections are models, and which profile each has."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from engine.content.roster.editions import is_creature, is_model
from engine.content.roster.notes import Notes
from engine.content.roster.spellings import count_in
from engine.content.roster.tree import Profile, Selection

MOST_PROFILES = 12  # of one selection, among which a model without one looks for its own


class Found(NamedTuple):
    """So many models of one profile."""

    path: tuple[Selection, ...]  # from the top-level selection down to their own
    profile: Profile
    number: int
    remark: str = ""

    @property
    def selection(self) -> Selection:
        return self.path[-1]

    @property
    def type(self) -> str:
        return self.profile.values.get("type", "").lower()


def find_models(top: Selection, notes: Notes) -> list[Found]:
    return _under((top,), [], notes)


def _under(path: tuple[Selection, ...], on_offer: list[Profile], notes: Notes) -> list[Found]:
    """`on_offer` are the profiles of the squad above, which some catalogues keep there."""
    selection = path[-1]
    own = [profile for profile in selection.profiles if is_model(profile)]
    offered = own[:MOST_PROFILES] or on_offer
    below = [f for child in selection.children for f in _under((*path, child), offered, notes)]
    if own:
        return [*_with_profiles(path, own, below, notes), *below]
    if below or len(path) == 1:
        return below
    return _borrowing(path, on_offer, notes)


def _with_profiles(
    path: tuple[Selection, ...], own: list[Profile], below: list[Found], notes: Notes
) -> list[Found]:
    selection, used = path[-1], {found.profile.name for found in below}
    spare = [profile for profile in own if profile.name not in used]
    if len(spare) < len(own):  # it is the squad, and of those left only its leader comes with it
        chosen = next((p for p in spare if "character" in p.values.get("type", "").lower()), None)
    else:
        chosen = _likest(selection.name, own) or own[0]
    for profile in spare:
        if not chosen or profile.name != chosen.name:
            notes.drop("profiles that no model uses", profile.name)
    if not chosen:
        return []
    said = count_in(selection.name)
    if said in (1, selection.number):
        return [Found(path, chosen, selection.number)]
    number = said * selection.number
    return [Found(path, chosen, number, f"{selection.name} is taken to be {number} models.")]


def _borrowing(path: tuple[Selection, ...], on_offer: list[Profile], notes: Notes) -> list[Found]:
    selection, parent = path[-1], path[-2]
    profile = _likest(selection.name, on_offer)
    if selection.kind != "model":
        named_so = profile and words(profile.name) == words(selection.name)
        profile = profile if named_so and parent.kind != "model" else None
    elif not profile and parent.kind == "unit" and len(on_offer) == 1:
        profile = on_offer[0] if is_creature(on_offer[0]) else None
    if profile:
        remark = f"{selection.name} has no profile of its own, and takes that of {profile.name}."
        return [Found(path, profile, selection.number, remark)]
    if selection.kind == "model":
        notes.drop("models with no profile", f"{selection.number} × {selection.name}")
    return []


def words(name: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"\w{2,}", name.lower())}


def _likest(name: str, profiles: Iterable[Profile]) -> Profile | None:
    """The one whose name shares the most words with this, and has the fewest others."""
    wanted = words(name)
    alike = [profile for profile in profiles if words(profile.name) & wanted]
    return max(
        alike,
        key=lambda p: (len(words(p.name) & wanted), -len(words(p.name) - wanted)),
        default=None,
    )
