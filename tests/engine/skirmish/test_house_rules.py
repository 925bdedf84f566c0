import pytest

from engine.core.refusals import BadSetup
from engine.core.scenario import read_house
from tests.engine.playing import new_game, play, position, refusal
from tests.engine.squads import ALL_MISS, far_apart, in_contact, melee, ranged, tank

MISSES, DAMAGE, EITHER = {"counter": "misses"}, {"counter": "damage"}, {"actions": "either"}


def test_the_defaults():
    assert new_game().state.scenario.house == {
        "counter": "written",
        "actions": "both",
        "big_armies": "auto",
        "turns": 10,
        "first": "west",
        "terrain": "none",
    }


@pytest.mark.parametrize(("dice", "living"), [("6 1 1 1 1 1", 5), ("6 6 6 1 1 1", 4)])
def test_by_misses_a_counter_attack_kills_only_those_who_missed(dice, living):
    game = in_contact(house=MISSES)
    game = play(game, "attack 1 11", "counter", dice=f"2 2 6 6 6 6  1 1 1 1  {dice}")
    assert game.alive(1) == living
    assert game.living(1)[-4:] == [3, 4, 5, 6]


def test_by_misses_those_who_have_died_already_do_not_count():
    lines = "attack 1 11", "counter", "suggest casualty", "accept"
    game = play(in_contact(house=MISSES), *lines, dice="1 1 6 6 6 6  1 1 1 1  6 6 6 6 6 6")
    assert game.living(1) == [3, 4, 5, 6]


def test_by_damage_each_success_must_then_reach_the_attackers_armour():
    game = in_contact(house=DAMAGE)
    assert play(game, "attack 1 11", "counter", dice=f"{ALL_MISS}  3 3 2 2 2 2  5 4").alive(1) == 5


def test_by_damage_the_defender_adds_its_own_bonus():
    game = in_contact(melee, tank, house=DAMAGE)
    assert play(game, "attack 1 11", "counter", dice=f"{ALL_MISS}  4 4 3 3 3 3  3 2").alive(1) == 5


def test_by_either_a_squad_that_moved_cannot_attack():
    game = play(position(ranged(1, 13), melee(11, 19), house=EITHER), "move 1 east 1")
    assert "actions = either" in refusal(game, "attack 1 11")
    assert game.options == ["end"]


def test_by_either_nobody_charges():
    game = position(melee(1, 15), melee(11, 19), house=EITHER)
    assert "cannot charge" in refusal(game, "charge 1 11")
    assert game.options == ["move 1", "end"]


def test_by_either_a_squad_cannot_move_out_of_contact():
    game = in_contact(house=EITHER)
    assert "out of contact with unit 11" in refusal(game, "move 1 west 0.2")
    assert play(game, "move 1 west 0.15").at(1) == (17.35, 12)


def test_by_either_ranged_have_their_bonus_if_they_did_not_move_in_their_last_turn():
    game = position(ranged(1, 13, size=1), melee(11, 19), house=EITHER)
    assert play(game, "attack 1 11", dice="2  5  1").alive(11) == 5
    game = play(game, "move 1 east 1", "end", "end", "attack 1 11", dice="2")
    assert play(game, "end", "end", "attack 1 11", dice="2  5  1").alive(11) == 5


@pytest.mark.parametrize("turns", [1, 50])
def test_a_game_lasts_from_one_turn_to_fifty(turns):
    game = play(far_apart(house={"turns": turns}), *["end"] * (2 * turns - 1))
    assert game.winner is None
    assert play(game, "end").winner == "west"


@pytest.mark.parametrize(
    ("house", "reason"),
    [
        ({"turns": 0}, "a number from 1 to 50"),
        ({"turns": 51}, "a number from 1 to 50"),
        ({"turns": "random"}, "a number from 1 to 50"),
        ({"counter": "hard"}, "written, misses or damage, not “hard”"),
        ({"acton": "both"}, "Did you mean “actions”"),
        ({"lava": "hot"}, "This game has counter, .* first, terrain"),
    ],
)
def test_a_bad_house_rule_is_answered_with_what_would_work(house, reason):
    with pytest.raises(BadSetup, match=reason):
        far_apart(house=house)


def test_house_rules_are_read_as_people_type_them():
    house = new_game(house=read_house("Big-Armies = OFF, turns=6;counter= misses")).state.scenario
    assert house.house == {
        "counter": "misses",
        "actions": "both",
        "big_armies": "off",
        "turns": 6,
        "first": "west",
        "terrain": "none",
    }


@pytest.mark.parametrize("text", ["turns", "turns=", "=6"])
def test_a_house_rule_needs_a_key_and_a_value(text):
    with pytest.raises(BadSetup, match="KEY=VALUE"):
        read_house(text)
