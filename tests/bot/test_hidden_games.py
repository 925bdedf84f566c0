"""A game that somebody may not see answers them exactly as one that does not exist."""

import discord
import pytest

from tests.bot.harness import APART, public, said
from tests.bot.test_following import HIDDEN, channel

NUMBERED = ("game thread", "game withdraw", "game record", "game replay")
REFEREEING = ("referee pause", "referee resume", "referee rewind", "referee end")


async def play_out(table, where=None):
    await table.start(APART, channel=where)
    for _ in range(2):
        await table.order(table.mara, "move 1 east 1; end")
        await table.order(table.tomas, "move 11 west 1; end")
    await table.order(table.tomas, "resign")


async def manage(table, where):
    table.grant_bot(discord.Permissions.all())
    await table.env.settle()
    return table.bot.get_channel(where.id)


@pytest.mark.parametrize("status", ["open", "live", "over"])
async def test_no_command_tells_a_hidden_game_from_none(table, status):
    await table.host.slash(table.channel, "setup", moderator_role=table.moderators)
    backroom = await channel(table, "backroom", table.mara, table.tomas)

    async def answers():
        asks = [
            *((table.sam, name, {"game": 1}) for name in (*NUMBERED, *REFEREEING)),
            *((table.ines, name, {"game": 1}) for name in REFEREEING),
            (table.ines, "referee replace", {"game": 1, "side": "west", "player": table.sam}),
            (table.host, "follow", {"game": "1"}),
            (table.host, "unfollow", {"game": "1"}),
            (table.sam, "game list", {"all": True}),
            (table.sam, "ladder", {}),
        ]
        return [
            *[said(await who.slash(table.channel, name, **given)) for who, name, given in asks],
            await table.host.autocomplete(table.channel, "follow", "game", ""),
            await table.ines.autocomplete(table.channel, "referee rewind", "turn", "", game=1),
        ]

    with_no_game = await answers()
    if status == "open":
        await table.challenge(channel=backroom)
    elif status == "live":
        await table.start(APART, channel=backroom)
    else:
        await play_out(table, backroom)

    assert (await table.game()).status == status
    assert await answers() == with_no_game


async def test_the_ladder_counts_the_games_that_its_reader_can_see(table):
    await play_out(table, await channel(table, "backroom", table.mara, table.tomas, table.ines))
    await play_out(table)
    for reader, tally in ((table.sam, "1–0–0"), (table.ines, "2–0–0"), (table.mara, "2–0–0")):
        assert tally in said(await reader.slash(table.channel, "ladder"))


async def test_deleting_a_channel_neither_hides_its_games_nor_shows_them(table):
    hall, backroom = (
        await channel(table, "hall"),
        await channel(table, "b", table.mara, table.tomas),
    )
    for where in (hall, backroom):
        await play_out(table, where)
        await (await manage(table, where)).delete()
        await table.env.settle()
    assert "1–0–0" in said(await table.sam.slash(table.channel, "ladder"))
    assert "record" in said(await table.sam.slash(table.channel, "game record", game=1))
    assert "no game 2" in said(await table.sam.slash(table.channel, "game record", game=2))


async def test_a_channel_that_was_restricted_and_then_deleted_keeps_its_games_hidden(table):
    hall = await channel(table, "hall")
    await play_out(table, hall)
    managed = await manage(table, hall)
    await managed.set_permissions(managed.guild.default_role, overwrite=HIDDEN)
    await table.env.settle()
    await managed.delete()
    await table.env.settle()
    assert "no game 1" in said(await table.sam.slash(table.channel, "game record", game=1))


async def test_the_buttons_in_an_old_thread_do_not_follow_a_game_into_a_hidden_channel(table):
    backroom = await channel(table, "backroom", table.mara, table.tomas)
    await table.start(APART)
    post = table.last
    games = await manage(table, table.channel)
    await games.set_permissions(games.guild.me, overwrite=HIDDEN)
    table.grant_bot(discord.Permissions(discord.Permissions.all().value & ~8))
    await table.env.settle()
    assert "new thread" in said(await table.mara.slash(backroom, "game thread", game=1))

    for label in ("Board", "End turn", "Give orders"):
        answer = await table.sam.click(post, label=label)
        assert said(answer) == "⚠️ This server has no game 1. /game list shows yours."
        assert not answer.response.attachments


async def test_a_public_challenge_does_not_tell_how_a_hidden_game_went(table):
    backroom = await channel(table, "backroom", table.mara, table.tomas, table.host)
    await table.host.slash(table.channel, "setup", games_channel=backroom)
    challenge = await table.challenge(opponent=None)
    assert "cannot see" in said(await table.sam.click(challenge, label="Accept"))
    await table.tomas.click(challenge, label="Accept")
    await table.mara.slash(await table.thread(), "orders", text="resign")

    assert (await table.game()).winner == "east"
    assert "was accepted" in public(table.channel)[-1].content
    assert "Tomás" not in public(table.channel)[-1].content


async def test_a_result_that_waits_to_be_published_is_dropped_once_its_game_is_hidden(table):
    news = table.guild.create_news_channel("news")
    await table.start(APART)
    await table.host.slash(news, "follow")
    table.env.inject_error("POST", "/channels/*/messages/*/crosspost", status=503, times=99)
    await table.order(table.mara, "resign")
    games = await manage(table, table.channel)
    await games.set_permissions(games.guild.get_role(table.moderators.id), overwrite=HIDDEN)
    tried = len(table.env.http_requests)
    await table.wait(120)
    publishing = [each.path.endswith("crosspost") for each in table.env.http_requests]
    assert any(publishing[:tried])
    assert not any(publishing[tried:])
