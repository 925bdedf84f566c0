import pytest
from msgspec.structs import replace

from engine.battle.damage.armour import quarter_toward
from engine.core.geometry import Point
from engine.core.scene import Burst
from tests.engine.battle.forces import (
    CARBINE,
    FIST,
    LANCE,
    MELTA,
    RIFLE,
    battle,
    conditions,
    marks,
    open_battle,
    scenes,
    tank,
    text,
    troopers,
    unit,
    walker,
)
from tests.engine.playing import play, refusal


def ambush(*others, weapon=LANCE, guns=(CARBINE, LANCE), **target):
    return battle(
        troopers(1, (20, 18), weapons=[weapon]), tank(11, (30, 18), weapons=guns, **target), *others
    )


def penetrated(*damage, **changes):
    game = ambush(weapon=replace(LANCE, shots=len(damage)), **changes)
    return play(game, "shoot 1 11", dice="6 6 " * len(damage) + " ".join(map(str, damage)))


def weapons(game):
    return [weapon.name for weapon in game.state.units[11].models[0].profile.weapons]


@pytest.mark.parametrize(
    ("bearing", "quarter"),
    [
        (0, "front"),
        (45, "front"),
        (46, "side"),
        (135, "side"),
        (136, "rear"),
        (224, "rear"),
        (315, "front"),
    ],
)
def test_armour_is_in_quarters_about_the_facing(bearing, quarter):
    centre = Point(30, 18)
    assert quarter_toward(centre.along(70 + bearing, 9), centre, 70) == quarter


@pytest.mark.parametrize(("facing", "glances"), [(270, 4), (0, 2), (90, 1)])
def test_equal_to_the_armour_glances_at_minus_two_and_above_it_penetrates(facing, glances):
    game = ambush(facing=facing)
    assert conditions(play(game, "shoot 1 11", dice=f"6 {glances} 4"), 11) == ("stunned",)
    assert conditions(play(game, "shoot 1 11", dice=f"6 {glances + 1} 4"), 11) == ("immobile",)


def test_below_the_armour_rolls_no_damage():
    assert "unharmed" in text(play(ambush(), "shoot 1 11", dice="6 3"))


def test_ap_one_adds_one_to_damage():
    game = ambush(weapon=replace(LANCE, ap=1))
    assert play(game, "shoot 1 11", dice="6 5 4").alive(11) == 0
    assert conditions(play(game, "shoot 1 11", dice="6 4 5"), 11) == ("immobile",)


def test_melta_rolls_two_dice_within_half_range():
    def at(x):
        return battle(troopers(1, (x, 18), weapons=[MELTA]), tank(11, (30, 18)))

    assert play(at(21.5), "shoot 1 11", dice="6  3 3  4").alive(11) == 0
    assert play(at(21.49), "shoot 1 11", dice="6  3").alive(11) == 1


def test_shaken_means_no_shooting_in_its_next_turn_only():
    game = play(penetrated(1), "end")
    assert "shaken" in refusal(game, "shoot 11 1")
    assert "move 11" in game.options
    assert "attack 11 1" in play(game, "end", "end").options


def test_stunned_means_no_moving_either():
    game = play(penetrated(2, 1), "end")
    assert "stunned" in refusal(game, "move 11 east")
    assert "stunned" in refusal(game, "shoot 11 1")
    assert {"move 11", "attack 11 1"} <= set(play(game, "end", "end").options)


def test_a_tank_stunned_in_its_own_turn_waits_out_the_next_one():
    game = battle(tank(1, (20, 18)), troopers(11, (22.5, 18), s=6))
    game = play(game, "end", dice="5 2")
    assert "stunned" in refusal(play(game, "move 11 east", "end"), "move 1 west")


def test_a_three_destroys_the_strongest_weapon_and_with_none_left_immobilises():
    assert weapons(penetrated(3)) == ["Carbine"]
    assert conditions(penetrated(3, 3), 11) == ("2 weapons lost",)
    assert conditions(penetrated(3, 3, 3), 11) == ("immobile", "2 weapons lost")
    assert penetrated(3, 3, 3, 3).alive(11) == 0


def test_a_four_immobilises_then_takes_weapons_then_wrecks():
    assert "immobile" in refusal(play(penetrated(4), "end", "end", "end"), "move 11 east")
    assert weapons(penetrated(4, 4)) == ["Carbine"]
    assert weapons(penetrated(4, 4, 4)) == []
    assert penetrated(4, 4, 4, 4).alive(11) == 0
    assert conditions(penetrated(4, guns=()), 11) == ("immobile",)


def test_a_five_wrecks_and_removes_it():
    game = penetrated(5)
    assert (game.alive(11), game.kinds) == (0, ["shoot"])


def test_damage_is_rolled_even_after_a_wreck_and_it_may_still_explode():
    game = ambush(weapon=replace(LANCE, shots=3))
    game = play(game, "shoot 1 11", dice="6 6 6  6 6 6  5 6 6  1")
    assert game.kinds == ["shoot", "explosion"]


def test_an_explosion_is_a_strength_three_hit_on_each_model_within_one_die():
    others = unit(2, (30, 22.5)), unit(12, (34.5, 18), (34.51, 19.2), t=4), unit(13, (30, 13.49))
    game = play(ambush(*others), "shoot 1 11", dice="6 6 6  2  4  4")
    assert [game.alive(number) for number in (2, 12, 13)] == [0, 2, 1]
    assert marks(scenes(game, "explosion")[0], Burst)[0].radius == 4


@pytest.mark.parametrize(("far", "shots"), [(0, 3), (0.5, 1), (6, 1), (6.01, 0)])
def test_a_tank_fires_all_standing_one_after_six_inches_and_none_after_more(far, shots):
    guns = [replace(LANCE, name="Cannon"), LANCE, RIFLE]
    game = open_battle(tank(1, (16, 18), weapons=guns), unit(11, (40, 18)))
    game = play(game, f"move 1 east {far}") if far else game
    if shots:
        assert len(play(game, "shoot 1 11", dice="1 " * shots).events[0].scene.rolls) == shots
    else:
        assert 'after more than 6"' in refusal(game, "shoot 1 11")


def test_a_tank_cannot_charge_or_shunt():
    game = battle(tank(1, (20, 18)), unit(11, (25, 18)))
    assert "A tank cannot charge" in refusal(game, "charge 1 11")
    assert "A tank cannot shunt" in refusal(game, "shunt 1 11")


@pytest.mark.parametrize(("far", "hit", "miss"), [(0, "", None), (6, "4", "3"), (6.5, "6", "5")])
def test_a_tank_is_struck_on_its_rear_by_how_far_it_last_drove(far, hit, miss):
    game = battle(troopers(1, (20, 18), a=0), tank(11, (25 + far, 18)), side="east")
    game = play(game, *[f"move 11 west {far}"] * bool(far), "end", "charge 1 11")
    assert conditions(play(game, "end", dice=f"{hit} 6 6"), 11) == ("immobile",)
    if miss:
        assert conditions(play(game, "end", dice=miss), 11) == ()


def test_a_tank_that_stood_still_since_is_hit_automatically_again():
    game = battle(troopers(1, (20, 18), a=0), tank(11, (35, 18)), side="east")
    game = play(game, "move 11 west 10", "end", "end", "end", "charge 1 11")
    assert scenes(play(game, "end", dice="1"), "fight")[0].rolls[0].label.endswith("rear armour")


def test_a_walker_is_shot_by_its_quarters_but_struck_on_its_front():
    game = battle(troopers(1, (30, 18), weapons=[LANCE], s=6, i=5, a=0), walker(11, (25, 18)))
    assert play(game, "shoot 1 11", dice="6 2 5").alive(11) == 0
    game = play(game, "charge 1 11", "end", dice="4 5  1 1")
    assert scenes(game, "fight")[0].rolls[1].label.endswith("front armour")


def test_a_walker_moves_shoots_and_fights_as_a_model_on_foot():
    game = battle(walker(1, (20, 18), weapons=[LANCE, CARBINE]), unit(11, (27, 18)))
    assert "Only a tank" in refusal(game, "runover 1 11")
    assert play(game, "run 1 west", dice="2").at(1) == (18, 18)
    assert len(play(game, "shoot 1 11", dice="1").events[0].scene.rolls) == 1
    charged = play(game, "charge 1 11")
    assert "locked" in refusal(charged, "move 1 west")
    assert play(charged, "end", dice="3 1 1  2").alive(11) == 0


def test_a_walker_blocks_no_line():
    game = battle(troopers(1, (20, 18), weapons=[LANCE]), walker(2, (25, 18)), unit(11, (30, 18)))
    assert "attack 1 11" in game.options


def test_an_immobile_walker_cannot_charge_or_run():
    game = battle(troopers(1, (20, 18), weapons=[LANCE]), walker(11, (25, 18)))
    game = play(game, "shoot 1 11", "end", dice="6 6 4")
    for order in ("charge 11 1", "shunt 11 1", "run 11 east"):
        assert "immobile" in refusal(game, order)


def test_in_a_unit_of_vehicles_one_takes_the_damage_until_it_is_lost():
    game = battle(
        troopers(1, (14, 18), weapons=[replace(LANCE, shots=3)]), tank(11, (30, 18), (35, 18))
    )
    game = play(game, "shoot 1 11", dice="6 6 6  6 6 6  4 5 1")
    assert (game.living(11), conditions(game, 11)) == ([1], ("shaken",))
    assert "move 11" in play(game, "end").options


def test_no_vehicle_of_a_unit_moves_while_one_is_immobile():
    game = battle(troopers(1, (14, 18), weapons=[LANCE]), tank(11, (30, 18), (35, 18)))
    assert "immobile" in refusal(play(game, "shoot 1 11", "end", dice="6 6 4"), "move 11 east")


def test_the_strongest_weapon_goes_by_strength_then_ap_and_may_be_a_fist():
    assert weapons(penetrated(3, guns=(CARBINE, RIFLE))) == ["Carbine"]
    game = battle(
        troopers(1, (20, 18), weapons=[LANCE]), walker(11, (30, 18), weapons=[LANCE, FIST])
    )
    assert weapons(play(game, "shoot 1 11", dice="6 6 3")) == ["Lance"]


def test_those_killed_by_an_explosion_in_a_fight_count_as_losses_outside_it():
    ours = unit(1, (20, 18), (18.8, 18), s=10)
    game = play(battle(ours, tank(11, (22.5, 18))), "end", dice="6 6  6 1  1  6  3 4")
    assert game.kinds[:3] == ["fight", "explosion", "nerve"]
