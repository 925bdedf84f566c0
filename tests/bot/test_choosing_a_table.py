"""Choosing house rules, terrain and a size in `/game new`, and what the challenge then shows."""

from msgspec import to_builtins
from msgspec.structs import replace

from engine.content.library import bundled_army
from engine.content.resizing import resized
from engine.content.toml_files import write_toml
from tests.bot.harness import pick, public, said

BATTLE = "cross-the-bridge"


async def offered(table, typed, **filled):
    choices = await table.mara.autocomplete(table.channel, "game new", "house", typed, **filled)
    return {choice["value"]: choice["name"] for choice in choices}


async def keep_a_patrol(table):
    patrol = replace(resized(bundled_army("iron-oath"), 430), name="Patrol")
    file = ("patrol.toml", write_toml(to_builtins(patrol)).encode())
    assert "⚠️" not in said(await table.mara.slash(table.channel, "army import", file=file))
    return patrol


async def test_house_rules_are_offered_with_a_few_words_on_each(table):
    skirmish = await offered(table, "")
    assert {"counter=misses", "terrain=light", "turns=6"} <= skirmish.keys()
    assert all(
        name.startswith(f"{value} · ") and name[-1] != "…" for value, name in skirmish.items()
    )
    assert all(name.partition(" · ")[2] for name in skirmish.values())
    meanings = [name.partition(" · ")[2] for name in (await offered(table, "counter")).values()]
    assert len(set(meanings)) == 3
    assert list(await offered(table, "poi")) == []
    assert "points=750" in await offered(table, "poi", scenario=BATTLE)
    assert await offered(table, "", scenario="no such thing") == {}


async def test_one_house_rule_is_offered_after_another(table):
    assert list(await offered(table, "Turns = 8, hea")) == ["turns=8 terrain=heavy"]
    after = list(await offered(table, "turns=8"))
    assert after[0] == "turns=8"
    assert "turns=8 first=east" in after
    assert not any(each.count("turns") > 1 for each in after)


async def test_a_choice_that_a_phone_sends_by_its_name_is_understood(table):
    challenge = await table.challenge(house=(await offered(table, "light"))["terrain=light"])
    assert "terrain = light" in challenge.content


async def test_the_challenge_shows_the_table_that_is_then_played_on(table):
    challenge = await table.challenge(house="terrain=heavy")
    (picture,) = challenge.attachments
    drawn = (await table.game()).terms.scenario.table
    assert f"Terrain: {drawn.terrain[0].kind} at" in picture.description
    await table.tomas.click(challenge, label="Accept")
    assert (await table.game()).state.table == drawn


async def test_a_table_with_terrain_of_its_own_is_not_said_to_have_none(table):
    challenge = await table.challenge(scenario="three-flags")
    assert "turns = 6" in challenge.content
    assert "terrain = none" not in challenge.content


async def test_the_computer_accepts_a_scattered_battle_of_any_size(table):
    await table.challenge(
        scenario=BATTLE,
        house="terrain=light points=1,000",
        opponent=type(table.mara.user)(table.env, table.env.backend.bot_user),
    )
    game = await table.game()
    assert game.state.table.terrain
    assert all(900 < seat.army.points <= 1000 for seat in game.seats.values())


async def test_a_small_army_is_told_its_size_and_meets_its_match(table):
    patrol = await keep_a_patrol(table)
    assert next(iter(await offered(table, "", scenario=BATTLE, army="patrol"))) == "points=450"
    challenge = await table.challenge(scenario=BATTLE, army="patrol")
    assert "`points=450`" in challenge.content
    assert 0.9 * patrol.points < (await table.game()).seats["east"].army.points <= patrol.points


async def test_a_size_that_is_asked_for_is_kept_whatever_the_army(table):
    await keep_a_patrol(table)
    await table.challenge(scenario=BATTLE, army="patrol", house="Points=1000")
    assert (await table.game()).seats["east"].army.points > 900


async def test_a_size_that_is_the_server_s_gives_way_to_a_small_army(table):
    patrol = await keep_a_patrol(table)
    await table.host.slash(table.channel, "setup", house="points=3000")
    challenge = await table.challenge(scenario=BATTLE, army="patrol")
    assert "up to 3,000 points" in challenge.content
    assert (await table.game()).seats["east"].army.points <= patrol.points


async def test_the_default_opponent_follows_a_change_of_army(table):
    await keep_a_patrol(table)
    challenge = await table.challenge(scenario=BATTLE)
    for name, least, most in (("Patrol", 350, 430), ("Iron Oath", 1400, 1500)):
        panel = (await table.mara.click(challenge, label="Choose army")).response
        await pick(table.mara, panel, "Pick an army", name)
        await table.mara.click(panel, label="Take this")
        assert least < (await table.game()).seats["east"].army.points <= most


async def test_a_bundled_army_is_picked_at_the_size_of_the_game(table):
    challenge = await table.challenge(scenario=BATTLE, house="points=500")
    panel = (await table.tomas.click(challenge, label="Choose army")).response
    await pick(table.tomas, panel, "Pick an army", "Cinder Horde")
    await table.tomas.click(panel, label="Accept with this")
    army = (await table.game()).seats["east"].army
    assert (army.name, army.points <= 500) == ("Cinder Horde", True)


async def test_a_size_out_of_range_is_refused_and_nothing_is_posted(table):
    answer = await table.mara.slash(table.channel, "game new", scenario=BATTLE, house="points=100")
    assert "points is a number from 250 to 3000" in said(answer)
    assert not public(table.channel)
