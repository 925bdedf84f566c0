"""Minifig squads for `position`, and the positions that many tests start from."""

from functools import partial

from engine.core.geometry import Rect
from engine.core.table import Table
from tests.engine.playing import placed, position

ALL_MISS = "2 2 2 2 2 2"


def squad(kind, number, x=0.0, y=12.0, *, size=6, at=None):
    """Ranks of three, facing the enemy. Minifigs 1–3 are in front, with the first at (x, y)."""
    step = 1.6 if kind == "cavalry" else 1.1
    back = -step if number <= 10 else step
    ranks = [(x + rank * back, y + file * step) for rank in (0, 1) for file in (0, -1, 1)]
    return placed(number, at or ranks[:size], type=kind)


ranged = partial(squad, "ranged")
melee = partial(squad, "melee")
tank = partial(squad, "tank")
cavalry = partial(squad, "cavalry", size=3)


def in_contact(west=melee, east=ranged, *others, **setup):
    """Squads 1 and 11 face to face, with every minifig of both engaged."""
    ours = west(1, 17.25 if west is cavalry else 17.5)
    return position(ours, east(11, 18.85 if east is cavalry else 18.6), *others, **setup)


def two_fights(**setup):
    """Melee 1 in contact with Ranged 11, and Melee 2 with a lone Ranged minifig, 12."""
    return in_contact(melee, ranged, melee(2, 17.5, 20), ranged(12, 18.6, 20, size=1), **setup)


def far_apart(**setup):
    """Lone Melee minifigs: 1 at (5, 12), 2 at (5, 18) and 11 at (30, 12)."""
    return position(melee(1, 5, size=1), melee(2, 5, 18, size=1), melee(11, 30, size=1), **setup)


def table_with(**terrain):
    zones = {"west_zone": Rect(0, 0, 8, 24), "east_zone": Rect(28, 0, 36, 24)}
    return Table(width=36, depth=24, **zones, **terrain)
