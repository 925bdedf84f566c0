"""What all odds share: why an order is refused, where it would lead, and its results in words."""

from collections.abc import Callable

from engine.battle.damage.blockade import BlockadeUnderAttack
from engine.battle.damage.harm import Victim
from engine.battle.damage.wounds import Troops
from engine.battle.field import Field
from engine.battle.odds.chains import Spread, deaths, wounds
from engine.battle.party import Party
from engine.battle.status import record
from engine.core.dice import ScriptedDice
from engine.core.odds import Outlook, Tally, mean
from engine.core.play import Play
from engine.core.refusals import Illegal
from engine.core.state import State
from engine.movement.plan import Plan


def objection(check: Callable[[], object]) -> str:
    """Why the order would be refused now, if it would."""
    try:
        check()
    except Illegal as refusal:
        return f"Not allowed now. {refusal}"
    return ""


def percent(chance: float) -> str:
    return (
        "under 1%"
        if 0 < chance < 0.005
        else "over 99%"
        if 0.995 <= chance < 1 - 1e-9
        else f"{chance:.0%}"
    )


def outlooks(victim: Victim, spread: Spread) -> tuple[Outlook, ...]:
    if not isinstance(victim, Troops):
        # Nothing short of a wreck harms the blockade.
        damaged = Outlook(
            Tally.DAMAGED, wounds(spread), moot=isinstance(victim, BlockadeUnderAttack)
        )
        return Outlook(Tally.WRECKED, deaths(spread)), damaged
    kills = Outlook(Tally.KILLS, deaths(spread))
    if all(model.wounds == 1 for model in victim.order):
        return (kills,)
    return kills, Outlook(Tally.WOUNDS, wounds(spread))


def summary(victim: Victim, spread: Spread) -> str:
    any_dead, any_harm = 1 - deaths(spread)[0], 1 - wounds(spread)[0]
    if isinstance(victim, BlockadeUnderAttack):
        return f"{percent(any_dead)} to wreck" if any_dead > 1e-9 else "It cannot do any harm"
    if any_harm < 1e-9:
        return "It cannot do any harm"
    if not isinstance(victim, Troops):
        return f"{percent(any_dead)} to wreck, {percent(any_harm)} to damage"
    if len(victim.order) == 1 and victim.order[0].wounds > 1:
        return f"{mean(wounds(spread)):.1f} wounds on average, {percent(any_dead)} to kill"
    return f"{mean(deaths(spread)):.1f} kills on average, {percent(any_dead)} for one or more"


def arrived(state: State, party: Party, plan: Plan | None) -> Field:
    trial = Play(state, ScriptedDice([]))
    trial.place(plan.ends if plan else {})
    record(trial, party.id, charged=True)
    return Field(trial.state)
