import pytest

from engine.rulesets import standing_in_force
from tests.engine.playing import new_game, play, position, refusal
from tests.engine.squads import ALL_MISS, cavalry, in_contact, melee, ranged, tank, two_fights

USE = {1: "1 2 2 2 2 2", 2: "1 1 2 2 2 2", 3: "1 1 1 2 2 2", 4: "1 1 1 1 2 2"}


def test_how_standing_orders_start():
    standing = new_game().state.private["east"].standing
    assert [str(order) for order in standing_in_force(standing)] == [
        "standing defence ask",
        "standing suggest ask",
        "standing accept ask",
        "standing split ask",
        "standing fling lava",
    ]


@pytest.mark.parametrize(
    ("stance", "dice", "alive"), [("parry", "", 6), ("counter", "6 1 1 1 1 1", 5)]
)
def test_a_standing_defence_answers_at_once(stance, dice, alive):
    lines = f"east: standing defence {stance}", "attack 1 11"
    game = play(in_contact(), *lines, dice=f"{ALL_MISS}  {dice}")
    assert (game.waiting, game.alive(1)) == ("west orders", alive)


def test_a_standing_order_speaks_only_for_its_own_side():
    assert (
        play(in_contact(), "west: standing defence parry", "attack 1 11").waiting == "east defence"
    )


def test_ask_takes_a_standing_order_back():
    game = play(in_contact(), "east: standing defence parry", "east: standing defence ask")
    assert play(game, "attack 1 11").waiting == "east defence"


def test_a_standing_order_answers_the_decision_that_is_waiting():
    game = play(in_contact(), "attack 1 11", "standing defence parry", dice=ALL_MISS)
    assert game.waiting == "west orders"


def test_a_units_own_defence_comes_before_its_sides():
    game = play(two_fights(), "east: standing defence ask 12; standing defence parry")
    assert play(game, "attack 1 11", dice=ALL_MISS).waiting == "west orders"
    assert play(game, "attack 2 12").waiting == "east defence"


@pytest.mark.parametrize(("unit", "reason"), [(1, "the enemy's"), (13, "no unit 13")])
def test_a_defence_is_set_only_for_a_unit_of_ones_own(unit, reason):
    assert reason in refusal(in_contact(), f"east: standing defence best {unit}")


def best_defence(game, dice):
    game = play(game, "east: standing defence best", "attack 1 11", dice=dice)
    return game.state.pending.step.stance


def test_best_counter_attacks_where_that_gains_more():
    assert best_defence(in_contact(melee, tank), USE[1]) == "counter"


def test_best_parries_where_that_gains_more():
    """A lone minifig will hardly live to strike back."""
    lone = position(tank(1, 17.5), melee(11, 18.6, size=1), house={"counter": "damage"})
    assert best_defence(lone, USE[1]) == "parry"


def test_best_parries_if_level():
    """Both minifigs are disarmed, so neither defence can gain or lose anything."""
    game = position(cavalry(1, 17, size=1), ranged(11, 18.3, size=1))
    for attack in ("attack 1 11", "attack 11 1"):
        game = play(game, attack, "parry", "suggest disarm", "accept", "end", dice="1")
    game = play(game, "east: standing defence best", "attack 1 11")
    assert "Ranged #11 chose to Parry." in game.events[-1].details


@pytest.mark.parametrize(("ones", "usual"), [(1, "disarm"), (2, "casualty"), (4, "disaster")])
def test_suggest_usual_suggests_the_usual_result(ones, usual):
    game = play(
        in_contact(), "east: standing suggest usual", "attack 1 11", "parry", dice=USE[ones]
    )
    assert (game.waiting, game.state.pending.step.suggestion.result) == ("west response", usual)


@pytest.mark.parametrize(
    ("standing", "ones", "result", "asked"),
    [
        ("ask", 1, "disarm", True),
        ("usual", 1, "disarm", False),
        ("usual", 1, "stumble", True),
        ("usual", 2, "stumble", False),
        ("usual", 2, "casualty", False),
        ("usual", 2, "spoil", True),
        ("usual", 3, "spoil", False),
        ("usual", 3, "abort", True),
        ("usual", 4, "abort", True),
        ("all", 3, "abort", False),
    ],
)
def test_accept_usual_takes_the_usual_result_or_one_that_needs_fewer_ones(
    standing, ones, result, asked
):
    lines = f"standing accept {standing}", "attack 1 11", "parry", f"suggest {result}"
    game = play(in_contact(), *lines, dice=USE[ones])
    assert game.waiting == ("west response" if asked else "west orders")
