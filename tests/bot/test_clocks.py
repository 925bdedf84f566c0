from tests.bot.harness import APART, CLASH, DAY, HOUR, labels, said


async def test_reminders_come_at_half_time_and_near_the_end_and_then_the_turn_ends(table):
    await table.start(APART, clock="10h")
    async with table.unchanged():
        await table.wait(5 * HOUR - 1)
    await table.wait(1)
    assert "Mara has 5 hours left" in table.last.content
    assert table.pinged(table.last) == {table.mara.id}
    await table.wait(4 * HOUR)
    assert "Mara has 1 hour left" in table.last.content
    async with table.unchanged():
        await table.wait(HOUR - 1)
    await table.wait(1)
    assert "Mara is out of time" in table.last.content
    assert await table.waiting() == "east orders"


async def test_nothing_that_a_player_does_winds_the_clock_back(table):
    await table.start(APART, clock="10h")
    deadline = (await table.game()).deadline
    table.clock.now += 4 * HOUR
    await table.order(table.mara, "move 1 east 1; end")
    assert (await table.game()).deadline == table.clock.now + 10 * HOUR
    await table.mara.slash(table.here, "undo")
    assert (await table.game()).deadline == deadline


async def test_one_clock_serves_all_of_a_players_waits_in_a_turn(table):
    await table.start(CLASH, clock="10h")
    await table.order(table.mara, "attack 1 11")
    table.clock.now += 4 * HOUR
    await table.order(table.tomas, "parry", dice="1 2 2 2 2 2")
    assert (await table.game()).deadline == table.clock.now + 6 * HOUR
    await table.wait(6 * HOUR)
    assert "suggests disarm" in table.text
    assert (await table.game()).deadline == table.clock.now + 10 * HOUR


async def test_once_it_is_spent_later_decisions_take_their_defaults_at_once(table):
    await table.start(CLASH, clock="1h")
    await table.ask_about_mishaps()
    table.roll("1 2 2 2 2 2  2 2 2 2 2 2")
    await table.order(table.mara, "attack 1 11")
    await table.wait(HOUR)
    assert "chose to Counter-attack" in table.text
    assert await table.waiting() == "west response"
    await table.order(table.mara, "accept; end")
    assert await table.waiting() == "east orders"


async def test_after_two_missed_turns_in_a_row_the_opponent_may_claim(table):
    await table.start(APART, clock="1h")
    await table.wait(HOUR)
    assert "You can claim" in said(await table.tomas.slash(table.here, "game claim"))
    await table.order(table.tomas, "end")
    await table.order(table.mara, "end")
    await table.order(table.tomas, "end")
    await table.wait(HOUR)
    assert "Claim the game" not in labels(table.last)
    await table.order(table.tomas, "end")
    table.guild.remove_member(table.mara)
    await table.wait(HOUR)
    asked = await table.tomas.click(table.last, label="Claim the game")
    await table.tomas.click(asked.response, label="Claim the game")
    assert (await table.game()).winner == "east"


async def test_an_abandoned_game_ends_by_the_clock(table):
    await table.start(house="turns=2")
    for _ in range(6):
        assert (await table.game()).status == "live"
        await table.wait(48 * HOUR)
    assert (await table.game()).status == "over"
    assert "Dice secret" in table.last.content


async def test_a_game_with_no_clock_is_closed_after_thirty_days_untouched(table):
    await table.start(APART, clock="none")
    await table.wait(20 * DAY)
    await table.order(table.mara, "end")
    async with table.unchanged():
        await table.wait(30 * DAY - 1)
    await table.wait(1)
    assert "Nobody touched it for 30 days" in table.last.content
    assert "Nobody has finished" in said(await table.sam.slash(table.channel, "ladder"))


async def test_time_that_the_bot_was_down_is_charged_to_nobody(table):
    await table.start(APART, clock="10h")
    await table.wait(2 * HOUR)
    async with table.unchanged():
        await table.restart(after=3 * DAY)
        await table.wait(0)
    assert (await table.game()).deadline == table.clock.now + 8 * HOUR
    await table.order(table.mara, "move 1 east")
    assert (await table.game()).deadline == table.clock.now + 8 * HOUR


async def test_nor_is_time_that_its_gateway_was_down(table):
    await table.start(APART, clock="10h")
    async with table.unchanged():
        await table.bot.get_cog("Sweep").on_shard_disconnect(0)
        await table.wait(DAY)
        await table.bot.get_cog("Sweep").on_shard_back(0)
        await table.wait(0)
    assert (await table.game()).deadline == table.clock.now + 10 * HOUR


async def test_away_pauses_the_clock_for_fourteen_days_in_all(table):
    await table.start(APART, clock="10h")
    assert "away for 10 days" in said(await table.mara.slash(table.channel, "away", days=10))
    assert "Mara is away for 10 days" in table.last.content
    async with table.unchanged():
        await table.wait(3 * DAY)
    await table.order(table.mara, "move 1 east 1")
    assert (await table.game()).deadline == table.clock.now + 10 * HOUR
    assert "away for 11 days" in said(await table.mara.slash(table.channel, "away", days=14))
    await table.wait(11 * DAY)
    assert "used up" in said(await table.mara.slash(table.channel, "away", days=1))
    await table.wait(10 * HOUR)
    assert await table.waiting() == "east orders"


async def test_being_away_does_not_stop_the_opponents_clock(table):
    await table.start(APART, clock="10h")
    await table.tomas.slash(table.here, "away", days=2)
    await table.wait(10 * HOUR)
    assert await table.waiting() == "east orders"
    assert (await table.game()).deadline == table.clock.now + 2 * DAY


async def test_an_outage_just_after_time_away_costs_nothing(table):
    await table.start(APART, clock="10h")
    await table.mara.slash(table.here, "away", days=7)
    await table.wait(7 * DAY + HOUR)
    await table.restart(after=3 * DAY)
    await table.order(table.mara, "move 1 east 1")
    assert (await table.game()).deadline == table.clock.now + 9 * HOUR


async def test_a_turn_with_an_order_in_it_is_not_missed_and_the_clocks_end_stands(table):
    await table.start(APART, clock="1h")
    for _ in range(2):
        await table.order(table.mara, "move 1 east 1")
        await table.wait(HOUR)
        assert "cannot be taken back" in said(await table.mara.slash(table.here, "undo"))
        await table.order(table.tomas, "end")
    await table.wait(HOUR)
    assert "You can claim" in said(await table.tomas.slash(table.here, "game claim"))


async def test_one_whose_decision_timed_out_is_pinged_when_their_turn_begins(table):
    await table.start(CLASH, clock="1h")
    await table.order(table.mara, "attack 1 11; end", dice="2 " * 12)
    await table.wait(HOUR)
    assert "Tomás's turn" in table.last.content
    assert table.pinged(table.last) == {table.tomas.id}


async def test_an_odd_clock_is_stated_exactly(table):
    assert "3 days 12 hours a turn" in (await table.challenge(clock="84h")).content
