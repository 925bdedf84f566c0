"""A squad's move, and the move of a charge."""

from collections.abc import Iterator

from msgspec.structs import replace

from engine.core.declarations import OrderRule
from engine.core.measuring import CONTACT, least_gap, reaches
from engine.core.options import Option, allowed, unit_label
from engine.core.orders import Move
from engine.core.play import Play
from engine.core.prose import inches, inches_over
from engine.core.refusals import Illegal
from engine.core.scene import Aim
from engine.core.sides import other
from engine.core.sight import walls
from engine.core.state import State
from engine.core.units import Unit
from engine.movement import marching
from engine.movement.charging import can_charge, plan_charge
from engine.movement.difficult_ground import Going
from engine.movement.moving import can_move
from engine.movement.plan import Gait, slowed_to
from engine.skirmish.ledger import check_moves_left, ledger, one_action_only, update_ledger
from engine.skirmish.squads import set_status, squad_type, status


def check_may_move(state: State, squad: Unit) -> None:
    if status(squad).attacked:
        raise Illegal(f"Unit {squad.id} has attacked, so it cannot move again until its next turn.")
    if status(squad).moved:
        still = "" if one_action_only(state) else " It may still attack."
        raise Illegal(f"Unit {squad.id} has already moved this turn.{still}")
    if status(squad).down:
        raise Illegal(f"Unit {squad.id} stumbled, and cannot move this turn. It may still attack.")
    check_moves_left(state)


def touching(state: State, squad: Unit, enemy: Unit) -> bool:
    return reaches(walls(state), squad.models, enemy.models, CONTACT)


def held_by(state: State, squad: Unit) -> list[Unit]:
    """The enemies that a squad may not move out of contact with."""
    if not one_action_only(state):
        return []
    return [enemy for enemy in state.on_table(other(squad.side)) if touching(state, squad, enemy)]


def move(play: Play, order: Move) -> None:
    before = play.state
    squads = marching.marchers(before, order)
    for squad in squads:
        check_may_move(before, squad)
    check_moves_left(before, len(squads))
    legs, stuck = marching.march(play, order, squads, lambda _: Gait())
    for leg in legs:
        squad = _moved(play, leg.unit)
        for enemy in held_by(before, leg.unit):
            if not touching(play.state, squad, enemy):
                raise Illegal(
                    f"By the house rule actions = either, unit {squad.id} cannot move out of "
                    f"contact with unit {enemy.id}. It may attack."
                )
    marching.tell_march(play, legs, details=stuck)


def check_may_close(state: State, squad: Unit, enemy: Unit) -> None:
    """The checks of a charge that has ground to cover."""
    check_may_move(state, squad)
    if one_action_only(state):
        raise Illegal(
            "By the house rule actions = either, a squad moves or attacks but not both, "
            f"so it cannot charge. Try “move {squad.id} toward {enemy.id}”."
        )
    if not can_charge(state, squad.models, enemy.models, Gait()):
        away = inches_over(least_gap(squad.models, enemy.models))
        move = squad_type(squad).move
        rough = Going(state, squad.models, Gait()).areas
        less = f", or {inches(slowed_to(move))} through difficult ground" if rough else ""
        raise Illegal(
            f"Unit {squad.id} cannot reach unit {enemy.id}: it is {away} away and moves "
            f"{inches(move)}, round anything in its way{less}. "
            f"Try “move {squad.id} toward {enemy.id}”."
        )


def close_in(play: Play, squad: Unit, enemy: Unit) -> None:
    """Move into contact, with as many minifigs engaged as their Move allows."""
    leg = marching.carry(play, squad, plan_charge(play.state, squad.models, enemy.models, Gait()))
    _moved(play, squad)
    play.tell(
        "charge",
        f"{squad.title} charges {enemy.title}",
        f"{inches(leg.plan.inches)} into contact{leg.plan.hindrance}",
        marks=[replace(leg.trail, style="charge"), Aim(squad.id, enemy.id)],
    )


def _moved(play: Play, squad: Unit) -> Unit:
    if ledger(play.state).big_armies:
        update_ledger(play, moved=(*ledger(play.state).moved, squad.id))
    return set_status(play, squad.id, moved=True)


def _moves(state: State) -> Iterator[Option]:
    for squad in state.living(state.side):
        free = allowed(check_may_move, state, squad) and not held_by(state, squad)
        if free and can_move(state, squad.models, Gait()):
            yield Option(Move((squad.id,)), unit_label(state, squad))


MOVE = OrderRule(Move, move, options=_moves)
