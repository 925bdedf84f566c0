import pytest
from msgspec.structs import replace

from engine.battle.melee.strikes import to_strike
from engine.core.measuring import least_gap
from tests.engine.battle.forces import (
    CARBINE,
    FIST,
    SOLDIER,
    SWORD,
    battle,
    block,
    conditions,
    hero,
    mixed,
    open_battle,
    row,
    scenes,
    tank,
    text,
    troopers,
    unit,
    walker,
    wounds,
)
from tests.engine.playing import play, refusal


def gap(game, one, another):
    return least_gap(game.state.units[one].models, game.state.units[another].models)


def struck(game):
    return [(roll.label, len(roll.dice)) for roll in scenes(game, "fight")[0].rolls]


def test_a_charge_moves_up_to_six_inches_into_contact():
    game = play(battle(unit(1, (20, 18)), unit(11, (27.25, 18))), "charge 1 11")
    assert game.at(1) == (26, 18)
    far = battle(unit(1, (20, 18)), unit(11, (27.26, 18)))
    assert refusal(far, "charge 1 11").startswith('Unit 1 is 6.3" from unit 11')


def test_as_many_chargers_join_the_fight_as_fit():
    game = play(battle(unit(1, *block(6, 20)), unit(11, *block(3, 25))), "charge 1 11")
    assert game.events[0].scene.outcome.endswith("6 engaged")


def test_a_unit_that_shot_may_charge_only_that_unit():
    game = battle(unit(1, (20, 18), weapons=[CARBINE]), unit(11, (25, 18)), unit(12, (20, 22)))
    game = play(game, "shoot 1 11", dice="1")
    assert "shot at unit 11" in refusal(game, "charge 1 12")
    assert gap(play(game, "charge 1 11"), 1, 11) <= 0.25


def test_a_character_who_outlives_the_unit_that_was_shot_may_be_charged():
    game = battle(
        unit(1, (20, 18), weapons=[CARBINE]), unit(11, (25, 18)), hero(12, (25, 19.5), joins=11)
    )
    assert "charge 1 12" in play(game, "shoot 1 11", dice="6 6").options


def test_a_model_has_one_more_attack_on_the_turn_that_it_charged():
    game = play(battle(troopers(1, (20, 18), a=2), unit(11, (24, 18))), "charge 1 11")
    game = play(game, "end", dice="1 1 1  1")
    assert struck(game) == [("Blows of #1: to hit", 3), ("Blows of #11: to hit", 1)]
    assert struck(play(game, "end", dice="1 1  1"))[0] == ("Blows of #1: to hit", 2)


def test_only_engaged_models_strike():
    ours = unit(1, (20, 18), (17, 18), (20, 14.99), (14.5, 18))
    game = play(battle(ours, unit(11, (21, 18), a=0)), "end", dice="1 1")
    assert struck(game) == [("Blows of #1: to hit", 2)]


@pytest.mark.parametrize(
    ("skill", "against", "needs"),
    [(4, 3, 3), (3, 3, 4), (3, 6, 4), (3, 7, 5), (0, 1, 5), (0, 0, 4)],
)
def test_the_roll_to_hit(skill, against, needs):
    game = battle(unit(1, (20, 18), ws=skill), unit(11, (21, 18), ws=against, a=0))
    assert to_strike(skill, against) == needs
    assert play(game, "end", dice=f"{needs} 4").alive(11) == 0
    assert play(game, "end", dice=f"{needs - 1}").alive(11) == 1


def test_the_most_common_ws_is_struck_at():
    models = [replace(SOLDIER, ws=7, a=0), replace(SOLDIER, ws=2, a=0, count=2)]
    game = battle(unit(1, (20, 18)), mixed(11, row(3, 21), models))
    assert scenes(play(game, "end", dice="1"), "fight")[0].rolls[0].needs == "3+"


def test_the_higher_initiative_strikes_first_and_the_dead_do_not_strike():
    game = play(battle(unit(1, (20, 18)), unit(11, (21, 18), i=4)), "end", dice="4 4")
    assert (game.alive(1), game.alive(11)) == (0, 1)


@pytest.mark.parametrize(("side", "first"), [("west", 1), ("east", 11)])
def test_equals_strike_at_once_and_the_side_whose_turn_it_is_rolls_first(side, first):
    game = play(battle(unit(1, (20, 18)), unit(11, (21, 18)), side=side), "end", dice="4 4  4 4")
    assert (game.alive(1), game.alive(11)) == (0, 0)
    assert struck(game)[0][0] == f"Blows of #{first}: to hit"


def test_a_power_weapon_allows_only_an_invulnerable_save():
    def against(enemy):
        return battle(troopers(1, (20, 18), weapons=[SWORD]), enemy)

    assert play(against(troopers(11, (21, 18), a=0)), "end", dice="4 4").alive(11) == 0
    assert wounds(play(against(hero(11, (21, 18), a=0)), "end", dice="4 4 4"), 11) == 3


def test_a_fist_doubles_strength_allows_no_save_and_strikes_last():
    game = battle(troopers(1, (20, 18), weapons=[FIST], i=10), troopers(11, (21, 18), i=0, w=3))
    game = play(game, "end", dice="1  4 2")
    assert [label for label, _ in struck(game)][:2] == [
        "Blows of #11: to hit",
        "Fist of #1: to hit",
    ]
    assert game.alive(11) == 0


def test_a_fist_doubles_to_at_most_ten():
    game = battle(troopers(1, (20, 18), weapons=[FIST], s=6), unit(11, (21, 18), t=10, a=0))
    assert play(game, "end", dice="6 3").alive(11) == 1


def test_a_model_between_two_enemies_strikes_the_nearer_and_a_tank_last():
    enemies = unit(11, (21.2, 18), a=0), unit(12, (18.9, 18), a=0), tank(13, (20, 20.5))
    game = play(battle(unit(1, (20, 18)), *enemies), "end", dice="4 4  1 1")
    assert [game.alive(number) for number in (11, 12, 13)] == [1, 0, 1]


def losing(*others, side="west", **losers):
    """West's trooper kills two of four that do not strike back."""
    ours = troopers(1, (29, 18), a=2)
    return open_battle(ours, unit(11, *row(4, 30), a=0, **losers), *others, side=side)


KILLS = "6 6  6 6"


def test_the_losers_test_at_minus_the_difference():
    assert conditions(play(losing(), "end", dice=f"{KILLS}  2 3"), 11) == ()
    assert play(losing(), "end", dice=f"{KILLS}  3 3  6 1").alive(11) == 0


def test_a_double_one_always_passes():
    assert play(losing(ld=2), "end", dice=f"{KILLS}  1 1").alive(11) == 2
    assert play(losing(ld=2), "end", dice=f"{KILLS}  1 2  6 1").alive(11) == 0


def test_the_fearless_never_test():
    assert "nerve" not in play(losing(traits="fearless"), "end", dice=KILLS).kinds


def test_nobody_tests_after_a_level_fight():
    game = battle(unit(1, (20, 18), (18.8, 18)), unit(11, (21, 18), (22.2, 18)))
    game = play(game, "end", dice="4 1  4   4 1  4")
    assert "level at 1 wound each" in text(game)
    assert "nerve" not in game.kinds


def test_wounds_are_counted_and_not_models():
    game = battle(troopers(1, (20, 18), weapons=[FIST]), unit(11, (21, 18), (22.2, 18), w=3, a=0))
    game = play(game, "end", dice="6 6  2 2")
    assert scenes(game, "nerve")[0].rolls[0].needs == "4 or less"


def test_the_losers_are_wiped_out_if_the_winners_match_them_and_flee_otherwise():
    assert play(losing(), "end", dice=f"{KILLS}  6 6  2 3").alive(11) == 0
    game = play(losing(side="east"), "end", dice=f"{KILLS}  6 6  4 2  3 2")
    assert conditions(game, 11) == ("fleeing",)
    assert game.at(11).x == pytest.approx(35, abs=0.1)


def test_every_unit_of_the_losing_side_in_a_fight_tests():
    game = play(losing(unit(12, (29, 19.2), a=0)), "end", dice=f"{KILLS}  1 1  1 1")
    assert len(scenes(game, "nerve")) == 2


def test_separate_fights_are_scored_apart():
    other_fight = unit(2, (20, 14), a=0), unit(12, (21, 14), a=0)
    game = play(losing(*other_fight), "end", dice=f"{KILLS}  1 1")
    assert (len(scenes(game, "fight")), len(scenes(game, "nerve"))) == (2, 1)


def test_losses_in_a_fight_call_for_no_second_test():
    assert play(losing(), "end", dice=f"{KILLS}  1 1").kinds.count("nerve") == 1


def test_units_still_in_the_fight_close_in():
    ours = unit(1, (29, 18), (26.5, 18), (24, 18), a=0)
    game = play(battle(ours, unit(11, (30, 18), a=0)), "end")
    assert game.at(1) == (29, 18)
    assert game.at(1, 3).x > 27
    assert "closes in" in text(game)


def test_a_hit_through_a_walkers_armour_counts_as_a_wound_but_a_walker_never_tests():
    game = battle(troopers(1, (20, 18), s=7, a=1, i=5), walker(11, (21.5, 18), a=0))
    game = play(game, "end", dice="4 6 1")
    assert "this fight goes to West, by 1 wound to 0" in text(game)
    assert "nerve" not in game.kinds


def test_a_tank_does_not_strike_back_and_those_who_touch_it_strike_at_every_end():
    game = battle(troopers(1, (20, 18)), tank(11, (22.5, 18), a=3, ws=5, s=5))
    assert play(game, "end", "end", dice="1  1").kinds.count("fight") == 2


def test_a_melee_weapon_may_have_a_strength_and_an_ap_and_the_best_is_used():
    axe = replace(SWORD, name="Axe", s=6, ap=3, traits=())
    game = battle(troopers(1, (20, 18), weapons=[SWORD, axe]), troopers(11, (21, 18), a=0))
    assert play(game, "end", dice="4 2").alive(11) == 0


def test_nobody_strikes_at_an_enemy_destroyed_at_a_higher_initiative():
    game = battle(troopers(1, (20, 18)), unit(2, (22, 18)), unit(11, (21, 18)))
    assert len(struck(play(game, "end", dice="6 6"))) == 2


def test_the_enemy_with_the_best_initiative_pursues():
    game = play(losing(unit(2, (30, 19.2), a=0, i=6)), "end", dice=f"{KILLS}  6 6  1 4")
    assert "Unit #2 runs it down" in text(game)


def test_losers_with_nobody_left_to_pursue_them_simply_flee():
    theirs = unit(11, *row(4, 30), i=4)
    game = open_battle(troopers(1, (29, 18), a=2, save=None), theirs, side="east")
    game = play(game, "end", dice=f"6 1 1  6   {KILLS}  6 6  1 1")
    assert (game.alive(1), conditions(game, 11)) == (0, ("fleeing",))


def test_a_walker_strikes_without_the_weapon_that_a_quicker_blow_destroyed():
    brute = troopers(1, (31.5, 18), s=8)
    game = battle(brute, walker(11, (33, 18), weapons=(FIST,), a=1))
    game = play(game, "end", dice="4 5 3  4 2 3")
    assert game.alive(1) == 1


def test_all_who_touch_the_blockade_strike_it_in_order_of_initiative():
    slow, quick = troopers(1, (45.5, 14), weapons=(FIST,)), troopers(2, (45.5, 22), s=10)
    game = play(battle(slow, quick), "end", dice="4 5")
    assert game.state.blockade is None
