"""Who strikes whom in a fight, when, how often and with what."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from engine.battle.attack_profile import AUTOMATIC, AttackProfile, Throw, blows_of
from engine.battle.damage.harm import Victim
from engine.battle.damage.hits import Hit
from engine.battle.party import Foe, Party, discs_of, is_tank, most_common
from engine.battle.shooting.aiming import COMBAT_SPEED
from engine.core.geometry import within
from engine.core.units import Model


class Strike(NamedTuple):
    """One model's attacks."""

    model: Model
    party: Party
    foe: Foe
    attack: AttackProfile
    initiative: int
    attacks: int
    needs: int
    hit: Hit

    @property
    def to_hit(self) -> Throw:
        return self.attack.throw("hit", self.needs)


def to_strike(skill: int, against: int) -> int:
    return 3 if skill > against else 5 if against > 2 * skill else 4


def to_strike_foe(model: Model, foe: Foe) -> int:
    if not isinstance(foe, Party):
        return AUTOMATIC
    if not foe.tank:
        return to_strike(model.profile.ws, most_common(enemy.profile.ws for enemy in foe.models))
    drove = foe.status.drove
    return AUTOMATIC if not drove else 4 if within(drove, COMBAT_SPEED) else 6


def strike_of(model: Model, party: Party, foe: Foe, victim: Victim) -> Strike:
    hit = Hit(model.at, quarter="rear" if is_tank(foe) else "front")
    attack = max(blows_of(model.profile), key=lambda each: victim.worth(each, hit))
    initiative = attack.initiative(model.profile)
    attacks = model.profile.a + party.deeds.charged
    return Strike(model, party, foe, attack, initiative, attacks, to_strike_foe(model, foe), hit)


def strikes_of(
    party: Party,
    engaged: Sequence[tuple[Foe, Sequence[Model]]],
    victim: Callable[[Foe], Victim],
) -> Iterator[Strike]:
    """A model that is engaged with several enemies strikes the nearest, and a tank last of all."""
    if party.tank:
        return
    fighters = [(foe, {model.key for model in models}) for foe, models in engaged]
    for model in party.models:
        foes = [foe for foe, keys in fighters if model.key in keys]
        if foes and model.key not in party.deeds.shunters:
            ranks = [(is_tank(foe), discs_of(foe, model)[0].gap(model)) for foe in foes]
            foe = foes[ranks.index(min(ranks))]
            yield strike_of(model, party, foe, victim(foe))
