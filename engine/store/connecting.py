"""Opens a database of either kind: reads its address, sets up connections and migrates it."""

import sqlite3
from importlib.resources import files
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, Dialect, Engine, event, func, make_url, select, text
from sqlalchemy.exc import ArgumentError

from engine.core.refusals import BadSetup

DRIVERS = {
    "sqlite": "sqlite+aiosqlite",
    "postgres": "postgresql+asyncpg",
    "postgresql": "postgresql+asyncpg",
}
CONNECT_SECONDS = 10
MIGRATION_LOCK = 0x57_41_52_50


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
        if sqlite3.sqlite_version_info < (3, 35):  # the first with RETURNING
            has = ".".join(map(str, sqlite3.sqlite_version_info))
            raise BadSetup(
                f"Warpost needs SQLite 3.35 or newer, and this Python has {has}. "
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


def prepare_sqlite(engine: Engine, *, writes: bool, foreign_keys: bool = True) -> None:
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

    def begin(dbapi_connection: Any) -> None:
        dbapi_connection.cursor().execute("BEGIN IMMEDIATE" if writes else "BEGIN")

    # In place of a listener for "begin", which would slow every statement of the engine.
    engine.dialect.do_begin = begin  # type: ignore[method-assign]


def connect_to_postgres(dialect: Dialect, _: object, args: Any, options: dict[str, Any]) -> Any:
    """asyncpg fails to connect in many ways, of which some would pass for trouble with Discord."""
    try:
        return dialect.connect(*args, **options | {"timeout": CONNECT_SECONDS})
    except Exception as error:
        raise dialect.loaded_dbapi.OperationalError(str(error) or "no answer came") from None


def alembic_config(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    folder = str(files("engine.store") / "migrations")
    config.set_main_option("script_location", folder.replace("%", "%%"))
    return config


def revision_of(connection: Connection) -> str | None:
    """The database's revision. One that this version does not know is refused."""
    current = MigrationContext.configure(connection).get_current_revision()
    scripts = ScriptDirectory.from_config(alembic_config())
    if current is not None and current not in {each.revision for each in scripts.walk_revisions()}:
        raise BadSetup(
            f"The database is at revision {current}, from a newer Warpost than this one. "
            "It was left untouched: upgrade Warpost."
        )
    return current


def latest_revision() -> str | None:
    return ScriptDirectory.from_config(alembic_config()).get_current_head()


def migrate(connection: Connection, to: str | None = None) -> None:
    """Open the connection with SQLite's foreign keys off.

    SQLite alters a table by copying it and dropping the old one, and with foreign keys on that
    drop reaches into the tables that refer to it.
    """
    if connection.dialect.name == "postgresql":  # processes that start together take turns
        connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
    if revision_of(connection) != (to or latest_revision()):
        command.upgrade(alembic_config(connection), to or "head")
    # So that a database that cannot be written is found out now, and not by the first order.
    connection.execute(text("UPDATE alembic_version SET version_num = version_num"))
