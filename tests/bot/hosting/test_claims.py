import asyncio

import pytest
from sqlalchemy import text

from bot.runtime import locks
from bot.runtime.locks import AlreadyRunning, claimed
from engine.store.transaction import Shards

# Of this database alone, since other tests run on the same server meanwhile.
HOLDERS = """
    SELECT pid FROM pg_locks JOIN pg_database ON pg_database.oid = database
    WHERE locktype = 'advisory' AND datname = current_database()
"""


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(locks, "PATIENCE", 0.2)
    monkeypatch.setattr(locks, "CHECK_EVERY", 0.05)


async def is_free(database, shards):
    try:
        async with claimed(database.url, shards):
            return True
    except AlreadyRunning:
        return False


def break_connections(tx):
    tx.session.execute(text(f"SELECT pg_terminate_backend(pid, 5000) FROM ({HOLDERS}) AS holders"))


async def test_a_shard_is_held_by_one_process_until_it_lets_go(database):
    async with claimed(database.url, Shards(2, (0, 1))):
        assert not await is_free(database, Shards(2, (1,)))
    assert await is_free(database, Shards(2, (1,)))


async def test_a_sqlite_file_is_not_shared_even_by_shards(database, sqlite_file):
    async with claimed(database.url, Shards(2, (0,))):
        assert not await is_free(database, Shards(2, (1,)))


async def test_postgres_is_shared_by_those_who_agree_on_the_count(database, on_postgres):
    async with claimed(database.url, Shards(2, (0,))):
        assert await is_free(database, Shards(2, (1,)))
        assert not await is_free(database, Shards(4, (2,)))


async def test_a_claim_is_taken_again_after_its_connection_breaks(database, on_postgres):
    async with claimed(database.url, Shards()) as keep, asyncio.timeout(60):
        await database.write(break_connections)
        keeping = asyncio.create_task(keep())
        while len(await database.read(lambda tx: tx.session.execute(text(HOLDERS)).all())) < 2:
            assert not keeping.done()
        assert not await is_free(database, Shards())
        keeping.cancel()


async def test_a_claim_that_went_to_another_meanwhile_is_given_up(database, on_postgres):
    async with claimed(database.url, Shards()) as keep, asyncio.timeout(60):
        await database.write(break_connections)
        async with claimed(database.url, Shards()):
            with pytest.raises(AlreadyRunning, match="shard 0"):
                await keep()
