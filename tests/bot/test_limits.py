"""What one member may ask for, and how often."""

import asyncio
from types import SimpleNamespace

import pytest
from msgspec.structs import replace
from sqlalchemy import text

from bot.interactions import throttling
from bot.interactions.throttling import ARRANGED, ODDS, ORDERS, REPLAYS, SETUPS, Rate, Throttle
from engine.content.library import bundled_army
from engine.offloading import Memo
from engine.service import challenges, library, starting
from engine.store import games
from engine.store.bookkeeping import server_row
from engine.store.downtime import Uptime
from engine.store.transaction import Caller, Denied
from tests.bot.harness import CLASH, HOUR, MINUTE, said


@pytest.fixture
def watch(monkeypatch):
    watch = SimpleNamespace(now=0.0)
    monkeypatch.setattr(throttling, "time", SimpleNamespace(monotonic=lambda: watch.now))
    return watch


def use_up(table, rate, *, but):
    table.bot.get_cog("Games").services.throttle.admit(table.mara.id, rate, rate.most - but)


def caller(table, cause):
    return Caller(str(cause), table.guild.id, table.mara.id, "Mara")


async def a_challenge(table):
    request, channel = challenges.ChallengeRequest(), table.channel.id
    read = table.bot.database.read
    return await read(challenges.offer_for, table.guild.id, request, channel, channel, None)


def after_a_pause(work):
    """Gives rivals the time to count before this one has stored anything."""

    def paused(tx, *args):
        if tx.session.get_bind().dialect.name == "postgresql":
            tx.run(text("SELECT pg_sleep(0.3)"))
        return work(tx, *args)

    return paused


def test_no_minute_holds_more_than_the_limit_however_it_is_cut(watch):
    throttle, rate = Throttle(), Rate("taps", 10, 1)
    throttle.admit(1, rate, 4)
    watch.now = 50
    throttle.admit(1, rate, 6)
    watch.now = 61
    with pytest.raises(Denied, match=r"over 10 taps a minute.* Try again in 49 seconds"):
        throttle.admit(1, rate, 5)
    throttle.admit(1, rate, 4)  # what was refused did not count
    throttle.admit(2, rate, 10)
    watch.now = 110
    throttle.admit(1, rate, 6)
    with pytest.raises(Denied, match="11 seconds"):
        throttle.admit(1, rate)


async def test_each_order_of_a_line_counts(table, watch):
    await table.start()
    use_up(table, ORDERS, but=4)
    line = "deploy 1 A2; deploy 1 A3; deploy 1 A4"
    assert "⚠️" not in said(await table.order(table.mara, line))
    async with table.unchanged():
        refusal = said(await table.order(table.mara, line))
    assert "over 300 orders a minute" in refusal
    assert line in refusal
    assert "⚠️" not in said(await table.order(table.mara, "deploy 1 A2"))
    watch.now += MINUTE
    assert "⚠️" not in said(await table.order(table.mara, line))
    assert "301 at once" in said(await table.order(table.mara, "deploy 1 A2;" * 301))


@pytest.mark.parametrize(
    ("rate", "command", "options"),
    [
        (ODDS, "odds", {"unit": "1", "target": "11"}),
        (REPLAYS, "game replay", {}),
        (REPLAYS, "game record", {}),
    ],
)
async def test_what_is_dear_is_limited_even_when_asked_at_once(table, rate, command, options):
    await table.start(CLASH)
    use_up(table, rate, but=1)
    async with table.at_once():
        asked = [await table.mara.slash(table.here, command, **options) for _ in range(3)]
    assert sorted(f"over {rate}" in said(each) for each in asked) == [False, True, True]
    assert "⚠️" not in said(await table.tomas.slash(table.here, command, **options))
    assert "⚠️" not in said(await table.order(table.mara, "attack 1 11"))


async def test_a_challenge_that_is_refused_counts_as_a_try(table):
    use_up(table, SETUPS, but=1)
    assert "takes 4 squads" in said(await table.mara.slash(table.channel, "game new", army="tank"))
    assert f"over {SETUPS}" in said(await table.mara.slash(table.channel, "game new"))


async def test_withdrawn_challenges_count_for_an_hour_and_over_a_restart(table, monkeypatch):
    monkeypatch.setattr(challenges, "CHALLENGES_AN_HOUR", 2)
    for _ in range(2):
        await table.challenge()
        await table.mara.slash(table.channel, "game withdraw")
    await table.restart(after=20 * MINUTE)
    refusal = said(await table.mara.slash(table.channel, "game new"))
    assert "2 challenges in an hour, which is the most. Try again in 40 minutes" in refusal
    challenge = await table.challenge(by=table.tomas, opponent=table.mara)
    assert "⚠️" not in said(await table.mara.click(challenge, label="Accept"))
    table.clock.now += HOUR - 20 * MINUTE
    await table.challenge()


async def test_an_organiser_cannot_ping_without_end_by_arranging_games(table):
    table.bot.get_cog("Games").services.throttle.admit(table.host.id, ARRANGED, ARRANGED.most - 1)
    players = {"west": table.mara, "east": table.tomas}
    assert "is arranged" in said(await table.host.slash(table.channel, "game arrange", **players))
    refusal = said(await table.host.slash(table.channel, "game arrange", **players))
    assert "over 30 arranged games in 60 minutes" in refusal


async def test_open_challenges_bar_no_game_against_the_computer(table, monkeypatch):
    monkeypatch.setattr(challenges, "CHALLENGES_OF_A_MEMBER", 1)
    await table.challenge()
    assert "1 open challenge" in said(await table.mara.slash(table.channel, "game new"))
    await table.challenge(opponent=type(table.mara.user)(table.env, table.env.backend.bot_user))
    assert (await table.game(2)).status == "live"


@pytest.mark.parametrize(
    "limit",
    ["CHALLENGES_OF_A_MEMBER", "CHALLENGES_AN_HOUR", "GAMES_OF_A_MEMBER", "GAMES_OF_A_SERVER"],
)
async def test_challenges_at_once_do_not_pass_a_limit(table, monkeypatch, limit):
    await table.bot.database.write(server_row, table.guild.id)
    served = Uptime(unbroken=frozenset([table.guild.id]))  # or each would lock the server anyway
    monkeypatch.setattr(table.bot.database, "_uptime", lambda: served)
    monkeypatch.setattr(challenges, limit, 2)
    monkeypatch.setattr(Memo, "run", lambda _, work: work())  # workers would space them out
    monkeypatch.setattr(starting, "new_game", after_a_pause(starting.new_game))
    database, offer = table.bot.database, await a_challenge(table)
    tries = (database.write(challenges.challenge, caller(table, n), offer) for n in range(12))
    ends = await asyncio.gather(*tries, return_exceptions=True)
    assert sum(isinstance(end, Denied) for end in ends) == 10
    assert len(await database.read(games.games_in, table.guild.id)) == 2


async def test_imports_at_once_do_not_pass_the_limit(table, monkeypatch):
    monkeypatch.setattr(library, "FILES_OF_A_MEMBER", 2)
    armies = (replace(bundled_army("one-of-each"), name=f"Army {n}") for n in range(12))
    tries = (table.bot.database.write(library.keep, caller(table, a.name), a) for a in armies)
    ends = await asyncio.gather(*tries, return_exceptions=True)
    assert sum(isinstance(end, Denied) for end in ends) == 10
