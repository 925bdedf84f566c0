"""A weapon with its special rules worked in: the one profile that dice, odds and prices read."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import asdict

from engine.core.dice import chance_of
from engine.core.geometry import within
from engine.core.odds import Chances, binomial, mean
from engine.core.profiles import MOST_STRENGTH, Profile, Weapon, WeaponKind
from engine.core.special_rules import ETERNAL
from engine.core.weapon_rules import MASTER, NEVER, Effects, Step, WeaponTrait, weapon_rules

FACES = range(1, 7)
RAPID_RANGE = 12
FLAME_LENGTH = 8
AUTOMATIC = 0  # what a roll needs that passes with no die
LANCED_ARMOUR = 12
LAST = -1  # below every Initiative
BARE_HANDS = Weapon(name="Blows", kind="melee")


class Throw(NamedTuple):
    """A die that needs a number, and the word of any rule that rolls it `again` if it fails."""

    needs: int
    again: str = ""
    only_one: bool = False  # of its bearer's failures is rolled again

    @property
    def chance(self) -> float:
        """If it is its bearer's only throw."""
        once = chance_of(self.needs)
        return 1 - (1 - once) ** 2 if self.again else once

    def chance_from(self, face: int) -> float:
        """That it passes with at least this on the die that counts."""
        failing = 1 - chance_of(self.needs) if self.again else 0
        return chance_of(max(face, self.needs)) * (1 + failing)

    def passes_among(self, times: int) -> Chances:
        if not self.only_one:
            return binomial(times, self.chance)
        once = chance_of(self.needs)
        *with_a_miss, all_pass = binomial(times, once)
        again = np.convolve(with_a_miss or [0], (1 - once, once))[: times + 1].tolist()
        return (*again[:-1], again[-1] + all_pass)

    def mean_among(self, times: int) -> float:
        return mean(self.passes_among(times)) if self.only_one else times * self.chance

    def ones_among(self, times: int) -> Chances:
        """The chances of how many of one bearer's throws end on a 1, which always fails."""
        once = chance_of(self.needs)
        if not self.only_one:
            return binomial(times, (1 - once) / 6 if self.again else 1 / 6)
        # The first failure is rolled again, so it and all that follow are plain dice.
        ones = np.zeros(times + 1)
        ones[0] = once**times
        for passes in range(times):
            rest = binomial(times - passes, 1 / 6)
            ones[: len(rest)] += np.multiply(rest, once**passes * (1 - once))
        return tuple(ones.tolist())


class AttackProfile(Effects, frozen=True, kw_only=True, cache_hash=True):
    name: str
    kind: WeaponKind
    range: float
    s: int  # in its bearer's hands
    ap: int | None
    shots: int
    least_range: float
    group: str
    traits: tuple[WeaponTrait, ...]

    def reach(self, *, moved: bool) -> float | None:
        """How far it fires this turn, if it can."""
        if self.kind == "melee" or (moved and self.kind == "heavy"):
            return None
        reach = FLAME_LENGTH if self.flame else self.range
        return min(reach, RAPID_RANGE) if moved and self.kind == "rapid" else reach

    def shots_at(self, gap: float) -> int:
        if self.kind == "rapid":
            return 2 if within(gap, RAPID_RANGE) else 1
        return 1 if self.kind == "pistol" else self.shots

    def initiative(self, bearer: Profile) -> int:
        return LAST if self.strikes_last else bearer.i

    def throw(self, step: Step, needs: int) -> Throw:
        if step in self.rerolls:
            rules = weapon_rules(self.traits).items()
            return Throw(needs, next(r.word for r, n in rules if step in r.effects_with(n).rerolls))
        if step == "hit" and self.rerolls_one_miss:
            return Throw(needs, MASTER.word, only_one=True)
        return Throw(needs)

    def to_hit(self, ballistic_skill: int) -> Throw:
        return self.throw("hit", max(7 - ballistic_skill, 2))

    def by_strength(self, toughness: int) -> int:
        """What it would need to wound with no special rule."""
        edge = self.s - toughness
        return NEVER if edge <= -4 else min(max(4 - edge, 2), 6)

    def to_wound(self, toughness: int) -> Throw:
        return self.throw("wound", min(self.by_strength(toughness), self.wounds_on, self.rends_on))

    @property
    def pierces_on(self) -> int:
        """The roll to wound that allows no armour save. AP 2 is as good as the best of those."""
        return min(self.rends_on, self.breaches_on)

    def cover_save(self, cover: int | None) -> int | None:
        return None if self.no_cover_save else cover

    def to_save(self, target: Profile, cover: int | None = None, *, pierces: bool = False) -> int:
        """The best of the armour save unless it is pierced, the invulnerable save, and cover."""
        armour = target.save or NEVER
        if (self.ap or NEVER) <= armour or self.no_armour_save or pierces:
            armour = NEVER
        return min(armour, target.invulnerable or NEVER, self.cover_save(cover) or NEVER)

    def overwhelms(self, target: Profile) -> bool:
        return self.instant or self.s >= 2 * target.t

    def kills_outright(self, target: Profile) -> bool:
        return self.overwhelms(target) and not target.has(ETERNAL)

    def meets(self, armour: int) -> int:
        return min(armour, LANCED_ARMOUR) if self.lance else armour

    def dice_to_penetrate(self, *, close: bool) -> int:
        return max(self.penetration_dice, self.close_penetration_dice if close else 1)


@lru_cache(maxsize=4096)
def attack_profile(weapon: Weapon, strength: int = 0) -> AttackProfile:
    """Work a weapon's rules in. One for melee needs its bearer's Strength."""
    effects = _effects_of(weapon.traits)
    doubled = min(2 * strength, MOST_STRENGTH)
    return AttackProfile(
        name=weapon.name,
        kind=weapon.kind,
        range=weapon.range,
        s=doubled if effects["doubles_strength"] else weapon.s or strength,
        ap=weapon.ap,
        shots=weapon.shots,
        least_range=weapon.least_range,
        group=weapon.group,
        traits=weapon.traits,
        **effects,
    )


@lru_cache(maxsize=1024)
def _effects_of(traits: tuple[WeaponTrait, ...]) -> Mapping[str, Any]:
    effects = asdict(Effects())
    for rule, number in weapon_rules(traits).items():
        for key, value in asdict(rule.effects_with(number)).items():
            if value != effects[key]:
                better = min if key.endswith("_on") else max
                combine = frozenset.union if isinstance(value, frozenset) else better
                effects[key] = combine(effects[key], value)
    return effects


def guns_of(bearer: Profile) -> list[AttackProfile]:
    return [attack_profile(weapon) for weapon in bearer.weapons if weapon.kind != "melee"]


def blows_of(bearer: Profile) -> list[AttackProfile]:
    """Its melee weapons, and its bare hands if it has none but grenades."""
    blows = [attack_profile(each, bearer.s) for each in bearer.weapons if each.kind == "melee"]
    unarmed = all(blow.grenade for blow in blows)
    return [attack_profile(BARE_HANDS, bearer.s)] * unarmed + blows


def attacks_with(blow: AttackProfile, bearer: Profile) -> int:
    """Before any for a charge. A pistol's `extra-attack` serves whatever is in the other hand."""
    return bearer.a + max(each.extra_attacks for each in (blow, *guns_of(bearer)))


def strongest(bearer: Profile) -> Weapon:
    """By Strength, then by AP, then the one listed first."""
    return max(bearer.weapons, key=lambda w: (attack_profile(w, bearer.s).s, -(w.ap or NEVER)))
