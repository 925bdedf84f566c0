"""Something that is not a game can use timers, posts and controls, and start games of its own."""

from types import SimpleNamespace

import pytest

from bot.access.permissions import INVITE
from bot.cogs.taps import OF_NO_GAME
from bot.interactions.answering import answer
from bot.views.actions import Action
from engine.content.library import bundled_scenario
from engine.service import scheduler, starting
from engine.service.starting import Offer, Player
from engine.store import bookkeeping, outbox, timers
from engine.store.games import Terms
from engine.store.posts import Announcement
from engine.store.transaction import Denied, NoSuchGame
from tests.bot.harness import HOUR, labels, public, said

ENTER = Action("raffle")


@pytest.fixture
def raffle(table, monkeypatch):
    """Raffle 1, which has the number of the first game. When its time comes, it posts a button."""

    def draw(tx, number):
        button = (ENTER.name, "Enter", str(number))
        post = Announcement(channel=table.channel.id, text="A raffle, @everyone", buttons=(button,))
        outbox.announce(tx, table.guild.id, post)

    async def enter(services, interaction, tap):
        await answer(interaction, f"You are in raffle {tap.argument}.")

    def open_raffle(tx):
        bookkeeping.server_row(tx, table.guild.id)
        timers.set_timer(tx, SimpleNamespace(id=1, server=table.guild.id), "raffle", tx.now + HOUR)

    monkeypatch.setitem(scheduler.HANDLERS, "raffle", draw)
    monkeypatch.setitem(OF_NO_GAME, ENTER, enter)
    return open_raffle


def raffles(table):
    return [post for post in public(table.channel) if "A raffle" in post.content]


async def resign(table):
    asked = await table.mara.slash(table.here, "game resign")
    await table.mara.click(asked.response, label="Resign")


def start(tx, table, west, east):
    terms = Terms(scenario=bundled_scenario("skirmish"), clock=2 * HOUR)
    offer = Offer(terms, table.channel.id, table.channel.id, opponent=Player(east.id, "East"))
    return starting.start_game(tx, table.guild.id, Player(west.id, "West"), offer)


async def test_a_timer_posts_once_and_its_button_works_where_there_is_no_game(table, raffle):
    await table.bot.database.write(raffle)
    await table.wait(HOUR - 1)
    assert not raffles(table)
    await table.wait(1)
    await table.wait(HOUR)
    (post,) = raffles(table)
    assert "@everyone" not in post.content
    await table.restart()
    assert said(await table.sam.click(post, label="Enter")) == "You are in raffle 1."


async def test_its_timer_outlasts_a_game_of_the_same_number_and_waits_out_downtime(table, raffle):
    await table.bot.database.write(raffle)
    await table.start()
    await resign(table)
    assert (await table.game()).status == "over"
    await table.restart(after=2 * HOUR)
    await table.wait(0)
    assert not raffles(table)
    await table.wait(HOUR)
    assert len(raffles(table)) == 1


async def test_a_post_that_is_held_up_is_shown_to_the_host_and_goes_out_later(table, raffle):
    await table.bot.database.write(raffle)
    await table.take_from_bot("send_messages")
    await table.wait(HOUR)
    await table.wait(HOUR)
    (held,) = await table.bot.database.read(outbox.stuck)
    assert (held.game, held.server, raffles(table)) == (None, table.guild.id, [])
    table.grant_bot(INVITE)
    await table.wait(HOUR)
    assert len(raffles(table)) == 1


async def test_a_timer_starts_a_game_and_its_end_can_start_the_next(table, raffle, monkeypatch):
    heard, usual = [], scheduler.game_ended

    def next_round(tx, game):
        usual(tx, game)
        heard.append((game.id, game.winner))
        start(tx, table, table.tomas, table.sam)

    monkeypatch.setattr(scheduler, "game_ended", next_round)
    monkeypatch.setitem(
        scheduler.HANDLERS, "raffle", lambda tx, _: start(tx, table, table.mara, table.tomas)
    )
    await table.bot.database.write(raffle)
    await table.wait(HOUR)
    table.here = await table.thread(1)
    assert "Deploy for me" in labels(table.last)
    assert table.pinged(table.last) & {table.mara.id, table.tomas.id}
    await resign(table)
    assert not [post for post in public(table.channel) if "challenges" in post.content]
    assert set(heard) == {(1, "east")}  # a transaction that waits for a worker is tried again
    assert "Deploy for me" in labels(public(await table.thread(2))[-1])


async def test_nobody_is_seated_on_both_sides(table):
    with pytest.raises(Denied, match="cannot play both sides"):
        await table.bot.database.write(start, table, table.mara, table.mara)
    with pytest.raises(NoSuchGame):
        await table.game(1)
