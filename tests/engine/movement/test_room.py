"""The lattice against a plain search of every place."""

import math
import random

import pytest

from engine.core.geometry import Point, Rect
from engine.movement.lattice import Lattice
from engine.movement.room import PITCH, Room

TABLE = Rect(0, 0, 15, 10)
PLACES = [Point(x * PITCH, y * PITCH) for x in range(61) for y in range(41)]


@pytest.mark.parametrize("seed", range(25))
def test_the_place_found_is_free_and_about_the_nearest(seed):
    chance = random.Random(seed)

    def anywhere():
        return Point(chance.uniform(0, 15), chance.uniform(0, 10))

    bases = [(*anywhere(), chance.choice([0.5, 0.75, 2])) for _ in range(chance.choice([5, 25]))]
    room = Room(TABLE, TABLE, [(Rect(6, 3, 8, 7), chance.choice([0, 1]))], bases)
    wish, radius = anywhere(), chance.choice([0.5, 1.25])
    roomy = [math.dist(at, wish) for at in PLACES if room.is_free(at, radius + 0.15)]
    if found := room.nearest(wish, radius):
        assert room.is_free(found, radius)
        assert math.dist(found, wish) <= min(roomy, default=math.inf) + 2 * PITCH
    else:
        assert not roomy


def test_the_search_does_not_wrap_round_from_one_edge_to_the_other():
    room = Room(TABLE, TABLE, [(Rect(0, 0, 9, 10), 0)], [])
    assert room.nearest(Point(0.5, 5), 0.5) == (9.5, 5)


def test_a_place_that_is_left_is_free_again():
    room, at = Room(TABLE, TABLE, [], []), Point(5, 5)
    room.take((1, 1), at, 0.5)
    assert math.dist(room.nearest(at, 0.5), at) >= 1
    room.leave((1, 1))
    assert room.nearest(at, 0.5) == at


def test_places_far_across_a_large_table_come_nearest_first():
    chance, lattice = random.Random(1), Lattice(Rect(0, 0, 104, 96), 0.1, 10)
    cells = {(chance.randrange(1040), chance.randrange(960)) for _ in range(200)}
    places = sum(lattice.place(x / 10, y / 10) for x, y in cells)
    for aim in (Point(0, 0), Point(52, 48), Point(120, -5)):
        away = [math.dist(aim, at) for at in lattice.nearest_first(places, aim)]
        assert away == pytest.approx(sorted(math.dist(aim, (x / 10, y / 10)) for x, y in cells))
