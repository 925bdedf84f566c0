"""Limits how much one member can ask for in a short time, in all the servers of this process.

These guard the host's processor, so they run on real time and are not stored. Nothing here waits,
so requests that come at once are counted one after another.
"""

import math
import time
from collections import deque
from typing import NamedTuple

from engine.core.prose import count
from engine.store.transaction import Denied

MINUTE = 60


class Rate(NamedTuple):
    what: str
    most: int
    minutes: int

    def __str__(self) -> str:
        span = f"in {self.minutes} minutes" if self.minutes > 1 else "a minute"
        return f"{self.most} {self.what} {span}"


ORDERS = Rate("orders", 300, 1)
ODDS = Rate("odds", 60, 1)
REPLAYS = Rate("replays and records", 20, 10)
# A game does not keep who arranged it, so the store cannot count these as it does challenges.
ARRANGED = Rate("arranged games", 30, 60)
# An army or a scenario that is refused has cost as much to check as one that is not.
SETUPS = Rate("imports and tries at a challenge", 120, 10)


class Throttle:
    def __init__(self) -> None:
        # When each thing that was admitted stops counting. The longest unused comes first.
        self._lapses: dict[tuple[int, Rate], deque[float]] = {}

    def admit(self, member: int, rate: Rate = ORDERS, how_many: int = 1) -> None:
        """Count them all, or refuse them all and count none."""
        if how_many > rate.most:
            raise Denied(f"That is {how_many} at once, and the most is {rate}.")
        now = time.monotonic()
        self._forget_the_idle(now)
        lapses = self._lapses.get((member, rate), deque(maxlen=rate.most))
        in_the_way = len(lapses) + how_many - rate.most
        if in_the_way > 0 and (wait := lapses[in_the_way - 1] - now) > 0:
            raise Denied(f"That is over {rate}, which is the most. Try again in {_about(wait)}.")
        if how_many:
            lapses.extend([now + rate.minutes * MINUTE] * how_many)
            self._lapses.pop((member, rate), None)
            self._lapses[member, rate] = lapses

    def _forget_the_idle(self, now: float) -> None:
        while (oldest := next(iter(self._lapses), None)) and self._lapses[oldest][-1] <= now:
            del self._lapses[oldest]


def _about(seconds: float) -> str:
    if seconds <= MINUTE:
        return count(math.ceil(seconds), "second")
    return count(math.ceil(seconds / MINUTE), "minute")
