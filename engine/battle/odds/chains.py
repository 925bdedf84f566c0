"""The conditions that a target can be in, and where a hit leads from each, with what chance.

`exact` and `sampled` both follow these tables, so neither holds a rule.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial, reduce
from itertools import groupby
from typing import NamedTuple, TypeVar, get_args

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from engine.battle.attack_profile import AttackProfile
from engine.battle.damage.armour import WRECKING, Armoured, Damage, damage_for
from engine.battle.damage.harm import Victim
from engine.battle.damage.hits import Hit
from engine.battle.damage.vehicles import Vehicles
from engine.battle.damage.wounds import Exposure, Troops, loss_chances
from engine.core.odds import Chances
from engine.core.special_rules import HULL
from engine.core.weapon_rules import NEVER

Numbers = NDArray[np.intp]
Shares = NDArray[np.float64]
Thing = TypeVar("Thing")

TOTALS = (2, 3, 4, 5)  # on the damage table. One that is lower or higher is as good as the nearest
NEGLIGIBLE = 1e-15


@dataclass(frozen=True, eq=False)
class HitEffect:
    """Of one hit: a row for each thing that it may do, the first being nothing."""

    leads_to: Numbers  # a column for each condition
    chances: Shares  # a column for each kind of condition; they are few
    kinds: Numbers  # of each condition

    @cached_property
    def at_best(self) -> float:
        """The chance that it does anything to the kind that is most exposed to it."""
        return float(self.chances[1:].sum(0).max())


class Lot(NamedTuple):
    """Some hits of one weapon, from one model."""

    attack: AttackProfile
    hit: Hit
    how_many: Chances
    place: int = 0  # in a fight, that model's in its own unit's casualty order


class Volley(NamedTuple):
    """Hits that all have one effect, but for a share that `rends`, and is taken first."""

    effect: HitEffect
    lots: Sequence[Lot]
    rends: tuple[HitEffect, float] | None = None


class Toll(NamedTuple):
    dead: Chances
    wounds: Chances  # for armour, 1 once any hit has got through


class _Conditions:
    """They are numbered from 0, which is untouched, to the last, which is destroyed."""

    dead: Numbers  # in each: the first so many of the casualty order
    wounds: Numbers

    def __len__(self) -> int:
        return len(self.dead)

    def toll(self, spread: Shares) -> Toll:
        """From the chance of each condition, up to any after which none has a chance."""
        dead, wounds = self.dead[: len(spread)], self.wounds[: len(spread)]
        return Toll(chances_of(dead, spread), chances_of(wounds, spread))


class WoundChain(_Conditions):
    """A condition is the number of wounds that the unit has lost."""

    def __init__(self, troops: Troops) -> None:
        self._troops = troops
        left = [model.wounds for model in troops.order]
        self.dead = np.repeat(np.arange(len(left) + 1), [*left, 1])
        self.wounds = np.arange(len(self.dead))
        self._next_death = np.cumsum([*left, 0])[self.dead]
        self._kinds, of_models = _numbered((model.profile, model.wounds) for model in troops.order)
        self._kind = np.array([*of_models, 0])[self.dead]
        self.effect, self._exposures = cache(self._effect), cache(self._exposures_to)

    def volleys(self, lots: Sequence[Lot]) -> Iterator[Volley]:
        """Weapon by weapon. Where models differ, it matters which wounds are taken first."""
        for attack, own in _by_weapon(lots):
            ordinary, piercing = self._troops.wound_chances(attack)
            effect = partial(self.effect, _once_it_wounds(attack))
            if attack.rends_on == NEVER or len(self._kinds) == 1:
                yield Volley(effect((ordinary, piercing)), own)
                continue
            rends = attack.to_wound(self._troops.toughness).chance_from(attack.rends_on)
            otherwise = (ordinary / (1 - rends), max(piercing - rends, 0) / (1 - rends))
            yield Volley(effect(otherwise), own, (effect((0, 1)), rends))

    def _effect(self, attack: AttackProfile, wounding: tuple[float, float]) -> HitEffect:
        """Of a hit that wounds with these chances, as `Troops.wound_chances` gives them."""
        exposures, of_condition = self._exposures(attack)
        losses = [_losses(exposure, wounding) for exposure in exposures]
        table = np.zeros((2, max(each.shape[1] for each in losses), len(losses)))
        for kind, each in enumerate(losses):
            table[:, : each.shape[1], kind] = each
        lost, chances = table[0].astype(np.intp).take(of_condition, 1), table[1]
        return HitEffect(np.minimum(self.wounds + lost, self._next_death), chances, of_condition)

    def _exposures_to(self, attack: AttackProfile) -> tuple[list[Exposure], Numbers]:
        """The different ones, which are few, and which of them each condition has."""
        exposures, of_kinds = _numbered(self._troops.exposure(attack, *k) for k in self._kinds)
        return exposures, np.array(of_kinds)[self._kind]


@lru_cache(maxsize=4096)
def _losses(exposure: Exposure, wounding: tuple[float, float]) -> Shares:
    """A row of the wounds that a hit may take, from none, and a row of their chances."""
    chances = enumerate(loss_chances(exposure, wounding))
    return np.array([(lost, chance) for lost, chance in chances if chance or not lost]).T


def _numbered(things: Iterable[Thing]) -> tuple[list[Thing], list[int]]:
    """The different ones, and which of those each is."""
    numbers: dict[Thing, int] = {}
    which = [numbers.setdefault(thing, len(numbers)) for thing in things]
    return list(numbers), which


def _once_it_wounds(attack: AttackProfile) -> AttackProfile:
    """Without what no longer matters then, so that many weapons come to the same."""
    aimed = replace(attack, name="", traits=(), range=0, shots=1, extra_attacks=0)
    rolled = replace(aimed, rerolls=frozenset(), rerolls_one_miss=False, overheats=False)
    doubles = 0 if attack.instant else attack.s // 2  # Strength counts only to kill outright
    return replace(rolled, s=2 * doubles, rends_on=NEVER, breaches_on=NEVER, penetration_dice=1)


class DamageChain(_Conditions):
    """A condition is the number of wrecks, and what the next vehicle has suffered."""

    def __init__(self, armoured: Armoured) -> None:
        self._armoured = armoured
        hulls = [(0, True, 0)]  # the blockade
        if isinstance(armoured, Vehicles):
            hulls = []
            for model in armoured.order:
                hull, bears = (
                    armoured.party.status.hull(model.number),
                    model.profile.number_of(HULL),
                )
                left = bears and max(bears - hull.hits, 1)
                hulls.append((model.profile.weapon_count, hull.immobile, left))
        tables = [_damage_table(*hull) for hull in hulls] + [np.zeros((len(TOTALS), 1), np.intp)]
        sizes = [table.shape[1] for table in tables]
        self.dead = np.repeat(np.arange(len(sizes)), sizes)
        self.wounds = np.minimum(np.arange(len(self.dead)), 1)
        after = np.hstack(tables) + np.cumsum([0, *sizes])[self.dead]
        self._leads_to = np.vstack([np.arange(len(self.dead)), after])

    def volleys(self, lots: Sequence[Lot]) -> Iterator[Volley]:
        for _, own in _by_weapon(lots):
            for chances, alike in groupby(own, self._chances):
                effect = HitEffect(self._leads_to, np.array([chances]).T, np.zeros_like(self.dead))
                yield Volley(effect, list(alike))

    def _chances(self, lot: Lot) -> list[float]:
        chances = dict.fromkeys(TOTALS, 0.0)
        for total, chance in self._armoured.damage_chances(lot.attack, lot.hit).items():
            chances[min(max(total, TOTALS[0]), TOTALS[-1])] += chance
        return [max(1 - sum(chances.values()), 0), *chances.values()]


Chain = WoundChain | DamageChain


def chain_of(victim: Victim) -> Chain:
    return WoundChain(victim) if isinstance(victim, Troops) else DamageChain(victim)


@cache
def _damage_table(weapons: int, immobile: bool, bears: int) -> Numbers:
    """Where each total leads from each of one vehicle's conditions. Past the last is a wreck.

    It `bears` so many more hits, or with 0 any number; then only the first is counted.
    """
    hits, lost, halted = np.indices((bears or 2, weapons + 1, 2)).reshape(3, -1)
    names = np.array(get_args(Damage))
    rows = []
    for total in TOTALS:
        table = [
            [get_args(Damage).index(damage_for(total, immobile=i, armed=a)) for a in (False, True)]
            for i in (False, True)
        ]
        damage = names[np.array(table)[halted | immobile, (lost < weapons).astype(np.intp)]]
        counted = hits + 1 if bears else 1
        after = (counted * (weapons + 1) + lost + (damage == "weapon destroyed")) * 2
        after += halted | (damage == "immobile")
        rows.append(np.where(np.isin(damage, WRECKING), len(hits), np.minimum(after, len(hits))))
    return np.array(rows)


def _by_weapon(lots: Iterable[Lot]) -> Iterable[tuple[AttackProfile, list[Lot]]]:
    weapons: dict[AttackProfile, list[Lot]] = {}
    for lot in lots:
        weapons.setdefault(lot.attack, []).append(lot)
    return weapons.items()


def hits_in(lots: Iterable[Lot]) -> Shares:
    """The chances of how many hits they come to."""
    total = reduce(np.convolve, (lot.how_many for lot in lots), np.ones(1))
    return total[: np.flatnonzero(total > NEGLIGIBLE)[-1] + 1]


def chances_of(numbers: Numbers, weights: Shares) -> Chances:
    """Add up the chances of the cases that come to each number."""
    totals = np.bincount(numbers, weights)
    return tuple(totals[: np.flatnonzero(totals)[-1] + 1].tolist())
