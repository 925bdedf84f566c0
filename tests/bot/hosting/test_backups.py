import asyncio
import stat
from pathlib import Path

import pytest
from sqlalchemy import update

from bot.runtime.database import Database
from bot.runtime.locks import claimed
from engine.formats.records import verify
from engine.store import backup, outbox
from engine.store.journal import record_of
from engine.store.tables import EntryRow, GameRow
from engine.store.transaction import Shards
from tests.bot.hosting import contents
from tests.bot.hosting.stock import CHALLENGE, MID_ATTACK, STORED, Stock


async def read_file(file, work, *args):
    database = Database(f"sqlite:///{file}", lambda: 0)
    try:
        return await database.read(work, *args)
    finally:
        await database.close()


async def test_a_backup_is_one_private_file_with_every_row(stock, database, warpost, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    ran = await warpost("backup", folder / "monday.db")
    assert (ran.status, "5 games" in ran.out) == (0, True)
    (file,) = folder.iterdir()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert await read_file(file, contents.rows) == await database.read(contents.rows)


async def test_a_backup_is_of_one_moment_though_play_goes_on(stock, database, warpost, monkeypatch):
    def change_everything(tx):
        tx.session.execute(update(GameRow).values(title="Later"))
        tx.session.execute(update(EntryRow).values(text="later"))

    def write_between_tables(target, table):
        if table.name == "games":
            asyncio.run_coroutine_threadsafe(database.write(change_everything), loop).result()

    loop, before = asyncio.get_running_loop(), await database.read(contents.rows)
    monkeypatch.setattr(backup, "_number_on", write_between_tables)
    assert (await warpost("backup", "out.db")).status == 0
    assert await database.read(contents.rows) != before
    assert await read_file("out.db", contents.rows) == before


async def test_a_restore_takes_back_what_came_after_and_numbers_go_on(stock, database, warpost):
    before = await database.read(contents.rows)
    await warpost("backup", "out.db")
    await stock.play(await stock.start(house="turns=1"))
    await database.close()
    assert "Add --force" in (await warpost("restore", "out.db")).mistake
    assert "Restored 5 games" in (await warpost("restore", "out.db", "--force")).out
    assert await database.read(contents.rows) == before
    again = await stock.play(await stock.start(house="turns=1"))
    assert again.id == CHALLENGE + 1
    assert verify(await database.read(record_of, again.id)).fault is None


async def test_posts_that_a_backup_held_are_looked_for_before_they_are_sent(stock, database):
    parcel = await database.write(outbox.take_next, outbox.thread_lane(MID_ATTACK))
    assert parcel.in_doubt_for is not None


async def test_a_database_that_was_started_and_never_used_needs_no_force(database, warpost):
    await database.open()
    assert (await warpost("restore", max(STORED.glob("*.db")))).status == 0
    assert (await Stock(database).game(CHALLENGE)).status == "open"


async def test_a_running_bot_is_not_restored_over(stock, database, warpost):
    await warpost("backup", "out.db")
    async with claimed(database.url, Shards(4, (3,))):
        assert "Stop it first" in (await warpost("restore", "out.db", "--force")).mistake


async def test_a_restore_that_fails_half_way_leaves_all_as_it_was(
    stock, database, warpost, monkeypatch
):
    def fail(*_):
        raise OSError(28, "No space left on device")

    await warpost("backup", "out.db")
    await stock.start()
    before = await database.read(contents.rows)
    monkeypatch.setattr(backup, "_number_on", fail)
    assert "No space left" in (await warpost("restore", "out.db", "--force")).mistake
    await database.close()
    assert await database.read(contents.rows) == before


async def test_a_ruined_file_can_be_restored_over(sqlite_file, database, warpost):
    sqlite_file.write_bytes(b"not a database at all" * 100)
    assert (await warpost("restore", max(STORED.glob("*.db")), "--force")).status == 0
    assert (await Stock(database).game(CHALLENGE)).status == "open"


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("backup notes.txt", "is there already"),
        ("backup .", "is a folder"),
        ("backup nowhere/out.db", "There is no folder"),
        ("restore missing.db --force", "no Warpost database at missing.db"),
        ("restore notes.txt --force", "not a database"),
        ("restore empty.db --force", "no Warpost database at empty.db"),
    ],
)
async def test_a_mistake_is_one_line_and_harms_nothing(stock, warpost, tmp_path, command, said):
    (notes := tmp_path / "notes.txt").write_text("Buy more dice. " * 20)
    (tmp_path / "empty.db").touch()
    assert said in (await warpost(*command.split())).mistake
    assert notes.read_text().startswith("Buy")
    assert (await stock.game(CHALLENGE)).status == "open"


@pytest.mark.parametrize("command", ["backup", "restore"])
async def test_the_database_is_not_its_own_backup(stock, sqlite_file, warpost, command):
    ran = await warpost(command, Path(sqlite_file.name), "--force")
    assert "is the database itself" in ran.mistake


async def test_there_is_no_backup_of_nothing(warpost, tmp_path):
    assert "no Warpost database" in (await warpost("backup", "out.db")).mistake
    assert not list(tmp_path.iterdir())
