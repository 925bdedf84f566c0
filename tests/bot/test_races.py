"""Whichever way each race goes, there is one outcome."""

import asyncio

import pytest

from engine.core.refusals import Refusal
from engine.notation import parse
from engine.service import play, scheduler
from engine.service.controls import Control, Stale
from engine.store import journal
from engine.store.timers import Timer
from engine.store.transaction import Caller, Repeated
from tests.bot.harness import ALL_MISS, APART, CLASH, HOUR, said


async def orders_given(table):
    record = await table.bot.database.read(journal.record_of, 1)
    return [entry.order for entry in record.entries[1:]]


async def test_two_clicks_at_once(table):
    await table.start(CLASH)
    await table.order(table.mara, "attack 1 11")
    table.roll(f"{ALL_MISS} {ALL_MISS}")
    async with table.at_once():
        clicks = [await table.tomas.click(table.last, label=x) for x in ("Parry", "Counter-attack")]
    assert sorted("out of date" in said(click) for click in clicks) == [False, True]
    assert await orders_given(table) in (["attack 1 11", "parry"], ["attack 1 11", "counter"])
    assert table.text.count("Use 3+") == 1


@pytest.mark.parametrize("click_first", [True, False])
async def test_a_click_that_races_the_clock(table, click_first):
    await table.start(APART, clock="1h")
    write, table.clock.now = table.bot.database.write, table.clock.now + HOUR
    caller = Caller("click", table.guild.id, table.mara.id, "Mara")
    click = write(play.submit, caller, 1, parse("end"), Control(1, "west", 0))
    ring = write(scheduler.fire_timer, Timer(1, "clock"))

    ends = await asyncio.gather(*[click, ring][:: 1 if click_first else -1], return_exceptions=True)

    assert all(isinstance(end, Stale) for end in ends if isinstance(end, Exception))
    assert await orders_given(table) == ["end"]
    assert await table.waiting() == "east orders"


@pytest.mark.parametrize("undo_first", [True, False])
async def test_an_undo_that_races_the_opponent(table, undo_first):
    await table.start(CLASH)
    await table.order(table.mara, "attack 1 11", dice=ALL_MISS)
    acts = [
        lambda: table.mara.slash(table.here, "undo"),
        lambda: table.tomas.click(table.last, label="Parry"),
    ]
    async with table.at_once():
        answers = [await act() for act in acts[:: 1 if undo_first else -1]]
    assert sorted("⚠️" in said(answer) for answer in answers) == [False, True]
    assert await orders_given(table) in (["attack 1 11", "undo"], ["attack 1 11", "parry"])


async def test_an_interaction_that_arrives_twice_is_acted_on_once(table):
    await table.start(APART)
    caller = Caller("twice", table.guild.id, table.mara.id, "Mara")
    write = table.bot.database.write
    await table.order(table.mara, "move 1 east; move 2 east")
    ends = await asyncio.gather(
        *(write(play.undo, caller, 1) for _ in "12"), return_exceptions=True
    )
    assert [type(end) for end in ends if isinstance(end, Refusal)] == [Repeated]
    assert (await orders_given(table)).count("undo") == 1


async def test_the_store_itself_keeps_a_caller_to_their_own_server(table):
    await table.start(APART)
    elsewhere = Caller("far", table.guild.id + 1, table.mara.id, "Mara")
    async with table.unchanged():
        with pytest.raises(Refusal, match="no game 1"):
            await table.bot.database.write(play.submit, elsewhere, 1, parse("end"))
