"""The flood may reach too much, but a charge would be lost if it ever reached too little."""

import math
import random

import pytest

from engine.core.geometry import Point, Rect
from engine.movement.contact import Flood
from engine.movement.routing import Obstacles, way_to
from tests.engine.movement.positions import ring

TABLE = Rect(0, 0, 20, 20)
MIDDLE = Point(10, 10)


@pytest.mark.parametrize("seed", range(20))
def test_it_reaches_every_place_to_which_there_is_a_way(seed):
    chance = random.Random(seed)

    def near(inches):
        return MIDDLE.along(chance.uniform(0, 360), chance.uniform(1.8, inches))

    radius = chance.choice([0.5, 0.75])
    bases = [(*near(6), chance.choice([0.5, 1])) for _ in range(16)]
    obstacles = Obstacles(TABLE, radius, [Rect(12, 6, 13, 12)]).among(bases)
    flood = Flood(obstacles, [MIDDLE], 6)
    places = (near(6) for _ in range(60))
    walked = [at for at in places if obstacles.allows(at) and way_to(obstacles, MIDDLE, at, 6)]
    assert walked
    assert all(flood.reaches(*at) for at in walked)


@pytest.mark.parametrize("bearing", range(0, 90, 10))
def test_it_passes_through_a_gap_that_a_base_only_just_fits(bearing):
    spread = math.degrees(math.asin(1 / 3))
    turns = [spread + (360 - 2 * spread) * n / 18 for n in range(19)]
    fence = [(*MIDDLE.along(bearing + turn, 3), 0.5) for turn in turns]
    obstacles, beyond = Obstacles(TABLE, 0.5, []).among(fence), MIDDLE.along(bearing, 5)
    assert obstacles.clear(MIDDLE, beyond)
    assert Flood(obstacles, [MIDDLE], 5).reaches(*beyond)


def test_it_does_not_leave_a_closed_ring():
    fence = [(*at, 0.5) for at in ring(10, 10, 3, 16)]
    flood = Flood(Obstacles(TABLE, 0.5, []).among(fence), [MIDDLE], 6)
    assert flood.reaches(11, 11)
    assert not flood.reaches(15, 10)
