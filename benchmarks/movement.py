"""What a move and the list of options cost in a crowd, against encoding one picture.

The two largest bundled armies meet on the bridge. Nobody shoots, so the table stays full.
The slowest calls and the pictures are then timed again, each round in a new process that remembers
nothing, and all count at their best time. That removes the machine's noise.
Exits with 1 if the 99th percentile of a move costs as much as the encoding.
"""

import argparse
import platform
import random
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from statistics import median, quantiles
from typing import NamedTuple

from msgspec.structs import replace
from rich.console import Console
from rich.table import Table

from benchmarks.measures import encode_with_pillow
from benchmarks.played import BATTLE
from engine import referee, setup
from engine.content.library import armies_for, bundled_army, bundled_scenario
from engine.core import orders as o
from engine.core.army import Army
from engine.core.dice import SeededDice
from engine.core.geometry import BEARINGS, Point
from engine.core.refusals import Illegal
from engine.core.scene import Scene
from engine.core.sides import SIDES, other
from engine.core.state import State
from render.picture import draw
from render.words import Names

MOVE, OPTIONS, ENCODE = "`apply` for a move", "`options`", "Encoding a picture"
MOVES_A_PICTURE = 24
RETIMED = 0.1  # the share of each kind of call, the slowest, that is timed again


class Call(NamedTuple):
    state: State
    move: o.Move | None = None  # with none, it is `options` that is called


Job = Call | Scene


def kind_of(job: Job) -> str:
    return ENCODE if isinstance(job, Scene) else MOVE if job.move else OPTIONS


def milliseconds(job: Job) -> float:
    """Of processor time, so that waiting for other work on the machine does not count."""
    if isinstance(job, Scene):
        image = draw(job, Names()).image()
        start = time.process_time()
        encode_with_pillow(image)
    else:
        state, dice = job.state, SeededDice(0)
        start = time.process_time()
        with suppress(Illegal):
            if job.move:
                referee.apply(state, state.side, job.move, dice)
            else:
                referee.options(state)
    return (time.process_time() - start) * 1000


def size(army: Army) -> int:
    return sum(model.count for unit in army.unit for model in unit.model)


def largest_armies() -> list[Army]:
    bundled = map(bundled_army, armies_for(bundled_scenario(BATTLE), "west"))
    return sorted(bundled, key=size, reverse=True)[:2]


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


def battle(armies: list[Army], seed: int) -> Iterator[Job]:
    """Every unit moves in every turn, and some charge. A refused move is timed like any other."""
    chance, dice = random.Random(seed), SeededDice(seed)
    state = setup.start(bundled_scenario(BATTLE), dict(zip(SIDES, armies, strict=True)), dice).state
    while state.deploying:
        state = referee.apply(state, state.side, o.DeployAuto(), dice).state
    tried: set[o.Order] = set()
    while not state.result:
        yield Call(state)
        options = referee.options(state)
        wanted = (option.order for option in options if isinstance(option.order, o.Move | o.Charge))
        order = next((order for order in wanted if order not in tried), o.End())
        tried = set() if isinstance(order, o.End) else tried | {order}
        if isinstance(order, o.Move):
            move = any_move(state, order, chance)
            yield Call(state, move)
            with suppress(Illegal):
                state, events, _ = referee.apply(state, state.side, move, dice)
                if state.number % MOVES_A_PICTURE == 0:
                    yield events[0].scene
        elif isinstance(order, o.End) or chance.random() < 0.3:
            state = referee.apply(state, state.side, order, dice).state


def battles(armies: list[Army], games: int) -> Iterator[Job]:
    for seed in range(games):
        yield from battle(armies[:: -1 if seed % 2 else 1], seed)


def time_all(jobs: list[Job]) -> list[float]:
    return [milliseconds(job) for job in jobs]


def best_times(jobs: list[Job], first: list[float], rounds: int) -> list[float]:
    """A call that is not timed again keeps its first time, which can only count against it."""
    again = []
    for kind, share in ((MOVE, RETIMED), (OPTIONS, RETIMED), (ENCODE, 1)):
        indices = [index for index, job in enumerate(jobs) if kind_of(job) == kind]
        indices.sort(key=first.__getitem__, reverse=True)
        again += indices[: round(share * len(indices))]
    best = list(first)
    with ProcessPoolExecutor(max_workers=1, max_tasks_per_child=1) as pool:
        for seed in range(rounds):
            random.Random(seed).shuffle(again)
            times = pool.submit(time_all, [jobs[index] for index in again]).result()
            for index, lap in zip(again, times, strict=True):
                best[index] = min(best[index], lap)
    return best


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=12, help="the armies change sides each game")
    parser.add_argument("--rounds", type=int, default=4, help="of timing the slowest calls again")
    arguments = parser.parse_args()
    armies = largest_armies()
    jobs, first = [], []
    for job in battles(armies, max(arguments.games, 1)):
        jobs.append(job)
        first.append(milliseconds(job))
    best = best_times(jobs, first, arguments.rounds)

    def of(kind: str, times: list[float]) -> list[float]:
        return [lap for job, lap in zip(jobs, times, strict=True) if kind_of(job) == kind]

    def slow(kind: str, times: list[float]) -> float:
        return quantiles(of(kind, times), n=100)[-1]

    encoding, encoding_once = median(of(ENCODE, best)), median(of(ENCODE, first))
    sides = " and ".join(f"{army.name} ({size(army)} models)" for army in armies)
    table = Table(
        *("", "Calls", "99th percentile", "Against encoding", "Timed once"),
        title=f"{sides}, Python {platform.python_version()}",
        caption=f"{ENCODE}: {encoding:.1f} ms, the median of {len(of(ENCODE, best))}",
    )
    for kind in (MOVE, OPTIONS):
        calls, lap = len(of(kind, best)), slow(kind, best)
        once = slow(kind, first) / encoding_once
        table.add_row(kind, str(calls), f"{lap:.1f} ms", f"{lap / encoding:.2f}", f"{once:.2f}")
    Console().print(table)
    return 0 if slow(MOVE, best) < encoding else 1


if __name__ == "__main__":
    sys.exit(main())
