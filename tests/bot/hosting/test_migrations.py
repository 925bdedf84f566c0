import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import text

from bot.hosting.backups import restore
from bot.messages.reports import report_wording
from engine.core import orders as o
from engine.core.refusals import BadSetup
from engine.records import verify
from engine.store import ballots, outbox, shelves
from engine.store.migrating import latest_revision
from engine.store.recording import record_of
from engine.store.tables import Base
from engine.store.transaction import Shards
from render.names import Names
from render.picture import picture
from tests.bot.hosting import contents
from tests.bot.hosting.stock import (
    AT_A_VOTE,
    BATTLE,
    FINISHED,
    MARA,
    MID_ATTACK,
    SERVER,
    STORED,
    Stock,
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


@pytest.mark.parametrize("stored", sorted(STORED.glob("*.db")), ids=lambda file: file.stem)
async def test_a_stored_database_opens_and_its_games_play_on(stored, database, database_address):
    if database.url.get_backend_name() == "sqlite":
        shutil.copy(stored, database.url.database)
    else:
        await restore(database_address, stored, force=False)
    await database.open()
    stock = Stock(database, first_id=1500000000000000000)

    attacked = await stock.game(MID_ATTACK)
    state = attacked.state
    assert state.waiting.decision == "defence"
    assert [each.order for each in state.private[state.side].queue] == [o.End()]
    waiting = (await database.write(outbox.take_next, outbox.thread_lane(MID_ATTACK))).post
    assert "Parry" in report_wording(attacked, waiting).text
    assert picture(waiting.events[0].scene, Names()).startswith(b"\x89PNG")
    after = await stock.play(MID_ATTACK, lambda now: not now.pending)
    assert after.state.result or after.state.side != state.side

    assert [b.game.id for b in await database.read(ballots.open_ballots, Shards())] == [AT_A_VOTE]
    assert (await database.read(shelves.army, SERVER, "night watch")).name == "Night Watch"
    for number in (MID_ATTACK, AT_A_VOTE, BATTLE, FINISHED):
        turn = (await stock.game(number)).state.turn
        if (await stock.play(number, lambda now, turn=turn: now.turn > turn)).status == "live":
            await stock.order(number, MARA, "resign")
        assert verify(await database.read(record_of, number)).fault is None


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
