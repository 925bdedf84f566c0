"""How a target's condition changes, hit by hit, and with what chance."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from engine.battle.attack_profile import AttackProfile
from engine.battle.damage.armour import damage_for
from engine.battle.damage.blockade import blockade_damage
from engine.battle.damage.harm import Victim
from engine.battle.damage.hits import Hit
from engine.battle.damage.vehicles import Vehicles
from engine.battle.damage.wounds import Troops
from engine.core.dice import chance_of
from engine.core.odds import Chances, gathered


class Toll(NamedTuple):
    dead: int = 0  # the first so many of the casualty order
    hurt: int = 0  # the wounds, or the weapons, that the next one has lost
    halted: bool = False  # the next one has been made immobile
    wounds: int = 0  # lost in all; for armour, 1 once any hit has got through


Spread = dict[Toll, float]


def untouched() -> Spread:
    return {Toll(): 1}


def mixed(parts: Iterable[tuple[float, Spread]]) -> Spread:
    spread: Spread = defaultdict(float)
    for weight, part in parts:
        for toll, chance in part.items() if weight else ():
            spread[toll] += weight * chance
    return spread


def deaths(spread: Spread) -> Chances:
    return gathered((toll.dead, chance) for toll, chance in spread.items())


def wounds(spread: Spread) -> Chances:
    return gathered((toll.wounds, chance) for toll, chance in spread.items())


def after_hits(
    spread: Spread, victim: Victim, attack: AttackProfile, hit: Hit, how_many: Chances
) -> Spread:
    parts = [(how_many[0], spread)]
    for weight in how_many[1:]:
        spread = mixed((p, _after_a_hit(toll, victim, attack, hit)) for toll, p in spread.items())
        parts.append((weight, spread))
    return mixed(parts)


def _after_a_hit(toll: Toll, victim: Victim, attack: AttackProfile, hit: Hit) -> Spread:
    if toll.dead == (len(victim.order) if isinstance(victim, Troops | Vehicles) else 1):
        return {toll: 1}
    if isinstance(victim, Troops):
        model = victim.order[toll.dead]
        unsaved = 1 - chance_of(attack.to_save(model.profile, victim.cover))
        harms = attack.to_wound(victim.toughness).chance * unsaved
        left = model.wounds - toll.hurt
        if left == 1 or attack.kills_outright(model.profile):
            return {toll: 1 - harms, Toll(toll.dead + 1, wounds=toll.wounds + left): harms}
        return {toll: 1 - harms, toll._replace(hurt=toll.hurt + 1, wounds=toll.wounds + 1): harms}
    totals = victim.damage_chances(attack, hit)
    results = ((chance, {_damaged(toll, victim, total): 1.0}) for total, chance in totals.items())
    return mixed([(1 - sum(totals.values()), {toll: 1}), *results])


def _damaged(toll: Toll, victim: Victim, total: int) -> Toll:
    if isinstance(victim, Vehicles):
        model = victim.order[toll.dead]
        immobile = toll.halted or victim.party.status.hull(model.number).immobile
        damage = damage_for(total, immobile=immobile, armed=len(model.profile.weapons) > toll.hurt)
    else:
        damage = blockade_damage(total)
    if damage in ("wrecked", "explodes"):
        return Toll(toll.dead + 1, wounds=1)
    hurt = toll.hurt + (damage == "weapon destroyed")
    return Toll(toll.dead, hurt, toll.halted or damage == "immobile", wounds=1)
