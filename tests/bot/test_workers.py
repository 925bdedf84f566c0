"""Servers take turns at the workers, and the rules run with no lock held."""

import asyncio
import os
import threading

import psutil
import pytest
from sqlalchemy import Engine, event

from bot.runtime.fairness import Stopping, asker
from bot.runtime.process_pool import Overdue, ProcessPool, WorkerFailed
from bot.runtime.workers import KeyedWorkers
from engine import setup
from engine.core.refusals import Unreadable
from engine.notation import parse
from engine.offloading import offloaded
from engine.runner import OrderRunner
from engine.service import moderation, play, scheduler
from engine.store import journal, timers
from engine.store.timers import Timer
from engine.store.transaction import Caller, Denied
from tests.bot.harness import APART, HOUR, public
from tests.loopback.server import until

FOR_EVER = "while True: pass"
WITHOUT_A_BREAK = "sum(range(1 << 60))"  # no other thread or handler gets a turn


class Gate:
    """A job that waits in its thread until it is let through."""

    def __init__(self):
        self.entered, self._through = [], threading.Semaphore(0)

    def __call__(self, name=None):
        self.entered.append(name)
        assert self._through.acquire(timeout=60)

    def let(self, many=1):
        self._through.release(many)

    async def reached_by(self, many):
        async with asyncio.timeout(60):
            while len(self.entered) < many:  # noqa: ASYNC110
                await asyncio.sleep(0.01)


async def test_one_server_never_takes_the_last_worker():
    pool, gate = ProcessPool(size=3), Gate()
    flood = asyncio.gather(*(pool.run(1, gate, n) for n in range(6)))
    await gate.reached_by(2)
    assert await asyncio.wait_for(pool.run(2, abs, -7), 60) == 7
    assert len(gate.entered) == 2
    gate.let(6)
    await flood


async def test_servers_take_turns_however_much_each_has_asked_for():
    pool, gate = ProcessPool(size=1), Gate()
    asked = ["a", "a", "a", "b", "b", "c"]
    gate.let(len(asked))
    await asyncio.gather(*(pool.run(ord(server), gate, server) for server in asked))
    assert gate.entered == ["a", "b", "c", "a", "b", "a"]


async def test_a_member_waits_behind_one_job_of_anothers_burst_and_a_post_behind_none():
    async def ask(member):
        asker.set(member)
        await pool.run(1, gate, member)

    async def post(_):
        posted.append(asker.get())

    pool, gate, posted = ProcessPool(size=1), Gate(), []
    gate.let(4)
    await asyncio.gather(*map(ask, [7, 7, 7, 8]))
    assert gate.entered == [7, 8, 7, 7]
    asker.set(7)
    (lanes := KeyedWorkers("Delivery to", post)).wake(["thread"])
    await lanes.done("thread", 60)
    assert posted == [None]


async def test_a_job_that_nobody_waits_for_leaves_the_queue_and_costs_no_worker():
    pool, gate = ProcessPool(size=1), Gate()
    running, waiting = (asyncio.create_task(pool.run(1, gate, n)) for n in "12")
    await gate.reached_by(1)
    running.cancel()
    waiting.cancel()
    gate.let(2)
    await asyncio.wait_for(pool.run(1, gate, "3"), 60)
    assert gate.entered == ["1", "3"]


async def test_work_whose_arguments_never_repeat_is_given_up():
    with pytest.raises(RuntimeError, match="same arguments"):
        await ProcessPool().complete(1, lambda: offloaded(id)(object()))


@pytest.fixture
async def pool():
    """One real worker, whose deadline is short."""
    pool = ProcessPool(size=1, seconds=0.5)
    await pool.start()
    yield pool
    await pool.close()


async def test_a_worker_gives_back_results_refusals_and_errors_and_stays_light(pool):
    assert await pool.run(1, parse, "end") == parse("end")
    with pytest.raises(Unreadable, match="dance"):
        await pool.run(1, parse, "dance")
    with pytest.raises(WorkerFailed, match="ZeroDivisionError"):
        await pool.run(1, divmod, 1, 0)
    await pool.run(1, print, "This must not get among the answers.", flush=True)
    loaded = await pool.run(1, eval, "list(__import__('sys').modules)")
    assert {"discord", "sqlalchemy"}.isdisjoint(loaded)


@pytest.mark.parametrize("job", [FOR_EVER, WITHOUT_A_BREAK])
async def test_the_deadline_ends_the_process_and_another_takes_its_place(pool, job):
    first = await pool.run(1, os.getpid)
    with pytest.raises(Overdue, match=r"more than 0\.5 seconds"):
        await pool.run(1, exec, job)
    assert not psutil.pid_exists(first)
    assert await pool.run(1, os.getpid) != first


async def test_a_job_whose_worker_dies_is_done_again_once(pool, tmp_path):
    die_once = f"""
import os, pathlib
if not (mark := pathlib.Path({str(tmp_path / "died")!r})).exists():
    mark.touch()
    os._exit(1)
mark.write_text("done")
"""
    await pool.run(1, exec, die_once)
    assert (tmp_path / "died").read_text() == "done"
    with pytest.raises(WorkerFailed, match="Two workers died"):
        await pool.run(1, os._exit, 1)


async def test_closing_stops_what_runs_and_refuses_what_waits(pool):
    worker = await pool.run(1, os.getpid)
    jobs = [asyncio.create_task(pool.run(1, exec, "__import__('time').sleep(600)")) for _ in "12"]
    await asyncio.sleep(0.05)
    await pool.close()
    for job in jobs:
        with pytest.raises(Stopping, match="restarting"):
            await job
    assert not psutil.pid_exists(worker)


async def test_a_pool_that_is_closed_to_members_still_serves_posts():
    (pool := ProcessPool()).close_to_members()
    assert await pool.run(1, abs, -7) == 7
    asker.set(7)
    with pytest.raises(Stopping, match="restarting"):
        await pool.run(1, abs, -7)


@pytest.fixture
def rules(monkeypatch):
    """The rules wait at a gate before each line of orders."""
    gate, settle = Gate(), OrderRunner.settle
    monkeypatch.setattr(OrderRunner, "settle", lambda self: gate() or settle(self))
    return gate


def submit(table, cause, text):
    caller = Caller(cause, table.guild.id, table.mara.id, "Mara")
    return asyncio.create_task(table.bot.database.write(play.submit, caller, 1, parse(text)))


async def test_a_game_can_be_changed_while_its_rules_run_and_the_commit_sees_it(table, rules):
    await table.start(APART)
    order = submit(table, "slow", "move 1 east")
    await rules.reached_by(1)
    moderator = Caller("pause", table.guild.id, table.ines.id, "Inés")
    await asyncio.wait_for(table.bot.database.write(moderation.pause, moderator, 1), 60)
    rules.let()
    with pytest.raises(Denied, match="paused"):
        await order


async def test_of_two_orders_refereed_in_one_position_the_later_is_refereed_again(table, rules):
    await table.start(APART)
    orders = [submit(table, str(unit), f"move {unit} east 2") for unit in (1, 2)]
    await rules.reached_by(2)
    rules.let(3)
    await asyncio.gather(*orders)
    assert len(rules.entered) == 3
    record = await table.bot.database.read(journal.record_of, 1)
    assert [entry.number for entry in record.entries] == [0, 1, 2]
    assert all(unit.status.has_moved() for unit in (await table.state()).living("west"))


async def test_a_burst_of_slow_challenges_holds_up_no_game_of_their_server(table, monkeypatch):
    await table.start(APART)
    gate, set_up, posts = Gate(), setup.set_up, len(table.posts)
    monkeypatch.setattr(setup, "set_up", lambda *args: gate() or set_up(*args))
    async with table.at_once():
        for _ in range(3):
            await table.tomas.slash(table.channel, "game new")
        await gate.reached_by(1)
        try:
            await table.order(table.mara, "move 1 east")
            await until(lambda: len(table.posts) > posts, within=30)
            assert len(gate.entered) == 1
        finally:
            gate.let(100)


async def test_a_timer_runs_the_rules_once_though_its_cause_is_random(table, rules, monkeypatch):
    await table.start(APART, clock="1h")
    monkeypatch.setattr(table.bot.database, "_new_secret", lambda: os.urandom(8).hex())
    rules.let(2)
    await table.wait(HOUR)
    assert (len(rules.entered), await table.waiting()) == (1, "east orders")


async def test_a_slow_timer_holds_up_no_other_servers(table, monkeypatch):
    slow, quick, fired = Timer(1, "idle"), Timer(2, "idle"), []
    other_has_fired = asyncio.Event()
    sweep = table.bot.get_cog("Sweep")
    write = sweep.write

    async def firing(work, *args):
        if work is not scheduler.fire_timer:
            return await write(work, *args)
        if args == (slow,):
            await other_has_fired.wait()
        fired.extend(args)
        other_has_fired.set()

    monkeypatch.setattr(timers, "due", lambda *_: {10: [slow], 20: [quick]})
    monkeypatch.setattr(sweep, "write", firing)
    await table.wait(0)
    assert fired == [quick, slow]


async def test_an_order_and_its_post_take_three_transactions_and_few_statements(table):
    await table.start(APART)
    statements = []

    def note(connection, cursor, statement, *_):
        if not statement.startswith("BEGIN"):
            statements.append((connection.get_transaction(), statement))

    event.listen(Engine, "before_cursor_execute", note)
    try:
        await table.order(table.mara, "move 1 east")
    finally:
        event.remove(Engine, "before_cursor_execute", note)
    assert len({transaction for transaction, _ in statements}) == 3
    assert len(statements) <= 17  # one of them is PostgreSQL's alone


async def test_no_post_waits_for_the_background_workers(table, monkeypatch):
    monkeypatch.setattr(table.bot.pools.background, "run", None)  # which the log would tell of
    await table.start()
    await table.order(table.mara, "deploy auto")
    assert public(table.channel)[0].attachments
    assert table.last.attachments
