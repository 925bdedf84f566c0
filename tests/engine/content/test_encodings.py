"""Every encoding that the manual promises reads right, and an old code page is reported."""

import pytest

from engine.content.importing import import_army, import_scenario
from engine.content.text import READ_AS_WINDOWS_1252
from tests.engine.content.rosters import full_roster, zipped
from tests.engine.content.samples import ARMY, SCENARIO, refusal

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le"]
# In so short a file, a guess by what looks like prose gets most of these wrong.
WESTERN = ["ÈÈ", "ÉÊ", "ó™", "€Ü", "É", "ÀÉÎÕÜàéîõü", "½ × ©®™ §§", "L’Œuvre"]
OTHERS = ["Стража", "近衛兵", "⚔a", "─" * 40, "🔥🔥"]


def army_named(name):
    return f'format = 1\nname = "{name}"\nrules = "skirmish"\nunit = [{{ type = "melee" }}]\n'


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize("ending", ["", "\n"])
def test_unicode_keeps_any_name_and_needs_no_warning(encoding, ending):
    for name in WESTERN + OTHERS:
        army, warnings = import_army((army_named(name) + ending).encode(encoding))
        assert (army.name, warnings) == (name, ())


@pytest.mark.parametrize("ending", ["", "\n"])
def test_windows_1252_keeps_its_names_and_is_reported(ending):
    for name in WESTERN:
        army, warnings = import_army((army_named(name) + ending).encode("cp1252"))
        assert (army.name, warnings) == (name, (READ_AS_WINDOWS_1252,))


@pytest.mark.parametrize("text", [ARMY, full_roster().decode(), full_roster("json").decode()])
def test_an_army_or_a_roster_in_windows_1252_is_the_same_army(text):
    army, warnings = import_army(text.encode())
    assert import_army(text.encode("cp1252")) == (army, (READ_AS_WINDOWS_1252, *warnings))


def test_a_scenario_in_windows_1252_is_the_same_scenario():
    assert import_scenario(SCENARIO.encode("cp1252")) == import_scenario(SCENARIO.encode())


def test_a_zipped_roster_is_reported_too():
    data = zipped(full_roster().decode().encode("cp1252"))
    assert READ_AS_WINDOWS_1252 in import_army(data).warnings


def test_another_code_page_is_not_misread_in_silence():
    assert import_army(army_named("Стража").encode("cp1251")).warnings == (READ_AS_WINDOWS_1252,)


@pytest.mark.parametrize(
    "data",
    [
        army_named("ガード").encode("shift-jis"),
        army_named("ガード").encode("shift-jis") + b"\n",
        army_named("Guard").encode("utf-16")[:-1],
    ],
)
def test_what_cannot_be_read_is_refused_with_the_remedy(data):
    assert "saved as UTF-8" in refusal(import_army, data)
