"""A hit, whatever caused it, and the dice that each need a number of their own."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, Protocol

from engine.battle.losses import Cause
from engine.core.dice import lined_up
from engine.core.geometry import Point
from engine.core.play import Play
from engine.core.profiles import Weapon
from engine.core.scene import Fallen, Roll
from engine.core.sides import Side

Quarter = Literal["front", "side", "rear"]


class Hit(NamedTuple):
    source: Point
    melta: bool = False  # it rolls two dice to penetrate
    quarter: Quarter | None = None  # with none, the one that faces its source


class Victim(Protocol):
    """A unit or the blockade, for as long as one attack on it lasts."""

    side: Side
    fallen: list[Fallen]
    wounds_lost: int  # as a fight counts them

    @property
    def destroyed(self) -> bool: ...

    def take(
        self, play: Play, label: str, weapon: Weapon, hits: Sequence[Hit], cause: Cause
    ) -> list[Roll]:
        """Roll for one weapon's hits, and suffer them."""

    def worth(self, weapon: Weapon, hit: Hit) -> float:
        """The harm that such a hit does on average, for choosing the best weapon."""

    def outcome(self) -> str:
        """What came of the attack, in a few words."""

    def report(self) -> str:
        """The same as a sentence, or nothing if it did no harm."""


def by_needs(label: str, side: Side, rolled: Iterable[tuple[int, int]], verb: str) -> list[Roll]:
    """Dice, each given with the number that it needed, lined up in a Roll for each number."""
    faces: dict[int, list[int]] = {}
    for face, needs in rolled:
        faces.setdefault(needs, []).append(face)
    return [lined_up(label, side, faces[needs], needs, verb=verb) for needs in faces]
