"""The parapets: who is in cover, what it saves from, and that the odds know it."""

import pytest
from icepool import d6, lowest
from msgspec.structs import replace

from engine import preview, referee
from engine.battle.rules import RULES
from engine.content.rulebook import topic
from engine.core.dice import SeededDice
from engine.core.geometry import Point, Rect
from engine.core.sight import cover_of
from engine.core.table import Shelter, best_cover
from engine.notation import parse
from tests.engine.battle.forces import (
    CARBINE,
    FLAMER,
    LANCE,
    MORTAR,
    RIFLE,
    SOLDIER,
    battle,
    block,
    hero,
    mixed,
    passengers,
    row,
    tank,
    transport,
    troopers,
    unit,
    walker,
)
from tests.engine.battle.test_odds import chances, exactly, odds, passes
from tests.engine.playing import play

ON = {"parapets": "on"}


def covered(*units, **changes):
    return battle(*units, **{"house": ON, "blockade": None} | changes)


def lancer(x=20, **changes):
    return troopers(1, (x, 18), **{"weapons": [LANCE]} | changes)


def cover(game, number):
    return cover_of(game.state, game.state.units[number])


def rolls(game):
    return [(r.label, r.needs) for event in game.events for r in event.scene.rolls]


def cover_rolls(game):
    return [label for label, _ in rolls(game) if "cover" in label]


@pytest.mark.parametrize(("save", "alive"), [(4, 1), (3, 0)])
def test_the_parapets_save_on_a_four_whatever_the_ap(save, alive):
    game = play(covered(lancer(), troopers(11, (38, 18))), "shoot 1 11", dice=f"3 2 {save}")
    assert game.alive(11) == alive
    assert rolls(game)[-1] == ("Lance: cover saves", "4+")


def test_the_attackers_have_cover_too():
    game = covered(unit(1, (30, 18)), troopers(11, (64, 18), weapons=[LANCE]), side="east")
    assert play(game, "shoot 11 1", dice="3 2 4").alive(1) == 1


def test_there_is_no_cover_without_parapets():
    game = battle(lancer(), troopers(11, (38, 18)), house={"parapets": "off"})
    assert play(game, "shoot 1 11", dice="3 2").alive(11) == 0


@pytest.mark.parametrize(
    ("xs", "save"),
    [
        ([60], 4),
        ([60.01], None),
        ([59, 61], 4),
        ([59, 60.5, 62], None),
        ([58, 59.5, 61], 4),
    ],
)
def test_half_the_centres_must_be_on_the_bridge(xs, save):
    game = covered(unit(11, *((x, 18) for x in xs)))
    assert cover(game, 11) == save
    assert best_cover(covered().state.scenario.shelters, [Point(x, 18) for x in xs]) == save


@pytest.mark.parametrize(("squad", "leader", "save"), [(61, 59.5, 4), (59.5, 61, 4)])
def test_a_character_counts_among_the_models_of_its_unit(squad, leader, save):
    game = covered(unit(11, (squad, 18)), hero(12, (leader, 18), joins=11))
    assert (cover(game, 11), cover(game, 12)) == (save, save)


def test_a_character_on_the_bridge_has_no_cover_if_its_unit_has_none():
    game = covered(unit(11, (61, 18), (62.5, 18)), hero(12, (59.5, 18), joins=11))
    assert cover(game, 12) is None


def test_passengers_stand_nowhere():
    game = covered(transport(5, (30, 18)), passengers(1, 5))
    assert (cover(game, 5), cover(game, 1)) == (4, None)


def test_a_unit_has_the_best_cover_that_half_of_it_has():
    ground = [Shelter(Rect(0, 0, 1, 1), 4), Shelter(Rect(1, 0, 2, 1), 5)]
    centres = [Point(x, 0.5) for x in (0.5, 1.5, 3)]
    assert [best_cover(ground, centres[:n]) for n in (2, 3)] == [4, 5]


@pytest.mark.parametrize(
    ("armour", "roll"),
    [
        (3, ("Carbine: saves", "3+")),
        (4, ("Carbine: saves", "4+")),
        (5, ("Carbine: cover saves", "4+")),
    ],
)
def test_a_model_takes_only_its_best_save(armour, roll):
    game = covered(lancer(weapons=[CARBINE]), unit(11, (30, 18), save=armour))
    game = play(game, "shoot 1 11", dice="3 6 2")
    assert (game.alive(11), rolls(game)[2:]) == (0, [roll])


def test_cover_is_fixed_before_the_first_die():
    """The first weapon kills the one model on the bridge, and the other still has its save."""
    gunners = [replace(SOLDIER, count=1, weapons=(gun,)) for gun in (LANCE, RIFLE)]
    game = covered(mixed(1, [(78, 18), (78, 20)], gunners), unit(11, (59.5, 18), (61, 18)))
    game = play(game, "shoot 1 11", dice="6 6 1  6 6 4")
    assert game.living(11) == [2]
    assert cover(game, 11) is None


def test_each_unit_under_a_blast_has_its_own_cover():
    game = covered(lancer(weapons=[MORTAR]), unit(11, (61, 18)), unit(12, (59.5, 18)))
    game = play(game, "shoot 1 11", dice="5  6  6 4")
    assert (game.alive(11), game.alive(12)) == (0, 1)


@pytest.mark.parametrize("vehicle", [tank, walker])
def test_a_vehicle_saves_each_hit_that_gets_through_before_any_damage_die(vehicle):
    game = covered(lancer(weapons=[replace(LANCE, shots=3)]), vehicle(11, (38, 18)))
    stunned = play(game, "shoot 1 11", dice="3 3 3  6 1 6  4 3  2")
    assert [label for label, _ in rolls(stunned)[2:]] == ["Lance: cover saves", "Lance: damage"]
    assert stunned.events[0].scene.outcome == "stunned"
    assert play(game, "shoot 1 11", dice="3 3 3  6 1 6  4 6").events[0].scene.outcome == "unharmed"


@pytest.mark.parametrize(("saves", "alive"), [("4 1", 0), ("1 4", 1)])
def test_a_vehicles_saves_go_with_its_hits_in_order(saves, alive):
    game = covered(lancer(weapons=[replace(LANCE, shots=2)]), tank(11, (38, 18)))
    assert play(game, "shoot 1 11", dice=f"3 3  4 5  {saves}  5").alive(11) == alive


def test_the_blockade_never_has_cover():
    game = battle(lancer(), house=ON)
    assert play(game, "shoot 1 blockade", dice="3 6 3").state.blockade is None
    assert "cover" not in str(odds(game, "shoot 1 blockade"))


@pytest.mark.parametrize(
    ("attacker", "lines", "dice"),
    [
        (troopers(1, (26, 18), weapons=[FLAMER]), ["shoot 1 11"], "6"),
        (troopers(1, (26, 18)), ["charge 1 11", "end"], "6 1  6"),
        (tank(1, (24, 18)), ["runover 1 11"], "1  6"),
    ],
    ids=["flames", "blows", "run-overs"],
)
def test_cover_is_no_help_against(attacker, lines, dice):
    game = play(covered(attacker, unit(11, (30, 18))), *lines, dice=dice)
    assert (game.alive(11), cover_rolls(game)) == (0, [])


def test_flames_ignore_a_vehicles_cover():
    game = covered(lancer(33, weapons=[FLAMER]), tank(11, (38, 18), facing=90))
    assert play(game, "shoot 1 11", dice="6 5").alive(11) == 0


def test_cover_is_no_help_against_an_explosion():
    game = covered(lancer(), tank(11, (38, 18)), unit(12, (41, 18)))
    game = play(game, "shoot 1 11", dice="3 6 1 6  3  6")
    assert (game.alive(12), cover_rolls(game)) == (0, ["Lance: cover saves"])


def test_cover_is_no_help_against_lava():
    game = covered(troopers(1, (26, 13)), unit(11, (30, 13), w=2))
    game = play(game, "shunt 1 11", dice="6  6 1")
    assert "lava" in game.kinds
    assert game.alive(11) == 0


@pytest.mark.parametrize(("parapets", "weapon"), [("off", "Carbine"), ("on", "Flamer")])
def test_the_best_weapon_counts_cover(parapets, weapon):
    guns = [replace(CARBINE, shots=3), FLAMER]
    game = battle(lancer(26, weapons=guns), unit(11, (30, 18)), house={"parapets": parapets})
    assert weapon in odds(game, "shoot 1 11").notes[0]


def test_the_odds_of_rifles_count_cover():
    game = covered(troopers(1, *block(3, 20), weapons=[RIFLE]), unit(11, *block(4, 30)))
    unsaved = lowest(passes(3, 3), (d6 < 4).if_else(1, 0))
    assert chances(game, "shoot 1 11") == exactly(lowest(6 @ unsaved, 4))


def test_cover_halves_the_chance_of_one_shot_on_a_tank():
    units = (lancer(), tank(11, (38, 18)))
    bare, behind = (
        chances(g, "shoot 1 11", "Wrecked")[1] for g in (battle(*units), covered(*units))
    )
    assert behind == pytest.approx(bare / 2)


@pytest.mark.parametrize("target", [unit(11, *row(5, 30), save=6), tank(11, (30, 18), facing=90)])
def test_the_odds_agree_with_the_dice(target):
    models = [replace(SOLDIER, count=1, weapons=(gun,)) for gun in (LANCE, FLAMER, MORTAR, RIFLE)]
    game = covered(mixed(1, block(4, 22), models), target)
    (order,), dice, trials = parse("shoot 1 11"), SeededDice(1), 600
    left = [referee.apply(game.state, "west", order, dice).state.units[11] for _ in range(trials)]
    kills = sum(game.alive(11) - len(each.models) for each in left) / trials
    expected = odds(game, "shoot 1 11").outlooks[0]
    spread = sum(p * (n - expected.mean) ** 2 for n, p in enumerate(expected.chances))
    assert kills == pytest.approx(expected.mean, abs=3.5 * (spread / trials) ** 0.5)


def test_odds_and_previews_say_that_the_target_is_in_cover():
    game = covered(lancer(), unit(11, (38, 18)), unit(12, (64, 18)))
    inside, outside = (preview.preview(game.state, *parse(f"shoot 1 {n}")) for n in (11, 12))
    assert inside.scene.outcome.endswith("in cover")
    assert "Unit #11 is in cover: a 4+ save." in inside.odds.notes
    assert "cover" not in str(outside.odds)


def test_the_odds_of_flames_say_that_cover_is_ignored():
    burning = odds(covered(lancer(26, weapons=[FLAMER]), unit(11, (30, 18))), "shoot 1 11")
    assert "cover" not in burning.summary
    assert "Unit #11 is in cover: a 4+ save, which flames ignore." in burning.notes


@pytest.mark.parametrize(
    ("x", "way", "notes"),
    [
        (10, "east", ["Unit #1 will be in cover: a 4+ save."]),
        (14, "west", ["Unit #1 will leave its cover."]),
        (10, "west", []),
    ],
)
def test_the_preview_of_a_move_says_what_becomes_of_cover(x, way, notes):
    shown = preview.preview(covered(unit(1, (x, 18))).state, *parse(f"move 1 {way}"))
    assert [note for note in shown.notes if "cover" in note] == notes


def test_a_units_description_says_when_it_is_in_cover():
    state = covered(unit(1, (30, 18))).state
    said = [" ".join(RULES.describe(state, state.units[number])) for number in (1, 9)]
    assert ["in cover" in each for each in said] == [True, False]


def test_cover_is_a_topic_of_the_rules():
    assert topic("cover").key == "battle: cover"
