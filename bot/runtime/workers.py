"""Short-lived background tasks, at most one for each key, and the one that plays the computer."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Hashable, Iterable
from typing import Generic, TypeVar, cast

from sqlalchemy.exc import SQLAlchemyError

from bot.runtime.database import Database
from bot.runtime.fairness import Stopping, asker
from bot.runtime.process_pool import ProcessPool
from engine.computer import Level, choose
from engine.runner import default_order
from engine.service import play
from engine.store import games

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

    def is_idle(self, key: Key) -> bool:
        return not self._stopped and key not in self._running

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
        asker.set(None)  # or a post would wait behind the member whose order woke its lane
        try:
            while key in self._wanted:
                self._wanted.remove(key)
                await self._run(key)
        except Exception:
            log.exception("%s %s failed", self._name, key)
            self._failed.add(key)
        finally:
            del self._running[key]


async def give_computer_order(database: Database, pool: ProcessPool, number: int) -> None:
    """Give the computer's next order. Its commit wakes this again while the game waits for it."""
    game = await database.read(games.game, number)
    if game.waiting_for is None or game.waiting_for == "moderators" or game.paused:
        return
    if level := game.seats[game.waiting_for].computer:
        try:
            order = await pool.run(game.server, choose, game.state, cast(Level, level))
            await database.write(play.play_computer, number, game.state, order)
        except Stopping:  # the first sweep after the restart finds the game
            return
        except SQLAlchemyError:
            raise
        except Exception:  # it has no clock, so nothing else would ever move the game on
            log.exception("Game %d: the computer failed, so it takes the default", number)
            await database.write(play.play_computer, number, game.state, default_order(game.state))
