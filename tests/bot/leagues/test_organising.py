"""What an organiser can do to a league, and who gets to see or keep it."""

import discord
import pytest
from msgspec.structs import replace

from bot.access.permissions import INVITE
from bot.hosting.backups import back_up, restore
from engine.content.library import bundled_scenario
from engine.content.scenario_file import scenario_toml
from engine.core.geometry import Rect
from engine.service import erasing, leagues
from tests.bot.harness import HOUR, public, said
from tests.bot.hosting import contents
from tests.bot.hosting.test_erase import assert_forgotten
from tests.bot.test_fair_points import FLAG, keep_giants
from tests.bot.test_following import channel


async def test_a_mistake_is_refused_with_its_cause(table, cup, monkeypatch):
    async def new(by=None, **options):
        return await cup.organise("new", by=by, **{"name": "Cup", "format": "swiss"} | options)

    assert "no such league" in await cup.standings()
    assert "for moderators" in await new(table.mara)
    assert "Leave out" in await new(format="knockout", rounds=2)
    assert "a clock or a deadline" in await new(clock="none")
    assert "from 1 hour to 90 days" in await new(deadline="soon")
    assert "a letter or a digit" in await new(name="🏆")
    await cup.open(entrants=1, name="**@everyone** {0}")
    assert "@everyone" not in cup.text
    assert r"\*\* {0}" in cup.text
    assert "already" in await new(name="Everyone 0")
    assert "needs two" in await cup.organise("start")
    for command in ("start", "end"):
        assert "for moderators" in await cup.organise(command, by=table.mara)
    assert "no entrant “Sam”" in await cup.organise("drop", member="Sam")
    assert "You are not in" in said(await table.sam.click(cup.notice, label="Leave"))
    await table.mara.click(cup.notice, label="Leave")
    assert "No entrants" in cup.notice.content
    monkeypatch.setattr(leagues, "LEAGUES_OF_A_SERVER", 1)
    assert "which is the most" in await new()
    await cup.organise("end", "End the league")
    assert "is open" in await new()


async def test_a_league_whose_games_could_not_be_laid_out_is_refused(table, cup):
    usual = bundled_scenario("skirmish")
    zones = replace(usual.table, west_zone=Rect(0, 0, 18, 24), east_zone=Rect(18, 0, 36, 24))
    file = ("tight.toml", scenario_toml(replace(usual, name="Tight", table=zones)).encode())
    await table.host.slash(table.channel, "scenario import", file=file)
    terms = {"scenario": "tight", "house": "terrain=light"}
    assert "too little open" in await cup.organise("new", name="Cup", format="swiss", **terms)


async def test_with_no_name_it_is_the_running_league_or_else_the_latest(table, cup):
    await cup.start(entrants=2)
    await cup.open(entrants=0, name="Autumn")
    assert "Spring Cup" in await cup.standings()
    assert "You are in **Autumn**" in await cup.organise("join", by=table.sam)
    await cup.organise("end", "End the league")
    assert "Host ends the league" in cup.text
    assert "Autumn" in await cup.standings()
    _, spring = await table.sam.autocomplete(cup.channel, "league table", "name", "")
    await cup.order(await table.game(), "west", "resign")
    for name in (spring["name"], spring["value"], "spring cup"):
        assert "It has no winner" in await cup.organise("table", name=name)


async def test_an_army_that_a_challenge_would_flag_is_refused_since_nobody_can_decline(table, cup):
    await keep_giants(table)
    await cup.open(entrants=0, scenario="cross-the-bridge", name="{west} · Cup")
    refusal = await cup.organise("join", by=table.mara, army="giants")
    assert f"Giants is too strong for this league. {FLAG[3:]}" in refusal
    assert "**(west) - Cup**" in cup.notice.content
    assert "No entrants" in cup.notice.content


async def test_a_league_can_require_the_formulas_price(table, cup):
    await keep_giants(table)
    await cup.open(entrants=0, scenario="cross-the-bridge", house="prices=formula")
    refusal = await cup.organise("join", by=table.mara, army="giants")
    assert "points by the formula, and Cross the Bridge allows 1,500" in refusal
    assert "You are in" in await cup.organise("join", by=table.mara, army="iron-oath")


async def test_an_entrant_is_named_exactly_and_is_dropped_only_once(table, cup):
    cup.members[1:] = [table.join(name) for name in ("Mara!", "Bo", "bo")]
    await cup.start(entrants=4)
    for typed in ("Mara!", "@mara!"):
        assert "Drop Mara! from" in await cup.organise("drop", member=typed)
    assert "Choose one from the list" in await cup.organise("drop", member="Bo")
    bo = cup.members[2]
    await cup.organise("drop", "Drop", member=bo.mention)
    assert f"Host drops Bo ({(await cup.league()).seed_of(bo.id)})." in cup.text
    assert "is not in" in await cup.organise("drop", member=str(bo.id))
    assert "You are not in" in await cup.organise("leave", by=bo)
    await cup.organise("replace", member=str(bo.id), player=bo)
    assert "dropped out" not in await cup.standings()


async def test_a_replacement_takes_over_the_place_and_its_game(table, cup):
    await cup.start(entrants=2, rounds=2)
    assert "already" in await cup.organise("replace", member="Mara", player=table.tomas)
    await table.host.slash(table.channel, "setup", moderator_role=table.moderators)
    aside = table.ines.slash(
        table.channel, "referee replace", side="west", player=table.sam, game=1
    )
    assert "/league replace" in said(await aside)
    await cup.organise("replace", member=table.mara.mention, player=table.sam)
    assert "Host replaces Mara with Sam." in cup.text
    await cup.play_round()
    await cup.go_on()
    assert {name for n in (1, 2) for name in (await table.game(n)).names} == {"Sam", "Tomás"}
    await cup.organise("leave", "Leave the league", by=table.tomas)
    assert "Tomás leaves the league" in cup.text
    assert "Sam wins the league" in cup.text


async def test_a_correction_can_change_the_winner_and_is_not_for_ones_own_game(table, cup):
    cup.members[1] = table.host
    await cup.start(entrants=2)
    await cup.organise("table")
    await table.host.slash(table.channel, "setup", moderator_role=table.moderators)
    side = (await table.game()).side_of(table.host.id)
    assert "is not over" in await cup.organise("correct", by=table.ines, game=1, winner=side)
    await cup.play_round()
    await cup.go_on()
    assert "your own game" in await cup.organise("correct", game=1, winner=side)
    await cup.organise("correct", by=table.ines, game=1, winner=side)
    assert "Inés corrects game 1: Host beats Mara." in cup.text
    assert "Host wins the league" in public(cup.channel)[-1].content


async def test_a_correction_redraws_a_knockout_until_the_next_game_is_over(table, cup):
    await cup.start("knockout", 3)
    await cup.order(semi := await table.game(), "west", "resign")
    await cup.go_on()
    await cup.organise("correct", game=1, winner="west")
    assert "called off" in (await table.game(2)).state.result.reason
    (final,) = await cup.games()
    assert set(final.names) == {semi.names[0], (await cup.seeded(1)).name}
    await cup.play_round()
    assert "has to stand" in await cup.organise("correct", game=1, winner="east")


async def test_a_private_league_answers_outsiders_as_if_there_were_none(table, cup):
    async def answers():
        asks = [("league table", {}), ("league join", {"name": "#1"}), ("player", {"member": mara})]
        told = [said(await table.sam.slash(table.channel, name, **how)) for name, how in asks]
        for command, option in (("league table", "name"), ("league drop", "member")):
            told += await table.sam.autocomplete(table.channel, command, option, "")
        return [*told, *await table.sam.autocomplete(table.channel, "game replay", "game", "")]

    mara, cup.channel = (
        table.mara,
        await channel(table, "back", table.mara, table.tomas, table.host),
    )
    before = await answers()
    await cup.start(entrants=2)
    refusal = said(await table.host.slash(table.channel, "follow", league="Spring Cup"))
    assert "some readers here cannot see" in refusal
    await cup.play_round()
    await cup.go_on()
    assert await answers() == before
    assert not public(table.channel)
    assert "Mara wins" in await cup.standings(mara)
    await delete(table, cup.channel)
    assert await answers() == before


async def test_a_league_that_no_organiser_can_see_any_more_gives_way(table, cup, monkeypatch):
    monkeypatch.setattr(leagues, "LEAGUES_OF_A_SERVER", 1)
    cup.channel = back = await channel(table, "back", table.mara, table.host)
    await cup.open(entrants=1)
    cup.channel = table.channel
    assert "which is the most" in await cup.organise("new", name="Open", format="swiss")
    await delete(table, back)
    assert "is open" in await cup.organise("new", name="Open", format="swiss")
    assert (await cup.league()).status == "over"
    assert "Spring Cup" not in cup.text


async def delete(table, place):
    table.env.backend.delete_channel(place.id)
    await table.env.settle()


async def test_a_public_league_stays_in_sight_when_its_channel_is_deleted(table, cup):
    cup.channel = table.guild.create_text_channel("cup")
    await cup.open(entrants=1)
    await delete(table, cup.channel)
    assert "Mara" in said(await table.sam.slash(table.channel, "league table"))
    for command in ("league join", "league start"):
        assert "Spring Cup is gone" in said(await table.host.slash(table.channel, command))


async def test_an_announcement_channel_publishes_a_league_until_it_unfollows(table, cup):
    news = table.guild.create_news_channel("news")
    await cup.open()
    assert "not both" in said(await table.host.slash(news, "follow", league="#1", game="1"))
    await table.host.slash(news, "follow", league="#1")
    await cup.organise("start")
    assert "no longer" in said(await table.host.slash(news, "unfollow", league="#1"))
    await cup.organise("end", "End the league")
    (post,) = public(news)
    assert any(each.path.endswith(f"{post.id}/crosspost") for each in table.env.http_requests)


async def test_a_channel_follows_a_league_while_its_readers_may_see_it(table, cup):
    news = table.guild.create_text_channel("news")
    await cup.open()
    await table.host.slash(news, "follow", league="Spring Cup")
    await cup.organise("start")
    await cup.go_on()
    await cup.play_round()
    await cup.go_on()
    first, second = public(news)
    assert ("Round 1 of 3" in first.content, "won game 1" in second.content) == (True, True)
    assert "opponents' points" in said(await table.ines.click(second, label="Table"))
    table.grant_bot(discord.Permissions.all())
    await table.env.settle()
    source = table.bot.get_channel(cup.channel.id)
    await source.set_permissions(source.guild.get_role(table.moderators.id), view_channel=False)
    await cup.organise("end", "End the league")
    assert "wins the league" in cup.text
    assert len(public(news)) == 2


@pytest.mark.parametrize("status", ["open", "live"])
async def test_an_erased_entrant_is_forgotten_even_in_news_that_waits(table, cup, status):
    await cup.open(entrants=1)
    await cup.organise("join", by=table.sam)
    if status == "live":
        await cup.organise("start")
        await cup.go_on()
    await table.take_from_bot("send_messages")
    await cup.organise("replace", member="Sam", player=table.tomas)
    assert any(held.game is None for held in await table.bot.database.read(held_posts))
    erased = await table.bot.database.write(erasing.erase, table.tomas.id)
    assert (erased.leagues, erased.closed) == (1, status == "live")
    await assert_forgotten(table.bot.database, table.tomas.id, "Tomás")
    await table.bot.database.write(erasing.erase, table.host.id)
    await assert_forgotten(table.bot.database, table.host.id, "Host")
    table.grant_bot(INVITE)
    await table.wait(HOUR)
    assert "Somebody replaces Sam with Somebody." in cup.text
    assert ("Mara wins the league" in cup.text) == (status == "live")


def held_posts(tx):
    return [post for post in contents.rows(tx)["posts"] if post.failures]


async def test_after_a_restore_the_notice_takes_entries_again(table, cup, tmp_path):
    await cup.open(entrants=1)
    await back_up(address := table.bot.config.database, tmp_path / "backup.db", force=False)
    await cup.organise("join", by=table.sam)
    await cup.organise("start")
    await table.bot.database.close()
    await restore(address, tmp_path / "backup.db", force=True)
    await table.restart()
    await table.wait(0)
    assert "If you are not, join again" in cup.text
    assert "1 entrant:** Mara" in cup.notice.content
    assert "You are in" in said(await table.sam.click(cup.notice, label="Join"))


async def test_a_backup_holds_a_league_whole_and_it_goes_on_from_there(table, cup, tmp_path):
    def league_rows(tx):
        return [contents.rows(tx)[name] for name in ("leagues", "entrants", "fixtures")]

    await cup.start(deadline="7d")
    deadline = (await cup.league()).deadline
    await cup.play_round()
    address, before = table.bot.config.database, await table.bot.database.read(league_rows)
    await back_up(address, tmp_path / "backup.db", force=False)
    await cup.go_on()
    (paired,) = await cup.games()
    await cup.open(entrants=0, name="Lost")
    lost = cup.notice
    await table.bot.database.close()
    await restore(address, tmp_path / "backup.db", force=True)
    assert await table.bot.database.read(league_rows) == before
    assert (await cup.league()).deadline == deadline
    await table.restart()
    await cup.go_on()
    assert cup.text.count("restored from a backup") == 1
    assert [game.names for game in await cup.games()] == [paired.names]
    await cup.open(entrants=1, name="Found")
    assert "no such league" in said(await table.sam.click(lost, label="Join"))
