"""Writes and restores backups, and scrubs what was erased out of SQLite's files.

A backup is one SQLite file, whichever kind the database is.
"""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import URL, Connection, NullPool
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.runtime.connections import explaining, migrating_engine, open_engine
from bot.runtime.database import snapshot
from bot.runtime.locks import claimed
from engine.core.refusals import BadSetup
from engine.store import backup
from engine.store.connecting import DRIVERS, create_file, database_url, described, sqlite_file
from engine.store.transaction import Shards

Fill = Callable[[Connection, Connection], int]

PATIENCE = 60  # seconds for which scrubbing waits for a transaction of the bot's, or for a backup


async def back_up(address: str, file: Path, *, force: bool) -> int:
    url = database_url(address)
    _check_apart(url, file)
    _check_free(file, force=force)
    async with snapshot(url) as source:
        await source.run_sync(backup.check_sound)
        with _draft_of(file) as draft:
            games = await _fill(_url_of(draft), backup.copy, source)
            with closing(sqlite3.connect(draft)) as connection:  # so a read-only disk can hold it
                connection.execute("PRAGMA journal_mode = DELETE")
    return games


async def restore(address: str, file: Path, *, force: bool) -> int:
    url = database_url(address)
    _check_apart(url, file)
    async with snapshot(_url_of(file)) as source:
        await source.run_sync(backup.check_sound)
        async with claimed(url, Shards()):
            if not force and await _is_in_use(url):
                raise BadSetup(f"{described(url)} is not empty. Add --force to replace all of it.")
            if target := sqlite_file(url):
                with _draft_of(target.resolve()) as draft:
                    return await _fill(_url_of(draft), backup.restore, source)
            with explaining(url):
                return await _fill(url, backup.restore, source)


@contextmanager
def _draft_of(file: Path) -> Iterator[Path]:
    """A temporary file that replaces this one only once it is whole."""
    with explaining(_url_of(file)), TemporaryDirectory(prefix=".draft", dir=file.parent) as folder:
        create_file(_url_of(draft := Path(folder, file.name)))
        yield draft
        for leftover in ("-wal", "-shm"):  # SQLite would replay the old file's log into the new
            Path(f"{file}{leftover}").unlink(missing_ok=True)
        draft.replace(file)


async def _fill(url: URL, fill: Fill, source: AsyncConnection) -> int:
    assert source.sync_connection
    async with migrating_engine(url).begin() as target:
        return await target.run_sync(fill, source.sync_connection)


async def _is_in_use(url: URL) -> bool:
    with explaining(url):
        async with open_engine(url, writes=False, poolclass=NullPool).begin() as connection:
            return await connection.run_sync(backup.is_in_use)


def _check_free(file: Path, *, force: bool) -> None:
    if file.is_dir():
        raise BadSetup(f"{file} is a folder. Name a file in it.")
    if not file.parent.is_dir():
        raise BadSetup(f"There is no folder {file.parent}.")
    if file.exists() and not force:
        raise BadSetup(f"{file} is there already. Name another file, or add --force.")


def _check_apart(url: URL, file: Path) -> None:
    if (database := sqlite_file(url)) and database.resolve() == file.resolve():
        raise BadSetup(f"{file} is the database itself. Name another file.")


def _url_of(file: Path) -> URL:
    return URL.create(DRIVERS["sqlite"], database=str(file))


def scrub(file: Path) -> None:
    """Write the file afresh and empty its log, which holds earlier versions of its pages.

    `secure_delete` is not enough for the file: a row that moves to another page may leave a copy.
    """
    try:
        with closing(sqlite3.connect(file, timeout=PATIENCE, isolation_level=None)) as connection:
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute("VACUUM")
            cause = "" if _empty_log(connection) else "another program keeps reading it"
    except sqlite3.Error as error:
        cause = str(error)
    if cause:
        raise BadSetup(
            f"The member is erased from the database, but {file} may still hold traces: {cause}. "
            "Run the same command again to remove them."
        )


def _empty_log(connection: sqlite3.Connection) -> bool:
    """Truncate the log in short tries, since the bot cannot write while one waits for a reader."""
    connection.execute("PRAGMA busy_timeout = 500")
    for _ in range(PATIENCE):
        busy, *_ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if not busy:
            return True
        time.sleep(0.5)
    return False
