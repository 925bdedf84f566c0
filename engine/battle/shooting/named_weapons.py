"""The weapon that an order names, as in `shoot 3 12 with melta`, and those that are used up."""

import re
import unicodedata
from collections.abc import Iterable

from msgspec.structs import replace

from engine.battle.attack_profile import AttackProfile, attack_profile, guns_of
from engine.battle.party import Party
from engine.core.play import Play
from engine.core.prose import listed
from engine.core.refusals import Illegal, did_you_mean
from engine.core.units import Model

LONGEST_HANDLE = 24  # so that an order fits into a control's id
ARTICLES = ("a", "an", "the", "my", "its", "their")


def gun_names(party: Party, *, only_once: bool = False) -> list[str]:
    profiles = dict.fromkeys(model.profile for model in party.models)
    guns = (gun for profile in profiles for gun in guns_of(profile))
    return list(dict.fromkeys(gun.name for gun in guns if gun.fires_once or not only_once))


def gun_named(party: Party, typed: str) -> str:
    """The name of the one gun that these words mean: all of its name, or enough of it."""
    names = gun_names(party)
    found = _meant(typed, names)
    if len(found) > 1:
        raise Illegal(f"“{typed}” could be {listed(found, 'or')}. Say which.")
    if not found:
        hint = did_you_mean(typed, names) or (f" It has {listed(names)}." if names else "")
        raise Illegal(f"Unit {party.id} has no gun called “{typed}”.{hint}")
    return found[0]


def handle_of(party: Party, name: str) -> str:
    """A few words by which an order can name a gun. Empty if none tell it from the others."""
    names, words = gun_names(party), _words(name)
    tries = (*(" ".join(words[start:]) for start in range(len(words))), *words)
    short = (each[:LONGEST_HANDLE].strip() for each in tries)
    return next((each for each in short if _meant(each, names) == [name]), "")


def one_use_handles(party: Party) -> list[str]:
    return [handle_of(party, name) for name in gun_names(party, only_once=True)]


def _words(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).lower())
    return words[1:] if words[1:] and words[0] in ARTICLES else words


def _meant(typed: str, names: Iterable[str]) -> list[str]:
    wanted, known = _words(typed), {name: _words(name) for name in names}
    for spelling in ("".join(wanted), "".join(wanted).removesuffix("s")):
        if exact := [name for name, words in known.items() if "".join(words) == spelling]:
            return exact[:1]
    for fits in (str.__eq__, str.startswith):
        if found := [
            name
            for name, words in known.items()
            if wanted and all(any(fits(word, each) for word in words) for each in wanted)
        ]:
            return found
    return []


def use_up(play: Play, firer: Model, fired: AttackProfile) -> None:
    """A weapon of one use is gone, and so is any other one-use mode of the same gun."""
    if not (model := play.state.model(firer.key)):
        return
    weapons = list(model.profile.weapons)
    weapons.remove(next(weapon for weapon in weapons if attack_profile(weapon) == fired))
    if fired.group:
        weapons = [w for w in weapons if w.group != fired.group or not attack_profile(w).fires_once]
    play.alter(replace(model, profile=replace(model.profile, weapons=tuple(weapons))))
