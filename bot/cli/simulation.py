"""Runs a simulation with a progress bar, and prints its report."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import msgspec
from rich.console import Console, RenderableType
from rich.progress import track
from rich.table import Column, Table

from engine.computer.simulator.batch import GameSummary, simulate
from engine.computer.simulator.games import SimulatedGame, Simulation
from engine.computer.simulator.report import CONFIDENCE, SimulationReport, report
from engine.core.onlooker import scene_of
from engine.core.prose import count
from engine.core.scene import Scene
from engine.core.sides import SIDES


def run(
    simulation: Simulation,
    games: int,
    seed: int,
    jobs: int | None,
    heatmap: Path | None,
    *,
    as_json: bool,
) -> SimulationReport:
    # An army that does not fit and a file that cannot be written are found before the long wait.
    opening = scene_of(SimulatedGame(simulation, seed, 0).state)
    if heatmap:
        heatmap.open("ab").close()
    errors = Console(stderr=True)
    playing = simulate(simulation, games, seed, jobs)
    summaries = list(
        track(
            playing,
            "Playing",
            total=games,
            console=errors,
            transient=True,
            auto_refresh=False,  # its thread would be running when the workers are forked
            disable=not errors.is_terminal,
        )
    )
    figures = report(simulation, seed, summaries)
    if heatmap:
        heatmap.write_bytes(_heat_map(opening, summaries))
    if as_json:
        print(msgspec.json.encode(figures).decode())
    else:
        console = Console(markup=False, emoji=False, highlight=False)
        for part in _in_words(figures):
            console.print(part)
    return figures


def _heat_map(opening: Scene, summaries: Sequence[GameSummary]) -> bytes:
    from render.heatmap import heat_map

    fallen = {side: [at for r in summaries for s, at in r.fallen if s == side] for side in SIDES}
    return heat_map(opening, fallen, len(summaries))


def _in_words(figures: SimulationReport) -> Iterator[RenderableType]:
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
            [f"{u.unit} {u.name}", u.side, str(u.models), f"{u.lost:.1f}", f"{u.destroyed:.0%}"]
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


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    first, *others = headings
    table = Table(first, *(Column(heading, justify="right") for heading in others))
    for row in rows:
        table.add_row(*row)
    return table
