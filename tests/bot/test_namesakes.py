"""Two players, or two armies, of one name."""

import pytest

from engine.content.library import bundled_scenario
from engine.content.scenario_file import scenario_toml
from engine.formats.records import read_record
from engine.service import erasing
from engine.store import outbox
from render.words import Names
from tests.bot.harness import APART, said
from tests.bot.test_hidden_games import play_out
from tests.bot.test_library import army
from tests.render.scenes import named, scene


def seat(table, west, east):
    table.mara, table.tomas = table.join(west), table.join(east)


async def test_two_alexes_are_told_apart_wherever_they_are_named(table):
    seat(table, "Alex", "Alex")
    await table.start(APART)
    assert "Alex (west) v Alex (east)" in table.here.name
    assert "Alex (west) v Alex (east)" in said(await table.mara.slash(table.here, "game list"))
    assert "Alex (west)'s turn" in table.last.attachments[0].description
    assert "is for Alex (west)" in said(await table.tomas.click(table.last, label="End turn"))
    await table.order(table.mara, "resign")
    assert "Alex (east) wins" in table.last.content
    assert "Alex (west) resigned" in table.last.content
    assert "Alex (east) won" in table.notice.content
    record = await table.mara.slash(table.here, "game record")
    assert read_record(table.download(record.response)).west == "Alex (west)"

    await table.mara.click(table.last, label="Rematch")
    assert (await table.game(2)).names == ("Alex (west)", "Alex (east)")


@pytest.mark.parametrize("other", ["alex", "Al\u200bex", "\u0410lex", "AIex", "\U0001d400lex"])
async def test_names_that_only_look_the_same_are_told_apart(table, other):
    seat(table, "Alex", other)
    await table.challenge()
    assert (await table.game()).names == ("Alex (west)", f"{other} (east)")


@pytest.mark.parametrize("names", [("Alex🐉", "Alex🔥"), ("W" * 30 + "1", "W" * 30 + "2")])
def test_a_picture_tells_apart_names_that_it_cannot_draw_whole(names):
    words = named(scene(), "text", Names(*names))
    assert any(each.startswith("West: ") for each in words)
    assert any(each.startswith("East: ") for each in words)


async def test_the_ladder_says_which_alex_is_which(table):
    seat(table, "Alex", "Alex")
    await play_out(table)
    _, winner, loser = said(await table.sam.slash(table.channel, "ladder")).splitlines()
    assert f"Alex (1, <@{table.mara.id}>)" in winner
    assert f"Alex (2, <@{table.tomas.id}>)" in loser


@pytest.mark.parametrize(
    ("side", "names"), [("west", ("Mara", "Tomás")), ("east", ("Mara (west)", "Mara (east)"))]
)
async def test_a_newcomer_is_told_from_either_player(table, side, names):
    await table.host.slash(table.channel, "setup", moderator_role=table.moderators)
    await table.start(APART)
    await table.ines.slash(table.here, "referee replace", side=side, player=table.join("Mara"))
    assert "with another Mara" in table.last.content
    assert (await table.game()).names == names


async def test_erasing_one_alex_leaves_the_other_named_in_a_waiting_post(table):
    seat(table, "Alex", "Alex")
    await table.start(APART)
    table.env.inject_error("POST", "/channels/*/messages", status=503, times=99)
    await table.order(table.mara, "move 1 east")
    await table.bot.database.write(erasing.erase, table.mara.id)
    table.clock.now += 60
    waiting = await table.bot.database.write(outbox.take_next, outbox.thread_lane(1))
    assert waiting.post.names == ("Somebody", "Alex (east)")


async def bring(table, file, shelf="army", **options):
    return said(await table.mara.slash(table.channel, f"{shelf} import", file=file, **options))


async def shown(table, name):
    return said(await table.mara.slash(table.channel, "army show", name=name))


@pytest.mark.parametrize(
    ("first", "second", "key"),
    [
        ("New Roster", "New Roster", "new-roster-2"),
        ("New Roster", "NEW roster!", "new-roster-2"),
        ("a" * 50 + " one", "a" * 50 + " two", "a" * 40 + "-2"),
    ],
)
async def test_two_armies_of_one_name_are_both_kept(table, first, second, key):
    await bring(table, army(first, "cavalry"))
    assert f"Kept as `{key}`," in await bring(table, army(second, "ranged"))
    assert "Cavalry" in await shown(table, first)
    assert "Ranged" in await shown(table, key)
    assert f"`{key}` already" in await bring(table, army(second, "ranged"))


async def test_an_army_is_replaced_only_when_its_owner_says_so(table):
    await bring(table, army("Riders", "cavalry"))
    assert "`riders` already" in await bring(table, army("Riders", "cavalry"))
    assert "Replaced `riders`" in await bring(table, army("Riders", "ranged"), replace=True)
    assert "Ranged" in await shown(table, "riders")
    theirs = await table.sam.slash(table.channel, "army import", file=army(), replace=True)
    assert "is taken" in said(theirs)


async def test_two_scenarios_of_one_name_are_both_kept(table):
    for base in ("skirmish", "cross-the-bridge"):
        file = ("s.toml", scenario_toml(bundled_scenario(base)).encode())
        await bring(table, file, "scenario", name="Ours")
    listed = said(await table.mara.slash(table.channel, "scenario list"))
    assert "`ours` **Ours** · skirmish" in listed
    assert "`ours-2` **Ours 2** · battle" in listed
