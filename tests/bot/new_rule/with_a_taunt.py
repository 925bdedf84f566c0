"""What must work once `added/taunt.py` is in the skirmish. `test_one_file` runs these."""

import io

from bot.cli.play import Terminal
from engine.core.dice import ScriptedDice
from engine.core.onlooker import scene_of
from engine.referee import Applied
from tests.bot.harness import APART, HOUR, confirm, labels, pick, said
from tests.engine.playing import new_game, play, position, refusal


async def alive(table, unit):
    return len((await table.state()).units[unit].models)


async def test_it_is_typed_queued_stored_pictured_and_answered_by_buttons(table):
    await table.start(APART)
    await table.order(table.mara, "taunt 11 with 1; taunt 2 12")
    assert "Waiting for Tomás to react to a taunt" in table.last.content.replace(
        f"<@{table.tomas.id}>", "Tomás"
    )
    assert "A taunt can be shrugged off." in table.last.content
    assert "Tomás is taunted" in table.last.attachments[0].description
    assert labels(table.last)[:2] == ["Shrug it off", "Flinch"]
    await table.restart()
    receipt = (await table.tomas.click(table.last, label="Flinch")).response
    assert (await alive(table, 11), await table.waiting()) == (5, "east reaction")
    await table.tomas.click(receipt, label="Always flinch")
    assert (await alive(table, 12), await table.waiting()) == (5, "west orders")


async def test_the_panel_offers_it_and_the_clock_answers_it(table):
    await table.start(APART, clock="1h")
    panel = (await table.mara.click(table.last, label="Give orders")).response
    await pick(table.mara, panel, "Taunt", "Taunt 12")
    await confirm(table.mara, panel)
    assert await table.waiting() == "east reaction"
    await table.wait(HOUR)
    assert "Ranged #12: shrug" in table.text
    assert await table.waiting() == "west orders"


async def test_its_standing_order_is_in_a_quick_game_the_command_and_the_selects(table):
    await table.start(APART, quick=True)
    await table.order(table.mara, "taunt 1 11")
    assert (await alive(table, 11), await table.waiting()) == (6, "west orders")
    shown = await table.tomas.slash(table.here, "standing", taunted="ask")
    assert "When taunted: ask me" in said(shown)
    await table.order(table.mara, "taunt 1 11")
    await pick(table.tomas, shown.response, "When taunted", "Taunted: flinch")
    assert (await alive(table, 11), await table.waiting()) == (5, "west orders")


def test_the_terminal_lists_it_and_the_computer_answers_it(capsys):
    game = position(*APART)
    start = Applied(game.state, game.events, ())
    terminal = Terminal(start, ScriptedDice([]), None, quiet=False, computer={"east": "recruit"})
    terminal.read(io.BytesIO(b"help\ntaunt 1 11\n"), prompt=False)
    shown = capsys.readouterr().out
    assert "  taunt 2 12 " in shown
    assert "> east: shrug" in shown


def test_it_is_refused_where_it_does_not_belong():
    assert refusal(new_game(), "taunt 1 11").startswith("Deploy first")
    battle = play(new_game("cross-the-bridge"), "deploy auto", "deploy auto")
    assert refusal(battle, "taunt 1 11") == "A battle has no “taunt 1 11”."
    asked = play(position(*APART), "taunt 1 11")
    assert refusal(asked, "parry").endswith("Answer “shrug” or “flinch”.")
    assert play(asked, "shrug").events[-1].scene.asks == ""
    assert scene_of(asked.state).asks == "{} is taunted"
