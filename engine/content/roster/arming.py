"""Hands weapons out to models. A roster says how many a row has, and seldom who carries them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from engine.content.roster.grouping import ModelGroup
from engine.content.roster.models import ModelRow
from engine.content.roster.numbers import count_in
from engine.content.roster.tree import Notes, Selection, is_model, is_weapon
from engine.content.roster.weapons import Conversion, rules_played
from engine.content.text import letters
from engine.core.army import ModelEntry
from engine.core.profiles import MOST_WEAPONS, Weapon
from engine.core.prose import count, listed
from engine.core.special_rules import UnitRule


@dataclass(eq=False)
class Soldier:
    """A single model, while wargear is being handed out."""

    group: ModelGroup
    found: ModelRow
    entry: ModelEntry
    weapons: list[Weapon] = field(default_factory=list)
    rules: set[UnitRule] = field(default_factory=set)

    def armed(self) -> ModelEntry:
        """Its weapons are put in one order, so that models with the same ones are equal."""
        weapons = sorted(self.weapons, key=lambda weapon: (weapon.kind == "melee", weapon.name))
        return replace(self.entry, weapons=tuple(weapons))

    @property
    def guns(self) -> list[Weapon]:
        """Other than pistols."""
        return [weapon for weapon in self.weapons if weapon.kind not in ("melee", "pistol")]


def arm(row: Selection, number: int, bearers: Sequence[Soldier], notes: Notes) -> set[str]:
    """Give out so many of a row's weapons. Returns the rules that this has accounted for."""
    # On a model's own row the rules are the model's, and each model has all that is listed.
    built_in = any(map(is_model, row.profiles))
    rules = set() if built_in else set(map(letters, row.rules))
    conversions = (Conversion(p, rules, notes) for p in row.profiles if is_weapon(p))
    kept = {c: weapon for c in conversions if (weapon := c.weapon(bearers[0].entry.s or 0))}
    if not kept:
        return set()
    weapons = list(kept.values())
    shares = (
        [(b, 1) for b in bearers] if built_in else _shares(row, number, weapons, bearers, notes)
    )
    in_hands: dict[tuple[int, bool], list[Weapon]] = {}
    for bearer, copies in shares:
        strength, vehicle = hands = (bearer.entry.s or 0, bearer.group.is_vehicle)
        if hands not in in_hands:
            held = [conversion.in_hands(weapon, strength) for conversion, weapon in kept.items()]
            in_hands[hands] = _one_mode_each(held, notes) if vehicle else held
        _give(bearer, in_hands[hands], copies, notes)
    return rules_played(weapons).union(*(conversion.own_rules for conversion in kept))


def how_many(row: Selection, parent: Selection | None) -> int:
    """Its number is a total already, unless a name hides a count, as in `2x Lance`."""
    said = count_in(row.name)
    number = row.number if said == row.number else row.number * said
    if parent and len(parent.children) == 1 and not parent.profiles:
        return max(number, count_in(parent.name) * parent.number)
    return number


def _shares(
    row: Selection, number: int, weapons: list[Weapon], bearers: Sequence[Soldier], notes: Notes
) -> list[tuple[Soldier, int]]:
    size = len(bearers)
    if number >= size:
        each, over = divmod(number, size)
        return [(bearer, each + (index < over)) for index, bearer in enumerate(bearers)]
    if number == 1 and not _is_special(row, weapons, bearers):
        notes.assume("Listed once, and given to every model", row.name)
        return [(bearer, 1) for bearer in bearers]
    # The rank and file before their leader, and the least laden first.
    chosen = sorted(bearers, key=lambda b: ("character" in b.found.type, len(b.weapons)))[:number]
    carriers = listed(dict.fromkeys(bearer.entry.name for bearer in chosen))
    notes.say(f"{row.name} is given to {count(number, 'model')} of the {size}: {carriers}.")
    return [(bearer, 1) for bearer in chosen]


def _is_special(row: Selection, weapons: list[Weapon], bearers: Sequence[Soldier]) -> bool:
    """A gun that was paid for, in a squad that has its guns already, is one model's."""
    is_gun = any(weapon.kind != "melee" for weapon in weapons)
    return is_gun and row.points > 0 and 2 * sum(bool(b.guns) for b in bearers) > len(bearers)


def _give(bearer: Soldier, weapons: list[Weapon], copies: int, notes: Notes) -> None:
    vehicle = bearer.group.is_vehicle
    for weapon in weapons:
        if weapon.kind == "melee" and bearer.group.sort == "tank":
            notes.drop("melee weapons of a tank", weapon.name)
            continue
        # A second copy counts only on a vehicle: a tank fires both, and a walker has a spare.
        wanted = copies if vehicle and weapon.kind != "melee" else int(weapon not in bearer.weapons)
        room = MOST_WEAPONS - len(bearer.weapons)
        bearer.weapons += [weapon] * min(wanted, room)
        if wanted > room:
            notes.drop(f"weapons past a model's {MOST_WEAPONS}", weapon.name)


def _one_mode_each(weapons: list[Weapon], notes: Notes) -> list[Weapon]:
    """On a vehicle each would count as a gun, so of several shells it keeps the strongest."""
    kept: dict[str, Weapon] = {}
    for weapon in sorted(weapons, key=lambda weapon: -weapon.s):
        stem, *mode = re.split(r"\s[-–]\s|[(:]", weapon.name.lower())
        ammunition = re.search(r"\b(missile|shell|round)s?$", stem)
        gun = ammunition[1] if ammunition else stem.strip() if mode else weapon.name
        if kept.setdefault(gun, weapon) is not weapon:
            notes.drop("other firing modes of a vehicle's weapon", weapon.name)
    return list(kept.values())
