"""The chances of shooting. Blasts are exact too: they can drift only so many ways."""

from collections.abc import Iterator

from msgspec.structs import replace

from engine.battle.damage.harm import Victim, victim_of
from engine.battle.field import Field
from engine.battle.odds.chains import after_hits, untouched
from engine.battle.odds.outlooks import objection, outlooks, summary
from engine.battle.party import Foe, Party, discs_of, title_of
from engine.battle.shooting import aiming
from engine.core.odds import Odds
from engine.core.prose import count, listed
from engine.core.refusals import Illegal


def shooting_odds(field: Field, party: Party, foe: Foe) -> Odds:
    victim = victim_of(field.state, foe, party.models, shot=True)
    refused = objection(
        lambda: aiming.check_shot(field, *aiming.check_shooter(field, party.id), foe)
    )
    if refused:
        shots = list(_as_if_in_range(field, party, foe, victim))
        notes = [refused, "These odds suppose that every gun has range and a clear line."]
    else:
        _, armed = aiming.check_shooter(field, party.id)
        shots, notes = list(aiming.shots_of(field, party, armed, foe, victim)), []
    if not shots:
        raise Illegal(f"Unit {party.id} has no weapon that it can fire.")
    spread, volleys = untouched(), aiming.by_weapon(shots)
    for attack, volley in volleys.items():
        for shot in volley:
            hits = shot.hit_chances(foe)
            for _ in range(shot.times):
                spread = after_hits(spread, victim, attack, shot.hit, hits)
    fired = (f"{sum(s.times for s in volley)} × {w.name}" for w, volley in volleys.items())
    notes.append(f"It fires {listed(fired)}.")
    if friends := sum(aiming.friends_hit(field, shot) for shot in shots):
        notes.append(f"As aimed, it also hits {count(friends, 'base')} of your own.")
    if any(shot.template for shot in shots):
        notes.append("Blasts and flames may hit other units too. Only the target is counted.")
    title = f"{party.title} shoots {title_of(foe)}"
    in_short = summary(victim, spread)
    if victim.cover:
        ignoring = [gun for gun in volleys if gun.no_cover_save]
        names = dict.fromkeys("flames" if gun.flame else f"hits of {gun.name}" for gun in ignoring)
        but = f", which {listed(names)} ignore" if names else ""
        notes.append(f"{title_of(foe)} is in cover: a {victim.cover}+ save{but}.")
        in_short += " · in cover" * (len(ignoring) < len(volleys))
    return Odds(title, in_short, outlooks(victim, spread), tuple(notes))


def _as_if_in_range(field: Field, party: Party, foe: Foe, victim: Victim) -> Iterator[aiming.Shot]:
    """A gun that is out of range is taken to the end of its range, straight toward the target."""
    for gunner in aiming.gunners(party, moved=False):
        model = gunner.model
        nearest, shots = discs_of(foe, model)[0], []
        for attack, reach in gunner.guns:
            closer = max(nearest.gap(model) - reach + 0.01, 0)
            there = replace(model, place=model.at.along(model.at.bearing_to(nearest.at), closer))
            shots.append(aiming.aimed(field, there, attack, discs_of(foe, there)[:1], foe))
        yield from aiming.chosen(field, shots, foe, victim, every=party.tank)
