"""A hit, whatever caused it, and the rolls to hit and to wound."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from msgspec.structs import replace

from engine.battle.attack_profile import AUTOMATIC, Throw
from engine.core.dice import lined_up
from engine.core.geometry import Point
from engine.core.play import Play
from engine.core.profiles import Profile
from engine.core.scene import Roll
from engine.core.sides import Side
from engine.core.special_rules import STEALTH
from engine.core.weapon_rules import NEVER, Step

Quarter = Literal["front", "side", "rear"]
FAILURES: dict[Step, str] = {"hit": "misses", "wound": "failures"}


class Hit(NamedTuple):
    source: Point
    close: bool = False  # within half the range of its gun
    quarter: Quarter | None = None  # with none, the one that faces its source


class Face(NamedTuple):
    """A die as it is shown."""

    face: int
    needs: int
    word: str = ""  # of the special rule that changed its result


@dataclass
class Thrown:
    """A throw, and its die or both its dice."""

    throw: Throw
    faces: list[int]
    word: str = ""  # for the die that counts

    @property
    def face(self) -> int:
        return self.faces[-1] if self.faces else AUTOMATIC

    @property
    def passes(self) -> bool:
        return self.face >= self.throw.needs


def throw_all(play: Play, lots: Iterable[tuple[Throw, int]]) -> list[Thrown]:
    """Roll each bearer's throws, then in the same order those that fail and may try again."""
    bearers = [
        [Thrown(throw, play.dice(throw.needs != AUTOMATIC)) for _ in range(times)]
        for throw, times in lots
    ]
    for thrown in bearers:
        for failure in (each for each in thrown if each.throw.again and not each.passes):
            failure.faces.append(play.die())
            failure.word = failure.throw.again * failure.passes
            if failure.throw.only_one:
                break
    return [each for thrown in bearers for each in thrown]


def rolls_of(step: Step, label: str, side: Side, thrown: Sequence[Thrown]) -> list[Roll]:
    rolls = []
    for dice, title in enumerate((f"to {step}", f"{FAILURES[step]} again"), 1):
        faces = (
            Face(each.faces[dice - 1], each.throw.needs, each.word * (len(each.faces) == dice))
            for each in thrown
            if len(each.faces) >= dice
        )
        rolls += by_needs(f"{label}: {title}", side, faces, step)
    return rolls


def by_needs(label: str, side: Side, faces: Iterable[Face], verb: str) -> list[Roll]:
    """Dice, lined up in a Roll for each number that they needed."""
    alike: dict[int, list[Face]] = {}
    for each in faces:
        alike.setdefault(each.needs, []).append(each)
    return [
        worded(
            lined_up(label, side, [each.face for each in dice], needs, verb=verb),
            [each.word for each in sorted(dice, reverse=True)],
        )
        for needs, dice in alike.items()
    ]


def worded(roll: Roll, words: Sequence[str]) -> Roll:
    """With a special rule's word, or none, for each die."""
    if not any(words):
        return roll
    dice = (replace(die, result=word) for die, word in zip(roll.dice, words, strict=True))
    return replace(roll, dice=tuple(dice), ruled=True)


def with_stealth(cover: int | None, target: Profile) -> int | None:
    """A model's cover save against shooting, from that of the ground."""
    stealth = target.number_of(STEALTH)
    return max((cover or NEVER) - stealth, 2) if stealth else cover
