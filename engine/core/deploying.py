"""Setting units up inside their zone."""

from collections.abc import Iterator

from engine.core.options import Option, unit_label
from engine.core.orders import Deploy, DeployAuto, End
from engine.core.placing import plan_army, plan_deploy
from engine.core.play import Play
from engine.core.prose import count, listed
from engine.core.refusals import Illegal
from engine.core.sides import player
from engine.core.state import State
from engine.core.units import Unit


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


def deploy_the_rest(play: Play) -> None:
    state = play.state
    if units := unplaced(state):
        play.place(plan_army(state, [state.party_models(unit) for unit in units], state.side))
        play.tell("deploy", f"{player(state.side)} deploys", count(len(units), "unit"))


def check_deployed(state: State) -> None:
    if units := unplaced(state):
        raise Illegal(
            f"Still to deploy: {listed(unit.title for unit in units)}. "
            f"Place one with “deploy {units[0].id} {_a_square(state)}”, or all with “deploy auto”."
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


def _a_square(state: State) -> str:
    return state.table.square_at(state.table.zone(state.side).centre)
