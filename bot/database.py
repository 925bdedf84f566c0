"""Runs the store's synchronous functions from the event loop."""

import asyncio
import secrets
from collections.abc import Callable, Iterator
from contextlib import AbstractAsyncContextManager, contextmanager, nullcontext
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import URL, NullPool
from sqlalchemy.exc import DBAPIError, IntegrityError
from sqlalchemy.ext.asyncio import AsyncEngine, AsyncSession, create_async_engine
from sqlalchemy.orm.exc import StaleDataError

from engine.core.refusals import BadSetup
from engine.store.connecting import create_file, database_url, described, prepare, sqlite_file
from engine.store.migrating import migrate
from engine.store.transaction import Transaction

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Clock = Callable[[], float]

TRIES = 5
DEADLOCK = "40P01"


class Database:
    def __init__(
        self,
        address: str,
        clock: Clock,
        committed: Callable[[Transaction], None] = lambda _: None,
        new_secret: Callable[[], str] = secrets.token_hex,
    ) -> None:
        self.url = database_url(address)
        self._clock, self._committed, self._new_secret = clock, committed, new_secret
        self._writer = open_engine(self.url, writes=True)
        self._reader = open_engine(self.url, writes=False)
        # SQLite has one writer. Queueing for it here is fair, and keeps to one connection.
        self._turn: AbstractAsyncContextManager[object] = (
            asyncio.Lock() if sqlite_file(self.url) else nullcontext()
        )

    async def open(self) -> None:
        """Create the database, or bring it up to date."""
        with explaining(self.url):
            create_file(self.url)
            async with migrating_engine(self.url).begin() as connection:
                await connection.run_sync(migrate)

    async def close(self) -> None:
        await self._writer.dispose()
        await self._reader.dispose()

    async def read(
        self,
        work: Callable[Concatenate[Transaction, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        async with AsyncSession(self._reader) as session:
            tx = Transaction(session.sync_session, self._clock())
            return await session.run_sync(lambda _: work(tx, *args, **kwargs))

    async def write(
        self,
        work: Callable[Concatenate[Transaction, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """Do all of the work or none of it. The loser of a race starts again, and sees who won."""
        for _ in range(TRIES - 1):
            try:
                return await self._commit(lambda tx: work(tx, *args, **kwargs))
            except (DBAPIError, StaleDataError) as error:
                if not _lost_a_race(error):
                    raise
        return await self._commit(lambda tx: work(tx, *args, **kwargs))

    async def _commit(self, work: Callable[[Transaction], Result]) -> Result:
        async with self._turn, AsyncSession(self._writer) as session, session.begin():
            tx = Transaction(session.sync_session, self._clock(), self._new_secret)
            result = await session.run_sync(lambda _: work(tx))
        self._committed(tx)
        return result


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
    prepare(engine.sync_engine, writes=writes, foreign_keys=foreign_keys)
    return engine


def migrating_engine(url: URL) -> AsyncEngine:
    """For changing the tables themselves. It keeps no connection, so it needs no closing."""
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


def _lost_a_race(error: DBAPIError | StaleDataError) -> bool:
    if isinstance(error, IntegrityError | StaleDataError):
        return True
    return getattr(error.orig, "sqlstate", None) == DEADLOCK
