from tests.bot.harness import ALL_MISS, APART, CLASH, said


async def undo(table, member):
    return said(await member.slash(table.here, "undo"))


async def test_three_orders_a_turn_can_be_taken_back(table):
    await table.start(APART)
    start = (await table.state()).units
    assert "nothing to undo" in await undo(table, table.mara)
    await table.order(table.mara, "move 1 east; move 2 east")
    await table.order(table.mara, "end")
    for order in ("end", "move 2 east", "move 1 east"):
        assert f"✓ Mara takes back “{order}”" in await undo(table, table.mara)
    state = await table.state()
    assert (state.units, state.side, state.number) == (start, "west", 6)
    assert "Mara takes back “move 1 east”" in table.last.content
    assert table.last.attachments

    await table.order(table.mara, "move 1 north")
    async with table.unchanged():
        assert "3 orders a turn" in await undo(table, table.mara)
    await table.order(table.mara, "end")
    await table.order(table.tomas, "end")
    await table.order(table.mara, "move 2 north")
    assert "⚠️" not in await undo(table, table.mara)


async def test_an_order_stands_once_somebody_has_acted_or_it_has_rolled_dice(table):
    await table.start(CLASH)
    await table.order(table.mara, "move 2 east; attack 1 11")
    await table.order(table.tomas, "parry", dice=ALL_MISS)
    async with table.unchanged():
        assert "Somebody else has acted" in await undo(table, table.mara)
        assert "rolled dice" in await undo(table, table.tomas)
        assert "between Mara and Tomás" in await undo(table, table.sam)


async def test_undoing_an_attack_makes_its_buttons_stale_and_keeps_standing_orders(table):
    await table.start(CLASH)
    await table.order(table.mara, "attack 1 11; end")
    asked = table.last
    await table.order(table.tomas, "standing suggest usual")
    await undo(table, table.mara)
    private = (await table.state()).private
    assert (private["east"].standing["suggest"], private["west"].queue) == ("usual", ())
    await table.order(table.mara, "attack 1 11")
    async with table.unchanged():
        assert "out of date" in said(await table.tomas.click(asked, label="Parry"))


async def test_the_defenders_undo_leaves_the_attackers_queue(table):
    await table.start(CLASH)
    await table.ask_about_mishaps()
    await table.order(table.mara, "attack 1 11; move 2 east; end")
    await table.order(table.tomas, "parry; suggest stumble", dice="1 2 2 2 2 2")
    await undo(table, table.tomas)
    assert await table.waiting() == "east suggestion"
    assert len((await table.state()).private["west"].queue) == 2


async def test_nothing_is_taken_back_while_the_game_is_paused(table):
    await table.host.slash(table.channel, "setup", moderator_role=table.moderators)
    await table.start(APART)
    await table.order(table.mara, "move 1 east")
    await table.ines.slash(table.here, "referee pause")
    async with table.unchanged():
        assert "paused" in await undo(table, table.mara)
