"""The simulator's games of Cross the Bridge, with an attacker that may not shunt.

Where the veteran would shunt, it gives its next best order. The defenders shunt as they like.
"""

import argparse

from bot.cli.game_setup import set_up
from engine.battle.bridge.shunt import Shunt
from engine.computer import preferences
from engine.computer.simulator.games import SimulatedGame, Simulation
from engine.computer.simulator.report import Share
from engine.core.orders import Order
from engine.core.sides import SIDES, Speaker
from engine.referee import accepted


class ShuntlessGame(SimulatedGame):
    def _order_of(self, who: Speaker) -> Order:
        order = super()._order_of(who)
        if who != "west" or not isinstance(order, Shunt):
            return order
        others = (
            each for each in preferences(self.state, "veteran") if not isinstance(each, Shunt)
        )
        return next(each for each in others if accepted(self.state, each))


def attackers_win(game: SimulatedGame) -> bool:
    *_, last = game.steps()
    return bool(last.after.result and last.after.result.winner == "west")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--west", help="the attacking army")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    asked = parser.parse_args()
    scenario, armies = set_up("cross-the-bridge", asked.west, None, None)
    trial = Simulation(scenario, armies, dict.fromkeys(SIDES, "veteran"))
    wins = sum(attackers_win(ShuntlessGame(trial, asked.seed, n)) for n in range(asked.games))
    won = Share.of(wins, asked.games)
    print(f"The attackers win {won.share:.1%} ({won.low:.0%} to {won.high:.0%}) of {asked.games}.")


if __name__ == "__main__":
    main()
