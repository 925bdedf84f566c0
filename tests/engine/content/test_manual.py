"""The manual's examples are files that work as it says."""

import re

import pytest

from engine import setup
from engine.content.importing import import_army, import_scenario
from engine.content.library import allowing, bundled_scenario, choose_army
from engine.core.dice import SeededDice
from engine.core.sides import SIDES
from tests.engine.content.samples import CHECKOUT, refusal


def blocks(page, language):
    text = (CHECKOUT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)\n```", text, re.DOTALL)


ARMIES = blocks("writing-armies.md", "toml")
*SCENARIOS, MISTAKES = blocks("writing-scenarios.md", "toml")


@pytest.mark.parametrize(
    ("text", "scenario"),
    list(zip(ARMIES, ["cross-the-bridge", "skirmish", "skirmish"], strict=True)),
    ids=["battle", "skirmish", "home-made"],
)
def test_an_army_starts_a_game(text, scenario):
    army, warnings = import_army(text.encode())
    allowed = allowing(army, bundled_scenario(scenario))
    started = setup.start(allowed, dict.fromkeys(SIDES, army), SeededDice(1))
    assert (len(started.state.units), warnings) == (2 * len(army.unit), ())


@pytest.mark.parametrize("text", SCENARIOS, ids=lambda text: text.split('"')[1])
def test_a_scenario_starts_a_game(text):
    scenario = import_scenario(text.encode())
    armies = {side: choose_army(None, scenario, side) for side in SIDES}
    assert setup.start(scenario, armies, SeededDice(1)).state.waiting


def test_the_mistakes_are_explained_as_shown():
    assert [refusal(import_scenario, MISTAKES.encode())] == blocks("writing-scenarios.md", "text")
