"""The formula's price of a unit: its models' list price, or what it is worth if that is more.

A list price suits ordinary models, and can be gamed by extremes. So worth is measured, by the
dice's own chances, against two kinds of enemy, and the higher figure counts.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean

from msgspec.structs import replace

from engine.battle.army.gear import model_points
from engine.battle.attack_profile import (
    AttackProfile,
    attack_profile,
    attacks_with,
    blows_of,
    guns_of,
)
from engine.battle.damage.blockade import BlockadeUnderAttack
from engine.battle.damage.hits import Hit, with_stealth
from engine.battle.damage.wounds import Troops
from engine.battle.melee.strikes import to_strike
from engine.battle.party import most_common
from engine.core.dice import chance_of
from engine.core.geometry import Point, Rect
from engine.core.profiles import MOST_STRENGTH, MOST_WEAPONS, Profile, Weapon, WeaponKind
from engine.core.special_rules import (
    CHARACTER,
    COUNTER_ATTACK,
    ETERNAL,
    FEEL_NO_PAIN,
    FLIES,
    FURIOUS,
    GUNS,
    HAMMER,
    HATRED,
    HEALER,
    HULL,
    RAGE,
    SCORING,
    STEALTH,
    TANK,
    unit_rules,
)
from engine.core.table import Blockade
from engine.core.units import Model, Unit
from engine.core.weapon_rules import (
    BARRAGE,
    BLAST,
    FLAME,
    LARGE_BLAST,
    MELTA,
    NEVER,
    TWIN,
    WEAPON_RULES,
    weapon_rules,
)

FAR_DEARER = 2.25  # times its claim, for an army to be flagged; real rosters reach 2
OVER_WORTH = 1.125  # as much as the keenest of the bundled armies pays
LEAST = 25  # for any unit, since each takes up an enemy's whole attack
COVERS = (None, 4)  # half of all shots are at a target in cover
ONE_USE = 0.2
FEEBLE = 3  # a WS or a Strength below this saves nothing, since a gunner does not miss it
FOR_AN_EXTREME = 0.1  # of a model's worth
# Rules that multiply one another: those that sharpen a weapon, and those that keep a model alive.
EDGES = {rule for rule in WEAPON_RULES.values() if rule.price > 1 or rule is TWIN} - {
    BARRAGE,
    BLAST,
    FLAME,
    LARGE_BLAST,
}
WARDS = (FEEL_NO_PAIN, HEALER, STEALTH, ETERNAL)
LEAST_RISK = 0.002  # from a hit, however little can harm the model


def _target(t: int, save: int, w: int = 1, invulnerable: int | None = None) -> Profile:
    return Profile(
        name="", figure="trooper", base=1, move=6, t=t, w=w, save=save, invulnerable=invulnerable
    )


def _weapon(s: int, ap: int | None, *traits: str, kind: WeaponKind = "assault") -> AttackProfile:
    return attack_profile(Weapon(name="", kind=kind, s=s, ap=ap, traits=traits))


@dataclass(frozen=True, eq=False)
class Opposition:
    """A kind of enemy army, and what it is worth to harm it and to bear its hits."""

    targets: dict[Profile | int, float]  # with the points of each; a number is a vehicle's armour
    threats: dict[AttackProfile, float]  # with each one's share of the hits that a model takes
    in_a_fight: float  # the share of its turns in which a model that walks gets to strike
    for_harm: float
    for_a_hit_borne: float


# Each is as dear as it can be while no unit of a bundled army is worth more than its list price.
ALL_ARMS = Opposition(
    targets={
        _target(3, 5): 9,
        _target(4, 6): 9,
        _target(4, 3): 17,
        _target(5, 2, w=2, invulnerable=5): 45,
        _target(6, 3, w=5): 150,
        12: 100,
    },
    threats={
        _weapon(4, 5): 0.45,
        _weapon(4, None, kind="melee"): 0.25,
        _weapon(6, 4): 0.14,
        _weapon(8, 2, kind="melee"): 0.07,
        _weapon(9, 2): 0.06,
        _weapon(8, 1, MELTA.word): 0.03,
    },
    in_a_fight=0.3,
    for_harm=2.85,
    for_a_hit_borne=1.8,
)
INFANTRY = Opposition(
    targets={_target(3, 4): 13, _target(4, 3): 18, _target(4, 6, w=2): 12, _target(5, 4, w=2): 28},
    threats={
        _weapon(4, 5): 0.4,
        _weapon(4, None, kind="melee"): 0.35,
        _weapon(5, 4): 0.2,
        _weapon(8, 2): 0.05,
    },
    in_a_fight=0.6,
    for_harm=1.6,
    for_a_hit_borne=2,
)


def army_points(units: Sequence[Unit]) -> int:
    """An ordinary army has leaders and transports, which cost more than they are worth alone.

    One that buys nothing but bargains pays as much over its worth all the same.
    """
    return max(sum(map(unit_points, units)), round(OVER_WORTH * sum(map(worth, units))))


def unit_points(unit: Unit) -> int:
    listed = sum(model_points(model.profile, unit.traits) for model in unit.models)
    return round(max(listed, worth(unit))) + unit.capacity


def worth(unit: Unit) -> float:
    profiles = Counter(model.profile for model in unit.models)
    toughness = most_common(model.profile.t for model in unit.models)
    healing = min(profile.number_of(HEALER) or NEVER for profile in profiles)

    def against(enemy: Opposition, profile: Profile) -> float:
        # Only guns that can harm a vehicle are turned on it.
        firing = ALL_ARMS if profile.armour else enemy
        lasting = firing.for_a_hit_borne * hits_borne(profile, toughness, healing, firing)
        plain = enemy.for_harm * harm(profile, enemy) + lasting
        return plain * (1 + _speed(unit, profile) / 2) * (1 + FOR_AN_EXTREME * extremes(profile))

    points = max(
        sum(number * against(enemy, profile) for profile, number in profiles.items())
        for enemy in (ALL_ARMS, INFANTRY)
    )
    speed = max(_speed(unit, profile) for profile in profiles)
    if unit.has(CHARACTER):  # it heals whatever unit it joins
        points += 150 * (1 / (1 - chance_of(healing)) - 1)
    if unit.has(SCORING) or unit.capacity:  # speed wins a race, however weak the runner
        points += 150 * speed**2
    return max(points, LEAST)


def extremes(profile: Profile) -> float:
    """By how many steps it is beyond the ordinary, where averages tell least of what it can do."""

    def past(value: float, ordinary: float) -> float:
        return max(value - ordinary, 0)

    attacks = max(attacks_with(blow, profile) for blow in blows_of(profile))
    gun = max((g.s for g in guns_of(profile) if g.kind != "heavy" and g.range > 12), default=0)
    punch = past(profile.s, 5) + past(attacks, 3) + past(profile.move, 6) / 3
    if profile.armour:  # a walker's front is all that blows meet
        body = 2 * past(max(profile.armour), 14 if profile.figure == "tank" else 12)
    else:
        body = (3 * past(profile.t, 4) + past(gun, 5)) / profile.w**2
    wards = sum(rule.potency(n) for rule, n in unit_rules(profile.traits).items() if rule in WARDS)
    weapons = (
        sum(rule.potency(n) for rule, n in weapon_rules(weapon.traits).items() if rule in EDGES)
        + past(math.log2(weapon.shots), 1)
        for weapon in profile.weapons
    )
    return (
        (punch / profile.w if profile.figure != "tank" else 0)
        + past(5, profile.invulnerable or NEVER)
        + body
        + past(wards + max(weapons, default=0), 1)
    )


def _speed(unit: Unit, profile: Profile) -> float:
    """0 at the usual pace, and 1 for 12" more."""
    return max(profile.move - (12 if unit.has(TANK) else 6), 0) / 12 + unit.has(FLIES) / 2


class _Dummy(Troops):
    """One model on no table, in a unit of some Toughness and with some healer."""

    def __init__(
        self, profile: Profile, toughness: int, healing: int, cover: int | None, *, shot: bool
    ) -> None:
        self.order = [Model(0, 0, profile, profile.w)]
        self.toughness, self.cover, self._healing, self._shot = toughness, cover, healing, shot


def share_lost(attack: AttackProfile, target: Profile, toughness: int, healing: int) -> float:
    """How much of a model one hit takes, on average."""
    shot, hit = attack.kind != "melee", Hit(Point(0, 0))
    covers = COVERS if shot else [None]
    dummies = (_Dummy(target, toughness, healing, cover, shot=shot) for cover in covers)
    return fmean(dummy.worth(attack, hit) for dummy in dummies) / target.w


def share_wrecked(
    attack: AttackProfile, armour: int, cover: int | None = None
) -> tuple[float, float]:
    """How much of a vehicle one hit takes by the damage table, and the chance that it gets in."""
    hull = BlockadeUnderAttack(Blockade(area=Rect(0, 0, 0, 0), armour=armour, side="east"))
    hull.cover = cover
    hits = [hull.damage_chances(attack, Hit(Point(0, 0), close)) for close in (False, True)]
    cases = [(total, chance / 2) for totals in hits for total, chance in totals.items()]
    wrecks = sum(
        chance * (1 if total >= 5 else 0.3 if total >= 3 else 0) for total, chance in cases
    )
    return wrecks, sum(chance for _, chance in cases)


@lru_cache(maxsize=4096)
def _harm_of_a_hit(attack: AttackProfile, enemy: Opposition) -> tuple[float, ...]:
    return tuple(
        points * share_wrecked(attack, target)[0]
        if isinstance(target, int)
        else points * share_lost(attack, target, target.t, NEVER)
        for target, points in enemy.targets.items()
    )


@lru_cache(maxsize=4096)
def harm(profile: Profile, enemy: Opposition) -> float:
    """The points that it destroys in a turn. It counts for most against what it is best at."""
    tank = profile.figure == "tank"
    at_once = MOST_WEAPONS if tank else profile.number_of(GUNS) or 1
    guns = [(_harm_of_a_hit(gun, enemy), _gun_hits(gun, profile), gun) for gun in guns_of(profile)]
    blows = [] if tank else list(_blows(profile, enemy))
    harms = []
    for n in range(len(enemy.targets)):
        modes: dict[str | int, float] = {}
        for place, (each, hits, gun) in enumerate(guns):
            modes[gun.group or place] = max(modes.get(gun.group or place, 0), each[n] * hits)
        shots = sum(sorted(modes.values(), reverse=True)[:at_once])
        harms.append(shots + max((each[n] * hits for each, hits in blows), default=0))
    return math.sqrt(fmean(each**2 for each in harms))


def _gun_hits(gun: AttackProfile, bearer: Profile) -> float:
    """In an average turn, counting those in which it has nothing in range."""
    shots = {"rapid": 1.4, "pistol": 1}.get(gun.kind, gun.shots)
    if gun.template:
        hits = shots * (3 if gun.flame else gun.blast**2 * (0.4 + bearer.bs / 15))
    else:
        throw = gun.to_hit(bearer.bs)
        hits = shots * throw.mean_among(gun.shots) / gun.shots * bool(bearer.bs)
    reach = (gun.reach(moved=False) or 0) + (0 if gun.kind == "heavy" else bearer.move)
    in_range = min(reach + 6, 84) / 48 * (1.37 if gun.needs_no_line else 1)
    return hits * in_range * (ONE_USE if gun.fires_once else 1)


def _blows(bearer: Profile, enemy: Opposition) -> Iterator[tuple[tuple[float, ...], float]]:
    """For each melee weapon: the harm of a hit, and its hits in an average turn."""
    bonus = ((bearer.number_of(RAGE) or 1) + bearer.has(COUNTER_ATTACK)) / 2 + bearer.has(
        HAMMER
    ) / 2
    strength = min(max(bearer.s, FEEBLE) + (bearer.number_of(FURIOUS) + 1) // 2, MOST_STRENGTH)
    once = chance_of(to_strike(max(bearer.ws, FEEBLE), 4))
    hits = once * (1 + (1 - once) * bearer.has(HATRED) / 2)
    for blow in blows_of(replace(bearer, s=strength)):
        attacks = ONE_USE if blow.grenade else attacks_with(blow, bearer) + bonus
        in_time = 0.8 + min(max(blow.initiative(bearer), 0), 6) / 15
        often = enemy.in_a_fight * (bearer.move + 18) / 24
        yield _harm_of_a_hit(blow, enemy), attacks * hits * in_time * often


@lru_cache(maxsize=4096)
def hits_borne(profile: Profile, toughness: int, healing: int, enemy: Opposition) -> float:
    """How many of the enemy's hits it takes to destroy it, in a unit of this Toughness."""

    def risk(attack: AttackProfile) -> float:
        if not profile.armour:
            return share_lost(attack, profile, toughness, healing)
        front, side, rear = profile.armour
        if attack.kind == "melee":
            cases = [share_wrecked(attack, rear if profile.figure == "tank" else front)]
        else:
            covers = (with_stealth(cover, profile) for cover in COVERS)
            cases = [share_wrecked(attack, a, c) for c in covers for a in (front, front, side)]
        bears = profile.number_of(HULL) or math.inf
        return fmean(max(wrecks, through / bears) for wrecks, through in cases)

    return 1 / max(
        sum(risk(attack) * share for attack, share in enemy.threats.items()), LEAST_RISK / profile.w
    )
