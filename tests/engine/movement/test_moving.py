import math

import pytest
from msgspec.structs import replace

from engine.core.geometry import BEARINGS, Point, Rect
from engine.core.orders import Heading, Toward
from engine.core.refusals import Illegal
from engine.movement.course import travel_distance
from engine.movement.marching import foremost_first
from engine.movement.moving import can_move
from engine.movement.plan import Gait, trail
from tests.engine.guarantees import is_together
from tests.engine.movement.positions import (
    BLOCKADE,
    BRIDGE,
    FLY,
    FOOT,
    MARCH,
    RIDER,
    TANK,
    WALK,
    block,
    extent,
    move,
    party,
    places,
    position,
    ring,
    room_from_enemies,
    spot,
    unit,
    walled,
)

EAST = Heading("east")


def on_the_bridge(*units, blockade=None):
    return position(*units, table=BRIDGE, blockade=blockade)


def test_a_free_move_keeps_the_shape_and_goes_the_exact_distance():
    before = position(unit(1, [(5, 5), (6.37, 5.41), (5.2, 7.3)]))
    after, plan = move(before, 1, Heading("east", 4))
    assert places(after, 1) == [(9, 5), (10.37, 5.41), (9.2, 7.3)]
    assert (plan.inches, plan.short) == (pytest.approx(4), False)


def test_a_square_is_where_the_centre_goes():
    after, plan = move(position(unit(1, block(6, 12, 2, 3, 1.2))), 1, spot(10, 10))
    assert after.units[1].centre == pytest.approx((10, 10))
    assert not plan.short


@pytest.mark.parametrize(("x", "short"), [(11, False), (11.1, True), (30, True)])
def test_a_destination_out_of_reach_means_as_far_as_it_can_and_the_plan_says_so(x, short):
    after, plan = move(position(unit(1, [(5, 12)])), 1, spot(x, 12))
    assert (places(after, 1), plan.short) == ([(11, 12)], short)


@pytest.mark.parametrize("direction", BEARINGS)
def test_a_heading_goes_a_whole_move_and_rounding_never_adds_to_it(direction):
    after, plan = move(position(unit(1, block(18, 12, 2, 3))), 1, Heading(direction))
    assert 5.98 < plan.inches <= 6 + 1e-6
    bearing = Point(18, 12).bearing_to(after.units[1].centre)
    assert abs((bearing - BEARINGS[direction] + 180) % 360 - 180) < 0.2
    assert not plan.short


def test_a_unit_goes_at_the_pace_of_its_slowest_model():
    before = position(unit(1, [(5, 12)], RIDER), unit(2, [(5, 14)], joined=1))
    after, _ = move(before, 1, EAST)
    assert places(after, 1) == [(11, 12), (11, 14)]


def test_a_heading_off_the_table_stops_at_the_edge():
    after, plan = move(position(unit(1, [(5, 3)])), 1, Heading("north"))
    assert (places(after, 1), plan.short) == ([(5, 0.5)], False)


def test_a_diagonal_heading_slides_along_the_edge():
    after, _ = move(position(unit(1, [(5, 0.5)])), 1, Heading("northeast"))
    assert places(after, 1) == [(pytest.approx(9.24, abs=0.02), 0.5)]


@pytest.mark.parametrize(
    ("to", "words"),
    [
        (spot(90, 18), "off the table"),
        (Heading("west", 50), "off the table.*Say just “west”"),
        (spot(42, 6), "in the lava.*such as K4"),
        (Heading("north", 8), "in the lava"),
        (spot(47, 18), "inside the blockade"),
        (spot(40, 18), "already there"),
        (Toward(1), "toward itself"),
        (Toward(2), "toward itself"),
        (Toward(7), "no unit 7"),
        (Toward(51), "not on the table"),
    ],
)
def test_a_destination_that_cannot_be_meant_is_refused(to, words):
    units = unit(1, [(40, 17.4)]), unit(2, [(40, 18.6)], joined=1), unit(51, 1)
    with pytest.raises(Illegal, match=words):
        move(on_the_bridge(*units, blockade=BLOCKADE), 1, to)


def test_a_destination_inside_a_wall_is_refused():
    with pytest.raises(Illegal, match="inside a wall"):
        move(position(unit(1, [(5, 12)]), table=walled((8, 8, 10, 16))), 1, spot(9, 12))


@pytest.mark.parametrize(
    ("at", "others", "to", "words"),
    [
        ((30, 12.5), [], Heading("north"), "clear of lava"),
        ((44.5, 18), [], EAST, "The blockade stops"),
        ((44.5, 18), [], spot(70, 18), "The blockade stops"),
        ((30, 18), [unit(51, block(32, 18, 1, 11, 1.05))], EAST, 'at least 1" from them'),
        (
            (30, 18),
            [unit(2, block(30, 18, 13, 11, 1.05)[:71] + block(30, 18, 13, 11, 1.05)[72:])],
            EAST,
            "friends",
        ),
    ],
)
def test_a_move_that_gets_nowhere_is_refused_with_the_rule(at, others, to, words):
    with pytest.raises(Illegal, match=f"gets nowhere.*{words}"):
        move(on_the_bridge(unit(1, [at]), *others, blockade=BLOCKADE), 1, to, gait=MARCH)


@pytest.mark.parametrize("to", [EAST, spot(70, 18), Toward("blockade")])
def test_attackers_stop_an_inch_from_the_blockade(to):
    after, _ = move(on_the_bridge(unit(1, [(42, 18)]), blockade=BLOCKADE), 1, to, gait=MARCH)
    assert places(after, 1) == [(pytest.approx(44.5, abs=0.03), 18)]


def test_defenders_may_stand_against_their_own_blockade():
    before = on_the_bridge(unit(51, [(52, 18)]), blockade=BLOCKADE)
    after, _ = move(before, 51, Heading("west"), gait=MARCH)
    assert places(after, 51) == [(48.5, 18)]


@pytest.mark.parametrize(("gait", "gap"), [(WALK, 0), (MARCH, 1)])
def test_toward_stops_as_near_as_a_move_may_end_and_keeps_the_shape(gait, gap):
    before = position(unit(1, block(10, 12, 2, 3)), unit(51, block(15, 13, 2, 3)))
    after, plan = move(before, 1, Toward(51), gait=gait)
    assert gap <= room_from_enemies(after, 1) < gap + 0.05
    assert extent(after, 1) == pytest.approx(extent(before, 1))
    assert not plan.short
    with pytest.raises(Illegal, match="already as near"):
        move(after, 1, Toward(51), gait=gait)


def test_toward_a_passenger_means_toward_its_transport():
    before = position(unit(1, [(5, 12)]), unit(51, 3, inside=52), unit(52, [(30, 12)], TANK))
    after, plan = move(before, 1, Toward(51))
    assert (places(after, 1), plan.short) == ([(11, 12)], True)


def test_a_move_may_leave_contact():
    before = position(unit(1, [(10, 12)]), unit(51, [(11, 12)]))
    assert places(move(before, 1, Heading("west", 2))[0], 1) == [(8, 12)]


def test_friends_do_not_block_a_path():
    before = on_the_bridge(unit(1, block(20, 18, 2, 5)), unit(2, block(23, 18, 2, 9)))
    after, _ = move(before, 1, EAST)
    assert after.units[1].centre == pytest.approx((26, 18), abs=0.01)


def test_a_unit_queues_in_its_own_shape_behind_friends_that_it_cannot_pass():
    before = on_the_bridge(unit(1, block(20, 18, 2, 5)), unit(2, block(28, 18, 5, 9)))
    after, _ = move(before, 1, EAST)
    assert max(at.x for at in places(after, 1)) == pytest.approx(24.5, abs=0.02)
    assert extent(after, 1) == pytest.approx(extent(before, 1))


def test_a_unit_steps_aside_rather_than_lose_its_shape():
    before = on_the_bridge(unit(1, block(20, 18, 2, 3)), unit(2, block(26, 20, 6, 1)))
    after, plan = move(before, 1, EAST)
    assert plan.inches > 5.9
    assert extent(after, 1) == pytest.approx(extent(before, 1))


def test_the_way_round_an_enemy_counts_toward_the_move():
    before = position(unit(1, [(10, 12)]), unit(51, [(13, 12)]))
    after, plan = move(before, 1, spot(16, 12))
    assert 15.5 < places(after, 1)[0].x < 15.8
    assert plan.short


def test_a_unit_goes_round_an_enemy_line_to_a_place_behind_it():
    before = position(unit(1, [(10, 12)], RIDER), unit(51, block(13, 12, 1, 4)))
    after, plan = move(before, 1, spot(16, 12))
    assert (places(after, 1), plan.short) == ([(16, 12)], False)


@pytest.mark.parametrize(("apart", "passes"), [(1.99, False), (2, True)])
def test_a_base_passes_between_enemies_only_if_it_fits(apart, passes):
    line = [(30, 13 + apart * n) for n in range(6)]
    before = on_the_bridge(unit(1, [(27, 13 + apart * 2.5)]), unit(51, line))
    after, _ = move(before, 1, EAST, gait=MARCH)
    assert (places(after, 1)[0].x > 30) == passes


def test_a_unit_goes_round_a_wall():
    state = position(unit(1, block(8, 12, 2, 3)), table=walled((11, 6, 12, 24)))
    for _ in range(4):
        state, plan = move(state, 1, spot(18, 12))
    assert not plan.short
    assert math.dist(state.units[1].centre, (18, 12)) <= 0.25


@pytest.mark.parametrize("y", [4, 18, 32])
def test_a_mob_of_thirty_told_east_funnels_onto_the_bridge(y):
    state = on_the_bridge(unit(1, block(8, y, 5, 6)), blockade=BLOCKADE)
    for _ in range(4):
        state, _ = move(state, 1, EAST, gait=MARCH)
    assert min(at.x for at in places(state, 1)) > 12
    assert state.units[1].centre.x > 22


def test_a_line_wider_than_the_bridge_closes_in_at_its_mouth():
    state = on_the_bridge(unit(1, block(10, 18, 2, 15, 1.6)))
    for _ in range(2):
        state, _ = move(state, 1, EAST)
    assert min(at.x for at in places(state, 1)) > 12


def test_a_tank_finds_room_beside_a_crowd():
    before = on_the_bridge(unit(1, [(20, 17)], TANK), unit(2, block(31, 15, 6, 5)))
    after, _ = move(before, 1, EAST)
    assert places(after, 1)[0].x > 31


def test_a_flyer_passes_over_the_blockade_and_the_enemy():
    before = on_the_bridge(unit(1, [(42, 18)]), unit(51, block(50, 18, 1, 9)), blockade=BLOCKADE)
    assert places(move(before, 1, EAST, gait=FLY)[0], 1) == [(54, 18)]


def test_a_flyer_cuts_across_the_lava_and_lands_on_the_bridge():
    after, plan = move(on_the_bridge(unit(1, [(10, 5)])), 1, EAST, gait=FLY)
    assert places(after, 1)[0].x > 18.5
    assert len(plan.paths[1, 1]) == 2


def test_a_unit_that_was_not_together_closes_up_when_it_takes_a_formation():
    before = position(unit(1, [(5, 8), (5, 12), (5, 16)]))
    assert is_together(party(move(before, 1, EAST, "block")[0], 1))


@pytest.mark.parametrize(
    ("formation", "depth", "width"),
    [("line", 0, 6.25), ("column", 2.5, 1.25), ("block", 1.25, 2.5), ("loose", 2.5, 5)],
)
def test_a_formation_faces_the_way_that_the_unit_goes(formation, depth, width):
    before = position(unit(1, ring(18, 12, 1.2, 6)))
    after, plan = move(before, 1, Heading("east", 3), formation)
    assert extent(after, 1) == pytest.approx((depth, width), abs=0.02)
    assert not plan.short
    after, _ = move(before, 1, Heading("north"), formation)
    assert extent(after, 1) == pytest.approx((width, depth), abs=0.02)


def test_a_formation_is_taken_up_only_as_far_as_the_move_allows():
    before = position(unit(1, block(10, 12, 3, 4)))
    after, _ = move(before, 1, EAST, "line", Gait(2))
    assert 5 < extent(after, 1)[1] < 8


def test_a_line_on_the_bridge_is_no_wider_than_the_bridge():
    after, _ = move(on_the_bridge(unit(1, block(20, 15, 4, 4))), 1, EAST, "line", Gait(12))
    assert extent(after, 1) == pytest.approx((1.25, 8.75), abs=0.02)


def test_a_unit_can_reform_on_the_spot():
    after, _ = move(position(unit(1, block(10, 12, 4, 1))), 1, spot(10, 12), "line")
    assert extent(after, 1) == pytest.approx((0, 3.75), abs=0.02)


@pytest.mark.parametrize(
    ("around", "gait", "able"),
    [
        (unit(2, ring(18, 12, 1.01, 6)), WALK, True),
        (unit(51, ring(18, 12, 1.01, 6)), WALK, False),
        (unit(51, ring(18, 12, 1.01, 6)), FLY, True),
        (unit(51, ring(18, 12, 1.6, 6)), WALK, True),
        (unit(51, ring(18, 12, 1.6, 6)), MARCH, False),
        (unit(51, [(19, 12)]), MARCH, True),
        (unit(51, [(30, 12)]), Gait(0), False),
    ],
)
def test_a_model_can_move_unless_it_is_hemmed_in(around, gait, able):
    state = position(unit(1, [(18, 12)]), around)
    assert can_move(state, party(state, 1), gait) == able


def test_a_unit_cannot_move_if_one_of_it_is_too_near_the_enemy_and_cannot_get_clear():
    state = position(unit(1, [(18, 12), (12, 12)]), unit(51, ring(18, 12, 1.6, 6)))
    assert can_move(state, party(state, 1), WALK)
    assert not can_move(state, party(state, 1), MARCH)


@pytest.mark.parametrize(
    ("to", "order"),
    [
        (EAST, [2, 3, 1]),
        (Heading("northwest"), [1, 3, 2]),
        (spot(30, 18), [2, 3, 1]),
        (Toward(51), [2, 3, 1]),
    ],
)
def test_the_foremost_unit_is_the_one_with_the_shortest_way(to, order):
    units = unit(1, [(11, 1)]), unit(2, [(9, 18)]), unit(3, [(6, 14)]), unit(51, [(70, 2)])
    state = on_the_bridge(*units)
    parties = foremost_first(state, [party(state, number) for number in (1, 2, 3)], to)
    assert [models[0].unit for models in parties] == order


def test_a_trail_shows_where_the_models_began_and_the_bends_of_the_way():
    before = on_the_bridge(unit(1, [(11, 10)]))
    after, plan = move(before, 1, EAST)
    mark = trail(1, party(before, 1), plan)
    assert [piece.at for piece in mark.began] == [(11, 10)]
    assert (mark.path[0], mark.path[-1]) == ((11, 10), places(after, 1)[0])
    assert len(mark.path) > 2


def test_travel_distance_goes_round_the_lava_until_the_base_touches():
    state, zone = on_the_bridge(blockade=BLOCKADE), BRIDGE.east_zone
    assert travel_distance(state, Point(6, 18), zone, 0.5, through_blockade=True) == 53.5
    # Down the lava's edge, a quarter circle round its corner, and along the bridge.
    way = travel_distance(state, Point(11.5, 2), zone, 0.5, through_blockade=True)
    assert 0 <= way - (10 + math.pi / 4 + 47.5) < 0.06
    assert travel_distance(state, Point(6, 18), zone, 0.5, through_blockade=False) is None
    assert travel_distance(state, Point(70, 18), zone, 0.5, through_blockade=False) == 0


@pytest.mark.parametrize(("profile", "passes"), [(FOOT, True), (TANK, False)])
def test_a_gap_lets_only_a_base_that_fits_through(profile, passes):
    table = replace(BRIDGE, lava=(Rect(12, 0, 60, 16), Rect(12, 19, 60, 36)))
    state, radius = position(table=table), profile.base / 2
    way = travel_distance(state, Point(6, 6), table.east_zone, radius, through_blockade=True)
    assert (way is not None) == passes


def test_a_unit_told_toward_itself_does_not_hold_up_the_others_in_the_order():
    state = position(unit(1, [(5, 12)]), unit(2, [(20, 12)]))
    parties = foremost_first(state, [party(state, 1), party(state, 2)], Toward(2))
    assert [models[0].unit for models in parties] == [2, 1]
