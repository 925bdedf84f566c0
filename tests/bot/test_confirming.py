"""A step that cannot be taken back is asked about first, and typed text is never thrown away."""

import pytest
from sqlalchemy.exc import OperationalError

from engine.service import play
from tests.bot.harness import APART, CLASH, HOUR, labels, said
from tests.bot.test_library import army

STORY = 'the "flag"; it falls'


@pytest.fixture(autouse=True)
async def moderated(table):
    await table.host.slash(table.channel, "setup", moderator_role=table.moderators)


async def story_box(table):
    await table.start(CLASH)
    await table.ask_about_mishaps()
    await table.order(table.mara, "attack 1 11")
    await table.order(table.tomas, "parry", dice="1 2 2 2 2 2")
    return await table.tomas.click(table.last, label="Suggest with a story")


async def tell(table, box):
    fields = {"order": ["suggest stumble"], "story": STORY}
    return said(await table.tomas.submit_modal(box, fields))


async def test_resigning_by_command_asks_first_and_can_be_cancelled(table):
    await table.start(APART)
    async with table.unchanged():
        asked = await table.mara.slash(table.here, "game resign")
        assert "give the win to Tomás?" in said(asked)
        await table.mara.click(asked.response, label="Cancel")
        assert not labels(asked.response)
        asked = await table.mara.slash(table.here, "game resign")
        await table.restart()
    await table.mara.click(asked.response, label="Resign")
    assert (await table.game()).winner == "east"


async def test_a_question_lapses_when_the_game_moves_on(table):
    await table.start(APART)
    asked = (await table.tomas.slash(table.here, "game resign")).response
    await table.order(table.mara, "end")
    async with table.unchanged():
        await table.tomas.click(asked, label="Resign")
    assert "out of date" in asked.content


@pytest.mark.parametrize("by", ["command", "button"])
async def test_accepting_a_draw_asks_first(table, by):
    await table.start(APART)
    await table.mara.slash(table.here, "game draw")
    async with table.unchanged():
        if by == "command":
            asked = await table.tomas.slash(table.here, "game draw")
        else:
            asked = await table.tomas.click(table.last, label="Accept draw")
    await table.tomas.click(asked.response, label="Accept draw")
    assert (await table.game()).winner == "draw"


async def test_claiming_a_game_asks_first(table):
    await table.start(APART, clock="1h")
    for _ in range(2):
        await table.wait(HOUR)
        await table.order(table.tomas, "end")
    async with table.unchanged():
        await table.tomas.click(table.last, label="Claim the game")
        asked = await table.tomas.slash(table.here, "game claim")
    await table.tomas.click(asked.response, label="Claim the game")
    assert (await table.game()).winner == "east"


async def test_a_moderator_is_asked_before_ending_a_game_and_the_reason_is_kept(table):
    await table.start(APART)
    async with table.unchanged():
        asked = await table.ines.slash(
            table.here, "referee end", winner="east", reason=r'a **b** \ "c"; @d'
        )
    await table.restart()
    await table.ines.click(asked.response, label="End the game")
    result = (await table.state()).result
    assert result.winner == "east"
    assert result.reason == r'Moderator Inés ended the game: a **b** \ "c"; @d'


async def test_a_reason_that_comes_too_late_or_from_a_player_is_given_back(table):
    await table.start(APART)
    asked = (await table.ines.slash(table.here, "referee end", reason="bad form")).response
    assert said(await table.mara.slash(table.here, "referee end", reason="dull")).endswith("dull")
    await table.order(table.mara, "resign")
    await table.ines.click(asked, label="End the game")
    assert "The game is over" in asked.content
    assert asked.content.endswith("bad form")


async def test_deleting_an_army_asks_first(table):
    await table.mara.slash(table.channel, "army import", file=army())
    asked = await table.mara.slash(table.channel, "army delete", name="Riders")
    assert "Riders" in said(await table.sam.slash(table.channel, "army list"))
    await table.mara.click(asked.response, label="Delete")
    assert "Riders" not in said(await table.sam.slash(table.channel, "army list"))


@pytest.mark.parametrize("meanwhile", ["nothing", "draw", "pause"])
async def test_a_story_is_taken_as_typed_after_what_changed_nothing(table, meanwhile):
    box = await story_box(table)
    if meanwhile == "draw":
        await table.mara.slash(table.here, "game draw")
    elif meanwhile == "pause":
        await table.ines.slash(table.here, "referee pause")
        await table.ines.slash(table.here, "referee resume")
    await tell(table, box)
    assert f"> {STORY}" in table.last.content
    assert await table.waiting() == "west response"


async def test_a_story_that_comes_too_late_is_given_back(table):
    box = await story_box(table)
    await table.order(table.tomas, "suggest disarm")
    async with table.unchanged():
        assert (await tell(table, box)).endswith(STORY)


@pytest.mark.parametrize("meanwhile", ["a turn", "an undo"])
async def test_a_box_of_orders_goes_out_of_date_and_gives_its_text_back(table, meanwhile):
    await table.start(APART)
    await table.order(table.mara, "move 2 east")
    box = await table.mara.slash(table.here, "orders")
    if meanwhile == "a turn":
        await table.order(table.mara, "end")
        await table.order(table.tomas, "end")
    else:
        await table.mara.slash(table.here, "undo")
    async with table.unchanged():
        answer = said(await table.mara.submit_modal(box, {"text": "move 1 east"}))
    assert "out of date" in answer
    assert answer.endswith("move 1 east")


async def test_a_box_never_reaches_a_later_game(table):
    await table.start(APART)
    box = await table.mara.slash(table.channel, "orders")
    await table.order(table.mara, "resign")
    await table.start(APART)
    async with table.unchanged():
        assert said(await table.mara.submit_modal(box, {"text": "end"})).endswith("end")


async def test_a_box_holds_for_its_turn_though_the_opponent_answers_meanwhile(table):
    await table.start(CLASH)
    await table.order(table.mara, "attack 1 11")
    box = await table.mara.slash(table.here, "orders")
    await table.order(table.tomas, "parry", dice="2 2 2 2 2 2")
    await table.mara.submit_modal(box, {"text": "end"})
    assert await table.waiting() == "east orders"


async def test_typed_orders_are_given_back_whoever_and_whatever_refuses_them(
    table, monkeypatch, logged_errors
):
    text = 'suggest stumble "a long tale"'
    assert said(await table.mara.slash(table.channel, "orders", text=text)).endswith(text)
    await table.start(APART)
    for member in table.mara, table.sam:
        assert said(await table.order(member, text)).endswith(text)

    def disk_full(*_):
        raise OperationalError("", None, OSError("disk full"))

    monkeypatch.setattr(play, "submit", disk_full)
    table.expected_error = Exception
    assert said(await table.order(table.mara, text)).endswith(text)
    assert "disk full" in logged_errors.pop()


async def test_a_line_too_long_for_a_message_is_given_back_whole_as_a_file(table):
    await table.start(APART)
    text = "move 1 east; " * 300 + "atack"
    assert table.download((await table.order(table.mara, text)).response).decode() == text


async def test_a_moderator_who_types_a_ruling_is_pointed_to_the_reactions(table):
    await table.dispute()
    async with table.unchanged():
        answer = said(await table.order(table.ines, "rule defender"))
    assert "reacting to the ballot: 🛡️ for the defender's" in answer


@pytest.mark.parametrize("ending", ["at once", "set up and passed", "taken back", "agreed"])
async def test_a_game_in_which_nothing_was_played_is_not_rated(table, ending):
    await table.start(None if ending == "set up and passed" else APART)
    if ending == "set up and passed":
        for text in "deploy auto", "end":
            await table.order(table.mara, text)
            await table.order(table.tomas, text)
    elif ending == "taken back":
        await table.order(table.mara, "move 1 east")
        await table.mara.slash(table.here, "undo")
    elif ending == "agreed":
        await table.order(table.mara, "draw")
    await table.order(table.tomas, "draw" if ending == "agreed" else "resign")
    assert (await table.game()).status == "over"
    assert "Nobody has finished" in said(await table.sam.slash(table.channel, "ladder"))
