"""A game for objectives among terrain, as its players see it in Discord."""

from itertools import count

from engine.formats.records import read_record
from tests.bot.harness import confirm, pick, said
from tests.engine.squads import melee, ranged


async def opened(table):
    return (await table.mara.click(table.last, label="Give orders")).response


async def test_a_move_s_preview_tells_of_the_ground_and_the_objective_before_it_is_made(table):
    await table.start((melee(1, 22, 6), ranged(11, 34, 20)), base="three-flags")
    panel = await opened(table)
    async with table.unchanged():
        await pick(table.mara, panel, "Move", "Forward")
    assert "slowed by terrain" in panel.content
    assert "Melee #1 will be in cover." in panel.content
    assert "The objective in G2 will be held by Mara." in panel.content
    await confirm(table.mara, panel)
    assert "G2 held by Mara" in table.last.attachments[0].description
    board = said(await table.tomas.slash(table.here, "board", text=True))
    assert "Objective in G2, at 26,6: held by Mara." in board
    assert "Wood in F2–G3" in board


async def test_an_objective_is_offered_as_a_place_to_go(table):
    await table.start((melee(1, 10, 12), ranged(11, 34, 20)), base="three-flags")
    places = await table.mara.autocomplete(table.here, "move", "to", "objective", unit="1")
    assert [each["value"] for each in places] == ["6,18", "18,12", "26,6"]
    panel = await opened(table)
    await pick(table.mara, panel, "Move", "To the objective in E4")
    assert "The objective in E4 will be held by Mara." in panel.content


async def test_a_shot_s_odds_say_that_the_target_is_in_cover(table):
    await table.start((ranged(1, 13, 12), melee(11, 18, 12)), base="three-flags")
    panel = await opened(table)
    await pick(table.mara, panel, "Attack", "")
    assert "in cover" in panel.content


async def test_a_scattered_table_is_in_the_record_and_a_rematch_has_another(table, monkeypatch):
    draws = (f"{number:060x}" for number in count())
    monkeypatch.setattr(table.bot.database, "_new_secret", lambda: next(draws))
    await table.start(house="terrain=heavy")
    played_on = (await table.state()).table
    await table.order(table.mara, "resign")
    answer = await table.mara.slash(table.here, "game record")
    record = read_record(table.download(answer.response))
    assert {event.scene.table for event in record.events()} == {played_on}
    for player in (table.mara, table.tomas):
        await player.click(table.last, label="Rematch")
    again = (await table.game(2)).state.table
    assert again.terrain
    assert set(again.terrain) != set(played_on.terrain)
    assert len(again.terrain) < 1.5 * len(played_on.terrain)
