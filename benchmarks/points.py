"""Whether armies that are built to exploit the formula beat the bundled ones. Exits with 1 if so.

The search's armies play a few games each, and the better half goes on, until one is left. Only
the fresh games that it then plays count, since those that picked it flatter it.
"""

import argparse
import sys
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice

from benchmarks.exploits import battle_armies, squad_armies
from benchmarks.measures import Measure, report
from engine import setup
from engine.computer.simulator.games import SimulatedGame, Simulation
from engine.content.library import armies_for, bundled_scenario
from engine.core.army import Army
from engine.core.scenario import House
from engine.core.sides import SIDES, other

MOST = 0.75
SQUAD_ARMIES = 32
HOUSE: dict[str, House] = {
    "skirmish": {"prices": "formula", "homemade": "on"},
    "cross-the-bridge": {"prices": "formula"},
}


def wins(name: str, seed: int, army: Army, number: int) -> bool:
    """It takes each side in turn, against each bundled army in turn."""
    scenario, side = setup.with_house(bundled_scenario(name), HOUSE[name]), SIDES[number % 2]
    rivals = list(armies_for(scenario, other(side)).values())
    armies = {side: army, other(side): rivals[number // 2 % len(rivals)]}
    simulation = Simulation(scenario, armies, dict.fromkeys(SIDES, "veteran"))
    *_, last = SimulatedGame(simulation, seed, number).steps()
    return bool(last.after.result and last.after.result.winner == side)


def best_of(name: str, armies: Sequence[Army], games: int, seed: int, jobs: int) -> Measure:
    with ProcessPoolExecutor(jobs) as pool:

        def won(army: Army, numbers: Iterable[int]) -> int:
            return sum(pool.map(partial(wins, name, seed, army), numbers))

        scores, played = [(0, army) for army in armies], 0
        while len(scores) > 1:
            numbers = range(played, played := played + min(played or 2, 8))
            scores = [(score + won(army, numbers), army) for score, army in scores]
            scores.sort(key=lambda each: -each[0])
            print(
                *(f"{score} of {played}: {army.name}" for score, army in scores),
                "",
                sep="\n",
                flush=True,
            )
            del scores[len(scores) // 2 :]
        ((_, best),) = scores
        share = won(best, range(played, played + games)) / games
    figure = f"wins {share:.0%} of {games}"
    return Measure(f"{name}: {best.name}", figure, f"at most {MOST:.0%}", share <= MOST)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=HOUSE)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--games", type=int, default=40, help="for the army that comes out best")
    parser.add_argument("--jobs", type=int, default=2)
    asked = parser.parse_args()
    searches = {
        "skirmish": islice(squad_armies(asked.seed), SQUAD_ARMIES),
        "cross-the-bridge": battle_armies(asked.seed),
    }
    names = [asked.only] if asked.only else searches
    return report(
        [best_of(n, list(searches[n]), asked.games, asked.seed, asked.jobs) for n in names]
    )


if __name__ == "__main__":
    sys.exit(main())
