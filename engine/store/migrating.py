"""Brings a database up to date."""

from importlib.resources import files

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, func, select, text

from engine.core.refusals import BadSetup

MIGRATION_LOCK = 0x57_41_52_50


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
