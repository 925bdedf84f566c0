from bot.cogs.taps import HANDLERS, OF_NO_GAME
from bot.views import actions
from bot.views.actions import Action
from engine.core.geometry import Point
from engine.core.onlooker import scene_of
from tests.bot.harness import ALL_MISS, APART, CLASH, confirm, labels, pick, said, select
from tests.engine.squads import melee, ranged


async def opened(table, member):
    return (await member.click(table.last, label="Give orders")).response


async def test_a_move_is_previewed_adjusted_and_confirmed_and_the_next_unit_follows(table):
    await table.start(APART)
    panel = await opened(table, table.mara)
    assert panel.ephemeral
    async with table.unchanged():
        await pick(table.mara, panel, "Move", "Forward")
        assert 'Melee #1 moves · 5"' in panel.content
        whole_way = table.download(panel)
        await pick(table.mara, panel, "Distance", 'Distance: 2"')
        assert table.download(panel) != whole_way
    old, panel = panel, await confirm(table.mara, panel)
    assert (await table.state()).units[1].models[0].at == (7, 12)
    assert old.id < table.last.id < panel.id
    assert panel.ephemeral
    assert not old.components
    assert "**Melee #2**" in panel.content
    await table.mara.click(panel, label="Undo")
    assert (await table.state()).units[1].models[0].at == (5, 12)


async def test_several_units_move_in_one_order(table):
    await table.start(APART)
    panel = await opened(table, table.mara)
    await table.mara.click(panel, label="Several units")
    await pick(table.mara, panel, "Units to move", "1", "2")
    await pick(table.mara, panel, "Move", "Toward 11")
    panel = await confirm(table.mara, panel)
    assert "Units 1 and 2 move" in table.last.content
    assert labels(panel)[0] == "End turn"
    assert "No unit has anything left to do" in panel.content


async def test_undo_is_offered_only_while_it_would_work(table):
    await table.start(CLASH)
    assert "Undo" not in labels(await opened(table, table.mara))
    await table.order(table.mara, "attack 1 11")
    panel = (await table.mara.click(table.last, label="Queue orders (Mara)")).response
    assert "Undo" in labels(panel)
    await table.order(table.tomas, "parry", dice=ALL_MISS)
    assert "Undo" not in labels(await opened(table, table.mara))


async def test_a_tap_that_is_refused_says_who_is_waited_for(table):
    await table.start(APART)
    old = table.last
    for label in ("Give orders", "End turn"):
        answer = said(await table.tomas.click(old, label=label))
        assert answer.endswith("is for Mara. The game is waiting for Mara to give orders.")
    await table.order(table.mara, "end")
    answer = said(await table.tomas.click(old, label="Give orders"))
    assert answer.endswith("waiting for you to give orders. Use the newest post.")


async def test_an_attack_shows_its_odds_before_it_is_confirmed(table):
    await table.start(CLASH)
    panel = await opened(table, table.mara)
    assert "if countered" in select(panel, "Attack").options[0].description
    async with table.unchanged():
        await pick(table.mara, panel, "Attack", "Attack 11")
    assert "Kills against a Parry" in panel.content
    await table.mara.click(panel, label="Confirm")
    assert await table.waiting() == "east defence"


async def test_the_panel_asks_its_own_players_decision(table):
    await table.start(CLASH)
    await table.ask_about_mishaps()
    await table.order(table.tomas, "standing defence parry; standing suggest usual")
    panel = await opened(table, table.mara)
    await pick(table.mara, panel, "Attack", "Attack 11")
    table.roll("1 2 2 2 2 2")
    panel = await confirm(table.mara, await confirm(table.mara, panel), "Accept")
    assert await table.waiting() == "west orders"
    assert "Always accept the usual or milder" in labels(panel)


async def test_a_stale_or_impossible_tap_explains_itself_and_leaves_the_panel_usable(table):
    await table.start(CLASH)
    panel = await opened(table, table.mara)
    await pick(table.mara, panel, "Another unit", "2")
    await pick(table.mara, panel, "Move", "North")
    await table.order(table.mara, "attack 1 11")
    await table.order(table.tomas, "parry", dice=ALL_MISS)
    async with table.unchanged():
        await table.mara.click(panel, label="Confirm")
    assert "out of date" in panel.content
    await table.order(table.mara, "move 2 east")
    await pick(table.mara, panel, "Move", "North")
    assert "already moved" in panel.content
    assert "End turn" in labels(panel)


async def test_an_army_is_deployed_unit_by_unit_in_a_zone_of_many_squares(table):
    await table.start(scenario="cross-the-bridge")
    panel = await opened(table, table.tomas)
    await pick(table.tomas, panel, "Column", "Column Q")
    await pick(table.tomas, panel, "Square", "Q5")
    await pick(table.tomas, panel, "Formation", "Formation: line")
    panel = await confirm(table.tomas, panel)
    assert "deploys** · at Q5" in table.last.content
    placed = [group for group in scene_of(await table.state()).groups if group.pieces]
    assert not any(f"**{group.id} " in panel.content for group in placed)
    rider = next(u.id for u in (await table.state()).living("east") if u.inside)
    await pick(table.tomas, panel, "Another unit", f"{rider} ")  # it takes no square
    assert "Pick a square" not in panel.content
    await table.tomas.click(panel, label="Deploy for me")
    assert await table.waiting() == "west deploy"


async def test_give_orders_on_an_old_post_opens_the_game_as_it_stands(table):
    await table.start(APART)
    old = table.last
    await table.order(table.mara, "end")
    async with table.unchanged():
        answer = said(await table.mara.click(old, label="Give orders"))
        assert "out of date" in answer
        assert "Waiting for Tomás" in answer
        assert "out of date" in said(await table.mara.click(old, label="End turn"))
    await table.order(table.tomas, "resign")
    assert "The game is over" in said(await table.mara.click(old, label="Give orders"))


async def test_several_units_on_a_panel_of_a_turn_that_has_ended(table):
    await table.start(APART)
    panel = await opened(table, table.mara)
    await table.order(table.mara, "end")
    await table.mara.click(panel, label="Several units")
    assert "Waiting for Tomás" in panel.content


async def test_every_target_can_be_reached_when_there_are_more_than_a_select_holds(table):
    ring = [Point(18, 12).along(12 * place, 6.5) for place in range(30)]
    enemies = [melee(11 + place, at=[at]) for place, at in enumerate(ring)]
    await table.start((ranged(1, 18, size=1), *enemies), house="big_armies=off")
    panel = await opened(table, table.mara)
    offered = [option.value for option in select(panel, "Attack").options]
    await table.mara.click(panel, label="More targets")
    offered += [option.value for option in select(panel, "Attack").options]
    assert offered == [f"attack 1 {number}" for number in range(11, 41)]


def test_every_kind_of_control_has_a_name_of_its_own_and_a_handler():
    kinds = [each for each in vars(actions).values() if isinstance(each, Action)]
    assert sorted(each.name for each in kinds) == sorted(
        {each.name for each in HANDLERS | OF_NO_GAME}
    )
