"""The rulings of Cross the Bridge through the cogs: terms, settings, rewinding and cover."""

from msgspec.structs import replace

from engine.content.library import bundled_scenario
from engine.service.preferences import Settings
from tests.bot.harness import said
from tests.engine.battle.forces import LANCE, troopers, unit

AS_BEFORE = {"turns": 7, "first": "west", "parapets": "off"}


async def test_a_challenge_states_the_rulings(table):
    challenge = await table.challenge(scenario="cross-the-bridge")
    assert "turns = 10, first = east, parapets = on" in challenge.content


async def test_a_server_can_keep_the_old_rules_and_still_play_skirmishes(table):
    await table.host.slash(table.channel, "setup", house="turns=7 first=west parapets=off")
    challenge = await table.challenge(scenario="cross-the-bridge")
    assert "turns = 7, first = west, parapets = off" in challenge.content
    assert "parapets" not in (await table.challenge()).content


def test_a_scenarios_own_house_rules_come_before_the_servers():
    bridge, server = bundled_scenario("cross-the-bridge"), Settings(house=AS_BEFORE)
    longer = replace(bridge, house=bridge.house | {"turns": 12})
    assert server.house_for(longer) == {"first": "west", "parapets": "off"}
    assert server.house_for(replace(bridge, table=replace(bridge.table, bridges=()))) == {}


async def test_a_rewind_to_a_turn_goes_to_whoever_played_first_in_it(table):
    await table.host.slash(table.channel, "setup", moderator_role=table.moderators)
    await table.start(house="first=east")
    await table.order(table.mara, "deploy auto")
    await table.order(table.tomas, "deploy auto")
    await table.order(table.tomas, "end")
    await table.order(table.mara, "end")
    await table.ines.slash(table.here, "referee rewind", turn="1")
    assert ((await table.state()).turn, await table.waiting()) == (1, "east orders")


async def test_cover_is_in_the_odds_the_unit_and_the_post(table):
    units = (troopers(1, (20, 18), weapons=[LANCE], traits="scoring"), unit(11, (38, 18)))
    await table.start(units, base="cross-the-bridge")
    assert "in cover" in said(await table.sam.slash(table.here, "odds", unit="1", target="11"))
    assert "in cover" in said(await table.sam.slash(table.here, "unit", unit="11"))
    await table.order(table.mara, "shoot 1 11", dice="3 2 4")
    assert "1 hit, 1 wound, 1 saved by cover" in table.last.content
    assert "in cover" in table.last.attachments[0].description
