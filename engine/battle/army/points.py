"""The price of a model, which ranks a unit's models by their gear and costs the bundled armies."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from engine.battle.attack_profile import AttackProfile, blows_of, guns_of
from engine.core.profiles import Profile
from engine.core.special_rules import FEARLESS, TANK, Trait, unit_rules


def ranked_by_gear(kinds: Sequence[Profile], traits: Sequence[Trait]) -> list[Profile]:
    """The dearer a kind of model, the better its gear, and the later it falls."""
    prices = [model_points(kind, traits) for kind in kinds]
    ranks = sorted(set(prices))
    return [replace(k, gear=ranks.index(price)) for k, price in zip(kinds, prices, strict=True)]


def model_points(profile: Profile, traits: Sequence[Trait]) -> float:
    rules = unit_rules(dict.fromkeys(traits))
    guns = sorted((_gun(gun, profile) for gun in guns_of(profile)), reverse=True)
    # Only a tank fires more than one, so any other model's spare guns come cheap.
    firepower = sum(guns) if TANK in rules else sum(guns[:1]) + sum(guns[1:]) / 4
    for_rules = sum(rule.price for rule in rules)
    if TANK in rules:
        return (_body(profile) + firepower) * (1 + for_rules)
    nerve = 3 if FEARLESS in rules or profile.armour else max(profile.ld - 5, 0) / 2
    speed = 1 + (profile.move - 6) / 36 + for_rules
    return (_body(profile) + _blows(profile) + firepower + nerve) * speed


def _body(profile: Profile) -> float:
    if profile.armour:
        return max(sum(profile.armour) - 24, 0) ** 2 * 2 / 3
    saves = 7 - (profile.save or 7) + 2 * (7 - (profile.invulnerable or 7))
    return profile.w * profile.t * (profile.t + 2 * saves) / 6


def _blows(profile: Profile) -> float:
    def price(blow: AttackProfile) -> float:
        skill = profile.ws + max(blow.initiative(profile), 0)
        edge = 2 if blow.no_armour_save else 1 + _pierce(blow) / 5
        return profile.a * blow.s * skill * edge * _for_rules(blow) / 12

    return max(map(price, blows_of(profile)))


def _gun(gun: AttackProfile, profile: Profile) -> float:
    shots = {"rapid": 1.5, "pistol": 1}.get(gun.kind, gun.shots)
    hits = 1 if gun.flame else gun.to_hit(profile.bs).chance
    punch = gun.s * (gun.s + _pierce(gun)) * _for_rules(gun)
    reach = min(gun.reach(moved=False) or 0, 48)
    return shots * hits * punch * (reach + 24) / 240


def _pierce(attack: AttackProfile) -> int:
    return 7 - (attack.ap or 7)


def _for_rules(attack: AttackProfile) -> float:
    return math.prod(rule.price for rule in dict.fromkeys(attack.rules))
