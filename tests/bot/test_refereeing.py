import json

import pytest

from tests.bot.harness import ALL_MISS, APART, CLASH, DAY, HOUR, labels, said


@pytest.fixture(autouse=True)
async def moderated(table):
    await table.host.slash(table.channel, "setup", moderator_role=table.moderators)


async def recorded(table):
    answer = await table.sam.slash(table.here, "game record")
    entries = json.loads(table.download(answer.response))["entries"][1:]
    return [entry["order"] + " (undone)" * entry.get("undone", False) for entry in entries]


async def test_only_a_moderator_may_referee_and_never_their_own_game(table):
    table.mara = table.ines
    await table.start(APART)
    async with table.unchanged():
        assert "the role Moderators" in said(await table.sam.slash(table.here, "referee pause"))
        assert "your own game" in said(await table.ines.slash(table.here, "referee end"))


async def test_a_pause_stops_orders_and_clocks(table):
    await table.start(APART, clock="10h")
    table.clock.now += 2 * HOUR
    old = table.last
    await table.ines.slash(table.here, "referee pause")
    assert "Moderator Inés pauses the game" in table.last.content
    panel = (await table.mara.click(old, label="Give orders")).response
    assert labels(panel) == ["Standing orders"]
    async with table.unchanged():
        assert "paused" in said(await table.order(table.mara, "end"))
        await table.wait(40 * DAY)
    await table.ines.slash(table.here, "referee resume")
    assert table.pinged(table.last) == {table.mara.id}
    assert (await table.game()).deadline == table.clock.now + 8 * HOUR
    assert await recorded(table) == ["pause", "resume"]


async def test_a_replaced_player_hands_over_the_seat_but_no_private_order(table):
    await table.start(APART)
    await table.order(table.mara, "standing defence counter")
    again = await table.ines.slash(table.here, "referee replace", side="west", player=table.tomas)
    assert "in this game already" in said(again)
    await table.ines.slash(table.here, "referee replace", side="west", player=table.sam)
    assert table.pinged(table.last) == {table.sam.id}
    assert (await table.state()).private["west"].standing == {"accept": "usual"}
    assert "between Sam and Tomás" in said(await table.order(table.mara, "end"))
    await table.sam.click(table.last, label="End turn")
    assert await recorded(table) == ["replace west", "end"]


async def test_rewinding_restores_the_start_of_a_turn_and_reuses_no_number(table):
    await table.start(APART)
    await table.order(table.mara, "move 1 east; end")
    start = await table.state()
    await table.order(table.tomas, "move 11 west; end")
    turns = await table.ines.autocomplete(table.here, "referee rewind", "turn", "")
    assert [turn["value"] for turn in turns] == ["2 west", "1 east", "1 west"]
    assert "No such turn" in said(await table.ines.slash(table.here, "referee rewind", turn="3"))

    await table.ines.slash(table.here, "referee rewind", turn="1 east")

    state = await table.state()
    assert (state.units, state.waiting, state.number) == (start.units, ("east", "orders"), 5)
    assert "rewinds to the start of Tomás's turn 1" in table.last.content
    await table.order(table.tomas, "end")
    assert await recorded(table) == [
        *("move 1 east", "end", "move 11 west (undone)", "end (undone)", "rewind 1 east", "end")
    ]


async def test_a_game_that_a_moderator_ends_is_not_rated(table):
    await table.start(APART)
    asked = await table.ines.slash(
        table.channel, "referee end", winner="east", reason="bad form", game=1
    )
    await table.ines.click(asked.response, label="End the game")
    assert "**Tomás wins** · Moderator Inés ended the game: bad form" in table.last.content
    assert "Nobody has finished" in said(await table.sam.slash(table.channel, "ladder"))


async def test_a_standing_order_answers_nothing_until_a_paused_game_resumes(table):
    await table.start(CLASH)
    await table.order(table.mara, "attack 1 11; end", dice=ALL_MISS)
    await table.ines.slash(table.here, "referee pause")
    assert "has paused" in said(await table.tomas.slash(table.here, "standing", defence="parry"))
    assert await table.waiting() == "east defence"
    await table.ines.slash(table.here, "referee resume")
    assert await table.waiting() == "east orders"


async def test_a_newcomer_has_their_own_leave_and_defaults_and_the_game_is_not_rated(table):
    await table.sam.slash(table.channel, "standing", defence="parry", default=True)
    await table.start(CLASH)
    await table.tomas.slash(table.here, "away", days=14)
    await table.order(table.mara, "attack 1 11", dice=ALL_MISS)
    await table.ines.slash(table.here, "referee replace", side="east", player=table.sam)
    assert await table.waiting() == "west orders"
    assert "away for 14 days" in said(await table.sam.slash(table.here, "away", days=14))
    await table.order(table.sam, "resign")
    assert "Nobody has finished" in said(await table.sam.slash(table.channel, "ladder"))
