from msgspec.structs import replace

from engine.core.geometry import Point
from engine.core.measuring import casualty_order
from engine.core.profiles import Profile
from engine.core.units import Model
from tests.engine.squads import far_apart

CHARACTER = 2


def model(x, y=0.0, *, unit=1, gear=0, wounds=2):
    profile = Profile(name="", figure="trooper", base=1, move=6, w=2, gear=gear)
    return Model(unit, 1, profile, wounds, Point(x, y))


def falling(*models, attackers=((0, 0),)):
    """The models' places in the list, in the order in which they fall."""
    state = far_apart().state
    hero = replace(state.units[CHARACTER], traits=("character",))
    state = replace(state, units=state.units | {CHARACTER: hero})
    order = casualty_order(state, models, [model(*at, unit=11) for at in attackers])
    return [models.index(each) for each in order]


def test_a_wounded_model_falls_first_whatever_it_is():
    assert falling(model(2, unit=CHARACTER, gear=3, wounds=1), model(9)) == [0, 1]


def test_plain_models_fall_before_those_with_better_gear():
    assert falling(model(2), model(5, gear=1), model(9, gear=2)) == [0, 1, 2]


def test_characters_fall_last():
    assert falling(model(2, gear=5), model(9, unit=CHARACTER)) == [0, 1]


def test_among_equals_the_farthest_falls_first():
    assert falling(model(5), model(9), model(2)) == [1, 0, 2]


def test_distance_is_from_the_nearest_of_the_attackers():
    assert falling(model(4), model(18), attackers=[(0, 0), (20, 0)]) == [0, 1]


def test_at_equal_distance_the_one_listed_last_falls_first():
    assert falling(model(3, 4), model(5, 0), model(4, 3)) == [2, 1, 0]


def test_an_error_of_floating_point_breaks_no_tie():
    for first, second in [(10.9, 13.3), (13.3, 10.9)]:
        assert falling(model(0, first), model(0, second), attackers=[(0, 12.1)]) == [1, 0]
