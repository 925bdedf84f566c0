"""The chances of a charge's fight, between those two units alone, and of a run-over."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial

from engine.battle import charging
from engine.battle.damage.armour import dice_totals
from engine.battle.damage.harm import Victim, victim_of
from engine.battle.damage.vehicles import Vehicles
from engine.battle.damage.wounds import Troops
from engine.battle.field import Field
from engine.battle.melee.strikes import Strike, strikes_of
from engine.battle.odds import exact
from engine.battle.odds.chains import Lot, chain_of
from engine.battle.odds.exact import Blows
from engine.battle.odds.outlooks import (
    arrived,
    exact_or_sampled,
    objection,
    outlooks,
    percent,
    roughly,
    summary,
    toll_of,
)
from engine.battle.odds.sampled import Trials
from engine.battle.party import Foe, Party, is_tank, title_of
from engine.battle.vehicles import run_over
from engine.battle.vehicles.driving import Road
from engine.core.odds import Budget, Odds, Outlook, Tally, mean
from engine.core.refusals import Illegal
from engine.movement.charging import ChargeAttempt
from engine.movement.plan import Plan


def charge_odds(field: Field, party: Party, foe: Foe, budget: Budget | None) -> Odds:
    if party.tank:
        raise Illegal(f"A tank cannot charge. Ask about “runover {party.id}” instead.")
    title = f"{party.title} charges {title_of(foe)}"
    notes = ["Other units, nerve and pursuit are left out."]

    @cache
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
    fight = (chain_of(them), chain_of(us), list(_steps(ours, us, theirs, them)))
    (dealt, taken), samples = exact_or_sampled(
        partial(exact.after_fight, *fight), lambda: Trials().after_fight(*fight), budget
    )
    results, line = outlooks(them, dealt), summary(them, dealt)
    if not is_tank(foe):
        results += (Outlook(Tally.LOSSES, taken.dead),)
        line = f"{mean(dealt.dead):.1f} kills and {mean(taken.dead):.1f} losses on average"
    return Odds(title, roughly(line, samples), results, tuple(notes), samples)


def _steps(
    ours: Sequence[Strike], us: Victim, theirs: Sequence[Strike], them: Victim
) -> Iterator[Blows]:
    """Down the Initiative order."""
    ours_at, theirs_at = _lots(ours, us), _lots(theirs, them)
    for initiative in sorted({*ours_at, *theirs_at}, reverse=True):
        yield Blows(ours_at[initiative], theirs_at[initiative])


def _lots(strikes: Sequence[Strike], own: Victim) -> defaultdict[int, list[Lot]]:
    """By Initiative."""
    order = own.order if isinstance(own, Troops | Vehicles) else []
    places, lots = {model.key: place for place, model in enumerate(order)}, defaultdict(list)
    for s in strikes:
        lots[s.initiative].append(Lot(s.attack, s.hit, s.hit_chances, places[s.model.key]))
    return lots


def run_over_odds(field: Field, tank: Party, foe: Foe, budget: Budget | None) -> Odds:
    if not tank.tank:
        raise Illegal(f"Only a tank runs over. Unit {tank.id} can “charge” or “shunt”.")

    @cache
    def drive() -> Plan | None:
        return run_over.drive_into(field, Road(field, run_over.check_tank(field, tank.id)), foe)

    refused = objection(drive)
    notes = [refused, "These odds suppose that it drives into contact."] if refused else []
    if not refused and (plan := drive()):
        tank = arrived(field.state, tank, plan).parties[tank.id]
    victim = victim_of(field.state, foe, tank.models)
    hits = dice_totals(run_over.dice_for_hits(foe))
    chain, lot = chain_of(victim), Lot(run_over.TRACKS, run_over.hit_by(tank, foe), hits)
    toll, samples = toll_of(chain, list(chain.volleys([lot])), budget)
    had = len(foe.models) if isinstance(foe, Party) else 1
    again = sum(p for dead, p in enumerate(toll.dead) if run_over.earns_another(dead, had))
    notes.append(f"The chance of earning another run-over is {percent(again)}. It is not counted.")
    title = f"{tank.title} runs over {title_of(foe)}"
    line = roughly(summary(victim, toll), samples)
    return Odds(title, line, outlooks(victim, toll), tuple(notes), samples)
