"""The services that commands and controls are handed, among them the limit on a member's pace."""

import time
from collections import Counter
from dataclasses import dataclass

from bot.runtime.database import Database
from bot.runtime.render_pool import RenderPool
from bot.runtime.workers import KeyedWorkers
from engine.service import limits
from engine.store.transaction import Denied


class Throttle:
    """Limits a member's orders in each minute of real time, and then forgets them all."""

    def __init__(self) -> None:
        self._began = time.monotonic()
        self._counts: Counter[int] = Counter()

    def admit(self, member: int) -> None:
        if time.monotonic() - self._began >= 60:
            self._began, self._counts = time.monotonic(), Counter()
        self._counts[member] += 1
        if self._counts[member] > limits.ORDERS_A_MINUTE:
            raise Denied(f"That is over {limits.ORDERS_A_MINUTE} orders a minute. Wait a moment.")


@dataclass(frozen=True)
class Services:
    database: Database
    render_pool: RenderPool
    throttle: Throttle
    deliveries: KeyedWorkers[str]  # by lane of the outbox
    counts: KeyedWorkers[int]  # of the moderators' votes, by game
