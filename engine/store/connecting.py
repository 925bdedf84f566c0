"""Addresses of databases, and how a connection to each kind is set up."""

import sqlite3
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Dialect, Engine, event, make_url
from sqlalchemy.exc import ArgumentError

from engine.core.refusals import BadSetup

DRIVERS = {
    "sqlite": "sqlite+aiosqlite",
    "postgres": "postgresql+asyncpg",
    "postgresql": "postgresql+asyncpg",
}
CONNECT_SECONDS = 10
OLDEST_SQLITE = (3, 35)  # the first with RETURNING


def database_url(address: str) -> URL:
    """An address as people write it, with the driver that Warpost uses."""
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in DRIVERS:
        raise BadSetup("DATABASE_URL starts with sqlite:/// and a file, or with postgres://.")
    url = url.set(drivername=DRIVERS[url.get_backend_name()])
    if url.get_backend_name() == "sqlite" and url.database in (None, "", ":memory:"):
        raise BadSetup("DATABASE_URL names no file, so every game would be lost at a restart.")
    if file := sqlite_file(url):
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            has, needs = (
                ".".join(map(str, each)) for each in (sqlite3.sqlite_version_info, OLDEST_SQLITE)
            )
            raise BadSetup(
                f"Warpost needs SQLite {needs} or newer, and this Python has {has}. "
                "Use a newer Python, or PostgreSQL."
            )
        return url.set(database=str(file.expanduser()))
    if "sslmode" in url.query:  # libpq's word for it, which hosting services hand out
        url = url.update_query_dict({"ssl": str(url.query["sslmode"])})
    return url.difference_update_query(["sslmode"])


def sqlite_file(url: URL) -> Path | None:
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


def described(url: URL) -> str:
    """The address for people to read: with no password, which may also be in its query."""
    return str(sqlite_file(url) or url.set(drivername="postgres", query={}))


def create_file(url: URL) -> None:
    """A new SQLite file is for its owner alone, since it will hold the secrets of the dice."""
    if (file := sqlite_file(url)) and not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch(0o600)


def prepare(engine: Engine, *, writes: bool, foreign_keys: bool = True) -> None:
    if engine.dialect.name == "sqlite":
        _prepare_sqlite(engine, writes=writes, foreign_keys=foreign_keys)
    else:
        event.listen(engine, "do_connect", _connect_to_postgres)


def _prepare_sqlite(engine: Engine, *, writes: bool, foreign_keys: bool) -> None:
    """Make SQLite durable, and let its writers wait their turn.

    A transaction that begins by reading cannot wait for the write lock later: it fails as
    "locked" whatever the timeout. So one that will write takes the lock as it begins.
    """

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None  # or the driver would begin transactions itself
        cursor = connection.cursor()
        cursor.execute("PRAGMA busy_timeout = 10000")
        if writes:
            cursor.execute("PRAGMA journal_mode = WAL")
            cursor.execute("PRAGMA synchronous = FULL")
            cursor.execute("PRAGMA secure_delete = ON")  # or an erased name would stay in the file
            cursor.execute(f"PRAGMA foreign_keys = {'ON' if foreign_keys else 'OFF'}")
        cursor.close()

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")


def _connect_to_postgres(dialect: Dialect, _: object, args: Any, options: dict[str, Any]) -> Any:
    """asyncpg fails to connect in many ways, of which some would pass for trouble with Discord."""
    try:
        return dialect.connect(*args, **options | {"timeout": CONNECT_SECONDS})
    except Exception as error:
        raise dialect.loaded_dbapi.OperationalError(str(error) or "no answer came") from None
