"""The questions that rules put to the table about its terrain."""

from engine.core.geometry import Point, Rect
from engine.core.table import Shelter, Table

LAVA, WALL = Rect(10, 0, 20, 4), Rect(24, 0, 25, 6)
NORTH, SOUTH = Rect(10, 4, 20, 8), Rect(10, 16, 20, 20)
SIZE = {"width": 36, "depth": 24, "west_zone": Rect(0, 0, 8, 24), "east_zone": Rect(28, 0, 36, 24)}
BARE = Table(**SIZE)
TABLE = Table(**SIZE, lava=(LAVA,), walls=(WALL,), bridges=(NORTH, SOUTH))


def test_lava_blocks_moves_and_kills_and_a_wall_blocks_moves_and_lines():
    assert TABLE.blocks_moves == (LAVA, WALL)
    assert TABLE.blocks_lines == (WALL,)
    assert TABLE.deadly == (LAVA,)
    assert [TABLE.name_of(area) for area in (LAVA, WALL, NORTH)] == ["lava", "a wall", None]


def test_a_bridge_covers_only_with_parapets():
    assert TABLE.shelters(parapets=True) == [Shelter(NORTH, 4), Shelter(SOUTH, 4)]
    assert TABLE.shelters(parapets=False) == []


def test_points_are_on_a_bridge_only_if_one_bridge_holds_them_all():
    assert TABLE.on_bridge(Point(10, 4), Point(20, 8))
    assert not TABLE.on_bridge(Point(15, 6), Point(15, 18))
    assert not TABLE.on_bridge(Point(15, 12))


def test_the_nearest_bridge_is_none_on_a_table_without_one():
    assert TABLE.nearest_bridge(Point(0, 13)) == SOUTH
    assert BARE.nearest_bridge(Point(0, 13)) is None
