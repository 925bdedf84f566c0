"""Charging: up to 6" into contact."""

from collections.abc import Sequence
from functools import lru_cache

from engine.battle.field import Field
from engine.battle.losses import lose
from engine.battle.movement import check_mobile, follow, log_inches
from engine.battle.party import Foe, Party, name_of, party_of, target_for, title_of
from engine.battle.shooting.aiming import check_regrouped
from engine.battle.status import record
from engine.core.declarations import OrderRule
from engine.core.geometry import Rect
from engine.core.measuring import CONTACT, engaged
from engine.core.orders import Charge
from engine.core.play import Play
from engine.core.prose import count, inches, inches_over
from engine.core.refusals import Illegal
from engine.core.scene import Aim, Mark
from engine.core.special_rules import FLEET
from engine.core.state import State
from engine.core.units import Model
from engine.movement.charging import ChargeAttempt, Chargers
from engine.movement.plan import Plan

CHARGE = 6
REACH = CHARGE + CONTACT


def check_charger(field: Field, number: int, deed: str = "charge") -> Party:
    party = field.free(number, deed)
    if party.tank:
        raise Illegal(f"A tank cannot {deed}. Unit {number} can “runover” an enemy instead.")
    check_mobile(party, deed, charging=True)
    check_regrouped(party, deed)
    if party.deeds.charged:
        raise Illegal(f"Unit {number} has charged this turn, and a unit charges or shunts once.")
    if party.deeds.ran and not all(model.profile.has(FLEET) for model in party.models):
        raise Illegal(f"Unit {number} ran this turn, so it cannot {deed}.")
    if party.deeds.braced:
        raise Illegal(
            f"Unit {number} cannot {deed} after that shooting. Only assault weapons and pistols "
            "allow a charge afterwards, and only at the unit that they fired on."
        )
    return party


def check_charge(field: Field, party: Party, foe: Foe) -> ChargeAttempt:
    """The charge of a unit that `check_charger` has passed. It has yet to be planned in full."""
    shot_at = party.deeds.shot_at
    if shot_at is not None and shot_at != target_for(foe):
        name = "the blockade" if shot_at == "blockade" else f"unit {shot_at}"
        raise Illegal(f"Unit {party.id} shot at {name}, and may charge nothing else this turn.")
    if not field.near(party, foe, REACH):
        raise Illegal(
            f"Unit {party.id} is {inches_over(field.gap(party, foe))} from {name_of(foe)}, and a "
            f'charge moves {CHARGE}".'
        )
    attempt = ChargeAttempt(chargers_of(field, party), goal_of(foe))
    if not attempt.possible:
        attempt.plan()  # which refuses, and says why
    return attempt


def goal_of(foe: Foe) -> Sequence[Model] | Rect:
    return foe.models if isinstance(foe, Party) else foe.area


@lru_cache(maxsize=1)
def chargers_of(field: Field, party: Party) -> Chargers:
    """Kept, since what a unit learns of the ground serves for its next target."""
    return Chargers(field.state, party.models, party.gait(CHARGE))


def engaged_with(state: State, party: Party, foe: Foe) -> list[Model]:
    return engaged(state, party.models, goal_of(foe))


def charge(play: Play, order: Charge) -> None:
    field = Field(play.state)
    party, foe = check_charger(field, order.unit), field.foe(order.target)
    rush(play, party, foe, check_charge(field, party, foe).plan())


def rush(play: Play, party: Party, foe: Foe, plan: Plan, *, shunting: bool = False) -> None:
    """Make the charge. A fleeing unit that is charged is lost."""
    marks: list[Mark] = [follow(play, party, plan, "charge"), Aim(party.id, target_for(foe))]
    log_inches(play, party.id, plan.inches)
    record(play, party.id, charged=True)
    headline = f"{party.title} charges {title_of(foe)}"
    if isinstance(foe, Party) and foe.status.fleeing:
        marks += lose(play, foe.models, "fight")
        caught = f"{foe.title} was fleeing, and is lost with {count(len(foe.models), 'model')}."
        play.tell("charge", headline, "caught in flight", marks=marks, details=[caught])
        return
    fighters = len(engaged_with(play.state, party_of(play.state, party.id), foe))
    outcome = "to shunt" if shunting else f"{fighters} engaged"
    play.tell("charge", headline, f"{inches(plan.inches)}{plan.hindrance}, {outcome}", marks=marks)


CHARGING = OrderRule(Charge, charge)
