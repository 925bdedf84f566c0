"""Every search's paths are held to the allowance in one place."""

import pytest

from engine.core.geometry import Point
from engine.movement.plan import Mover, Plan, within_allowance

MOVERS = [Mover((1, 1), Point(0, 0), 0.5, 6), Mover((1, 2), Point(0, 2), 0.5, 9)]


def dogleg(south):
    """Each model goes 4" east, and then south."""
    return lambda movers: Plan.along(
        {key: (at, Point(4, at.y), Point(4, at.y + south)) for key, at, _, _ in movers}
    )


def test_a_route_may_use_the_whole_allowance():
    assert within_allowance(MOVERS, dogleg(2)).inches == 6


def test_a_longer_route_is_a_fault_though_it_ends_within_reach():
    with pytest.raises(AssertionError, match=r"\(1, 1\) goes too far"):
        within_allowance(MOVERS, dogleg(3))
