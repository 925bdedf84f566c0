"""What is done for a side that is out of time, and for moderators in a game that has none."""

from engine.core import deploying
from engine.core.dice import ScriptedDice
from engine.core.notation import parse
from engine.core.refusals import Illegal
from engine.sitting import Sitting
from tests.engine.playing import new_game, play
from tests.engine.squads import ALL_MISS, far_apart, in_contact, melee, tank


def without(absent, game, line=None, dice=""):
    source = ScriptedDice.from_text(dice)
    sitting = Sitting(game.state, lambda _: source, absent)
    if line:
        sitting.give(game.state.waiting.who, parse(line))
    else:
        sitting.settle()
    assert not source.left
    return sitting


def defaults(sitting):
    return [f"{step.speaker}: {step.order}" for step in sitting.steps if step.by_default]


def test_an_absent_side_deploys_automatically():
    sitting = without(["west"], new_game())
    assert (defaults(sitting), sitting.state.waiting) == (["west: deploy auto"], ("east", "deploy"))


def test_an_absent_sides_turn_ends():
    assert defaults(without(["west"], far_apart())) == ["west: end"]


def test_an_absence_lasts_only_for_the_turn_in_which_it_began():
    assert without(["west", "east"], far_apart()).state.waiting == ("east", "orders")


def test_an_absent_defender_takes_the_best_defence_and_suggests_the_usual_result():
    sitting = without(["east"], in_contact(melee, tank), "attack 1 11", dice="1 1 2 2 2 2")
    assert defaults(sitting) == ["east: counter", "east: suggest casualty"]


def test_an_absent_attacker_accepts_anything_and_its_queue_still_runs():
    lines = "attack 1 11; end", "parry", "suggest stumble"
    sitting = without(["west"], play(in_contact(), *lines, dice="1 2 2 2 2 2"))
    assert (defaults(sitting), sitting.state.side) == (["west: accept"], "east")


def test_an_absent_sides_standing_orders_come_before_the_defaults():
    game = play(in_contact(melee, tank), "east: standing defence parry")
    sitting = without(["east"], game, "attack 1 11", dice=ALL_MISS)
    assert (defaults(sitting), str(sitting.steps[-1].order)) == ([], "parry")


def test_with_no_moderators_a_dispute_is_rolled_for():
    game = play(in_contact(), "attack 1 11", "parry", "suggest disarm", dice="1 2 2 2 2 2")
    sitting = without(["moderators"], game, "dispute nothing", dice="6 1")
    assert defaults(sitting) == ["moderators: rule roll"]


def test_absent_moderators_stay_absent_when_the_turn_passes():
    dice = ScriptedDice.from_text("1 2 2 2 2 2  6 1")
    sitting = Sitting(in_contact(melee, tank).state, lambda _: dice, ["moderators"])
    for line in ("end", "attack 11 1", "parry", "suggest disarm", "dispute nothing"):
        sitting.give(sitting.state.waiting.who, parse(line))
    assert defaults(sitting) == ["moderators: rule roll"]


def test_a_default_that_is_refused_does_not_undo_the_order_before_it(monkeypatch):
    def no_room(*_):
        raise Illegal("There is no room.")

    game = new_game()
    monkeypatch.setattr(deploying, "plan_army", no_room)
    sitting = without(["west"], game, "deploy 1 B2")
    assert [str(step.order) for step in sitting.steps] == ["deploy 1 B2"]
    assert sitting.state.waiting == ("west", "deploy")
