import json

from tests.bot.harness import ALL_MISS, CLASH, labels, pick, said, select
from tests.engine.squads import melee, ranged

TWO_FIGHTS = (*CLASH, melee(3, 17.5, 20), ranged(13, 18.6, 20))


async def test_a_quick_game_plays_a_whole_turn_in_one_visit(table):
    await table.start(TWO_FIGHTS, quick=True)
    before = len(table.posts)
    await table.order(table.mara, "attack 1 11; attack 3 13; move 2 east; end")
    assert await table.waiting() == "east orders"
    assert [bool(table.pinged(post)) for post in table.posts[before:]].count(True) == 1


async def test_an_answer_can_be_made_standing_with_one_tap(table):
    await table.start(TWO_FIGHTS)
    await table.order(table.mara, "attack 1 11", dice=f"{ALL_MISS} {ALL_MISS}")
    answer = (await table.tomas.click(table.last, label="Parry")).response
    await table.tomas.click(answer, label="Always Parry")
    await table.order(table.mara, "attack 3 13")
    assert await table.waiting() == "west orders"


async def test_standing_shows_and_sets_orders_and_answers_a_decision_that_waits(table):
    await table.start(TWO_FIGHTS)
    await table.order(table.mara, "attack 1 11", dice=ALL_MISS)
    shown = await table.tomas.slash(table.here, "standing", defence="counter", unit=13)
    assert "When attacked (unit 13): Counter-attack" in said(shown)
    assert not select(shown.response, "When split")
    assert [each.label for each in select(shown.response, "On an enemy's").options] == [
        "Suggest: ask",
        "Suggest: usual",
    ]
    await pick(table.tomas, shown.response, "When attacked", "Defence: parry")
    assert await table.waiting() == "west orders"


async def test_a_units_own_defence_can_be_removed_and_the_sides_then_answers(table):
    await table.start(TWO_FIGHTS)
    await table.order(table.tomas, "standing defence parry; standing defence ask 11")
    await table.order(table.mara, "attack 1 11", dice=ALL_MISS)
    shown = (await table.tomas.slash(table.here, "standing", defence="counter", unit=13)).response
    await pick(table.tomas, shown, "Remove", "When attacked (unit 11)")
    assert (await table.state()).private["east"].standing["defence_of"] == {13: "counter"}
    assert await table.waiting() == "west orders"
    await pick(table.tomas, shown, "Remove", "When attacked (unit 13)")
    assert not select(shown, "Remove")


async def test_an_answer_that_leads_to_another_decision_says_where_to_give_it(table):
    await table.start(CLASH)
    await table.order(table.mara, "attack 1 11", dice="1 2 2 2 2 2")
    answer = said(await table.tomas.click(table.last, label="Parry"))
    assert answer.endswith("Answer on the newest post.")


async def test_a_players_defaults_start_their_later_games(table):
    await table.tomas.slash(table.channel, "standing", defence="parry", default=True)
    await table.start(CLASH, quick=True)
    private = (await table.state()).private
    assert (private["east"].standing["defence"], private["east"].standing["accept"]) == (
        "parry",
        "usual",
    )
    assert private["west"].standing["defence"] == "best"


async def test_commands_join_the_queue_while_the_opponent_decides(table):
    await table.start(TWO_FIGHTS)
    await table.order(table.mara, "attack 1 11", dice=ALL_MISS)
    asked = table.last
    await table.mara.slash(table.here, "move", unit="2", to="east 2")
    assert "queue already" in said(
        await table.mara.slash(table.here, "move", unit="2", to="east 2")
    )
    assert "Your queue: move 2 east 2; end" in said(await table.mara.slash(table.here, "end"))
    assert table.last.id == asked.id

    await table.tomas.click(asked, label="Parry")

    assert await table.waiting() == "east orders"
    assert (await table.state()).units[2].models[0].at == (7, 20)


async def test_the_panel_queues_the_rest_of_the_turn(table):
    await table.start(TWO_FIGHTS)
    await table.order(table.mara, "attack 1 11", dice=f"{ALL_MISS} {ALL_MISS}")
    assert "is for Mara" in said(await table.tomas.click(table.last, label="Queue orders (Mara)"))
    panel = (await table.mara.click(table.last, label="Queue orders (Mara)")).response
    await pick(table.mara, panel, "Another unit", "3")
    await pick(table.mara, panel, "Attack", "Attack 13")
    async with table.at_once():
        for _ in range(2):
            await table.mara.click(panel, label="Add to queue")
    await table.mara.click(panel, label="End turn")
    assert "Your queue: attack 3 13; end" in panel.content
    assert "Clear queue" in labels(panel)
    for _ in range(2):
        await table.tomas.click(table.last, label="Parry")
    assert await table.waiting() == "east orders"


async def test_a_queue_that_is_refused_later_tells_its_owner_and_nobody_else(table):
    await table.start(TWO_FIGHTS)
    await table.order(table.mara, "attack 1 11; attack 2 12; end", dice=ALL_MISS)
    answer = await table.tomas.click(table.last, label="Parry")

    assert "attack 2 12" not in said(answer) + table.text
    assert table.pinged(table.last) == {table.mara.id}
    assert "“attack 2 12” was refused" in table.mara.user.dm_channel.last_message.content
    assert "“attack 2 12” was refused" in said(
        await table.mara.click(table.last, label="Give orders")
    )
    assert "refused" not in said(await table.mara.click(table.last, label="Give orders"))


async def test_nothing_public_gives_standing_orders_or_a_queue_away(table):
    await table.start(TWO_FIGHTS)
    await table.order(table.mara, "attack 1 11", dice=f"{ALL_MISS} {ALL_MISS}")

    async def all_that_tomas_sees():
        record = await table.tomas.slash(table.here, "game record")
        board = await table.tomas.slash(table.here, "board")
        return [
            table.download(record.response),
            table.download(board.response),
            said(await table.tomas.slash(table.here, "board", text=True)),
            said(await table.tomas.slash(table.here, "unit", unit="3")),
            said(await table.tomas.slash(table.here, "standing")),
            said(await table.order(table.tomas, "end")),
            table.text,
        ]

    before = await all_that_tomas_sees()
    await table.order(table.mara, "standing accept all; queue attack 3 13; end")
    assert await all_that_tomas_sees() == before

    await table.order(table.tomas, "standing defence parry")
    record = table.download((await table.sam.slash(table.here, "game record")).response)
    assert not any("cause" in entry for entry in json.loads(record)["entries"])
    assert b"5ec2e7" not in record
    assert not any(word in table.text + record.decode() for word in ("standing", "queue"))


async def test_a_queue_that_stops_after_a_standing_order_says_why(table):
    await table.start(CLASH)
    await table.order(table.mara, "attack 1 11; move 1 west; end")
    await table.order(table.tomas, "parry; suggest stumble", dice="1 2 2 2 2 2")
    answer = await table.mara.slash(table.here, "standing", accept="all")
    assert "“move 1 west” was refused" in said(answer)


async def test_a_second_tap_on_an_order_that_could_be_queued_twice_is_stale(table):
    await table.start(TWO_FIGHTS)
    await table.order(table.mara, "attack 1 11")
    panel = (await table.mara.click(table.last, label="Queue orders (Mara)")).response
    await pick(table.mara, panel, "Move", "North")
    await table.order(table.mara, "move 2 east")
    await table.mara.click(panel, label="Add to queue")
    assert "your queue has changed" in panel.content
    assert len((await table.state()).private["west"].queue) == 1


async def test_word_of_an_earlier_order_does_not_read_as_a_refusal_of_this_one(table):
    await table.start(TWO_FIGHTS)
    await table.order(table.mara, "attack 1 11; attack 2 12", dice=ALL_MISS)
    await table.tomas.click(table.last, label="Parry")
    first, *_, last = said(await table.order(table.mara, "end")).splitlines()
    assert first == "✓ Tomás's turn · turn 1"
    assert "“attack 2 12” was refused" in last
