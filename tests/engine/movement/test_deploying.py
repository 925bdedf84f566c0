from itertools import combinations

import pytest
from msgspec.structs import replace

from engine.core.geometry import Point, Rect
from engine.core.measuring import least_gap
from engine.core.profiles import Weapon
from engine.core.refusals import Illegal
from engine.movement.deploying import plan_army, plan_deploy
from tests.engine.guarantees import check_position, is_together
from tests.engine.movement.brawls import GARRISON, HORDE, deployed
from tests.engine.movement.positions import (
    BRIDGE,
    FIELD,
    FOOT,
    TANK,
    block,
    extent,
    party,
    placed,
    places,
    position,
    unit,
    walled,
)

GUNNER = replace(FOOT, weapons=(Weapon(name="Lance", kind="heavy", range=48),))


def checked(state):
    check_position(state)
    for each in state.on_table():
        assert is_together(party(state, each.id))
        assert all(state.table.zone(each.side).holds(m.at, m.radius) for m in each.models)
    return state


def deploy(state, x, y, formation=None):
    return checked(
        placed(state, plan_deploy(state, party(state, 1), "west", Point(x, y), formation))
    )


def test_a_unit_deploys_in_a_block_around_the_point():
    state = deploy(position(unit(1, 6)), 4, 10)
    assert state.units[1].centre == pytest.approx((4, 10), abs=0.01)
    assert extent(state, 1) == pytest.approx((1.25, 2.5), abs=0.02)


def test_a_line_deploys_facing_the_enemy():
    assert extent(deploy(position(unit(1, 6)), 4, 10, "line"), 1) == pytest.approx(
        (0, 6.25), abs=0.02
    )


@pytest.mark.parametrize("formation", ["line", "column", "block", "loose"])
def test_a_mob_in_a_corner_stands_wholly_in_its_zone(formation):
    assert len(places(deploy(position(unit(1, 30)), 8, 0, formation), 1)) == 30


def test_a_point_outside_the_zone_is_refused():
    with pytest.raises(Illegal, match="A1–B6"):
        deploy(position(unit(1, 6)), 8.01, 10)


def test_a_unit_deploying_again_is_not_in_its_own_way():
    state = deploy(deploy(position(unit(1, 6)), 4, 10), 4, 11)
    assert state.units[1].centre == pytest.approx((4, 11), abs=0.01)


def test_a_unit_deploys_beside_a_friend_that_has_the_place():
    state = deploy(position(unit(1, 6), unit(2, block(4, 10, 2, 2))), 4, 10)
    assert extent(state, 1) == pytest.approx((1.25, 2.5), abs=0.02)


def test_a_unit_passes_over_a_pocket_that_is_too_small_for_it():
    state = deploy(position(unit(1, 12), table=walled((0, 1.2, 8, 8))), 4, 0.5)
    assert all(at.y > 8 for at in places(state, 1))


def test_a_unit_for_which_there_is_no_room_is_refused():
    with pytest.raises(Illegal, match="no room"):
        deploy(position(unit(1, 30), table=walled((0, 3, 8, 24))), 4, 1)


def test_a_horde_and_its_tanks_fit_in_tidy_blocks_with_space_between():
    state = checked(deployed(HORDE, GARRISON, table=BRIDGE))
    assert sum(len(each.models) for each in state.on_table("west")) == 154
    for one, another in combinations(state.on_table(), 2):
        assert least_gap(one.models, another.models) > 0.45


def test_a_horde_too_dense_for_blocks_still_fits():
    checked(deployed([(29, FOOT)] * 12 + [(1, TANK)], [(1, FOOT)], table=BRIDGE))


def test_tanks_lead_the_way_to_the_bridge_and_guns_stand_beside_it():
    state = checked(deployed([(10, FOOT), (4, GUNNER), (1, TANK)], [(10, FOOT)], table=BRIDGE))
    assert places(state, 3) == [(10, 18)]
    assert all(at.x > 10 and not 12 < at.y < 24 for at in places(state, 2))
    assert min(at.x for at in places(state, 51)) == 60.5
    assert state.units[51].centre.y == pytest.approx(18, abs=0.1)


def test_squads_on_an_open_table_line_the_front_of_the_zone():
    state = checked(deployed([(6, FOOT)] * 4, [(6, FOOT)] * 8))
    assert [max(at.x for at in places(state, n)) for n in (1, 2, 3, 4)] == [7.5] * 4


def test_deploy_auto_works_round_walls_and_units_that_are_placed():
    state = position(
        unit(1, block(6, 12, 2, 3)), unit(2, 10), unit(3, 10), table=walled((5, 2, 9, 8))
    )
    ends = plan_army(state, [party(state, 2), party(state, 3)], "west")
    assert {number for number, _ in ends} == {2, 3}
    checked(placed(state, ends))


def test_an_army_too_large_for_its_zone_is_refused():
    with pytest.raises(Illegal, match="no room for these 60 models"):
        deployed([(30, FOOT)] * 2, [(1, FOOT)], table=replace(FIELD, west_zone=Rect(0, 0, 6, 6)))
