"""The weapons of one row: which rules each has, and which are the modes of one gun."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from engine.content.limits import LONGEST_NAME
from engine.content.roster.notes import Notes, stem_of
from engine.content.roster.sharing import Purchase
from engine.content.roster.tree import Selection, is_weapon
from engine.content.roster.weapons import Arm, Conversion, thrown_name, weapon_rules_named
from engine.content.text import letters, printable
from engine.core.weapon_rules import GRENADE, ONCE, WEAPON_RULES

SEVERAL_THINGS = re.compile(r"\s(and|&|\+|with|w/)|,", re.IGNORECASE)
AMMUNITION = re.compile(r"\b(missile|shell|round)s?$")
MODE = re.compile(r"\s[-–]\s|[(:]")


def arms_of(purchase: Purchase, notes: Notes) -> list[Arm]:
    row = purchase.row
    conversions = [Conversion(each, row.name, notes) for each in row.profiles if is_weapon(each)]
    if conversions and not purchase.is_unit:  # the rules on a model's row are the model's
        _lend_rules(row, conversions, notes)
    arms = [arm for each in conversions if (arm := each.arm(purchase.bearers[0].entry.s or 0))]
    # A grenade may have one profile for throwing, and then one for blows.
    grenades = {thrown_name(arm.weapon.name).rstrip("s"): arm for arm in arms if arm.has(GRENADE)}
    arms = [*(arm for arm in arms if not arm.has(GRENADE)), *grenades.values()]
    notes.keep(*(arm.weapon.name for arm in arms))
    arms = [arm._replace(piece=_piece(arm, purchase, len(arms))) for arm in arms]
    return _renamed(arms, purchase)


def _lend_rules(row: Selection, conversions: Sequence[Conversion], notes: Notes) -> None:
    """A rule may be on the weapon's row, in its name, or on an upgrade such as special shells."""
    listed = {letters(stem_of(part)) for each in conversions for part in each.unread}
    for name in (*row.rules, *_upgrades(row, notes)):
        if weapon_rules_named(name) and letters(stem_of(name)) not in listed:
            for conversion in conversions:
                conversion.lent.append(name)
            if len(conversions) > 1:
                notes.say(f"{name} is given to each profile of {row.name} that can have it.")
    if len(conversions) == 1 or not SEVERAL_THINGS.search(row.name):
        own = letters(re.split(r"\s(?:with|w/)", row.name)[0])
        for rule in (rule for rule in WEAPON_RULES.values() if rule.in_name):
            for conversion in conversions:
                conversion.lent += [name for name in rule.spellings if name in own]


def _upgrades(row: Selection, notes: Notes) -> Iterator[str]:
    for child in row.children:
        if not any(map(is_weapon, child.profiles)):
            names = [name for name in (child.name, *child.rules) if weapon_rules_named(name)]
            notes.keep(*[child.name] * bool(names))
            yield from names


def _piece(arm: Arm, purchase: Purchase, among: int) -> str:
    """The name of the thing that a weapon is, or is a mode of."""
    row, name = purchase.row, arm.weapon.name
    loaded = any(_ammunition(p.name) for child in row.children for p in child.profiles)
    if not purchase.is_unit and (loaded or (among > 1 and not SEVERAL_THINGS.search(row.name))):
        return purchase.name
    if (shells := _ammunition(name)) and not arm.has(ONCE):
        return (gun.own_name or gun.name) if (gun := purchase.holder) else shells
    return (MODE.split(name)[0].strip() or name) if among > 1 else name


def _ammunition(name: str) -> str:
    found = AMMUNITION.search(stem_of(name).lower())
    return f"{found[1].title()}s" if found else ""


def _renamed(arms: list[Arm], purchase: Purchase) -> list[Arm]:
    """With the player's own name, which may be on a row that only holds this one."""
    holder = purchase.holder
    wraps = holder and len(holder.children) == 1 and not holder.profiles
    own = purchase.row.own_name or (holder.own_name if holder and wraps else "")
    if purchase.is_unit or not own:
        return arms
    names = [own] if len(arms) == 1 else [f"{own}: {arm.weapon.name}" for arm in arms]
    return [
        arm._replace(weapon=replace(arm.weapon, name=printable(name, LONGEST_NAME)))
        for arm, name in zip(arms, names, strict=True)
    ]
