"""Dice lined up for the table to read."""

from collections.abc import Iterable

from engine.core.dice import chance_of, high_to_low
from engine.core.scene import Die, Roll
from engine.core.sides import Side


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
