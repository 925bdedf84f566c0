"""A scenario as a game keeps it, and the house rules that a rule set lets a table change."""

import re
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from msgspec import Struct, field

from engine.core.army import UnitEntry
from engine.core.geometry import Point
from engine.core.profiles import SquadType
from engine.core.prose import listed
from engine.core.refusals import BadSetup, did_you_mean
from engine.core.sides import Side, other
from engine.core.table import Blockade, Shelter, Table

House = dict[str, str | int]
THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")  # the comma of 1,000


class VictoryTerms:
    """How a scenario is won. Judging that needs the state, so see `core.victory.victory_of`."""

    __slots__ = ()


class TimedEvent(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Something that happens when a side's turn has ended; with no side, when both have."""

    turn: int
    side: Side | None = None
    does: str  # a key of `engine.timed_events.EFFECTS`


class PlacedUnit(Struct, frozen=True, kw_only=True):
    """A unit that the scenario itself puts on the table."""

    id: int
    side: Side
    entry: UnitEntry
    at: tuple[Point, ...]
    facing: float | None = None


class Scenario(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: str
    about: str = ""
    rules: str
    table: Table
    victory: VictoryTerms
    house: House = field(default_factory=dict)
    blockade: Blockade | None = None
    events: tuple[TimedEvent, ...] = ()
    deploys_first: Side = "west"
    points: int | None = None  # the most that an army may cost
    squads: int | None = None  # how many squads each side takes
    squad_types: dict[str, SquadType] = field(default_factory=dict)  # beside the rule set's own
    # Each side's default: a bundled army's name, or a list of squads. See `choose_army`.
    armies: dict[Side, str] = field(default_factory=dict)
    units: tuple[PlacedUnit, ...] = ()  # these replace both armies, and there is no deployment
    turn: int = 1
    side: Side | None = None  # whose turn play starts with; see `opening_side`

    # A stored game may lack these two house rules, and then plays as their defaults say.
    @property
    def first(self) -> Side:
        """Who plays first in each turn."""
        return "east" if self.house.get("first") == "east" else "west"

    @property
    def parapets(self) -> bool:
        return self.house.get("parapets") == "on"

    @property
    def formula_prices(self) -> bool:
        """Whether an army is held to the formula's price, whatever it claims."""
        return self.house.get("prices") == "formula"

    @property
    def shelters(self) -> list[Shelter]:
        """All the ground that gives cover."""
        return self.table.shelters(parapets=self.parapets)

    @property
    def last(self) -> Side:
        """Who has the last word in each turn."""
        return other(self.first)

    @property
    def opening_side(self) -> Side:
        """Unless it is given, a position starts with west, and a deployment with who is first."""
        return self.side or ("west" if self.units else self.first)

    def side_before(self, event: TimedEvent) -> Side:
        """The side at the end of whose turn an event happens."""
        return event.side or self.last


class HouseRule(NamedTuple):
    key: str
    default: str | int | None  # with none, a game has the rule only if it is asked for
    words: Mapping[str, str] = MappingProxyType({})  # each with what it means, for whoever chooses
    numbers: range = range(0)
    about: str = ""  # what a number means
    examples: tuple[int, ...] = ()  # the numbers to offer

    def meaning(self, value: str | int) -> str:
        return self.words.get(str(value), self.about)

    def takes(self, text: str) -> bool:
        return text in self.words or text in map(str, self.numbers)

    def read(self, value: str | int) -> str | int:
        text = str(value).strip().lower()
        if self.takes(text):
            return text if text in self.words else int(text)
        span = [f"a number from {self.numbers[0]} to {self.numbers[-1]}"] if self.numbers else []
        choices = listed([*span, *self.words], "or")
        raise BadSetup(f"The house rule {self.key} is {choices}, not “{value}”.")


TERRAIN = HouseRule(
    "terrain",
    "none",
    {
        "none": "Only the scenario's own terrain",
        "light": "A few woods, ruins and marshes, new in each game",
        "heavy": "Many woods, ruins and marshes, new in each game",
    },
)
POINTS = HouseRule(
    "points",
    None,
    numbers=range(250, 3001),
    about="The size of the battle; the default armies are cut down or filled up",
    examples=(500, 750, 1000, 2000),
)
PRICES = HouseRule(
    "prices",
    None,
    {"formula": "Armies are held to the formula's price", "claimed": "Armies cost what they claim"},
)


def key_of(written: str) -> str:
    return written.strip().lower().replace("-", "_")


def settled(rules: Sequence[HouseRule], asked: Mapping[str, str | int]) -> House:
    """Every house rule with its value: the one asked for, else its default."""
    known = {rule.key: rule for rule in rules}
    house = {rule.key: rule.default for rule in rules if rule.default is not None}
    for written, value in asked.items():
        key = key_of(written)
        if key not in known:
            hint = did_you_mean(key, known) or f" This game has {listed(known)}."
            raise BadSetup(f"There is no house rule “{written}”.{hint}")
        house[key] = known[key].read(value)
    return house


def read_house(text: str) -> House:
    """Read `counter=misses turns=6`, with or without commas and spaces around the signs."""
    house: House = {}
    joined = "=".join(part.strip() for part in THOUSANDS.sub("", text).split("="))
    for pair in joined.replace(",", " ").replace(";", " ").split():
        key, _, value = pair.partition("=")
        if not (key and value):
            raise BadSetup(f"Write a house rule as KEY=VALUE, such as turns=6, not “{pair}”.")
        house[key] = value
    return house
