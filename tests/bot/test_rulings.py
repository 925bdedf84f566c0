"""Built mishaps, their ballot and its audience; proposals, corrections and free dice."""

import json

import discord
import pytest

from engine.formats.records import read_record, verify
from tests.bot.harness import (
    APART,
    CLASH,
    HOUR,
    MINUTE,
    controls,
    labels,
    pick,
    public,
    said,
    select,
)
from tests.engine.squads import cavalry

STAGE = (*CLASH, cavalry(3, 13))
DEFENDER, ATTACKER, ROLL, OWN = "🛡️", "⚔️", "🎲", "🔨"


@pytest.fixture
async def mods(table):
    await table.host.slash(table.channel, "setup", moderator_role=table.moderators)
    return [table.ines, *(table.join(name, table.moderators) for name in ("Kim", "Lev"))]


async def fumble(table):
    await table.start(STAGE)
    for member in (table.mara, table.tomas):
        await table.order(member, "standing defence ask; standing suggest ask; standing accept ask")
    await table.order(table.mara, "attack 1 11")
    await table.order(table.tomas, "parry", dice="1 1 2 2 2 2")


async def build(member, builder, *choices):
    for choice in choices:
        await pick(member, builder, "", choice)


def offered(builder):
    return [option.label for option in select(builder, "").options]


def now(table, message):
    return next(post for post in table.posts if post.id == message.id)


async def test_a_mishap_is_built_disputed_and_voted_on_by_taps_before_an_audience(table, mods):
    stands = table.guild.create_text_channel("stands")
    await table.host.slash(stands, "follow")
    await fumble(table)
    builder = (await table.tomas.click(table.last, label="Make one up")).response
    assert offered(builder) == ["Shove", "Stop", "Disarm", "Kill"]
    await build(table.tomas, builder, "Shove")
    assert [label.split()[0] for label in offered(builder)] == ["1", "3"]
    await build(table.tomas, builder, "3", "North")
    assert offered(builder)[-1] == '6"'
    assert "Shove Cavalry #3 north …" in builder.content
    await table.restart()
    await build(table.tomas, builder, '3"')
    assert "1 of 2 ones left" in builder.content
    assert offered(builder) == ["Shove", "Stop"]
    assert builder.attachments
    await build(table.tomas, builder, "Stop", "1")
    box = await table.tomas.click(builder, label="Tell the story")
    await table.tomas.submit_modal(box, {"story": "the **horse** bolts @everyone"})
    assert table.last.attachments
    assert r"the \*\*horse\*\* bolts @" "\u200beveryone" in table.last.content

    builder = (await table.mara.click(table.last, label="Make one up")).response
    await build(table.mara, builder, "Stop", "3")
    await table.mara.click(builder, label="Dispute with it")
    ballot = table.last
    assert "On the left, Tomás's result: Cavalry #3 is shoved" in ballot.attachments[0].description
    assert f"Only {table.moderators.mention} may vote" in ballot.content
    assert f"or <t:{round(table.clock.now + 12 * HOUR)}:R>" in ballot.content
    await mods[0].react(ballot, DEFENDER)
    assert f"{DEFENDER} 1 · {ATTACKER} 0" in now(table, ballot).content
    assert f"or <t:{round(table.clock.now + 10 * MINUTE)}:R>" in now(table, ballot).content
    await table.wait(10 * MINUTE)
    assert (await table.state()).model((3, 1)).place == (13, 9)
    closed = now(table, ballot)
    assert "The vote is over.** The moderators side with Tomás" in closed.content
    assert "React" not in closed.content
    assert not closed.components
    assert [(each.emoji, each.me) for each in closed.reactions] == [(DEFENDER, False)]

    await table.order(table.mara, "resign")
    assert "The stories of this game" in table.last.content
    story, vote, ruling, end = public(stands)[-4:]
    assert "horse" in story.content
    assert f"/{table.here.id}/{ballot.id}" in vote.content
    assert "side with Tomás" in ruling.content
    assert "Tomás: “the" in end.content
    assert (await table.sam.click(vote, label="Board")).response.attachments
    assert controls(ruling)[-1].url.endswith(f"/{table.here.id}")


async def test_a_feed_of_turns_hears_what_came_of_each_story_and_of_nothing_else(table):
    stands = table.guild.create_text_channel("stands")
    await table.host.slash(stands, "follow")
    await fumble(table)
    await table.order(table.tomas, 'suggest stumble "a loose brick"')
    await table.order(table.mara, "accept")
    for story in ("", '"it rains"'):
        await table.order(table.tomas, f"propose stop 2 {story}")
        await table.order(table.mara, "decline")
    told = ["Mara's turn", "a loose brick", "Mara accepts", "it rains", "Mara declines"]
    for words, post in zip(told, public(stands), strict=True):
        assert words in post.content
        assert controls(post)[-1].url.endswith(f"/{table.here.id}")


async def test_a_ballot_says_who_votes_once_the_moderators_role_is_deleted(table, mods):
    table.env.backend.delete_role(table.guild.id, table.moderators.id)
    ballot = await table.dispute()
    assert "Only those with Manage Messages may vote" in ballot.content


async def test_neither_a_proposal_nor_its_takeback_gives_the_proposer_time(table):
    await table.start(APART)
    await table.order(table.mara, "move 1 east 2")
    deadline = (await table.game()).deadline
    for proposal in ("takeback", "ready 1", "takeback"):
        await table.wait(HOUR)
        await table.order(table.mara, f"propose {proposal}")
        await table.order(table.tomas, "agree")
        await table.order(table.mara, "move 2 east 1")
    assert (await table.game()).deadline == deadline
    async with table.unchanged():
        assert "3 proposals a turn" in said(await table.order(table.mara, "propose takeback"))


async def test_one_moderator_adds_a_result_which_gets_a_reaction_of_its_own(table, mods):
    await table.host.slash(table.channel, "setup", after_first_vote="2h")
    stands = table.guild.create_text_channel("stands")
    await table.host.slash(stands, "follow", posts="events")
    ballot = await table.dispute()
    assert sum("moderators are voting" in post.content for post in public(stands)) == 1
    assert (await table.sam.slash(stands, "board")).response.attachments
    await mods[2].react(ballot, OWN)
    await mods[2].unreact(ballot, OWN)
    assert "for moderators" in said(await table.sam.click(ballot, label="Add a result"))
    first, second = [(await each.click(ballot, label="Add a result")).response for each in mods[:2]]
    for moderator, builder in zip(mods, (first, second), strict=False):
        await build(moderator, builder, "Disarm", "1")
    await mods[0].click(first, label="Add it")
    await mods[1].click(second, label="Add it")
    assert "a ballot takes only one" in second.content
    assert f"{OWN} **A moderator's result** · Melee #1 sits out" in now(table, ballot).content
    assert OWN in [each.emoji for each in now(table, ballot).reactions]
    await mods[0].react(ballot, OWN)
    await table.wait(2 * HOUR - 1)
    assert await table.waiting() == "moderators ruling"
    await table.wait(1)
    assert len((await table.state()).units[1].status.disarmed) == 6


async def test_a_ballot_that_is_undone_says_that_there_is_no_ruling(table, mods):
    ballot = await table.dispute()
    await table.mara.slash(table.here, "undo")
    assert "there is no ruling" in now(table, ballot).content
    assert not now(table, ballot).reactions


async def test_a_proposal_is_built_by_taps_and_its_button_agrees_to_no_other(table):
    await table.start(APART)
    await table.order(table.tomas, "propose kill 1 6")
    first = table.last
    assert table.pinged(first) == {table.mara.id}
    builder = (await table.tomas.slash(table.here, "propose")).response
    await build(table.tomas, builder, "Put", "2", "Column E", "E1")
    await table.tomas.click(builder, label="Propose it")
    async with table.unchanged():
        assert "has lapsed" in said(await table.mara.click(first, label="Agree (Mara)"))
        assert "is for Mara" in said(await table.tomas.click(table.last, label="Agree (Mara)"))
    await table.restart()
    await table.mara.click(table.last, label="Agree (Mara)")
    state = await table.state()
    assert (len(state.units[1].models), state.units[2].centre) == (6, pytest.approx((18, 2)))


async def test_proposals_and_rolls_leave_controls_clocks_and_undo_alone(table, mods):
    await table.start(APART)
    await table.order(table.mara, "move 1 east 2")
    panel = (await table.mara.click(table.last, label="Give orders")).response
    await table.wait(HOUR)
    deadline = (await table.game()).deadline
    await table.mara.slash(table.here, "roll", dice="3d100+2", story="does it hold?")
    await mods[0].slash(table.here, "roll")
    await table.tomas.slash(table.here, "propose", text="stop 1", story="mud")
    await table.order(table.mara, "decline")
    assert "for its players" in said(await table.sam.slash(table.here, "roll"))
    assert (await table.game()).deadline == deadline
    await table.mara.click(panel, label=next(each for each in labels(panel) if "Undo" in each))
    assert (await table.state()).model((1, 1)).place == (5, 12)

    await table.order(table.mara, "resign")
    data = table.download((await table.sam.slash(table.here, "game record")).response)
    assert verify(read_record(data)) == (4, None)
    assert [sides for sides, _ in json.loads(data)["entries"][2]["dice"]] == [100] * 3
    assert {"roll", "preview"} <= {scene.kind for scene in read_record(data).scenes()}


async def test_an_agreed_takeback_goes_back_past_dice_but_not_past_a_moderator(table, mods):
    await table.start(CLASH)
    assert "no order" in said(await table.mara.slash(table.here, "propose", text="takeback"))
    await table.order(table.tomas, "standing defence parry")
    await table.order(table.mara, "attack 1 11", dice="6 2 2 2 2 2  6  1")
    builder = (await table.mara.slash(table.here, "propose")).response
    await table.mara.click(builder, label="Ask to take back my last order")
    assert "before “attack 1 11”" in table.last.content
    assert len((await table.state()).units[11].models) == 5
    await table.tomas.click(table.last, label="Agree (Tomás)")
    state = await table.state()
    assert (len(state.units[11].models), state.units[1].status.attacked) == (6, False)

    await table.order(table.mara, "move 2 east 1")
    await mods[0].slash(table.here, "referee correct", text="stop 12")
    assert "stepped in" in said(await table.order(table.mara, "propose takeback"))


async def test_the_computer_agrees_to_everything(table):
    warpost = type(table.mara.user)(table.env, table.env.backend.bot_user)
    await table.start(APART, opponent=warpost)
    await table.order(table.mara, "propose kill 11 2")
    await table.order(table.mara, "move 1 east 2")
    await table.order(table.mara, "propose takeback")
    state = await table.state()
    assert (len(state.units[11].models), state.model((1, 1)).place) == (4, (5, 12))


async def test_a_moderator_corrects_a_paused_game_by_taps_and_nobody_else_can(table, mods):
    await table.start(APART)
    async with table.unchanged():
        assert "for moderators" in said(await table.sam.slash(table.here, "referee correct"))
        assert "Only a moderator" in said(await table.order(table.mara, "correct kill 11"))
        refused = await mods[0].slash(table.here, "referee correct", text="kill 7", reason="oops")
        assert "no unit 7" in said(refused)
        assert "oops" in said(refused)
    await mods[0].slash(table.here, "referee pause")
    await mods[0].slash(table.here, "referee correct", text="kill 2 6", reason="a misclick")
    assert "Moderator Inés steps in" in table.last.content
    builder = (await mods[0].slash(table.here, "referee correct")).response
    await build(mods[0], builder, "Revive", "2", "4")
    assert "Correct it" not in labels(builder)
    await build(mods[0], builder, "Column B", "B5")
    await mods[0].click(builder, label="Correct it")
    assert len((await table.state()).units[2].models) == 4
    assert (await table.game()).paused


async def test_the_computer_accepts_a_built_mishap(table):
    warpost = type(table.mara.user)(table.env, table.env.backend.bot_user)
    await table.start(CLASH, opponent=warpost)
    await table.order(table.mara, "end", dice="1 1 2 2 2 2 " + "2 " * 40)
    await table.order(table.mara, "parry")
    assert await table.waiting() == "west suggestion"
    await table.order(table.mara, 'suggest kill 11 "a bowstring snaps"')
    assert " accepts." in table.text
    assert len((await table.state()).units[11].models) == 5


async def test_a_roll_leaves_a_decision_its_buttons_and_its_draft(table):
    await fumble(table)
    asked = table.last
    builder = (await table.tomas.click(asked, label="Make one up")).response
    await build(table.tomas, builder, "Stop", "1")
    await table.order(table.mara, "roll d6", dice="4")
    assert (labels(table.last), table.pinged(table.last)) == (labels(asked), set())
    assert "is for Tomás" in said(await table.mara.click(asked, label="Make one up"))
    late = await table.tomas.click(builder, label="Tell the story")
    await table.tomas.click(asked, label="Casualty (usual)")
    async with table.unchanged():
        refused = said(await table.tomas.submit_modal(late, {"story": "too slow"}))
    assert "out of date" in refused
    assert "too slow" in refused


async def test_a_ballot_of_the_longest_stories_keeps_its_tally_and_its_ending(table, mods):
    await table.host.slash(table.channel, "setup", after_first_vote="2d")
    await fumble(table)
    await table.order(table.tomas, f'suggest shove 3 north 3 and stop 1 "{"*" * 300}"')
    await table.order(table.mara, f'dispute stop 3 and stop 1 "{"_" * 300}"')
    ballot = table.last
    assert "after the first vote" not in ballot.content, "the deadline comes before that"
    await mods[0].slash(table.here, "referee pause")
    builder = (await mods[0].click(ballot, label="Add a result")).response
    await build(mods[0], builder, "Disarm", "3")
    box = await mods[0].click(builder, label="Tell the story")
    await mods[0].submit_modal(box, {"story": "~" * 300})
    for moderator in mods:
        await moderator.react(ballot, OWN)
    assert f"{OWN} 3\n⏳ Its time stands" in now(table, ballot).content
    await mods[0].slash(table.here, "referee resume")
    await table.wait(1)
    assert "The vote is over" in now(table, ballot).content
    assert now(table, ballot).content.endswith(ballot.content.splitlines()[-1])


async def test_a_feed_of_all_games_gets_no_story_or_ballot_of_a_hidden_one(table, mods):
    hidden = {table.guild.default_role: discord.PermissionOverwrite(view_channel=False)}
    for reader in (table.mara, table.tomas, table.moderators, table.bot.user):
        hidden[reader] = discord.PermissionOverwrite(view_channel=True)
    den = table.guild.create_text_channel("den", overwrites=hidden)
    stands = table.guild.create_text_channel("stands")
    await table.host.slash(stands, "follow")
    ballot = await table.dispute(channel=den)
    await mods[0].react(ballot, DEFENDER)
    await table.wait(10 * MINUTE)
    assert await table.waiting() == "west orders"
    assert not public(stands)
    assert "not a game's thread" in said(await table.sam.slash(stands, "board"))


async def test_board_in_a_following_channel_shows_the_live_game_and_then_the_last(table):
    stands = table.guild.create_text_channel("stands")
    await table.host.slash(stands, "follow")
    await table.start(APART)
    await table.start(STAGE)
    assert len(await table.sam.autocomplete(stands, "board", "focus", "", game=2)) == 5
    await table.order(table.mara, "resign")
    assert "Cavalry" not in said(await table.sam.slash(stands, "board", text=True))
    assert "Cavalry" in said(await table.sam.slash(stands, "board", text=True, game=2))
    assert len(await table.sam.autocomplete(stands, "board", "focus", "")) == 4


async def test_a_battle_is_corrected_by_taps_and_the_replay_has_it(table, mods):
    await table.start(scenario="cross-the-bridge")
    for _ in range(2):
        waited_for = (await table.game()).waiting_for
        await table.order(table.mara if waited_for == "west" else table.tomas, "deploy auto")
    before = await table.state()
    builder = (await mods[0].slash(table.here, "referee correct")).response
    assert offered(builder) == ["Kill", "Wound", "Shove", "Put", "Stop", "Disarm", "Ready"]
    await build(mods[0], builder, "Kill")
    unit = next(each for each in before.living("west") if len(each.models) > 3)
    await build(mods[0], builder, f"{unit.id} ·", "2")
    await mods[0].click(builder, label="Correct it")
    await table.restart()
    assert len((await table.state()).units[unit.id].models) == len(unit.models) - 2
    data = table.download((await table.sam.slash(table.here, "game record")).response)
    assert read_record(data).scenes()[-1].outcome == f"{unit.title} loses 2 models"


@pytest.mark.parametrize("time", ["none", "10s", "8d", "soon"])
async def test_the_time_after_a_first_vote_is_refused_with_what_would_work(table, time):
    refused = said(await table.host.slash(table.channel, "setup", after_first_vote=time))
    assert "from 1 minute to 7 days" in refused
    assert "or none" not in refused
