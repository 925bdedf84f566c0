"""How often a game changes hands for each side's turn. Exits with 1 if a quick game is slow.

The veteran plans each turn with dice of its own and gives it as one queue, as a player would. A
hand-off is a line that leaves the game waiting for somebody else.
"""

import argparse
import sys
from collections import Counter

from rich.console import Console
from rich.table import Table

from engine import referee, setup
from engine.computer import choose
from engine.content.library import bundled_scenario, choose_army
from engine.core.dice import SeededDice
from engine.core.orders import Order
from engine.core.sides import SIDES
from engine.core.state import Standing, State
from engine.rulesets import quickened, standing_in_force
from engine.runner import OrderRunner

MOST = 1.1
SCENARIOS = ("skirmish", "cross-the-bridge")


def planned_turn(state: State) -> list[Order]:
    """The rest of the turn, as it might go."""
    side, dice, orders = state.side, SeededDice(f"plan {state.number}"), []
    while state.waiting and state.side == side:
        order = choose(state, "veteran")
        if not state.pending:
            orders.append(order)
        state = referee.apply(state, state.waiting.who, order, dice).state
    return orders


def play(name: str, seed: int, standing: Standing) -> Counter[str]:
    """Counts the turns, the hand-offs, and the queues that their owner had to give."""
    scenario, dice = bundled_scenario(name), SeededDice(seed)
    armies = {side: choose_army(None, scenario, side) for side in SIDES}
    table = OrderRunner(setup.start(scenario, armies, dice).state, lambda _: dice)
    for side in SIDES:
        for order in standing_in_force(standing):
            table.give(side, [order])
    while table.state.deploying:
        table.give(table.state.side, [choose(table.state, "veteran")])

    tally, turns = Counter[str](), set()
    while before := (state := table.state).waiting:
        turns.add((state.turn, state.side))
        table.give(before.who, [choose(state, "veteran")] if state.pending else planned_turn(state))
        tally["queues"] += not state.pending
        # The result goes to the other player too, so the last line counts like any other.
        tally["hand-offs"] += not table.state.waiting or table.state.waiting.who != before.who
    tally["turns"] = len(turns)
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10, help="of each scenario, each way")
    seeds = range(parser.parse_args().games)
    table = Table("Scenario", "Standing orders", "Turns", "Hand-offs a turn", "Queues a turn")
    met = True
    for name in SCENARIOS:
        for label, standing in (("quick", quickened({})), ("none", {})):
            tally = sum((play(name, seed, standing) for seed in seeds), Counter[str]())
            handoffs, queues = (tally[key] / tally["turns"] for key in ("hand-offs", "queues"))
            table.add_row(name, label, str(tally["turns"]), f"{handoffs:.2f}", f"{queues:.2f}")
            met &= label != "quick" or handoffs <= MOST
    Console().print(table)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
