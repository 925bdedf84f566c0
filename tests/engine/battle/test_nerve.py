import pytest
from msgspec.structs import replace

from engine.core.scene import Fallen
from tests.engine.battle.forces import (
    CARBINE,
    FLAMER,
    battle,
    block,
    conditions,
    hero,
    marks,
    open_battle,
    row,
    scenes,
    text,
    transport,
    troopers,
    unit,
)
from tests.engine.playing import play, refusal


def shot(kills, of, *others, x=30, **changes):
    """West has just shot so many of a unit dead."""
    gunner = troopers(1, (x - 5, 18), weapons=[replace(CARBINE, shots=kills)])
    game = open_battle(gunner, unit(11, *block(of, x), **changes), *others)
    return play(game, "shoot 1 11", dice="6 " * 2 * kills)


def test_a_quarter_lost_calls_for_a_test_and_less_does_not():
    assert "nerve" in play(shot(2, of=8), "end", dice="3 4").kinds
    assert "nerve" not in play(shot(2, of=9), "end").kinds


def test_only_this_turns_losses_count():
    game = play(shot(1, of=6), "end", "end", "shoot 1 11", "end", dice="6 6")
    assert (game.alive(11), "nerve" in game.kinds) == (4, False)


def test_a_test_passes_on_at_most_the_best_ld():
    game = shot(2, 4, hero(12, (28.8, 18), joins=11))
    assert "flee" not in play(game, "end", dice="4 5").kinds
    assert "flee" in play(game, "end", dice="5 5  1 1  1 1").kinds


def test_a_fearless_unit_never_tests():
    assert "nerve" not in play(shot(3, of=4, traits="fearless"), "end").kinds


def test_a_unit_that_fails_flees_two_dice_toward_its_own_edge_and_may_rally():
    game = play(shot(2, of=4), "end", dice="4 4  2 3  3 4")
    assert (game.at(11), conditions(game, 11)) == ((35, 18), ())
    assert "move 11" in game.options


def test_a_unit_that_fails_to_rally_flees_again_and_takes_no_orders():
    game = play(shot(2, of=4), "end", dice="4 4  2 3  4 4  1 2")
    assert (game.at(11), conditions(game, 11)) == ((38, 18), ("fleeing",))
    assert "fleeing" in refusal(game, "move 11 west")
    assert not [option for option in game.options if " 11" in option]


def test_a_unit_below_half_its_models_flees_again_with_no_test():
    game = play(shot(3, of=5), "end", dice="4 4  2 3  1 2")
    assert game.at(11) == (38, 18)


def test_a_flight_goes_round_lava():
    game = open_battle(
        troopers(11, (66, 8), weapons=[CARBINE]), unit(1, (61, 9), (61, 7.5)), side="east"
    )
    game = play(game, "shoot 11 1", "end", dice="6 6  6 6  6 6  1 1")
    (model,) = game.state.units[1].models
    assert model.at.x < 56
    assert model.at.y >= 12.5


@pytest.mark.parametrize(("dice", "alive"), [("2 2  1 1", 1), ("2 3", 0)])
def test_a_unit_that_reaches_its_edge_is_lost(dice, alive):
    game = play(shot(1, of=2, x=78.5), "end", dice=f"6 6  {dice}")
    assert game.alive(11) == alive
    assert len(marks(scenes(game, "flee")[0], Fallen)) == 1 - alive


def test_a_unit_that_cannot_get_away_is_lost():
    gunner = troopers(1, (38, 18), weapons=[CARBINE])
    game = battle(gunner, unit(11, (45.5, 18), (45.5, 19.2)))
    game = play(game, "shoot 1 11", "end", dice="6 6  6 6  3 3")
    assert game.alive(11) == 0
    assert "cannot get away" in text(game)


@pytest.mark.parametrize("verb", ["charge", "shunt"])
def test_a_fleeing_unit_that_is_charged_is_lost(verb):
    game = play(shot(2, of=3), "end", "end", "move 1 east", dice="6 6  1 1  1 1")
    game = play(game, f"{verb} 1 11")
    assert (game.alive(11), game.kinds) == (0, ["charge"])


def test_a_unit_that_is_fleeing_already_does_not_test_for_losses():
    gunner = troopers(1, (25, 18), weapons=[replace(CARBINE, shots=3)])
    game = open_battle(gunner, unit(11, *row(5, 30)))
    game = play(game, "shoot 1 11", "end", "end", dice="6 6 6  6 6 6  6 6  1 1  1 1")
    assert play(game, "shoot 1 11", "end", dice="6 1 1  6  1 1").kinds.count("flee") == 1


def test_a_character_neither_gives_nor_takes_away_fearlessness():
    brave, plain = hero(12, (28.8, 18), joins=11, traits="fearless"), hero(12, (28.8, 18), joins=11)
    assert "nerve" in play(shot(2, 4, brave), "end", dice="1 1").kinds
    assert "nerve" not in play(shot(2, 4, plain, traits="fearless"), "end").kinds


def test_characters_count_among_the_models_that_a_quarter_is_of():
    assert "nerve" not in play(shot(1, 4, hero(12, (28.8, 18), joins=11)), "end").kinds


def test_a_unit_in_a_transport_does_not_test():
    ours = unit(3, (30, 18), (31.2, 18)), transport(5, (30, 21.5))
    game = battle(*ours, troopers(1, (24, 18), weapons=[FLAMER]), unit(11, (27, 18)))
    game = play(game, "shoot 1 11", "embark 3 5", "end", dice="1  6 1")
    assert (game.alive(3), "nerve" in game.kinds) == (1, False)
