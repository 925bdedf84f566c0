"""Which servers the bot can vouch for having served, so that their clocks may run."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import discord

from engine.store.downtime import Service

LONGEST_BEAT = 30  # seconds


def system_time() -> float:
    """Not the monotonic clock, which stands still while a laptop sleeps."""
    return discord.utils.utcnow().timestamp()


class Attendance:
    """A heartbeat, written to the database, vouches for the servers that Discord is delivering.

    So no cause of an outage has to be recognised. A process that is new or was suspended, or whose
    database fails or hangs, has no recent beat, and vouches for nothing until its next one.
    """

    def __init__(self, sweep_seconds: int) -> None:
        self.beats_a_sweep = -(-sweep_seconds // LONGEST_BEAT)
        self.beat_seconds = sweep_seconds / self.beats_a_sweep
        self._last_beat = 0.0
        self._unbroken: frozenset[int] = frozenset()
        self._cut_off: frozenset[int] = frozenset()
        self._lost_in_this_beat: set[int] = set()

    def service(self) -> Service:
        missed_a_beat = system_time() - self._last_beat > 2 * self.beat_seconds + 1
        return Service(frozenset() if missed_a_beat else self._unbroken, self._cut_off)

    def lose(self, servers: Iterable[int]) -> None:
        """Discord has stopped delivering these."""
        lost = frozenset(servers)
        self._unbroken -= lost
        self._cut_off |= lost
        self._lost_in_this_beat |= lost

    @contextmanager
    def beat(self, served: frozenset[int]) -> Iterator[None]:
        """Around the transaction that accounts for these servers' time. One at a time."""
        began, self._lost_in_this_beat = system_time(), set()
        try:
            yield
        except BaseException:
            self._unbroken = frozenset()
            raise
        self._last_beat, self._unbroken = began, served - self._lost_in_this_beat
        self._cut_off -= self._unbroken
