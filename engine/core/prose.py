"""Numbers and lists as the rule book writes them."""

import math
from collections import Counter
from collections.abc import Iterable

from engine.core.geometry import EPSILON

SPELT = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def inches(distance: float) -> str:
    return f'{round(distance, 1) + 0:g}"'


def inches_over(distance: float) -> str:
    """Rounded up, so that a distance just past a limit never reads as the limit itself."""
    return inches(math.ceil(distance * 10 - EPSILON) / 10)


def count(number: int, one: str, many: str = "") -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"


def unit_title(number: int, name: str) -> str:
    """`Breachers #3`. A number that came first would read as a count."""
    return f"{name} #{number}"


def listed(items: Iterable[object], joint: str = "and") -> str:
    *most, last = [str(item) for item in items] or [""]
    return f"{', '.join(most)} {joint} {last}" if most else last


def toll(kills: int, losses: int) -> str:
    return f"kills {kills}, loses {losses}"


def wounded(models: Iterable[tuple[int, int]], *, alone: bool = False) -> str:
    """`two with 1 of 2 wounds`, from the wounds that each model has and began with."""
    hurt = Counter(sorted((left, full) for left, full in models if left < full))
    return listed(
        ("" if alone else f"{SPELT[number - 1] if number <= len(SPELT) else number} with ")
        + f"{left} of {full} wounds"
        for (left, full), number in hurt.items()
    )
