"""A Scene is what an onlooker sees just after an event. Nothing private is in it.

Sentences name a player by `sides.player`, for `sides.named` to fill in. They are plain text,
and may hold names that people wrote. Scenes are stored, so a new field needs a default.
"""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from engine.core.geometry import Point
from engine.core.prose import unit_title
from engine.core.sides import Side, Waiting, Winner
from engine.core.table import Blockade, Table

Figure = Literal[
    "ranged", "melee", "cavalry", "armoured", "trooper", "character", "monster", "walker", "tank"
]

Kind = Literal[
    "board",  # the position, with nothing happening
    "preview",  # where an order would take a unit
    "start",
    "deploy",
    "turn",
    "move",
    "run",
    "charge",
    "declare",  # an attack, before any die is rolled
    "attack",
    "critical-miss",
    "suggestion",
    "dispute",
    "mishap",  # what a critical miss cost
    "shoot",
    "fight",
    "nerve",
    "flee",
    "shunt",
    "fling",
    "lava",
    "split",
    "run-over",
    "explosion",
    "blockade-hit",
    "blockade-wrecked",
    "orbital-strike",
    "join",
    "transport",
    "proposal",
    "effect",  # what the players agreed on, or a moderator's correction
    "roll",  # free dice
    "notice",  # anything else that is said to the table, such as the offer of a draw
    "result",
]

# How far a unit can move now, shoot, and charge with that move.
Span = Literal["move", "range", "charge"]

# `miss` is a plain failure and `critical` a Critical Miss; a `plain` die neither passes nor fails,
# and a `lost` one passed but was thrown away.
Verdict = Literal["pass", "miss", "critical", "plain", "lost"]


class Die(Struct, frozen=True, array_like=True):
    face: int
    verdict: Verdict = "plain"
    against: int | None = None  # the roll that it is paired with, as a Parry is with a use roll
    result: str = ""  # what this die alone came to: a total, or a line of the damage table


class Roll(Struct, frozen=True, omit_defaults=True):
    """One step's dice, lined up as a player would read them."""

    label: str  # "Use", "Rifle: to hit"
    side: Side
    dice: tuple[Die, ...]
    needs: str = ""  # "3+", "8 or less"
    bonus: int = 0  # added to each die
    sides: int = 6
    outcome: str = ""  # "4 hit"
    # How many should pass on average. None leaves the roll out of the side's luck.
    expected: float | None = None
    ruled: bool = False  # a die's result, if it has one, is the special rule that decided it

    @property
    def passes(self) -> int:
        return sum(die.verdict == "pass" for die in self.dice)

    @property
    def itemised(self) -> bool:
        """Whether each of several dice has its own result, to be shown in place of the outcome."""
        return len(self.dice) > 1 and not self.ruled and all(die.result for die in self.dice)

    def again(self) -> "Roll":
        """The same dice shown a second time, so that they count toward luck only once."""
        return replace(self, expected=None)


class Piece(Struct, frozen=True, array_like=True):
    """A model as it stands on the table."""

    at: Point
    base: float  # diameter
    figure: Figure
    wounds: int = 1
    full_wounds: int = 1


# What ails a model. A `stray` dies unless its split unit regroups.
Sign = Literal["", "fleeing", "stumbled", "disarmed", "stray"]


class Kit(Struct, frozen=True, omit_defaults=True):
    """What sets a unit's models apart from others with the same figure."""

    flies: bool = False
    transport: bool = False
    front: int = 0  # a vehicle's front armour
    guns: tuple[tuple[float, int], ...] = ()  # the range and strength of its best two


class Group(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A unit that is still in the game. Before deployment and in a transport it has no pieces."""

    id: int
    side: Side
    name: str
    pieces: tuple[Piece, ...]
    left: int
    size: int
    facing: float  # degrees clockwise from north
    conditions: tuple[str, ...] = ()  # "moved", "fleeing", "2 disarmed"
    scoring: bool = False
    inside: int | None = None
    joined: int | None = None
    cover: int | None = None  # its cover save
    kit: Kit = Kit()
    signs: tuple[Sign, ...] = ()  # one for each piece, or none if all is well

    @property
    def title(self) -> str:
        return unit_title(self.id, self.name)


class BaseMark(Struct, frozen=True, tag=True, tag_field="mark", omit_defaults=True):
    """Something drawn over the table to show what just happened."""


class Trail(BaseMark, frozen=True, tag="Trail"):
    """A unit's move: where its models began, and the way that it took."""

    unit: int
    began: tuple[Piece, ...]
    path: tuple[Point, ...]
    inches: float
    style: Literal["walk", "charge", "flee", "track"] = "walk"
    slowed: bool = False  # by difficult ground


class Blow(BaseMark, frozen=True, tag="Blow"):
    """A line of fire, or a strike in close combat, from one centre to another."""

    side: Side
    start: Point
    end: Point
    style: Literal["shot", "strike"]


class Aim(BaseMark, frozen=True, tag="Aim"):
    """The unit that is acting, and what it is acting on."""

    unit: int | None
    target: int | Literal["blockade"] | None = None


class Fallen(BaseMark, frozen=True, tag="Fallen"):
    """A model that this event removed, where it stood."""

    side: Side
    piece: Piece


class Fumble(BaseMark, frozen=True, tag="Fumble"):
    """A minifig that rolled a Critical Miss."""

    at: Point


class Flight(BaseMark, frozen=True, tag="Flight"):
    """A flung model's arc."""

    side: Side
    piece: Piece  # where it took off
    end: Point


class Burst(BaseMark, frozen=True, tag="Burst"):
    at: Point
    radius: float
    style: Literal["splash", "blast", "explosion", "impact", "orbital"]


class Cone(BaseMark, frozen=True, tag="Cone"):
    start: Point
    end: Point
    width: float


class Reach(BaseMark, frozen=True, tag="Reach"):
    """All the ground within so many inches of a unit's bases."""

    unit: int
    inches: float
    label: Span


class Spotlight(BaseMark, frozen=True, tag="Spotlight"):
    """A place that the picture should be centred on."""

    at: Point


Mark = Trail | Blow | Aim | Fallen | Fumble | Flight | Burst | Cone | Reach | Spotlight


class Objective(Struct, frozen=True, omit_defaults=True):
    """A point that is fought over, and who holds it now."""

    at: Point
    within: float  # how near to it a base must be
    holder: Side | None = None
    contested: bool = False  # both sides are that near


class Score(Struct, frozen=True):
    """How the game stands, by the measure that decides it."""

    leader: Side | None  # who would win if it ended now
    west: str  # a figure to stand beside the player's name: `3.5 units`, `12" to go`
    east: str
    words: str = ""  # all of it, in whole sentences

    def figure(self, side: Side) -> str:
        return self.west if side == "west" else self.east


class Loss(Struct, frozen=True):
    """The models that a unit lost between two Scenes."""

    unit: int
    side: Side
    name: str
    lost: int
    left: int


class Scene(Struct, frozen=True, kw_only=True, omit_defaults=True):
    title: str
    table: Table
    blockade: Blockade | None = None
    goal: Side | None = None  # whose zone the other side must reach
    emblem: Figure = "trooper"  # stands for each player
    turn: int  # 0 during deployment
    turns: int
    side: Side
    waiting: Waiting | None
    winner: Winner | None = None
    groups: tuple[Group, ...]
    kind: Kind = "board"
    headline: str = ""  # who did what to whom: "Melee #1 attacks Ranged #12"
    outcome: str = ""  # what came of it, in a few words: "2 fall"
    rolls: tuple[Roll, ...] = ()
    marks: tuple[Mark, ...] = ()  # with none, the picture shows the whole table
    parapets: bool = False  # the bridges give cover
    asks: str = ""  # a pending decision in a few words, with `{}` for whoever must make it
    score: Score | None = None  # none in those that the first release stored
    # Only where a turn is handed over. Its marks and losses are then what its player missed.
    losses: tuple[Loss, ...] | None = None
    objectives: tuple[Objective, ...] = ()
    cover_saves: bool = True  # otherwise the number of a cover means nothing in these rules
    destroyed: tuple[int, ...] = ()  # in a hand-over, the units that were lost before its `losses`

    @property
    def in_brief(self) -> str:
        return " · ".join(filter(None, (self.headline, self.outcome)))

    def left(self, side: Side) -> int:
        """How many models a side has, on the table or not."""
        return sum(group.left for group in self.groups if group.side == side)


class Event(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Something that happened: its Scene, and the rest of what is said about it."""

    scene: Scene
    details: tuple[str, ...] = ()  # whole sentences, to follow the dice
    story: str = ""  # a player's own words
    pictured: bool = True
    # What is only proposed, which its picture shows in place of the Scene: one result, or two.
    previews: tuple[Scene, ...] = ()

    @property
    def shown(self) -> Scene:
        """Its picture, where there is room for only one."""
        return self.previews[0] if len(self.previews) == 1 else self.scene
