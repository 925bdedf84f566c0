"""Where dice come from: a list, a seed, or a game's committed secret."""

import hashlib
import hmac
import itertools
import random
from collections import deque
from collections.abc import Iterable
from typing import Protocol

from engine.core.scene import Die, Roll
from engine.core.sides import Side


class Dice(Protocol):
    def roll(self, sides: int = 6) -> int: ...


class BadDice(Exception):
    """The dice that were supplied ran out, or show a number that the die does not have."""


class ScriptedDice:
    def __init__(self, faces: Iterable[int]) -> None:
        self.left = deque(faces)

    @classmethod
    def from_text(cls, text: str, most: int = 6) -> "ScriptedDice":
        words = text.replace(",", " ").split()
        for word in words:
            if word not in map(str, range(1, most + 1)):
                raise BadDice(f"“{word}” is not a number that a die has.")
        return cls(map(int, words))

    def roll(self, sides: int = 6) -> int:
        if not self.left:
            raise BadDice("The dice ran out.")
        if not 1 <= self.left[0] <= sides:
            raise BadDice(f"A d{sides} has no {self.left[0]}, and “{self.left[0]}” came next.")
        return self.left.popleft()


class SameDice:
    """For supposing what would happen."""

    def __init__(self, face: int) -> None:
        self._face = face

    def roll(self, sides: int = 6) -> int:
        return self._face


class SeededDice:
    def __init__(self, seed: int | str | None = None) -> None:
        self._random = random.Random(seed)

    def roll(self, sides: int = 6) -> int:
        return self._random.randint(1, sides)


class CommittedDice:
    """One order's dice, which anyone can recompute once the game's secret is shown.

    The bytes are HMAC-SHA-256 of `number:cause:block` for block 0, 1, 2, …, keyed with the
    secret's text. A byte past the last whole multiple of the die's sides is skipped, since it
    would favour the low faces.
    """

    def __init__(self, secret: str, number: int, cause: str) -> None:
        key, labels = secret.encode(), (f"{number}:{cause}:{block}" for block in itertools.count())
        self._bytes = (
            byte for each in labels for byte in hmac.digest(key, each.encode(), "sha256")
        )

    def roll(self, sides: int = 6) -> int:
        fair = 256 - 256 % sides
        return next(byte for byte in self._bytes if byte < fair) % sides + 1


def commitment(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def high_to_low(rolls: Iterable[int]) -> list[int]:
    return sorted(rolls, reverse=True)


def chance_of(needs: int) -> float:
    """The chance that one die shows at least this."""
    return min(max(7 - needs, 0), 6) / 6


def lined_up(
    label: str, side: Side, faces: Iterable[int], needs: int, *, bonus: int = 0, verb: str = "pass"
) -> Roll:
    """Dice from high to low, each of which passes if it and the bonus reach `needs`."""
    dice = tuple(
        Die(face, "pass" if face + bonus >= needs else "miss") for face in high_to_low(faces)
    )
    passes = sum(die.verdict == "pass" for die in dice)
    return Roll(
        label,
        side,
        dice,
        needs=f"{needs}+",
        bonus=bonus,
        outcome=f"{passes} {verb}",
        expected=len(dice) * chance_of(needs - bonus),
    )


def plain(
    label: str,
    side: Side,
    faces: Iterable[int],
    *,
    bonus: int = 0,
    sides: int = 6,
    outcome: str = "",
) -> Roll:
    """Dice that give a number rather than pass or fail."""
    return Roll(label, side, tuple(map(Die, faces)), bonus=bonus, sides=sides, outcome=outcome)
