"""Short-lived background tasks, at most one for each key."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Hashable, Iterable
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)

log = logging.getLogger(__name__)


class KeyedWorkers(Generic[Key]):
    """Runs one task for each key that is woken. The work is stored, so a sweep can retry it."""

    def __init__(self, name: str, run: Callable[[Key], Awaitable[None]]) -> None:
        self._name, self._run = name, run
        self._running: dict[Key, asyncio.Task[None]] = {}
        self._wanted: set[Key] = set()
        self._failed: set[Key] = set()
        self._stopped = False

    def wake(self, keys: Iterable[Key]) -> None:
        """Run the task for each key: now, or once more after the run that is under way."""
        for key in () if self._stopped else keys:
            self._wanted.add(key)
            if key not in self._running:
                self._running[key] = asyncio.create_task(self._work(key))

    async def done(self, key: Key, patience: float) -> None:
        """Wait for a key's task, if one is under way, but no longer than so many seconds."""
        if task := self._running.get(key):
            await asyncio.wait([task], timeout=patience)

    def retry(self) -> None:
        failed, self._failed = self._failed, set()
        self.wake(failed)

    async def stop(self, grace: float) -> None:
        self._stopped = True
        if tasks := list(self._running.values()):
            _, late = await asyncio.wait(tasks, timeout=grace)
            for task in late:
                task.cancel()
            await asyncio.gather(*late, return_exceptions=True)

    async def _work(self, key: Key) -> None:
        try:
            while key in self._wanted:
                self._wanted.remove(key)
                await self._run(key)
        except Exception:
            log.exception("%s %s failed", self._name, key)
            self._failed.add(key)
        finally:
            del self._running[key]
