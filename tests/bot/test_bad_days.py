"""What Discord, its members and the host's disk can do to a game that lasts for weeks."""

import discord
import pytest
from discord.app_commands import CommandInvokeError
from sqlalchemy import select, text

from bot.access import permissions
from bot.demo.club import MEMBERS_MAY
from bot.runtime import jobs
from engine.store.tables import PostRow
from tests.bot.harness import APART, CLASH, DAY, HOUR, MINUTE, labels, public, said


def numbers(posts):
    return [int(post.content.rpartition("post ")[2]) for post in posts]


def all_in_order(posts):
    return numbers(posts) == list(range(1, len(posts) + 1))


def fail_sends(table, times, **error):
    table.env.inject_error("POST", f"/channels/{table.here.id}/messages", times=times, **error)


async def outbox(table):
    return await table.bot.database.read(lambda tx: tx.session.scalars(select(PostRow)).all())


def thread_state(table):
    return table.env.backend.get_channel(table.here.id).thread_metadata


async def test_an_archived_thread_is_reopened_by_the_next_post(table):
    await table.start(APART)
    thread_state(table).archived = True
    await table.restart()
    await table.mara.slash(table.channel, "end")
    assert "Tomás's turn" in table.last.content


async def test_a_locked_thread_holds_posts_and_clocks_until_it_is_unlocked(table):
    await table.start(APART, clock="1h")
    thread_state(table).locked = True
    await table.mara.slash(table.channel, "orders", text="move 1 east; end")
    assert "thread is locked" in said(await table.tomas.slash(table.channel, "game list"))
    for _ in range(8):
        await table.wait(3 * HOUR)
    assert await table.waiting() == "east orders"

    thread_state(table).locked = False
    table.env.backend.announce_channel_update(table.here.id)
    await table.env.settle()

    assert "Tomás's turn" in table.last.content
    assert all_in_order(table.posts)
    assert (await table.game()).deadline == table.clock.now + HOUR


async def test_retries_back_off_to_one_an_hour(table):
    await table.start(APART)
    fail_sends(table, None, status=403, code=50001)
    await table.order(table.mara, "end")
    waits = []
    for _ in range(14):
        (post,) = await outbox(table)
        waits.append(post.retry_at - table.clock.now)
        await table.wait(waits[-1] - 0.5)
        await table.wait(0.5)
    assert waits == [min(2**n, HOUR) for n in range(14)]
    assert table.strict.forbidden == 15


async def test_a_game_whose_thread_is_deleted_goes_on_in_a_new_one(table):
    await table.start(APART)
    table.env.backend.delete_channel(table.here.id)
    await table.mara.slash(table.channel, "end")
    table.here = await table.thread()
    assert table.here.name.startswith("Game 1 (2):")
    assert "goes on in this thread" in table.last.content
    assert table.here.mention in table.notice.content
    await table.tomas.click(table.last, label="End turn")
    assert await table.waiting() == "west orders"


async def test_a_vote_goes_on_in_the_new_thread(table):
    await table.dispute()
    table.env.backend.delete_channel(table.here.id)
    await table.wait(HOUR)
    table.here = await table.thread()
    assert sum(bool(post.reactions) for post in table.posts) == 1
    await table.wait(HOUR)
    assert "WhatISayGoes roll" in table.text


async def test_a_game_whose_channel_is_deleted_can_be_moved(table):
    await table.start(APART)
    other = table.guild.create_text_channel("other")
    table.env.backend.delete_channel(table.channel.id)
    assert "/game thread" in said(await table.mara.slash(other, "end"))
    assert "between Mara" in said(await table.sam.slash(other, "game thread", game=1))
    await table.mara.slash(other, "game thread")
    (table.here,) = other.threads
    await table.mara.click(table.last, label="End turn")
    assert await table.waiting() == "east orders"
    assert not await outbox(table)


async def test_a_permission_taken_in_mid_game_costs_no_request_and_no_post(table):
    await table.start(APART, clock="1h")
    await table.take_from_bot("send_messages_in_threads")
    await table.wait(HOUR)
    await table.wait(DAY)
    listed = said(await table.tomas.slash(table.channel, "game list"))
    assert "needs Send Messages in Threads" in listed
    assert not table.strict.forbidden

    table._grant(table.guild.id, MEMBERS_MAY)
    table.grant_bot(permissions.INVITE)
    await table.env.settle()

    assert table.pinged(table.last) == {table.mara.id}
    assert (await table.game()).deadline == table.clock.now + HOUR
    assert all_in_order(table.posts)


async def test_games_rest_while_the_bot_is_out_of_the_server(table):
    await table.start(APART, clock="10h")
    backend, guild = table.env.backend, table.guild.id
    backend.emit("GUILD_DELETE", {"id": str(guild)})
    await table.env.settle()
    requests = len(table.env.http_requests)
    await table.wait(60 * DAY)
    assert len(table.env.http_requests) == requests

    await table.restart()

    assert await table.waiting() == "west orders"
    assert (await table.game()).deadline == table.clock.now + 10 * HOUR


async def test_an_interaction_that_expired_before_its_answer_does_nothing(table):
    await table.start(APART)
    table.env.inject_error("POST", "/interactions/*", status=404, code=10062)
    async with table.unchanged():
        assert not (await table.order(table.mara, "end")).acknowledged
    table.env.backend.interactions.clear()


async def test_an_answer_that_cannot_be_sent_loses_no_order(table):
    await table.start(APART)
    table.env.inject_error("PATCH", "/webhooks/*", status=401, code=50027)
    await table.order(table.mara, "end")
    assert "Tomás's turn" in table.last.content


async def test_a_story_that_automod_stops_is_withheld_and_the_game_goes_on(table):
    await table.start(CLASH)
    await table.ask_about_mishaps()
    await table.order(table.mara, "attack 1 11")
    await table.order(table.tomas, "parry", dice="1 2 2 2 2 2")
    table.strict.automod = "rude"
    await table.order(table.tomas, 'suggest disarm "a rude word"')
    assert "AutoMod" in table.last.content
    assert table.pinged(table.last) == {table.mara.id}
    await table.mara.click(table.last, label="Accept")
    assert all_in_order(table.posts)


@pytest.mark.parametrize("delay", [MINUTE, HOUR], ids=["within the nonce", "after it has lapsed"])
async def test_a_post_that_went_through_unanswered_is_not_sent_again(table, delay):
    await table.start(APART)
    table.strict.lose_answers = 1
    await table.order(table.mara, "move 1 east; end")
    assert "Melee #1 moves" in table.last.content
    await table.restart(after=delay)
    assert "Tomás's turn" in table.last.content
    assert all_in_order(table.posts)


async def test_posts_keep_their_order_through_server_errors(table):
    await table.start(APART)
    fail_sends(table, 1, status=503)
    await table.order(table.mara, "move 1 east")
    await table.order(table.mara, "move 2 east; end")
    await table.wait(MINUTE)
    assert "Tomás's turn" in table.last.content
    assert all_in_order(table.posts)


async def test_a_post_that_can_never_be_sent_is_set_aside_and_blocks_nothing(table, logged_errors):
    await table.start(APART)
    fail_sends(table, 2, status=400, code=50035)
    await table.order(table.mara, "end")
    assert "A post could not be sent" in table.last.content
    assert table.pinged(table.last) == {table.tomas.id}
    assert "Give orders" in labels(table.last)
    assert [post.set_aside for post in await outbox(table)] == [True]
    assert "Game 1" in logged_errors.pop()


async def test_a_picture_that_cannot_be_drawn_does_not_lose_its_post(
    table, logged_errors, monkeypatch
):
    await table.start(APART)
    monkeypatch.setattr(jobs, "picture", lambda *_: 1 / 0)
    await table.order(table.mara, "end")
    assert "Tomás's turn" in table.last.content
    assert "without its picture" in logged_errors.pop()


async def test_a_deleted_challenge_stays_deleted(table):
    challenge = await table.challenge()
    table.env.backend.delete_message(table.channel.id, challenge.id)
    await table.wait(7 * DAY)
    assert not public(table.channel)
    assert not await outbox(table)


async def test_a_full_disk_refuses_the_order_and_loses_nothing(table, logged_errors):
    if table.bot.database.url.get_backend_name() != "sqlite":
        pytest.skip("only SQLite can be told that its disk is full")
    await table.start(scenario="cross-the-bridge")

    async def allow(pages):
        pragma = text(f"PRAGMA max_page_count = {pages}")
        await table.bot.database.write(lambda tx: tx.session.execute(pragma).all())

    await allow(1)
    table.expected_error = CommandInvokeError
    async with table.unchanged():
        assert "nothing has changed" in said(await table.order(table.tomas, "deploy auto"))
    assert "disk is full" in logged_errors[0]
    assert "5ec2e7" not in logged_errors.pop()
    await allow(1_000_000)
    await table.order(table.tomas, "deploy auto")
    assert await table.waiting() == "west deploy"
    assert all_in_order(table.posts)


async def test_a_game_moves_only_from_a_broken_thread_and_to_where_both_can_see_it(table):
    await table.start(APART)
    assert "can still be used" in said(await table.mara.slash(table.channel, "game thread"))
    thread_state(table).locked = True
    hidden = {table.tomas: discord.PermissionOverwrite(view_channel=False)}
    den = table.guild.create_text_channel("den", overwrites=hidden)
    assert "Tomás cannot see #den" in said(await table.mara.slash(den, "game thread"))
    await table.mara.slash(table.channel, "game thread")
    assert (await table.game()).thread != table.here.id


async def test_a_ballot_that_is_posted_late_still_has_its_full_time(table):
    await table.start(CLASH)
    await table.ask_about_mishaps()
    await table.order(table.mara, "attack 1 11")
    await table.order(table.tomas, "parry; suggest casualty", dice="1 1 2 2 2 2  6 1")
    await table.take_from_bot("add_reactions")
    await table.order(table.mara, "dispute nothing")
    await table.wait(DAY)
    table.grant_bot(permissions.INVITE)
    await table.env.settle()
    await table.wait(HOUR - 1)
    assert await table.waiting() == "moderators ruling"
    await table.wait(1)
    assert await table.waiting() == "west orders"


async def test_clocks_stand_while_discord_keeps_failing(table):
    await table.start(APART, clock="1h")
    fail_sends(table, 5, status=503)
    await table.order(table.mara, "end")
    for _ in range(3):
        await table.wait(MINUTE)
    await table.wait(DAY)
    await table.wait(MINUTE)
    assert "Tomás's turn" in table.last.content
    assert (await table.game()).deadline >= table.clock.now + 56 * MINUTE


async def test_a_members_copy_of_a_post_is_not_taken_for_the_post(table):
    await table.start(APART)
    fail_sends(table, 1, status=503)
    await table.order(table.mara, "end")
    await table.sam.send(table.here, f"-# Game 1 · post {len(table.posts) + 1}")
    await table.wait(HOUR)
    assert "Tomás's turn" in table.last.content


async def test_a_defer_that_got_through_unconfirmed_does_nothing_and_says_so(table, monkeypatch):
    await table.start(APART)
    calls = []

    def unconfirmed(backend, method, path, **request):
        answer = table.strict(backend, method, path, **request)
        if path.endswith("/callback") and not calls:
            calls.append(path)
            raise ConnectionAbortedError
        return answer

    monkeypatch.setattr("simcord.http.router.dispatch", unconfirmed)
    table.expected_error = CommandInvokeError
    async with table.unchanged():
        assert "nothing was done" in said(await table.order(table.mara, "end"))


@pytest.mark.parametrize("elsewhere", [False, True], ids=["on the challenge", "in a games channel"])
async def test_a_request_for_a_thread_that_is_repeated_makes_one(table, monkeypatch, elsewhere):
    parent = table.guild.create_text_channel("games") if elsewhere else table.channel
    await table.env.settle()
    await table.host.slash(table.channel, "setup", games_channel=parent)

    def repeated(backend, method, path, **request):  # as discord.py does after a 504
        if path.endswith("/threads"):
            table.strict(backend, method, path, **request)
        return table.strict(backend, method, path, **request)

    monkeypatch.setattr("simcord.http.router.dispatch", repeated)
    await table.start()
    assert [thread.id for thread in parent.threads] == [table.here.id]
    assert "Dice commitment" in table.last.content
