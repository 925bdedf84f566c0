"""A hit, whatever caused it, and the rolls to hit and to wound."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from engine.battle.attack_profile import AUTOMATIC, Throw
from engine.core.dice import lined_up
from engine.core.geometry import Point
from engine.core.play import Play
from engine.core.scene import Roll
from engine.core.sides import Side
from engine.core.special_rules import Step

Quarter = Literal["front", "side", "rear"]


class Hit(NamedTuple):
    source: Point
    close: bool = False  # within half the range of its gun
    quarter: Quarter | None = None  # with none, the one that faces its source


def by_needs(label: str, side: Side, rolled: Iterable[tuple[int, int]], verb: str) -> list[Roll]:
    """Dice, each given with the number that it needed, lined up in a Roll for each number."""
    faces: dict[int, list[int]] = {}
    for face, needs in rolled:
        faces.setdefault(needs, []).append(face)
    return [lined_up(label, side, faces[needs], needs, verb=verb) for needs in faces]


FAILURES: dict[Step, str] = {"hit": "misses", "wound": "failures"}


def roll_to(
    play: Play, step: Step, label: str, side: Side, throws: Sequence[Throw]
) -> tuple[list[bool], list[Roll]]:
    """Roll them all, then in the same order those that fail and may try again. Say which pass."""
    passed, rolls = [throw.needs == AUTOMATIC for throw in throws], []
    for title, second in ((f"to {step}", False), (f"{FAILURES[step]} again", True)):
        rolled = []
        for index, throw in enumerate(throws):
            if not passed[index] and (throw.again or not second):
                rolled.append((face := play.die(), throw.needs))
                passed[index] = face >= throw.needs
        rolls += by_needs(f"{label}: {title}", side, rolled, step)
    return passed, rolls
