"""Who goes next: servers take turns at the workers, and a member's requests go one by one."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

from engine.core.refusals import Refusal

Item = TypeVar("Item")

RESTARTING = "Warpost is restarting, so it cannot answer. Try again in a minute."

# The member whose interaction the present task is answering. Posts and timers have none.
asker: ContextVar[int | None] = ContextVar("asker", default=None)


class Stopping(Refusal):
    """No more turns are given."""


class MemberQueues:
    """However much one member asks for at once, everybody else waits behind only one piece."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._closed = False

    def close(self) -> None:
        """Refuse every member who has yet to be served. The last posts still pass."""
        self._closed = True

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        if (member := asker.get()) is None:
            yield
            return
        async with self._locks.setdefault(member, asyncio.Lock()):
            if self._closed:
                raise Stopping(RESTARTING)
            yield


class RoundRobin(Generic[Item]):
    """Lends a free item to the server that holds fewest, and the last only to one with none.

    So whatever one server asks for, another finds an item waiting.
    """

    def __init__(self, items: Iterable[Item]) -> None:
        self.idle = list(items)  # the latest is lent first, since a worker's caches are warm
        self._waiting: dict[int, deque[asyncio.Future[Item]]] = {}  # in the order of their turns
        self._held: Counter[int] = Counter()

    async def take(self, server: int) -> Item:
        turn: asyncio.Future[Item] = asyncio.Future()
        self._waiting.setdefault(server, deque()).append(turn)
        self._hand_out()
        try:
            return await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self.give_back(server, turn.result())
            raise

    def give_back(self, server: int, item: Item) -> None:
        self._held -= Counter([server])
        self.idle.append(item)
        if server in self._waiting:  # behind those who came during its turn
            self._waiting[server] = self._waiting.pop(server)
        self._hand_out()

    def _hand_out(self) -> None:
        while self.idle and self._waiting:
            server = min(self._waiting, key=self._held.__getitem__)
            if self._held[server] and len(self.idle) == 1:
                return
            queue = self._waiting.pop(server)
            if not (turn := queue.popleft()).cancelled():
                self._held[server] += 1
                turn.set_result(self.idle.pop())
            if queue:
                self._waiting[server] = queue
