"""The kinds of weapon: how far and how often they fire, and how hard they strike."""

from msgspec.structs import replace

from engine.core.geometry import within
from engine.core.profiles import MOST_STRENGTH, Profile, Weapon

RAPID_RANGE = 12
FLAME_LENGTH = 8
FLAME_WIDTH = 3


def blast_radius(weapon: Weapon) -> float:
    return 2.5 if "large-blast" in weapon.traits else 1.5 if "blast" in weapon.traits else 0


def to_hit(ballistic_skill: int) -> int:
    return max(7 - ballistic_skill, 2)


def range_of(weapon: Weapon, *, moved: bool) -> float | None:
    """How far it fires this turn, if it can."""
    if weapon.kind == "melee" or (moved and weapon.kind == "heavy"):
        return None
    reach = FLAME_LENGTH if "flame" in weapon.traits else weapon.range
    return min(reach, RAPID_RANGE) if moved and weapon.kind == "rapid" else reach


def shots_at(weapon: Weapon, gap: float) -> int:
    if weapon.kind == "rapid":
        return 2 if within(gap, RAPID_RANGE) else 1
    return 1 if weapon.kind == "pistol" else weapon.shots


def wielded(weapon: Weapon, profile: Profile) -> Weapon:
    """A melee weapon with the Strength that it has in this model's hands."""
    if "fist" in weapon.traits:
        return replace(weapon, s=min(2 * profile.s, MOST_STRENGTH))
    return replace(weapon, s=weapon.s or profile.s)


def melee_weapons(profile: Profile) -> list[Weapon]:
    carried = [weapon for weapon in profile.weapons if weapon.kind == "melee"]
    return [wielded(each, profile) for each in carried or [Weapon(name="Blows", kind="melee")]]


def strongest(profile: Profile) -> Weapon:
    """By Strength, then by AP, then the one listed first."""

    def rank(weapon: Weapon) -> tuple[int, int]:
        strength = wielded(weapon, profile).s if weapon.kind == "melee" else weapon.s
        return strength, -(weapon.ap or 7)

    return max(profile.weapons, key=rank)
