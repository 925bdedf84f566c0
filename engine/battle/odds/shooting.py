"""The chances of shooting. A blast can drift only so many ways, and all are counted."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, reduce

from msgspec.structs import replace

from engine.battle.damage.armour import dice_totals
from engine.battle.damage.harm import Victim, victim_of
from engine.battle.damage.wounds import Troops
from engine.battle.field import Field
from engine.battle.nerve import can_be_pinned
from engine.battle.odds.chains import Lot, Volley, WoundChain, chain_of
from engine.battle.odds.outlooks import objection, outlooks, percent, roughly, summary, toll_of
from engine.battle.party import Foe, Party, discs_of, title_of
from engine.battle.shooting import aiming
from engine.battle.shooting.firing import OVERHEATING, firers_of
from engine.battle.shooting.named_weapons import gun_named
from engine.core.odds import Budget, Chances, Odds, Outlook, Tally, added
from engine.core.prose import count, listed
from engine.core.refusals import Illegal
from engine.core.sight import cover_save_words


def shooting_odds(field: Field, party: Party, foe: Foe, weapon: str, budget: Budget | None) -> Odds:
    named = weapon and gun_named(party, weapon)
    victim = victim_of(field.state, foe, party.models, shot=True)
    refused = objection(
        lambda: aiming.check_shot(field, *aiming.check_shooter(field, party.id, weapon), foe)
    )
    if refused:
        shots = list(_as_if_in_range(field, party, foe, victim, named))
        notes = [refused, "These odds suppose that every gun has range and a clear line."]
    else:
        _, armed = aiming.check_shooter(field, party.id, weapon)
        shots, notes = list(aiming.shots_of(field, party, armed, foe, victim)), []
    if not shots:
        raise Illegal(f"Unit {party.id} has no weapon that it can fire.")
    chain, volleys = chain_of(victim), aiming.by_weapon(shots)
    lots = [Lot(shot.attack, shot.hit, hits) for shot in shots for hits in shot.hit_chances(foe)]
    toll, samples = toll_of(chain, list(chain.volleys(lots)), budget)
    fired = (f"{sum(s.times for s in volley)} × {w.name}" for w, volley in volleys.items())
    notes.append(f"It fires {listed(fired)}.")
    if friends := sum(aiming.friends_hit(field, shot) for shot in shots):
        notes.append(f"As aimed, it also hits {count(friends, 'base')} of your own.")
    if any(shot.template for shot in shots):
        notes.append("Blasts and flames may hit other units too. Only the target is counted.")
    title = f"{party.title} shoots {title_of(foe)}"
    in_short = roughly(summary(victim, toll), samples)
    if victim.cover:
        ignoring = [gun for gun in volleys if gun.no_cover_save]
        names = dict.fromkeys("flames" if gun.flame else f"hits of {gun.name}" for gun in ignoring)
        but = f", which {listed(names)} ignore" if names else ""
        # A vehicle's cover already allows for its stealth.
        troops = foe.models if isinstance(foe, Party) and not foe.vehicle else ()
        notes.append(f"{title_of(foe)} is in cover: {cover_save_words(victim.cover, troops)}{but}.")
        in_short += " · in cover" * (len(ignoring) < len(volleys))
    if isinstance(foe, Party) and can_be_pinned(foe) and any(gun.pins for gun in volleys):
        fails = sum(dice_totals(2)[max(2, *(model.profile.ld for model in foe.models)) + 1 :])
        notes.append(
            f"If a pinning weapon harms it, the chance that it is pinned is {percent(fails)}."
        )
    results = outlooks(victim, toll)
    hot = [volley for gun, volley in volleys.items() if gun.overheats and not gun.template]
    if hot and not party.vehicle and (firers := firers_of(field.state, party.models)):
        burnt = Outlook(Tally.LOSSES, reduce(added, _burnt(firers, hot)))
        results += (burnt,)
        in_short += f" · {burnt.mean:.1f} lost to heat"
    return Odds(title, in_short, results, tuple(notes), samples)


def _burnt(firers: Troops, volleys: Iterable[Sequence[aiming.Shot]]) -> Iterator[Chances]:
    """How many of those who fire each hot weapon are killed by it."""
    chain_for = cache(lambda models: WoundChain(firers.only(models)))
    for volley in volleys:
        chain = chain_for(tuple(shot.model for shot in volley))
        ones = [
            Lot(s.attack, s.hit, s.attack.to_hit(s.model.profile.bs).ones_among(s.times))
            for s in volley
        ]
        yield toll_of(chain, [Volley(chain.effect(OVERHEATING, (1, 0)), ones)], None)[0].dead


def _as_if_in_range(
    field: Field, party: Party, foe: Foe, victim: Victim, named: str
) -> Iterator[aiming.Shot]:
    """A gun that is out of range is taken to the end of its range, straight toward the target."""
    for gunner in aiming.gunners(party, moved=False, named=named):
        model = gunner.model
        nearest, shots = discs_of(foe, model)[0], []
        for attack, reach in gunner.guns:
            closer = max(nearest.gap(model) - reach + 0.01, 0)
            there = replace(model, place=model.at.along(model.at.bearing_to(nearest.at), closer))
            shots.append(aiming.aimed(field, there, attack, discs_of(foe, there)[:1], foe))
        yield from aiming.chosen(field, gunner, shots, foe, victim)
