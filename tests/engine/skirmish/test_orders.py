import pytest

from engine.core.geometry import Rect
from engine.core.measuring import engaged
from engine.rulesets import rules_of
from tests.engine.playing import play, position, refusal
from tests.engine.squads import (
    ALL_MISS,
    far_apart,
    in_contact,
    melee,
    ranged,
    table_with,
    two_fights,
)


def test_a_squad_moves_once_a_turn():
    game = play(far_apart(), "move 1 east 1")
    assert "already moved" in refusal(game, "move 1 east 1")
    assert play(game, "end", "end", "move 1 east 1").at(1) == (7, 12)


def test_a_squad_attacks_once_a_turn():
    game = play(in_contact(), "attack 1 11", "parry", dice=ALL_MISS)
    assert "already attacked" in refusal(game, "attack 1 11")
    assert "already attacked" in refusal(game, "charge 1 11")
    assert play(game, "end", "end", "attack 1 11").waiting == "east defence"


def test_a_squad_may_move_and_then_attack():
    game = position(ranged(1, 10, size=1), melee(11, 19))
    assert play(game, "move 1 east 2", "attack 1 11", dice="6 6 1").alive(11) == 5


def test_a_squad_may_not_move_after_attacking():
    game = play(in_contact(), "attack 1 11", "parry", dice=ALL_MISS)
    assert "has attacked" in refusal(game, "move 1 west 2")
    assert game.options == ["end"]


def test_squads_take_their_orders_in_any_order():
    game = position(ranged(1, 10, size=1), melee(2, 5, 20), melee(11, 19))
    game = play(game, "move 1 east 2", "move 2 east", "attack 1 11", dice="2")
    assert game.kinds == ["move", "move", "attack"]


def test_a_move_may_end_in_contact():
    game = position(melee(1, 14, size=1), melee(11, 19, size=1))
    assert "attack 1 11" in play(game, "move 1 17.9,12").options


def test_a_move_may_leave_contact():
    assert play(in_contact(), "move 1 west 3").at(1) == (14.5, 12)


def test_several_squads_move_with_one_picture():
    game = play(far_apart(), "move 1-2 east 3")
    assert (game.at(1), game.at(2), game.kinds) == ((8, 12), (8, 18), ["move"])


def test_a_list_with_a_squad_that_has_moved_is_refused_whole():
    assert "Unit 2 has already" in refusal(play(far_apart(), "move 2 east 1"), "move 1,2 east")


def test_a_square_stands_for_its_centre():
    assert play(far_apart(), "move 1 B3").at(1) == (6, 10)


def test_a_destination_out_of_reach_means_as_far_as_it_can_and_the_report_says_so():
    game = play(far_apart(), "move 1 25,12")
    assert game.at(1) == pytest.approx((10, 12), abs=0.02)
    assert "as far as it can" in game.events[0].scene.outcome


@pytest.mark.parametrize("line", ["move 1 J3", "move 1 5,24.5", "move 1 9,2", "move 1 5,12"])
def test_a_move_off_the_table_into_lava_or_to_nowhere_is_refused(line):
    assert refusal(far_apart(table=table_with(lava=(Rect(8, 0, 10, 4),))), line)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("move 11 west", "Unit 11 is the enemy's. Yours are 1 and 2."),
        ("attack 1 2", "Unit 2 is your own. The enemy's are 11."),
        ("attack 1 12", "There is no unit 12. The units are 1, 2 and 11."),
        ("attack 1 blockade", "Minifigs can only attack an enemy squad."),
        ("shunt 1 11", "A skirmish has no “shunt”."),
        ("run 1 east", "A skirmish has no “run”."),
        ("parry", "There is nothing to answer."),
    ],
)
def test_a_refusal_says_what_is_wrong(line, reason):
    assert refusal(far_apart(), line).startswith(reason)


def test_close_combat_reaches_a_quarter_of_an_inch():
    def at_gap(gap):
        return position(melee(1, 10, size=1), melee(11, 11 + gap, size=1))

    assert play(at_gap(0.25), "attack 1 11").waiting == "east defence"
    assert refusal(at_gap(0.26), "attack 1 11") == (
        'Unit 1 is 0.3" from unit 11 and fights only in contact. It can charge: “charge 1 11”.'
    )


def test_ranged_reach_six_inches():
    def at_gap(gap):
        return position(ranged(1, 10, size=1), melee(11, 11 + gap))

    assert play(at_gap(6), "attack 1 11", dice="6 6 6").alive(11) == 5
    assert refusal(at_gap(6.01), "attack 1 11") == (
        'Unit 1 is 6.1" from unit 11 and shoots 6". It can still move 4". '
        "Try “move 1 toward 11; attack 1 11”."
    )


def test_a_squad_that_has_moved_is_not_told_that_it_can():
    game = play(position(ranged(1, 5), melee(11, 30)), "move 1 east 1")
    assert refusal(game, "attack 1 11").endswith('shoots 6".')


def test_only_minifigs_in_range_are_active():
    game = play(position(ranged(1, 12), melee(11, 19)), "attack 1 11", dice="2 2 2  1 1 1")
    assert len(game.events[0].scene.rolls[0].dice) == 3


def test_only_engaged_minifigs_are_active_in_close_combat():
    chain = melee(1, at=[(17.5, 12), (14.5, 12), (11.5, 12)])
    game = play(position(chain, melee(11, 18.6)), "attack 1 11", "parry", dice="2 2")
    assert len(game.events[-1].scene.rolls[0].dice) == 2


def test_a_wall_stops_a_shot_and_lava_does_not():
    between, squads = (Rect(16, 0, 17, 24),), (ranged(1, 14), melee(11, 19))
    assert "attack 1 11" in position(*squads, table=table_with(lava=between)).options
    walled = position(*squads, table=table_with(walls=between))
    assert "no clear line" in refusal(walled, "attack 1 11")


def test_the_minifig_that_is_seen_must_be_the_one_in_range():
    hidden_and_far = melee(11, at=[(19, 12), (21, 17)])
    table = table_with(walls=(Rect(16, 11.5, 17, 12.5),))
    game = position(ranged(1, 14, size=1), hidden_and_far, table=table)
    assert "no clear line" in refusal(game, "attack 1 11")


def test_engaged_ranged_need_no_line():
    behind_a_wall = ranged(1, at=[(17.5, 12), (15, 12)])
    table = table_with(walls=(Rect(16, 10, 16.5, 14),))
    game = position(behind_a_wall, melee(11, 18.6, size=1), table=table)
    game = play(game, "attack 1 11", "parry", dice="2 2  1 1")
    assert len(game.events[-1].scene.rolls[0].dice) == 2


def test_a_charge_moves_into_contact_and_declares_the_attack():
    game = play(position(melee(1, 15), ranged(11, 19)), "charge 1 11")
    assert game.waiting == "east defence"
    assert len(engaged(game.state, game.state.units[1].models, game.state.units[11].models)) == 6
    assert [event.scene.kind for event in game.events if event.pictured] == ["charge"]


def test_a_charge_is_refused_whole_if_contact_is_out_of_reach():
    def at_gap(gap):
        return position(melee(1, 10, size=1), melee(11, 11 + gap, size=1))

    assert play(at_gap(5.2), "charge 1 11").waiting == "east defence"
    assert "cannot reach unit 11" in refusal(at_gap(5.26), "charge 1 11")


def test_a_squad_in_contact_that_charges_just_attacks():
    game = play(in_contact(), "charge 1 11")
    assert (game.kinds, game.at(1)) == (["declare"], (17.5, 12))


def test_a_squad_that_has_moved_may_charge_only_what_it_touches():
    game = position(melee(1, 14, size=1), melee(11, 19, size=1))
    assert "already moved" in refusal(play(game, "move 1 east 1"), "charge 1 11")
    assert play(game, "move 1 east 3.9", "charge 1 11").waiting == "east defence"


def test_the_options_are_the_legal_orders():
    game = position(ranged(1, 15), melee(2, 3, 20), melee(11, 19), melee(12, 33, 3))
    assert game.options == ["move 1", "attack 1 11", "charge 1 11", "move 2", "end"]


def test_a_side_is_warned_of_attacks_that_it_has_not_made():
    game = play(two_fights(), "attack 1 11", "parry", dice=ALL_MISS)
    assert rules_of(game.state).warnings(game.state) == ["Melee #2 could still attack."]
    game = play(game, "attack 2 12", "parry", dice=ALL_MISS)
    assert rules_of(game.state).warnings(game.state) == []
