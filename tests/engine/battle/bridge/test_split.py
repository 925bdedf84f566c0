from msgspec.structs import replace

from engine.core.measuring import together
from tests.engine.battle.forces import (
    CARBINE,
    battle,
    conditions,
    hero,
    row,
    scenes,
    troopers,
    unit,
)
from tests.engine.playing import play, refusal

WIN, LOSE = "3  4 2", "3  1 6"


def split(aim="north 4", *others, models=3, x=33, **changes):
    target = unit(11, *row(models, x, step=2.5), weapons=[CARBINE], traits="fearless", **changes)
    return play(battle(troopers(1, (x - 3, 18)), target, *others), f"shunt 1 11 {aim}", dice=WIN)


def test_a_unit_is_split_once_a_gap_of_more_than_two_inches_opens():
    assert split("north 1.65").waiting == "west orders"
    game = split("north 1.66")
    assert (game.waiting, game.options) == ("east split", ["regroup", "fight"])


def test_a_unit_that_was_apart_already_is_not_split():
    target = unit(11, (33, 18), (35.5, 18), (41, 18))
    game = play(battle(troopers(1, (30, 18)), target), "shunt 1 11 north 4", dice=WIN)
    assert game.waiting == "west orders"


def test_fighting_on_kills_every_model_outside_the_largest_group():
    assert play(split(), "fight").living(11) == [2, 3]


def test_of_two_equal_groups_the_one_nearer_the_enemy_stays():
    assert play(split("north 4", models=2), "fight").living(11) == [2]
    assert play(split("northwest 2", models=2), "fight").living(11) == [1]


def test_strays_that_die_count_as_deaths_by_shunting():
    assert play(split(), "fight").state.units[11].status.losses.shunt == 1


def test_a_standing_order_answers_and_nothing_shows_it():
    game = battle(troopers(1, (30, 18)), unit(11, *row(3, 33, step=2.5)))
    standing = play(game, "east: standing split fight", "shunt 1 11 north 4", dice=WIN)
    assert standing.events == play(game, "shunt 1 11 north 4", "fight", dice=WIN).events


def test_the_targets_owner_decides_first():
    ours = troopers(1, (30, 15), (30, 17.5), (30, 20), a=0)
    game = battle(ours, unit(11, (33, 15), (33, 17.5), (33, 20)))
    game = play(game, "east: standing fling west", "shunt 1 11 east", dice=f"{WIN}  1  {LOSE}")
    assert game.waiting == "east split"
    game = play(game, "regroup")
    assert game.waiting == "west split"
    assert play(game, "fight").living(1) == [1, 2]


def test_strays_regroup_by_themselves_and_that_is_the_units_move():
    game = play(split(), "regroup", "end")
    assert together(game.state.units[11].models)
    assert (game.at(11, 2), conditions(game, 11)) == ((35.5, 18), ("moved",))
    assert "moved this turn" in refusal(game, "move 11 east")
    assert {"attack 11 1", "charge 11 1", "shunt 11 1"} <= set(game.options)


def test_until_it_is_together_it_cannot_shoot_charge_or_shunt():
    game = play(split("west", move=2), "regroup", "end")
    assert conditions(game, 11) == ("regrouping", "moved")
    for verb in ("shoot", "charge", "shunt"):
        assert "until it is together" in refusal(game, f"{verb} 11 1")
    before = game.at(11)
    assert play(game, "end", "end").at(11) != before


def test_they_regroup_even_while_locked_and_its_engaged_models_fight():
    game = play(split("west", troopers(2, (42, 18), a=0), move=1), "regroup", "charge 2 11")
    game = play(game, "end", dice="1  1 1")
    assert scenes(game, "fight")[0].rolls[1].label == "Blows of #11: to hit"
    assert any(scene.headline == "Unit #11 regroups" for scene in scenes(game, "move"))


def escorted(aim):
    target = unit(11, (35.5, 18), (38, 18)), hero(12, (33, 18), joins=11)
    return play(battle(troopers(1, (30, 18)), *target), f"shunt 1 11 {aim}", dice=WIN)


def test_a_character_flung_more_than_two_inches_away_becomes_a_unit_of_its_own():
    assert escorted("north 1.65").state.units[12].joined == 11
    game = escorted("north 1.66")
    assert (game.state.units[12].joined, game.alive(12), game.waiting) == (None, 1, "west orders")


def test_a_character_neither_holds_a_unit_together_nor_dies_with_the_strays():
    game = split("north 4", hero(12, (34.5, 15.5), joins=11))
    assert game.waiting == "east split"
    game = play(game, "fight")
    assert (game.living(11), game.alive(12)) == ([2, 3], 1)


def test_a_regrouping_unit_may_run():
    assert "run 11" in play(split("west", move=2), "regroup", "end").options


def test_a_unit_that_is_together_again_by_other_means_keeps_its_move():
    game = split("north 4", troopers(2, (45, 18), weapons=[replace(CARBINE, shots=2)]))
    game = play(game, "regroup", "shoot 2 11", "end", dice="6 1  6")
    assert (game.living(11), conditions(game, 11)) == ([2, 3], ())
