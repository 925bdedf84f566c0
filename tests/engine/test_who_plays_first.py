"""The house rule `first`, and the length and the late attack of Cross the Bridge."""

import pytest

from engine.content.importing import import_scenario
from engine.content.library import bundled_scenario
from engine.content.reports import scenario_report
from engine.content.scenario_file import scenario_toml
from engine.core.refusals import BadSetup
from engine.core.scenario import TimedEvent
from engine.setup import with_house
from tests.engine.battle.forces import battle, unit
from tests.engine.playing import new_game, placed, play, position

VARIANT = 'format = 1\nname = "Variant"\nextends = "cross-the-bridge"\n'
EAST = {"first": "east"}


def halves(game):
    """Each side's turn, from now to the end of a game in which nobody does anything."""
    seen = []
    while game.waiting:
        seen.append((game.state.turn, game.state.side))
        game = play(game, "end")
    return seen


def deployed(*args, **kwargs):
    return play(new_game(*args, **kwargs), "deploy auto", "deploy auto")


def test_cross_the_bridge_has_ten_turns_that_east_opens_and_west_closes():
    every = [(turn, side) for turn in range(1, 11) for side in ("east", "west")]
    assert halves(deployed("cross-the-bridge")) == every


@pytest.mark.parametrize("scenario", ["skirmish", "cross-the-bridge"])
@pytest.mark.parametrize(("first", "last"), [("west", "east"), ("east", "west")])
def test_either_side_may_be_first_in_either_game(scenario, first, last):
    game = deployed(scenario, house={"first": first, "turns": 2})
    assert halves(game) == [(1, first), (1, last), (2, first), (2, last)]


@pytest.mark.parametrize("name", ["skirmish", "big-armies", "brick-bridge"])
def test_other_scenarios_keep_west(name):
    assert bundled_scenario(name).house["first"] == "west"


def test_a_battle_that_does_not_extend_the_bridge_keeps_its_rules():
    whole = scenario_toml(bundled_scenario("cross-the-bridge"))
    for line in ("turns = 10", 'first = "east"', 'parapets = "on"'):
        whole = whole.replace(f"\n{line}", "")
    house = import_scenario(whole.encode()).house
    assert (house["turns"], house["first"], house["parapets"]) == (7, "west", "off")


def test_a_position_starts_with_west_whoever_is_first():
    assert halves(battle(house=EAST | {"turns": 2})) == [(1, "west"), (2, "east"), (2, "west")]


def test_a_scenario_may_name_the_side_that_follows_its_deployment():
    scenario = import_scenario(f'{VARIANT}side = "west"'.encode())
    assert scenario.opening_side == "west"
    assert import_scenario(scenario_toml(scenario).encode()) == scenario


def test_the_attackers_have_the_last_word():
    game = battle(unit(1, (56, 18), traits="scoring"), house=EAST, turn=7, side="east")
    game = play(game, "end")
    assert game.waiting == "west orders"
    assert play(game, "move 1 east", "end").winner == "west"


@pytest.mark.parametrize(("die", "waiting"), [("2", None), ("3", "east orders")])
def test_a_random_length_is_rolled_when_the_whole_turn_is_over(die, waiting):
    game = play(battle(house=EAST | {"turns": "random"}, turn=5, side="east"), "end")
    game = play(game, "end", dice=die)
    assert game.waiting == waiting
    assert [roll.side for event in game.events for roll in event.scene.rolls] == ["west"]


def test_big_armies_rolls_for_east_first():
    game = play(new_game("big-armies", house=EAST), "deploy auto", "deploy auto", dice="2")
    assert (game.waiting, game.state.ledger.may_move) == ("east orders", 2)


def test_a_skirmish_is_judged_after_wests_last_turn():
    squads = (placed(1, [(18, 12)], type="melee"), placed(11, [(30, 12)], type="melee"))
    game = play(position(*squads, house=EAST, turn=10, side="east"), "end")
    assert (game.winner, play(game, "end").winner) == (None, "west")


@pytest.mark.parametrize("first", ["west", "east"])
def test_the_late_attack_falls_when_turn_three_is_over(first):
    game = play(battle(house={"first": first}, turn=3, side=first), "end")
    assert game.state.blockade
    assert play(game, "end").state.blockade is None


@pytest.mark.parametrize("first", ["west", "east"])
@pytest.mark.parametrize("side", ["west", "east"])
def test_an_event_that_names_a_side_follows_that_sides_turn(first, side):
    events = (TimedEvent(turn=3, side=side, does="orbital-strike"),)
    game = play(battle(house={"first": first}, events=events, turn=3, side=first), "end")
    assert (game.state.blockade is None) == (side == first)


def test_parapets_are_refused_in_a_skirmish():
    with pytest.raises(BadSetup, match="parapets is for the battle rules only"):
        with_house(bundled_scenario("skirmish"), {"Parapets": "on"})
    with pytest.raises(BadSetup, match="house: The house rule parapets is for the battle"):
        import_scenario(b'format = 1\nextends = "skirmish"\nhouse.parapets = "on"')


def test_first_is_a_side():
    with pytest.raises(BadSetup, match="first is west or east, not “me”"):
        with_house(bundled_scenario("skirmish"), {"first": "me"})


def skirmish_on_the_bridge(more=""):
    return import_scenario(f'{VARIANT}rules = "skirmish"\nsquads = 4\n{more}'.encode())


def test_a_skirmish_may_extend_the_bridge_and_leaves_its_parapets_behind():
    house = skirmish_on_the_bridge().house
    assert (house["first"], "parapets" in house) == ("east", False)


@pytest.mark.parametrize(
    ("first", "side", "in_time"),
    [("east", "east", True), ("east", None, False), ("west", "west", False), ("west", None, False)],
)
def test_the_check_knows_whether_the_attackers_move_after_a_strike(first, side, in_time):
    strike = '[[event]]\nturn = 10\ndoes = "orbital-strike"\n' + (
        f'side = "{side}"' if side else ""
    )
    more = f'house.first = "{first}"\nblockade.x = [57, 59]\n{strike}'
    if in_time:
        assert skirmish_on_the_bridge(more).events[0].side == side
    else:
        with pytest.raises(BadSetup, match="no event removes it in time"):
            skirmish_on_the_bridge(more)


def test_the_report_of_a_scenario_gives_all_three_rulings():
    lines = scenario_report(bundled_scenario("cross-the-bridge"))
    assert {
        "Cover, 4+ against shooting: x 12–60, y 12–24, D4–O6",
        "An orbital strike removes it when turn 3 has ended.",
        "East plays first in each turn.",
        "House rules: shunt=total, turns=10, first=east, parapets=on, terrain=none",
    } <= set(lines)
