"""Sealed, arranged and friendly games, and finding games once they are over."""

from discord import app_commands
from msgspec.structs import replace

from engine.content.library import bundled_army, bundled_scenario
from engine.content.resizing import resized
from engine.content.scenario_file import scenario_toml
from engine.content.toml_files import write_toml
from tests.bot.harness import APART, controls, labels, pick, public, said


async def play_out(table, **options):
    """Mara moves a unit, and Tomás resigns."""
    await table.start(**options)
    for member, text in (
        ("mara", "deploy auto"),
        ("tomas", "deploy auto"),
        ("mara", "move 1 north"),
    ):
        await table.order(getattr(table, member), text)
    await table.order(table.tomas, "resign")


async def test_a_sealed_challenge_gives_nothing_away_until_it_is_accepted(table):
    async def seen():
        panel = (await table.tomas.click(table.notice, label="Choose squads")).response
        shown = (table.notice, panel)
        return [(post.content, [each.custom_id for each in controls(post)]) for post in shown]

    await table.challenge(sealed=True)
    before = await seen()
    panel = (await table.mara.click(table.notice, label="Choose squads")).response
    for _ in range(4):
        await pick(table.mara, panel, ("Pick squads", "Add a squad"), "Cavalry")
    await table.mara.click(panel, label="Take this")
    assert await seen() == before
    assert "sealed army" in table.notice.content
    await table.tomas.click(table.notice, label="Accept")
    assert "Cavalry, cavalry" in table.notice.content


async def test_a_sealed_army_does_not_show_its_size(table):
    small = replace(resized(bundled_army("iron-oath"), 500), name="Patrol")
    await table.mara.slash(
        table.channel, "army import", file=("a.toml", write_toml(small).encode())
    )
    shown = []
    for army in ("patrol", "iron-oath"):
        post = await table.challenge(scenario="cross-the-bridge", army=army, sealed=True)
        panel = (await table.tomas.click(post, label="Choose army")).response
        shown.append((post.content.splitlines()[:-2], panel.content, labels(panel)))
    assert shown[0] == shown[1]
    assert "Their army in full" not in labels(panel)


async def test_an_arranged_game_begins_when_both_have_accepted(table):
    async def arrange(by=table.host, east=table.tomas):
        return said(await by.slash(table.channel, "game arrange", west=table.mara, east=east))

    assert "for moderators" in await arrange(table.sam)
    assert "both sides" in await arrange(east=table.mara)
    await arrange()
    (post,) = public(table.channel)
    assert table.pinged(post) == {table.mara.id, table.tomas.id}
    assert "for Mara and Tomás" in said(await table.sam.click(post, label="Accept"))
    await table.tomas.click(post, label="Accept")
    assert "You have accepted" in said(await table.tomas.click(post, label="Accept"))
    assert "Tomás (has accepted), with a sealed army" in public(table.channel)[0].content
    assert (await table.game()).status == "open"
    panel = (await table.mara.click(post, label="Choose squads")).response
    for _ in range(4):
        await pick(table.mara, panel, ("Pick squads", "Add a squad"), "Melee")
    await table.mara.click(panel, label="Accept with this")
    assert "Melee, melee" in public(table.channel)[0].content
    assert "Deploy for me" in labels(public(await table.thread())[-1])

    await arrange()
    assert "for moderators" in said(await table.sam.slash(table.channel, "game withdraw", game=2))
    assert "withdrawn" in said(await table.host.slash(table.channel, "game withdraw", game=2))


async def test_a_friendly_is_in_the_record_and_not_on_the_ladder(table):
    await play_out(table, rated=False)
    assert "unrated" in table.notice.content
    assert "Nobody has finished" in said(await table.sam.slash(table.channel, "ladder"))
    await play_out(table)
    lines = said(await table.sam.slash(table.channel, "player", member=table.tomas)).splitlines()
    assert lines[0] == "**Tomás** has won 0, drawn 0 and lost 2."
    assert lines[1].endswith("place 2 of 2 · 0–0–1 in rated games")
    assert [line[:5] for line in lines[2:]] == ["**2**", "**1**"]
    assert "No rating yet" in said(await table.sam.slash(table.channel, "player"))


async def test_a_servers_own_scenario_is_rated_only_if_a_moderator_imported_it(table):
    file = ("own.toml", scenario_toml(bundled_scenario("skirmish")).encode())
    await table.mara.slash(table.channel, "scenario import", file=file, name="Hers")
    await table.host.slash(table.channel, "scenario import", file=file, name="Theirs")
    asked = await table.mara.slash(table.channel, "game new", scenario="hers", rated=True)
    assert "No moderator imported Hers" in said(asked)
    await play_out(table, scenario="hers")
    assert "Nobody has finished" in said(await table.sam.slash(table.channel, "ladder"))
    await play_out(table, scenario="theirs")
    assert "1–0–0" in said(await table.sam.slash(table.channel, "ladder"))


async def test_finished_games_are_listed_and_every_game_option_suggests_games(table):
    async def suggested(command, typed=""):
        choices = await table.mara.autocomplete(table.channel, command, "game", typed)
        return [each["value"] for each in choices]

    await table.start(APART)
    await table.order(table.tomas, "resign")
    await table.start()
    await table.challenge()
    listed = said(await table.mara.slash(table.channel, "game list", finished=True))
    assert (listed.count("\n"), "Mara won <t:" in listed) == (0, True)
    assert "no finished" in said(await table.sam.slash(table.channel, "game list", finished=True))
    assert listed == said(
        await table.sam.slash(table.channel, "game list", finished=True, all=True)
    )
    assert [await suggested("game replay"), await suggested("game record", "1")] == [[2, 1], [1]]
    assert [await suggested("game withdraw"), await suggested("referee end")] == [[3], [2]]
    commands = [c for c in table.bot.tree.walk_commands() if isinstance(c, app_commands.Command)]
    options = {c.qualified_name: c.get_parameter("game") for c in commands}
    assert not [name for name, option in options.items() if option and not option.autocomplete]


async def test_finished_games_come_a_page_at_a_time(table, monkeypatch):
    monkeypatch.setattr("bot.messages.listings.ROWS_SHOWN", 1)
    for _ in range(2):
        await table.start(APART)
        await table.order(table.tomas, "resign")
    pages = [said(await table.mara.slash(table.channel, "game list", page=n)) for n in (1, 2, 3)]
    assert [page[:5] for page in pages] == ["**2**", "**1**", "**1**"]
    assert "Page 2 of 2" in pages[2]
