"""What the panel and `/measure` tell a player who is thinking."""

from tests.bot.harness import ALL_MISS, APART, CLASH, confirm, labels, pick, said, select
from tests.engine.squads import cavalry, melee, ranged


async def opened(table):
    return (await table.mara.click(table.last, label="Give orders")).response


async def test_a_moves_preview_says_what_it_could_attack_and_who_could_reach_it(table):
    await table.start((ranged(1, 10), melee(11, 19), ranged(12, 34, 4)))
    panel = await opened(table)
    await pick(table.mara, panel, "Move", "Forward")
    assert "It can then attack Melee #11." in panel.content
    assert "Melee #11 could charge it." in panel.content
    assert "#12" not in panel.content
    await pick(table.mara, panel, "Distance", 'Distance: 1"')
    assert "It can then attack nothing this turn.\nNo enemy can reach it" in panel.content


async def test_the_panel_says_why_a_unit_cannot_move(table):
    await table.start(CLASH)
    await table.order(table.mara, "attack 1 11")
    await table.order(table.tomas, "parry", dice=ALL_MISS)
    panel = await opened(table)
    why = "Unit 1 has attacked, so it cannot move again until its next turn."
    assert select(panel, "Another unit").options[-1].description == why
    await pick(table.mara, panel, "Another unit", "1 ·")
    assert why in panel.content


async def test_the_panel_counts_big_armies_moves(table):
    await table.start((*APART, melee(3, 5, 4)), house="big_armies=on")
    await table.order(table.mara, "end", dice="1")
    await table.order(table.tomas, "end", dice="2")
    panel = await opened(table)
    assert "Big Armies: 2 of 2 moves left." in panel.content
    await table.mara.click(panel, label="Several units")
    assert select(panel, "Units to move").max_values == 2
    await table.mara.click(panel, label="Back")
    await pick(table.mara, panel, "Move", "Forward")
    panel = await confirm(table.mara, panel)
    assert "Big Armies: 1 of 2 moves left." in panel.content
    assert "Several units" not in labels(panel)


async def test_the_panel_says_when_deployment_is_complete(table):
    await table.start()
    await table.order(table.mara, "deploy 1 B2; deploy 2 B3; deploy 3 B4")
    assert "complete" not in (await opened(table)).content
    await table.order(table.mara, "deploy 4 B5")
    assert "Deployment is complete" in (await opened(table)).content


async def test_several_units_are_offered_every_distance_that_one_of_them_can_go(table):
    await table.start((ranged(1, 5), cavalry(2, 5, 20), ranged(11, 30)))
    panel = await opened(table)
    await table.mara.click(panel, label="Several units")
    await table.mara.click(panel, label="All of them")
    await pick(table.mara, panel, "Move", "Forward")
    offered = [each.label.removeprefix("Distance: ") for each in select(panel, "Distance").options]
    assert offered == ["all the way", *(f'{n}"' for n in range(1, 10))]


async def test_anyone_can_measure_and_is_told_what_is_wrong_with_an_end(table):
    await table.start(APART)

    async def measure(start, finish):
        return await table.sam.slash(table.here, "measure", **{"from": start, "to": finish})

    answer = await measure("2,2", "5,6")
    assert said(answer) == '**2,2 to 5,6** · 5"\nThe line is clear.'
    assert answer.response.attachments
    assert "**Melee #1 to Ranged #11**" in said(await measure("1 · Melee, 6 left · B4", "11"))
    for wrong, why in (("7", "no unit 7"), ("Z9", "off the table"), ("yonder", "An end is a")):
        assert why in said(await measure("1", wrong))
