import pytest
from msgspec.structs import replace

from engine.core.geometry import Point, Rect
from engine.core.measuring import engaged, gap, groups, in_contact, least_gap, together
from engine.core.profiles import Profile
from engine.core.sight import sight
from engine.core.table import Blockade, square_centre
from engine.core.units import Model
from tests.engine.squads import far_apart, table_with

BOX = Rect(15, 10, 17, 14)
OPEN_TABLE = far_apart().state


def model(x, y=0.0, base=1.0):
    return Model(1, 1, Profile(name="", figure="melee", base=base, move=4), place=Point(x, y))


def with_a_battle_tank():
    """Unit 11, at (30, 12), on a 4" base."""
    state = far_apart().state
    tank = replace(state.units[11], traits=("tank",), models=(model(30, 12, base=4),))
    return replace(state, units=state.units | {11: tank})


@pytest.mark.parametrize(("name", "centre"), [("A1", (2, 2)), ("B3", (6, 10)), ("i6", (34, 22))])
def test_a_square_stands_for_its_centre(name, centre):
    assert square_centre(name) == centre


@pytest.mark.parametrize(
    ("point", "name"), [((0, 0), "A1"), ((3.99, 4), "A2"), ((4, 3.99), "B1"), ((36, 24), "I6")]
)
def test_columns_run_from_the_west_and_rows_from_the_north(point, name):
    assert table_with().square_at(Point(*point)) == name


def test_a_distance_is_the_gap_between_two_bases():
    assert gap(model(0, 0), model(3, 4, base=1.5)) == 3.75


def test_the_distance_between_units_is_their_least_gap():
    assert least_gap([model(0), model(2)], [model(9), model(6, base=4)]) == 1.5


@pytest.mark.parametrize(("x", "touching"), [(17.1, True), (17.35, True), (17.36, False)])
def test_contact_is_a_gap_of_a_quarter_inch_or_less(x, touching):
    # In floating point 17.35 - 16.1 is not 1.25.
    assert in_contact(OPEN_TABLE, model(16.1), model(x)) == touching


@pytest.mark.parametrize(("x", "count"), [(7.1, 2), (7.09, 1)])
def test_a_model_within_two_inches_of_a_friend_in_contact_is_engaged(x, count):
    assert len(engaged(OPEN_TABLE, [model(10.1), model(x)], [model(11.2)])) == count


def test_engagement_does_not_pass_along_a_chain():
    ours = [model(10), model(8), model(6)]
    assert engaged(OPEN_TABLE, ours, [model(11)]) == ours[:2]


def test_nobody_is_engaged_without_contact():
    assert engaged(OPEN_TABLE, [model(10), model(9)], [model(11.3)]) == []


@pytest.mark.parametrize(("x", "linked"), [(6.1, True), (6.11, False)])
def test_a_unit_is_together_when_gaps_of_two_inches_link_it(x, linked):
    assert together([model(0.1), model(x), model(3.1)]) == linked


def test_two_pairs_are_not_together():
    models = [model(0), model(10), model(2), model(12)]
    assert groups(models) == [models[::2], models[1::2]]


@pytest.mark.parametrize(
    ("start", "end", "clear"),
    [
        ((10, 12), (20, 12), False),
        ((16, 5), (16, 20), False),
        ((10, 10.01), (20, 10.01), False),
        ((10, 10), (20, 10), True),
        ((14, 11), (16, 9), True),
        ((10, 12), (14.9, 12), True),
    ],
)
def test_a_wall_blocks_a_line_that_crosses_it(start, end, clear):
    lines = sight(far_apart(table=table_with(walls=(BOX,))).state)
    assert lines.clear(Point(*start), Point(*end)) == clear


def test_the_blockade_blocks_a_line():
    state = far_apart(blockade=Blockade(area=BOX, armour=12, side="east")).state
    assert not sight(state).clear(Point(10, 12), Point(20, 12))


def test_lava_and_models_on_foot_block_no_line():
    state = far_apart(table=table_with(lava=(BOX,))).state
    assert sight(state).clear(Point(1, 12), Point(35, 12))


@pytest.mark.parametrize(("y", "clear"), [(12, False), (13.99, False), (14, True)])
def test_a_battle_tank_blocks_a_line_across_its_base(y, clear):
    assert sight(with_a_battle_tank()).clear(Point(20, y), Point(35, y)) == clear


def test_a_battle_tank_does_not_block_a_line_to_or_from_itself():
    lines, tank, other = sight(with_a_battle_tank()), Point(30, 12), Point(20, 12)
    assert lines.clear(tank, other)
    assert lines.clear(other, tank)
