import pytest
from msgspec.structs import replace

from engine import setup
from engine.content.library import bundled_scenario, choose_army
from engine.core.dice import ScriptedDice
from engine.core.geometry import Rect
from engine.core.measuring import together
from engine.core.refusals import BadSetup
from tests.engine.playing import Game, new_game, play, position, refusal
from tests.engine.squads import melee

ONE_BY_ONE = "deploy 1 A1", "deploy 2 B2", "deploy 3 A4", "deploy 4 B6"


def started(west, east="1 melee", **changes):
    scenario = bundled_scenario("skirmish")
    armies = {
        "west": choose_army(west, scenario, "west"),
        "east": choose_army(east, scenario, "east"),
    }
    return Game(setup.start(replace(scenario, **changes), armies, ScriptedDice([])).state)


@pytest.mark.parametrize(("scenario", "each"), [("skirmish", 1), ("big-armies", 2)])
def test_by_default_each_side_takes_as_many_of_each_type(scenario, each):
    state = new_game(scenario).state
    for side in ("west", "east"):
        names = sorted(unit.name for unit in state.living(side))
        assert names == sorted(["Ranged", "Melee", "Cavalry", "Tank"] * each)


@pytest.mark.parametrize("scenario", ["skirmish", "big-armies"])
def test_the_table_is_36_by_24_and_each_zone_8_deep(scenario):
    table = new_game(scenario).state.table
    assert table.area == Rect(0, 0, 36, 24)
    assert (table.west_zone, table.east_zone) == (Rect(0, 0, 8, 24), Rect(28, 0, 36, 24))


@pytest.mark.parametrize("squads", [3, 5])
def test_a_skirmish_takes_exactly_four_squads(squads):
    with pytest.raises(BadSetup, match=f"takes 4 squads a side, not {squads}"):
        started(f"{squads} melee", "4 tank")


@pytest.mark.parametrize(("west", "first_east"), [(1, 11), (10, 11), (11, 21)])
def test_easts_numbers_start_after_the_next_multiple_of_ten(west, first_east):
    game = started(f"{west} cavalry", "2 melee", squads=None)
    assert list(game.state.units) == [*range(1, west + 1), first_east, first_east + 1]


def test_numbers_do_not_change_when_a_unit_is_destroyed():
    game = position(melee(1, 17.5), melee(11, 18.6, size=1), melee(12, 30))
    game = play(game, "attack 1 11", "parry", "end", dice="6 2 2 2 2 2  6  1")
    assert game.options == ["move 12", "end"]


def test_west_deploys_first_then_east_and_then_west_takes_the_first_turn():
    game = new_game()
    assert "waiting for West to deploy" in refusal(game, "east: deploy auto")
    game = play(game, "deploy auto")
    assert game.waiting == "east deploy"
    game = play(game, "deploy auto")
    assert (game.waiting, game.state.turn) == ("west orders", 1)


def test_a_scenario_may_have_east_deploy_first():
    game = started("1 melee", squads=None, deploys_first="east")
    assert game.waiting == "east deploy"
    assert play(game, "deploy auto", "deploy auto").waiting == "west orders"


@pytest.mark.parametrize("lines", [["deploy auto"], [*ONE_BY_ONE, "end"]])
def test_every_unit_ends_together_and_wholly_inside_its_zone(lines):
    state = play(new_game(), *lines, "deploy auto").state
    for unit in state.living():
        assert together(unit.models)
        assert all(state.table.zone(unit.side).holds(m.at, m.radius) for m in unit.models)


def test_a_unit_is_placed_where_it_is_told():
    game = play(new_game(), "deploy 2 4,10")
    assert game.state.units[2].centre == pytest.approx((4, 10), abs=0.5)
    assert (game.waiting, game.kinds) == ("west deploy", ["deploy"])


def test_a_unit_may_be_placed_again():
    game = play(new_game(), "deploy 2 4,4", "deploy 2 4,20")
    assert game.state.units[2].centre == pytest.approx((4, 20), abs=0.5)


def test_deploy_auto_leaves_what_has_been_placed():
    game = play(new_game(), "deploy 2 B2")
    assert play(game, "deploy auto").state.units[2] == game.state.units[2]


def test_end_finishes_only_once_all_are_placed():
    game = play(new_game(), *ONE_BY_ONE[:3])
    assert refusal(game, "end").startswith("Still to deploy: Tank #4.")
    assert "end" not in game.options
    game = play(game, ONE_BY_ONE[3])
    assert "end" in game.options
    assert play(game, "end").waiting == "east deploy"


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("deploy 1 E3", "A1–B6"),
        ("deploy 11 B2", "the enemy's"),
        ("move 1 east", "Deploy first"),
        ("attack 1 11", "Deploy first"),
    ],
)
def test_a_side_may_only_deploy_its_own_units_in_its_own_zone(line, reason):
    assert reason in refusal(new_game(), line)


@pytest.mark.parametrize("line", ["deploy auto", "deploy 1 B2"])
def test_there_is_no_deploying_once_the_game_has_begun(line):
    assert "Deployment is over" in refusal(play(new_game(), "deploy auto", "deploy auto"), line)


@pytest.mark.parametrize(
    ("scenario", "emblem"), [("skirmish", "melee"), ("cross-the-bridge", "trooper")]
)
def test_the_players_have_their_emblem_before_any_model_is_on_the_table(scenario, emblem):
    assert new_game(scenario).events[0].scene.emblem == emblem
