"""A scenario as a game keeps it: the table, how to win, and the house rules."""

from msgspec import Struct, field

from engine.core.army import UnitEntry
from engine.core.geometry import Point
from engine.core.profiles import SquadType
from engine.core.sides import Side, other
from engine.core.table import Blockade, Shelter, Table

House = dict[str, str | int]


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
