"""Who strikes whom in a fight, when, how often and with what."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from engine.battle.attack_profile import (
    AUTOMATIC,
    BARE_HANDS,
    LAST,
    AttackProfile,
    Throw,
    attack_profile,
    attacks_with,
    blows_of,
)
from engine.battle.damage.harm import Victim
from engine.battle.damage.hits import Hit
from engine.battle.party import Foe, Party, discs_of, is_tank, most_common
from engine.battle.shooting.aiming import COMBAT_SPEED
from engine.core.geometry import within
from engine.core.measuring import CONTACT
from engine.core.odds import Chances
from engine.core.profiles import MOST_STRENGTH, Weapon
from engine.core.special_rules import COUNTER_ATTACK, FURIOUS, HAMMER, HATRED, MONSTER, RAGE
from engine.core.units import Model
from engine.core.weapon_rules import EXTRA_ATTACK

FIRST = 11  # above every Initiative
IMPACT = Weapon(name=HAMMER.word.title(), kind="melee")


class Strike(NamedTuple):
    """One model's attacks."""

    model: Model
    party: Party
    foe: Foe
    attack: AttackProfile
    initiative: int
    attacks: int
    to_hit: Throw
    hit: Hit
    was_charged: bool = False
    words: tuple[str, ...] = ()  # of the special rules that added to its Attacks or Strength

    @property
    def hit_chances(self) -> Chances:
        return self.to_hit.passes_among(self.attacks)

    def afresh(self, model: Model, victim: Victim) -> "Strike":
        """When its moment comes. A walker may have lost its weapon to a quicker blow."""
        if self.initiative == FIRST:
            return self
        return _strike(model, self.party, self.foe, victim, self.was_charged, self.initiative)


def to_strike(skill: int, against: int) -> int:
    return 3 if skill > against else 5 if against > 2 * skill else 4


def to_strike_foe(model: Model, foe: Foe) -> int:
    if not isinstance(foe, Party):
        return AUTOMATIC
    if not foe.tank:
        return to_strike(model.profile.ws, most_common(enemy.profile.ws for enemy in foe.models))
    drove = foe.status.drove
    return AUTOMATIC if not drove else 4 if within(drove, COMBAT_SPEED) else 6


def _hit(model: Model, foe: Foe) -> Hit:
    return Hit(model.at, quarter="rear" if is_tank(foe) else "front")


def _strike(
    model: Model, party: Party, foe: Foe, victim: Victim, was_charged: bool, by: int = LAST
) -> Strike:
    """With the best of its weapons that are ready by that Initiative."""
    profile, hit, charged = model.profile, _hit(model, foe), party.deeds.charged
    counters = was_charged and profile.has(COUNTER_ATTACK)
    bonus = (profile.number_of(RAGE) or 1) * charged + counters
    fury = profile.number_of(FURIOUS) * charged
    hates = profile.has(HATRED) and (charged or was_charged or not party.status.fought)
    big = not isinstance(foe, Party) or foe.vehicle or foe.unit.has(MONSTER)
    needs, options = to_strike_foe(model, foe), []
    ready = [a for a in blows_of(profile) if a.initiative(profile) >= by and (big or not a.grenade)]
    for attack in ready or [attack_profile(BARE_HANDS, profile.s)]:
        words = {}
        if attack.grenade:
            attacks = 1
        else:
            attacks = attacks_with(attack, profile) + bonus
            attack = replace(attack, s=min(attack.s + fury, MOST_STRENGTH)) if fury else attack
            words = {
                EXTRA_ATTACK.word: attacks > profile.a + bonus,
                RAGE.word: charged and profile.has(RAGE),
                COUNTER_ATTACK.word: counters,
                FURIOUS.word: fury > 0,
            }
        to_hit = Throw(needs, HATRED.word) if hates else attack.throw("hit", needs)
        said = tuple(word for word, holds in words.items() if holds)
        when = attack.initiative(profile)
        options.append(
            Strike(model, party, foe, attack, when, attacks, to_hit, hit, was_charged, said)
        )
    if len(options) == 1:
        return options[0]
    return max(options, key=lambda s: s.to_hit.mean_among(s.attacks) * victim.worth(s.attack, hit))


def strikes_of(
    party: Party,
    engaged: Sequence[tuple[Foe, Sequence[Model]]],
    victim: Callable[[Foe], Victim],
    *,
    all_touch: bool = False,
) -> Iterator[Strike]:
    """A model that is engaged with several enemies strikes the nearest, and a tank last of all."""
    if party.tank:
        return
    fighters = [(foe, {model.key for model in models}) for foe, models in engaged]
    was_charged = any(isinstance(foe, Party) and foe.deeds.charged for foe, _ in engaged)
    for model in party.models:
        foes = [foe for foe, keys in fighters if model.key in keys]
        if not foes or model.key in party.deeds.shunters:
            continue
        if len(foes) > 1:
            foes.sort(key=lambda foe: (is_tank(foe), _gap(model, foe)))
        yield _strike(model, party, foes[0], victim(foes[0]), was_charged)
        if party.deeds.charged and model.profile.has(HAMMER):
            touched = (foe for foe in foes if all_touch or within(_gap(model, foe), CONTACT))
            if foe := next(touched, None):
                impact = attack_profile(IMPACT, model.profile.s)
                yield Strike(
                    model, party, foe, impact, FIRST, 1, Throw(AUTOMATIC), _hit(model, foe)
                )


def _gap(model: Model, foe: Foe) -> float:
    return discs_of(foe, model)[0].gap(model)
