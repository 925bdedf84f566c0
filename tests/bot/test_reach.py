"""No game runs unseen: cut off from its players, it stands, and they are told why."""

import asyncio

import discord
import pytest
from simcord.backend.models import Overwrite

from bot.access import reach
from bot.delivery import dispatcher
from tests.bot.harness import APART, DAY, HOUR, MINUTE, labels, public, said
from tests.bot.test_bad_days import all_in_order, fail_sends, outbox, thread_state
from tests.engine.battle.forces import RIFLE, unit


def alerts(channel):
    return [post for post in public(channel) if "is held up" in post.content]


async def deny(table, who, *names, channel=None):
    """An overwrite in the games' channel, for a member or the bot. No names lift it."""
    denied = discord.Permissions(**dict.fromkeys(names, True)).value
    overwrite = Overwrite(target_id=who.id, type=1, allow=0, deny=denied)
    table.env.backend.set_overwrite((channel or table.channel).id, overwrite)
    await table.env.settle()


async def set_thread(table, **state):
    table.env.backend.edit_channel(table.here.id, {}, thread_metadata=state)
    await table.env.settle()


async def forum_for_games(table):
    forum = table.guild.create_forum_channel("games")
    await table.env.settle()
    assert "⚠️" not in said(await table.host.slash(table.channel, "setup", games_channel=forum))
    return forum


async def offer_tag(table, forum, *, moderated):
    tag = {"id": "77", "name": "Game", "moderated": moderated, "emoji_id": None, "emoji_name": "🎲"}
    table.env.backend.edit_channel(forum.id, {"available_tags": [tag]})
    await table.env.settle()


async def stands_for_a_day(table):
    before = await table.state()
    for _ in range(4):
        await table.wait(6 * HOUR)
    assert await table.state() == before
    assert (await table.game()).deadline is None


async def time_left(table):
    return (await table.game()).deadline - table.clock.now


@pytest.mark.parametrize("code", [200001, 20031, 50035])
@pytest.mark.parametrize("in_a_forum", [False, True], ids=["channel", "forum"])
async def test_a_thread_whose_name_is_refused_gets_a_plain_one(table, code, in_a_forum):
    if in_a_forum:
        await forum_for_games(table)
    table.strict.refused_names = {"Mara": code}
    await table.start()
    assert table.here.name == "Game 1: Warpost"
    assert "Dice commitment" in table.last.content


async def test_a_game_that_can_get_no_thread_stands_and_loses_no_post(table):
    table.strict.refused_names = {"Game": 200001}
    await table.tomas.click(await table.challenge(clock="1h"), label="Accept")
    await stands_for_a_day(table)
    (alert,) = alerts(table.channel)
    assert "will not open the game's thread" in alert.content
    assert table.pinged(alert) == {table.mara.id, table.tomas.id}

    table.strict.refused_names = {}
    await table.wait(HOUR)
    table.here = await table.thread()
    assert "Dice commitment" in table.text
    assert not await outbox(table)
    assert await time_left(table) == HOUR


async def test_a_forum_that_wants_a_tag_holds_the_game_until_it_has_one(table):
    forum = await forum_for_games(table)
    table.strict.want_tags.add(forum.id)
    await offer_tag(table, forum, moderated=True)
    await table.tomas.click(await table.challenge(clock="1h"), label="Accept")
    await stands_for_a_day(table)
    assert "wants a tag" in alerts(table.channel)[0].content

    await offer_tag(table, forum, moderated=False)
    table.here = await table.thread()
    assert "Dice commitment" in table.text
    assert await time_left(table) == HOUR


async def test_a_thread_that_takes_no_post_at_all_stops_the_game(table, logged_errors):
    await table.start(APART, clock="1h")
    fail_sends(table, None, status=400, code=0)
    await table.order(table.mara, "end")
    await stands_for_a_day(table)
    assert len(alerts(table.channel)) == len(logged_errors) == 1
    logged_errors.clear()


async def test_games_go_on_where_the_bot_may_write_only_in_threads(table):
    await table.start(APART)
    await deny(table, table.env.backend.bot_user, "send_messages")
    assert "⚠️" not in said(await table.order(table.mara, "end"))
    assert "Tomás's turn" in table.last.content
    assert table.last.attachments
    assert "needs Send Messages in #" in said(await table.sam.slash(table.channel, "game new"))


async def test_a_forum_needs_no_permission_to_create_threads(table):
    await table.take_from_bot("create_public_threads")
    forum = await forum_for_games(table)
    await table.start()
    assert [thread.id for thread in forum.threads] == [table.here.id]


async def test_posts_and_answers_go_out_in_words_where_uploads_are_limited(table):
    table.strict.uploads_limited = True
    await table.start(APART)
    await table.order(table.mara, "move 1 east; end")
    assert "Melee #1 moves" in table.text
    assert table.pinged(table.last) == {table.tomas.id}
    assert "Give orders" in labels(table.last)
    assert all_in_order(table.posts)

    board = said(await table.tomas.slash(table.here, "board"))
    assert "Ranged #11" in board
    assert "would not take the file" in board
    assert "would not take the file" in said(await table.tomas.slash(table.here, "game record"))
    assert (await table.tomas.click(table.last, label="Give orders")).response.components


async def test_dice_that_a_picture_shows_are_written_out_only_where_it_cannot_be_sent(table):
    units = [unit(n, (30, 15 + 2 * n), traits="scoring", weapons=[RIFLE]) for n in (1, 2)]
    await table.start((*units, unit(11, (38, 18))), base="cross-the-bridge", house="first=west")
    await table.order(table.mara, "shoot 1 11", dice="1 2")
    assert "\n🎲 0 hit\n" in table.last.content
    assert "2 1" in table.last.attachments[0].description
    table.strict.uploads_limited = True
    await table.order(table.mara, "shoot 2 11", dice="1 2")
    assert "2 1 ✗" in table.last.content


async def test_a_post_too_long_for_a_message_is_whole_without_its_file(table, monkeypatch):
    await table.start(APART)
    table.strict.uploads_limited = True
    monkeypatch.setattr("bot.messages.reports.MESSAGE_LIMIT", 60)
    before = len(table.posts)
    await table.order(table.mara, "move 1,2 east")
    told, post = table.posts[before:]
    assert "Units 1 and 2 move" in told.content
    assert "attached" not in post.content
    assert "Give orders" in labels(post)


@pytest.mark.parametrize("archived", [False, True], ids=["locked", "locked and archived"])
async def test_clocks_stand_from_the_moment_that_a_thread_is_locked(table, archived):
    await table.start(APART, clock="10h")
    await table.wait(HOUR)
    await set_thread(table, archived=archived)
    await set_thread(table, locked=True)
    assert (await table.game()).deadline is None
    await stands_for_a_day(table)
    (alert,) = alerts(table.channel)
    assert "thread is locked" in alert.content
    assert not table.strict.forbidden

    await set_thread(table, locked=False)
    assert await time_left(table) == 9 * HOUR
    assert table.pinged(table.last) == {table.mara.id}
    assert "Give orders" in labels(table.last)


async def test_posts_go_on_as_soon_as_an_archived_thread_is_unlocked(table):
    await table.start(APART)
    await set_thread(table, locked=True, archived=True)
    await table.mara.slash(table.channel, "orders", text="move 1 east; end")
    await set_thread(table, locked=False, archived=False)
    assert "Tomás's turn" in table.last.content


async def test_a_thread_that_was_locked_while_the_bot_was_down_is_noticed_at_the_start(table):
    await table.start(APART, clock="10h")
    thread_state(table).locked = thread_state(table).archived = True
    await table.restart(after=MINUTE)
    assert (await table.game()).deadline is None


async def test_after_a_restart_games_are_looked_at_one_at_a_time(table, monkeypatch):
    for _ in range(3):
        await table.start(APART)
    hindrance, looks = reach.hindrance, []

    async def slowly(guild, game, **options):
        looks.append(game.id)
        await asyncio.sleep(0.05)
        looks.append(game.id)
        return await hindrance(guild, game, **options)

    monkeypatch.setattr(reach, "hindrance", slowly)
    await table.restart()
    assert set(looks) == {1, 2, 3}
    assert looks[::2] == looks[1::2]


async def test_a_lock_and_an_unlock_that_discord_never_told_of_cost_no_time(table):
    await table.start(APART, clock="10h")
    thread_state(table).locked = True
    await table.wait(5 * HOUR)
    thread_state(table).locked = False
    for _ in range(10):
        await table.wait(0)
    assert await time_left(table) == 10 * HOUR


async def test_a_role_given_to_the_bot_lets_posts_go_on_at_once(table):
    await table.start(APART, clock="10h")
    backend = table.env.backend
    posting = table.guild.create_role("Posting", permissions=discord.Permissions(attach_files=True))
    backend.add_member_role(table.guild.id, backend.bot_user.id, posting.id)
    await table.take_from_bot("attach_files")
    await table.wait(HOUR)

    backend.remove_member_role(table.guild.id, backend.bot_user.id, posting.id)
    await table.env.settle()
    assert (await table.game()).deadline is None
    await stands_for_a_day(table)
    assert "needs Attach Files" in table.mara.user.dm_channel.history()[-1].content

    posts = len(table.posts)
    backend.add_member_role(table.guild.id, backend.bot_user.id, posting.id)
    await table.env.settle()
    assert len(table.posts) == posts + 1
    assert await time_left(table) == 9 * HOUR


async def test_a_deleted_thread_costs_no_time_and_is_replaced_unasked(table):
    await table.start(APART, clock="10h")
    table.env.backend.delete_channel(table.here.id)
    await table.env.settle()
    await table.wait(HOUR)
    table.here = await table.thread()
    assert table.pinged(table.last) == {table.mara.id}
    assert await time_left(table) == 10 * HOUR


async def test_players_whose_channel_is_deleted_are_told_by_direct_message(table):
    await table.start(APART, clock="1h")
    table.env.backend.delete_channel(table.channel.id)
    await table.env.settle()
    await stands_for_a_day(table)
    for player in (table.mara, table.tomas):
        (told,) = player.user.dm_channel.history()
        assert "/game thread" in told.content


async def test_clocks_stand_while_a_post_waits_inside_the_library(table, monkeypatch):
    await table.start(APART, clock="1h")
    send, deadlines = dispatcher.send_report, []

    async def rate_limited(*arguments):
        table.clock.now += 10 * MINUTE
        for _ in range(100):  # the clocks are stopped by another task
            if (await table.game()).stuck:
                break
            await asyncio.sleep(0.01)
        deadlines.append((await table.game()).deadline)
        return await send(*arguments)

    monkeypatch.setattr(dispatcher, "PATIENCE", 0, raising=False)
    monkeypatch.setattr(dispatcher, "send_report", rate_limited)
    await table.order(table.mara, "end")
    assert deadlines == [None]
    assert await time_left(table) == HOUR


async def test_one_who_cannot_write_in_threads_is_named_and_not_seated(table):
    await deny(table, table.tomas, "send_messages_in_threads")
    named = "Tomás needs Send Messages in Threads in #wargames"
    assert named in said(await table.mara.slash(table.channel, "game new", opponent=table.tomas))
    assert named in said(await table.tomas.slash(table.channel, "game new"))
    challenge = await table.challenge(opponent=None)
    assert named in said(await table.tomas.click(challenge, label="Accept"))
    assert (await table.game()).status == "open"


async def test_a_seat_is_not_given_to_one_who_cannot_write_in_threads(table):
    await table.host.slash(table.channel, "setup", moderator_role=table.moderators)
    await table.start(APART)
    await deny(table, table.sam, "send_messages_in_threads")
    async with table.unchanged():
        answer = await table.ines.slash(
            table.here, "referee replace", side="west", player=table.sam
        )
    assert "Sam needs Send Messages in Threads" in said(answer)


async def test_a_challenge_is_not_taken_in_a_thread_where_it_could_not_be_posted(table):
    await table.start(APART)
    await set_thread(table, locked=True)
    assert "cannot post here" in said(await table.sam.slash(table.here, "game new"))


async def test_a_recount_does_not_close_a_vote_whose_thread_is_locked(table):
    await table.dispute()
    await table.wait(20 * MINUTE)
    await set_thread(table, locked=True)
    await stands_for_a_day(table)
    await table.restart()
    await set_thread(table, locked=False)
    await table.wait(40 * MINUTE - 1)
    assert await table.waiting() == "moderators ruling"
    await table.wait(1)
    assert await table.waiting() == "west orders"


@pytest.mark.parametrize("lost", ["send_messages_in_threads", "view_channel"])
async def test_a_player_who_is_shut_out_in_mid_game_loses_no_time(table, lost):
    await table.start(APART, clock="1h")
    await deny(table, table.tomas, lost)
    await table.order(table.mara, "end")
    await stands_for_a_day(table)
    (alert,) = alerts(table.channel)
    assert "stand.** Tomás " in alert.content
    assert bool(table.tomas.user.dm_channel.history()) == (lost == "view_channel")
    await deny(table, table.tomas)
    assert await time_left(table) == HOUR
    assert table.pinged(table.last) == {table.tomas.id}


async def test_a_player_who_has_left_the_server_still_runs_out_of_time(table):
    await table.start(APART, clock="1h")
    table.guild.remove_member(table.mara)
    await table.wait(HOUR)
    assert await table.waiting() == "east orders"


@pytest.mark.parametrize("locked", [False, True], ids=["archived", "locked"])
async def test_a_game_ends_cleanly_though_its_challenge_is_in_a_closed_thread(table, locked):
    first = await table.start(APART)
    await table.tomas.click(await table.challenge(channel=first), label="Accept")
    await set_thread(table, archived=True, locked=locked)
    table.here = await table.thread(2)
    await table.order(table.mara, "resign")
    assert not [post for post in await outbox(table) if post.game == 2]


@pytest.mark.parametrize("fate", ["deleted", "closed to the bot"])
async def test_a_rematch_whose_lobby_is_lost_is_posted_in_the_games_thread(table, fate):
    lobby = table.guild.create_text_channel("lobby")
    await table.host.slash(table.channel, "setup", games_channel=table.channel)
    await table.start(APART, channel=lobby)
    await table.order(table.mara, "resign")
    if fate == "deleted":
        table.env.backend.delete_channel(lobby.id)
    else:
        await deny(table, table.env.backend.bot_user, "view_channel", channel=lobby)
    assert table.here.mention in said(await table.mara.click(table.last, label="Rematch"))
    await table.tomas.click(table.last, label="Accept")
    assert (await table.game(2)).status == "live"
    await table.wait(DAY)
    assert not await outbox(table)


async def players_only(table):
    """A game in a channel for one role, which Mara drops while her clock runs."""
    backend, role = table.env.backend, table.guild.create_role("Wargamer")
    view = discord.Permissions(view_channel=True).value
    for who in (table.mara, table.tomas, table.ines, table.host, backend.bot_user):
        backend.add_member_role(table.guild.id, who.id, role.id)
    await table.host.slash(table.channel, "setup", moderator_role=table.moderators)
    for target, allow, denied in ((role.id, view, 0), (table.guild.id, 0, view)):
        rule = Overwrite(target_id=target, type=0, allow=allow, deny=denied)
        backend.set_overwrite(table.channel.id, rule)
    await table.env.settle()
    await table.start(APART, clock="1h")
    backend.remove_member_role(table.guild.id, table.mara.id, role.id)
    await table.wait(HOUR)
    assert (await table.game()).deadline is None
    return role


async def test_the_opponent_of_one_who_drops_their_role_is_told_and_can_move_the_game(table):
    await players_only(table)
    (alert,) = alerts(table.channel)
    assert table.tomas.id in table.pinged(alert)
    assert "A moderator can replace them or end the game, and /game thread" in alert.content
    hall = table.guild.create_text_channel("hall")
    await table.env.settle()
    assert "⚠️" not in said(await table.tomas.slash(hall, "game thread", game=1))
    await table.wait(HOUR)
    assert await table.waiting() == "east orders"


async def test_a_moderator_can_end_the_game_of_one_who_drops_their_role(table):
    await players_only(table)
    asked = await table.ines.slash(table.here, "referee end", winner="east")
    await table.ines.click(asked.response, label=labels(asked.response)[0])
    assert (await table.game()).winner == "east"


@pytest.mark.parametrize("looks_in", [False, True], ids=["for good", "on and off"])
async def test_the_game_of_one_who_drops_their_role_is_still_closed_as_idle(table, looks_in):
    role = await players_only(table)
    await table.wait(29 * DAY)
    assert (await table.game()).status == "live"
    if looks_in:
        table.env.backend.add_member_role(table.guild.id, table.mara.id, role.id)
        for _ in range(10):
            await table.wait(0)
        assert (await table.game()).deadline
        table.env.backend.remove_member_role(table.guild.id, table.mara.id, role.id)
    await table.wait(DAY)
    assert (await table.game()).winner == "draw"
    assert "Nobody touched it for 30 days" in table.last.content
