from collections import Counter

import discord
import pytest

from engine.service.votes import ruling_of, votes_in
from engine.store.ballots import Paper, Poll
from tests.bot.harness import HOUR, MINUTE, said

DEFENDER, ATTACKER, ROLL = "🛡️", "⚔️", "🎲"


@pytest.fixture
async def mods(table):
    await table.host.slash(table.channel, "setup", moderator_role=table.moderators)
    return [table.ines, *(table.join(name, table.moderators) for name in ("Kim", "Lev", "Noa"))]


async def attackers_left(table):
    assert await table.waiting() == "west orders"
    return len((await table.state()).units[1].models)


async def test_the_ballot_has_the_dice_both_results_both_stories_and_three_reactions(table, mods):
    ballot = await table.dispute()
    for told in ("2 2 2 2 1 1", "casualty** (the usual result)", "a friendly swing", "a feint"):
        assert ballot.content.count(told) == 1
    assert table.pinged(ballot) == {table.moderators.id}
    assert [reaction.emoji for reaction in ballot.reactions] == [DEFENDER, ATTACKER, ROLL]
    listed = said(await table.sam.slash(table.channel, "game list", all=True))
    assert "ballot open" in listed
    assert str(ballot.id) in listed


async def test_three_votes_for_one_choice_close_it_at_once(table, mods):
    ballot = await table.dispute()
    await mods[3].react(ballot, DEFENDER)
    for moderator in mods[:2]:
        await moderator.react(ballot, ATTACKER)
    assert await table.waiting() == "moderators ruling"
    await mods[2].react(ballot, ATTACKER)
    assert await attackers_left(table) == 6
    assert "1 vote for Tomás, 3 votes for Mara, 0 votes for a roll" in table.text


async def test_it_closes_ten_minutes_after_the_first_vote(table, mods):
    ballot = await table.dispute()
    await table.wait(HOUR)
    await mods[0].react(ballot, DEFENDER)
    await table.wait(10 * MINUTE - 1)
    await mods[1].react(ballot, DEFENDER)
    assert await table.waiting() == "moderators ruling"
    await table.wait(1)
    assert await attackers_left(table) == 5


async def test_players_bots_and_other_members_never_count(table, mods):
    table.mara = table.join("Mara the moderator", table.moderators)
    robot = table.guild.add_member(table.env.create_user("R2", bot=True), roles=[table.moderators])
    ballot = await table.dispute()
    for member in (table.mara, table.sam, table.host, robot):
        await member.react(ballot, ATTACKER)
    await table.wait(12 * HOUR - 1)
    assert await table.waiting() == "moderators ruling"
    await table.wait(1)
    assert "Nobody voted" in table.text
    assert "Mara the moderator wins the WhatISayGoes roll" in table.text


async def test_someone_with_two_reactions_counts_once_they_remove_one(table, mods):
    ballot = await table.dispute()
    await mods[0].react(ballot, ROLL)
    for moderator in mods[:3]:
        await moderator.react(ballot, DEFENDER)
    assert await table.waiting() == "moderators ruling"
    await mods[0].unreact(ballot, ROLL)
    assert await attackers_left(table) == 5


def tally(reactors):
    return votes_in(Poll([Paper(1, 1, reactors)]))


def test_a_tie_or_no_votes_means_a_roll():
    assert ruling_of(tally({"defender": [1], "attacker": [2]})) == "roll"
    assert ruling_of(tally({"defender": [1], "attacker": [1]})) == "roll"
    assert ruling_of(Counter()) == "roll"
    assert ruling_of(tally({"defender": [1], "attacker": [2, 3], "roll": [4]})) == "attacker"


async def test_with_no_role_manage_messages_counts_and_the_deadline_is_an_hour(table):
    keepers = table.guild.create_role(
        "Keepers", permissions=discord.Permissions(manage_messages=True)
    )
    ballot = await table.dispute()
    assert not table.pinged(ballot)
    await table.ines.react(ballot, ATTACKER)
    await table.wait(HOUR - 1)
    await table.join("Kim", keepers).react(ballot, DEFENDER)
    assert await table.waiting() == "moderators ruling"
    await table.wait(1)
    assert await attackers_left(table) == 5


async def test_with_votes_off_a_dispute_goes_straight_to_the_roll(table):
    await table.host.slash(table.channel, "setup", vote="off")
    await table.dispute()
    assert await attackers_left(table) == 6
    assert "WhatISayGoes" in table.text
    assert not any(post.reactions for post in table.posts)


async def test_votes_made_while_the_bot_was_down_count_even_past_a_page_of_reactors(table, mods):
    crowd = [table.join(f"Fan {number}") for number in range(100)]
    late = [table.join(f"Late {number}", table.moderators) for number in range(3)]
    ballot = await table.dispute()
    with table.unseen():
        for member in (*crowd, *late):
            table.env.backend.add_reaction(table.here.id, ballot.id, DEFENDER, member.id)
    assert await table.waiting() == "moderators ruling"
    await table.restart(after=HOUR)
    assert await attackers_left(table) == 5


async def test_an_open_vote_goes_on_after_a_restart_and_an_offer_of_a_draw(table, mods):
    ballot = await table.dispute()
    await table.restart()
    await table.tomas.slash(table.here, "game draw")
    assert not table.last.reactions
    await mods[0].react(ballot, ATTACKER)
    await table.wait(10 * MINUTE)
    assert await attackers_left(table) == 6


@pytest.mark.parametrize("seen", [True, False])
async def test_a_deleted_ballot_is_posted_again(table, mods, seen):
    ballot = await table.dispute()
    if seen:
        table.env.backend.delete_message(table.here.id, ballot.id)
        await table.env.settle()
    else:
        with table.unseen():
            table.env.backend.delete_message(table.here.id, ballot.id)
        await table.wait(12 * HOUR)
    again = table.last
    assert "a friendly swing" in again.content
    assert "2 2 2 2 1 1" in again.content
    await mods[0].react(again, DEFENDER)
    await table.wait(10 * MINUTE)
    assert await attackers_left(table) == 5


async def test_reactions_that_are_cleared_are_put_back(table, mods):
    ballot = await table.dispute()
    table.env.backend.clear_reactions(table.here.id, ballot.id)
    await table.env.settle()
    assert [reaction.emoji for reaction in table.last.reactions] == [DEFENDER, ATTACKER, ROLL]


async def test_a_ballot_of_a_finished_game_does_nothing(table, mods):
    ballot = await table.dispute()
    await table.order(table.mara, "resign")
    async with table.unchanged():
        for moderator in mods:
            await moderator.react(ballot, ATTACKER)
        await table.wait(12 * HOUR)


async def test_a_player_cannot_rule_on_the_dispute(table):
    await table.dispute()
    async with table.unchanged():
        assert "waiting for the moderators" in said(await table.order(table.mara, "rule attacker"))


async def test_a_votes_deadline_does_not_wait_for_the_bot(table, mods):
    await table.dispute()
    await table.restart(after=11 * HOUR)
    await table.wait(HOUR)
    assert "Nobody voted" in table.text
