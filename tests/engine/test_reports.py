"""What the referee says happened, in positions where it once said something else."""

import pytest
from msgspec.structs import replace

from bot.messages.answers import odds_lines
from engine import preview
from engine.core import orders as o
from engine.core.onlooker import scene_of
from engine.core.scene import Fallen
from engine.rulesets import rules_of
from render.panels.tray import tray
from render.words import Names, position_in_words, roll_in_words
from tests.engine.battle.forces import (
    CARBINE,
    LANCE,
    RIFLE,
    battle,
    hero,
    marks,
    open_battle,
    scenes,
    tank,
    text,
    troopers,
    unit,
)
from tests.engine.battle.vehicles.test_transports import surrounded
from tests.engine.playing import Game, play, position
from tests.engine.squads import in_contact, melee, ranged


def after_a_miss(stance, use, mishap, dice):
    game = play(in_contact(melee, melee), "attack 1 11", stance, dice=use)
    return play(game, f"suggest {mishap}", "accept", dice=dice)


def lines_of(scene):
    return [roll_in_words(roll) for roll in scene.rolls]


def drawn(roll):
    """What the tray draws for a roll, after its words."""
    ((cell,),) = tray([roll], Names(), 2000).rows
    return [sprite.subject.name.strip() for sprite, _ in cell.dice]


def with_wounds(game, number, *wounds):
    was = game.state.units[number]
    models = tuple(replace(m, wounds=left) for m, left in zip(was.models, wounds, strict=True))
    units = game.state.units | {number: replace(was, models=models)}
    return Game(replace(game.state, units=units))


@pytest.mark.parametrize(
    ("stance", "use", "mishap", "dice", "left", "outcome"),
    [
        ("parry", "1 1 2 2 2 2", "casualty", "", 5, "kills 0, loses 1 to the mishap"),
        ("parry", "1 1 1 1 2 6", "disaster", "6 1", 3, "kills 1, loses 3 to the mishap"),
        (
            "counter",
            "1 1 2 2 2 2",
            "casualty",
            "6 6 6 2 2 2",
            2,
            "kills 0, loses 4 (1 to the mishap)",
        ),
    ],
)
def test_an_attack_counts_those_whom_its_mishap_killed(stance, use, mishap, dice, left, outcome):
    game = after_a_miss(stance, use, mishap, dice)
    assert (game.alive(1), game.events[-1].scene.outcome) == (left, outcome)
    assert f"Melee #1 has {left} of 6 left." in game.events[-1].details


@pytest.mark.parametrize(
    ("mishap", "dice", "words", "lit"),
    [
        ("spoil", "1 1", "Use 3+: (6 lost) | 5 4 | 1 1 1 → 2 successes", 2),
        ("abort", "", "Use 3+: (6 5 4 lost) | 1 1 1 → 0 successes", 0),
    ],
)
def test_a_die_that_is_thrown_away_is_shown_as_lost(mishap, dice, words, lit):
    use = after_a_miss("parry", "1 4 6 1 5 1", mishap, dice).events[-1].scene.rolls[0]
    assert roll_in_words(use) == words
    assert drawn(use)[0] == "6 lost"
    assert sum(each.endswith("pass") for each in drawn(use)) == lit


def runners_flee():
    runners = troopers(1, *[(76, 15 + 1.2 * n) for n in range(4)], traits="scoring")
    guns = troopers(11, (82, 15), (82, 16.2), weapons=[RIFLE])
    game = open_battle(runners, guns, turn=7, house={"turns": 7})
    return game, play(game, "end", "shoot 11 1", "end", dice="6 6 1 1 6 6 1 1 6 6 1 1")


def flags(game):
    return [group.id for group in scene_of(game.state).groups if group.scoring]


def test_a_unit_that_flees_in_the_goal_is_named_and_has_no_flag():
    before, game = runners_flee()
    assert game.winner == "east"
    assert game.state.result.reason == "Unit #1 is in the zone but fleeing, so it does not score."
    assert (flags(before), flags(game)) == ([1, 9], [9])


def test_a_scoring_character_in_a_unit_that_does_not_score_is_named_and_has_no_flag():
    escort = unit(1, (76, 18)), hero(2, (76, 19.2), joins=1, traits="scoring")
    game = play(open_battle(*escort, turn=7, house={"turns": 7}), "end", "end")
    assert "Unit #2 is in the zone but part of unit 1, so it does not score." in text(game)
    assert flags(game) == [9]


def test_each_die_of_a_shunt_is_beside_its_total():
    ours = troopers(1, (28, 17), (28, 18.2), (28, 19.4), a=2)
    game = open_battle(ours, troopers(11, (31, 17), (31, 18.2), (31, 19.4)))
    game = play(game, "shunt 1 11 none", dice="4 6 1  4 3 3  4 5 1  4 2 2  1 1 1 1 1")
    scene = game.events[-1].scene
    assert lines_of(scene)[1:] == [
        "Shunt (+4 each): 6 → 10, 3 → 7, 5 → 9, 2 → 6",
        "Resist (+4 each): 1 → 5, 3 → 7, 1 → 5, 2 → 6",
    ]
    assert drawn(scene.rolls[1])[:4] == ["6 pass", "10", "3 plain", "7"]


def test_each_die_of_damage_is_beside_its_result():
    game = open_battle(troopers(1, (20, 18), (20, 20), weapons=[LANCE]), tank(11, (40, 18)))
    game = play(game, "shoot 1 11", dice="6 6  6 6  1 4")
    assert lines_of(game.events[0].scene)[-1] == "Lance: damage: 1 → shaken, 4 → immobile"


def test_a_shunt_ends_with_all_that_it_cost():
    game = open_battle(unit(1, (30, 18), a=2), unit(11, (32, 17.5), (32, 18.5), (33.2, 18)))
    game = play(game, "shunt 1 11", dice="4 6 1  1 1")
    assert (
        game.events[-1].scene.outcome == "2 more tries, nobody else moved; kills 1, loses 0 in all"
    )


def test_the_odds_against_the_blockade_are_of_wrecking_it():
    game = battle(troopers(1, (20, 18), weapons=[LANCE]), tank(11, (30, 14)))
    odds = preview.odds(game.state, o.Attack(1, "blockade"))
    assert odds.summary == "19% to wreck"
    assert "amage" not in " ".join(odds_lines(odds))
    assert "Damaged or wrecked" in " ".join(odds_lines(preview.odds(game.state, o.Attack(1, 11))))


def test_the_blockade_is_never_said_to_be_stunned():
    game = play(battle(troopers(1, (20, 18), weapons=[LANCE])), "shoot 1 blockade", dice="6 6 2")
    assert lines_of(game.events[0].scene)[-1] == "Lance: damage: 2 → no effect"


def brutes(*wounds):
    at = [(30, 15 + 1.2 * n) for n in range(len(wounds))]
    game = open_battle(troopers(1, (20, 18), weapons=[CARBINE]), unit(11, *at, w=max(wounds)))
    return with_wounds(game, 11, *wounds)


def test_all_the_wounded_are_counted():
    game = play(brutes(1, 1, 1, 2), "shoot 1 11", dice="6 6")
    assert "is down to 3, two with 1 of 2 wounds." in text(game)
    board = " ".join(position_in_words(scene_of(game.state), Names()))
    assert "3 of 4 left, two with 1 of 2 wounds." in board


def test_the_wounded_are_counted_when_nobody_falls():
    game = play(brutes(2, 2, 2, 3), "shoot 1 11", dice="6 6")
    assert "has one with 1 of 3 wounds and two with 2 of 3 wounds." in text(game)


@pytest.mark.parametrize(
    ("damage", "outcome", "detail"),
    [
        ("5 5", "2 of 3 wrecked", "Unit #11 loses 2 of its 3 vehicles."),
        ("5 4", "1 of 3 wrecked", "Unit #11 loses 1 of its 3 vehicles. Another is immobile."),
        ("1 1", "shaken", "One of Unit #11 cannot shoot in its next turn."),
    ],
)
def test_what_befalls_one_vehicle_is_not_said_of_its_squadron(damage, outcome, detail):
    squadron = tank(11, (62, 12), (62, 18), (62, 24))
    game = open_battle(troopers(1, (40, 18), (40, 20), weapons=[LANCE]), squadron)
    (event,) = play(game, "shoot 1 11", dice=f"6 6  6 6  {damage}").events
    assert (event.scene.outcome, event.details) == (outcome, (detail,))


def test_passengers_with_no_room_to_get_out_fall_in_the_picture():
    game = play(open_battle(*surrounded(), side="east"), "shoot 11 5", dice="6 6 5")
    (scene,) = scenes(game, "transport")
    assert len(marks(scene, Fallen)) == 30 - game.alive(3) > 0


def reach(game, number=1):
    state = game.state
    return [mark.label for mark in rules_of(state).reach(state, state.units[number])]


def test_a_unit_is_not_shown_a_move_or_a_charge_that_it_cannot_make():
    game = open_battle(troopers(1, (20, 18), weapons=[RIFLE]), unit(11, (40, 18)))
    assert (reach(game), reach(game, 11)) == (["move", "range", "charge"], ["move", "charge"])
    assert reach(play(game, "shoot 1 11", dice="1")) == ["range"]
    assert reach(open_battle(unit(1, (20, 18)), unit(11, (21, 18)))) == []
    assert reach(play(position(ranged(1, 5), melee(11, 30)), "move 1 east")) == ["range"]
