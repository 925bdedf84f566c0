from engine.core.scene import Aim, Die, Roll
from render.paint.lettering import lettering
from render.panels.tray import die, shows_every_die, tray
from tests.render.scenes import NAMES, drawn, named, roll, scene, unit


def rolling(*rolls):
    return scene(unit(1, 30, 14), rolls=rolls, marks=(Aim(1),))


def test_a_few_dice_are_shown_one_by_one_with_what_they_needed():
    use = rolling(roll([6, 3, 2], 3, "Use", bonus=1, outcome="2 succeed"))
    assert named(use, "die") == ["6 pass", "3 pass", "2 miss"]
    assert {"Use 3+ (+1)", "2 succeed"} <= set(named(use, "text"))


def test_a_volley_is_shown_as_a_count_of_each_face():
    volley = rolling(roll([6] * 17 + [5] + [2] * 22, 5))
    assert named(volley, "die") == ["6 pass", "5 pass", "2 miss"]
    assert {"×17", "×22"} <= set(named(volley, "text"))


def test_a_parry_shows_each_die_beside_the_roll_that_it_met():
    parry = Roll("Parry", "east", (Die(6, "miss", 7), Die(5, "pass", 4)))
    assert named(rolling(parry), "die") == ["6 miss", "7 pass", "5 pass", "4 miss"]


def test_many_rolls_for_the_same_thing_are_pooled():
    tries = rolling(*(roll([face], 4, outcome="a try") for face in [6, 1, 6, 2] * 6))
    assert named(tries, "die") == ["6 pass", "2 miss", "1 miss"]
    assert "12 of 24" in named(tries, "text")


def test_rolls_that_cannot_fit_are_counted():
    fight = rolling(*(roll([6, 5, 4, 3, 2, 1], 4, f"Weapon {n}") for n in range(20)))
    texts = named(fight, "text")
    left_out = 20 - sum(text.startswith("Weapon") for text in texts)
    assert f"+{left_out} rolls" in texts
    assert drawn(fight).box.height < 1250


def test_a_roll_too_long_for_a_row_stays_inside_the_picture():
    pairs = tuple(Die(a, "pass" if a > b else "miss", b) for a in range(1, 7) for b in range(1, 7))
    shunt = rolling(Roll("Shove", "west", pairs))
    assert "…" in named(shunt, "text")
    assert len(named(shunt, "die")) % 2 == 0
    assert all(box.right <= 1200 for subject, box in drawn(shunt).shown if subject.role == "die")


def test_asking_whether_every_die_is_shown_draws_nothing():
    before = die.cache_info(), lettering.cache_info()
    assert shows_every_die([roll([6, 3, 2], 3, "Rifle: to hit", outcome="2 hit")], 1172)
    assert (die.cache_info(), lettering.cache_info()) == before


def test_dice_and_words_are_as_wide_as_they_were_measured():
    parry = Roll("Parry", "east", (Die(6, "miss", 7),) * 8, outcome="Tomás 🐉 falls")
    ((cell,),) = tray([parry], NAMES, 1172).rows
    assert all(item.width == item.sprite().width for item in (*cell.words, *cell.items))
