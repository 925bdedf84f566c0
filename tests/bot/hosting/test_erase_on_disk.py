"""`warpost erase` beside a running bot, whose open connections keep SQLite's log alive."""

import sqlite3
from contextlib import closing

from engine.service import erasing
from tests.bot.harness import CLASH, said
from tests.bot.hosting import contents


def traces(sqlite_file, name):
    files = sqlite_file.parent.glob(f"{sqlite_file.name}*")
    return [file.name for file in files if name.encode() in file.read_bytes()]


async def test_the_name_is_gone_from_the_disk_while_the_bot_runs(table, sqlite_file, warpost):
    await table.start(CLASH)
    await table.order(table.mara, "move 2 east; end")
    assert traces(sqlite_file, "Tomás")
    assert (await warpost("erase", table.tomas.id, "--yes")).status == 0
    assert traces(sqlite_file, "Tomás") == []
    await table.wait(0)
    assert "A player has left Warpost" in table.last.content
    assert traces(sqlite_file, "Tomás") == []


async def test_a_reader_that_keeps_the_log_is_reported_and_a_second_run_finishes(
    table, sqlite_file, warpost, monkeypatch
):
    monkeypatch.setattr("bot.hosting.backups.PATIENCE", 1)
    await table.start(CLASH)
    with closing(sqlite3.connect(sqlite_file)) as reader:
        reader.execute("BEGIN").execute("SELECT * FROM seats").fetchall()
        assert "may still hold traces" in (await warpost("erase", table.tomas.id, "--yes")).mistake
    await warpost("erase", table.tomas.id, "--yes")
    assert traces(sqlite_file, "Tomás") == []


async def test_a_story_that_waits_in_a_game_which_goes_on_loses_the_name(table):
    await table.host.slash(table.channel, "setup", moderator_role=table.moderators)
    await table.start(CLASH)
    await table.ask_about_mishaps()
    await table.order(table.mara, "attack 1 11")
    await table.order(table.tomas, "parry", dice="1 1 2 2 2 2  6 1")
    await table.order(table.tomas, 'suggest casualty "Mara trips over"')
    await table.sam.slash(table.channel, "standing", accept="ask", default=True)
    await table.ines.slash(table.here, "referee replace", side="west", player=table.sam)
    await table.bot.database.write(erasing.erase, table.mara.id)
    assert "Mara" not in await table.bot.database.read(contents.text)
    assert "⚠️" not in said(await table.order(table.sam, 'dispute nothing "a feint"'))
    assert "Somebody trips over" in table.last.content
