"""What effects do in a battle."""

import pytest
from msgspec.structs import replace

from tests.engine.battle.forces import (
    CARBINE,
    LANCE,
    SOLDIER,
    battle,
    conditions,
    hero,
    mixed,
    passengers,
    row,
    tank,
    transport,
    unit,
    wounds,
)
from tests.engine.guarantees import check_position, is_together
from tests.engine.playing import play, refusal


def corrected(game, effects, dice=""):
    game = play(game, f"moderators: correct {effects}", dice=dice)
    check_position(game.state)
    return game


def why(game, effects):
    return refusal(game, f"moderators: correct {effects}")


def test_wounds_are_lost_and_regained_model_by_model():
    game = corrected(battle(unit(1, *row(3, 5), w=2)), "wound 1 3")
    assert [model.wounds for model in game.state.units[1].models] == [2, 1]
    assert "The most is “heal 1”" in why(game, "heal 1 2")
    assert wounds(corrected(game, "heal 1"), 1, 2) == 2
    assert wounds(corrected(game, "wound 1.1"), 1, 1) == 1


def test_the_dead_return_with_their_own_gear_the_best_first():
    models = [replace(SOLDIER, count=1, weapons=(LANCE,)), replace(SOLDIER, count=2)]
    game = corrected(battle(mixed(1, row(3, 5), models)), "kill 1 3")
    assert "and put 1" in why(game, "revive 1")
    game = corrected(game, "revive 1 and put 1 C3")
    assert [m.profile.weapons for m in game.state.units[1].models] == [(LANCE,)]
    game = corrected(game, "revive 1 2")
    assert game.living(1) == [1, 2, 3]
    assert is_together(game.state.units[1].models)
    assert play(game, "end").waiting == "east orders", "nobody is lost, so no nerve is tested"


def test_a_game_with_no_note_of_its_dead_revives_plain_models_or_says_why_not():
    game = corrected(battle(unit(1, *row(3, 5)), unit(2, (5, 5))), "kill 1 and kill 2")
    units = {number: replace(each, former=()) for number, each in game.state.units.items()}
    game.state = replace(game.state, units=units)
    assert corrected(game, "revive 1").alive(1) == 3
    assert "cannot return" in why(game, "revive 2 and put 2 A1")


def test_ready_mends_a_vehicle_which_has_no_wounds():
    game = battle(unit(1, (5, 18), weapons=[LANCE]), tank(11, (15, 18), weapons=[CARBINE]))
    game = play(game, "attack 1 11", dice="6 6 3")
    assert conditions(game, 11) == ("1 weapon lost",)
    for effect in ("wound 11", "heal 11"):
        assert "“ready 11” mends it" in why(game, effect)
    game = corrected(game, "ready 11 and ready 1")
    assert conditions(game, 11) == conditions(game, 1) == ()
    assert game.state.units[11].models[0].profile.weapons == (CARBINE,)
    assert "attack 1 11" in game.options


def test_passengers_are_not_moved_and_get_out_when_their_transport_is_killed():
    game = battle(transport(1, (8, 18), capacity=2), passengers(2, rides=1))
    for effect in ("shove 2 north 1", "put 2 A1"):
        assert "Name the transport" in why(game, effect)
    assert corrected(game, "kill 2 and revive 2").state.units[2].models[1].place is None
    assert corrected(game, "kill 1").state.units[2].on_table


def test_a_shove_into_lava_burns_as_a_fling_does():
    game = battle(unit(1, (36, 18)), hero(2, (38, 18)))
    assert corrected(game, "shove 1 north 6").alive(1) == 0
    assert wounds(corrected(game, "shove 2 north 6", dice="6 1"), 2) == 1
    assert "destroyed" in why(game, "shove 2 north 6 and stop 2")


def test_a_character_goes_with_its_unit_and_parts_from_it_if_moved_alone():
    game = battle(unit(1, *row(2, 5)), hero(2, (5, 19.2), joins=1))
    together = corrected(game, "put 1 C8")
    assert together.state.units[2].joined == 1
    assert is_together(together.state.party_models(together.state.units[1]))
    assert corrected(game, "put 2 C8").state.units[2].joined is None


@pytest.mark.parametrize(
    ("effect", "order", "word"),
    [
        ("stop 1", "move 1 north", "stopped"),
        ("stop 1", "run 1 north", "stopped"),
        ("stop 1", "charge 1 11", "stopped"),
        ("stop 1", "embark 1 2", "stopped"),
        ("disarm 1", "attack 1 11", "disarmed"),
    ],
)
def test_a_hindrance_holds_for_the_next_turn_only(effect, order, word):
    game = battle(unit(1, (5, 18), weapons=[CARBINE]), transport(2, (5, 22)), unit(11, (9, 18)))
    game = corrected(game, effect)

    def offered(game):
        return order.removesuffix(" north") in game.options

    assert offered(game)
    game = play(game, "end", "end")
    assert word in refusal(game, order)
    assert conditions(game, 1) == (word,)
    assert not offered(game)
    assert offered(play(game, "end", "end"))
