"""What a side should know before it ends its turn."""

from collections.abc import Iterator
from contextlib import suppress

from engine.battle import aiming, charging, movement, transports
from engine.battle.choices import attacks
from engine.battle.field import Field
from engine.battle.harm import victim_of
from engine.battle.hits import Hit, Quarter
from engine.battle.party import Foe, Party, discs_of, target_for
from engine.battle.transports import BOARDING
from engine.battle.weapons import melee_weapons
from engine.core.dice import ScriptedDice
from engine.core.options import allowed
from engine.core.orders import Attack, Charge, Disembark, Move, Spot, Toward
from engine.core.play import Play
from engine.core.prose import count, inches, inches_over, listed
from engine.core.refusals import Illegal
from engine.core.scenario import Crossing
from engine.core.sides import other
from engine.core.state import State
from engine.core.turns import ONE_MORE_TURN
from engine.core.victory import is_across
from engine.movement.course import travel_distance

LONGEST_RANDOM_GAME = max(ONE_MORE_TURN) + 1
NEAREST = 3  # so many enemies are approached on trial, for each unit


def warnings(state: State) -> list[str]:
    if state.deploying or state.pending or state.result:
        return []
    field = Field(state)
    ours = [party for party in field.standing if party.side == state.side]
    idle = [party.title for party in ours if _could_attack(field, party)]
    return [*([f"{listed(idle)} could still attack."] if idle else []), *_latecomers(field)]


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
    if not party.tank or party.move <= aiming.COMBAT_SPEED:
        return Toward(target_for(foe))
    start = party.unit.centre
    bearing = start.bearing_to(discs_of(foe, party.models[0])[0].at)
    return Spot(start.along(bearing, aiming.COMBAT_SPEED - 0.01).rounded())


def _could_attack(field: Field, party: Party) -> bool:
    """An attack that can do no harm, such as rifles' on the blockade, is not worth a warning."""
    profiles = {model.profile for model in party.models}
    guns = [weapon for each in profiles for weapon in each.weapons if weapon.kind != "melee"]
    blades = [weapon for each in profiles for weapon in melee_weapons(each)]
    for option in attacks(field, party):
        order = option.order
        if not isinstance(order, Attack | Charge):
            return True
        victim = victim_of(field.state, field.foe(order.target), [])
        for weapon in guns if isinstance(order, Attack) else blades:
            quarter: Quarter | None = None if isinstance(order, Attack) else "rear"
            if victim.worth(weapon, Hit(party.unit.centre, "melta" in weapon.traits, quarter)):
                return True
    return False


def _latecomers(field: Field) -> Iterator[str]:
    state, victory = field.state, field.state.scenario.victory
    if not isinstance(victory, Crossing) or victory.attacker != state.side:
        return
    random = state.scenario.house["turns"] == "random"
    turns_after = (
        max(LONGEST_RANDOM_GAME, state.last_turn) if random else state.last_turn
    ) - state.turn
    for party in field.parties.values():
        if party.side != state.side or "scoring" not in party.unit.traits:
            continue
        if is_across(state, party.unit):
            continue
        inside = party.unit.inside
        carrier = field.parties[inside] if inside is not None else party
        to_go = _to_go(state, carrier)
        walking, running = _can_cover(field, party, carrier, turns_after)
        left = f"{count(turns_after, 'turn')} after this one" if turns_after else "only this turn"
        if to_go is None:
            yield f"{party.title} has no way to the far zone."
        elif to_go >= running:
            yield (
                f"{party.title} can no longer arrive by itself: it has {inches_over(to_go)} to "
                f"go, and covers at most {inches(running)} with {left}."
            )
        elif to_go >= walking and not party.deeds.ran:
            yield (
                f"{party.title} must run to arrive in time: it has {inches_over(to_go)} to go, "
                f"and covers {inches(walking)} without running, with {left}."
            )


def _to_go(state: State, party: Party) -> float | None:
    """From its foremost model, supposing that the blockade will be gone."""
    goal = state.table.zone(other(party.side))
    first = min(party.models, key=lambda model: goal.distance(model.at) - model.radius)
    if party.gait(0).flies:
        return goal.distance(first.at) - first.radius
    return travel_distance(state, first.at, goal, first.radius, through_blockade=True)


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
