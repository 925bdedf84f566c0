"""Special rules as a player meets them. The rules themselves have their own tests."""

from tests.bot.harness import pick, select
from tests.bot.test_battle import battle
from tests.engine.battle.special_rules.arms import blade, gun, ours, their_tank, theirs


async def panel_aimed_at_11(table):
    panel = (await table.mara.click(table.last, label="Give orders")).response
    await pick(table.mara, panel, "Shoot", "Shoot 11")
    return panel


async def test_the_panel_offers_each_mode_and_fires_the_one_that_is_picked(table):
    modes = gun(name="Solid shot", s=8, ap=2, group="Gun"), gun(name="Grape", s=3, group="Gun")
    await battle(table, ours(*modes), theirs())
    panel = await panel_aimed_at_11(table)
    offered = [option.label for option in select(panel, "Weapon").options]
    assert offered == ["Weapon: the best (Solid shot)", "Weapon: Grape"]
    odds = panel.content
    await pick(table.mara, panel, "Weapon", "Weapon: Grape")
    assert panel.content != odds
    table.roll("3 4")  # enough for the other mode to kill
    await table.mara.click(panel, label="Confirm")
    assert (await table.state()).units[11].models


async def test_the_command_suggests_a_weapon_and_fires_it(table):
    await battle(table, ours(gun(), gun("once", name="Rocket", s=8, ap=2)), theirs())
    aim = {"unit": "1", "target": "11"}
    (offer,) = await table.mara.autocomplete(table.here, "attack", "weapon", "", **aim)
    assert offer["name"] == "rocket · Rocket, its one use"
    table.roll("3 2")
    await table.mara.slash(table.here, "attack", weapon=offer["name"], **aim)
    assert not (await table.state()).units[11].models


async def test_the_panel_asks_nothing_where_there_is_one_gun(table):
    await battle(table, ours(gun(), blade()), theirs())
    assert not select(await panel_aimed_at_11(table), "Weapon")


async def test_a_post_names_a_rule_beside_the_die_that_it_changed(table):
    await battle(table, ours(gun("rending")), theirs(rules="feel-no-pain"))
    await table.order(table.mara, "shoot 1 11", dice="3 6 5")
    assert "6 (rending)" in table.text
    assert "feel-no-pain" in table.text


async def test_a_post_names_the_rule_that_aided_a_blow(table):
    await battle(table, ours(rules="furious"), their_tank(x=36))
    await table.order(table.mara, "charge 1 11")
    await table.order(table.mara, "end", dice="1 1")
    assert "(furious)" in table.text
