"""A player is charged only for time in which they could have played."""

from contextlib import asynccontextmanager
from datetime import timedelta
from pathlib import Path
from unittest.mock import patch

import discord
import pytest
from simcord.backend.serializers import guild_create_payload
from sqlalchemy.exc import OperationalError

from bot.hosting import backups
from bot.runtime.database import Database
from tests.bot.harness import APART, CLASH, DAY, HOUR, MINUTE, said
from tests.bot.test_reach import set_thread


@asynccontextmanager
async def suspended(table, seconds):
    """The system's clock jumps, and nothing has run meanwhile."""
    yield
    before = discord.utils.utcnow
    table.clock.now += seconds
    table.patch(discord.utils, "utcnow", lambda: before() + timedelta(seconds=seconds))


@asynccontextmanager
async def database_away(table, seconds):
    async def away(*_):
        raise OperationalError("", None, Exception("the server is restarting"))

    with patch.object(Database, "_commit", away):
        await table.wait(seconds)
        yield
    assert "The sweep failed" in table.errors[0]
    table.errors.clear()


@asynccontextmanager
async def server_unavailable(table, seconds):
    backend = table.env.backend
    backend.emit("GUILD_DELETE", {"id": str(table.guild.id), "unavailable": True})
    await table.env.settle()
    await table.wait(seconds)
    yield
    backend.emit("GUILD_CREATE", guild_create_payload(backend, backend.get_guild(table.guild.id)))
    await table.env.settle()


@asynccontextmanager
async def gateway_down(table, seconds):
    table.bot.dispatch("shard_disconnect", 0)
    await table.env.settle()
    await table.wait(seconds)
    yield
    table.bot.dispatch("shard_resumed", 0)
    await table.env.settle()


@asynccontextmanager
async def stopped(table, seconds):
    yield
    await table.restart(after=seconds)


OUTAGES = [suspended, database_away, server_unavailable, gateway_down, stopped]


@pytest.fixture(autouse=True)
def _equip(table, logged_errors, monkeypatch):
    table.errors, table.patch = logged_errors, monkeypatch.setattr


async def suffer(table, outage, seconds):
    async with outage(table, seconds):
        pass


async def left(table):
    return (await table.game()).deadline - table.clock.now


@pytest.mark.parametrize("outage", OUTAGES)
@pytest.mark.parametrize("swept_first", [False, True])
async def test_an_outage_past_the_deadline_costs_nothing(table, outage, swept_first):
    await table.start(APART, clock="2h")
    await table.wait(30 * MINUTE)
    await suffer(table, outage, 3 * HOUR)
    if swept_first:
        await table.wait(0)
    await table.order(table.mara, "move 1 east 1")
    await table.wait(0)
    assert "out of time" not in table.text
    assert await left(table) == 90 * MINUTE
    await table.wait(90 * MINUTE)
    assert await table.waiting() == "east orders"


async def test_an_order_that_is_refused_after_an_outage_gives_nothing_back_twice(table):
    await table.start(APART, clock="2h")
    await suffer(table, suspended, 3 * HOUR)
    assert "⚠️" in said(await table.order(table.mara, "move 11 east 1"))
    await table.order(table.mara, "move 1 east 1; end")
    await table.wait(0)
    assert await left(table) == 2 * HOUR


async def test_orders_that_come_together_after_an_outage_are_all_in_time(table):
    places = [await table.start(APART, clock="2h") for _ in range(3)]
    await suffer(table, suspended, 3 * HOUR)
    async with table.at_once():
        for thread in places:
            await table.mara.slash(thread, "orders", text="move 1 east 1")
    for number in (1, 2, 3):
        game = await table.game(number)
        assert (game.waiting_for, game.deadline) == ("west", table.clock.now + 2 * HOUR)


@pytest.mark.parametrize("outage", [suspended, server_unavailable])
async def test_an_outage_closes_no_idle_game_and_lapses_no_challenge(table, outage):
    await table.start(APART, clock="none")
    await table.challenge()
    await suffer(table, outage, 40 * DAY)
    await table.wait(0)
    assert [(await table.game(number)).status for number in (1, 2)] == ["live", "open"]
    await table.wait(30 * DAY)
    assert [(await table.game(number)).status for number in (1, 2)] == ["over", "lapsed"]


async def test_an_outage_uses_up_no_time_away(table):
    await table.start(APART, clock="2h")
    await table.mara.slash(table.here, "away", days=2)
    await suffer(table, suspended, 5 * DAY)
    await table.wait(0)
    assert await left(table) == 2 * DAY + 2 * HOUR


@pytest.mark.parametrize("outage", [server_unavailable, gateway_down])
async def test_a_vote_waits_while_discord_is_out(table, outage):
    await table.dispute()
    await suffer(table, outage, DAY)
    await table.wait(HOUR - 1)
    assert await table.waiting() == "moderators ruling"
    await table.wait(1)
    assert "Nobody voted" in table.text


async def test_a_vote_waits_while_its_thread_is_locked(table):
    await table.dispute()
    await table.wait(20 * MINUTE)
    await set_thread(table, locked=True)
    await table.wait(DAY)
    await set_thread(table, locked=False)
    await table.wait(40 * MINUTE - 1)
    assert await table.waiting() == "moderators ruling"
    await table.wait(1)
    assert "Nobody voted" in table.text


async def test_a_game_whose_posts_are_stuck_is_not_idle(table):
    await table.start(APART, clock="none")
    await set_thread(table, locked=True)
    await table.wait(40 * DAY)
    await set_thread(table, locked=False)
    await table.wait(29 * DAY)
    assert (await table.game()).status == "live"
    await table.wait(DAY)
    assert (await table.game()).status == "over"


async def test_undoing_the_end_of_a_turn_fills_the_opponents_clock_and_not_ones_own(table):
    await table.start(APART, clock="10h")
    await table.wait(2 * HOUR)
    await table.order(table.mara, "end")
    await table.wait(9 * HOUR)
    await table.mara.slash(table.here, "undo")
    assert await left(table) == 8 * HOUR
    await table.order(table.mara, "move 1 east 1; end")
    assert await left(table) == 10 * HOUR


async def test_undoing_an_attack_fills_the_defenders_clock(table):
    await table.start(CLASH, clock="10h")
    await table.order(table.mara, "attack 1 11")
    await table.wait(9 * HOUR)
    await table.mara.slash(table.here, "undo")
    await table.order(table.mara, "attack 1 11")
    assert (await table.waiting(), await left(table)) == ("east defence", 10 * HOUR)


async def test_undoing_a_deployment_fills_the_opponents_clock(table):
    await table.start(clock="10h")
    await table.order(table.mara, "deploy auto")
    await table.wait(9 * HOUR)
    await table.mara.slash(table.here, "undo")
    await table.order(table.mara, "deploy auto")
    assert (await table.waiting(), await left(table)) == ("east deploy", 10 * HOUR)


async def test_a_rewind_fills_both_clocks_and_a_newcomer_has_a_full_one(table):
    await table.host.slash(table.channel, "setup", moderator_role=table.moderators)
    await table.start(APART, clock="10h")
    await table.wait(9 * HOUR)
    await table.order(table.mara, "end")
    await table.wait(9 * HOUR)
    await table.ines.slash(table.here, "referee rewind", turn="1 west")
    assert await left(table) == 10 * HOUR
    await table.order(table.mara, "end")
    assert await left(table) == 10 * HOUR
    await table.wait(9 * HOUR)
    await table.ines.slash(table.here, "referee replace", side="east", player=table.sam)
    assert await left(table) == 10 * HOUR


async def test_a_restored_game_has_full_clocks(table, tmp_path):
    address, file = table.bot.config.database, tmp_path / "backup.sqlite3"
    await table.start(APART, clock="10h")
    await table.wait(9 * HOUR)
    await backups.back_up(address, file, force=False)
    await table.order(table.mara, "end")
    await table.bot.database.close()
    await backups.restore(address, file, force=True)
    await table.restart(after=DAY)
    assert (await table.waiting(), await left(table)) == ("west orders", 10 * HOUR)


async def test_a_deployment_that_left_no_room_is_made_afresh_when_time_runs_out(table):
    file = Path(__file__).with_name("armies") / "titan-host.toml"
    await table.mara.slash(table.channel, "army import", file=(file.name, file.read_bytes()))
    await table.start(scenario="cross-the-bridge", army="titan-host", clock="1h")
    await table.order(table.tomas, "deploy auto")
    await table.order(table.mara, "deploy 2 B2; deploy 3 B4; deploy 4 B6; deploy 5 B8")
    await table.wait(HOUR)
    state = await table.state()
    assert not state.deploying
    assert [len(unit.models) for unit in state.on_table("west")] == [1, 5, 5, 5, 5]
    assert "all are set up afresh" in table.text
    assert "minutes left" not in table.text
