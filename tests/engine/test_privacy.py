"""A game with standing orders and a queue must look just like one without them."""

import pytest
from msgspec.structs import replace

from engine import referee
from engine.core.dice import ScriptedDice
from engine.core.onlooker import scene_of
from engine.core.orders import Attack
from engine.notation import parse
from engine.rulesets import rules_of
from engine.runner import OrderRunner
from tests.engine.playing import play, refusal
from tests.engine.squads import ALL_MISS, two_fights

DECLARED = play(two_fights(), "attack 1 11")
SECRETS = [
    "west: queue attack 2 12; end",
    "west: standing accept all",
    "west: standing defence counter 2",
    "east: standing suggest usual",
    "east: standing defence best 12",
]


@pytest.mark.parametrize("line", [*SECRETS, "west: queue clear"])
def test_a_private_order_tells_no_event_and_changes_nothing_public(line):
    side, text = line.split(": ")
    runner = OrderRunner(DECLARED.state, lambda _: ScriptedDice([]))
    runner.give(side, parse(text))
    assert (runner.steps, runner.notes) == ([], [])
    assert replace(runner.state, private=DECLARED.state.private) == DECLARED.state


def test_the_board_the_options_and_the_odds_are_the_same():
    def seen(state):
        rules = rules_of(state)
        profiles = [rules.describe(state, unit) for unit in state.living()]
        return scene_of(state), referee.options(state), rules.odds(state, Attack(2, 12)), profiles

    assert seen(play(DECLARED, *SECRETS).state) == seen(DECLARED.state)


@pytest.mark.parametrize(
    "line",
    ["east: end", "east: queue end", "east: accept", "east: standing defence best 2", "west: end"],
)
def test_refusals_are_the_same(line):
    assert refusal(play(DECLARED, *SECRETS), line) == refusal(DECLARED, line)


def test_a_turn_given_ahead_of_time_is_told_exactly_as_one_given_by_hand():
    dice = f"1 1 6 2 2 2  4  5  {ALL_MISS}"
    by_hand = "attack 1 11", "parry", "suggest casualty", "accept", "attack 2 12", "parry", "end"
    ahead = (
        "east: standing defence parry; standing suggest usual",
        "standing accept usual; attack 1 11; attack 2 12; end",
    )
    assert (
        play(two_fights(), *ahead, dice=dice).events
        == play(two_fights(), *by_hand, dice=dice).events
    )


def test_a_queued_order_that_fails_leaves_no_trace_but_its_owners_note():
    plain = play(DECLARED, "parry", dice=ALL_MISS)
    failed = play(DECLARED, "west: queue move 1 west; end", "parry", dice=ALL_MISS)
    assert (failed.state, failed.events) == (plain.state, plain.events)
    assert [note.side for note in failed.notes] == ["west"]
