import math

import pytest
from msgspec.structs import replace

from engine.content.library import bundled_scenario
from engine.core.geometry import Rect
from engine.core.scene import Burst, Fallen, Flight
from tests.engine.battle.forces import (
    CARBINE,
    FIST,
    battle,
    block,
    conditions,
    hero,
    marks,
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

WIN = "3  4 2"  # a trooper hits, and its 8 beats a soldier's 5
LOSE = "3  1 6"  # its 5 loses to 9
TABLE = bundled_scenario("cross-the-bridge").table


def facing(*others, x=33, y=18, target=unit, house=None, **changes):
    """A trooper in contact after its charge, with two tries."""
    return battle(troopers(1, (x - 3, y)), target(11, (x, y), **changes), *others, house=house)


def test_a_shunt_needs_a_model_whose_centre_is_on_the_bridge():
    assert play(facing(x=60), "shunt 1 11 east", dice=WIN).at(11) == (68, 18)
    assert "centre is on the bridge" in refusal(facing(x=60.01), "shunt 1 11")


def test_the_charge_must_end_touching_such_a_model():
    game = battle(troopers(1, (66, 18)), unit(11, (61.5, 18), (59, 18)))
    assert "It can charge: “charge 1 11”" in refusal(game, "shunt 1 11")
    assert ("charge 1 11" in game.options, "shunt 1 11" in game.options) == (True, False)


def test_a_tank_cannot_be_shunted_and_a_walker_can():
    assert "cannot be shunted" in refusal(facing(target=tank), "shunt 1 11")
    assert play(facing(target=walker), "shunt 1 11 east 2", dice="4  6 1").at(11) == (35, 18)


def test_a_unit_that_shot_cannot_shunt():
    game = battle(troopers(1, (30, 18), weapons=[CARBINE]), unit(11, (33, 18)))
    assert "It can charge: “charge 1 11”" in refusal(
        play(game, "shoot 1 11", dice="1"), "shunt 1 11"
    )


def test_a_try_for_each_attack_and_one_for_charging_told_as_one_event():
    game = battle(troopers(1, (30, 18), a=3), unit(11, (33, 18)))
    game = play(game, "shunt 1 11", dice="2  3 3 4  1  2")
    assert (game.at(11), game.kinds) == ((33, 18), ["charge", "shunt"])
    assert [len(roll.dice) for roll in game.events[1].scene.rolls] == [4, 1, 1]


def test_only_chargers_in_contact_try_and_in_model_order():
    ours = troopers(1, (26, 18), (28.5, 18), (23.5, 18))
    game = play(battle(ours, unit(11, (35.5, 18))), "shunt 1 11", dice="1 1")
    assert game.state.units[1].status.deeds.shunters == ((1, 2),)


def test_the_contest_is_of_strength_without_weapons():
    game = battle(troopers(1, (30, 18), weapons=[FIST]), unit(11, (33, 18)))
    assert play(game, "shunt 1 11", dice="3  3 4  1").at(11) == (33, 18)


def test_the_next_try_is_at_the_nearest_model_still_touched():
    game = battle(troopers(1, (26, 18.5), base=3), unit(11, (33, 19.05), (33, 18)))
    game = play(game, "shunt 1 11", dice=f"{WIN}  {WIN}")
    assert (game.alive(11), game.kinds) == (0, ["charge", "lava", "lava", "shunt"])
    assert [marks(scene, Flight)[0].piece.at.y for scene in scenes(game, "lava")] == [18, 19.05]


def test_a_charger_that_is_moved_loses_its_other_tries():
    game = play(facing(), "east: standing fling west", "shunt 1 11", dice=LOSE)
    assert game.at(1).x == pytest.approx(23, abs=0.3)


def test_after_none_a_charger_keeps_its_other_tries():
    game = play(facing(), "east: standing fling none", "shunt 1 11", dice=f"{LOSE}  {WIN}")
    assert (game.alive(1), game.alive(11)) == (1, 0)
    assert play(facing(), "shunt 1 11 none", dice=f"{WIN}  {WIN}").at(11) == (33, 18)


def test_the_defender_may_ask_to_aim_each_fling():
    game = play(facing(), "east: standing fling ask", "shunt 1 11", dice=LOSE)
    assert game.waiting == "east fling"
    assert game.events[-1].scene.waiting == ("east", "fling")
    assert (game.options[0], game.options[-1], len(game.options)) == (
        "fling lava",
        "fling none",
        10,
    )
    game = play(game, "fling south 3")
    assert (game.at(1).y, game.waiting) == (21, "west orders")


def test_nothing_shows_whether_a_standing_order_aimed_the_fling():
    asked = play(facing(), "east: standing fling ask", "shunt 1 11", "fling lava", dice=LOSE)
    assert asked.events == play(facing(), "shunt 1 11", dice=LOSE).events


@pytest.mark.parametrize(("y", "side"), [(17, 12), (18, 12), (18.01, 24)])
def test_lava_means_the_nearer_side_and_north_if_level(y, side):
    (scene,) = scenes(play(facing(y=y), "shunt 1 11", dice=WIN), "lava")
    assert marks(scene, Burst)[0].at.y == pytest.approx(side, abs=0.5)
    assert (len(marks(scene, Flight)), len(marks(scene, Fallen))) == (1, 1)


def test_lava_means_the_other_side_if_only_that_way_reaches_it():
    game = play(facing(tank(2, (33, 14.2)), y=17.5), "shunt 1 11", dice=WIN)
    assert "south, into the lava" in text(game)


@pytest.mark.parametrize(("aim", "x"), [("east", 41), ("east 3", 36), ("east 20", 41)])
def test_a_fling_goes_up_to_the_winners_total(aim, x):
    assert play(facing(), f"shunt 1 11 {aim}", dice=WIN).at(11) == (x, 18)


def test_by_the_house_rule_it_goes_the_margin():
    assert play(facing(house={"shunt": "margin"}), "shunt 1 11 east", dice=WIN).at(11) == (36, 18)


def test_a_base_exactly_at_the_edge_is_safe_and_any_overlap_is_in_the_lava():
    assert play(facing(), "shunt 1 11 north 5.5", dice=WIN).at(11) == (33, 12.5)
    assert play(facing(), "shunt 1 11 north 5.51", dice=WIN).alive(11) == 0
    assert play(facing(y=12.5), "shunt 1 11 east", dice=WIN).at(11) == (41, 12.5)


def test_a_flung_model_flies_over_others_and_lands_short_of_a_base():
    others = unit(2, (36, 18)), walker(12, (38.5, 21)), unit(13, (41.5, 18))
    assert play(facing(*others), "shunt 1 11 east", dice=WIN).at(11) == (40.5, 18)
    others = unit(2, (39.6, 18)), unit(13, (41, 18))
    assert play(facing(*others), "shunt 1 11 east", dice=WIN).at(11) == (38.6, 18)


def test_it_stops_in_the_first_lava_whoever_stands_at_the_edge():
    assert play(facing(unit(12, (33, 12.5))), "shunt 1 11", dice=WIN).alive(11) == 0


def test_a_tank_the_blockade_a_wall_or_the_tables_edge_stops_it():
    assert play(facing(tank(12, (38, 18))), "shunt 1 11 east", dice=WIN).at(11) == (35.5, 18)
    assert play(facing(x=42), "shunt 1 11 east", dice=WIN).at(11) == (45.5, 18)
    pair = troopers(1, (30, 18)), unit(11, (33, 18))
    walled = battle(*pair, table=replace(TABLE, walls=(Rect(37, 16, 38, 20),)))
    assert play(walled, "shunt 1 11 east", dice=WIN).at(11) == (36.5, 18)
    strong = battle(troopers(1, (15, 18), s=10), unit(11, (12, 18)))
    assert play(strong, "shunt 1 11 west", dice="3  6 1").at(11) == (0.5, 18)


def test_an_opponent_with_no_room_to_fly_can_be_tried_again():
    game = play(facing(x=45.5), "shunt 1 11 east", dice=f"{WIN}  1")
    assert "no room to fly east" in text(game)


def test_plain_flings_share_one_picture():
    game = battle(troopers(1, (30, 15), (30, 17.5)), unit(11, (33, 15), (33, 17.5)))
    game = play(game, "shunt 1 11 east", dice=f"{WIN}  {WIN}")
    assert game.kinds == ["charge", "fling"]
    assert len(marks(game.events[1].scene, Flight)) == 2


@pytest.mark.parametrize(("saves", "left"), [("3 3", 2), ("3 2", 1), ("2 2", 0)])
def test_lava_takes_a_wound_and_one_more_for_each_failed_armour_save(saves, left):
    game = play(facing(target=hero), "shunt 1 11", dice=f"{WIN}  {saves}")
    assert (wounds(game, 11) if game.alive(11) else 0) == left
    assert not left or game.at(11) == (33, 12.5)


def test_lava_kills_a_model_with_one_wound_or_no_armour_save_and_rolls_nothing():
    assert play(facing(save=2), "shunt 1 11", dice=WIN).alive(11) == 0
    assert play(facing(target=hero, save=None), "shunt 1 11", dice=WIN).alive(11) == 0


def test_a_survivor_climbs_out_at_the_nearest_free_ground():
    game = play(facing(unit(12, (33, 12.5)), target=hero), "shunt 1 11", dice=f"{WIN}  6 6")
    assert 1 <= math.dist(game.at(11), (33, 12.5)) < 1.1
    assert game.at(11).y >= 12.5


def test_lava_wrecks_a_walker():
    game = play(facing(target=walker), "shunt 1 11", dice="4  6 1")
    assert (game.alive(11), game.events[-1].scene.outcome) == (0, "wrecked")


def test_a_model_that_tried_does_not_strike_but_the_rest_and_the_enemy_do():
    game = battle(troopers(1, (26, 18), (23.5, 18)), unit(11, (33, 18)))
    game = play(game, "shunt 1 11", "end", dice="1 1   1 1  1")
    assert [(r.label, len(r.dice)) for r in scenes(game, "fight")[0].rolls] == [
        ("Blows of #1: to hit", 2),
        ("Blows of #11: to hit", 1),
    ]


def test_a_death_by_shunting_is_a_wound_in_the_fight_that_follows():
    game = battle(troopers(1, (26, 18.5), base=3), unit(11, (33, 18), (33, 19.05), a=0))
    game = play(game, "shunt 1 11", "end", dice=f"{WIN}  1   3 3")
    (nerve,) = scenes(game, "nerve")
    assert nerve.rolls[0].needs == "6 or less"
    assert "1 death by shunting counts against East" in text(game)


def test_with_no_fight_it_counts_toward_the_test_for_losses():
    def after(size, dice=""):
        game = open_battle(troopers(1, (30, 18)), unit(11, *row(size, 33, step=2)))
        return play(game, "shunt 1 11", "end", dice=f"{WIN}  {dice}")

    assert scenes(after(4, "3 4"), "nerve")[0].rolls[0].needs == "7 or less"
    assert "nerve" not in after(5).kinds


def test_a_whole_mob_shunts_in_a_few_pictures():
    game = battle(unit(1, *block(27, 20, wide=9)), unit(11, *block(9, 25, wide=9)))
    tries = 2 * 9
    game = play(game, "shunt 1 11", dice="1 " * tries)
    assert game.kinds == ["charge", "shunt"]
    assert conditions(game, 1) == ("charged",)
