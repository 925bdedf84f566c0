import pytest

from engine.content.importing import import_army, import_scenario
from engine.content.library import (
    armies_for,
    bundled_army,
    bundled_file,
    bundled_names,
    bundled_scenario,
    choose_army,
)
from engine.content.reports import army_report
from engine.content.toml_files import write_toml
from tests.engine.content.samples import ARMY, SCENARIO, changed, refusal

PIKES = b'format = 1\nname = "Pikes"\nrules = "skirmish"\nunit = [{ type = "pike" }]'


@pytest.mark.parametrize("name", bundled_names("armies"))
def test_a_bundled_army_is_sound_and_reads_back_equal(name):
    army, warnings = import_army(bundled_file("armies", name))
    assert warnings == ()
    assert import_army(write_toml(army).encode()).army == bundled_army(name)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("save = 3", "saev = 3", "unit 1, model 1: Unknown key “saev”. Did you mean “save”?"),
        ("range = 24", "rang = 24", "weapons 1: Unknown key “rang”. Did you mean “range”?"),
        ('"scoring"', '"scorring"', "Did you mean “scoring”?"),
        ('"scoring"', '"Shrouded"', "unit 1, traits 1: There is no trait “shrouded” for a unit."),
        ('"scoring"', '"Shrouded"', "Did you mean “stealth 2”?"),
        ('"scoring"', '"fnp 4"', "Did you mean “feel-no-pain”?"),
        ('"scoring"', '"rending"', "It belongs in the traits of a weapon."),
        ('"scoring"', '"healer 7"', "traits 1: “healer” takes a whole number from 2 to 6, not 7."),
        ('"scoring"', '"rage 0"', "from 1 to 6, not 0."),
        ('"scoring"', '"guns -1"', "not -1."),
        ('"scoring"', '"fleet 2"', "“fleet” takes no number, not 2."),
        ('"scoring"', '"hull"', "“hull”, which is for a tank or a walker."),
        ("move = 6", 'traits = ["stubborn"]', "model 1, traits 1: There is no trait “stubborn”"),
        ("range = 24", 'range = 24, traits = ["rendng"]', "weapons 1, traits 1: There is no"),
        ("range = 24", "range = 24, least_range = 24", "least_range must be less than its range"),
        ('"battle"', '"batle"', "rules: There is no rule set “batle”. Did you mean “battle”?"),
        ("move = 6", "move = nan", "move: This should be a number from 0 to 36, not nan."),
        ("move = 6", "move = inf", "not inf."),
        ("count = 5", "count = -5", "count: This should be a whole number from 1 to 60, not -5."),
        ("count = 5", "count = 0x" + "f" * 5000, "not such a huge number."),
        ("count = 5", "count = " + "9" * 5000, "thousands of digits"),
        ("ws = 4", "ws = 4.5", "whole number"),
        ("ws = 4", "ws = true", "not true."),
        ("ws = 4", "", "Unit 1, Rifle squad, has a model with no ws."),
        ("Rifle squad", "x" * 61, "unit 1, name: It has 61 characters, and the limit is 60."),
        ("Rifle squad", "Rifle\\u001b[2J", "control character U+001B"),
        ("points = 75", "rides = 1", "Unit 1 goes with 1"),
        ("points = 75", "joins = 7", "Unit 1 goes with 7"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named_with_its_place(old, new, fault):
    assert fault in refusal(import_army, changed(ARMY, old, new))


@pytest.mark.parametrize("typed", ["Feel No Pain (4+)", "feel_no_pain4", " FEEL-NO-PAIN  4+ "])
def test_a_trait_is_read_as_players_write_it(typed):
    army = import_army(changed(ARMY, '"scoring"', f'"{typed}"')).army
    assert army.unit[0].traits == ("feel-no-pain 4",)


def test_an_army_that_cannot_attack_is_kept_with_a_warning():
    (warning,) = import_army(changed(ARMY, '["scoring"]', "[]")).warnings
    assert "no scoring unit" in warning


def test_a_squad_type_must_be_known_to_some_scenario():
    assert "Unit 1: There is no squad type “pike”" in refusal(import_army, PIKES)
    scenarios = [import_scenario(SCENARIO.encode())]
    army = import_army(PIKES, scenarios=scenarios).army
    assert army_report(army, scenarios)[1] == "Pikes #1"


def test_the_report_shows_the_army_as_it_will_play():
    lines = army_report(import_army(ARMY.encode()).army)
    assert lines[:2] == [
        "Tomás's Wardens: battle rules, 1 unit, 5 models, 75 points, 89 points by the formula",
        "Rifle squad #1",
    ]
    assert any("WS 4" in line and "Rifle" in line for line in lines)


def test_a_list_of_squads_is_an_army():
    scenario = bundled_scenario("brick-bridge")
    army = choose_army("2x Raiders, 2 tanks and ogre", scenario, "west")
    assert [unit.type for unit in army.unit] == ["raider", "raider", "tank", "tank", "ogre"]
    assert "at most 40 squads" in refusal(lambda s: choose_army(s, scenario, "west"), "99 melee")


def test_any_squad_may_be_in_the_plural():
    army = choose_army("2 melees, 2 tanks", bundled_scenario("skirmish"), "west")
    assert army.name == "2 melee, 2 tank"


@pytest.mark.parametrize("choice", ["ranged 2, melee 2", "1.5 melee"])
def test_a_number_that_counts_no_squad_is_refused(choice):
    message = refusal(lambda s: choose_army(s, bundled_scenario("skirmish"), "west"), choice)
    assert "a number with no squad after it" in message


def test_a_skirmish_of_any_size_takes_a_list_of_squads():
    plain = SCENARIO[: SCENARIO.index("[squad.pike]")]
    scenario = import_scenario(changed(plain, "squads = 2", "", "1 pike, ", ""))
    assert choose_army("3 cavalry", scenario, "west").name == "3 cavalry"


def test_a_sides_default_army_is_offered_first():
    scenario = bundled_scenario("brick-bridge")
    assert next(iter(armies_for(scenario, "east").values())) == choose_army(None, scenario, "east")
