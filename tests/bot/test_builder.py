import io

import pytest
from msgspec.structs import replace
from PIL import Image

from engine.content.library import bundled_army, read_army
from engine.content.toml_files import write_toml
from engine.core.army import UnitEntry
from engine.service import drafts, erasing, library
from engine.store.transaction import Caller, Denied
from tests.bot.building import AtThePanel
from tests.bot.harness import labels, said
from tests.bot.hosting import contents
from tests.bot.tapping import play_by_taps
from tests.engine.content.test_builder import WATCH


async def kept(table, name):
    return await table.bot.database.read(library.army, table.guild.id, name)


async def drafted(table):
    caller = Caller("", table.guild.id, table.mara.id, "")
    return await table.bot.database.read(drafts.drafts_of, caller)


async def bring(table, army, member=None, **options):
    file = ("army.toml", write_toml(army).encode())
    answer = await (member or table.mara).slash(table.channel, "army import", file=file, **options)
    assert "✓" in said(answer)


async def editing(table, army=WATCH):
    await bring(table, army)
    return await AtThePanel.by(table, "army edit", name=army.name)


async def play_out(table):
    table.games += 1
    table.here = await table.thread(table.games)
    await play_by_taps(table)
    assert "Rematch" in labels(table.last)
    return await table.state()


def commands_used(table):
    return [
        each.command_name for each in table.env.backend.interactions.values() if each.command_name
    ]


async def test_a_skirmish_army_is_built_by_taps_and_played_to_a_result(table):
    await table.host.slash(table.channel, "setup", vote="off", house="turns=2")
    mara = await AtThePanel.by(table, "army new")
    await mara.tap("New skirmish army", "Add a squad")
    for squad in ("Ranged", "Cavalry", "Tank"):
        await mara.pick("Add a squad", squad)
    assert "3 of 4 squads for Skirmish" in mara.text
    assert "takes 4 squads a side: add 1" in mara.text
    await mara.tap("Back", "Try it")
    assert "No game takes it yet" in mara.text

    await mara.fill("New squad type", name="Slingers", use="Use 6, Range 9", figure=["ranged"])
    assert 'Use 6 · Range 9"' in mara.text
    await mara.fill("Rename", name="Hill folk")
    await mara.tap("Back")
    await mara.fill("Rename", name="The Levy")
    assert "⚠️" not in mara.text
    await mara.tap("Try it")

    state = await play_out(table)
    assert state.result
    assert [state.units[n].name for n in range(1, 5)] == ["Ranged", "Cavalry", "Tank", "Hill folk"]
    assert (state.units[4].squad.range, state.scenario.house["homemade"]) == (9, "on")
    assert len(commands_used(table)) == 2

    await mara.tap("Save")
    refused = await table.mara.slash(table.channel, "game new", army="the-levy")
    assert "homemade=on" in said(refused).replace("\\", "")
    assert "homemade" in (await table.challenge(army="the-levy", house="homemade=on")).content


async def test_a_battle_army_is_built_by_taps_and_played_to_a_result(table):
    await table.host.slash(table.channel, "setup", house="turns=1")
    await bring(table, WATCH)
    mara = await AtThePanel.by(table, "army new")
    await mara.tap("New battle army", "Add a unit")
    await mara.pick("From Iron Oath", "Marshal")
    await mara.pick("From Iron Oath", "Mule")
    await mara.tap("More (1/2)")
    await mara.pick("From Watch", "Wardens")
    await mara.tap("Back")
    await mara.pick("Change a unit", "1 · Marshal")
    await mara.pick("Who it starts with", "Joins Wardens")
    await mara.tap("Back")
    await mara.pick("Change a unit", "3 · Wardens")
    await mara.pick("Who it starts with", "Rides in Mule")
    await mara.tap("Special rules")
    await mara.pick("Special rules", "Scoring", "Stubborn")
    await mara.tap("Back")
    await mara.pick("Change a model", "9 × Wardens")
    await mara.fill("Edit profile", count="40")
    assert "models, not 41" in mara.text
    await mara.tap("Save")
    assert "Saved" not in mara.text
    await mara.fill("Edit profile", count="6", ws="BS 5")
    await mara.tap("One fewer", "Split one off", "Add a weapon")
    await mara.pick("Melee", "Arc sword")
    await mara.tap("Save")
    assert "⚠️" not in mara.text
    army = await kept(table, "new battle army")
    assert f"{army.points} of 500 points" in mara.text
    await mara.tap("Try it")

    state = await play_out(table)
    assert state.result
    assert (await table.game()).seats["west"].army == army
    assert [(entry.joins, entry.rides) for entry in army.unit] == [
        (3, None),
        (None, None),
        (None, 2),
    ]
    wardens = army.unit[2]
    assert [(m.count, m.bs, len(m.weapons)) for m in wardens.model] == [(4, 5, 1), (1, 5, 2)]
    assert wardens.traits == ("scoring", "stubborn")
    assert len(commands_used(table)) == 3


async def test_swapping_a_weapon_in_a_bundled_army_takes_at_most_eight_taps(table):
    mara, bundled = (
        await AtThePanel.by(table, "army edit", name="iron-oath"),
        bundled_army("iron-oath"),
    )
    pictures = [table.download(mara.panel)]
    await mara.pick("Change a unit", "2 ·")
    await mara.pick("Swap a weapon", bundled.unit[1].model[0].weapons[0].name)
    offer = mara.options("Heavy guns")[0]
    await mara.pick("Heavy guns", offer.label)
    pictures.append(table.download(mara.panel))
    await mara.tap("Save")

    assert 1 + mara.taps <= 8  # with the one that sends the command
    army = await kept(table, "iron-oath-2")
    weapon = army.unit[1].model[0].weapons[0]
    assert offer.label == f"{weapon.name} · {army.points - bundled.points:+} points"
    assert army.unit[2:] == bundled.unit[2:]
    assert pictures[0] != pictures[1]
    assert Image.open(io.BytesIO(pictures[1])).width == 1200
    assert bundled.unit[1].name in mara.panel.attachments[0].description


async def test_a_draft_survives_a_restart_and_can_be_found_exported_undone_and_discarded(table):
    mara = await editing(table)
    await mara.pick("Change a unit", "1 ·")
    await table.restart()
    await mara.tap("Remove")
    assert "not saved" in mara.text
    assert await kept(table, "watch") == WATCH

    again = await AtThePanel.by(table, "army edit")
    await again.pick("Go on with a draft", "Watch")
    exported = read_army(table.download((await again.tap("Export")).response))
    assert [entry.name for entry in exported.unit] == ["Wardens", "Cart"]
    await again.tap("Undo")
    assert [draft.army for draft in await drafted(table)] == [WATCH]
    await again.tap("Discard", "Back", "Discard", "Discard it")
    assert await drafted(table) == []
    await mara.tap("Add a unit")
    assert "no such draft" in mara.text


async def test_a_tap_on_an_older_panel_changes_nothing_and_gives_back_what_was_typed(table):
    old = await editing(table)
    await old.pick("Change a unit", "2 ·")
    box = await old.tap("Rename")
    new = await AtThePanel.by(table, "army edit", name="watch")
    await new.pick("Change a unit", "1 ·")
    await new.tap("Remove")
    (before,) = await drafted(table)

    await table.mara.submit_modal(box, {"blank name": "Old guard"})
    assert "The draft had changed" in old.text
    assert "Old guard" in old.text
    assert await drafted(table) == [before]
    await old.pick("Change a unit", "1 · Wardens")


async def test_a_draft_is_its_owners_alone_and_goes_when_they_are_erased(table):
    await editing(table)
    (draft,) = await drafted(table)
    for server, member in ((table.guild.id, table.sam.id), (1, table.mara.id)):
        with pytest.raises(Denied, match="no such draft"):
            await table.bot.database.read(drafts.draft, Caller("1", server, member, ""), draft.id)
        with pytest.raises(Denied, match="no such draft"):
            await table.bot.database.write(drafts.discard, Caller("1", server, member, ""), draft)
    sam = await AtThePanel.by(table, "army edit", table.sam, name="watch")
    await sam.fill("Rename", name="Watch")
    await sam.tap("Save")
    assert "Saved as `watch-2`" in sam.text
    assert await kept(table, "watch") == WATCH

    assert (await table.bot.database.write(erasing.erase, table.mara.id)).drafts == 1
    assert str(table.mara.id) not in await table.bot.database.read(contents.text)


async def test_saving_replaces_only_the_army_that_was_opened(table):
    mara = await editing(table)
    await mara.fill("Rename", name="Night watch")
    await mara.tap("Save", "Save")
    items = await table.bot.database.read(library.items, table.guild.id, "army")
    assert [item.key for item in items if item.owner] == ["night-watch"]

    imported = replace(WATCH, name="Night watch", about="From a file")
    await bring(table, imported, replace=True)
    await mara.tap("Save")
    assert "which is kept too" in mara.text
    assert await kept(table, "night watch") == imported
    assert (await kept(table, "night watch 2")).about == ""


async def test_drafts_have_a_limit_which_never_costs_unsaved_work(table, monkeypatch):
    monkeypatch.setattr(drafts, "DRAFTS_OF_A_MEMBER", 2)
    for name in ("First", None, None, "Second"):
        mara = await AtThePanel.by(table, "army new", copy="one-of-each")
        if name:
            await mara.fill("Rename", name=name)
    full = await AtThePanel.by(table, "army new", copy="one-of-each")
    assert "You have 2 unsaved drafts, which is the most" in full.text
    assert [each.label for each in full.options("Go on")] == ["Second", "First"]
    await mara.tap("Save")
    await full.tap("New battle army")
    assert [each.army.name for each in await drafted(table)] == ["New battle army", "First"]


async def test_bad_values_are_refused_on_the_panel_and_names_stay_text(table):
    mara = await editing(table)
    await mara.fill("Rename", name="???", about="Kept")
    assert "It needs a letter or a digit" in mara.text
    await mara.fill("Rename", name="@everyone **a** {west} <#1>")
    assert "**@\u200beveryone \\*\\*a\\*\\* (west) \\<#1>**" in mara.text
    await mara.pick("Change a unit", "2 ·")
    await mara.pick("Change a model", "9 ×")
    await mara.fill("Edit profile", name="[a](http://b.c)", ws="WS 11, T 5")
    assert "WS: This should be a whole number from 0 to 10, not “11”." in mara.text
    assert "](http://" not in mara.text
    (draft,) = await drafted(table)
    model = draft.army.unit[1].model[0]
    assert (draft.army.about, model.name, model.ws, model.t) == ("Kept", "[a](http://b.c)", 4, 5)


async def test_an_army_too_long_for_a_select_is_paged_and_fits_one_message(table):
    mob = UnitEntry(name="*" * 60, points=1, model=WATCH.unit[0].model * 2)
    mara = await editing(table, replace(WATCH, about="_" * 500, unit=(mob,) * 102))
    assert "at most 40 units" in mara.text
    await mara.tap("Change a unit", "More (1/2)")
    await mara.pick("Change a unit", "102 ·")
    assert "by the formula" in mara.text
    await mara.tap("Copy")
    assert "Remove one first" in mara.text
    await mara.tap("Back", "Price by formula")
    assert "Price by formula" not in mara.buttons


async def test_autocomplete_offers_a_members_own_drafts_first(table):
    mara = await AtThePanel.by(table, "army new", copy="one-of-each")
    await mara.fill("Rename", name="Secret plan")
    offered = await table.mara.autocomplete(table.channel, "army edit", "name", "")
    assert offered[0] == {"name": "Secret plan · not saved", "value": "secret-plan"}
    assert not await table.sam.autocomplete(table.channel, "army edit", "name", "secret")
    again = await AtThePanel.by(table, "army edit", name="secret-plan")
    assert "**Secret plan**" in again.text
    assert (
        "no army “secret-plan”"
        in (await AtThePanel.by(table, "army edit", table.sam, name="secret-plan")).text
    )


async def test_the_challenger_picks_squads_by_taps_from_the_answer_to_the_challenge(table):
    answer = await AtThePanel.by(table, "game new", opponent=table.tomas)
    mara = AtThePanel(table.mara, (await answer.tap("Choose squads")).response)
    await mara.pick("Pick squads", "Tank")
    for _ in range(3):
        await mara.pick("Add a squad", "Cavalry")
    await mara.tap("Take this")
    await table.tomas.click(table.notice, label="Accept")
    assert [unit.name for unit in (await table.game()).state.living("west")] == [
        "Tank",
        *["Cavalry"] * 3,
    ]
