"""The chances of one run-over."""

from engine.battle import run_over
from engine.battle.armour import ONE_DIE, TWO_DICE
from engine.battle.driving import Road
from engine.battle.field import Field
from engine.battle.harm import victim_of
from engine.battle.odds.chains import after_hits, deaths, untouched
from engine.battle.odds.outlooks import objection, outlooks, percent, summary
from engine.battle.odds.rehearsal import arrived
from engine.battle.party import Foe, Party, title_of
from engine.core.odds import Odds
from engine.core.refusals import Illegal
from engine.movement.plan import Plan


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
    hits = TWO_DICE if run_over.dice_for_hits(foe) == 2 else ONE_DIE
    spread = after_hits(untouched(), victim, run_over.TRACKS, run_over.hit_by(tank, foe), hits)
    had = len(foe.models) if isinstance(foe, Party) else 1
    again = sum(p for dead, p in enumerate(deaths(spread)) if run_over.earns_another(dead, had))
    notes.append(f"The chance of earning another run-over is {percent(again)}. It is not counted.")
    title = f"{tank.title} runs over {title_of(foe)}"
    return Odds(title, summary(victim, spread), outlooks(victim, spread), tuple(notes))
