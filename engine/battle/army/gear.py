"""A model's list price, which ranks a unit's models by their gear.

It sets the order of casualties, so it does not change. An unfair price is mended in `points`.
"""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from engine.battle.attack_profile import AttackProfile, Throw, attacks_with, blows_of, guns_of
from engine.core.profiles import MOST_WEAPONS, Profile
from engine.core.special_rules import FEARLESS, GUNS, HULL, TANK, Trait, unit_rules
from engine.core.weapon_rules import weapon_rules

SPARE = 1 / 4  # of its price, for a weapon that is seldom used
BRITTLE = 0.5  # of its price, off a vehicle that one hit wrecks


def ranked_by_gear(kinds: Sequence[Profile], traits: Sequence[Trait]) -> list[Profile]:
    """The dearer a kind of model, the better its gear, and the later it falls."""
    prices = [model_points(kind, traits) for kind in kinds]
    ranks = sorted(set(prices))
    return [replace(k, gear=ranks.index(price)) for k, price in zip(kinds, prices, strict=True)]


def model_points(profile: Profile, traits: Sequence[Trait]) -> float:
    rules = unit_rules((*traits, *profile.traits))
    firepower = _firepower(profile, MOST_WEAPONS if TANK in rules else rules.get(GUNS, 1))
    for_rules = sum(rule.price * rule.potency(number) for rule, number in rules.items())
    if HULL in rules:
        for_rules -= BRITTLE / rules[HULL] ** 2
    if TANK in rules and GUNS in rules:
        for_rules += 0.05 * (min(rules[GUNS], profile.weapon_count) - 1)
    if TANK in rules:
        return (_body(profile) + firepower) * (1 + for_rules)
    nerve = 3 if FEARLESS in rules or profile.armour else max(profile.ld - 5, 0) / 2
    speed = 1 + (profile.move - 6) / 36 + for_rules
    return (_body(profile) + _blows(profile) + firepower + nerve) * speed


def _firepower(profile: Profile, at_once: int) -> float:
    """A gun comes cheap if it is past those fired at once, a lesser mode, or of one use."""
    fired: dict[str | int, float] = {}
    spare = 0.0
    priced = sorted(((_gun(gun, profile), gun) for gun in guns_of(profile)), key=lambda g: -g[0])
    for place, (price, gun) in enumerate(priced):
        if gun.fires_once or gun.group in fired or len(fired) == at_once:
            spare += price
        else:
            fired[gun.group or place] = price
    return sum(fired.values()) + spare * SPARE


def _body(profile: Profile) -> float:
    if profile.armour:
        return max(sum(profile.armour) - 24, 0) ** 2 * 2 / 3
    saves = 7 - (profile.save or 7) + 2 * (7 - (profile.invulnerable or 7))
    return profile.w * profile.t * (profile.t + 2 * saves) / 6


def _blows(profile: Profile) -> float:
    def price(blow: AttackProfile) -> float:
        skill = profile.ws + max(blow.initiative(profile), 0)
        edge = 2 if blow.no_armour_save else 1 + _pierce(blow) / 5
        attacks = SPARE if blow.grenade else attacks_with(blow, profile)
        return attacks * blow.s * skill * edge * _for_rules(blow) / 12

    blows = blows_of(profile)
    best = max(price(blow) for blow in blows if not blow.grenade)
    return best + max((price(blow) for blow in blows if blow.grenade), default=0)


def _gun(gun: AttackProfile, profile: Profile) -> float:
    shots = {"rapid": 1.5, "pistol": 1}.get(gun.kind, gun.shots)
    to_hit = gun.to_hit(profile.bs)
    hits = 1 if gun.flame else Throw(to_hit.needs, to_hit.again * (not to_hit.only_one)).chance
    punch = gun.s * (gun.s + _pierce(gun)) * _for_rules(gun)
    reach = min(gun.reach(moved=False) or 0, 48)
    return shots * hits * punch * (reach + 24) / 240


def _pierce(attack: AttackProfile) -> int:
    return 7 - (attack.ap or 7)


def _for_rules(attack: AttackProfile) -> float:
    rules = weapon_rules(attack.traits).items()
    return math.prod(1 + (rule.price - 1) * rule.potency(number) for rule, number in rules)
