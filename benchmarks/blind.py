"""The veteran against a copy that ignores terrain and objectives. Exits with 1 under 60%.

The copy plans as if the table were bare and the game a fight for the centre. It plays by the real
rules all the same: of the orders that it thinks of, it gives the first that the referee accepts.
"""

import argparse
import sys
from functools import partial

from msgspec.structs import replace
from rich.console import Console
from rich.table import Table

from engine import referee
from engine.computer import choose, preferences
from engine.computer.simulator.games import SimulatedGame, Simulation
from engine.computer.simulator.report import Share
from engine.content.library import bundled_scenario, choose_army
from engine.core.dice import SeededDice
from engine.core.orders import Order
from engine.core.scenario import read_house
from engine.core.sides import SIDES
from engine.core.state import State
from engine.setup import with_house
from engine.victory import PLAIN_VICTORY

TARGET = 0.6
SCENARIOS = ("three-flags", "ruined-outpost")


def choose_blindly(state: State) -> Order:
    if state.pending or state.deploying:  # neither takes a plan
        return choose(state, "veteran")
    bare = replace(state.scenario, table=replace(state.table, terrain=()), victory=PLAIN_VICTORY)
    orders = preferences(replace(state, scenario=bare), "veteran")
    return next(filter(partial(referee.accepted, state), orders))


def veteran_wins(simulation: Simulation, seed: int, number: int) -> bool:
    """The two change sides for every other game."""
    state, side = SimulatedGame(simulation, seed, number).state, SIDES[number % 2]
    dice = SeededDice(f"blind {seed} {number}")
    while waiting := state.waiting:
        order = choose(state, "veteran") if waiting.who == side else choose_blindly(state)
        state = referee.apply(state, waiting.who, order, dice).state
    return bool(state.result and state.result.winner == side)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=SCENARIOS)
    parser.add_argument("--house", type=read_house, default={}, help="such as terrain=heavy")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    asked = parser.parse_args()
    table, shares = Table("Scenario", "Games", "The veteran wins", "95% interval"), []
    for name in asked.scenarios:
        scenario = with_house(bundled_scenario(name), asked.house)
        armies = {side: choose_army(None, scenario, side) for side in SIDES}
        trial = Simulation(scenario, armies, dict.fromkeys(SIDES, "veteran"))
        wins = sum(veteran_wins(trial, asked.seed, number) for number in range(asked.games))
        shares.append(won := Share.of(wins, asked.games))
        table.add_row(
            name, str(asked.games), f"{won.share:.1%}", f"{won.low:.0%} to {won.high:.0%}"
        )
    Console().print(table)
    return 0 if all(won.share >= TARGET for won in shares) else 1


if __name__ == "__main__":
    sys.exit(main())
