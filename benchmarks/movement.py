"""What a move and the list of options cost in a crowd, against encoding one picture.

The two largest bundled armies meet on the bridge. Nobody shoots, so the table stays full.
Exits with 1 if either 99th percentile costs as much as the encoding.
"""

import argparse
import platform
import random
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from statistics import fmean, median, quantiles

from msgspec.structs import replace
from rich.console import Console
from rich.table import Table

from benchmarks.played import BATTLE
from engine import opening, referee
from engine.content.library import armies_for, bundled_army, bundled_scenario
from engine.core import orders as o
from engine.core.army import Army
from engine.core.dice import SeededDice
from engine.core.geometry import BEARINGS, Point
from engine.core.refusals import Illegal
from engine.core.sides import SIDES, other
from engine.core.state import State
from render.names import Names
from render.picture import draw, encode

MOVE, OPTIONS, ENCODE = "`apply` for a move", "`options`", "Encoding a picture"
MOVES_A_PICTURE = 8


class Stopwatch:
    """Milliseconds of processor time, so that other work on the machine does not count."""

    def __init__(self) -> None:
        self.laps: dict[str, list[float]] = defaultdict(list)

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        start = time.process_time()
        try:
            yield
        finally:
            self.laps[name].append((time.process_time() - start) * 1000)


def size(army: Army) -> int:
    return sum(model.count for unit in army.unit for model in unit.model)


def any_move(state: State, move: o.Move, chance: random.Random) -> o.Move:
    """Mostly at the enemy, so that the armies meet and crowd."""
    enemy, table = other(state.side), state.table
    anywhere = o.Spot(Point(chance.uniform(0, table.width), chance.uniform(12, 24)).rounded())
    toward = [o.Toward(unit.id) for unit in state.on_table(enemy)]
    destinations: list[o.Destination] = [
        o.Heading(enemy),
        chance.choice(toward) if toward else anywhere,
        o.Heading(chance.choice(list(BEARINGS))),
        anywhere,
    ]
    formations: list[o.Formation | None] = [None, "line", "column", "block", "loose"]
    (to,) = chance.choices(destinations, [8, 4, 1, 1])
    (formation,) = chance.choices(formations, [16, 1, 1, 1, 1])
    return replace(move, to=to, formation=formation)


def battle(armies: list[Army], seed: int, watch: Stopwatch) -> None:
    """Every unit moves in every turn, and some charge. A refused move is timed like any other."""
    chance, dice = random.Random(seed), SeededDice(seed)
    state = opening.start(
        bundled_scenario(BATTLE), dict(zip(SIDES, armies, strict=True)), dice
    ).state
    while state.deploying:
        state = referee.apply(state, state.side, o.DeployAuto(), dice).state
    tried: set[o.Order] = set()
    while not state.result:
        with watch.timing(OPTIONS):
            options = referee.options(state)
        wanted = (option.order for option in options if isinstance(option.order, o.Move | o.Charge))
        order = next((order for order in wanted if order not in tried), o.End())
        tried = set() if isinstance(order, o.End) else tried | {order}
        if isinstance(order, o.Move):
            move = any_move(state, order, chance)
            with suppress(Illegal):
                with watch.timing(MOVE):
                    state, events, _ = referee.apply(state, state.side, move, dice)
                if len(watch.laps[MOVE]) % MOVES_A_PICTURE == 0:
                    image = draw(events[0].scene, Names()).image()
                    with watch.timing(ENCODE):
                        encode(image)
        elif isinstance(order, o.End) or chance.random() < 0.3:
            state = referee.apply(state, state.side, order, dice).state


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=12, help="the armies change sides each game")
    games = max(parser.parse_args().games, 1)
    bundled = map(bundled_army, armies_for(bundled_scenario(BATTLE), "west"))
    armies = sorted(bundled, key=size, reverse=True)[:2]
    watch = Stopwatch()
    for seed in range(games):
        battle(armies[:: -1 if seed % 2 else 1], seed, watch)

    encoding = median(watch.laps[ENCODE])
    sides = " and ".join(f"{army.name} ({size(army)} models)" for army in armies)
    table = Table(
        *("", "Times", "Mean", "99th percentile", "Against encoding"),
        title=f"{sides}, Python {platform.python_version()}",
        caption=f"{ENCODE}: {encoding:.1f} ms, the median of {len(watch.laps[ENCODE])}",
    )
    ratios = []
    for name in (MOVE, OPTIONS):
        laps = watch.laps[name]
        slow = quantiles(laps, n=100)[-1]
        ratios.append(ratio := slow / encoding)
        verdict = f"{ratio:.2f} {'met' if ratio < 1 else '[red]MISSED'}"
        table.add_row(name, str(len(laps)), f"{fmean(laps):.1f} ms", f"{slow:.1f} ms", verdict)
    Console().print(table)
    return 0 if max(ratios) < 1 else 1


if __name__ == "__main__":
    sys.exit(main())
