"""How much a file may hold. The manual states each of these."""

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
