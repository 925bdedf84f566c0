"""What is done for a side that is out of time, and for moderators in a game that has none."""

import pytest
from msgspec.structs import replace

from engine import referee, setup
from engine.content.library import bundled_scenario, choose_army
from engine.core.army import Army, ModelEntry, UnitEntry
from engine.core.dice import ScriptedDice, SeededDice
from engine.core.geometry import Rect
from engine.notation import parse
from engine.runner import OrderRunner, default_order
from tests.engine.battle.test_whole_battles import PAIRS, brawl
from tests.engine.playing import Game, new_game, play, random_game
from tests.engine.squads import ALL_MISS, far_apart, in_contact, melee, tank


def without(absent, game, line=None, dice=""):
    source = ScriptedDice.from_text(dice)
    runner = OrderRunner(game.state, lambda _: source, absent)
    if line:
        runner.give(game.state.waiting.who, parse(line))
    else:
        runner.settle()
    assert not source.left
    return runner


def defaults(runner):
    return [f"{step.speaker}: {step.order}" for step in runner.steps if step.by_default]


def test_an_absent_side_deploys_automatically():
    runner = without(["west"], new_game())
    assert (defaults(runner), runner.state.waiting) == (["west: deploy auto"], ("east", "deploy"))


def test_an_absent_sides_turn_ends():
    assert defaults(without(["west"], far_apart())) == ["west: end"]


def test_an_absence_lasts_only_for_the_turn_in_which_it_began():
    assert without(["west", "east"], far_apart()).state.waiting == ("east", "orders")


def test_an_absent_defender_takes_the_best_defence_and_suggests_the_usual_result():
    runner = without(["east"], in_contact(melee, tank), "attack 1 11", dice="1 1 2 2 2 2")
    assert defaults(runner) == ["east: counter", "east: suggest casualty"]


def test_an_absent_attacker_accepts_anything_and_its_queue_still_runs():
    lines = "attack 1 11; end", "parry", "suggest stumble"
    runner = without(["west"], play(in_contact(), *lines, dice="1 2 2 2 2 2"))
    assert (defaults(runner), runner.state.side) == (["west: accept"], "east")


def test_an_absent_sides_standing_orders_come_before_the_defaults():
    game = play(in_contact(melee, tank), "east: standing defence parry")
    runner = without(["east"], game, "attack 1 11", dice=ALL_MISS)
    assert (defaults(runner), str(runner.steps[-1].order)) == ([], "parry")


def test_with_no_moderators_a_dispute_is_rolled_for():
    game = play(in_contact(), "attack 1 11", "parry", "suggest disarm", dice="1 2 2 2 2 2")
    runner = without(["moderators"], game, "dispute nothing", dice="6 1")
    assert defaults(runner) == ["moderators: rule roll"]


def test_absent_moderators_stay_absent_when_the_turn_passes():
    dice = ScriptedDice.from_text("1 2 2 2 2 2  6 1")
    runner = OrderRunner(in_contact(melee, tank).state, lambda _: dice, ["moderators"])
    for line in ("end", "attack 11 1", "parry", "suggest disarm", "dispute nothing"):
        runner.give(runner.state.waiting.who, parse(line))
    assert defaults(runner) == ["moderators: rule roll"]


@pytest.mark.parametrize("scenario", ["skirmish", "cross-the-bridge"])
def test_the_default_is_taken_wherever_a_game_stands(scenario):
    steps = random_game(1, house={"turns": 6}) if scenario == "skirmish" else brawl(1, *PAIRS[0], 2)
    for step in steps:
        state = step.before
        taken = referee.apply(state, state.waiting.who, default_order(state), SeededDice(1))
        assert taken.state.number == state.number + 1


def crowded(*units):
    """West is to deploy these in a zone 4" square."""
    scenario = bundled_scenario("cross-the-bridge")
    table = replace(scenario.table, west_zone=Rect(0, 0, 4, 4))
    scenario = replace(scenario, table=table, deploys_first="west")
    armies = {"west": Army(name="Crowd", rules="battle", unit=units)}
    armies["east"] = choose_army(None, scenario, "east")
    return Game(setup.start(scenario, armies, ScriptedDice([])).state)


def troops(size, **more):
    model = ModelEntry(count=size, base=1, ws=3, bs=3, s=3, t=3, w=1, i=3, a=1, ld=7)
    return UnitEntry(name="Guard", points=50, traits=("scoring",), model=(model,), **more)


def wagon(capacity):
    model = ModelEntry(base=3.9, bs=3, armour=(11, 11, 10))
    return UnitEntry(name="Wagon", points=50, capacity=capacity, model=(model,))


def test_passengers_who_got_out_and_left_no_room_board_again():
    state = without(["west"], crowded(wagon(10), troops(10, rides=1)), "disembark 2").state
    assert (state.waiting, state.units[1].on_table) == (("east", "deploy"), True)
    assert (state.units[2].inside, len(state.units[2].models)) == (1, 10)


def test_a_unit_for_which_no_room_can_be_made_is_lost_and_the_game_goes_on():
    game = crowded(wagon(10), troops(10, rides=1))
    units = game.state.units
    small = {1: replace(units[1], capacity=5), 2: replace(units[2], inside=None)}
    runner = without(["west"], Game(replace(game.state, units=units | small)))
    assert runner.state.units[1].on_table
    assert not runner.state.units[2].models
    assert "Guard #2 has no room in the zone, and is lost." in runner.steps[0].events[0].details
    assert runner.state.waiting != ("west", "deploy")
