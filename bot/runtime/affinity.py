"""Which processor cores the bot and its workers run on. This does nothing outside Linux."""

import os
import random
import sys
from contextlib import suppress

CORES = sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []  # that the host allows


def keep_to_one_core() -> None:
    """For this thread and those that it starts, which pass the interpreter lock back and forth.

    They cannot use a second core, and lose their cache each time that the lock crosses to one. The
    core is chosen by chance, so that the bots on one machine do not all choose alike.
    """
    _run_on(0, random.sample(CORES, min(len(CORES), 1)))


def allow_every_core(process: int) -> None:
    """For a worker, which would otherwise inherit the bot's one."""
    _run_on(process, CORES)


def _run_on(process: int, cores: list[int]) -> None:
    if sys.platform == "linux":
        with suppress(OSError):  # a sandbox may forbid it, and a worker may have died
            os.sched_setaffinity(process, cores)
