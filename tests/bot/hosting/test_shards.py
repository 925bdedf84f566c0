"""A process delivers and times the games of its own servers, and no others."""

import pytest

from bot.runtime.database import Database
from engine.service.clocks import DAY
from engine.store import bookkeeping, outbox, timers
from engine.store.transaction import Shards
from tests.bot.hosting.stock import THEN, Stock

SERVERS = [1300000000000000000 + (step << 22) for step in range(3)]


@pytest.mark.parametrize("own", [0, 1, 2])
async def test_each_shard_has_only_its_own_posts_timers_and_downtime(database_address, own):
    now = THEN
    database, shards = Database(database_address, lambda: now), Shards(3, (own,))
    await database.open()
    stocks = [Stock(database, server, server) for server in SERVERS]
    started = {await stock.start(): stock for stock in stocks}
    (ours,) = [game for game, stock in started.items() if (stock.server >> 22) % 3 == own]
    now += 2 * DAY
    lanes = await database.read(outbox.lanes_due, shards)
    assert sorted(lanes) == [f"challenge:{ours}", f"thread:{ours}"]
    assert await database.read(timers.due, shards) == {started[ours].server: [(ours, "clock")]}

    await database.write(bookkeeping.note_service, [started[ours].server])
    assert not await database.read(timers.due, shards)
    await database.write(bookkeeping.note_membership, shards, [])
    still_due = {timer.subject for (timer,) in (await database.read(timers.due, Shards())).values()}
    assert still_due == started.keys() - {ours}
    await database.close()
