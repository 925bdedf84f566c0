from functools import partial

import pytest

from engine.core.scene import Fallen
from engine.core.state import Luck
from tests.engine.playing import play, position, refusal
from tests.engine.squads import ALL_MISS, in_contact, melee, ranged, tank


def parried(game, dice):
    return play(game, "attack 1 11", "parry", dice=dice)


def countered(game, dice):
    return play(game, "attack 1 11", "counter", dice=dice)


def test_the_defender_declares_before_any_die_is_rolled():
    game = play(in_contact(), "attack 1 11")
    assert (game.waiting, game.options) == ("east defence", ["parry", "counter"])


def test_a_defender_with_nobody_active_parries_without_being_asked():
    game = play(position(ranged(1, 14, size=1), melee(11, 19)), "attack 1 11", dice="3 5 4")
    assert (game.waiting, game.alive(11)) == ("west orders", 6)


def test_ranged_who_can_shoot_back_are_asked():
    assert play(position(ranged(1, 12), ranged(11, 19)), "attack 1 11").waiting == "east defence"


@pytest.mark.parametrize("line", ["west: end", "west: move 1 west", "west: parry", "east: accept"])
def test_nothing_else_is_accepted_while_the_defence_is_awaited(line):
    game = play(in_contact(), "attack 1 11")
    assert "waiting for East to Parry or Counter-attack" in refusal(game, line)


def test_every_step_shows_its_dice_from_high_to_low():
    game = parried(in_contact(), "2 3 6 2 5 4  1 5 3 4  4 6")
    use, damage, parry = game.events[-1].scene.rolls
    assert [die.face for die in use.dice] == [6, 5, 4, 3, 2, 2]
    assert [die.face for die in damage.dice] == [5, 4, 3, 1]
    assert [(die.face, die.against) for die in parry.dice] == [(6, 6), (4, 5)]
    assert (use.passes, damage.passes, parry.passes, game.alive(11)) == (4, 2, 1, 5)


def test_successful_attacks_carry_the_highest_use_rolls():
    assert parried(in_contact(), "3 6 2 2 2 2  4 1  5").alive(11) == 5


@pytest.mark.parametrize(("die", "alive"), [(3, 5), (4, 6), (5, 6)])
def test_a_parry_holds_if_it_at_least_equals_its_use_roll(die, alive):
    assert parried(in_contact(), f"4 2 2 2 2 2  6  {die}").alive(11) == alive


def test_parry_dice_are_paired_from_high_to_low_even_where_that_saves_fewer():
    assert parried(in_contact(), "6 4 2 2 2 2  6 6  3 5").alive(11) == 4


def test_ranged_who_stood_still_add_one_to_their_use_dice():
    game = position(ranged(1, 14, size=1), melee(11, 19))
    assert play(game, "attack 1 11", dice="2  5  2").alive(11) == 5
    assert play(game, "attack 1 11", dice="2  5  3").alive(11) == 6


def test_a_stationary_six_cannot_be_parried():
    game = position(ranged(1, 14, size=1), melee(11, 19))
    assert play(game, "attack 1 11", dice="6  5  6").alive(11) == 5


def test_the_bonus_is_not_added_to_damage():
    game = position(ranged(1, 14, size=1), melee(11, 19))
    assert play(game, "attack 1 11", dice="6  4").alive(11) == 6


def test_ranged_who_moved_have_no_bonus_until_their_next_turn():
    game = play(position(ranged(1, 13, size=1), melee(11, 19)), "move 1 east 1")
    assert play(game, "attack 1 11", dice="2").alive(11) == 6
    assert play(game, "end", "end", "attack 1 11", dice="2  5  1").alive(11) == 5


def test_ranged_who_charge_have_no_bonus():
    game = position(ranged(1, 15, size=1), melee(11, 19))
    assert play(game, "charge 1 11", "parry", dice="2").alive(11) == 6


def test_ranged_in_contact_keep_their_bonus():
    assert parried(in_contact(ranged, melee), f"{ALL_MISS}  5 1 1 1 1 1  2").alive(11) == 5


def test_against_a_counter_attack_every_successful_attack_kills_before_the_survivors_roll():
    game = countered(in_contact(), "3 3 2 2 2 2  4 4  2 2 2 2")
    assert (game.alive(1), game.alive(11)) == (6, 4)


@pytest.mark.parametrize(("west", "east", "lost"), [(melee, tank, 1), (tank, melee, 3)])
def test_a_counter_attack_kills_on_the_defenders_use_with_no_damage_roll(west, east, lost):
    assert countered(in_contact(west, east), f"{ALL_MISS}  4 3 3 2 2 2").alive(1) == 6 - lost


def test_a_counter_attack_has_no_bonus_and_its_ones_are_plain_misses():
    game = countered(in_contact(), f"{ALL_MISS}  2 2 2 1 1 1")
    assert (game.alive(1), game.waiting) == (6, "west orders")


def test_only_active_defenders_strike_back():
    game = position(ranged(1, 12, size=3), ranged(11, 19))
    assert countered(game, "2 2 2  1 1 1  6 6 2").alive(1) == 1


def test_who_is_active_is_fixed_when_the_attack_is_declared():
    """Two attackers in contact roll ones and one dies. The defender that it touched still rolls."""
    attackers = melee(1, at=[(17.5, 10), (17.5, 16)])
    game = position(attackers, melee(11, at=[(18.6, 10), (18.6, 16)]))
    game = play(game, "attack 1 11", "counter", "suggest casualty", "accept", dice="1 1  2 2")
    assert (game.living(1), len(game.events[-1].scene.rolls[-1].dice)) == ([1], 2)


def test_attackers_who_missed_fall_first():
    game = countered(in_contact(), "2 6 2 6 6 6  1 1 1 1  6 6 1 1 1 1")
    assert game.living(1) == [2, 4, 5, 6]


def test_after_those_who_missed_the_others_fall_in_casualty_order():
    game = countered(in_contact(), "2 6 6 6 6 6  1 1 1 1 1  6 6 1 1 1 1")
    assert game.living(1) == [2, 3, 4, 5]


def test_the_attackers_farthest_from_the_defenders_fall_first():
    strung_out = melee(1, at=[(15, 12), (17.5, 12), (16.3, 12)])
    game = position(strung_out, melee(11, 18.6, size=1))
    assert countered(game, "2 2 2  6").living(1) == [2, 3]


def test_the_defenders_farthest_from_the_attackers_fall_first():
    strung_out = melee(11, at=[(21, 12), (18.6, 12), (19.8, 12)])
    game = parried(position(melee(1, 17.5), strung_out), "6 2 2 2 2 2  6  1")
    assert game.living(11) == [2, 3]
    assert [m.piece.at for m in game.events[-1].scene.marks if isinstance(m, Fallen)] == [(21, 12)]


def test_kills_beyond_a_squads_size_are_lost():
    game = in_contact(melee, partial(ranged, size=2), melee(12, 22))
    game = parried(game, "6 6 6 2 2 2  6 6 6  1 1 1")
    assert (game.alive(11), game.alive(12), game.events[-1].scene.outcome) == (0, 6, "kills 2")


def test_a_destroyed_squad_does_not_strike_back():
    game = in_contact(melee, partial(ranged, size=1), melee(12, 30))
    assert countered(game, "6 2 2 2 2 2  6").alive(1) == 6


def test_a_squad_may_defend_any_number_of_times_and_still_attack():
    game = in_contact(melee, ranged, ranged(2, 20, 17, size=1))
    game = countered(game, f"{ALL_MISS}  6 1 1 1 1 1")
    game = play(game, "attack 2 11", "counter", dice="2  1  6 1 1 1 1 1")
    assert (game.alive(1), game.alive(2)) == (5, 0)
    assert "attack 11 1" in play(game, "end").options


def test_luck_counts_each_die_once():
    game = play(in_contact(), "attack 1 11", "parry", "suggest nothing", dice="1 6 2 2 2 2  3")
    assert game.state.luck["west"] == Luck(dice=7, passed=1, expected=4.5)
