"""Connections to the database, and where a transaction runs so that it holds up nothing."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from sqlalchemy import URL, NullPool, create_engine, event
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncEngine, AsyncSession, create_async_engine
from sqlalchemy.orm import Session

from engine.core.refusals import BadSetup
from engine.store.connecting import connect_to_postgres, described, prepare_sqlite, sqlite_file

Result = TypeVar("Result")

READING_THREADS = 3
# All are kept, since a new one must log in and prepare each statement again. The latest is warmest.
POSTGRES_POOL: dict[str, Any] = {"pool_size": 10, "max_overflow": 0, "pool_use_lifo": True}


class ThreadedRunner:
    """Runs each SQLite transaction whole in a thread. Writes queue for a single one.

    Through aiosqlite, each statement goes back to the event loop several times with the lock held.
    `benchmarks.load --aiosqlite` measures what that costs.
    """

    def __init__(self, url: URL, *, writes: bool) -> None:
        self._engine = create_engine(url.set(drivername="sqlite"), hide_parameters=True)
        prepare_sqlite(self._engine, writes=writes)
        self._threads = ThreadPoolExecutor(1 if writes else READING_THREADS, "database")

    async def run(self, work: Callable[[Session], Result]) -> Result:
        def transact() -> Result:
            with Session(self._engine) as session:
                return work(session)

        return await asyncio.get_running_loop().run_in_executor(self._threads, transact)

    async def close(self) -> None:
        await asyncio.get_running_loop().run_in_executor(self._threads, self._engine.dispose)


class AsyncRunner:
    """Runs PostgreSQL's transactions side by side, each waiting only for its own game."""

    def __init__(self, url: URL, *, writes: bool, **options: Any) -> None:
        self._engine = open_engine(url, writes=writes, **POSTGRES_POOL | options)

    async def run(self, work: Callable[[Session], Result]) -> Result:
        async with AsyncSession(self._engine) as session:
            return await session.run_sync(work)

    async def close(self) -> None:
        await self._engine.dispose()


def open_engine(
    url: URL, *, writes: bool, foreign_keys: bool = True, **options: object
) -> AsyncEngine:
    if not sqlite_file(url):
        # A reader sees one moment throughout, as it does in SQLite.
        isolation = "READ COMMITTED" if writes else "REPEATABLE READ"
        options = {"pool_pre_ping": True, "isolation_level": isolation} | options
    try:
        # Parameters stay out of error messages, since a game's secret is one of them.
        engine = create_async_engine(url, hide_parameters=True, **options)
    except ModuleNotFoundError:
        raise BadSetup('PostgreSQL needs the extra “postgres”: pip install ".[postgres]"') from None
    if sqlite_file(url):
        prepare_sqlite(engine.sync_engine, writes=writes, foreign_keys=foreign_keys)
    else:
        event.listen(engine.sync_engine, "do_connect", connect_to_postgres)
    return engine


def migrating_engine(url: URL) -> AsyncEngine:
    """An engine for changing the tables. It keeps no connection, so it needs no closing."""
    return open_engine(url, writes=True, foreign_keys=False, poolclass=NullPool)


@contextmanager
def explaining(url: URL) -> Iterator[None]:
    """Turns a database's failure into one line for the host."""
    try:
        yield
    except (DBAPIError, OSError) as error:
        cause = str(getattr(error, "orig", None) or getattr(error, "strerror", None) or error)
        cause = cause.split("\n")[0].rpartition("'>: ")[2].rstrip(".")
        raise BadSetup(f"The database {described(url)} cannot be used: {cause}.") from None
