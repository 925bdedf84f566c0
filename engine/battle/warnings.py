"""What a side should know before it ends its turn."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from engine.battle import charging, movement
from engine.battle.attack_profile import blows_of, guns_of
from engine.battle.choices import attacks
from engine.battle.damage.harm import victim_of
from engine.battle.damage.hits import Hit, Quarter
from engine.battle.field import Field
from engine.battle.party import Foe, Party, discs_of, target_for
from engine.battle.shooting import aiming
from engine.battle.vehicles import transports
from engine.battle.vehicles.transports import BOARDING, Disembark
from engine.core.dice import ScriptedDice
from engine.core.options import allowed
from engine.core.orders import Attack, Charge, Move, Spot, Toward
from engine.core.play import Play
from engine.core.prose import listed
from engine.core.refusals import Illegal
from engine.core.state import State
from engine.core.units import Unit
from engine.core.victory import Stride, victory_of

NEAREST = 3  # so many enemies are approached on trial, for each unit


def warnings(state: State) -> list[str]:
    if state.deploying or state.pending or state.result:
        return []
    field = Field(state)
    ours = [party for party in field.standing if party.side == state.side]
    idle = [party.title for party in ours if _could_attack(field, party)]
    to_win = victory_of(state.scenario).warnings(state, partial(_stride, field))
    return [*([f"{listed(idle)} could still attack."] if idle else []), *to_win]


def a_move_from_attacking(state: State) -> Iterator[str]:
    """The units that can do no harm from where they are, but could after moving or getting out."""
    if state.deploying or state.pending or state.result:
        return
    field = Field(state)
    for party in field.parties.values():
        if party.side != state.side or (party.unit.on_table and _could_attack(field, party)):
            continue
        if any(_could_attack(then, then.parties[party.id]) for then in _approaches(field, party)):
            yield party.title


def _approaches(field: Field, party: Party) -> Iterator[Field]:
    """The table after each of the unit's likeliest moves."""
    inside = party.unit.inside
    if inside is None and not allowed(movement.check_move, field, party.id):
        return
    start = party if inside is None else field.parties[inside]
    reach = max([charging.REACH, *(each.reach for each in aiming.gunners(party, moved=True))])
    stepping_out = 0 if inside is None else BOARDING + 2 * party.models[0].radius
    foes = field.foes_within(start, stepping_out + party.move + reach)
    for foe in sorted(foes, key=lambda foe: field.gap(start, foe))[:NEAREST]:
        trial = Play(field.state, ScriptedDice([]))
        with suppress(Illegal):
            if inside is not None:
                transports.disembark(trial, Disembark(party.id, Toward(target_for(foe))))
                yield Field(trial.state)
            movement.travel(trial, Move((party.id,), _way_to(party, foe)))
            yield Field(trial.state)


def _way_to(party: Party, foe: Foe) -> Spot | Toward:
    """A tank drives no farther than lets it fire."""
    speed = aiming.firing_speed(party.models[0].profile)
    if not party.tank or party.move <= speed:
        return Toward(target_for(foe))
    start = party.unit.centre
    bearing = start.bearing_to(discs_of(foe, party.models[0])[0].at)
    return Spot(start.along(bearing, speed - 0.01).rounded())


def _could_attack(field: Field, party: Party) -> bool:
    """An attack that can do no harm, such as rifles' on the blockade, is not worth a warning."""
    profiles = {model.profile for model in party.models}
    guns = [weapon for each in profiles for weapon in guns_of(each) if not weapon.fires_once]
    blades = [weapon for each in profiles for weapon in blows_of(each)]
    for option in attacks(field, party):
        order = option.order
        if not isinstance(order, Attack | Charge):
            return True
        victim = victim_of(field.state, field.foe(order.target), [])
        for weapon in guns if isinstance(order, Attack) else blades:
            quarter: Quarter | None = None if isinstance(order, Attack) else "rear"
            if victim.worth(weapon, Hit(party.unit.centre, close=True, quarter=quarter)):
                return True
    return False


def _stride(field: Field, unit: Unit, turns_after: int) -> Stride:
    party = field.parties[unit.id]
    carrier = party if unit.inside is None else field.parties[unit.inside]
    walking, running = _can_cover(field, party, carrier, turns_after)
    return Stride(carrier.models, carrier.gait(0).flies, walking, running, party.deeds.ran)


def _can_cover(field: Field, party: Party, carrier: Party, turns: int) -> tuple[float, float]:
    """How far it can get without running, and with a 6 for every run."""
    immobile = any(hull.immobile for hull in carrier.status.hulls.values())
    if carrier is not party:
        step_out = BOARDING + 2 * party.models[0].radius
        on_foot = party.move * (turns + (not carrier.status.drove))
        runs = movement.BEST_RUN * (turns + (not carrier.status.drove))
        moves = turns + allowed(movement.check_move, field, carrier.id)
        driving = 0 if immobile else carrier.move * moves
        return step_out + max(driving, on_foot), step_out + max(driving, on_foot + runs)
    walking = party.move * (turns + allowed(movement.check_move, field, party.id))
    runs = turns + allowed(movement.check_run, field, party.id)
    return walking, walking + movement.BEST_RUN * runs
