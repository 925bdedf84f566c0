"""Addresses of databases, and how a connection to each kind is set up."""

from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, event, make_url
from sqlalchemy.exc import ArgumentError

from engine.core.refusals import BadSetup

DRIVERS = {
    "sqlite": "sqlite+aiosqlite",
    "postgres": "postgresql+asyncpg",
    "postgresql": "postgresql+asyncpg",
}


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
    if "sslmode" in url.query:  # libpq's word for it, which hosting services hand out
        url = url.update_query_dict({"ssl": str(url.query["sslmode"])})
        url = url.difference_update_query(["sslmode"])
    return url


def sqlite_file(url: URL) -> Path | None:
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


def prepare(engine: Engine, *, writes: bool, foreign_keys: bool = True) -> None:
    """Make SQLite durable, and let its writers wait their turn.

    A transaction that begins by reading cannot wait for the write lock later: it fails as
    "locked" whatever the timeout. So one that will write takes the lock as it begins.
    """
    if engine.dialect.name != "sqlite":
        return

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None  # or the driver would begin transactions itself
        cursor = connection.cursor()
        cursor.execute("PRAGMA busy_timeout = 10000")
        cursor.execute("PRAGMA journal_mode = WAL")
        cursor.execute("PRAGMA synchronous = FULL")
        cursor.execute(f"PRAGMA foreign_keys = {'ON' if foreign_keys else 'OFF'}")
        cursor.close()

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
