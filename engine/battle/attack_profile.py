"""A weapon with its special rules worked in: the one profile that dice, odds and prices read."""

from functools import lru_cache
from typing import Any, NamedTuple

from msgspec.structs import asdict

from engine.core.dice import chance_of
from engine.core.geometry import within
from engine.core.profiles import MOST_STRENGTH, Profile, Weapon, WeaponKind
from engine.core.special_rules import Effects, Step, WeaponRule, weapon_rules

RAPID_RANGE = 12
FLAME_LENGTH = 8
AUTOMATIC, NEVER = 0, 7  # what a roll needs when no die is rolled for it
LAST = -1  # below every Initiative
BARE_HANDS = Weapon(name="Blows", kind="melee")


class Throw(NamedTuple):
    """A die that needs a number, and whether it is rolled `again` if it fails."""

    needs: int
    again: bool = False

    @property
    def chance(self) -> float:
        once = chance_of(self.needs)
        return 1 - (1 - once) ** 2 if self.again else once


class AttackProfile(Effects, frozen=True, kw_only=True, cache_hash=True):
    name: str
    kind: WeaponKind
    range: float
    s: int  # in its bearer's hands
    ap: int | None
    shots: int
    rules: tuple[WeaponRule, ...]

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
        return Throw(needs, again=step in self.rerolls)

    def to_hit(self, ballistic_skill: int) -> Throw:
        return self.throw("hit", max(7 - ballistic_skill, 2))

    def to_wound(self, toughness: int) -> Throw:
        edge = self.s - toughness
        return self.throw("wound", NEVER if edge <= -4 else min(max(4 - edge, 2), 6))

    def cover_save(self, cover: int | None) -> int | None:
        return None if self.no_cover_save else cover

    def to_save(self, target: Profile, cover: int | None = None) -> int:
        """The best of the armour save unless it is pierced, the invulnerable save, and cover."""
        armour = target.save or NEVER
        if (self.ap or NEVER) <= armour or self.no_armour_save:
            armour = NEVER
        return min(armour, target.invulnerable or NEVER, self.cover_save(cover) or NEVER)

    def kills_outright(self, target: Profile) -> bool:
        return self.s >= 2 * target.t

    def dice_to_penetrate(self, *, close: bool) -> int:
        return max(self.penetration_dice, self.close_penetration_dice if close else 1)


@lru_cache(maxsize=4096)
def attack_profile(weapon: Weapon, strength: int = 0) -> AttackProfile:
    """Work a weapon's rules in. One for melee needs its bearer's Strength."""
    rules = weapon_rules(weapon.traits)
    effects: dict[str, Any] = asdict(Effects())
    for rule in rules:
        for key, value in asdict(rule.effects).items():
            combine = frozenset.union if isinstance(value, frozenset) else max
            effects[key] = combine(effects[key], value)
    doubled = min(2 * strength, MOST_STRENGTH)
    return AttackProfile(
        name=weapon.name,
        kind=weapon.kind,
        range=weapon.range,
        s=doubled if effects["doubles_strength"] else weapon.s or strength,
        ap=weapon.ap,
        shots=weapon.shots,
        rules=tuple(rules),
        **effects,
    )


def guns_of(bearer: Profile) -> list[AttackProfile]:
    return [attack_profile(weapon) for weapon in bearer.weapons if weapon.kind != "melee"]


def blows_of(bearer: Profile) -> list[AttackProfile]:
    """Its melee weapons, or its bare hands."""
    carried = [weapon for weapon in bearer.weapons if weapon.kind == "melee"]
    return [attack_profile(weapon, bearer.s) for weapon in carried or [BARE_HANDS]]


def strongest(bearer: Profile) -> Weapon:
    """By Strength, then by AP, then the one listed first."""
    return max(bearer.weapons, key=lambda w: (attack_profile(w, bearer.s).s, -(w.ap or NEVER)))
