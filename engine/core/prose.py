"""Numbers and lists as the rule book writes them."""

import math
from collections.abc import Iterable

from engine.core.geometry import EPSILON


def inches(distance: float) -> str:
    return f'{round(distance, 1) + 0:g}"'


def inches_over(distance: float) -> str:
    """Rounded up, so that a distance just past a limit never reads as the limit itself."""
    return inches(math.ceil(distance * 10 - EPSILON) / 10)


def count(number: int, one: str, many: str = "") -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"


def listed(items: Iterable[object], joint: str = "and") -> str:
    *most, last = [str(item) for item in items] or [""]
    return f"{', '.join(most)} {joint} {last}" if most else last
