"""When a charge may be a shunt, and who faces whom."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from engine.battle.charging import REACH, check_charger, way_in
from engine.battle.field import Field
from engine.battle.party import Foe, Party
from engine.core.geometry import Point, within
from engine.core.measuring import gap, in_contact, least_gap
from engine.core.refusals import Illegal
from engine.core.state import State
from engine.core.units import Model, ModelKey
from engine.movement.charging import ChargeAttempt
from engine.movement.plan import Plan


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


def _faces_anyone(
    state: State, party: Party, target: Party, ends: Mapping[ModelKey, Point]
) -> bool:
    arrived = (replace(model, place=ends[model.key]) for model in party.models if model.key in ends)
    return any(opponent_of(state, charger, target.models) for charger in arrived)


def way_to_shunt(field: Field, party: Party, target: Party) -> Plan:
    plan = way_in(field, party, target)
    if not _faces_anyone(field.state, party, target, plan.ends):
        raise Illegal(
            f"This charge would touch no model of unit {target.id} whose centre is on the bridge, "
            "so it cannot be a shunt."
        )
    return plan


def may_shunt(state: State, party: Party, foe: Foe, charge: ChargeAttempt) -> bool:
    """Whether a charge that is possible may be a shunt. It is planned only as far as it must be."""
    if not isinstance(foe, Party) or foe.tank:
        return False
    x0, y0, x1, y1 = foe.ground
    if state.table.on_bridge(Point(x0, y0), Point(x1, y1)):
        return True
    on = [model for model in foe.models if on_bridge(state, model)]
    if len(on) == len(foe.models):
        return True
    if not on or not within(least_gap(party.models, on), REACH):
        return False
    first = charge.first_contact
    if first and _faces_anyone(state, party, foe, {first.leader.key: first.contact}):
        return True
    return _faces_anyone(state, party, foe, charge.plan().ends)
