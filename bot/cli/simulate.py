"""`warpost simulate`: many games by the computer, and what came of them."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import typer
from msgspec.structs import replace

from bot.cli.game_setup import ArmyOption, HouseOption, ScenarioArgument, set_up
from engine.computer import Level
from engine.computer.simulator import batch
from engine.computer.simulator.games import SimulatedGame, Simulation
from engine.computer.simulator.report import CONFIDENCE, SimulationReport, report
from engine.core.onlooker import scene_of
from engine.core.prose import count, unit_title
from engine.core.sides import SIDES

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
    # Imported here, so that the other commands do not wait for Rich.
    from rich.console import Console
    from rich.progress import track

    chosen, armies = set_up(scenario, west, east, house)
    trial = Simulation(chosen, armies, {"west": west_player, "east": east_player}, swap)
    # An army that does not fit and a file that cannot be written are found before the long wait.
    opening = scene_of(SimulatedGame(trial, seed, 0).state)
    opening = replace(opening, table=chosen.table)  # scattered terrain differs in each game
    if heatmap:
        heatmap.open("ab").close()
    errors = Console(stderr=True)
    playing = track(
        batch.simulate(trial, games, seed, jobs),
        "Playing",
        total=games,
        console=errors,
        transient=True,
        auto_refresh=False,  # its thread would be running when the workers are forked
        disable=not errors.is_terminal,
    )
    summaries = list(playing)
    figures = report(trial, seed, summaries)
    if heatmap:
        from render.heatmap import heat_map

        fallen = {s: [at for r in summaries for side, at in r.fallen if side == s] for s in SIDES}
        heatmap.write_bytes(heat_map(opening, fallen, games))
    if as_json:
        print(msgspec.json.encode(figures).decode())
    else:
        Console(markup=False, emoji=False, highlight=False).print(*_in_words(figures), sep="\n")
    if figures.faults:
        raise typer.Exit(1)


def _in_words(figures: SimulationReport) -> Iterator[object]:
    house = " ".join(f"{key}={value}" for key, value in figures.house.items())
    yield f"{figures.scenario}: {count(figures.games, 'game')} from seed {figures.seed}, {house}"
    for side in SIDES:
        army = figures.armies.get(side, "the scenario's units")
        first = " in the odd games" if figures.swap else ""
        yield f"{side.title()}: {army}, played by {figures.players[side]}{first}"
    yield _table(
        ["Winner", "Games", "Share", f"{CONFIDENCE:.0%} interval"],
        (
            [winner, str(won.games), f"{won.share:.1%}", f"{won.low:.1%} to {won.high:.1%}"]
            for winner, won in [*figures.wins.items(), *figures.wins_by_player.items()]
        ),
    )
    yield _table(
        ["Length", "Mean", "Least", "Most"],
        (
            [name, f"{length.mean:.1f}", str(length.least), str(length.most)]
            for name, length in (("turns", figures.turns), ("orders", figures.orders))
        ),
    )
    yield _table(
        ["Unit", "Side", "Models", "Mean lost", "Destroyed"],
        (
            [
                unit_title(u.unit, u.name),
                u.side,
                str(u.models),
                f"{u.lost:.1f}",
                f"{u.destroyed:.0%}",
            ]
            for u in figures.losses
        ),
    )
    yield _table(
        ["Special rule", "Games", "Share", "Times a game"],
        (
            [rule, str(met.games), f"{met.share:.0%}", f"{met.times / figures.games:.1f}"]
            for rule, met in figures.rules.items()
        ),
    )
    yield (
        f"{count(figures.errors, 'error')}, {count(figures.refused_orders, 'refused order')}, "
        f"{count(figures.broken_guarantees, 'broken guarantee')}."
    )
    yield from figures.faults


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> object:
    from rich.table import Column, Table

    first, *others = headings
    table = Table(first, *(Column(heading, justify="right") for heading in others))
    for row in rows:
        table.add_row(*row)
    return table
