import math

import pytest

from engine.core.geometry import Point
from engine.core.measuring import engaged
from engine.core.refusals import Illegal
from engine.movement.charging import ChargeAttempt, Chargers, can_charge
from engine.movement.plan import Gait
from tests.engine.movement.positions import (
    BLOCKADE,
    BRIDGE,
    RIDER,
    TANK,
    WALK,
    block,
    charge,
    party,
    places,
    position,
    quarry,
    ring,
    touching,
    unit,
    walled,
)


def refused(state, target=51, gait=WALK):
    assert not can_charge(state, party(state, 1), quarry(state, target), gait)
    with pytest.raises(Illegal) as refusal:
        charge(state, 1, target, gait)
    return str(refusal.value)


def test_the_nearest_charger_takes_the_shortest_way_to_the_nearest_enemy():
    before = position(unit(1, [(8.5, 11), (10, 12)]), unit(51, [(15.5, 14), (15, 12)]))
    _, plan = charge(before, 1, 51)
    assert plan.paths[1, 2] == ((10, 12), (13.98, 12))


def test_a_charge_reaches_contact_at_the_very_end_of_its_move():
    after, _ = charge(position(unit(1, [(10, 12)]), unit(51, [(17.25, 12)])), 1, 51)
    assert places(after, 1) == [(16, 12)]


def test_a_charge_out_of_reach_is_refused_with_the_distance():
    state = position(unit(1, [(10, 12)]), unit(51, [(17.26, 12)]))
    assert refused(state).startswith('Unit 1 is 6.3" from unit 51 and charges 6".')


def test_a_mob_wraps_right_round_a_lone_model():
    after, _ = charge(position(unit(1, block(10, 12, 5, 6)), unit(51, [(15, 12)])), 1, 51)
    assert len(touching(after, 1, 51)) == 6


def test_a_charge_wraps_round_the_flanks_and_the_rest_get_engaged():
    before = position(unit(1, block(10, 12, 5, 6)), unit(51, block(16, 12, 2, 5)))
    after, _ = charge(before, 1, 51)
    assert len(touching(after, 1, 51)) >= 11
    assert len(engaged(after, party(after, 1), party(after, 51))) >= 26


def test_a_whole_squad_comes_into_contact_where_there_is_room():
    before = position(unit(1, block(10, 12, 2, 3)), unit(51, block(15, 12, 2, 3)))
    assert len(touching(charge(before, 1, 51)[0], 1, 51)) == 6


def test_a_character_on_a_larger_base_comes_into_contact_too():
    hero = unit(2, [(8, 12)], RIDER, joined=1)
    after, _ = charge(
        position(unit(1, block(10, 12, 2, 4)), hero, unit(51, [(16, 12)], TANK)), 1, 51
    )
    assert 2 in {model.unit for model in touching(after, 1, 51)}


def test_those_who_cannot_reach_follow_and_keep_the_unit_together():
    before = position(unit(1, block(7, 12, 5, 1, 3)), unit(51, [(20, 12)]))
    after, _ = charge(before, 1, 51)
    assert [at.x for at in places(after, 1)] == pytest.approx([7, 10, 13, 16, 19], abs=0.03)


def test_a_charge_that_the_unit_could_not_follow_is_refused():
    state = position(unit(1, [(10, 12)], RIDER), unit(2, [(8, 12)], joined=1), unit(51, [(21, 12)]))
    assert "keeps it together" in refused(state)


def test_a_charge_goes_round_a_wall_if_the_move_allows():
    units = unit(1, [(10, 12)]), unit(51, [(14, 12)])
    _, plan = charge(position(*units, table=walled((11.5, 10.5, 12.5, 13.5))), 1, 51)
    assert 4.5 < plan.inches < 6
    assert "no way" in refused(position(*units, table=walled((11.5, 8, 12.5, 16))))


def test_a_screen_of_other_enemies_stops_all_but_a_flyer():
    screen = unit(52, block(30, 18, 1, 6, 1.98))
    state = position(unit(1, block(27, 18, 2, 5)), screen, unit(51, [(33, 18)]), table=BRIDGE)
    assert "no way" in refused(state)
    charge(state, 1, 51, Gait(flies=True))


def test_a_charger_finds_a_free_side_of_an_enemy_that_friends_are_fighting():
    state = position(unit(1, [(11, 12)]), unit(2, [(14, 12)]), unit(51, [(15, 12)]))
    assert abs(places(charge(state, 1, 51)[0], 1)[0].y - 12) > 0.8


def test_an_enemy_that_friends_surround_cannot_be_charged():
    state = position(unit(1, [(11, 12)]), unit(2, ring(15, 12, 1.05, 6)), unit(51, [(15, 12)]))
    assert "free ground" in refused(state)


@pytest.mark.parametrize(("slack", "fits"), [(0.03, True), (-0.03, False)])
def test_a_charger_finds_a_slot_between_friends_that_is_only_just_wide_enough(slack, fits):
    enemy = Point(15, 12)
    half = math.degrees(math.acos((1.25**2 + 1.05**2 - (1 + slack) ** 2) / (2 * 1.25 * 1.05)))
    friends = [enemy.along(37 + half + (360 - 2 * half) * n / 4, 1.05) for n in range(5)]
    state = position(unit(1, [(14, 8)]), unit(2, friends), unit(51, [enemy]))
    assert can_charge(state, party(state, 1), party(state, 51), WALK) == fits
    if fits:
        charge(state, 1, 51)


def test_what_chargers_learn_from_one_target_does_not_change_the_answer_for_another():
    state = position(
        unit(1, block(10, 12, 2, 3)),
        unit(2, ring(15, 12, 1.05, 6)),
        unit(51, [(15, 12)]),
        unit(52, [(16, 15)]),
        unit(53, [(16, 9)]),
    )
    chargers = Chargers(state, party(state, 1), WALK)
    answers = [
        ChargeAttempt(chargers, party(state, target)).possible for target in (52, 51, 53, 52)
    ]
    assert answers == [True, False, True, True]


def test_chargers_keep_out_of_contact_with_other_enemy_units():
    state = position(unit(1, block(11, 12, 2, 3)), unit(51, [(15, 12)]), unit(52, [(14.2, 13.1)]))
    assert not touching(charge(state, 1, 51)[0], 1, 52)


def test_a_charger_touches_another_enemy_if_there_is_no_other_way():
    flankers = unit(52, ring(15, 12, 1.05, 6)[:4] + ring(15, 12, 1.05, 6)[5:])
    state = position(unit(1, [(11, 14.31)]), unit(51, [(15, 12)]), flankers)
    assert touching(charge(state, 1, 51)[0], 1, 52)


def test_a_mob_lines_the_blockade():
    state = position(unit(1, block(41, 18, 5, 6)), table=BRIDGE, blockade=BLOCKADE)
    assert len(touching(charge(state, 1, "blockade", Gait(6, keep_off=1))[0], 1, "blockade")) >= 10


def test_nobody_charges_through_the_blockade():
    state = position(unit(1, [(44.5, 18)]), unit(51, [(48.5, 18)]), table=BRIDGE, blockade=BLOCKADE)
    assert "no way" in refused(state)


def test_closing_in_leaves_those_in_contact_where_they_are():
    before = position(unit(1, [(13.8, 12), (11.5, 12), (10, 12)]), unit(51, [(15, 12)]))
    after, _ = charge(before, 1, 51)
    assert places(after, 1)[0] == (13.8, 12)
    assert len(touching(after, 1, 51)) == 3


def test_closing_in_never_pulls_out_the_models_that_link_two_ends_of_a_fight():
    ours = [(14, 6), (13, 8.5), (13, 11), (13, 13.5), (14, 16), (11, 15)]
    after, _ = charge(position(unit(1, ours), unit(51, [(15, 6), (15, 16)])), 1, 51)
    assert len(touching(after, 1, 51)) >= 3
