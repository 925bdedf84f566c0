"""The chances of a charge's fight, between those two units alone, and of a run-over."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from engine.battle import charging
from engine.battle.damage.armour import dice_totals
from engine.battle.damage.harm import Victim, victim_of
from engine.battle.damage.vehicles import Vehicles
from engine.battle.damage.wounds import Troops
from engine.battle.field import Field
from engine.battle.melee.strikes import Strike, strikes_of
from engine.battle.odds.chains import (
    Spread,
    Toll,
    after_hits,
    after_volley,
    deaths,
    mixed,
    untouched,
)
from engine.battle.odds.outlooks import arrived, objection, outlooks, percent, summary
from engine.battle.party import Foe, Party, is_tank, title_of
from engine.battle.vehicles import run_over
from engine.battle.vehicles.driving import Road
from engine.core.odds import Odds, Outlook, Tally, mean
from engine.core.refusals import Illegal
from engine.movement.charging import ChargeAttempt
from engine.movement.plan import Plan


def charge_odds(field: Field, party: Party, foe: Foe) -> Odds:
    if party.tank:
        raise Illegal(f"A tank cannot charge. Ask about “runover {party.id}” instead.")
    title = f"{party.title} charges {title_of(foe)}"
    notes = ["Other units, nerve and pursuit are left out."]

    def check() -> ChargeAttempt:
        return charging.check_charge(field, charging.check_charger(field, party.id), foe)

    everyone = False
    if not (refused := objection(check)):
        field = arrived(field.state, party, check().plan())
    elif foe in field.touching(party):
        notes.insert(0, "They are in contact already. These odds are for the fight at “end”.")
    else:
        field, everyone = arrived(field.state, party, None), True
        notes[:0] = [refused, "These odds suppose a charge in which every model is engaged."]
    party = field.parties[party.id]
    if isinstance(foe, Party) and foe.status.fleeing:
        certain = Outlook(Tally.KILLS, (0,) * len(foe.models) + (1,))
        return Odds(title, "A fleeing unit that is charged is lost", (certain,), tuple(notes[:-1]))

    them = victim_of(field.state, foe, party.models)
    fighters = party.models if everyone else charging.engaged_with(field.state, party, foe)
    ours = list(strikes_of(party, [(foe, fighters)], lambda _: them, all_touch=everyone))
    us, theirs = victim_of(field.state, party, getattr(foe, "models", [])), []
    if isinstance(foe, Party):
        fighters = foe.models if everyone else charging.engaged_with(field.state, foe, party)
        theirs = list(strikes_of(foe, [(party, fighters)], lambda _: us))
    dealt, taken = _exchange(ours, us, theirs, them)
    if is_tank(foe):
        return Odds(title, summary(them, dealt), outlooks(them, dealt), tuple(notes))
    losses = Outlook(Tally.LOSSES, deaths(taken))
    line = f"{mean(deaths(dealt)):.1f} kills and {losses.mean:.1f} losses on average"
    return Odds(title, line, (*outlooks(them, dealt), losses), tuple(notes))


def _exchange(
    ours: Sequence[Strike], us: Victim, theirs: Sequence[Strike], them: Victim
) -> tuple[Spread, Spread]:
    """Step by step down the Initiative order, over the joint toll of both units."""

    @cache
    def struck(by_us: bool, initiative: int, fallen: int, toll: Toll) -> Spread:
        strikes, own, victim = (ours, us, them) if by_us else (theirs, them, us)
        gone = {m.key for m in own.order[:fallen]} if isinstance(own, Troops | Vehicles) else set()
        step = [s for s in strikes if s.initiative == initiative and s.model.key not in gone]
        spread = {toll: 1.0}
        for attack in dict.fromkeys(strike.attack for strike in step):
            lots = [(strike.hit, strike.hit_chances) for strike in step if strike.attack == attack]
            spread = after_volley(spread, victim, attack, lots)
        return spread

    joint = {(Toll(), Toll()): 1.0}
    for initiative in sorted({strike.initiative for strike in (*ours, *theirs)}, reverse=True):
        before, joint = joint, defaultdict(float)
        for (dealt, taken), chance in before.items():
            for more, p in struck(True, initiative, taken.dead, dealt).items():
                for worse, q in struck(False, initiative, dealt.dead, taken).items():
                    joint[more, worse] += chance * p * q
    return (
        mixed((chance, {dealt: 1}) for (dealt, _), chance in joint.items()),
        mixed((chance, {taken: 1}) for (_, taken), chance in joint.items()),
    )


def run_over_odds(field: Field, tank: Party, foe: Foe) -> Odds:
    if not tank.tank:
        raise Illegal(f"Only a tank runs over. Unit {tank.id} can “charge” or “shunt”.")

    def drive() -> Plan | None:
        return run_over.drive_into(field, Road(field, run_over.check_tank(field, tank.id)), foe)

    refused = objection(drive)
    notes = [refused, "These odds suppose that it drives into contact."] if refused else []
    if not refused and (plan := drive()):
        tank = arrived(field.state, tank, plan).parties[tank.id]
    victim = victim_of(field.state, foe, tank.models)
    hits = dice_totals(run_over.dice_for_hits(foe))
    spread = after_hits(untouched(), victim, run_over.TRACKS, run_over.hit_by(tank, foe), hits)
    had = len(foe.models) if isinstance(foe, Party) else 1
    again = sum(p for dead, p in enumerate(deaths(spread)) if run_over.earns_another(dead, had))
    notes.append(f"The chance of earning another run-over is {percent(again)}. It is not counted.")
    title = f"{tank.title} runs over {title_of(foe)}"
    return Odds(title, summary(victim, spread), outlooks(victim, spread), tuple(notes))
