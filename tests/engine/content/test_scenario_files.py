import pytest

from engine.content.importing import import_scenario
from engine.content.library import (
    bundled_file,
    bundled_names,
    bundled_scenario,
    choose_army,
    read_scenario,
)
from engine.content.reports import scenario_map, scenario_report, scenario_scene
from engine.content.scenario_file import scenario_toml
from engine.core.sides import SIDES
from tests.engine.content.samples import SCENARIO, changed, faults, played_out

PLACED = """format = 1
name = "Ambush"
extends = "skirmish"

[[unit]]
id = 1
side = "west"
type = "melee"
at = [[10, 10], [10, 11.5]]

[[unit]]
id = 11
side = "east"
type = "ranged"
at = [[20, 10]]
"""
BRIDGE = 'format = 1\nname = "Variant"\nextends = "cross-the-bridge"\n'
BLOCKADE = '[blockade]\nx = [15, 17]\ny = [5, 11]\narmour = 12\nside = "east"\n[victory]'


def strike(turn):
    return f'[[event]]\nturn = {turn}\nside = "east"\ndoes = "orbital-strike"\n[house]'


@pytest.mark.parametrize("name", bundled_names("scenarios"))
def test_a_bundled_scenario_passes_every_check_and_reads_back_equal(name):
    scenario = import_scenario(bundled_file("scenarios", name))
    assert import_scenario(scenario_toml(scenario).encode()) == bundled_scenario(name)


def test_placed_units_read_back_equal_and_are_in_the_scene():
    scenario = import_scenario(PLACED.encode())
    assert import_scenario(scenario_toml(scenario).encode()) == scenario
    assert [len(group.pieces) for group in scenario_scene(scenario).groups] == [2, 1]


def test_brick_bridge_plays_to_its_end_with_its_own_squads():
    scenario = bundled_scenario("brick-bridge")
    state = played_out(scenario, {side: choose_army(None, scenario, side) for side in SIDES})
    assert {"Raiders", "Crossbows", "Ogres"} <= {unit.name for unit in state.units.values()}
    assert state.result.winner in SIDES


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("[zones]", "wals = []\n[zones]", "table: Unknown key “wals”. Did you mean “walls”?"),
        ('attacker = "west"', 'atacker = "west"', "victory: Unknown key “atacker”. Did you mean"),
        ('"crossing"', '"crosing"', "victory, kind: This is survivors, crossing or"),
        ("width = 32", "width = 105", "table, width: This should be a number from 12 to 104"),
        ("depth = 16", "depth = 97", "table, depth: This should be a number from 8 to 96"),
        ("depth = 16", "", "table: The key “depth” is missing."),
        ("y = [0, 5]", "y = [5, 0]", "table, lava 1: y = [5, 0] is backwards."),
        ("y = [0, 5]", "y = [0, nan]", "table, lava 1, y: This should be a number"),
        ("y = [0, 5]", "y = [0]", "table, lava 1, y: This should be 2 numbers"),
        ("y = [11, 16]", "y = [11, 17]", "table, lava 2: y = [11, 17] is off the table"),
        ("y = [0, 5]", "y = [0, 6]", "table, bridges 1: It lies on lava 1"),
        ("lava = [", "lava = [" + "{ x = [7, 8], y = [0, 1] }," * 11, "table, lava: It has 13"),
        ("x = [0, 6]", "x = [0, 0]", "zones, west: x = [0, 0] is too small."),
        ("x = [0, 6]", "x = [0, 28]", "zones: The two zones overlap."),
        ("[0, 6], y = [0, 16]", "[0, 2], y = [0, 2]", 'zones, west: The west zone, 2" by 2", is'),
        ("turns = 6", "turn = 6", "house: There is no house rule “turn”. Did you mean “turns”?"),
        ("turns = 6", "turns = 0", "house: The house rule turns is a number from 1 to 50"),
        ("squads = 2", "squads = 2\nblockade = true", "blockade: There is none to keep."),
        ("minifigs = 5", "minifigs = 13", "squad, pike, minifigs: This should be a whole number"),
        ("[squad.pike]", '[squad."long pike"]', "squad, long pike: A type is one word"),
        ("1 pike", "1 pyke", "armies, west: Unit 1: There is no squad type “pyke”. Did you mean"),
        ("2 melee", "3 melee", "armies, east: The Ford takes 2 squads a side, not 3."),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named_with_its_place(old, new, fault):
    (line,) = faults(old, new)
    assert line.startswith(fault)


def test_every_fault_is_listed_at_once():
    lines = faults(
        *("squads = 2", "squads = 2\nabuot = 'x'"),
        *("y = [0, 5]", "y = [5, 0]"),
        *("turns = 6", "turns = 6\ncounter = 'soft'"),
        *("x = [26, 32], y = [0, 16]", "x = [30, 32], y = [7, 9]"),
    )
    places = [line.split(":")[0] for line in lines[1:]]
    assert "“abuot”" in lines[0]
    assert places == ["house", "table, lava 1", "zones, east"]


def test_a_zone_is_tried_even_without_a_default_army():
    no_armies = ('west = "1 pike, 1 ranged"', "")
    assert "west" not in import_scenario(changed(SCENARIO, *no_armies)).armies
    (line,) = faults(*no_armies, "[0, 6], y = [0, 16]", "[0, 2], y = [0, 2]")
    assert "too small" in line


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (("bridges", "walls"), "lava and walls leave no way"),
        (("[0, 5]", "[0, 10.5]", "[5, 11]", "[10.5, 11]"), 'for a base 1" across'),
        (("turns = 6", "turns = 1"), 'is 20" away, and in 1 turn the fastest attackers cover 10"'),
        (("[victory]", BLOCKADE), "the blockade bars the only way"),
        (("[victory]", BLOCKADE, "[house]", strike(6)), "no event removes it in time"),
    ],
)
def test_a_goal_that_cannot_be_reached(change, reason):
    (line,) = faults(*change)
    assert line.startswith("victory: The goal cannot be reached")
    assert reason in line


def test_a_blockade_may_bar_the_way_if_it_can_fall():
    struck = changed(SCENARIO, "[victory]", BLOCKADE, "[house]", strike(2))
    assert import_scenario(struck).blockade
    assert import_scenario(f"{BRIDGE}event = []".encode()).events == ()


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("id = 11", "id = 1", "2 units have the id 1."),
        ("id = 11", "id = 100", "unit 100, id: This should be a whole number from 1 to 99"),
        ('"east"', '"west"', "The scenario places units, but none for east."),
        ("[20, 10]", "[40, 10]", "Unit 11's base at 40,10 is not wholly on the table."),
        ("[20, 10]", "[10, 10.5]", "Unit 11's base at 10,10.5 overlaps unit 1's at 10,10."),
        ("at = [[20, 10]]", "", "Unit 11 needs either its points"),
        ('"ranged"', '"rangd"', "Unit 11: There is no squad type “rangd”."),
        (
            '"Ambush"',
            '"Ambush"\nturn = 11',
            "turn: Play starts in turn 11, but ends after turn 10.",
        ),
    ],
)
def test_faults_of_placed_units(old, new, fault):
    (line,) = faults(old, new, text=PLACED)
    assert line.startswith(fault)


@pytest.mark.parametrize(
    "key", ['extends = "{}"', 'extends = "cross-the-bridge"\narmies.west = "{}"']
)
def test_a_scenario_can_name_no_file(key, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.toml").write_text(SCENARIO)
    for name in ("mine", "mine.toml", tmp_path / "mine.toml", "../scenarios/skirmish"):
        (line,) = faults(text=f'format = 1\nname = "Thief"\n{key.format(name)}')
        assert "There is no" in line


def test_a_battle_has_no_squad_types():
    pikes = SCENARIO[SCENARIO.index("[squad.pike]") :]
    assert faults(text=BRIDGE + pikes) == [
        "squad: The battle rules have no squads. Remove this key."
    ]


@pytest.mark.parametrize("value", ["true", '"TRUE"'])
def test_a_blockade_that_is_asked_for_is_inherited(value):
    assert read_scenario(f"{BRIDGE}blockade = {value}".encode()).blockade


def test_default_armies_are_inherited_only_while_their_limits_hold():
    assert import_scenario(f"{BRIDGE}points = 2000".encode()).armies
    assert not import_scenario(f"{BRIDGE}points = 500".encode()).armies


def test_the_report_and_the_map_show_the_table():
    scenario = import_scenario(SCENARIO.encode())
    assert "Bridge: x 14–18, y 5–11, D2–E3" in scenario_report(scenario)
    assert scenario_map(scenario)[4:6] == [
        "   wwwwww........====........eeeeee",
        " 3 wwwwww........====........eeeeee",
    ]
    assert scenario_scene(scenario).goal == "east"
