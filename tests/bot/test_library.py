from pathlib import Path

import pytest
from msgspec.structs import replace

from bot.cogs import library as cog
from bot.demo.autoplay import play_out
from engine.content.library import bundled_army, bundled_scenario, read_army, read_scenario
from engine.content.scenario_file import scenario_toml
from engine.service import library
from tests.bot.harness import pick, said

ROSTERS = Path(__file__).parents[3] / "shared" / "rosters"


def army(name="Riders", squad="cavalry"):
    units = f'[[unit]]\ntype = "{squad}"\n' * 4
    return ("army.toml", f'format = 1\nname = "{name}"\nrules = "skirmish"\n{units}'.encode())


async def test_an_imported_army_is_listed_shown_offered_and_played(table):
    assert "Kept as `riders`" in said(
        await table.mara.slash(table.channel, "army import", file=army())
    )
    assert "Riders" in said(await table.sam.slash(table.channel, "army list"))
    assert "Cavalry" in said(await table.sam.slash(table.channel, "army show", name="RIDERS"))
    offered = await table.sam.autocomplete(
        table.channel, "game new", "army", "", scenario="skirmish"
    )
    assert [choice["value"] for choice in offered] == ["one-of-each", "two-of-each", "riders"]

    await table.start(army="riders")
    await table.mara.slash(table.channel, "army import", file=army(squad="tank"))
    asked = await table.mara.slash(table.channel, "army delete", name="riders")
    await table.mara.click(asked.response, label="Delete")

    assert {unit.name for unit in (await table.state()).living("west")} == {"Cavalry"}
    assert "no army “riders”" in said(
        await table.sam.slash(table.channel, "army show", name="riders")
    )


async def test_an_army_belongs_to_its_importer_and_its_server(table):
    await table.mara.slash(table.channel, "army import", file=army())
    assert "is taken" in said(await table.sam.slash(table.channel, "army import", file=army()))
    assert "Only whoever" in said(
        await table.sam.slash(table.channel, "army delete", name="riders")
    )
    bundled = await table.mara.slash(table.channel, "army import", file=army("One of each"))
    assert "is taken" in said(bundled)

    elsewhere = table.env.create_guild("Elsewhere")
    channel, visitor = (
        elsewhere.create_text_channel("general"),
        elsewhere.add_member(table.mara.user),
    )
    await table.env.settle()
    assert "Riders" not in said(await visitor.slash(channel, "army list"))
    for command in ("army show", "army export", "army delete"):
        assert "no army “riders”" in said(await visitor.slash(channel, command, name="riders"))
    asked = (await table.host.slash(table.channel, "army delete", name="riders")).response
    await table.host.click(asked, label="Delete")
    assert "is deleted" in asked.content


async def test_an_export_reads_back_the_same(table):
    for shelf, name, read, bundled in [
        ("army", "iron-oath", read_army, bundled_army),
        ("scenario", "brick-bridge", read_scenario, bundled_scenario),
    ]:
        exported = await table.sam.slash(table.channel, f"{shelf} export", name=name)
        assert read(table.download(exported.response)) == bundled(name)


async def test_a_scenario_is_shown_with_its_table_and_its_own_squads_can_be_picked(table):
    shown = await table.sam.slash(table.channel, "scenario show", name="brick-bridge")
    assert shown.response.attachments
    challenge = await table.challenge(scenario="brick-bridge")
    picker = (await table.tomas.click(challenge, label="Choose squads")).response
    own = next(iter(bundled_scenario("brick-bridge").squad_types))
    await pick(table.tomas, picker, "Pick squads", own.capitalize())
    assert own in picker.content.lower().partition("you bring")[2]


async def test_a_scenario_with_no_default_armies_starts_with_bundled_ones_that_fit(table):
    file = (
        "s.toml",
        scenario_toml(replace(bundled_scenario("skirmish"), name="Bare", armies={})).encode(),
    )
    await table.mara.slash(table.channel, "scenario import", file=file)
    await table.start(scenario="bare")
    assert len((await table.state()).units) == 8


async def test_files_that_cannot_be_used_are_refused_with_the_cause(table, monkeypatch, tmp_path):
    (secret := tmp_path / "secret.toml").write_text(
        'format = 1\nname = "Hush"\nextends = "skirmish"'
    )
    reaching = ("s.toml", f'format = 1\nname = "X"\nextends = "{secret}"'.encode())
    assert "⚠️" in said(await table.mara.slash(table.channel, "scenario import", file=reaching))
    assert "no scenario" in said(
        await table.mara.slash(table.channel, "game new", scenario=str(secret))
    )
    assert "cavalry" in said(
        await table.mara.slash(table.channel, "army import", file=army(squad="cavlry"))
    )
    monkeypatch.setattr(library, "FILES_OF_A_MEMBER", 0)
    assert "at most 0" in said(await table.mara.slash(table.channel, "army import", file=army()))
    monkeypatch.setattr(cog, "LARGEST_UPLOAD", 10)
    assert "which is the most" in said(
        await table.mara.slash(table.channel, "army import", file=army())
    )


async def test_a_name_in_a_file_stays_text(table):
    name = "@everyone **x** <@1>"
    answers = [
        await table.mara.slash(table.channel, "army import", file=army(name)),
        await table.mara.slash(table.channel, "army list"),
    ]
    challenge = await table.challenge(army=name)
    for text in (*map(said, answers), challenge.content):
        assert "\\*\\*x\\*\\*" in text
        assert "@everyone" not in text
        assert "<@1>" not in text


@pytest.mark.skipif(not ROSTERS.is_dir(), reason="the real rosters are not part of the project")
async def test_two_real_rosters_are_uploaded_and_fight_to_the_end(table):
    for member, name, points in [(table.mara, "West", 1500), (table.tomas, "East", 1485)]:
        (roster,) = ROSTERS.glob(f"hh*-{points}.ros")
        file = (roster.name, roster.read_bytes())
        kept = await member.slash(table.channel, "army import", file=file, name=name)
        assert f"{points:,} points" in said(kept)
        assert "has every profile" in kept.response.content  # it is all one message
    challenge = await table.challenge(scenario="cross-the-bridge", army="west", quick=True)
    picker = (await table.tomas.click(challenge, label="Choose army")).response
    await pick(table.tomas, picker, "Pick an army", "East")
    await table.tomas.click(picker, label="Accept with this")

    game = await play_out(table, await table.thread(), lambda _: None)

    assert game.winner in ("west", "east")
    sizes = [
        sum(u.size for u in game.state.units.values() if u.side == s) for s in ("west", "east")
    ]
    assert sizes == [32, 47]
