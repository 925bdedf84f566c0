import pytest

from engine.movement.forced_moves import plan_flight, plan_regroup
from engine.movement.plan import Gait
from tests.engine.guarantees import is_together
from tests.engine.movement.positions import (
    BRIDGE,
    MARCH,
    block,
    carried_out,
    party,
    places,
    position,
    ring,
    room_from_enemies,
    unit,
    walled,
)


def fled(state, number, inches):
    models = party(state, number)
    plan = plan_flight(state, models, state.units[number].side, Gait(inches, 1))
    after = carried_out(state, models, plan, Gait(inches))
    assert room_from_enemies(after, number) >= 1 - 1e-5
    return after


def regrouped(state, strays):
    models = party(state, 1)
    plan = plan_regroup(state, models[-strays:], models[:-strays], MARCH)
    return carried_out(state, models[-strays:], plan, MARCH)


def test_a_unit_flees_straight_for_its_own_edge():
    state = position(unit(1, [(18, 12)]), unit(51, [(19, 12)]))
    assert places(fled(state, 1, 7), 1) == [(11, 12)]
    assert places(fled(state, 51, 7), 51) == [(26, 12)]


def test_a_unit_escapes_when_one_base_reaches_the_edge():
    state = position(unit(1, [(7.5, 12), (9, 12)]))
    assert plan_flight(state, party(state, 1), "west", Gait(7, 1)) == "escaped"
    assert places(fled(state, 1, 6.99), 1)[0] == (0.51, 12)


def test_a_flight_goes_round_the_lava():
    after = fled(position(unit(1, block(63, 8, 2, 3)), table=BRIDGE), 1, 12)
    assert all(at.x < 58 and at.y > 12 for at in places(after, 1))


def test_a_flight_goes_round_an_enemy_that_is_in_the_way():
    after = fled(position(unit(1, [(20, 12)]), unit(51, block(18.9, 12, 1, 3))), 1, 9)
    assert places(after, 1)[0].x < 14


def test_a_wall_keeps_a_unit_from_the_edge():
    state = position(unit(1, [(5, 12)]), table=walled((2, 0, 3, 24)))
    assert places(fled(state, 1, 12), 1) == [(3.5, 12)]


@pytest.mark.parametrize("around", [ring(30, 18, 1.5, 6), block(28.9, 18, 1, 11, 1.05)])
def test_a_unit_that_cannot_get_away_is_trapped(around):
    state = position(unit(1, [(30, 18)]), unit(51, around), table=BRIDGE)
    assert plan_flight(state, party(state, 1), "west", Gait(12, 1)) == "trapped"


def test_strays_rejoin_the_main_group():
    after = regrouped(position(unit(1, [*block(10, 12, 2, 2), (18, 12), (10, 4), (19.5, 13)])), 3)
    assert is_together(party(after, 1))


def test_a_far_stray_comes_as_near_as_it_can_round_the_lava():
    after = regrouped(position(unit(1, [(30, 18), (31, 18), (11, 2)]), table=BRIDGE), 1)
    assert places(after, 1)[-1].y == pytest.approx(8, abs=0.05)


def test_a_stray_that_is_hemmed_in_stays_where_it_is():
    state = position(unit(1, [(10, 12), (11, 12), (18, 12)]), unit(51, ring(18, 12, 1.1, 6)))
    assert places(regrouped(state, 1), 1)[-1] == (18, 12)


def test_a_unit_slips_by_on_a_slant_before_it_is_trapped():
    state = position(
        unit(1, [(20, 12)]), unit(51, [(18.9, 12), (17.8, 12), (16.7, 12), (15.6, 12)])
    )
    assert places(fled(state, 1, 4), 1)[0].x < 19
