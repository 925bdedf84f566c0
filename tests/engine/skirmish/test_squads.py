import pytest

from engine.core.refusals import BadSetup
from engine.rulesets import rules_of
from tests.engine.playing import new_game, placed, play, position
from tests.engine.squads import cavalry, in_contact, melee, ranged, tank


@pytest.mark.parametrize(
    ("number", "size", "base", "profile"),
    [
        (1, 6, 1, 'Use 3 · Range 6" · Damage 1d6 · Move 4" · Armour 4'),
        (2, 6, 1, 'Use 3 · close combat · Damage 1d6 · Move 5" · Armour 5'),
        (3, 3, 1.5, 'Use 4 · close combat · Damage 1d6+2 · Move 10" · Armour 6'),
        (4, 6, 1, 'Use 4 · close combat · Damage 1d6+2 · Move 4" · Armour 6'),
    ],
)
def test_each_squad_has_its_profile(number, size, base, profile):
    state = new_game().state
    squad = state.units[number]
    assert [model.profile.base for model in squad.models] == [base] * size
    assert profile in rules_of(state).describe(state, squad)


@pytest.mark.parametrize(("kind", "move"), [(ranged, 4), (melee, 5), (cavalry, 10), (tank, 4)])
def test_each_squad_goes_as_far_as_its_move(kind, move):
    game = play(position(kind(1, 5), melee(11, 30)), "move 1 east")
    assert game.at(1) == pytest.approx((5 + move, 12), abs=0.02)


@pytest.mark.parametrize(("kind", "use"), [(melee, 3), (cavalry, 4), (tank, 4)])
def test_a_use_roll_succeeds_if_it_equals_the_squads_use(kind, use):
    game = in_contact(kind, tank)
    misses = f" {use - 1}" * (game.alive(1) - 1)
    game = play(game, "attack 1 11", "parry", dice=f"{use}{misses}  6  1")
    assert game.alive(11) == 5


@pytest.mark.parametrize(("kind", "armour"), [(ranged, 4), (melee, 5), (cavalry, 6), (tank, 6)])
def test_damage_gets_through_if_it_equals_the_armour(kind, armour):
    game = in_contact(melee, kind)
    after = play(game, "attack 1 11", "parry", dice=f"6 6 2 2 2 2  {armour} {armour - 1}  1")
    assert after.alive(11) == game.alive(11) - 1


@pytest.mark.parametrize(("kind", "use"), [(cavalry, "6 6 2"), (tank, "6 6 2 2 2 2")])
def test_cavalry_and_tanks_add_two_to_damage(kind, use):
    game = play(in_contact(kind, tank), "attack 1 11", "parry", dice=f"{use}  4 3  1")
    assert game.alive(11) == 5


def test_the_tank_squad_is_on_foot_and_blocks_no_line():
    game = position(ranged(1, 14, size=1), tank(12, 16, size=1), melee(11, 18, size=1))
    assert "attack 1 11" in game.options


@pytest.mark.parametrize("written", ["cavalry", "calvary", " Calvary "])
def test_cavalry_may_be_spelt_as_the_rule_sheet_does(written):
    game = position(placed(1, [(5, 5)], type=written), melee(11, 30))
    assert game.state.units[1].name == "Cavalry"


def test_an_unknown_type_is_answered_with_the_nearest():
    with pytest.raises(BadSetup, match="Did you mean “melee”"):
        position(placed(1, [(5, 5)], type="mele"), melee(11, 30))


def test_a_squad_needs_a_type():
    with pytest.raises(BadSetup, match="has a type"):
        position(placed(1, [(5, 5)]), melee(11, 30))


def test_a_squad_shows_how_far_it_moves_and_shoots():
    state = in_contact(ranged, melee).state
    shown = [
        {each.label: each.inches for each in rules_of(state).reach(state, squad)}
        for squad in state.living()
    ]
    assert shown == [{"move": 4, "range": 6}, {"move": 5}]
