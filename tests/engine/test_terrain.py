"""Terrain in both games: its cover, what it slows, and what a player is told beforehand."""

from itertools import product

import pytest
from msgspec.structs import replace

from engine import preview
from engine.content.library import bundled_scenario
from engine.core.geometry import Rect
from engine.core.odds import mean
from engine.core.sight import cover_of
from engine.core.table import Terrain
from engine.notation import parse
from engine.rulesets import rules_of
from engine.skirmish.odds import Matchup, prospects
from engine.tape_measure import measure
from tests.engine.battle.forces import LANCE, battle, tank, troopers
from tests.engine.playing import placed, play, position, refusal


def ground(scenario, *pieces):
    terrain = tuple(Terrain.usual(kind, Rect(*area)) for kind, *area in pieces)
    return replace(bundled_scenario(scenario).table, terrain=terrain)


def skirmish(pieces, *units):
    return position(*units, table=ground("skirmish", *pieces))


def on_the_bridge(pieces, *units):
    return battle(*units, table=ground("cross-the-bridge", *pieces), blockade=None)


def archers(*at):
    return placed(1, at or [(14, 12)], type="ranged")


def targets(*at):
    return placed(11, at or [(19, 12)], type="melee")


def looked_at(game, order):
    return preview.preview(game.state, parse(order)[0])


@pytest.mark.parametrize(
    ("pieces", "cover"),
    [
        ([("wood", 18, 11, 22, 13)], 5),  # two of the four stand in it
        ([("wood", 18, 11, 19.5, 13)], 5),  # one is in it, and one behind it
        ([("wood", 19.5, 11, 22, 13)], None),
        ([("ruin", 19.5, 11, 22, 13), ("crater", 19.5, 13.5, 22, 15)], 5),
        ([("ruin", 18, 11, 22, 13), ("crater", 18, 13.5, 22, 15)], 4),
        ([("barricade", 16, 8, 17, 18)], 4),
        ([("barricade", 23, 8, 24, 18)], None),  # it is behind them
        ([("wood", 13, 8, 17, 18)], None),  # the attacker stands in it
        ([("marsh", 18, 8, 22, 18)], None),
    ],
)
def test_a_unit_has_the_best_cover_that_half_its_models_have(pieces, cover):
    state = skirmish(pieces, archers(), targets((19, 12), (20.5, 12), (19, 14), (20.5, 14))).state
    assert cover_of(state, state.units[11], state.units[1].models) == cover


@pytest.mark.parametrize(("flanker", "cover"), [((19, 8), None), ((19, 6), 4)])
def test_only_the_nearest_attacker_s_line_counts(flanker, cover):
    state = skirmish([("barricade", 16, 10, 17, 14)], archers((14, 12), flanker), targets()).state
    assert cover_of(state, state.units[11], state.units[1].models) == cover


CRATER = [("crater", 18, 10, 22, 14)]


def test_cover_takes_one_from_the_use_roll_that_a_parry_must_match():
    moved = play(skirmish(CRATER, archers((13, 12)), targets()), "move 1 east 1")
    assert play(moved, "attack 1 11", dice="3").alive(11) == 1
    assert play(moved, "attack 1 11", dice="6 6 5").alive(11) == 1
    struck = play(moved, "attack 1 11", dice="6 6 4")
    assert struck.alive(11) == 0
    assert (
        "The defenders are in cover, which takes 1 from the use dice." in struck.events[0].details
    )


def test_cover_is_no_help_in_contact():
    game = play(skirmish(CRATER, archers((17.9, 12)), targets()), "attack 1 11")
    assert game.state.pending.step.bonus == 1


@pytest.mark.parametrize("bonus", [-1, 0, 1])
def test_the_odds_of_a_parry_are_exact_with_any_bonus(bonus):
    least, kills = 3 - bonus, 0
    for one, two, *parries in product(range(1, 7), repeat=4):
        rolls = sorted((face + bonus for face in (one, two) if face >= least), reverse=True)
        dice = sorted(parries[: len(rolls)], reverse=True)
        kills += sum(die < roll for die, roll in zip(dice, rolls, strict=True))
    match = Matchup(2, least, bonus, 1, 2, (False, False), 0, False)
    assert mean(prospects(match).parried_kills) == pytest.approx(kills / 6**4)


def test_the_preview_of_a_shot_counts_cover_and_says_so():
    bare, covered = (skirmish(each, archers(), targets()) for each in ([], CRATER))
    in_the_open, in_cover = (looked_at(game, "attack 1 11").odds for game in (bare, covered))
    assert in_cover.summary.endswith("in cover")
    assert in_cover.outlooks[0].mean < in_the_open.outlooks[0].mean


def test_the_odds_of_a_battle_count_cover_that_the_target_stands_behind():
    units = troopers(1, (20, 18), weapons=[LANCE]), troopers(11, (30, 18))
    bare, covered = (on_the_bridge(each, *units) for each in ([], [("barricade", 27, 14, 28, 22)]))
    in_the_open, in_cover = (looked_at(game, "shoot 1 11").odds for game in (bare, covered))
    assert in_cover.outlooks[0].mean == pytest.approx(in_the_open.outlooks[0].mean / 2)
    assert measure(covered.state, "1", "11").line.endswith("is in cover: a 4+ save.")


def test_the_save_that_is_named_for_a_stealthy_unit_is_said_to_be_before_stealth():
    ours = troopers(1, (20, 18), traits="stealth", weapons=[LANCE])
    theirs = troopers(11, (30, 18), traits="stealth")
    game = on_the_bridge([("ruin", 18, 14, 34, 22)], ours, theirs)
    told = [
        " ".join(looked_at(game, "move 1 east 1").notes),
        " ".join(looked_at(game, "shoot 1 11").odds.notes),
        measure(game.state, "1", "11").line,
        str(rules_of(game.state).describe(game.state, game.state.units[11])),
    ]
    assert all("a 4+ save before stealth." in each for each in told), told


def test_the_preview_of_a_move_says_slowed_and_in_cover():
    shown = looked_at(
        skirmish([("wood", 15, 10, 18, 14)], archers(), targets((30, 12))), "move 1 e"
    )
    assert shown.scene.outcome == '2" to E4, slowed by terrain'
    assert "Ranged #1 will be in cover." in shown.notes


def test_a_move_of_several_units_says_which_are_slowed():
    others = placed(2, [(14, 20)], type="ranged"), targets((30, 12))
    shown = looked_at(skirmish([("marsh", 15, 10, 18, 14)], archers(), *others), "move 1,2 east")
    assert "#1 to E4 (slowed), #2 to E6." in shown.notes


def test_the_preview_of_a_move_says_from_whom_a_barricade_covers():
    bows = placed(12, [(30, 14)], type="ranged")
    game = skirmish([("barricade", 19, 8, 20, 16)], archers(), targets((30, 12)), bows)
    notes = looked_at(game, "move 1 east").notes
    assert "Ranged #1 will be in cover from Ranged #12, as things stand." in notes


def test_a_slowed_charge_is_previewed_and_one_too_far_is_refused():
    marsh, melee = [("marsh", 15, 0, 16, 24)], placed(1, [(14, 12)], type="melee")
    near, far = (skirmish(marsh, melee, targets((x, 12))) for x in (18, 19))
    assert looked_at(near, "charge 1 11").scene.outcome.endswith("slowed")
    assert '3" through difficult ground' in refusal(far, "charge 1 11")
    assert "charge 1 11" not in far.options


MARSH = [("marsh", 19, 12, 23, 24)]


@pytest.mark.parametrize(
    ("order", "dice", "x"),
    [("move 1 east", "", 24), ("run 1 east", "5", 25), ("advance 1 east", "5", 29)],
)
def test_in_a_battle_the_move_is_slowed_and_the_run_is_not(order, dice, x):
    game = on_the_bridge(MARSH, troopers(1, (20, 18)), troopers(11, (70, 18)))
    assert play(game, order, dice=dice).at(1) == (x, 18)


def test_sure_footed_troops_and_squads_keep_their_move():
    game = on_the_bridge(MARSH, troopers(1, (20, 18), traits="sure-footed"), troopers(11, (70, 18)))
    assert play(game, "move 1 east").at(1) == (26, 18)
    scouts = placed(1, [(20, 18)], type="melee", traits=("sure-footed",))
    assert play(skirmish(MARSH, scouts, targets((30, 4))), "move 1 east").at(1) == (25, 18)


def test_the_reach_that_is_shown_allows_for_the_ground_underfoot():
    state = on_the_bridge(MARSH, troopers(1, (20, 18)), troopers(11, (70, 18))).state
    assert rules_of(state).reach(state, state.units[1])[0].inches == 4


def test_a_tank_that_is_told_how_far_to_drive_loses_only_from_its_move():
    game = on_the_bridge(MARSH, tank(1, (20, 18)), troopers(11, (70, 18)))
    assert play(game, "move 1 east 6").at(1) == (26, 18)
    assert play(game, "move 1 east").at(1) == (30, 18)


def test_run_overs_in_one_turn_are_slowed_once():
    def road(x):
        return on_the_bridge(
            MARSH, tank(1, (16, 18)), troopers(11, (26.5, 18)), troopers(12, (x, 18))
        )

    near, far = (play(road(x), "runover 1 11", dice="1 6") for x in (28.4, 29.5))
    assert "runover 1 12" in near.options
    assert 'can drive 2" through difficult ground' in refusal(far, "runover 1 12")
