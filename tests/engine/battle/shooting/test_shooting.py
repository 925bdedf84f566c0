import pytest
from msgspec.structs import replace

from engine.battle.attack_profile import NEVER, attack_profile
from engine.core.refusals import Gone
from engine.core.scene import Blow, Fallen
from tests.engine.battle.forces import (
    CARBINE,
    LANCE,
    PISTOL,
    RIFLE,
    SOLDIER,
    TROOPER,
    battle,
    block,
    hero,
    marks,
    mixed,
    open_battle,
    row,
    tank,
    text,
    troopers,
    unit,
    wounds,
)
from tests.engine.playing import play, refusal


def duel(weapon, target, x=20, **shooter):
    return battle(troopers(1, (x, 18), weapons=[weapon], **shooter), target)


@pytest.mark.parametrize(("skill", "needs"), [(1, 6), (3, 4), (5, 2), (6, 2), (10, 2)])
def test_a_hit_needs_seven_minus_bs_and_a_one_always_misses(skill, needs):
    game = duel(CARBINE, unit(11, (30, 18)), bs=skill)
    assert attack_profile(CARBINE).to_hit(skill).needs == needs
    assert play(game, "shoot 1 11", dice=f"{needs} 6").alive(11) == 0
    assert play(game, "shoot 1 11", dice=f"{needs - 1}").alive(11) == 1


def test_a_model_with_no_bs_does_not_fire():
    assert "no weapon that it can fire" in refusal(
        duel(CARBINE, unit(11, (30, 18)), bs=0), "shoot 1 11"
    )


@pytest.mark.parametrize(
    ("edge", "needs"), [(3, 2), (2, 2), (1, 3), (0, 4), (-1, 5), (-2, 6), (-3, 6)]
)
def test_the_wound_table(edge, needs):
    game = duel(CARBINE, unit(11, (30, 18), t=4 - edge))
    assert play(game, "shoot 1 11", dice=f"6 {needs}").alive(11) == 0
    assert play(game, "shoot 1 11", dice=f"6 {needs - 1}").alive(11) == 1


def test_strength_four_below_toughness_cannot_wound_and_rolls_no_die():
    game = play(duel(CARBINE, unit(11, (30, 18), t=8)), "shoot 1 11", dice="6")
    assert attack_profile(CARBINE).to_wound(8).needs == NEVER
    assert "Carbine cannot wound Toughness 8" in text(game)


@pytest.mark.parametrize(("weak", "tough", "dead"), [(2, 1, 1), (1, 1, 0), (1, 2, 0)])
def test_the_most_common_toughness_counts_and_the_higher_if_level(weak, tough, dead):
    models = [replace(SOLDIER, count=weak), replace(SOLDIER, count=tough, t=5)]
    game = duel(CARBINE, mixed(11, row(weak + tough, 30), models))
    assert play(game, "shoot 1 11", dice="6 3").alive(11) == weak + tough - dead


@pytest.mark.parametrize(
    ("ap", "saves", "dice", "alive"),
    [
        (None, {"save": 4}, "4", 1),
        (None, {"save": 4}, "3", 0),
        (5, {"save": 4}, "4", 1),
        (4, {"save": 4}, "", 0),
        (3, {"save": 4}, "", 0),
        (None, {}, "", 0),
        (4, {"save": 4, "invulnerable": 5}, "5", 1),
        (4, {"save": 4, "invulnerable": 5}, "4", 0),
        (5, {"save": 4, "invulnerable": 5}, "4", 1),
        (None, {"save": 5, "invulnerable": 3}, "3", 1),
    ],
)
def test_the_better_save_that_is_not_pierced(ap, saves, dice, alive):
    game = duel(replace(CARBINE, ap=ap), unit(11, (30, 18), **saves))
    assert play(game, "shoot 1 11", dice=f"6 6 {dice}").alive(11) == alive


def test_twice_the_toughness_kills_outright():
    def shot_with(strength):
        return play(
            duel(replace(CARBINE, s=strength), hero(11, (30, 18))), "shoot 1 11", dice="6 6 1"
        )

    assert wounds(shot_with(7), 11) == 2
    assert shot_with(8).alive(11) == 0


def test_each_wound_is_saved_by_the_next_model_in_casualty_order():
    models = [replace(TROOPER, t=3), replace(SOLDIER, save=6)]
    game = duel(replace(CARBINE, shots=3), mixed(11, row(2, 30), models))
    game = play(game, "shoot 1 11", dice="6 6 6  6 6 6  5 3 3")
    assert game.living(11) == [1]
    assert [(r.needs, len(r.dice)) for r in game.events[0].scene.rolls[2:]] == [
        ("6+", 1),
        ("3+", 2),
    ]


def test_casualties_are_wounded_then_plain_and_far_then_better_gear_then_characters():
    models = [replace(SOLDIER, count=2), replace(SOLDIER, weapons=(LANCE,))]
    target = (
        mixed(11, row(3, 30), models),
        hero(12, (33.6, 18), joins=11, save=None, invulnerable=None),
    )

    def after(shots):
        game = battle(troopers(1, (20, 18), weapons=[replace(CARBINE, shots=shots)]), *target)
        return play(game, "shoot 1 11", dice="6 " * 2 * shots)

    assert [after(shots).living(11) for shots in (1, 2, 3)] == [[1, 3], [3], []]
    assert (wounds(after(3), 12), wounds(after(4), 12)) == (3, 2)


def test_no_save_is_rolled_once_the_target_is_gone():
    game = duel(replace(CARBINE, shots=2), unit(11, (30, 18), save=4))
    assert play(game, "shoot 1 11", dice="6 6  6 6  1").alive(11) == 0


def test_weapon_by_weapon_in_the_order_that_the_models_carry_them():
    armed = [replace(TROOPER, weapons=(gun,)) for gun in (CARBINE, LANCE, CARBINE)]
    game = battle(mixed(1, block(3, 20), armed), troopers(11, *row(4, 30)))
    game = play(game, "shoot 1 11", dice="3 3  4 1  2    3  2")
    labels = [roll.label for roll in game.events[0].scene.rolls]
    assert labels == [
        *("Carbine: to hit", "Carbine: to wound", "Carbine: saves"),
        *("Lance: to hit", "Lance: to wound"),
    ]
    assert game.alive(11) == 2


def test_range_includes_its_own_value_and_is_measured_for_each_model():
    game = battle(troopers(1, (20, 18), (19.99, 20), weapons=[CARBINE]), unit(11, (39, 18)))
    assert len(play(game, "shoot 1 11", dice="1").events[0].scene.rolls[0].dice) == 1
    assert refusal(duel(CARBINE, unit(11, (39.01, 18))), "shoot 1 11") == (
        'Unit 1 is 18.1" from unit 11 and shoots 18". It can still move 6". '
        "Try “move 1 toward 11; attack 1 11”."
    )


def test_a_tank_blocks_a_line_and_other_models_and_lava_do_not():
    ends = (troopers(1, (20, 18), weapons=[LANCE]), unit(11, (40, 18)))
    assert "clear line" in refusal(battle(*ends, tank(2, (30, 19.99))), "shoot 1 11")
    assert "attack 1 11" in battle(*ends, tank(2, (30, 20)), unit(12, (34, 18))).options
    assert "attack 1 11" in open_battle(ends[0], unit(11, (62, 2))).options


def test_one_model_in_the_open_is_enough_to_shoot_at_a_unit():
    guns, screen = troopers(1, *block(6, 14), weapons=[LANCE]), tank(2, (30, 18))
    hidden = [(33, 18), (34.2, 18), (35.4, 18)]
    assert "attack 1 11" not in battle(guns, screen, unit(11, *hidden)).options
    assert "attack 1 11" in battle(guns, screen, unit(11, *hidden, (35.4, 20.5))).options


@pytest.mark.parametrize(
    ("weapon", "gap", "moved", "shots"),
    [
        (replace(CARBINE, shots=3), 18, True, 3),
        (replace(PISTOL, shots=2), 12, True, 1),
        (RIFLE, 12, False, 2),
        (RIFLE, 12, True, 2),
        (RIFLE, 12.01, False, 1),
        (RIFLE, 12.01, True, 0),
        (RIFLE, 24, False, 1),
        (replace(LANCE, shots=2), 20, False, 2),
        (LANCE, 5, True, 0),
    ],
)
def test_the_shots_of_each_kind(weapon, gap, moved, shots):
    game = duel(weapon, unit(11, (21 + gap, 18)), x=20 - moved)
    game = play(game, "move 1 east 1") if moved else game
    if shots:
        assert play(game, "shoot 1 11", dice="1 " * shots).alive(11) == 1
    else:
        assert "mov" in refusal(game, "shoot 1 11")


@pytest.mark.parametrize(
    ("weapon", "dice", "may"),
    [(CARBINE, "1", True), (PISTOL, "1", True), (RIFLE, "1 1", False), (LANCE, "1", False)],
)
def test_which_kinds_allow_a_charge_afterwards(weapon, dice, may):
    game = play(duel(weapon, unit(11, (25, 18))), "shoot 1 11", dice=dice)
    assert ("charge 1 11" in game.options) is may


def test_twin_rolls_misses_again_once():
    game = duel(replace(CARBINE, shots=3, traits=("twin",)), unit(11, *row(3, 30)))
    assert play(game, "shoot 1 11", dice="1 3 2  3 2  6 6").alive(11) == 1


def test_each_model_fires_the_weapon_that_is_best_against_the_target():
    shooter = troopers(1, (20, 18), weapons=[LANCE, replace(CARBINE, shots=3)])
    game = battle(shooter, unit(11, (30, 18)), tank(12, (30, 21.5)), unit(13, (44, 14)))

    def fired(target, dice):
        return play(game, f"shoot 1 {target}", dice=dice).events[0].scene.rolls[0].label

    assert fired(11, "1 1 1") == "Carbine: to hit"
    assert fired(12, "1") == fired(13, "1") == "Lance: to hit"


def test_a_tank_that_hides_the_rest_of_its_squadron_can_itself_be_shot():
    squadron = tank(11, (50, 19), (45, 17), (40, 19), (35, 17), (30, 18))
    assert (
        "attack 1 11" in battle(unit(1, (20, 18), weapons=[LANCE]), squadron, blockade=None).options
    )


def test_a_volley_is_one_picture_with_its_lines_its_fallen_and_its_luck():
    game = battle(troopers(1, *block(3, 20), weapons=[CARBINE]), unit(11, *row(3, 30)))
    game = play(game, "shoot 1 11", dice="6 3 2  6 1")
    (event,) = game.events
    assert (event.scene.kind, event.scene.outcome) == ("shoot", "1 falls")
    assert len(marks(event.scene, Blow)) == 3
    assert [mark.piece.at for mark in marks(event.scene, Fallen)] == [(32.4, 18)]
    luck = game.state.luck["west"]
    assert (luck.dice, luck.passed, luck.expected) == (5, 3, pytest.approx(5 * 2 / 3))


def test_a_destroyed_target_is_gone_so_that_a_queue_goes_on():
    game = battle(
        *(troopers(n, (20, 14 + 2 * n), weapons=[CARBINE]) for n in (1, 2)), unit(11, (30, 18))
    )
    game = play(game, "shoot 1 11", dice="6 6")
    with pytest.raises(Gone):
        play(game, "shoot 2 11")


def test_of_two_equal_weapons_the_first_listed_fires():
    game = battle(troopers(1, (20, 18), weapons=[PISTOL, CARBINE]), unit(11, (30, 18)))
    assert play(game, "shoot 1 11", dice="1").events[0].scene.rolls[0].label == "Pistol: to hit"


def test_a_later_weapon_is_rolled_even_if_the_target_is_gone():
    armed = [replace(TROOPER, weapons=(gun,)) for gun in (CARBINE, LANCE)]
    game = play(
        battle(mixed(1, block(2, 20), armed), unit(11, (30, 18))), "shoot 1 11", dice="6 6  6 6"
    )
    assert len(game.events[0].scene.rolls) == 4
