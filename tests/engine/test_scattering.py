"""The house rule `terrain`: fair, different in each game, and never in the way."""

from itertools import combinations

import pytest
from msgspec.structs import replace

from engine.computer.simulator.games import SimulatedGame
from engine.content.library import bundled_names, bundled_scenario
from engine.core.geometry import Rect
from engine.core.refusals import BadSetup
from engine.core.table import USUAL_TERRAIN
from engine.movement.ground import overlap
from engine.movement.routing import Obstacles, way_to
from engine.scattering import scattered
from engine.setup import with_house
from tests.engine.computer.thinking import match

MIDDLES = {"skirmish": (18, 12), "brick-bridge": (20, 12), "cross-the-bridge": (36, 18)}


def layouts(name, setting, games=12):
    scenario = with_house(bundled_scenario(name), {"terrain": setting})
    return [scattered(scenario, str(seed)) for seed in range(games)]


@pytest.mark.parametrize("setting", ["light", "heavy"])
@pytest.mark.parametrize("name", MIDDLES)
def test_a_layout_is_the_same_when_turned_and_leaves_a_way_and_the_zones(name, setting):
    x, y = (2 * each for each in MIDDLES[name])
    for scenario in layouts(name, setting):
        table = scenario.table
        pieces = {(piece.kind, piece.area) for piece in table.terrain}
        assert pieces
        assert pieces == {(k, Rect(x - a.x1, y - a.y1, x - a.x0, y - a.y0)) for k, a in pieces}
        barred = [table.west_zone, table.east_zone, *table.blocks_moves]
        barred += [scenario.blockade.area] if scenario.blockade else []
        for _, area in pieces:
            assert area.cut_to(table.area) == area
            assert not any(overlap(area, each) for each in barred)
        assert not any(overlap(one[1], two[1], 2) for one, two in combinations(pieces, 2))
        land = Obstacles(table.area, 0.75, [*table.blocks_moves, *table.difficult])
        assert way_to(land, table.west_zone.centre, table.east_zone.centre, effort=5000)


def test_every_game_differs_and_heavy_is_more_than_light():
    light, heavy = (
        [s.table.terrain for s in layouts("skirmish", each)] for each in ("light", "heavy")
    )
    assert len({*light, *heavy}) == len(light) + len(heavy)
    assert max(map(len, light)) < min(map(len, heavy))
    assert {piece.kind for layout in light for piece in layout} == set(USUAL_TERRAIN)


@pytest.mark.parametrize("name", bundled_names("scenarios"))
def test_scattering_again_replaces_the_layout_and_keeps_the_scenario_s_own(name):
    own, (first, second) = bundled_scenario(name), layouts(name, "heavy", 2)
    assert first.table.terrain[: len(own.table.terrain)] == own.table.terrain
    assert scattered(first, "1") == second
    assert scattered(own, "1") == own


def test_it_uses_none_of_the_game_s_dice():
    bare, rough = (SimulatedGame(match(terrain=each), 1, 0) for each in ("none", "heavy"))
    assert rough.state.table.terrain
    assert [bare._dice.roll() for _ in range(9)] == [rough._dice.roll() for _ in range(9)]


def test_a_table_with_no_open_ground_is_refused():
    (scenario,) = layouts("skirmish", "light", 1)
    table = replace(scenario.table, west_zone=Rect(0, 0, 18, 24), east_zone=Rect(18, 0, 36, 24))
    with pytest.raises(BadSetup, match=r"too little open ground .* terrain=none"):
        scattered(replace(scenario, table=table), "0")
