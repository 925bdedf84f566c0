"""A vote that was cast stands, whatever then happens to its game, its ballot or its voter."""

import pytest

from engine.service.erasing import erase
from tests.bot.harness import CLASH, DAY, MINUTE, said
from tests.bot.hosting import contents

DEFENDER, ATTACKER = "🛡️", "⚔️"
ONE_VOTE = "1 vote for Tomás, 0 votes for "


@pytest.fixture(autouse=True)
async def mods(table):
    await table.host.slash(table.channel, "setup", moderator_role=table.moderators)
    return [table.ines, *(table.join(name, table.moderators) for name in ("Kim", "Lev"))]


async def undo(table):
    return said(await table.mara.slash(table.here, "undo"))


@pytest.mark.parametrize("heard", [True, False])
async def test_a_dispute_can_be_taken_back_only_until_a_moderator_votes(table, heard):
    ballot = await table.dispute()
    await table.sam.react(ballot, DEFENDER)
    assert "takes back" in await undo(table)
    await table.order(table.mara, "dispute nothing")
    if heard:
        await table.ines.react(table.last, DEFENDER)
    else:
        with table.unseen():
            table.env.backend.add_reaction(table.here.id, table.last.id, DEFENDER, table.ines.id)
    async with table.unchanged():
        assert "A moderator has voted" in await undo(table)
    await table.wait(10 * MINUTE)
    assert ONE_VOTE in table.text


async def test_a_pause_keeps_the_ballot_its_votes_and_the_time_that_it_had_left(table):
    ballot = await table.dispute()
    await table.ines.react(ballot, DEFENDER)
    await table.wait(4 * MINUTE)
    await table.ines.slash(table.here, "referee pause")
    await table.wait(DAY)
    await table.restart()
    await table.ines.slash(table.here, "referee resume")
    await table.wait(6 * MINUTE - 1)
    assert await table.waiting() == "moderators ruling"
    await table.wait(1)
    assert ONE_VOTE in table.text


async def test_votes_cast_in_a_pause_count_when_it_ends(table, mods):
    ballot = await table.dispute()
    await table.ines.slash(table.here, "referee pause")
    for moderator in mods:
        await moderator.react(ballot, DEFENDER)
    assert await table.waiting() == "moderators ruling"
    await table.ines.slash(table.here, "referee resume")
    assert "3 votes for Tomás" in table.text


async def deleted(table, ballot):
    table.env.backend.delete_message(table.here.id, ballot.id)


async def deleted_in_a_pause(table, ballot):
    await table.ines.slash(table.here, "referee pause")
    await deleted(table, ballot)
    await table.env.settle()
    await table.ines.slash(table.here, "referee resume")


async def deleted_while_down(table, ballot):
    with table.unseen():
        await deleted(table, ballot)
    await table.restart()


async def cleared(table, ballot):
    table.env.backend.clear_reactions(table.here.id, ballot.id)


async def thread_deleted(table, ballot):
    table.env.backend.delete_channel(table.here.id)
    await table.tomas.slash(table.channel, "game draw")
    table.here = await table.thread()


async def votes_turned_off(table, ballot):
    await table.host.slash(table.channel, "setup", vote="off")
    await table.tomas.slash(table.here, "game draw")


async def role_changed(table, ballot):
    await table.host.slash(table.channel, "setup", moderator_role=table.guild.create_role("New"))


@pytest.mark.parametrize(
    "mishap",
    [
        deleted,
        deleted_in_a_pause,
        deleted_while_down,
        cleared,
        thread_deleted,
        votes_turned_off,
        role_changed,
    ],
)
async def test_a_vote_is_counted_after(table, mishap):
    ballot = await table.dispute()
    await table.ines.react(ballot, DEFENDER)
    await mishap(table, ballot)
    await table.env.settle()
    assert await table.waiting() == "moderators ruling"
    await table.wait(10 * MINUTE)
    assert ONE_VOTE in table.text


async def test_a_moderator_who_votes_again_on_a_new_ballot_counts_once(table, mods):
    ballot = await table.dispute()
    for moderator in mods[:2]:
        await moderator.react(ballot, DEFENDER)
    await deleted(table, ballot)
    await table.env.settle()
    await mods[1].react(table.last, ATTACKER)
    await table.wait(10 * MINUTE)
    assert "1 vote for Tomás, 1 vote for Mara" in table.text


async def test_a_player_who_is_replaced_gains_no_vote_and_the_others_stand(table):
    table.mara = table.join("Mara", table.moderators)
    ballot = await table.dispute()
    await table.mara.react(ballot, ATTACKER)
    await table.ines.react(ballot, DEFENDER)
    await table.ines.slash(table.here, "referee replace", side="west", player=table.sam)
    await table.wait(10 * MINUTE)
    assert ONE_VOTE in table.text


async def test_a_rewind_that_would_undo_dice_or_a_vote_asks_first(table):
    await table.ines.react(await table.dispute(), DEFENDER)
    async with table.unchanged():
        asked = await table.ines.slash(table.here, "referee rewind")
    assert "undoes the dice of 1 order, and ends the open vote" in said(asked)
    await table.ines.click(asked.response, label="Rewind")
    assert await table.waiting() == "west orders"


async def test_a_queue_that_an_undo_empties_is_given_back(table):
    await table.start(CLASH)
    await table.order(table.mara, "attack 1 11; move 2 east 3; end")
    assert "It held “move 2 east 3; end”" in await undo(table)


@pytest.mark.parametrize("what", ["draw", "pause", "replace"])
async def test_a_post_that_follows_the_ballot_links_to_it(table, what):
    ballot = await table.dispute()
    if what == "draw":
        await table.tomas.slash(table.here, "game draw")
    elif what == "pause":
        await table.ines.slash(table.here, "referee pause")
        await table.ines.slash(table.here, "referee resume")
    else:
        await table.ines.slash(table.here, "referee replace", side="west", player=table.sam)
    assert f"/{table.here.id}/{ballot.id}" in table.last.content


async def test_the_threads_name_follows_a_replacement(table):
    await table.start()
    await table.ines.slash(table.here, "referee replace", side="west", player=table.sam)
    assert table.env.backend.get_channel(table.here.id).name == "Game 1: Sam v Tomás · Skirmish"


async def test_erasing_a_moderator_takes_them_out_of_an_open_vote(table):
    await table.ines.react(await table.dispute(), DEFENDER)
    assert str(table.ines.id) in await table.bot.database.read(contents.text)
    await table.bot.database.write(erase, table.ines.id)
    assert str(table.ines.id) not in await table.bot.database.read(contents.text)
