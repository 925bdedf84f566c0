"""Locks a shard to one process. Two would both answer its servers' members, and race to post."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractContextManager, AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import NoReturn

from filelock import FileLock, Timeout
from sqlalchemy import URL, NullPool, func, select, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.runtime.connections import explaining, open_engine
from engine.core.refusals import BadSetup
from engine.store.connecting import create_file, described, sqlite_file
from engine.store.transaction import Shards

# The first halves of advisory locks' keys. The second is a shard, or a number of shards.
SHARD, SHARD_COUNT = 0x57_50_53_48, 0x57_50_53_43
OTHER_COUNTS = text("""
    SELECT objid FROM pg_locks JOIN pg_database ON pg_database.oid = database
    WHERE locktype = 'advisory' AND datname = current_database()
      AND classid = :kind AND objid <> :total
""")
# So that the server lets go within a minute of a machine that has vanished.
KEEPALIVES = {"idle": 20, "interval": 10, "count": 3}
PATIENCE = 2  # seconds, since the locks of a process that has just ended may outlast it a moment
CHECK_EVERY = 5

log = logging.getLogger(__name__)


class AlreadyRunning(BadSetup):
    """Another process has the database, or some of the shards."""


@asynccontextmanager
async def claimed(url: URL, shards: Shards) -> AsyncIterator[Callable[[], Awaitable[object]]]:
    """Lock the database or its shards. The lock ends with the process, so none is left behind.

    Gives a function that holds on to the lock, and raises AlreadyRunning if it goes to another.
    """
    async with AsyncExitStack() as held:
        with explaining(url):
            if file := sqlite_file(url):
                create_file(url)
                held.enter_context(_lock_file(file))
            else:
                held.push_async_callback((claim := ShardClaim(url, shards)).release)
                try:
                    await claim.take()
                except AlreadyRunning:
                    await asyncio.sleep(PATIENCE)
                    await claim.take()
        yield asyncio.Event().wait if file else claim.keep


def _lock_file(file: Path) -> AbstractContextManager[object]:
    try:
        return FileLock(f"{file.resolve()}.lock").acquire(PATIENCE)
    except Timeout:
        raise AlreadyRunning(f"Another Warpost is running on {file}. Stop it first.") from None


class ShardClaim:
    def __init__(self, url: URL, shards: Shards) -> None:
        self._where, self._shards = described(url), shards
        self._engine = open_engine(
            url, writes=True, poolclass=NullPool, isolation_level="AUTOCOMMIT"
        )
        self._connection: AsyncConnection | None = None

    async def take(self) -> None:
        await self.release()
        self._connection = connection = await self._engine.connect()
        total = self._shards.total
        for name, value in KEEPALIVES.items():
            await connection.execute(text(f"SET tcp_keepalives_{name} = {value}"))
        await connection.execute(select(func.pg_advisory_lock_shared(SHARD_COUNT, total)))
        for shard in self._shards.own:
            if not await connection.scalar(select(func.pg_try_advisory_lock(SHARD, shard))):
                await self._give_way(f"shard {shard}")
        if other := await connection.scalar(OTHER_COUNTS, {"kind": SHARD_COUNT, "total": total}):
            await self._give_way(f"SHARD_COUNT={other}")

    async def keep(self) -> NoReturn:
        """The locks go with the connection, so after any break they are taken afresh."""
        while True:
            await asyncio.sleep(CHECK_EVERY)
            try:
                await (self._connection.execute(select(1)) if self._connection else self.take())
            except (DBAPIError, OSError) as error:
                log.warning("The database is out of reach: %s", getattr(error, "orig", error))
                await self.release()

    async def release(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            await connection.invalidate()
            await connection.close()

    async def _give_way(self, what: str) -> NoReturn:
        await self.release()
        raise AlreadyRunning(
            f"Another Warpost is running on {self._where} with {what}. Stop it first."
        )
