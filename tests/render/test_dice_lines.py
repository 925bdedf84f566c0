import re

from msgspec.structs import replace

from benchmarks.played import brawl, game
from engine.core.dice import lined_up, plain
from render.dice_lines import WIDTH, dice_lines


def test_a_weapon_is_named_once_and_short_steps_share_a_line():
    rolls = [
        lined_up("Long rifle: to hit", "west", [6, 5, 3, 2, 1], 3),
        lined_up("Long rifle: to wound", "west", [4, 2, 2], 5),
        lined_up("Beam: to hit", "west", [6], 4),
        lined_up("Beam: front armour", "west", [5], 12, bonus=8),
        lined_up("Beam: cover saves", "east", [2], 4),
    ]
    assert list(dice_lines(rolls)) == [
        "🎲 Long rifle · hit 3+: 6 5 3 | 2 1",
        "wound 5+: 4 2 2 ✗",
        "🎲 Beam · hit 4+: 6 · front 12+ (+8): 5",
        "cover 4+: 2 ✗",
    ]


def test_a_blast_names_each_further_unit_and_a_heap_of_dice_keeps_its_tally():
    rolls = [
        lined_up("Mortar: to wound", "west", [5] * 9 + [1] * 4, 4, verb="wound"),
        lined_up("Mortar on #6: to wound", "west", [4], 4),
        plain("Mortar on #6: damage", "west", [4], outcome="immobile"),
    ]
    assert list(dice_lines(rolls)) == [
        "🎲 Mortar · wound 4+: 5×9 | 1×4 → 9 wound",
        "On #6 · wound 4+: 4",
        "damage: 4 → immobile",
    ]


def test_a_few_rolls_that_the_picture_shows_are_only_tallied():
    hit = lined_up("Rifle: to hit", "west", [6, 5, 1], 3, verb="hit")
    wound = lined_up("Rifle: to wound", "west", [4, 2], 4, verb="wound")
    pistol = lined_up("Pistol: to hit", "west", [1], 3, verb="hit")
    assert list(dice_lines([hit, wound], pictured=True)) == ["🎲 2 hit, 1 wound"]
    assert list(dice_lines([hit, wound, pistol], pictured=True)) == [
        "🎲 Rifle: 2 hit, 1 wound",
        "🎲 Pistol: 0 hit",
    ]
    too_many = [replace(hit, label=f"Gun {n}: to hit") for n in range(12)]
    assert list(dice_lines(too_many, pictured=True)) == list(dice_lines(too_many))


def test_a_tally_counts_like_results_and_names_each_further_unit_under_a_blast():
    rolls = [
        *[plain("Mortar: on target", "west", [2], outcome="drifts")] * 2,
        plain("Mortar: drift, bearing", "west", [1, 2, 3, 4], outcome='0" on 150°'),
        lined_up("Mortar on #6: to wound", "west", [4], 4, verb="wound"),
    ]
    assert list(dice_lines(rolls, pictured=True)) == ["🎲 drifts ×2", "On #6: 1 wound"]


def test_in_whole_games_every_line_fits_a_phone_and_no_die_is_left_out():
    steps = [*game("skirmish", 1).steps(), *brawl(2).steps()]
    rolled = [event.scene.rolls for step in steps for event in step.events if event.scene.rolls]
    assert len(rolled) > 20
    for rolls in rolled:
        lines = list(dice_lines(rolls))
        assert max(map(len, [*lines, *dice_lines(rolls, pictured=True)])) <= WIDTH, lines
        shown = set(re.findall(r"\d+", " ".join(lines)))
        assert {str(die.face) for roll in rolls for die in roll.dice} <= shown
