"""How a target's condition changes, hit by hit, and with what chance."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, reduce
from typing import NamedTuple

from engine.battle.attack_profile import AttackProfile
from engine.battle.damage.armour import damage_for
from engine.battle.damage.blockade import blockade_damage
from engine.battle.damage.harm import Victim
from engine.battle.damage.hits import Hit
from engine.battle.damage.vehicles import Vehicles
from engine.battle.damage.wounds import Troops
from engine.core.odds import Chances, added, binomial, gathered
from engine.core.special_rules import HULL
from engine.core.weapon_rules import NEVER


class Toll(NamedTuple):
    dead: int = 0  # the first so many of the casualty order
    hurt: int = 0  # the wounds, or the weapons, that the next one has lost
    halted: bool = False  # the next one has been made immobile
    wounds: int = 0  # lost in all; for armour, 1 once any hit has got through
    hits: int = 0  # that have got through to the next one, if it has the rule `hull`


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


def after_volley(
    spread: Spread, victim: Victim, attack: AttackProfile, lots: Sequence[tuple[Hit, Chances]]
) -> Spread:
    """All the hits of one weapon, each lot with the chances of how many there are."""
    mixed_troops = isinstance(victim, Troops) and len({m.profile for m in victim.order}) > 1
    if isinstance(victim, Troops) and mixed_troops and attack.rends_on != NEVER:
        return _rending_first(spread, victim, attack, reduce(added, (n for _, n in lots)))
    for hit, how_many in lots:
        spread = after_hits(spread, victim, attack, hit, how_many)
    return spread


def after_hits(
    spread: Spread, victim: Victim, attack: AttackProfile, hit: Hit, how_many: Chances
) -> Spread:
    if isinstance(victim, Troops):
        return after_wounds(spread, victim, attack, victim.wound_chances(attack), how_many)
    totals = victim.damage_chances(attack, hit)
    return _repeated(spread, lambda toll: _after_damage(toll, victim, totals), how_many)


def after_wounds(
    spread: Spread,
    victim: Troops,
    attack: AttackProfile,
    wounding: tuple[float, float],
    how_many: Chances,
) -> Spread:
    """Hits that each wound with these chances, as `Troops.wound_chances` gives them."""

    def after_one(toll: Toll) -> Spread:
        if toll.dead == len(victim.order):
            return {toll: 1}
        model = victim.order[toll.dead]
        left = model.wounds - toll.hurt
        return {
            Toll(
                toll.dead + (lost == left),
                (toll.hurt + lost) * (lost < left),
                wounds=toll.wounds + lost,
            ): chance
            for lost, chance in enumerate(
                victim.loss_chances(attack, model.profile, left, wounding)
            )
        }

    return _repeated(spread, cache(after_one), how_many)


def _repeated(spread: Spread, step: Callable[[Toll], Spread], how_many: Chances) -> Spread:
    parts = [(how_many[0], spread)]
    for weight in how_many[1:]:
        spread = mixed((chance, step(toll)) for toll, chance in spread.items())
        parts.append((weight, spread))
    return mixed(parts)


def _rending_first(spread: Spread, victim: Troops, attack: AttackProfile, hits: Chances) -> Spread:
    """Where models differ, it matters that the wounds which rend are taken before the others."""
    rends = attack.to_wound(victim.toughness).chance_from(attack.rends_on)
    ordinary, piercing = victim.wound_chances(attack)
    otherwise = (ordinary / (1 - rends), max(piercing - rends, 0) / (1 - rends))
    rent = [spread]  # after each number of rending wounds
    for _ in hits[1:]:
        rent.append(after_wounds(rent[-1], victim, attack, (0, 1), (0, 1)))
    splits = [binomial(total, rends) for total in range(len(hits))]
    result: Spread = {}
    # The cases with most other hits go in first, and so pass through most steps.
    for others in reversed(range(len(hits))):
        cases = (
            (hits[n + others] * splits[n + others][n], rent[n]) for n in range(len(hits) - others)
        )
        result = mixed([(1, after_wounds(result, victim, attack, otherwise, (0, 1))), *cases])
    return result


def _after_damage(toll: Toll, victim: Victim, totals: dict[int, float]) -> Spread:
    if toll.dead == (len(victim.order) if isinstance(victim, Vehicles) else 1):
        return {toll: 1}
    results = ((chance, {_damaged(toll, victim, total): 1.0}) for total, chance in totals.items())
    return mixed([(1 - sum(totals.values()), {toll: 1}), *results])


def _damaged(toll: Toll, victim: Victim, total: int) -> Toll:
    hits = 0
    if isinstance(victim, Vehicles):
        model = victim.order[toll.dead]
        hull, armed = victim.party.status.hull(model.number), model.profile.weapon_count > toll.hurt
        damage = damage_for(total, immobile=toll.halted or hull.immobile, armed=armed)
        if bears := model.profile.number_of(HULL):
            hits = toll.hits + 1
            damage = "wrecked" if hull.hits + hits >= bears else damage
    else:
        damage = blockade_damage(total)
    if damage in ("wrecked", "explodes"):
        return Toll(toll.dead + 1, wounds=1)
    hurt = toll.hurt + (damage == "weapon destroyed")
    return Toll(toll.dead, hurt, toll.halted or damage == "immobile", wounds=1, hits=hits)
