"""Opens the database, and runs the store's synchronous functions from the event loop."""

import secrets
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import URL, NullPool
from sqlalchemy.exc import DBAPIError, IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection
from sqlalchemy.orm import Session
from sqlalchemy.orm.exc import StaleDataError

from bot.runtime.connections import (
    AsyncRunner,
    ThreadedRunner,
    explaining,
    migrating_engine,
    open_engine,
)
from bot.runtime.fairness import MemberQueues
from bot.runtime.process_pool import ProcessPool
from engine.core.refusals import BadSetup
from engine.offloading import Memo
from engine.service import scheduler
from engine.store import connecting
from engine.store.connecting import database_url, described, revision_of, sqlite_file
from engine.store.downtime import Uptime
from engine.store.transaction import Transaction

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Clock = Callable[[], float]

TRIES = 5
DEADLOCK = "40P01"


def _lost_a_race(error: BaseException) -> bool:
    deadlock = isinstance(error, DBAPIError) and getattr(error.orig, "sqlstate", None) == DEADLOCK
    return deadlock or isinstance(error, IntegrityError | StaleDataError)


class Database:
    def __init__(
        self,
        address: str,
        clock: Clock,
        committing: Callable[[Transaction], Callable[[], None]] = lambda _: lambda: None,
        new_secret: Callable[[], str] = secrets.token_hex,
        uptime: Callable[[], Uptime | None] = lambda: None,
        pool: ProcessPool | None = None,
    ) -> None:
        """`committing` ends each write, and returns what is to be called once it has committed."""
        self.url = database_url(address)
        self._clock, self._committing, self._new_secret = clock, committing, new_secret
        self._uptime, self._pool = uptime, pool or ProcessPool()
        runner = ThreadedRunner if sqlite_file(self.url) else AsyncRunner
        self._writer, self._reader = runner(self.url, writes=True), runner(self.url, writes=False)
        self._writing, self._reading = MemberQueues(), MemberQueues()

    async def open(self) -> None:
        """Create the database, or bring it up to date."""
        with explaining(self.url):
            connecting.create_file(self.url)
            async with migrating_engine(self.url).begin() as connection:
                await connection.run_sync(connecting.migrate)

    def close_to_members(self) -> None:
        self._writing.close()

    async def close(self) -> None:
        await self._reader.close()
        await self._writer.close()

    async def read(
        self,
        work: Callable[Concatenate[Transaction, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        memo = Memo()

        async def attempt() -> Result:
            async with self._reading.turn():
                begin = self._beginning(memo)
                return await self._reader.run(
                    lambda ours: memo.run(lambda: work(begin(ours), *args, **kwargs))
                )

        return await self._pool.supply(memo, attempt)

    async def write(
        self,
        work: Callable[Concatenate[Transaction, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """Do all of the work or none of it. It may be tried several times, so it only stores.

        A try that needs an offloaded function, such as the rules, is rolled back, and the next has
        the result. The loser of a race starts again too, and sees who won.
        """
        return await self.write_with(Memo(), lambda tx: work(tx, *args, **kwargs))

    async def write_with(self, memo: Memo, work: Callable[[Transaction], Result]) -> Result:
        """As `write`, for work whose offloaded calls have been foreseen, which saves a try."""
        attempt = partial(self._commit, work, memo)
        for _ in range(TRIES - 1):
            try:
                return await self._pool.supply(memo, attempt)
            except (DBAPIError, StaleDataError) as error:
                if not _lost_a_race(error):
                    raise
        return await self._pool.supply(memo, attempt)

    async def _commit(self, work: Callable[[Transaction], Result], memo: Memo) -> Result:
        def transact(session: Session) -> tuple[Callable[[], None], Result]:
            with session.begin():
                result = work(tx := begin(session))
                scheduler.hear_endings(tx)
                return self._committing(tx), result

        async with self._writing.turn():
            begin = self._beginning(memo)
            committed, result = await self._writer.run(lambda it: memo.run(partial(transact, it)))
        committed()
        return result

    def _beginning(self, memo: Memo) -> Callable[[Session], Transaction]:
        """A maker of Transactions. The clock is read first, so the service shows any outage."""
        now, uptime = self._clock(), self._uptime()
        return lambda session: Transaction(session, now, self._new_secret, uptime, memo)


class DatabaseNotReady(BadSetup):
    """The database needs creating or upgrading, which the next `warpost run` does."""


@asynccontextmanager
async def snapshot(url: URL) -> AsyncIterator[AsyncConnection]:
    """The database as it is at this moment, whatever a running bot does to it meanwhile."""
    missing = DatabaseNotReady(f"There is no Warpost database at {described(url)}.")
    if (file := sqlite_file(url)) and not file.exists():
        raise missing
    with explaining(url):
        async with open_engine(url, writes=False, poolclass=NullPool).begin() as connection:
            if await connection.run_sync(revision_of) is None:
                raise missing
            yield connection


@asynccontextmanager
async def open_existing(address: str) -> AsyncIterator[Database]:
    async with snapshot(url := database_url(address)) as connection:
        if await connection.run_sync(revision_of) != connecting.latest_revision():
            raise DatabaseNotReady(
                f"{described(url)} is from an older Warpost. `warpost run` upgrades it."
            )
    database = Database(address, time.time)
    try:
        with explaining(url):
            yield database
    finally:
        await database.close()


async def write_existing(address: str, work: Callable[[Transaction], Result]) -> Result:
    async with open_existing(address) as database:
        return await database.write(work)
