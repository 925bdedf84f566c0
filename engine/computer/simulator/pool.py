"""Many games at once, on every core."""

import os
import signal
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from engine.computer.simulator.games import Match
from engine.computer.simulator.record import Record, record_game


def simulate(match: Match, games: int, seed: int, jobs: int | None = None) -> Iterator[Record]:
    """The games in order, so that the number of processes changes nothing but the time."""
    play = partial(record_game, match, seed)
    workers = min(jobs or _cores(), games)
    if workers == 1:
        yield from map(play, range(games))
        return
    # Ctrl-C is for the parent to act on: each worker would print a traceback of its own.
    deaf = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    pool = ProcessPoolExecutor(workers, initializer=deaf)
    try:
        yield from pool.map(play, range(games))
    finally:
        pool.shutdown(cancel_futures=True)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
