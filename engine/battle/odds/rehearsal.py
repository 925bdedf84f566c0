"""The position as it would be after a charge or a drive."""

from engine.battle.field import Field
from engine.battle.party import Party
from engine.battle.status import record
from engine.core.dice import ScriptedDice
from engine.core.play import Play
from engine.core.state import State
from engine.movement.plan import Plan


def arrived(state: State, party: Party, plan: Plan | None) -> Field:
    trial = Play(state, ScriptedDice([]))
    trial.place(plan.ends if plan else {})
    record(trial, party.id, charged=True)
    return Field(trial.state)
