"""From an order to its odds."""

from engine.battle.bridge.fling import FlingAim
from engine.battle.bridge.shunt import Fling, Shunt
from engine.battle.bridge.split import Split
from engine.battle.field import Field
from engine.battle.odds.melee import charge_odds, run_over_odds
from engine.battle.odds.shooting import shooting_odds
from engine.battle.odds.shunt import fling_odds, shunt_odds, split_odds
from engine.core import orders as o
from engine.core.odds import Odds
from engine.core.refusals import Illegal
from engine.core.state import State


def odds_of(state: State, order: o.Order) -> Odds:
    decision = state.pending and state.pending.decision
    if isinstance(order, Fling) and decision == "fling":
        return fling_odds(state, order.aim)
    if isinstance(order, Split) and decision == "split":
        return split_odds(state, order.choice)
    if not isinstance(order, o.Assault):
        raise Illegal("There are odds for shooting, a charge, a shunt and a run-over.")
    field = Field(state)
    party, foe = field.own(order.unit), field.foe(order.target)
    if not party.unit.on_table:
        raise Illegal(f"There are odds once unit {party.id} is on the table.")
    match order:
        case o.Attack():
            return shooting_odds(field, party, foe)
        case o.Charge():
            return charge_odds(field, party, foe)
        case Shunt():
            return shunt_odds(field, party, foe, order.aim or FlingAim())
    return run_over_odds(field, party, foe)
