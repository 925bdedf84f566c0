"""Setting units up inside their zone."""

from collections.abc import Iterator

from engine.core.options import Option, unit_label
from engine.core.orders import Deploy, DeployAuto, End
from engine.core.play import Play
from engine.core.prose import count, listed
from engine.core.refusals import Illegal
from engine.core.ruleset import RuleSet
from engine.core.sides import player
from engine.core.state import State
from engine.core.units import Unit
from engine.movement.deploying import plan_army, plan_deploy


def unplaced(state: State) -> list[Unit]:
    """Characters are set up with the unit that they have joined, and passengers not at all."""
    return [
        unit
        for unit in state.living(state.side)
        if not unit.on_table and unit.joined is None and unit.inside is None
    ]


def deploy(play: Play, order: Deploy) -> None:
    """Place a unit, or place it again. It leaves any unit or transport that it was with."""
    if order.to is None:
        raise Illegal(f"Say where. For example: deploy {order.unit} B2")
    unit = play.change(play.state.own(order.unit).id, joined=None)
    for member in play.state.party(unit):
        play.change(member.id, inside=None)
    state = play.state
    models = state.party_models(unit)
    play.place(plan_deploy(state, models, unit.side, order.to.point, order.formation))
    square = state.table.square_at(play.state.units[unit.id].centre)
    play.tell("deploy", f"{unit.title} deploys", f"at {square}")


def deploy_the_rest(play: Play, rules: RuleSet) -> None:
    """This is what a side that is out of time does, so it is never refused.

    Every army fits its zone as it is listed. What its player has done since may have to give way.
    """
    if not (units := unplaced(play.state)):
        return
    details = []
    if not _set_up(play, units):
        details.append("The units that were placed left no room, so all are set up afresh.")
        play.place({m.key: None for u in play.state.on_table(play.state.side) for m in u.models})
        if not _set_up(play, units := unplaced(play.state)):
            while boardings := rules.boardings(play.state):  # the bulkiest units board first
                rules.carry_out(play, max(boardings, key=lambda each: _bulk(play.state, each.unit)))
            if not _set_up(play, units := unplaced(play.state)):
                details += _set_up_what_fits(play, units)
    placed = count(sum(play.state.units[unit.id].on_table for unit in units), "unit")
    play.tell("deploy", f"{player(play.state.side)} deploys", placed, details=details)


def _set_up(play: Play, units: list[Unit]) -> bool:
    state = play.state
    try:
        play.place(plan_army(state, [state.party_models(unit) for unit in units], state.side))
    except Illegal:
        return False
    return True


def _set_up_what_fits(play: Play, units: list[Unit]) -> list[str]:
    """The last resort. A unit that has no room is lost, with whoever goes with it."""
    lost = []
    for unit in sorted(units, key=lambda each: -_bulk(play.state, each.id)):
        if not _set_up(play, [unit]):
            riders = [each for each in play.state.living() if each.inside == unit.id]
            for each in (*play.state.party(unit), *riders):
                play.remove(play.change(each.id, joined=None, inside=None).models)
                lost.append(f"{each.title} has no room in the zone, and is lost.")
    return lost


def _bulk(state: State, unit: int) -> float:
    return sum(model.radius**2 for model in state.party_models(state.units[unit]))


def check_deployed(state: State) -> None:
    if units := unplaced(state):
        square = state.table.square_at(state.table.zone(state.side).centre)
        raise Illegal(
            f"Still to deploy: {listed(unit.title for unit in units)}. "
            f"Place one with “deploy {units[0].id} {square}”, or all with “deploy auto”."
        )


def options(state: State) -> Iterator[Option]:
    waiting = unplaced(state)
    if waiting:
        yield Option(DeployAuto(), "Deploy for me", "Places all that are left", usual=True)
    else:
        yield Option(End(), "Finish deploying", usual=True)
    placed = [unit for unit in state.on_table(state.side) if unit.joined is None]
    for unit in waiting + placed:
        yield Option(Deploy(unit.id), unit_label(state, unit))
