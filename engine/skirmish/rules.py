"""The skirmish as the referee sees it."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from engine.core import orders as o
from engine.core.army import Army, UnitEntry
from engine.core.geometry import within
from engine.core.measuring import CONTACT, least_gap
from engine.core.odds import Budget, Odds
from engine.core.options import Option, allowed
from engine.core.parts import Ledger
from engine.core.play import Play
from engine.core.prose import count, listed
from engine.core.refusals import BadSetup, Illegal
from engine.core.ruleset import MovesLeft, RuleSet, Vocabulary
from engine.core.scenario import HouseRule, Scenario
from engine.core.scene import Reach, Span
from engine.core.sides import Side, other
from engine.core.state import State
from engine.core.units import Unit
from engine.core.victory import victory_of
from engine.movement.difficult_ground import reach_from_here
from engine.skirmish import attack, movement, squads
from engine.skirmish.attack import Defend
from engine.skirmish.clash import clash_of, declared
from engine.skirmish.ledger import (
    HOUSE_RULES,
    SkirmishLedger,
    ledger,
    one_action_only,
    roll_for_big_armies,
)
from engine.skirmish.odds import odds_of
from engine.skirmish.points import DEAR_SQUAD, USUAL_SQUAD, squad_points
from engine.skirmish.squads import squad_type, status

SMALL_ARMY = 4
ODDS_WORK = 2000  # of a budget; squads are small, so their odds are always exact


class Skirmish(RuleSet):
    house_rules: tuple[HouseRule, ...] = HOUSE_RULES
    vocabulary = Vocabulary(model="minifig", unit="squad", attack="attack")

    def check_army(self, scenario: Scenario, side: Side, army: Army) -> None:
        if scenario.squads is not None and len(army.unit) != scenario.squads:
            takes = count(scenario.squads, "squad")
            raise BadSetup(f"{scenario.name} takes {takes} a side, not {len(army.unit)}.")
        own = squads.homemade(army)
        if own and scenario.house.get("homemade") != "on":
            names = listed(dict.fromkeys(each.name for each in own))
            raise BadSetup(
                f"{army.name} has home-made squads, {names}. "
                "A game allows them only with the house rule homemade=on."
            )
        cost, allowed_cost = sum(map(squad_points, own)), USUAL_SQUAD * len(own)
        if scenario.formula_prices and cost > allowed_cost:
            raise BadSetup(
                f"The home-made squads of {army.name} cost {cost:,} points by the formula. The "
                f"house rule prices=formula allows {USUAL_SQUAD} a squad: {allowed_cost:,} in all."
            )

    def muster(self, scenario: Scenario, entry: UnitEntry, number: int, side: Side) -> Unit:
        return squads.muster(scenario, entry, number, side)

    def price(self, unit: Unit) -> int:
        return squad_points(squad_type(unit))

    def price_warning(self, army: Army, price: int) -> str:
        """A squad claims to be the equal of the sheet's, by taking the place of one."""
        own = squads.homemade(army)
        cost, usual = sum(map(squad_points, own)), USUAL_SQUAD * len(own)
        if cost <= DEAR_SQUAD * len(own):
            return ""
        return (
            f"Its home-made squads cost {cost:,} points by the formula, "
            f"where as many of the sheet's cost about {usual:,}."
        )

    def new_ledger(self, scenario: Scenario, units: Iterable[Unit]) -> Ledger:
        setting = scenario.house.get("big_armies", "auto")
        big = max(Counter(squad.side for squad in units).values(), default=0) > SMALL_ARMY
        return SkirmishLedger(big_armies=big if setting == "auto" else setting == "on")

    def begin_turn(self, play: Play) -> None:
        roll_for_big_armies(play)

    def end_turn(self, play: Play) -> None:
        for squad in play.state.living(play.state.side):
            play.change(squad.id, status=status(squad).rested())

    def no_such_order(self, order: o.Order) -> str:
        return f"A skirmish has no “{order.verb}”. Squads move, attack and charge."

    def options(self, state: State) -> list[Option]:
        """Squad by squad: its move, and then enemy by enemy."""
        places: dict[object, int] = {number: place for place, number in enumerate(state.units)}

        def rank(option: Option) -> list[int]:
            named = (*o.units_of(option.order), o.target_of(option.order))
            return [places.get(each, -1) for each in named]

        return sorted(super().options(state), key=rank)

    def knows(self, unit: Unit, order: o.Order) -> bool:
        return super().knows(unit, order) and o.target_of(order) != "blockade"

    def odds(self, state: State, order: o.Order, budget: Budget | None = None) -> Odds:
        if budget:
            budget.spend(ODDS_WORK)
        if isinstance(order, Defend) and state.pending:
            return odds_of(state, clash_of(state))
        if not isinstance(order, o.Attack | o.Charge):
            raise Illegal("In a skirmish there are odds for an attack and for a charge.")
        squad, enemy = attack.opponents(state, order)
        if not (squad.on_table and enemy.on_table):
            raise Illegal("There are odds once both squads are deployed.")
        clash = declared(state, squad, enemy)
        if clash.attacking and (
            isinstance(order, o.Attack) or movement.touching(state, squad, enemy)
        ):
            spent = not allowed(attack.check_may_attack, state, squad)
            return odds_of(state, clash, "This is as if it could still attack." if spent else "")
        if allowed(movement.check_may_close, state, squad, enemy):
            movement.close_in(trial := Play(state), squad, enemy)
            after = trial.state
            return odds_of(after, declared(after, after.units[squad.id], enemy), "After a charge.")
        everyone = replace(
            clash, attacking=clash.attackers_fall, defending=clash.defenders_fall, bonus=0
        )
        return odds_of(
            state, everyone, "It is out of reach now. This is with every minifig active."
        )

    def describe(self, state: State, unit: Unit) -> list[str]:
        return squads.describe(unit)

    def reach(self, state: State, unit: Unit) -> list[Reach]:
        done = status(unit)
        move = 0 if done.moved or done.attacked or done.down else squad_type(unit).move
        move = reach_from_here(state, unit.models, move) if unit.on_table else move
        distances: dict[Span, float] = {"move": move, "range": squad_type(unit).range}
        return [Reach(unit.id, far, label) for label, far in distances.items() if far]

    def threats(self, state: State, unit: Unit) -> dict[str, float]:
        kind = squad_type(unit)
        move = 0 if status(unit).down or one_action_only(state) else kind.move
        return {"shoot": move + kind.range} if kind.range else {"charge": move + CONTACT}

    def moves_left(self, state: State) -> MovesLeft | None:
        turn = ledger(state)
        if state.deploying or not turn.big_armies:
            return None
        left = turn.may_move - len(turn.moved)
        return MovesLeft(left, f"Big Armies: {left} of {count(turn.may_move, 'move')} left.")

    def warnings(self, state: State) -> list[str]:
        titles = listed(state.units[number].title for number in self._attackers(state))
        idle = [f"{titles} could still attack."] if titles else []
        playing = not (state.deploying or state.pending or state.result)
        return [*idle, *(victory_of(state.scenario).warnings(state) if playing else ())]

    def a_move_from_attacking(self, state: State) -> Iterator[str]:
        ready = self._attackers(state)
        for squad in [] if state.deploying or state.pending else state.living(state.side):
            if squad.id not in ready and _could_attack_after_a_move(state, squad):
                yield squad.title

    def _attackers(self, state: State) -> list[int]:
        orders = [] if state.pending else [option.order for option in self.options(state)]
        return list(dict.fromkeys(each.unit for each in orders if isinstance(each, o.Assault)))


def _could_attack_after_a_move(state: State, squad: Unit) -> bool:
    reach = squad_type(squad).move + squad_type(squad).range
    for enemy in state.living(other(squad.side)):
        trial, order = Play(state), o.Move((squad.id,), o.Toward(enemy.id))
        near = within(least_gap(squad.models, enemy.models), reach)
        moved = near and allowed(movement.move, trial, order)
        if moved and allowed(attack.check_attack, trial.state, trial.state.units[squad.id], enemy):
            return True
    return False


RULES = Skirmish("engine.skirmish")
