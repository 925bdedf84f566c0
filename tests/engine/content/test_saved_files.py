"""Files as people save and type them."""

import pytest

from engine.content.importing import import_army, import_scenario
from engine.content.library import read_scenario
from tests.engine.content.rosters import full_roster
from tests.engine.content.samples import ARMY, SCENARIO, changed, refusal

SAVED = {
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "Windows line ends": lambda text: text.replace("\n", "\r\n").encode(),
    "old Mac line ends": lambda text: text.replace("\n", "\r").encode(),
    "blank lines first": lambda text: f"\n \n{text}".encode(),
    "in a chat's code block": lambda text: f"```text\n{text}\n```\n".encode(),
    "accents apart": lambda text: text.replace("á", "a\u0301").encode(),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(
    ("read", "text"),
    [
        (import_army, ARMY),
        (import_scenario, SCENARIO),
        (import_army, full_roster().decode()),
        (import_army, full_roster("json").decode()),
    ],
    ids=["army", "scenario", "XML", "JSON"],
)
def test_however_it_was_saved(read, text, saved):
    assert read(SAVED[saved](text)) == read(text.encode())


@pytest.mark.parametrize(
    "change",
    [
        ("save = 3", 'save = "3+"'),
        ("save = 3", "save = 3+  # good armour"),
        ("move = 6", 'move = 6"'),
        ("move = 6", "move = 6”"),
        ("move = 6", "move = '6\"'"),
        ("move = 6", 'move = "6""'),
        ("move = 6", 'move = "6 in"'),
        ("range = 24", 'range = 24"'),
        ("count = 5", "count = 5.0"),
        ("ws = 4", "WS\u00a0= 4"),
        ("[[unit]]", "[[Unit]]", "[[unit.model]]", "[[Unit.Model]]"),
        ('"battle"', '" Battle "'),
        ('"battle"', "“battle”"),
        ('"rapid"', '"RAPID"'),
        ('["scoring"]', '"Scoring"'),
        ("format = 1", 'Format = "1"'),
        ("ld = 8", 'ld = 8\ninvulnerable = "-"'),
    ],
)
def test_however_it_was_typed(change):
    assert import_army(changed(ARMY, *change)) == import_army(ARMY.encode())


def test_mending_a_slip_leaves_strings_alone():
    data = changed(ARMY, "save = 3", "save = 3+", "Rifle squad", "The “3+”, True 6in, ")
    assert import_army(data).army.unit[0].name == "The “3+”, True 6in,"


def test_a_base_may_be_named_in_wide_letters():
    assert read_scenario('format = 1\nextends = "ｓｋｉｒｍｉｓｈ"'.encode()).name == "Skirmish"


def test_a_scenario_may_be_shouted():
    shouted = SCENARIO.upper().replace("THE FORD", "The Ford").replace("PIKES", "Pikes")
    assert import_scenario(shouted.encode()) == import_scenario(SCENARIO.encode())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
        (b"\0\0\0\x18ftypmp42", "not a text file"),
        (changed(ARMY, "format = 1", ""), "format = 1"),
        (changed(ARMY, "format = 1", "format = 2"), "format = 1"),
        (changed(ARMY, "move = 6", "move = 6,5"), "line 21: This is not valid TOML"),
        (changed(ARMY, "move = 6", 'move = "1,500"'), "unit 1, model 1, move"),
        (changed(ARMY, "bs = 4", "bs = 3+"), "bs: This cannot be “3+”. Write the skill"),
        (changed(ARMY, "s = 4, ap", 's = "+1", ap'), "Write the whole Strength"),
        (changed(ARMY, '"battle"', "battle"), "Words need quotes"),
        (changed(ARMY, "ws = 4", "ws = 4\nWS = 5"), "“ws” is spelled in two ways"),
        (SCENARIO.encode(), "a scenario and not an army"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_ambiguous_is_refused_with_its_cause(data, cause):
    assert cause in refusal(import_army, data)


def test_an_army_or_a_roster_is_not_taken_for_a_scenario():
    assert "If it is an army" in refusal(import_scenario, ARMY.encode())
    assert "as a roster is" in refusal(import_scenario, full_roster())
