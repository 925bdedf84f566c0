"""The price of a model, which ranks a unit's models by their gear and costs the bundled armies."""

from collections.abc import Sequence

from engine.battle.weapons import blast_radius, melee_weapons, range_of, to_hit
from engine.core.dice import chance_of
from engine.core.profiles import Profile, Trait, Weapon


def model_points(profile: Profile, traits: Sequence[Trait]) -> float:
    guns = sorted((_gun(w, profile) for w in profile.weapons if w.kind != "melee"), reverse=True)
    # Only a tank fires more than one, so any other model's spare guns come cheap.
    firepower = sum(guns) if "tank" in traits else sum(guns[:1]) + sum(guns[1:]) / 4
    flight = 0.25 * ("flies" in traits)
    if "tank" in traits:
        return (_body(profile) + firepower) * (1 + flight)
    nerve = 3 if "fearless" in traits or profile.armour else max(profile.ld - 5, 0) / 2
    speed = 1 + (profile.move - 6) / 36 + flight
    return (_body(profile) + _blows(profile) + firepower + nerve) * speed


def _body(profile: Profile) -> float:
    if profile.armour:
        return max(sum(profile.armour) - 24, 0) ** 2 * 2 / 3
    saves = 7 - (profile.save or 7) + 2 * (7 - (profile.invulnerable or 7))
    return profile.w * profile.t * (profile.t + 2 * saves) / 6


def _blows(profile: Profile) -> float:
    def price(weapon: Weapon) -> float:
        skill = profile.ws + (0 if "fist" in weapon.traits else profile.i)
        pierces = 2 if weapon.traits else 1 + (7 - (weapon.ap or 7)) / 5
        return profile.a * weapon.s * skill * pierces / 12

    return max(map(price, melee_weapons(profile)))


def _gun(weapon: Weapon, profile: Profile) -> float:
    shots = {"rapid": 1.5, "pistol": 1}.get(weapon.kind, weapon.shots)
    accuracy = chance_of(to_hit(profile.bs))
    if "twin" in weapon.traits:
        accuracy = 1 - (1 - accuracy) ** 2
    if "flame" in weapon.traits:
        hits = 2.0
    else:
        hits = accuracy * {0: 1, 1.5: 2, 2.5: 4}[blast_radius(weapon)]
    punch = weapon.s * (weapon.s + 7 - (weapon.ap or 7)) * (1.5 if "melta" in weapon.traits else 1)
    reach = min(range_of(weapon, moved=False) or 0, 48)
    return shots * hits * punch * (reach + 24) / 240
