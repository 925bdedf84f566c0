import discord
import pytest

from bot.access import permissions
from engine.core.dice import commitment
from engine.service import challenges
from tests.bot.harness import DAY, HOUR, labels, pick, public, said


async def test_a_challenge_pings_the_opponent_and_accepting_opens_a_thread(table):
    challenge = await table.challenge(house="counter=misses", clock="3d")
    assert table.pinged(challenge) == {table.tomas.id}
    assert labels(challenge) == ["Accept", "Decline", "Choose squads"]

    await table.tomas.click(challenge, label="Accept")

    table.here = await table.thread()
    assert table.here.name == "Game 1: Mara v Tomás · Skirmish"
    (first,) = table.posts
    for told in ("after turn 10", "counter = misses", "3 days a turn", commitment("5ec2e7" * 10)):
        assert told in first.content
    assert "5ec2e7" not in first.content
    assert table.pinged(first) == {table.mara.id}
    assert table.here.mention in table.notice.content
    assert labels(table.notice) == ["Watch"]


async def test_anyone_may_accept_an_open_challenge_but_only_the_first(table):
    challenge = await table.challenge(opponent=None, side="east")
    assert "only its challenger" in said(await table.sam.click(challenge, label="Decline"))
    async with table.at_once():
        first = await table.sam.click(challenge, label="Accept")
        second = await table.tomas.click(challenge, label="Accept")
    assert sorted("accepted already" in said(each) for each in (first, second)) == [False, True]
    game = await table.game()
    assert game.seats["east"].name == "Mara"
    assert len(table.channel.threads) == 1


async def test_a_challenge_is_for_its_opponent_alone(table):
    challenge = await table.challenge()
    assert "is for Tomás" in said(await table.sam.click(challenge, label="Accept"))
    assert "is for Tomás" in said(await table.sam.click(challenge, label="Decline"))
    assert "your own challenge" in said(await table.mara.click(challenge, label="Accept"))
    assert (await table.game()).status == "open"


@pytest.mark.parametrize(("who", "outcome"), [("tomas", "declined"), ("mara", "withdrawn")])
async def test_declining_closes_it(table, who, outcome):
    await getattr(table, who).click(await table.challenge(), label="Decline")
    assert outcome in table.notice.content
    assert not labels(table.notice)


async def test_a_deleted_challenge_can_still_be_withdrawn(table):
    async def withdraw(member, **options):
        return said(await member.slash(table.channel, "game withdraw", **options))

    for _ in range(2):
        table.env.backend.delete_message(table.channel.id, (await table.challenge()).id)
    assert "no open challenge" in await withdraw(table.tomas)
    assert "is for Tomás" in await withdraw(table.sam, game=1)
    assert "game 1 or 2" in await withdraw(table.mara)
    assert "was withdrawn" in await withdraw(table.mara, game=2)
    assert "was withdrawn" in await withdraw(table.mara)
    assert "no games" in said(await table.mara.slash(table.channel, "game list"))


async def test_a_challenge_lapses_after_a_week(table):
    await table.challenge()
    await table.wait(7 * DAY - 1)
    assert (await table.game()).status == "open"
    await table.wait(1)
    assert "has lapsed" in table.notice.content


async def test_each_player_chooses_squads(table):
    challenge = await table.challenge(army="2 ranged, calvary, tank")
    picker = (await table.tomas.click(challenge, label="Choose squads")).response
    assert "ranged" in picker.content.lower()
    await pick(table.tomas, picker, "Pick squads", "Tank")
    assert "Accept with this" not in labels(picker)
    for squad in ("Tank", "Tank", "Melee"):
        await pick(table.tomas, picker, "Add a squad", squad)
    await table.tomas.click(picker, label="Accept with this")

    names = [unit.name for unit in (await table.state()).units.values()]
    assert names == ["Ranged", "Ranged", "Cavalry", "Tank", "Tank", "Tank", "Tank", "Melee"]


async def test_the_challenger_can_change_army_and_the_opponent_can_inspect_it(table):
    challenge = await table.challenge(scenario="cross-the-bridge")
    picker = (await table.mara.click(challenge, label="Choose army")).response
    await pick(table.mara, picker, "Pick an army", "Basalt")
    await table.mara.click(picker, label="Take this")
    assert "Mara, with Basalt" in table.notice.content

    theirs = (await table.tomas.click(challenge, label="Choose army")).response
    report = said(await table.tomas.click(theirs, label="Their army in full"))
    assert all(entry.name in report for entry in (await table.game()).seats["west"].army.unit)


async def test_bad_options_are_refused_with_their_cause(table):
    for options, cause in [
        ({"scenario": "skirmsh"}, "Did you mean “skirmish”"),
        ({"army": "ranged, melee"}, "takes 4 squads"),
        ({"army": "4 melle"}, "Did you mean “melee”"),
        ({"scenario": "cross-the-bridge", "army": "one-of-each"}, "for the skirmish rules"),
        ({"house": "counter=never"}, "written, misses or damage"),
        ({"clock": "59m"}, "from 1 hour to 14 days"),
        ({"clock": "15d"}, "from 1 hour to 14 days"),
        ({"opponent": table.mara}, "cannot challenge yourself"),
        (
            {"opponent": table.guild.add_member(table.env.create_user("R2", bot=True))},
            "cannot play",
        ),
    ]:
        assert cause in said(await table.mara.slash(table.channel, "game new", **options))
    assert not public(table.channel)


@pytest.mark.parametrize(
    ("permission", "name"),
    [("create_public_threads", "Create Public Threads"), ("attach_files", "Attach Files")],
)
async def test_a_missing_permission_is_named_and_nothing_starts(table, permission, name):
    challenge = await table.challenge()
    await table.take_from_bot(permission)
    assert f"needs {name} in #wargames" in said(await table.mara.slash(table.channel, "game new"))
    assert f"needs {name}" in said(await table.tomas.click(challenge, label="Accept"))
    assert (await table.game()).status == "open"
    assert not table.strict.forbidden


def test_the_invite_asks_for_nothing_that_manages_a_server():
    assert permissions.INVITE & discord.Permissions.elevated() == discord.Permissions.none()
    assert f"permissions={permissions.INVITE.value}" in permissions.invite_link(1)


async def test_setup_sets_the_defaults_and_a_forum_for_the_threads(table):
    forum = table.guild.create_forum_channel("games")
    await table.env.settle()
    settings = {"games_channel": forum, "clock": "12h", "house": "counter=damage shunt=margin"}
    assert "12 hours a turn" in said(await table.host.slash(table.channel, "setup", **settings))

    await table.start()

    assert [thread.id for thread in forum.threads] == [table.here.id]
    game = await table.game()
    assert (game.terms.clock, game.state.scenario.house["counter"]) == (12 * HOUR, "damage")
    assert "48 hours" in said(await table.host.slash(table.channel, "setup", reset=True))
    assert "no house rule" in said(await table.host.slash(table.channel, "setup", house="luck=1"))


async def test_game_list_puts_those_that_wait_for_you_first(table):
    first = await table.start()
    second = await table.start(side="east")
    mine = said(await table.tomas.slash(table.channel, "game list")).splitlines()
    assert [second.mention in mine[0], first.mention in mine[1]] == [True, True]
    assert "waiting for you" in mine[0]
    assert f"<t:{round(table.clock.now + 48 * HOUR)}:R>" in mine[0]
    assert "no games" in said(await table.sam.slash(table.channel, "game list"))
    assert "several games" in said(await table.mara.slash(table.channel, "end"))


async def test_members_and_servers_have_room_for_only_so_many_games(table, monkeypatch):
    monkeypatch.setattr(challenges, "CHALLENGES_OF_A_MEMBER", 1)
    monkeypatch.setattr(challenges, "GAMES_OF_A_MEMBER", 2)
    monkeypatch.setattr(challenges, "GAMES_OF_A_SERVER", 3)
    await table.start()
    await table.challenge(by=table.sam)
    assert "1 open challenges" in said(await table.sam.slash(table.channel, "game new"))
    await table.challenge()
    assert "You have 2 games" in said(await table.mara.slash(table.channel, "game new"))
    assert "This server has 3" in said(await table.ines.slash(table.channel, "game new"))


async def test_a_rematch_swaps_sides_and_the_second_tap_accepts_it(table):
    await table.start(army="4 tank")
    await table.order(table.mara, "resign")
    assert "this game's players" in said(await table.sam.click(table.last, label="Rematch"))
    await table.mara.click(table.last, label="Rematch")
    assert "rematch already" in said(await table.mara.click(table.last, label="Rematch"))
    await table.tomas.click(table.last, label="Rematch")

    again = await table.game(2)
    assert (again.status, again.names) == ("live", ("Tomás", "Mara"))
    assert {unit.name for unit in again.state.living("east")} == {"Tank"}


async def test_accepting_is_refused_if_the_army_changed_after_it_was_inspected(table):
    challenge = await table.challenge()
    seen = (await table.tomas.click(challenge, label="Choose squads")).response
    picker = (await table.mara.click(challenge, label="Choose squads")).response
    for prompt in ("Pick squads", *["Add a squad"] * 3):
        await pick(table.mara, picker, prompt, "Tank")
    await table.mara.click(picker, label="Take this")
    assert "changed army" in said(await table.tomas.click(seen, label="Accept with this"))
    await table.tomas.click(table.notice, label="Accept")
    assert (await table.game()).status == "live"
