import discord
import pytest

from bot.runtime import jobs
from tests.bot.harness import APART, HOUR, labels, public, said

HIDDEN = discord.PermissionOverwrite(view_channel=False)
SEEN = discord.PermissionOverwrite(view_channel=True)


async def channel(table, name, *only_for):
    rights = {table.guild.default_role: HIDDEN, **dict.fromkeys([*only_for, table.bot.user], SEEN)}
    made = table.guild.create_text_channel(name, overwrites=rights if only_for else None)
    await table.env.settle()
    return made


async def test_a_second_channel_follows_every_event_and_each_picture_is_drawn_once(
    table, monkeypatch
):
    drawn, picture = [], jobs.picture
    monkeypatch.setattr(jobs, "picture", lambda *args: drawn.append(1) or picture(*args))
    stands = await channel(table, "stands")
    await table.start(APART)
    await table.host.slash(stands, "follow", game="1", posts="events")
    drawn.clear()

    await table.order(table.mara, "move 1 east; move 2 east; end")

    assert list(map(table.download, public(stands))) == list(map(table.download, table.posts[-3:]))
    assert len(drawn) == 3
    assert not any(table.pinged(post) for post in public(stands))
    assert labels(public(stands)[-1]) == ["Board", "Go to the thread"]
    await table.host.slash(stands, "unfollow")
    await table.order(table.tomas, "end")
    assert len(public(stands)) == 3


async def test_following_all_gives_one_picture_a_turn_with_a_summary_and_the_result(table):
    stands = await channel(table, "stands")
    await table.host.slash(stands, "follow")
    await table.start(APART)
    await table.order(table.mara, "move 1 east; move 2 east; end")
    await table.order(table.tomas, "move 11 west; resign")
    _, turn, result = public(stands)
    assert ["Melee #1 moves" in turn.content, "Melee #2 moves" in turn.content] == [True, True]
    assert table.here.mention in turn.content
    assert "Ranged #11 moves" in result.content
    assert "Melee moves" not in result.content
    assert "Mara wins" in result.content


async def test_following_is_for_those_who_manage_the_channel(table):
    assert "Manage Channels" in said(await table.sam.slash(table.channel, "follow"))
    assert "Manage Channels" in said(await table.sam.slash(table.channel, "unfollow"))
    assert "no game 7" in said(await table.host.slash(table.channel, "follow", game="7"))
    assert "does not follow" in said(await table.host.slash(table.channel, "unfollow"))


async def test_a_game_in_a_restricted_channel_reaches_only_those_who_can_see_it(table):
    players = (table.mara, table.tomas)
    backroom = await channel(table, "backroom", *players)
    await table.host.slash(table.channel, "follow", posts="events")
    await table.start(APART, channel=backroom)
    assert "no game 1" in said(await table.host.slash(table.channel, "follow", game="1"))
    assert "no game 1" in said(await table.sam.slash(table.channel, "game record", game=1))
    assert "no games" in said(await table.sam.slash(table.channel, "game list", all=True))
    assert "Mara v Tomás" in said(await table.mara.slash(table.channel, "game list", all=True))

    lounge = await channel(table, "lounge", *players, table.host)
    inner, wider = (
        await channel(table, "inner", table.host),
        await channel(table, "wider", table.host, table.sam),
    )
    await table.start(APART, channel=lounge)
    for follower in (table.channel, wider):
        assert "some readers" in said(await table.host.slash(follower, "follow", game="2"))
    await table.host.slash(inner, "follow", game="2")
    await table.order(table.mara, "end")
    assert [len(public(each)) for each in (table.channel, wider, inner)] == [0, 0, 1]


async def test_a_channel_that_becomes_restricted_stops_being_followed(table):
    stands = await channel(table, "stands")
    await table.start(APART)
    await table.host.slash(stands, "follow", game="1")
    games = table.bot.get_channel(table.channel.id)
    table.grant_bot(discord.Permissions.all())
    await table.env.settle()
    await games.set_permissions(
        table.bot.get_guild(table.guild.id).get_role(table.moderators.id), overwrite=HIDDEN
    )
    await table.order(table.mara, "end")
    assert not public(stands)


async def test_an_announcement_channel_publishes_within_its_quota_and_every_result(table):
    news = table.guild.create_news_channel("news")
    await table.env.settle()
    await table.host.slash(news, "follow")

    def published():
        paths = [each.path for each in table.env.http_requests if each.path.endswith("crosspost")]
        return [post.content for post in public(news) if any(str(post.id) in p for p in paths)]

    await table.start(APART)
    for _ in range(4):
        await table.order(table.mara, "end")
        await table.order(table.tomas, "end")
    assert (len(public(news)), len(published())) == (9, 8)
    for _ in range(3):
        await table.order(table.mara, "resign")
        await table.start()
    assert len(published()) == 10
    await table.wait(HOUR)
    assert sum("wins" in text for text in published()) == 3


@pytest.mark.parametrize("gone", [True, False])
async def test_a_broken_follower_holds_up_no_game(table, gone):
    stands = await channel(table, "stands")
    await table.host.slash(stands, "follow")
    await table.start(APART)
    if gone:
        table.env.backend.delete_channel(stands.id)
    else:
        table.env.inject_error("POST", f"/channels/{stands.id}/messages", status=403, times=None)
    await table.order(table.mara, "end")
    await table.order(table.tomas, "end")
    assert "Mara's turn" in table.last.content
    assert table.strict.forbidden == (not gone)


async def test_a_follower_of_every_event_is_told_of_an_undo(table):
    stands = await channel(table, "stands")
    await table.host.slash(stands, "follow", posts="events")
    await table.start(APART)
    await table.order(table.mara, "move 1 east")
    await table.mara.slash(table.here, "undo")
    assert "takes back" in public(stands)[-1].content


async def test_all_leaves_out_a_restricted_game_even_where_its_readers_could_see_it(table):
    lounge = await channel(table, "lounge", table.mara, table.tomas, table.host)
    inner = await channel(table, "inner", table.host)
    await table.host.slash(inner, "follow", posts="events")
    await table.start(APART, channel=lounge)
    assert not public(inner)

    table.env.backend.edit_channel(inner.id, {"type": discord.ChannelType.news.value})
    await table.env.settle()
    assert "some readers" in said(await table.host.slash(inner, "follow", game="1"))


async def test_a_game_that_is_over_cannot_be_followed(table):
    await table.start(APART)
    await table.order(table.mara, "resign")
    assert "is over" in said(await table.host.slash(table.channel, "follow", game="1"))
