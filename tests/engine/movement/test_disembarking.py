import math
import random

import pytest
from msgspec.structs import replace

from engine.core.geometry import Point
from engine.core.measuring import gap
from engine.core.orders import Heading, Toward
from engine.core.refusals import Illegal
from engine.movement.disembarking import plan_disembark
from engine.movement.ground import nearest_free_ground
from tests.engine.guarantees import check_position, is_together
from tests.engine.movement.positions import (
    BLOCKADE,
    BRIDGE,
    MARCH,
    RIDER,
    TANK,
    block,
    party,
    placed,
    places,
    position,
    ring,
    room_from_enemies,
    spot,
    unit,
)


def out(state, to=None, *, must_fit=True, transport=None):
    transport = transport or party(state, 2)[0]
    ends = plan_disembark(state, party(state, 1), transport, to, MARCH, must_fit=must_fit)
    after = placed(state, ends)
    check_position(after)
    standing = [after.model(key) for key in ends]
    assert is_together(standing)
    assert all(gap(model, transport) <= 2 + 1e-6 for model in standing)
    return after, standing


@pytest.mark.parametrize(
    ("to", "bearing"), [(None, 90), (Heading("west"), 270), (spot(18, 22), 180), (Toward(51), 45)]
)
def test_passengers_get_out_on_the_side_that_faces_the_destination(to, bearing):
    after, _ = out(position(unit(1, 10), unit(2, [(18, 12)], TANK), unit(51, [(28, 2)])), to)
    assert Point(18, 12).bearing_to(after.units[1].centre) == pytest.approx(bearing, abs=12)


def test_passengers_keep_an_inch_from_the_enemy():
    after, _ = out(position(unit(1, 12), unit(2, [(18, 12)], TANK), unit(51, block(22, 12, 1, 7))))
    assert room_from_enemies(after, 1) >= 1


def test_nobody_gets_out_through_the_blockade():
    state = position(unit(1, 8), unit(2, [(44, 18)], TANK), table=BRIDGE, blockade=BLOCKADE)
    assert all(at.x < 46 for at in places(out(state)[0], 1))


def hemmed_in(seed):
    """Ten passengers, one of them on a larger base, and enemies strewn round their transport."""
    chance, centre = random.Random(seed), Point(18, 12)
    enemies = [centre.along(way, chance.uniform(3.6, 5.5)) for way in range(0, 360, 30)]
    squad = unit(1, 10)
    squad = replace(squad, models=(replace(squad.models[0], profile=RIDER), *squad.models[1:]))
    return position(squad, unit(2, [centre], TANK), unit(51, chance.sample(enemies, 8)))


def test_in_a_crowd_passengers_get_out_in_full_or_in_part_and_clear_of_the_enemy():
    answers = set()
    for state in map(hemmed_in, range(40)):
        after, standing = out(state, must_fit=False)
        answers.add(fits := len(standing) == 10)
        assert not fits or room_from_enemies(after, 1) >= 1
    assert answers == {True, False}


def test_those_with_no_room_are_refused_or_left_out():
    state = position(unit(1, 10), unit(2, [(18, 12)], TANK), unit(51, ring(18, 12, 3.6, 12)[:10]))
    with pytest.raises(Illegal, match=r"room for \d of its 10 models"):
        out(state)
    assert 0 < len(out(state, must_fit=False)[1]) < 10


def test_survivors_may_stand_where_their_wrecked_transport_was():
    wreck = unit(2, [(18, 12)], TANK).models[0]
    state = position(unit(1, 7), unit(51, ring(18, 12, 3.6, 14)))
    assert len(out(state, transport=wreck)[1]) == 7


def test_a_survivor_climbs_out_exactly_at_the_edge_of_the_lava():
    state = position(unit(1, [(33, 13)]), table=BRIDGE)
    assert nearest_free_ground(state, party(state, 1)[0], Point(33, 12.2)) == (33, 12.5)


def test_a_survivor_climbs_out_beside_whoever_stands_at_the_edge():
    state = position(unit(1, [(33, 18)]), unit(51, [(33, 12.5)]), table=BRIDGE)
    ground = nearest_free_ground(state, party(state, 1)[0], Point(33, 12.5))
    check_position(placed(state, {(1, 1): ground}))
    assert math.dist(ground, (33, 12.5)) < 1.15


def test_a_survivor_climbs_out_beyond_a_crowd():
    state = position(unit(1, [(5, 18)]), unit(51, block(33, 18, 9, 11, 1.1)), table=BRIDGE)
    ground = nearest_free_ground(state, party(state, 1)[0], Point(33, 12.5))
    check_position(placed(state, {(1, 1): ground}))
    assert 5 < math.dist(ground, (33, 12.5)) < 5.8
