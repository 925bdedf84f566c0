"""What all odds share: why an order is refused, where it would lead, and its results in words."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from engine.battle.attack_profile import guns_of
from engine.battle.damage.blockade import BlockadeUnderAttack
from engine.battle.damage.harm import Victim
from engine.battle.damage.wounds import Troops
from engine.battle.field import Field
from engine.battle.odds import exact
from engine.battle.odds.chains import Chain, Toll, Volley
from engine.battle.odds.sampled import TRIALS, Trials
from engine.battle.party import Foe, Party
from engine.battle.status import record
from engine.core.dice import ScriptedDice
from engine.core.odds import Budget, Outlook, Tally, TooCostly, mean
from engine.core.orders import Assault, Attack
from engine.core.play import Play
from engine.core.refusals import Illegal
from engine.core.state import State
from engine.movement.plan import Plan

Result = TypeVar("Result")


def objection(check: Callable[[], object]) -> str:
    """Why the order would be refused now, if it would."""
    try:
        check()
    except Illegal as refusal:
        return f"Not allowed now. {refusal}"
    return ""


def measuring_work(field: Field, party: Party, foe: Foe, order: Assault) -> float:
    """What it takes of a budget to aim and weigh every weapon, or to plan the way into contact."""
    models, targets = len(party.models), len(foe.models) if isinstance(foe, Party) else 1
    if not isinstance(order, Attack):
        return models * (150 + targets * (5 + models / 8))
    guns = [gun for model in party.models for gun in guns_of(model.profile)]
    aiming = sum((400 + 20 * targets) if gun.template else (30 + 3 * targets) for gun in guns)
    tanks = sum(len(each.models) for each in field.parties.values() if each.tank)
    lines = targets if isinstance(foe, Party) else 2 * tanks  # to each gap in front of the blockade
    return aiming + len(set(guns)) * (150 + 3 * targets) + models * lines * tanks / 2


def exact_or_sampled(
    exactly: Callable[[Budget], Result], by_trials: Callable[[], Result], budget: Budget | None
) -> tuple[Result, int | None]:
    """With the number of trials, if there were any. A caller's own budget allows none."""
    try:
        return exactly(budget or Budget()), None
    except TooCostly:
        if budget:
            raise
    return by_trials(), TRIALS


def toll_of(
    chain: Chain, volleys: Sequence[Volley], budget: Budget | None
) -> tuple[Toll, int | None]:
    return exact_or_sampled(
        partial(exact.after_volleys, chain, volleys),
        lambda: Trials().after_volleys(chain, volleys),
        budget,
    )


def roughly(summary: str, samples: int | None) -> str:
    return f"about {summary}" if samples and summary[0].isdigit() else summary


def percent(chance: float) -> str:
    return (
        "under 1%"
        if 0 < chance < 0.005
        else "over 99%"
        if 0.995 <= chance < 1 - 1e-9
        else f"{chance:.0%}"
    )


def outlooks(victim: Victim, toll: Toll) -> tuple[Outlook, ...]:
    if not isinstance(victim, Troops):
        # Nothing short of a wreck harms the blockade.
        damaged = Outlook(Tally.DAMAGED, toll.wounds, moot=isinstance(victim, BlockadeUnderAttack))
        return Outlook(Tally.WRECKED, toll.dead), damaged
    kills = Outlook(Tally.KILLS, toll.dead)
    if all(model.wounds == 1 for model in victim.order):
        return (kills,)
    return kills, Outlook(Tally.WOUNDS, toll.wounds)


def summary(victim: Victim, toll: Toll) -> str:
    any_dead, any_harm = 1 - toll.dead[0], 1 - toll.wounds[0]
    if isinstance(victim, BlockadeUnderAttack):
        return f"{percent(any_dead)} to wreck" if any_dead > 1e-9 else "It cannot do any harm"
    if any_harm < 1e-9:
        return "It cannot do any harm"
    if not isinstance(victim, Troops):
        return f"{percent(any_dead)} to wreck, {percent(any_harm)} to damage"
    if len(victim.order) == 1 and victim.order[0].wounds > 1:
        return f"{mean(toll.wounds):.1f} wounds on average, {percent(any_dead)} to kill"
    return f"{mean(toll.dead):.1f} kills on average, {percent(any_dead)} for one or more"


def arrived(state: State, party: Party, plan: Plan | None) -> Field:
    trial = Play(state, ScriptedDice([]))
    trial.place(plan.ends if plan else {})
    record(trial, party.id, charged=True)
    return Field(trial.state)
