import pytest

from engine.core.measuring import gap
from tests.engine.battle.forces import (
    CARBINE,
    LANCE,
    battle,
    block,
    hero,
    open_battle,
    passengers,
    tank,
    text,
    transport,
    troopers,
    unit,
    walker,
)
from tests.engine.playing import new_game, play, refusal

CARRIER = transport(5, (24, 18), capacity=4)


def test_a_unit_embarks_within_two_inches_with_its_characters():
    game = play(battle(CARRIER, unit(3, (19.5, 18)), hero(1, (18, 18), joins=3)), "embark 3 5")
    assert (game.at(3), game.at(1), game.state.units[1].inside) == (None, None, 5)
    assert 'embarks within 2"' in refusal(battle(CARRIER, unit(3, (19.49, 18))), "embark 3 5")


def test_it_carries_up_to_its_capacity_counting_characters():
    four = unit(3, *block(4, 27))
    assert "embark 3 5" in battle(CARRIER, four).options
    assert "room for 5" in refusal(battle(CARRIER, four, hero(1, (30, 18), joins=3)), "embark 3 5")


def test_it_carries_one_unit():
    assert "one unit" in refusal(battle(CARRIER, passengers(2, 5), unit(3, (27, 18))), "embark 3 5")


@pytest.mark.parametrize("rider", [walker(3, (28, 18)), unit(3, (28, 18), traits="monster")])
def test_it_carries_only_models_on_foot(rider):
    assert "on foot" in refusal(battle(CARRIER, rider), "embark 3 5")


def test_only_a_transport_carries():
    assert "not a transport" in refusal(battle(tank(5, (24, 18)), unit(3, (27, 18))), "embark 3 5")


def test_a_unit_embarks_after_moving_but_not_after_attacking_or_getting_out():
    game = battle(CARRIER, unit(3, (20, 14.5), weapons=[CARBINE]), unit(11, (34, 14)))
    game = play(game, "move 3 east 4")
    assert "has attacked" in refusal(play(game, "shoot 3 11", dice="1"), "embark 3 5")
    assert "got out this turn" in refusal(play(game, "embark 3 5", "disembark 3"), "embark 3 5")


def test_passengers_take_no_orders_and_cannot_be_attacked():
    game = battle(CARRIER, passengers(3, 5), troopers(11, (34, 18), weapons=[CARBINE]))
    assert "“disembark 3” first" in refusal(game, "move 3 east")
    assert "Name the transport" in refusal(play(game, "end"), "shoot 11 3")


def test_they_get_out_within_two_inches_toward_the_place_named():
    game = play(battle(CARRIER, passengers(3, 5, count=4)), "disembark 3 D5")
    (carrier,) = game.state.units[5].models
    assert all(
        0 <= gap(model, carrier) <= 2 and model.at.x < 24 for model in game.state.units[3].models
    )


@pytest.mark.parametrize(
    ("first", "may"),
    [([], {"move 3", "run 3", "attack 3 11", "charge 3 11"}), (["move 5 east 1"], {"attack 3 11"})],
)
def test_from_a_transport_that_has_moved_they_may_shoot_but_not_move_or_charge(first, may):
    game = battle(CARRIER, passengers(3, 5, weapons=[CARBINE]), unit(11, (33, 18)))
    game = play(game, *first, "disembark 3")
    assert {"move 3", "run 3", "attack 3 11", "charge 3 11"} & set(game.options) == may


def test_and_they_count_as_having_moved():
    game = battle(CARRIER, passengers(3, 5, weapons=[LANCE]), unit(11, (40, 18)))
    assert "attack 3 11" in play(game, "disembark 3").options
    assert "heavy" in refusal(play(game, "move 5 east 1", "disembark 3"), "shoot 3 11")


def test_last_turns_drive_does_not_hold_them_back():
    game = play(battle(CARRIER, passengers(3, 5)), "move 5 east", "end", "end", "disembark 3")
    assert "move 3" in game.options


def under_fire(*others):
    gunner = troopers(11, (40, 18), weapons=[LANCE])
    return open_battle(
        CARRIER, passengers(3, 5, count=4, traits="fearless"), gunner, *others, side="east"
    )


def test_passengers_get_out_of_a_wreck_unhurt():
    game = play(under_fire(), "shoot 11 5", dice="6 6 5")
    assert (game.alive(3), game.state.units[3].on_table) == (4, True)
    assert "move 3" in play(game, "end").options


def test_each_takes_a_strength_four_hit_if_it_exploded():
    game = play(under_fire(), "shoot 11 5", dice="6 6 6  1  3 2 2 6")
    assert (game.alive(3), game.kinds) == (2, ["shoot", "explosion", "transport"])


def surrounded():
    carrier = transport(5, (2, 34), capacity=30)
    ring = unit(12, (0.5, 30.5), (2, 30.5), (3.5, 31), (5, 32), (5.5, 33.5), (5.5, 35.5))
    gunner = troopers(11, (10, 26), weapons=[LANCE])
    return carrier, passengers(3, 5, count=30), ring, gunner


def test_those_with_no_room_die():
    game = play(open_battle(*surrounded(), side="east"), "shoot 11 5", dice="6 6 5")
    assert 0 < game.alive(3) < 30
    assert f"With no room to get out, {30 - game.alive(3)} die." in text(game)


def test_a_unit_with_no_room_cannot_choose_to_get_out():
    game = open_battle(*surrounded())
    assert "room for" in refusal(game, "disembark 3")
    assert "disembark 3" not in game.options


def test_at_deployment_a_unit_embarks_from_anywhere_and_can_change_its_mind():
    game = new_game("cross-the-bridge")
    assert game.state.units[25].inside == 27
    game = play(game, "disembark 25", "deploy 23 U1", "deploy 27 P9", "embark 23 27", "deploy auto")
    assert (game.state.units[23].inside, game.at(23)) == (27, None)
    assert game.state.units[25].on_table
