"""The battle as the referee sees it."""

from collections.abc import Iterable

from engine.battle import characters, charging, choices, describing, movement, nerve
from engine.battle.army import checks, muster
from engine.battle.bridge import shunt, split
from engine.battle.damage import vehicles
from engine.battle.melee import fighting
from engine.battle.odds.orders import odds_of
from engine.battle.shooting import firing
from engine.battle.status import BattleLedger, BattleStatus, status_of
from engine.battle.vehicles import run_over, transports
from engine.battle.warnings import a_move_from_attacking, warnings
from engine.core import orders as o
from engine.core.army import Army, UnitEntry
from engine.core.house import HouseRule
from engine.core.odds import Odds
from engine.core.options import Option
from engine.core.parts import Part
from engine.core.play import Play
from engine.core.refusals import Illegal
from engine.core.ruleset import RuleSet, Vocabulary
from engine.core.scenario import Scenario
from engine.core.scene import Reach
from engine.core.sides import Side
from engine.core.standing import Standing
from engine.core.state import State
from engine.core.turns import FIRST
from engine.core.units import Unit


class Battle:
    house_rules: tuple[HouseRule, ...] = (
        HouseRule("shunt", "total", ("total", "margin")),
        HouseRule("turns", 7, ("random",), range(1, 51)),
        FIRST,
        HouseRule("parapets", "off", ("on", "off")),
    )
    standing_keys: tuple[o.StandingKey, ...] = ("fling", "split")
    vocabulary = Vocabulary(model="model", unit="unit", attack="shoot")
    parts: tuple[type[Part], ...] = (BattleStatus, BattleLedger, shunt.Shunting, split.Splits)

    def check_army(self, scenario: Scenario, side: Side, army: Army) -> None:
        checks.check_army(scenario, side, army)

    def muster(self, scenario: Scenario, entry: UnitEntry, number: int, side: Side) -> Unit:
        return muster.muster(entry, number, side)

    def new_ledger(self, scenario: Scenario, units: Iterable[Unit]) -> Part:
        # Units that a scenario places belong to no army, so only here are they seen together.
        checks.check_company(list(units))
        return BattleLedger()

    def begin_turn(self, play: Play) -> None:
        vehicles.take_up_turn(play)
        nerve.rally_or_flee(play)
        split.note_regrouped(play)
        split.regroup(play)

    def end_turn(self, play: Play) -> None:
        fighting.fight_all(play)
        nerve.weigh_losses(play)
        split.note_regrouped(play)
        for unit in play.state.living():
            if (rested := status_of(unit).rested()) != unit.status:
                play.change(unit.id, status=rested)

    def carry_out(self, play: Play, order: o.Order) -> None:
        match order:
            case o.Travel():
                movement.travel(play, order)
            case o.Attack():
                firing.shoot(play, order)
            case o.Charge():
                charging.charge(play, order)
            case o.Shunt():
                shunt.shunt(play, order)
            case o.Fling():
                shunt.answer_fling(play, order)
            case o.Split():
                split.answer_split(play, order)
            case o.RunOver():
                run_over.run_over(play, order)
            case o.Join():
                characters.join(play, order)
            case o.Leave():
                characters.leave(play, order)
            case o.Embark():
                transports.embark(play, order)
            case o.Disembark():
                transports.disembark(play, order)
            case _:
                raise Illegal(f"A battle has no “{order}”.")

    def options(self, state: State) -> Iterable[Option]:
        return choices.options(state)

    def knows(self, unit: Unit, order: o.Order) -> bool:
        if isinstance(order, o.Answer):
            return isinstance(order, o.Fling | o.Split)
        if "tank" in unit.traits:
            return not isinstance(order, o.Run | o.Charge | o.Shunt)
        return not isinstance(order, o.RunOver)

    def standing_answer(self, state: State, standing: Standing) -> o.Order | None:
        return choices.standing_answer(state, standing)

    def odds(self, state: State, order: o.Order) -> Odds:
        return odds_of(state, order)

    def describe(self, state: State, unit: Unit) -> list[str]:
        return describing.describe(state, unit)

    def reach(self, state: State, unit: Unit) -> list[Reach]:
        return describing.reach(state, unit)

    def warnings(self, state: State) -> list[str]:
        return warnings(state)

    def a_move_from_attacking(self, state: State) -> Iterable[str]:
        return a_move_from_attacking(state)


RULES: RuleSet = Battle()
