"""What a new host meets: the application's settings, Discord's buckets, and an old SQLite."""

import sqlite3
from pathlib import Path

from engine.store import games
from tests.loopback.host import Host
from tests.loopback.server import until
from tests.loopback.table import Table

HOSTING = Path(__file__).parents[3] / "docs" / "hosting.md"
LAUNCH = {"id": "4", "application_id": "1", "version": "1", "type": 4, "handler": 2}
LAUNCH |= {"name": "launch", "description": "Launch an activity"}


async def test_an_application_with_activities_starts_and_syncs_once(standin, server, tmp_path):
    standin.strict.entry_point = LAUNCH
    host = Host(standin, tmp_path)
    for _ in range(2):
        async with host:
            await host.serving(server)
            assert await host.stop() == 0
    assert standin.backend.find_command("game", server.id)
    assert host.log.count("Synced") == 1


async def test_a_bucket_with_requests_left_holds_up_no_thread(
    standin, server, database, database_address, tmp_path
):
    standin.buckets = True
    tables = [Table(server, database, [], name) for name in ("Club", "Guild")]
    async with Host(standin, tmp_path, database_address) as host:
        await host.serving(server)
        for number, table in enumerate(tables, 1):
            await table.challenge()
            while (game := await database.read(games.game, number)).status == "open":
                await table.act(game)
        await until(
            lambda: len(standin.backend.active_threads(server.id)) == 2 or "put off" in host.log
        )
    assert len(standin.backend.active_threads(server.id)) == 2


async def test_an_sqlite_that_is_too_old_is_named(warpost, sqlite_file, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    named = "needs SQLite 3.35 or newer, and this Python has 3.34.1"
    assert named in (await warpost("doctor")).out
    assert named in (await warpost("run")).mistake
    assert not sqlite_file.exists()


def test_the_manual_clears_the_install_link_before_it_makes_the_bot_private():
    before, _ = HOSTING.read_text(encoding="utf-8").split("**Public Bot**", 1)
    assert "**Install Link** to **None**" in before


def test_the_manual_owns_that_a_message_which_mentions_the_bot_reaches_it():
    manual = " ".join(HOSTING.read_text(encoding="utf-8").split())
    assert "cannot read what members write" not in manual
    assert "a message that mentions it" in manual
