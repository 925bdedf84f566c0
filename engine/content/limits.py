"""How much a file may hold, and the values that make sense for each key."""

from engine.core.profiles import LARGEST_UNIT, LIMITS, MOST_WEAPONS
from engine.core.table import DEEPEST_TABLE, SQUARE, WIDEST_TABLE
from engine.setup import MOST_UNITS_A_SIDE

KILOBYTE = 1024
MEGABYTE = 1024 * KILOBYTE

LARGEST_UPLOAD = 8 * MEGABYTE  # also the most that a zipped roster may unpack to
LARGEST_TOML = 512 * KILOBYTE  # TOML is parsed in Python, far more slowly than XML or JSON
DEEPEST = 64  # elements, tables or lists inside one another
MOST_VALUES = 500_000  # in a roster; parsed, each takes many times its size in the file
LONGEST_ELEMENT = 100_000  # characters from one XML tag to the next
MOST_SELECTIONS = 10_000  # the rows of a roster: units, models and their options
MOST_PROFILES = 6000
MOST_IN_A_ROW = 100  # profiles, rules or categories

# An army can be kept that is too large for a game; `engine.setup` has the limits of a game.
MOST_UNITS = 200
MOST_MODELS = 1000

LONGEST_NAME = 60
LONGEST_ABOUT = 500
MOST_FAULTS = 50  # listed for one file


# Past these a game would be absurd, or very slow.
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

# Of texts in characters, and of lists and tables in entries. Any other is as long as a name.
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
    "terrain": 24,
    "objectives": 9,
    "event": 10,
    "squad": 12,
}
