import pytest

from engine import referee
from engine.core.dice import ScriptedDice
from engine.core.geometry import Rect
from engine.core.orders import Finish
from engine.core.refusals import OutOfTurn
from engine.core.scenario import TimedEvent
from engine.core.table import Blockade
from engine.victory.crossing import Crossing
from tests.engine.playing import new_game, play, position, refusal
from tests.engine.squads import far_apart, in_contact, melee


def test_a_turn_number_covers_one_turn_of_each_side():
    game, turns = far_apart(), []
    for _ in range(4):
        turns.append((game.state.turn, game.state.side))
        game = play(game, "end")
    assert turns == [(1, "west"), (1, "east"), (2, "west"), (2, "east")]


@pytest.mark.parametrize("line", ["east: move 11 west", "east: end", "moderators: end"])
def test_only_the_side_whose_turn_it_is_gives_orders(line):
    assert refusal(far_apart(), line) == "The game is waiting for West to give orders."


def test_a_refusal_during_a_decision_lists_the_answers():
    game = play(in_contact(), "attack 1 11")
    assert refusal(game, "east: end").endswith("Answer “parry” or “counter”.")


def test_the_last_turn_is_announced():
    scenes = [event.scene for event in play(far_apart(turn=9), "end", "end").events]
    assert [scene.outcome for scene in scenes] == ["turn 9", "turn 10, the last"]


def test_a_timed_event_happens_when_its_turn_has_ended():
    blockade = Blockade(area=Rect(16, 2, 18, 6), armour=12, side="east")
    strike = TimedEvent(turn=2, side="west", does="orbital-strike")
    game = play(far_apart(blockade=blockade, events=(strike,)), "end", "end")
    assert game.state.blockade == blockade
    game = play(game, "end")
    assert (game.state.blockade, game.kinds) == (None, ["orbital-strike", "turn"])


@pytest.mark.parametrize(("x", "winner"), [(27.51, "west"), (27.5, "east")])
def test_a_crossing_is_won_by_a_base_partly_in_the_far_zone(x, winner):
    squads = melee(1, x, size=1), melee(11, 33, 3)
    game = position(*squads, victory=Crossing(), turn=10, side="east")
    assert play(game, "end").winner == winner


@pytest.mark.parametrize(("side", "winner"), [("west", "east"), ("east", "west")])
def test_either_side_may_resign_at_any_moment(side, winner):
    for game in (new_game(), far_apart(), play(in_contact(), "attack 1 11")):
        game = play(game, f"{side}: resign")
        assert (game.winner, game.waiting, game.kinds) == (winner, None, ["result"])


@pytest.mark.parametrize("order", ["resign", "draw", "standing defence best"])
def test_the_moderators_cannot_speak_for_a_player(order):
    assert "Only a player" in refusal(far_apart(), f"moderators: {order}")


def test_a_draw_is_offered_and_accepted_with_the_same_word():
    game = play(far_apart(), "east: draw")
    assert (game.winner, game.waiting) == (None, "west orders")
    assert play(game, "west: draw").winner == "draw"


def test_a_draw_may_be_agreed_while_a_decision_waits():
    game = play(in_contact(), "attack 1 11", "west: draw")
    assert game.waiting == "east defence"
    assert play(game, "east: draw").winner == "draw"


def test_nobody_accepts_their_own_offer():
    assert "still stands" in refusal(play(far_apart(), "draw"), "draw")


def test_an_offer_stands_until_the_other_side_ends_a_turn():
    game = play(far_apart(), "draw", "end")
    assert play(game, "east: draw").winner == "draw"
    assert play(game, "end", "east: draw").winner is None


def test_a_draw_may_be_offered_once_a_turn():
    game = play(far_apart(), "east: draw", "end")
    assert "once a turn" in refusal(game, "east: draw")
    assert play(game, "end", "east: draw").state.draw_offer == "east"


@pytest.mark.parametrize("line", ["west: draw", "east: resign", "east: queue end", "queue clear"])
def test_nothing_is_accepted_once_the_game_is_over(line):
    assert refusal(play(far_apart(), "resign"), line) == "The game is over."


def test_only_the_moderators_can_end_a_game_from_outside_the_rules():
    state, order, dice = far_apart().state, Finish("east", "Abandoned."), ScriptedDice([])
    over = referee.apply(state, "moderators", order, dice).state
    assert over.result.winner == "east"
    for before, speaker in [(state, "west"), (state, "east"), (over, "moderators")]:
        with pytest.raises(OutOfTurn):
            referee.apply(before, speaker, order, dice)
