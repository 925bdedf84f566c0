import pytest
from msgspec.structs import replace

from engine.core.geometry import Point
from engine.core.scene import Aim, Die, Piece, Roll
from engine.core.sides import Waiting
from render.words import Names, alt_text, position_in_words, roll_in_words, status_in_words
from tests.render.scenes import BLOCKADE, NAMES, roll, scene, unit


def test_dice_are_lined_up_with_a_bar_before_those_that_fail():
    use = roll([6, 5, 4, 3, 2, 2], 3, "Use", outcome="4 succeed")
    assert roll_in_words(use) == "Use 3+: 6 5 4 3 | 2 2 → 4 succeed"


def test_paired_dice_say_which_held():
    parry = Roll("Parry", "east", (Die(5, "miss", 6), Die(5, "pass", 5)), outcome="1 saved")
    assert roll_in_words(parry) == "Parry: 5 v 6 ✗, 5 v 5 ✓ → 1 saved"


def test_a_volley_is_summed_up_by_face():
    volley = roll([6] * 7 + [2] * 4 + [5] * 9 + [1] * 20, 5)
    assert roll_in_words(volley) == "To hit 5+: 6×7 5×9 | 2×4 1×20"


def test_dice_rolled_one_by_one_still_have_the_passes_first():
    assert roll_in_words(roll([2, 5, 1, 4], 4, "Save")) == "Save 4+: 5 4 | 2 1"


def test_a_bonus_and_an_odd_die_are_stated():
    assert roll_in_words(Roll("Moves", "west", (Die(3),), sides=4)) == "Moves (d4): 3"
    assert roll_in_words(roll([4], 3, "Use", bonus=1)) == "Use 3+ (+1 each): 4"


@pytest.mark.parametrize(
    ("facts", "status"),
    [
        ({}, "Turn 2 of 7 · Mara's turn"),
        ({"turn": 0, "waiting": Waiting("east", "deploy")}, "Deployment · Tomás deploys"),
        ({"waiting": Waiting("east", "defence")}, "Turn 2 of 7 · Tomás: parry or counter?"),
        ({"waiting": Waiting("moderators", "ruling")}, "Turn 2 of 7 · Moderators vote"),
        ({"waiting": None, "winner": "east"}, "Turn 2 of 7 · Tomás wins"),
        ({"waiting": None, "winner": "draw"}, "Turn 2 of 7 · A draw"),
    ],
)
def test_the_status_says_who_is_awaited(facts, status):
    assert status_in_words(scene(**facts), NAMES) == status


def test_alt_text_gives_the_event_the_dice_and_then_the_nearest_units():
    shot = scene(
        unit(1, 2, 2),
        unit(2, 30, 14),
        unit(3, 36, 18),
        unit(21, 42, 14, 4, name="Guard"),
        headline="{west}'s Rifles #2 fire at Guard #21",
        outcome="2 fall",
        rolls=(roll([6, 2], 3),),
        marks=(Aim(2, 21),),
    )
    assert alt_text(shot, NAMES) == (
        "Turn 2 of 7, Mara's turn. Mara's Rifles #2 fire at Guard #21. 2 fall. To hit 3+: 6 | 2. "
        "Mara's Rifles #2 at H4, 6 left. Tomás's Guard #21 at K4, 4 left. "
        "Mara's Rifles #3 at J5, 6 left. Mara's Rifles #1 at A1, 6 left."
    )


def test_alt_text_keeps_to_its_limit_and_says_what_it_left_out():
    crowd = scene(
        *(unit(n, 2 * n, 14, name="Very Long Unit Name") for n in range(1, 40)),
        headline="{west} " * 400,
        rolls=(roll([6, 5, 4, 3, 2, 1] * 7, 3),) * 30,
        marks=(Aim(7),),
    )
    text = alt_text(crowd, Names("M" * 500, "T" * 500))
    assert len(text) <= 1024
    assert "more rolls." in text
    assert "Very Long Unit Name #7 at D4" in text
    assert text.endswith("more units.")


def test_a_name_is_never_read_as_a_placeholder():
    assert status_in_words(scene(), Names("{east}", "Tomás")).endswith("{east}'s turn")


def test_the_position_in_words_has_all_that_an_order_needs():
    hurt = (Piece(Point(50, 14), 2, "monster", 1, 4),)
    lines = position_in_words(
        scene(
            unit(1, 40, 14, 1, figure="tank", base=4, name="Ram", conditions=("stunned",)),
            unit(2, 0, 0, pieces=(), inside=1, scoring=True, left=5),
            unit(21, 0, 0, 1, name="Ogre", pieces=hurt),
            unit(22, 0, 0, pieces=()),
            blockade=replace(BLOCKADE, hits=2),
            goal="east",
        ),
        NAMES,
    )
    assert lines[2:] == [
        "Mara deploys in A1–C9; Tomás deploys in P1–U9.",
        "The goal: Mara must get a scoring unit into P1–U9.",
        "Lava: D1–O3 and D7–O9.",
        "Bridge: D4–O6.",
        "Blockade at L4–L6, armour 13, has survived 2 hits.",
        "Mara, west, has 6 models in 2 units.",
        'Ram #1 at K4, facing east, stunned. Nearest enemies: Ogre #21, 7" east; '
        'the blockade, 4" east.',
        "Rifles #2 inside unit 1, 5 of 6 left, scoring.",
        "Tomás, east, has 7 models in 2 units.",
        'Ogre #21 at M4, 1 of 4 wounds. Nearest enemies: Ram #1, 7" west.',
        "Rifles #22 not yet deployed, 6 of 6 left.",
    ]
