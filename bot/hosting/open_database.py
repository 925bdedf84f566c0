"""Opens a database that is already there, without creating or upgrading one."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sqlalchemy import URL, NullPool
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.runtime.connections import explaining, open_engine
from bot.runtime.database import Database
from engine.core.refusals import BadSetup
from engine.store.connecting import database_url, described, sqlite_file
from engine.store.migrating import latest_revision, revision_of


class NotYet(BadSetup):
    """The database needs creating or upgrading, which the next `warpost run` does."""


@asynccontextmanager
async def snapshot(url: URL) -> AsyncIterator[AsyncConnection]:
    """The database as it is at this moment, whatever a running bot does to it meanwhile."""
    missing = NotYet(f"There is no Warpost database at {described(url)}.")
    if (file := sqlite_file(url)) and not file.exists():
        raise missing
    with explaining(url):
        async with open_engine(url, writes=False, poolclass=NullPool).begin() as connection:
            if await connection.run_sync(revision_of) is None:
                raise missing
            yield connection


@asynccontextmanager
async def existing(address: str) -> AsyncIterator[Database]:
    async with snapshot(url := database_url(address)) as connection:
        if await connection.run_sync(revision_of) != latest_revision():
            raise NotYet(f"{described(url)} is from an older Warpost. `warpost run` upgrades it.")
    database = Database(address, time.time)
    try:
        with explaining(url):
            yield database
    finally:
        await database.close()
