import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import text

from engine.core.refusals import BadSetup
from engine.store.connecting import latest_revision
from engine.store.tables import Base
from tests.bot.hosting import contents
from tests.bot.hosting.stock import (
    FINISHED,
    STORED,
)


def from_the_future(tx):
    tx.session.execute(text("UPDATE alembic_version SET version_num = '9999'"))


async def test_the_migrations_give_exactly_the_tables_that_the_code_declares(database):
    def differences(tx):
        return compare_metadata(MigrationContext.configure(tx.session.connection()), Base.metadata)

    await database.open()
    assert await database.read(differences) == []


def test_a_database_of_the_latest_revision_is_stored():
    assert (STORED / f"{latest_revision()}.db").exists()


@pytest.mark.parametrize(
    "command", [["backup", "out.db"], ["erase", "--yes", "1100000000000000001"], ["doctor"]]
)
async def test_a_database_from_a_newer_version_is_refused_untouched(
    stock, database, warpost, command
):
    await database.write(from_the_future)
    before = await database.read(contents.rows)
    with pytest.raises(BadSetup, match="from a newer Warpost"):
        await database.open()
    ran = await warpost(*command)
    assert ran.status
    assert "from a newer Warpost" in ran.out + ran.err
    assert await database.read(contents.rows) == before


async def test_not_a_byte_of_a_newer_file_changes(stock, database, sqlite_file):
    await database.write(from_the_future)
    await database.close()
    before = sqlite_file.read_bytes()
    with pytest.raises(BadSetup, match="left untouched"):
        await database.open()
    assert sqlite_file.read_bytes() == before


async def test_a_backup_from_a_newer_version_is_not_restored(stock, database, warpost):
    await warpost("backup", "out.db")
    with closing(sqlite3.connect("out.db")) as backup, backup:
        backup.execute("UPDATE alembic_version SET version_num = '9999'")
    assert "newer Warpost" in (await warpost("restore", "out.db", "--force")).mistake
    assert (await stock.game(FINISHED)).status == "over"
