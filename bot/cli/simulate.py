"""`warpost simulate`: many games by the computer, and what came of them."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.cli.game_setup import ArmyOption, HouseOption, ScenarioArgument, set_up
from engine.computer import Level

PlayerOption = Annotated[Literal[Level, "random"], typer.Option(help="Who plays this side.")]


def simulate(
    scenario: ScenarioArgument,
    west: ArmyOption = None,
    east: ArmyOption = None,
    house: HouseOption = None,
    games: Annotated[int, typer.Option(min=1, help="How many games to play.")] = 100,
    seed: Annotated[int, typer.Option(help="The same seed gives the same report.")] = 1,
    west_player: PlayerOption = "veteran",
    east_player: PlayerOption = "veteran",
    swap: Annotated[
        bool, typer.Option("--swap", help="The players change sides for every other game.")
    ] = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="How many processes. By default, one a core.")
    ] = None,
    heatmap: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a PNG of where models fell.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Have the computer play a scenario many times, to see whether it is fair.

    The exit status is 1 if a game met an error, a refused order or a broken guarantee.

    Example: warpost simulate cross-the-bridge --games 200 --heatmap fallen.png
    """
    # Imported here, so that the other commands do not wait for Rich and the process pool.
    from bot.cli import simulation
    from engine.computer.simulator.games import Simulation

    chosen, armies = set_up(scenario, west, east, house)
    trial = Simulation(chosen, armies, {"west": west_player, "east": east_player}, swap)
    if simulation.run(trial, games, seed, jobs, heatmap, as_json=as_json).faults:
        raise typer.Exit(1)
