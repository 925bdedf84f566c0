"""The battle as the referee sees it."""

from collections.abc import Iterable, Sequence

from engine.battle import choices, describing, nerve
from engine.battle.army import checks, muster, points
from engine.battle.bridge import split
from engine.battle.bridge.fling import FlingAim
from engine.battle.bridge.shunt import Fling, Shunt
from engine.battle.bridge.split import Split
from engine.battle.damage import vehicles
from engine.battle.field import Field
from engine.battle.melee import fighting
from engine.battle.movement import Run, check_travel
from engine.battle.odds.melee import charge_odds, run_over_odds
from engine.battle.odds.outlooks import measuring_work
from engine.battle.odds.shooting import shooting_odds
from engine.battle.odds.shunt import fling_odds, shunt_odds, split_odds
from engine.battle.party import party_of
from engine.battle.shooting.named_weapons import one_use_handles
from engine.battle.status import BattleLedger, status_of, take_up_hindrances
from engine.battle.vehicles.run_over import RunOver
from engine.battle.vehicles.transports import Embark
from engine.battle.warnings import a_move_from_attacking, warnings
from engine.core import orders as o
from engine.core.army import Army, UnitEntry
from engine.core.odds import Budget, Odds
from engine.core.options import Option
from engine.core.parts import Ledger
from engine.core.play import Play
from engine.core.refusals import Illegal
from engine.core.ruleset import RuleSet, Vocabulary
from engine.core.scenario import POINTS, PRICES, TERRAIN, HouseRule, Scenario
from engine.core.scene import Reach
from engine.core.sides import Side
from engine.core.special_rules import TANK
from engine.core.state import State
from engine.core.turns import FIRST
from engine.core.units import Unit


class Battle(RuleSet):
    house_rules: tuple[HouseRule, ...] = (
        HouseRule(
            "shunt",
            "total",
            {
                "total": "A shunt flings by the winner's total",
                "margin": "A shunt flings only by the winner's margin",
            },
        ),
        HouseRule(
            "turns",
            7,
            {"random": "Five to seven turns, by the dice"},
            range(1, 51),
            "How long the game lasts",
            (5, 7, 10),
        ),
        FIRST,
        HouseRule(
            "parapets", "off", {"on": "Bridges give 4+ cover", "off": "Bridges give no cover"}
        ),
        TERRAIN,
        POINTS,
        PRICES,
    )
    vocabulary = Vocabulary(model="model", unit="unit", attack="shoot")

    def check_army(self, scenario: Scenario, side: Side, army: Army) -> None:
        checks.check_army(scenario, side, army)

    def muster(self, scenario: Scenario, entry: UnitEntry, number: int, side: Side) -> Unit:
        return muster.muster(entry, number, side)

    def price(self, unit: Unit) -> int:
        return points.unit_points(unit)

    def army_price(self, units: Sequence[Unit]) -> int:
        return points.army_points(units)

    def price_warning(self, army: Army, price: int) -> str:
        if price <= points.FAR_DEARER * army.points:
            return ""
        claim = f"{army.points:,} point" + "s" * (army.points != 1)
        return f"It claims {claim}, but costs {price:,} by the formula."

    def new_ledger(self, scenario: Scenario, units: Iterable[Unit]) -> Ledger:
        # Units that a scenario places belong to no army, so only here are they seen together.
        checks.check_company(list(units))
        return BattleLedger()

    def begin_turn(self, play: Play) -> None:
        vehicles.take_up_turn(play)
        take_up_hindrances(play)
        nerve.pin_down(play)
        nerve.rally_or_flee(play)
        split.note_regrouped(play)
        split.regroup(play)

    def end_turn(self, play: Play) -> None:
        fighting.fight_all(play)
        nerve.weigh_losses(play)
        fighting.note_who_fought(play)
        split.note_regrouped(play)
        for unit in play.state.living():
            if (rested := status_of(unit).rested()) != unit.status:
                play.change(unit.id, status=rested)

    def no_such_order(self, order: o.Order) -> str:
        return f"A battle has no “{order}”."

    def options(self, state: State) -> Iterable[Option]:
        return [*choices.options(state), *super().options(state)]

    def boardings(self, state: State) -> list[o.UnitOrder]:
        return [each.order for each in self.options(state) if isinstance(each.order, Embark)]

    def knows(self, unit: Unit, order: o.Order) -> bool:
        barred = (Run, o.Charge, Shunt) if unit.has(TANK) else (RunOver,)
        return super().knows(unit, order) and not isinstance(order, barred)

    def odds(self, state: State, order: o.Order, budget: Budget | None = None) -> Odds:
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
        if budget:
            budget.spend(measuring_work(field, party, foe, order))
        match order:
            case o.Attack():
                return shooting_odds(field, party, foe, order.weapon, budget)
            case o.Charge():
                return charge_odds(field, party, foe, budget)
            case Shunt():
                return shunt_odds(field, party, foe, order.aim or FlingAim(), budget)
        return run_over_odds(field, party, foe, budget)

    def describe(self, state: State, unit: Unit) -> list[str]:
        return describing.describe(state, unit)

    def reach(self, state: State, unit: Unit) -> list[Reach]:
        return describing.reach(state, unit)

    def guns_of_one_use(self, state: State, unit: Unit) -> list[str]:
        return one_use_handles(party_of(state, unit.id))

    def threats(self, state: State, unit: Unit) -> dict[str, float]:
        return describing.threats(state, unit)

    def farthest(self, state: State, unit: Unit, order: o.Travel) -> float:
        return check_travel(Field(state), unit.id, type(order)).inches or 0

    def warnings(self, state: State) -> list[str]:
        return warnings(state)

    def a_move_from_attacking(self, state: State) -> Iterable[str]:
        return a_move_from_attacking(state)


RULES = Battle("engine.battle")
