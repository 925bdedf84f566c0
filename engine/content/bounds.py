"""The values that make sense for each key. Past these a game would be absurd, or very slow."""

from engine.content.limits import LONGEST_ABOUT, LONGEST_NAME, MOST_UNITS
from engine.core.profiles import LARGEST_UNIT, LIMITS, MOST_WEAPONS
from engine.core.table import DEEPEST_TABLE, SQUARE, WIDEST_TABLE
from engine.setup import MOST_UNITS_A_SIDE

# A key means the same wherever it stands, unless a type's name before it says otherwise.
NUMBERS: dict[str, tuple[float, float]] = {
    "count": (1, LARGEST_UNIT),
    **LIMITS,
    "points": (0, 100_000),
    "extra_points": (0, 100_000),
    "capacity": (0, 100),
    "joins": (1, MOST_UNITS),
    "rides": (1, MOST_UNITS),
    "id": (1, 99),
    "facing": (0, 360),
    "width": (3 * SQUARE, WIDEST_TABLE),
    "depth": (2 * SQUARE, DEEPEST_TABLE),
    "turn": (1, 50),
    "squads": (1, MOST_UNITS_A_SIDE),
    "minifigs": (1, 12),
    "use": (1, 6),
    "damage": (0, 6),
    "SquadType.armour": (1, 12),
    "SquadType.move": (1, 36),
    "SquadType.base": (0.5, 4),
}
# For any other key. Whether a place is on the table is checked when the table's size is known.
USUAL_NUMBERS = (-1000, 1000)

# Of texts in characters, and of lists and tables in entries.
LONGEST: dict[str, int] = {
    "about": LONGEST_ABOUT,
    "armies": 200,
    "unit": MOST_UNITS,
    "model": LARGEST_UNIT,
    "weapons": MOST_WEAPONS,
    "at": LARGEST_UNIT,
    "lava": 12,
    "walls": 12,
    "bridges": 12,
    "event": 10,
    "squad": 12,
}
USUAL_LONGEST = LONGEST_NAME
