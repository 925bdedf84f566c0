"""A limit on how often one member may do something."""

import time
from collections import Counter

from engine.service import limits
from engine.store.transaction import Denied


class Throttle:
    """Counts within each minute of real time, and so forgets all who have gone quiet."""

    def __init__(self) -> None:
        self._began = time.monotonic()
        self._counts: Counter[int] = Counter()

    def admit(self, member: int) -> None:
        if time.monotonic() - self._began >= 60:
            self._began, self._counts = time.monotonic(), Counter()
        self._counts[member] += 1
        if self._counts[member] > limits.ORDERS_A_MINUTE:
            raise Denied(f"That is over {limits.ORDERS_A_MINUTE} orders a minute. Wait a moment.")
