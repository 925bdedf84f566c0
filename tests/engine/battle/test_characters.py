from msgspec.structs import replace

from tests.engine.battle.forces import CARBINE, LANCE, battle, hero, row, tank, troopers, unit
from tests.engine.playing import new_game, play, refusal


def test_a_character_joins_a_unit_within_two_inches_and_moves_with_it():
    game = play(battle(hero(1, (20, 15)), unit(3, (20, 18))), "join 1 3", "move 3 east")
    assert (game.at(1), game.at(3)) == ((26, 15), (26, 18))
    assert 'joins within 2"' in refusal(battle(hero(1, (20, 14.99)), unit(3, (20, 18))), "join 1 3")


def test_only_a_character_joins_and_never_a_vehicle_or_an_enemy():
    game = battle(hero(1, (20, 18)), unit(2, (20, 16)), tank(3, (23, 18)), unit(11, (18, 18)))
    assert "Only a character" in refusal(game, "join 2 1")
    assert "not a vehicle" in refusal(game, "join 1 3")
    assert "enemy's" in refusal(game, "join 1 11")


def test_a_joined_character_takes_no_orders_and_cannot_be_picked_out():
    ours = unit(3, (20, 18), weapons=[CARBINE]), hero(1, (20, 16), joins=3)
    game = battle(*ours, unit(11, (30, 18)), hero(12, (30, 16), joins=11))
    assert "“leave 1” first" in refusal(game, "move 1 east")
    assert "cannot be picked out" in refusal(game, "shoot 3 12")


def test_it_shoots_with_its_unit():
    ours = unit(3, (20, 18), weapons=[CARBINE]), hero(1, (20, 16), joins=3, weapons=[CARBINE])
    game = play(battle(*ours, unit(11, (30, 18))), "shoot 3 11", dice="3 3  1")
    assert [roll.needs for roll in game.events[0].scene.rolls] == ["4+", "3+", "3+"]


def test_leave_makes_it_a_unit_of_its_own_again():
    game = play(battle(unit(3, (20, 18)), hero(1, (20, 16), joins=3)), "leave 1", "move 1 east")
    assert (game.at(1), game.at(3)) == ((26, 16), (20, 18))
    assert "has not joined" in refusal(game, "leave 1")


def test_joining_and_leaving_never_earn_a_second_move():
    game = battle(hero(1, (14, 16)), unit(3, (20, 18), weapons=[LANCE]), unit(11, (40, 18)))
    joined = play(game, "move 1 east", "join 1 3")
    assert "has moved" in refusal(joined, "move 3 east")
    assert "has moved" in refusal(joined, "shoot 3 11")
    assert "has moved" in refusal(play(joined, "leave 1"), "move 1 east")


def test_nobody_joins_or_leaves_a_locked_unit():
    game = battle(
        unit(3, (20, 18)), hero(1, (20, 16), joins=3), hero(2, (18, 18)), unit(11, (21, 18))
    )
    assert "locked" in refusal(game, "leave 1")
    assert "locked" in refusal(game, "join 2 3")


def test_a_character_that_outlives_its_unit_is_on_its_own_and_tests_for_its_losses():
    target = unit(11, (30, 18), (31.2, 18), t=4), hero(12, (30, 16), joins=11)
    game = battle(troopers(1, (20, 18), weapons=[replace(CARBINE, shots=2)]), *target)
    game = play(game, "shoot 1 11", "end", dice="6 6  6 6  4 5")
    assert (game.state.units[12].joined, "nerve" in game.kinds) == (None, True)


def test_at_deployment_a_character_joins_any_unit_and_is_placed_with_it():
    game = new_game("cross-the-bridge")
    assert "leave 21" in game.options
    game = play(game, "leave 21", "deploy 23 R5", "join 21 23")
    assert not game.state.units[23].on_table
    game = play(game, "deploy auto")
    assert game.state.units[21].joined == 23
    assert game.state.units[21].on_table


def test_a_report_of_losses_says_when_those_left_include_a_character():
    game = battle(
        unit(1, (20, 18), weapons=[CARBINE]), unit(11, *row(2, 30)), hero(12, (32.4, 18), joins=11)
    )
    (report,) = play(game, "shoot 1 11", dice="6 6").events[0].details
    assert report == "#11 is down to 2 (counting Unit #12)."
