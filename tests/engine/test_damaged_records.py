"""A record that was edited past all sense is refused before anything tries to draw it."""

import pytest
from msgspec.structs import replace

from engine.core.geometry import Point, Rect
from engine.core.refusals import BadSetup
from engine.core.scene import Fumble, Objective
from engine.core.table import Terrain
from engine.formats.records import Entry, Record, read_record, write_record
from tests.engine.playing import new_game
from tests.engine.squads import table_with

SLIVER = Terrain.usual("wood", Rect(2, 2, 2, 6))


def record_of(**changes):
    start = new_game().events[0]
    event = replace(start, scene=replace(start.scene, **changes))
    names = dict.fromkeys(("scenario", "west", "east", "commitment"), "")
    entries = (Entry(number=0, speaker="west", order="", events=(event,)),)
    return Record(game=1, house={}, winner=None, secret=None, entries=entries, **names)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"table": replace(table_with(), width=0)}, 'a table of 0" by 24"'),
        ({"table": replace(table_with(), width=105)}, 'a table of 105" by 24"'),
        ({"table": replace(table_with(), depth=97)}, 'a table of 36" by 97"'),
        ({"table": replace(table_with(), terrain=(SLIVER,))}, "a piece of terrain with no area"),
        ({"objectives": (Objective(Point(3, 3), 9000),)}, "an objective of an impossible size"),
        ({"turns": 0}, "a game of 0 turns"),
        ({"marks": (Fumble(Point(3, -1e9)),)}, "the number 1,000,000,000"),
    ],
)
def test_what_no_game_could_show_is_named(changes, cause):
    with pytest.raises(BadSetup, match=f"order 0 shows {cause}"):
        read_record(write_record(record_of(**changes)))


def test_the_largest_table_and_the_shortest_game_are_read():
    record = record_of(table=replace(table_with(), width=104, depth=96), turns=1)
    assert read_record(write_record(record)) == record
