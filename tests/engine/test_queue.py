import pytest

from engine.core.dice import ScriptedDice
from engine.core.refusals import Refusal
from engine.notation import parse
from engine.runner import LONGEST_QUEUE, OrderRunner
from tests.engine.playing import play, refusal
from tests.engine.squads import ALL_MISS, far_apart, in_contact, melee, ranged, two_fights

KILLS_ONE = "6 2 2 2 2 2  6  1"
ONE_ONE = "1 2 2 2 2 2"


def queue(game, side="west"):
    return [str(queued.order) for queued in game.state.private[side].queue]


def awaiting_west(line):
    """West is asked about a suggestion, with the rest of this line in its queue."""
    return play(two_fights(), f"attack 1 11; {line}", "parry", "suggest disarm", dice=ONE_ONE)


def test_a_queue_runs_in_order_with_an_event_for_each_order():
    game = play(far_apart(), "move 1 east 1; move 2 east 2; end")
    assert (game.at(1), game.at(2), game.kinds) == ((6, 12), (7, 18), ["move", "move", "turn"])


def test_a_queue_waits_for_a_decision_and_then_goes_on_by_itself():
    game = play(two_fights(), "attack 1 11; move 2 west 1; end")
    assert (game.waiting, game.at(2)) == ("east defence", (17.5, 20))
    game = play(game, "parry", dice=ALL_MISS)
    assert (game.waiting, game.at(2), queue(game)) == ("east orders", (16.5, 20), [])


def test_a_queue_waits_for_its_owners_decision_too():
    game = awaiting_west("end")
    assert (game.waiting, queue(game)) == ("west response", ["end"])
    assert play(game, "accept").waiting == "east orders"


def test_orders_after_an_answer_go_behind_those_already_queued():
    game = play(awaiting_west("move 2 west 1"), "accept; end")
    assert (game.kinds[-2:], game.notes) == (["move", "turn"], [])


def test_the_side_whose_turn_it_is_adds_to_its_queue():
    game = play(two_fights(), "attack 1 11; move 2 west 1", "west: queue attack 2 12; end")
    assert queue(game) == ["move 2 west 1", "attack 2 12", "end"]


def test_an_order_given_during_a_decision_is_told_that_it_can_be_queued():
    assert "“queue end”" in refusal(play(in_contact(), "attack 1 11"), "west: end")
    assert "“queue end”" in refusal(awaiting_west("move 2 west"), "west: end")


def test_with_no_decision_waiting_queued_orders_run_at_once():
    assert play(far_apart(), "queue move 1 east 1; end").waiting == "east orders"


def test_queue_clear_empties_it():
    game = play(in_contact(), "attack 1 11; end", "west: queue clear", "parry", dice=ALL_MISS)
    assert game.waiting == "west orders"


def test_a_queue_is_replaced_in_one_line():
    game = play(two_fights(), "attack 1 11; end", "west: queue clear; queue attack 2 12")
    assert queue(game) == ["attack 2 12"]


@pytest.mark.parametrize("line", ["accept; queue clear", "standing accept all; queue clear"])
def test_queue_clear_does_not_wait_behind_the_queue_that_it_clears(line):
    assert play(awaiting_west("end"), line).waiting == "west orders"


def test_standing_orders_do_not_wait_behind_an_older_queue():
    game = play(awaiting_west("end"), "standing defence best; standing accept all")
    assert game.waiting == "east orders"


def test_a_queued_standing_order_answers_the_decision_before_it():
    lines = "move 2 west 1; attack 1 11; standing accept all; end", "parry", "suggest disarm"
    assert play(two_fights(), *lines, dice=ONE_ONE).waiting == "east orders"


def test_the_other_side_has_no_queue_and_cannot_clear_one():
    game = play(in_contact(), "attack 1 11; end")
    assert "Only the side whose turn it is" in refusal(game, "east: queue attack 11 1")
    assert queue(play(game, "east: queue clear")) == ["end"]


def test_the_rest_of_the_other_sides_line_runs_now_or_not_at_all():
    game = play(in_contact(), "attack 1 11; end", "parry; attack 11 1; end", dice=ALL_MISS)
    assert (game.waiting, queue(game, "east")) == ("east orders", [])
    (note,) = game.notes
    assert (note.side, note.refused) == ("east", True)
    assert note.text.endswith("Not carried out: “end”.")


def test_the_moderators_give_one_order_at_a_time():
    game = play(awaiting_west("end"), "dispute nothing")
    assert "one order at a time" in refusal(game, "rule attacker; end")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("queue end; parry", "answers a decision"),
        ("queue move 11 west", "the enemy's"),
        ("queue attack 2 19", "no unit 19"),
        ("queue clear; queue attack 2 1", "your own"),
    ],
)
def test_what_is_already_wrong_is_not_queued(line, reason):
    assert reason in refusal(play(two_fights(), "attack 1 11"), f"west: {line}")


@pytest.mark.parametrize("pointless", ["attack 3 12", "charge 3 12", "move 3 toward 12"])
def test_an_order_whose_target_is_gone_is_dropped_with_a_note(pointless):
    squads = melee(2, 17.5, 20), ranged(12, 18.6, 20, size=1), ranged(3, 23, 20, size=1)
    game = in_contact(melee, ranged, *squads)
    game = play(game, f"attack 2 12; {pointless}; end", "parry", dice=KILLS_ONE)
    assert game.waiting == "east orders"
    assert [(note.side, note.refused, note.text) for note in game.notes] == [
        ("west", False, f"“{pointless}” was dropped. Unit 12 has been destroyed.")
    ]


def test_an_order_whose_unit_is_gone_is_dropped_with_a_note():
    line = "attack 1 11; move 1 west; end"
    game = play(two_fights(), line, "counter", dice=f"{ALL_MISS}  6 6 6 6 6 6")
    assert (game.waiting, [note.refused for note in game.notes]) == ("east orders", [False])


def test_any_other_illegal_order_discards_the_rest_and_gives_the_turn_back():
    line = "attack 1 11; move 1 west; move 2 west; end"
    game = play(two_fights(), line, "parry", dice=ALL_MISS)
    assert (game.waiting, game.at(2), queue(game)) == ("west orders", (17.5, 20), [])
    (note,) = game.notes
    assert note.refused
    assert note.text.startswith("“move 1 west” was refused. Unit 1 has attacked")
    assert note.text.endswith("Not carried out: “move 2 west; end”.")


def test_a_queue_does_not_reach_into_the_other_sides_turn():
    game = play(far_apart(), "end; end; move 1 east")
    assert (game.waiting, queue(game), len(game.notes)) == ("east orders", [], 1)


@pytest.mark.parametrize("line", ["resign; end", "resign; standing accept all"])
def test_the_end_of_the_game_ends_the_line(line):
    game = play(far_apart(), line)
    assert (game.winner, queue(game), game.notes) == ("east", [], [])


def test_the_end_of_the_game_empties_the_queue():
    assert queue(play(in_contact(), "attack 1 11; end", "east: resign")) == []


def test_a_queue_with_a_part_that_cannot_be_read_runs_nothing():
    assert "“atack”" in refusal(far_apart(), "move 1 east; atack 2 11")


def test_a_full_queue_takes_no_more_and_can_still_be_answered_or_replaced():
    game = awaiting_west("; ".join(["end"] * LONGEST_QUEUE))
    assert "at most 100" in refusal(game, "queue end")
    assert play(game, "accept").waiting == "east orders"
    assert queue(play(game, "queue clear; queue end")) == ["end"]


@pytest.mark.parametrize("line", ["accept; end", "draw; end", "standing accept all; end", "end"])
def test_a_line_that_is_refused_has_changed_nothing(line):
    before = awaiting_west("; ".join(["end"] * LONGEST_QUEUE)).state
    runner = OrderRunner(before, lambda _: ScriptedDice([]))
    with pytest.raises(Refusal):
        runner.give("west", parse(line))
    assert (runner.state, runner.steps, runner.notes) == (before, [], [])


def test_each_order_draws_the_dice_of_its_own_number():
    dice = {2: ScriptedDice([2] * 6), 4: ScriptedDice([2] * 6)}
    state = play(two_fights(), "east: standing defence parry").state
    runner = OrderRunner(state, lambda number: dice.get(number, ScriptedDice([])))
    runner.give("west", parse("attack 1 11; attack 2 12"))
    assert [(step.after.number, len(step.drawn)) for step in runner.steps] == [
        (1, 0),
        (2, 6),
        (3, 0),
        (4, 6),
    ]
