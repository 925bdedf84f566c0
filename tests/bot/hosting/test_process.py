"""`warpost run` itself, against the stand-in."""

import asyncio
import re
import socket

import discord
import pytest
from sqlalchemy import select, text

from bot.hosting.process import wait_to_identify
from bot.runtime.affinity import CORES
from engine.core.refusals import BadSetup
from engine.store import games, journal
from engine.store.tables import GameRow
from tests.loopback.host import Host
from tests.loopback.server import Server, until
from tests.loopback.table import Table, all_sent
from tests.soak.audit import audit

DAY = 86400


@pytest.fixture
def host(standin, database_address, tmp_path):
    return Host(standin, tmp_path, database_address)


@pytest.fixture
def closed_port():
    """One of our own, on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


async def refusal(host):
    status, printed = await host.command("run")
    assert (status, printed.count("\n")) == (2, 1), printed
    return printed


async def begin(table):
    await table.challenge()
    while not (game := await table.database.read(games.game, 1)).thread:
        await table.act(game)
    return game


async def test_sigterm_sees_an_order_through_and_stops_cleanly(host, server, database, standin):
    table = Table(server, database, [], "Club")
    async with host:
        await host.serving(server)
        game = await begin(table)
        assert "Another Warpost is running" in await refusal(host)
        assert standin.gateway.identifies == 1
        await until(lambda: standin.posts(game.thread))
        posts = len(standin.posts(game.thread))

        for path in ("/webhooks/", "/channels/"):  # so that each is under way for a second
            standin.weather.foretell("500", path)
        member = game.seats[game.waiting_for].member
        asked = server.slash(member, game.thread, "deploy")
        await until(lambda: asked.acknowledged_in)
        assert await host.stop() == 0
    assert asked.confirmed
    assert len(standin.posts(game.thread)) > posts
    assert standin.gateway.closes == [1000]
    assert "Invite Warpost: https://discord.com/oauth2/authorize?client_id=" in host.log
    assert host.log.endswith("Stopped\n")
    assert "ERROR" not in host.log


async def test_an_order_and_its_picture_outlive_their_workers(host, server, database, standin):
    async with host:
        await host.serving(server)
        game = await begin(Table(server, database, [], "Club"))
        await all_sent(database)
        pictures, workers = len(standin.pictures), host.processes[1:]
        try:
            for worker in workers:
                worker.suspend()
            asked = server.slash(game.seats[game.waiting_for].member, game.thread, "deploy")
            await until(lambda: asked.acknowledged_in)
            await asyncio.sleep(0.3)
            assert not asked.answer  # so the rules do run in a worker
        finally:
            for worker in workers:
                worker.kill()
        await asked.answered()
        await all_sent(database)
    assert asked.confirmed
    assert len(standin.pictures) == pictures + 1
    assert len((await database.read(journal.record_of, game.id)).entries) == 2
    assert "ERROR" not in host.log


@pytest.mark.skipif(len(CORES) < 2, reason="It needs Linux, and more than one core")
async def test_the_bot_keeps_to_one_core_on_sqlite_and_its_workers_never_do(host, server):
    async with host:
        await host.serving(server)
        await until(lambda: len(host.processes) == 4)
        bot, *workers = host.processes
        assert len(bot.cpu_affinity()) == (1 if host.database.startswith("sqlite") else len(CORES))
        await until(lambda: all(worker.cpu_affinity() == CORES for worker in workers))


async def test_sigterm_waits_for_no_worker_and_no_queue(host, server, database):
    async with host:
        await host.serving(server)
        member = server.member("Mara")
        await server.slash(member, server.lobby, "help").answered()
        for worker in host.processes[1:]:
            worker.suspend()
        asked = [server.slash(member, server.lobby, "game new") for _ in range(3)]
        await until(lambda: all(each.acknowledged_in for each in asked))
        assert await host.stop() == 0
    assert not any(each.confirmed for each in asked)
    assert not await database.read(games.games_in, server.id)
    assert "ERROR" not in host.log


@pytest.mark.parametrize("how", ["cut", "reconnect"])
async def test_sigterm_stops_a_bot_that_is_reconnecting(host, server, standin, how):
    async with host:
        await host.serving(server)
        standin.gateway.silent = True
        standin.gateway.drop(how)
        await until(lambda: standin.gateway.connections == 2)
        assert await host.stop() == 0
    assert standin.gateway.connections == 2
    assert host.log.endswith("Stopped\n")


async def test_the_log_names_the_game_and_holds_no_secret(host, server, database, standin):
    def refuse_new_games(tx):
        check = "CHECK (id < 2)"
        trigger = "TRIGGER no BEFORE INSERT ON games BEGIN SELECT RAISE(FAIL, 'no'); END"
        on_sqlite = tx.session.get_bind().dialect.name == "sqlite"
        tx.session.execute(
            text(f"CREATE {trigger}" if on_sqlite else f"ALTER TABLE games ADD {check}")
        )

    table = Table(server, database, [], "Club")
    async with host:
        await host.serving(server)
        game = await begin(table)
        await until(lambda: standin.posts(game.thread))
        standin.weather.foretell("garbled", "/webhooks/")
        server.slash(game.seats[game.waiting_for].member, game.thread, "deploy")
        await until(lambda: "Game 1: an answer was not sent" in host.log)
        await database.write(refuse_new_games)
        await table.challenge()
        await until(lambda: "INSERT INTO games" in host.log)
    assert "/webhooks/" in host.log
    assert not [token for token in (standin.token, *standin.asked) if token in host.log]
    secret = await database.read(lambda tx: tx.session.scalar(select(GameRow.secret)))
    assert not re.search(f"[0-9a-f]{{{len(secret)}}}", host.log)


async def test_a_rejected_token_is_one_line(standin, tmp_path):
    host = Host(standin, tmp_path, DISCORD_TOKEN="not.the.token")
    assert "Discord rejected DISCORD_TOKEN" in await refusal(host)


async def test_a_missing_token_is_one_line(warpost, monkeypatch):
    monkeypatch.delenv("DISCORD_TOKEN")
    assert "DISCORD_TOKEN is not set" in (await warpost("run")).mistake


async def test_discord_out_of_reach_is_one_line(standin, tmp_path, closed_port):
    standin.api_url = f"http://127.0.0.1:{closed_port}/api/v10"
    assert "Discord cannot be reached" in await refusal(Host(standin, tmp_path))


async def test_a_database_out_of_reach_is_one_line_with_no_password(standin, tmp_path, closed_port):
    host = Host(standin, tmp_path, f"postgres://warpost:hunter2@127.0.0.1:{closed_port}/warpost")
    line = await refusal(host)
    assert "cannot be used" in line
    assert "hunter2" not in line


async def test_a_database_that_cannot_be_written_is_one_line(standin, tmp_path):
    (tmp_path / "file").touch()
    host = Host(standin, tmp_path, f"sqlite:///{tmp_path}/file/warpost.sqlite3")
    assert "cannot be used" in await refusal(host)


async def test_a_database_that_can_only_be_read_is_refused_at_the_start(database, sqlite_file):
    await database.open()
    with sqlite_file.open("r+b") as file:  # permissions would not stop root
        file.seek(18)  # the version that it takes to write this file
        file.write(b"\x09")
    with pytest.raises(BadSetup, match="readonly"):
        await database.open()


async def test_a_bot_that_has_started_too_often_waits_before_it_connects(host, standin):
    standin.identifies_left = 10
    async with host:
        await until(lambda: "started very often" in host.log)
        assert await host.stop() == 0
    assert standin.gateway.identifies == 0


@pytest.mark.parametrize("shards", [1, 16])
def test_a_day_of_crashing_never_uses_up_the_identifies(shards):
    now, left, waits = 0, 1000, []
    while now < DAY:
        limits = discord.SessionStartLimits(
            total=1000, remaining=left, reset_after=(DAY - now) * 1000, max_concurrency=1
        )
        waits.append(wait_to_identify(limits, shards))
        now += waits[-1] + 2
        left -= shards * (now < DAY)
    assert left > 0
    assert not any(waits[: 500 // shards])


async def test_two_processes_share_postgres_by_their_shards(
    on_postgres, standin, database, database_address, tmp_path
):
    servers = [Server(standin, shard, 2) for shard in (0, 1)]
    tables = [Table(s, database, [], f"Club {s.id}", house="turns=1", quick=True) for s in servers]
    first, second = (
        Host(standin, tmp_path / shard, database_address, SHARD_COUNT="2", SHARD_IDS=shard)
        for shard in "01"
    )
    async with first, second, asyncio.timeout(300):
        await first.serving(servers[0])
        await second.serving(servers[1])
        assert "with shard 1" in await refusal(second)
        await asyncio.gather(*(table.play() for table in tables))
        await second.kill()
        await tables[0].play()
        assert (await first.command("health"))[0] == 0
        await second.start()
        await all_sent(database)
    found = await database.read(audit, standin, tables)
    assert (found.faults, found.checked["games"]) == ([], 3)
    assert "ERROR" not in first.log + second.log
