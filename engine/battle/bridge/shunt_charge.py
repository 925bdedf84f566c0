"""When a charge may be a shunt, and who faces whom."""

from collections.abc import Iterable

from msgspec.structs import replace

from engine.battle.charging import check_charge, check_charger
from engine.battle.field import Field
from engine.battle.party import Foe, Party
from engine.core.measuring import gap, in_contact
from engine.core.refusals import Illegal
from engine.core.state import State
from engine.core.units import Model
from engine.movement.charging import ChargeAttempt


def on_bridge(state: State, model: Model) -> bool:
    return state.table.on_bridge(model.at)


def opponent_of(state: State, charger: Model, enemies: Iterable[Model]) -> Model | None:
    """The nearest model of the target that the charger touches, and that is on the bridge."""
    touched = [
        enemy for enemy in enemies if in_contact(state, charger, enemy) and on_bridge(state, enemy)
    ]
    return min(touched, key=lambda enemy: round(gap(charger, enemy), 6), default=None)


def check_shunter(field: Field, number: int) -> Party:
    party = field.free(number, "shunt")
    if party.deeds.shot_at is not None and not party.tank:
        raise Illegal(f"Unit {number} shot this turn, so it cannot shunt.")
    return check_charger(field, number, "shunt")


def check_shuntable(state: State, foe: Foe) -> Party:
    if not isinstance(foe, Party) or foe.tank:
        raise Illegal("Tanks and the blockade cannot be shunted.")
    if not any(on_bridge(state, model) for model in foe.models):
        raise Illegal(
            f"Only a model whose centre is on the bridge can be shunted, and unit {foe.id} has "
            "none there."
        )
    return foe


def check_shunt(field: Field, party: Party, foe: Foe) -> ChargeAttempt:
    """The charge of a unit that `check_shunter` has passed. It is planned as far as it must be."""
    state, target = field.state, check_shuntable(field.state, foe)
    charge = check_charge(field, party, target)
    if all(on_bridge(state, model) for model in target.models):
        return charge
    ends = charge.plan().ends
    arrived = (replace(model, place=ends[model.key]) for model in party.models if model.key in ends)
    if not any(opponent_of(state, charger, target.models) for charger in arrived):
        raise Illegal(
            f"This charge would touch no model of unit {target.id} whose centre is on the bridge, "
            "so it cannot be a shunt."
        )
    return charge
