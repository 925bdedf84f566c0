"""Terrain and objectives in scenario files, and armies at any size."""

import pytest

from engine.content.importing import import_scenario
from engine.content.library import armies_for, bundled_army, bundled_scenario, choose_army
from engine.content.reports import scenario_map, scenario_report
from engine.content.scenario_file import scenario_toml
from engine.core.refusals import BadSetup
from engine.core.special_rules import SCORING
from engine.setup import check_army, with_house

WOOD = '{ kind = "wood", x = [14, 20], y = [9, 12] }'
PEN = "{ x = [12, 13], y = [0, 9] }, { x = [23, 24], y = [0, 9] }, { x = [12, 24], y = [8, 9] }"


def read(text, base="skirmish"):
    return import_scenario(f'format = 1\nname = "Test"\nextends = "{base}"\n{text}'.encode())


def objectives(points):
    return f'victory = {{ kind = "objectives", objectives = {points} }}'


def test_a_piece_s_values_can_be_changed_and_are_written_back():
    scenario = read("""terrain = [
        { kind = "Wood", x = [10, 12], y = [2, 6] },
        { kind = "wood", x = [14, 16], y = [2, 6], cover = "3+", difficult = false },
        { kind = "ruin", x = [18, 20], y = [2, 6], cover = "none" },
    ]""")
    values = [(piece.cover, piece.difficult) for piece in scenario.table.terrain]
    assert values == [(5, True), (3, False), (None, True)]
    assert import_scenario(scenario_toml(scenario).encode()) == scenario


def test_the_report_and_the_map_show_terrain_and_objectives():
    scenario = bundled_scenario("ruined-outpost")
    assert "Ruin: x 21–27, y 13–19, F4–G5; 4+ cover, difficult" in scenario_report(scenario)
    *rows, key = scenario_map(scenario)
    assert "".join(rows).count("*") == 3
    assert all(
        kind in key for kind in ("objective", "wood", "ruin", "crater", "barricade", "marsh")
    )


@pytest.mark.parametrize(
    ("base", "text", "fault"),
    [
        ("skirmish", f"terrain = [{WOOD.replace('20', '40')}]", "terrain 1: x = [14, 40] is off"),
        ("skirmish", f"terrain = [{WOOD.replace('wood', 'wod')}]", "Did you mean “wood”?"),
        ("skirmish", f"terrain = [{WOOD[:-1]}, cover = 7 }}]", "terrain 1, cover: This should be"),
        ("skirmish", f"terrain = [{', '.join([WOOD] * 25)}]", "terrain: It has 25 entries, and"),
        ("cross-the-bridge", f"terrain = [{WOOD}]", "terrain 1: This wood lies on lava 1 in D3–E3"),
        ("cross-the-bridge", f"terrain = [{WOOD.replace('20', '16')}]", "on lava 1 in D3. Move"),
        ("skirmish", 'terrain = "heavy"', "terrain: This lists pieces. To scatter some, put this"),
        ("skirmish", objectives([]), "victory: There is no objective"),
        ("skirmish", objectives([[1, n] for n in range(10)]), "objectives: It has 10 entries"),
        ("skirmish", objectives([[18, 12], [18, 30]]), "Objective 2, at 18,30, is off the table"),
        ("skirmish", objectives([[18, 12], [18, 12]]), "in the same place as objective 1"),
        ("brick-bridge", objectives([[20, 4]]), "Objective 1, at 20,4, is in lava in F2"),
        (
            "skirmish",
            f"{objectives([[18, 2]])}\ntable = {{ walls = [{PEN}] }}",
            "at 18,2, is in E1 and cannot be reached by west: lava and walls leave no way",
        ),
        (
            "skirmish",
            f"{objectives([[34, 2]])}\nhouse = {{ turns = 2 }}",
            'in 2 turns the fastest units cover 20"',
        ),
        ("cross-the-bridge", "house = { points = 3001 }", "house: The house rule points is a"),
        ("skirmish", "house = { points = 500 }", "points is for the battle rules only"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_fault_is_named_with_its_place(base, text, fault):
    with pytest.raises(BadSetup) as refusal:
        read(text, base)
    assert fault in str(refusal.value)


def test_an_objective_in_a_small_pen_can_be_held_from_outside():
    walls = (
        "{ x = [16, 17], y = [0, 3] }, { x = [19, 20], y = [0, 3] }, { x = [16, 20], y = [2, 3] }"
    )
    assert read(f"{objectives([[18, 1]])}\ntable = {{ walls = [{walls}] }}").victory.objectives


@pytest.mark.parametrize("points", [250, 640, 1750, 3000])
def test_the_default_armies_suit_any_size(points):
    scenario = with_house(bundled_scenario("cross-the-bridge"), {"points": points})
    for side in ("west", "east"):
        army = choose_army(None, scenario, side)
        check_army(scenario, side, army)
        cheapest = min(unit.points for unit in bundled_army(scenario.armies[side]).unit)
        assert points - cheapest < army.points <= points
        assert any(unit.has(SCORING) for unit in army.unit)
        assert len({unit.name for unit in army.unit}) == len(army.unit)


def test_a_bundled_army_is_cut_to_the_size_and_any_other_is_held_to_it():
    scenario = with_house(bundled_scenario("cross-the-bridge"), {"points": 500})
    assert len(armies_for(scenario, "west")) >= 4
    check_army(scenario, "west", choose_army("cinder-horde", scenario, "west"))
    with pytest.raises(BadSetup, match="allows 500"):
        check_army(scenario, "west", bundled_army("cinder-horde"))


@pytest.mark.parametrize("text", ["points = 300", "points = 750", "house = { points = 750 }"])
def test_a_file_s_own_limit_replaces_the_size_that_it_inherits(text):
    scenario = read(text, "ruined-outpost")
    assert str(scenario.points) in text
    assert 0.85 * scenario.points < choose_army(None, scenario, "east").points <= scenario.points
    assert scenario_toml(scenario).count("points =") == 1
    assert import_scenario(scenario_toml(scenario).encode()) == scenario
