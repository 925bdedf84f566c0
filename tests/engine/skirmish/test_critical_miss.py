import pytest

from engine import referee
from engine.core.onlooker import scene_of
from tests.engine.playing import play, position, refusal
from tests.engine.squads import ALL_MISS, in_contact, melee, ranged

ONE, TWO, THREE = "1 2 2 2 2 2", "1 1 2 2 2 2", "1 1 1 2 2 2"


def fumbled(use, defence="parry", game=None):
    return play(game or in_contact(melee, melee), "attack 1 11", defence, dice=use)


def cost(game, result, dice=""):
    return play(game, f"suggest {result}", "accept", dice=dice)


def disputed(game=None):
    return play(fumbled(TWO, game=game), "suggest casualty", "dispute nothing")


def conditions(game, number):
    return next(group.conditions for group in scene_of(game.state).groups if group.id == number)


def test_a_critical_miss_is_settled_before_another_die_is_rolled():
    assert fumbled("1 6 6 6 6 6").waiting == "east suggestion"


def test_a_one_is_a_critical_miss_whatever_the_bonus():
    game = play(position(ranged(1, 14, size=1), melee(11, 19)), "attack 1 11", dice="1")
    assert game.waiting == "east suggestion"


@pytest.mark.parametrize(
    ("use", "results", "usual"),
    [
        (ONE, "nothing disarm stumble", "disarm"),
        (TWO, "nothing disarm stumble casualty spoil", "casualty"),
        (THREE, "nothing disarm stumble casualty spoil disaster abort", "disaster"),
        ("1 1 1 1 1 1", "nothing disarm stumble casualty spoil disaster abort", "disaster"),
    ],
)
def test_the_more_ones_the_worse_the_results_on_offer(use, results, usual):
    options = referee.options(fumbled(use).state)
    assert [option.order.result for option in options] == results.split()
    assert [option.order.result for option in options if option.usual] == [usual]


@pytest.mark.parametrize(
    ("use", "result"), [(ONE, "casualty"), (ONE, "spoil"), (TWO, "disaster"), (TWO, "abort")]
)
def test_a_result_that_needs_more_ones_can_be_neither_suggested_nor_pleaded(use, result):
    assert f"“{result}” takes" in refusal(fumbled(use), f"suggest {result}")
    assert f"“{result}” takes" in refusal(play(fumbled(use), "suggest disarm"), f"dispute {result}")


def test_a_suggestion_of_nothing_needs_no_answer():
    game = play(fumbled("1 6 2 2 2 2"), 'suggest nothing "a near thing"', dice="5 1")
    assert (game.waiting, game.alive(1), game.alive(11)) == ("west orders", 6, 5)
    assert game.events[0].story == "a near thing"


def test_the_attacker_may_accept_or_plead_any_other_result_on_offer():
    game = play(fumbled(ONE), "suggest disarm")
    assert game.waiting == "west response"
    assert game.options == ["accept", "dispute nothing", "dispute stumble"]
    assert "what was suggested" in refusal(game, "dispute disarm")


def test_the_disarmed_sit_out_the_next_attack_and_no_more():
    game = cost(fumbled(TWO), "disarm")
    assert "2 disarmed" in conditions(game, 1)
    game = play(game, "end", "end", "attack 1 11", "parry", dice="2 2 2 2")
    game = play(game, "end", "end", "attack 1 11", "parry", dice=ALL_MISS)
    assert conditions(game, 1) == ("attacked",)


def test_the_disarmed_sit_out_the_next_counter_attack_which_rearms_them():
    game = cost(fumbled(ONE), "disarm")
    game = play(game, "end", "attack 11 1", "counter", dice=f"{ALL_MISS}  6 6 6 6 6")
    assert (game.alive(11), conditions(game, 1)) == (1, ())


def test_a_parry_rearms_nobody():
    game = play(cost(fumbled(ONE), "disarm"), "end", "attack 11 1", "parry", dice=ALL_MISS)
    assert conditions(game, 1) == ("1 disarmed",)


def test_the_disarmed_still_count_as_active():
    lone = position(melee(1, 17.5, size=1), melee(11, 18.6, size=1))
    game = play(cost(fumbled("1", game=lone), "disarm"), "end")
    assert play(game, "attack 11 1").waiting == "west defence"
    game = play(game, "end", "attack 1 11", "parry")
    assert conditions(game, 1) == ("attacked",)


def test_a_second_disarm_replaces_the_first():
    game = play(cost(fumbled(TWO), "disarm"), "end", "end")
    assert "1 disarmed" in conditions(cost(fumbled("1 2 2 2", game=game), "disarm"), 1)


def test_the_dead_are_not_shown_as_disarmed():
    game = cost(fumbled("1 6 6 6 6 6", "counter"), "disarm", dice="1 1 1 1 1  6 1 1 1 1 1")
    assert (game.living(1), conditions(game, 1)) == ([2, 3, 4, 5, 6], ("attacked",))


def test_a_squad_that_stumbled_cannot_move_in_its_next_turn_only():
    game = play(cost(fumbled(ONE), "stumble"), "end", "end")
    assert "stumbled" in refusal(game, "move 1 west 2")
    assert game.options == ["attack 1 11", "end"]
    assert play(game, "end", "end", "move 1 west 2").at(1) == (15.5, 12)


def test_a_squad_that_stumbled_cannot_charge():
    game = play(cost(fumbled(ONE), "stumble"), "end", "move 11 east 2", "end")
    assert "stumbled" in refusal(game, "charge 1 11")


def test_a_casualty_is_the_first_in_casualty_order_of_those_who_rolled_ones():
    assert cost(fumbled("1 2 2 1 2 2"), "casualty").living(1) == [1, 2, 3, 5, 6]


def test_a_disaster_spares_the_last_in_casualty_order_of_those_who_rolled_ones():
    assert cost(fumbled("2 1 1 1 1 2"), "disaster").living(1) == [1, 2, 6]


def test_spoil_throws_away_the_highest_use_roll():
    game = cost(fumbled("1 1 6 4 3 2"), "spoil", dice="6 6  4 2")
    assert game.alive(11) == 5


def test_spoil_costs_nothing_when_no_use_roll_succeeded():
    assert cost(fumbled(TWO), "spoil").waiting == "west orders"


def test_a_spoiled_roll_is_not_a_miss():
    game = fumbled("6 1 1 3 3 3", "counter", in_contact(house={"counter": "misses"}))
    assert cost(game, "spoil", dice="1 1 1  6 6 6 6 6 6").living(1) == [1, 4, 5, 6]


def test_an_aborted_attack_does_no_damage():
    assert cost(fumbled("1 1 1 6 6 6"), "abort").alive(11) == 6


def test_a_counter_attack_is_still_rolled_after_an_abort():
    game = cost(fumbled("1 1 1 6 6 6", "counter"), "abort", dice="3 3 2 2 2 2")
    assert (game.living(1), game.alive(11)) == ([1, 4, 5, 6], 6)


def test_a_dispute_goes_to_the_moderators_with_both_stories():
    game = play(fumbled(ONE), 'suggest stumble "a brick"', 'dispute nothing "a feint"')
    assert game.waiting == "moderators ruling"
    assert [(str(option.order), option.story) for option in referee.options(game.state)] == [
        ("rule defender", "a brick"),
        ("rule attacker", "a feint"),
        ("rule roll", ""),
    ]


@pytest.mark.parametrize("side", ["west", "east"])
def test_a_player_cannot_rule(side):
    assert "waiting for the moderators" in refusal(disputed(), f"{side}: rule attacker")


@pytest.mark.parametrize(("ruling", "alive"), [("defender", 5), ("attacker", 6)])
def test_the_result_that_the_moderators_choose_stands(ruling, alive):
    game = play(disputed(), f"rule {ruling}")
    assert (game.alive(1), game.waiting) == (alive, "west orders")


@pytest.mark.parametrize(
    ("dice", "alive"), [("4 3", 6), ("3 4", 5), ("2 2  5 5  2 1", 6), ("6 6  1 2", 5)]
)
def test_in_what_i_say_goes_the_attacker_rolls_first_and_ties_are_rolled_again(dice, alive):
    assert play(disputed(), "rule roll", dice=dice).alive(1) == alive


def test_east_rolls_first_in_its_own_turn():
    lines = "attack 11 1", "parry", "suggest casualty", "dispute nothing", "rule roll"
    assert play(in_contact(melee, melee, side="east"), *lines, dice=f"{TWO}  4 3").alive(11) == 6


def after_disputes(*rulings):
    game = in_contact(melee, melee)
    for ruling, dice in rulings:
        game = play(fumbled(ONE, game=game), "suggest stumble", "dispute nothing")
        game = play(game, f"rule {ruling}", "end", "end", dice=dice)
    return game


@pytest.mark.parametrize(
    ("rulings", "waiting"),
    [
        ([("defender", "")], "west response"),
        ([("defender", ""), ("attacker", "")], "west response"),
        ([("defender", ""), ("defender", "")], "west orders"),
        ([("defender", ""), ("roll", "1 2")], "west orders"),
    ],
)
def test_a_player_who_has_lost_two_disputes_accepts_from_then_on(rulings, waiting):
    game = play(fumbled(TWO, game=after_disputes(*rulings)), "suggest casualty")
    assert (game.waiting, game.alive(1)) == (waiting, 5 if waiting == "west orders" else 6)


@pytest.mark.parametrize("ruling", ["attacker", "defender"])
def test_only_disputes_that_a_player_raised_count_against_them(ruling):
    game = after_disputes((ruling, ""), (ruling, ""))
    game = play(game, "end", "attack 11 1", "parry", "suggest disarm", dice=ONE)
    assert game.waiting == "east response"
