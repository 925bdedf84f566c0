"""The chances of a shunt, and of the answers to its decisions."""

from msgspec.structs import replace

from engine.battle import charging
from engine.battle.field import Field
from engine.battle.odds.outlooks import objection, percent
from engine.battle.odds.rehearsal import arrived
from engine.battle.odds.tries import Tries, fates
from engine.battle.party import Foe, Party
from engine.battle.shunt import flung_charger
from engine.battle.shunt_charge import (
    check_shuntable,
    check_shunter,
    on_bridge,
    opponent_of,
    way_to_shunt,
)
from engine.battle.split import pending_splits, strays_of
from engine.core.odds import Odds, Outlook, Tally, gathered
from engine.core.orders import FlingAim, SplitChoice
from engine.core.prose import count
from engine.core.refusals import Illegal
from engine.core.state import State
from engine.core.units import Model


def shunt_odds(field: Field, party: Party, foe: Foe, aim: FlingAim) -> Odds:
    if party.tank:
        raise Illegal(f"A tank cannot shunt. Ask about “runover {party.id}” instead.")
    target, state = check_shuntable(field.state, foe), field.state
    title = f"{party.title} shunts {target.title}"
    notes = [
        "They suppose that a charger who loses is flung toward the lava.",
        "Split units, the fight that follows, and one flung model being in another's way are "
        "left out.",
    ]

    def check() -> None:
        charging.check_quarry(field, check_shunter(field, party.id), target)
        way_to_shunt(field, party, target)

    if refused := objection(check):
        notes[:0] = [refused, "These odds suppose one charger against each model on the bridge."]
        chargers = _paired_off(state, party, target)
    else:
        field = arrived(state, party, way_to_shunt(field, party, target))
        state, chargers = field.state, field.parties[party.id].models
    if target.status.fleeing:
        certain = Outlook(Tally.KILLS, (0,) * len(target.models) + (1,))
        return Odds(title, "A fleeing unit that is charged is lost", (certain,), tuple(notes[:-2]))
    chargers = [each for each in chargers if opponent_of(state, each, target.models)]
    killed, lost, samples = Tries(state, chargers, target.models, aim).kills_and_losses()
    kills, losses = Outlook(Tally.KILLS, killed), Outlook(Tally.LOSSES, lost)
    tries = count(sum(each.profile.a + 1 for each in chargers), "try", "tries")
    summary = f"{kills.mean:.1f} kills and {losses.mean:.1f} losses on average, from up to {tries}"
    return Odds(title, summary, (kills, losses), tuple(notes), samples)


def _paired_off(state: State, party: Party, target: Party) -> list[Model]:
    toward_us = target.unit.centre.bearing_to(party.unit.centre)
    exposed = [model for model in target.models if on_bridge(state, model)]
    return [
        replace(charger, place=enemy.at.along(toward_us, enemy.radius + charger.radius))
        for charger, enemy in zip(party.models, exposed, strict=False)
    ]


def fling_odds(state: State, aim: FlingAim) -> Odds:
    step, loser = flung_charger(state)
    kills = gathered((fate is None, p) for fate, p in fates(state, loser, aim, step.inches))
    title = f"Flinging one of {state.units[loser.unit].title}: {aim}"
    return Odds(title, f"{percent(1 - kills[0])} to kill it", (Outlook(Tally.KILLS, kills),))


def split_odds(state: State, choice: SplitChoice) -> Odds:
    unit, strays = strays_of(state, pending_splits(state))
    dead = len(strays) if choice == "fight" else 0
    certain = Outlook(Tally.LOSSES, (0,) * dead + (1,))
    return Odds(f"{unit.title}: {choice}", f"{count(dead, 'model')} lost for certain", (certain,))
