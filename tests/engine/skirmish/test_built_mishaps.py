"""Mishaps of the players' own making."""

import pytest

from engine.computer import choose
from engine.core.geometry import Rect
from engine.formats import saving
from tests.engine.playing import play, refusal
from tests.engine.squads import cavalry, in_contact, melee, ranged, table_with


def fumbled(ones, *others, **setup):
    """Squad 1 has rolled so many ones. Cavalry 2 is near it, and squad 3 far off."""
    game = in_contact(melee, ranged, cavalry(2, 13), melee(3, 4, 3), *others, **setup)
    return play(game, "attack 1 11", "parry", dice="1 " * ones + "2 " * (6 - ones))


def test_a_story_about_a_bolting_horse_moves_the_horse_once_it_is_accepted():
    game = play(fumbled(2), 'suggest shove 2 north 3 and stop 1 "the horse bolts"')
    (told,) = game.events
    assert (game.at(2), told.story) == ((13, 12), "the horse bolts")
    assert told.scene.groups[1].pieces[0].at == (13, 12)
    assert told.shown.groups[1].pieces[0].at == (13, 9)
    game = play(game, "accept")
    assert [game.at(2, n) for n in (1, 2, 3)] == [(13, 9), (13, 7.4), (13, 10.6)]
    assert game.events[0].pictured
    assert "stumbled" in refusal(play(game, "end", "end"), "move 1 west")


@pytest.mark.parametrize(
    ("effects", "cost"),
    [
        ("stop 2", 1),
        ("shove 2 north 3", 1),
        ("shove 2 north 3.01", 2),
        ("shove 2 north 9", 3),
        ("disarm 2", 2),
        ("kill 2", 2),
        ("kill 1 3", 4),
        ("kill 1 and kill 2", 4),
        ("stop 1 and stop 2 and disarm 1", 4),
    ],
)
def test_a_mishap_costs_no_more_than_the_ones_rolled(effects, cost):
    assert play(fumbled(cost), f"suggest {effects}").waiting == "west response"
    if cost > 1:
        assert "“kill” 1 more than it kills" in refusal(fumbled(cost - 1), f"suggest {effects}")


@pytest.mark.parametrize(
    ("effects", "why"),
    [
        ("stop 3", "away"),
        ("stop 11", "is the defender's"),
        ("stop 7", "There is no unit 7"),
        ("shove 1 east 3 and stop 3", "away"),
    ],
)
def test_it_befalls_only_the_attackers_squads_nearby(effects, why):
    told = refusal(fumbled(3), f"suggest {effects}")
    assert why in told
    assert told.endswith("name 1 or 2.")


@pytest.mark.parametrize("effects", ["put 1 A1", "wound 1", "revive 1", "ready 1"])
def test_other_effects_are_no_mishaps(effects):
    assert "It can shove, stop, disarm or kill" in refusal(fumbled(6), f"suggest {effects}")


def test_a_shove_stops_short_of_lava():
    game = fumbled(2, table=table_with(lava=(Rect(10, 0, 15, 8),)))
    game = play(game, "suggest shove 2 north 6", "accept")
    assert game.alive(2) == 3
    assert game.at(2, 2) == (13, 8.75)


def test_the_attack_goes_on_with_its_dice_though_the_squad_is_shoved_away_and_disarmed():
    game = play(in_contact(), "attack 1 11", "parry", dice="1 1 1 1 6 6")
    game = play(game, "suggest shove 1 west 6 and disarm 1", "accept", dice="6 6  1 1")
    assert (game.alive(11), game.at(1)) == (4, (11.5, 12))
    assert game.state.units[1].status.disarmed == (1, 2, 3, 4, 5, 6)


def test_disarm_with_no_unit_is_the_named_result_whatever_its_story():
    for line in ("suggest disarm", "suggest disarm 2 swords fly off", 'suggest disarm "1 and all"'):
        assert len(play(fumbled(1), line, "accept").state.units[1].status.disarmed) == 1


def test_accepting_the_usual_asks_about_every_built_result():
    game = play(fumbled(3), "west: standing accept usual", "suggest stop 1")
    assert game.waiting == "west response"
    assert play(game, "standing accept all").waiting == "west orders"


def disputed():
    return play(fumbled(2), "suggest kill 2", 'dispute stop 2 and stop 1 "only a fright"')


def test_a_dispute_shows_both_results_and_outlasts_being_saved():
    game = disputed()
    assert [scene.left("west") for scene in game.events[-1].previews] == [14, 15]
    game.state = saving.load_state(saving.dump(game.state))
    assert play(game, "rule defender").alive(2) == 2
    assert play(game, "rule attacker").state.units[2].status.stumbled


def test_a_dispute_must_differ_from_the_suggestion():
    assert "what was suggested" in refusal(play(fumbled(1), "suggest stop 2"), "dispute stop 2")


def test_a_moderator_rules_with_a_result_of_their_own_within_the_same_cost():
    game = disputed()
    assert "costs 3" in refusal(game, "rule kill 1 2")
    assert "Say what your result is" in refusal(game, "rule own")
    game = play(game, 'rule shove 2 west 6 "it shies"')
    assert (game.at(2), game.waiting, game.events[0].story) == ((7, 12), "west orders", "it shies")
    assert not game.state.ledger.disputes_lost


@pytest.mark.parametrize("level", ["recruit", "veteran"])
def test_the_computer_answers_a_built_mishap(level):
    game = play(fumbled(2), "suggest kill 2")
    assert play(game, str(choose(game.state, level))).alive(2) == 2


def test_a_result_that_a_correction_has_spoilt_is_let_go():
    game = play(fumbled(2), "suggest stop 2 and stop 1", "moderators: correct kill 2 3", "accept")
    assert game.waiting == "west orders"
    assert game.state.units[1].status.stumbled
    assert "“stop 2” no longer applies" in game.events[-2].details[1]
