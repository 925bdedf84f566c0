import discord
import pytest

from bot.runtime.database import Database
from engine.store import bookkeeping, outbox
from engine.store.transaction import Shards
from tests.bot.hosting.stock import CHALLENGE, MID_ATTACK, THEN


def faults(ran):
    found = [line for line in ran.out.split("\n") if line.startswith("FAULT")]
    assert ran.status == bool(found)
    return found


async def deliver_all(stock):
    for number in range(1, CHALLENGE + 1):
        await stock.deliver(number)


async def test_a_sound_database_has_no_faults(stock, warpost, standin):
    await deliver_all(stock)
    ran = await warpost("doctor")
    assert not faults(ran)
    assert "3 live games, 1 finished, 1 open challenge" in ran.out
    assert standin.token not in ran.out


async def test_before_the_first_start_it_finds_no_fault_and_creates_nothing(warpost, tmp_path):
    assert not faults(await warpost("doctor"))
    assert not list(tmp_path.iterdir())


async def test_it_names_the_game_whose_posts_are_stuck_and_why(stock, database, warpost):
    parcel = await database.write(outbox.take_next, outbox.thread_lane(MID_ATTACK))
    await database.write(outbox.put_off, parcel, "The game's thread is locked.")
    await deliver_all(stock)
    (fault,) = faults(await warpost("doctor"))
    assert f"Game {MID_ATTACK} " in fault
    assert "thread is locked" in fault


async def test_a_post_that_was_set_aside_is_shown_until_it_is_discarded(stock, database, warpost):
    parcel = await database.write(outbox.take_next, outbox.thread_lane(MID_ATTACK))
    await database.write(outbox.set_aside, parcel, "400 Bad Request")
    await deliver_all(stock)
    (fault,) = faults(await warpost("doctor"))
    assert "set aside" in fault
    assert "400 Bad Request" in fault
    assert not faults(await warpost("doctor", "--discard"))


async def test_it_finds_a_damaged_file(stock, sqlite_file, warpost):
    data = bytearray(sqlite_file.read_bytes())
    data[-40960:] = b"\xff" * 40960
    sqlite_file.write_bytes(data)
    (fault,) = faults(await warpost("doctor"))
    assert "damaged" in fault or "malformed" in fault


async def test_online_it_asks_discord_about_the_token(warpost, standin, monkeypatch):
    monkeypatch.setattr(discord.http.Route, "BASE", standin.api_url)
    assert "Discord knows it as TestBot" in (await warpost("doctor", "--online")).out
    monkeypatch.setenv("DISCORD_TOKEN", "a.wrong.one")
    assert "rejected" in faults(await warpost("doctor", "--online"))[0]
    assert standin.gateway.identifies == 0


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("DISCORD_TOKEN", "", "is not set"),
        ("DISCORD_TOKEN", "Bot abc.def", "is not a token"),
        ("DATABASE_URL", "mysql://localhost/warpost", "starts with sqlite"),
        ("DATABASE_URL", "sqlite://", "names no file"),
    ],
)
async def test_a_wrong_setting_is_a_fault(warpost, monkeypatch, name, value, said):
    monkeypatch.setenv(name, value)
    (fault,) = faults(await warpost("doctor"))
    assert said in fault


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SHARD_COUNT", "0"),
        ("SHARD_IDS", "1"),
        ("SWEEP_SECONDS", "soon"),
        ("LOG_LEVEL", "loud"),
        ("DISCORD_API_URL", "127.0.0.1:8080"),
        ("DISCORD_GATEWAY_URL", "http://127.0.0.1"),
    ],
)
async def test_a_setting_that_cannot_be_read_is_named(warpost, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert name in (await warpost("doctor")).mistake


async def test_the_environment_comes_before_a_dotenv_file(warpost, tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("SHARD_COUNT=4\nSHARD_IDS=0\n", encoding="utf-8-sig")
    monkeypatch.setenv("SHARD_IDS", "2, 3")
    assert "2, 3 of 4" in (await warpost("doctor")).out


async def test_health_needs_a_recent_sweep_of_each_of_its_own_shards(
    database, database_address, warpost, monkeypatch
):
    assert (await warpost("health")).status == 1
    await database.open()
    assert (await warpost("health")).status == 1
    long_ago = Database(database_address, lambda: THEN - 10**9)
    await long_ago.write(bookkeeping.note_uptime, Shards())
    await long_ago.close()
    assert "has not been at work since" in (await warpost("health")).out
    await database.write(bookkeeping.note_uptime, Shards())
    assert (await warpost("health")).status == 0
    monkeypatch.setenv("SHARD_COUNT", "2")
    assert (await warpost("health")).status == 1
