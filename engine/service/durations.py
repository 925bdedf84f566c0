"""Reads and writes lengths of time, such as a clock's."""

import pytimeparse2

from engine.core.prose import count
from engine.core.refusals import BadSetup

MINUTE, HOUR, DAY = 60, 3600, 86400


def read_duration(text: str, what: str, least: int, most: int) -> int:
    """Read `3 days 12 hours` or `84h` as seconds, and `none` as 0. A bare number is hours."""
    written = " ".join(text.lower().split())
    if written in ("none", "off", "no", "0"):
        return 0
    with_unit = written if written[-1:].isalpha() else f"{written}h"
    seconds: int = round(pytimeparse2.parse(with_unit) or 0)
    if not least <= seconds <= most:
        raise BadSetup(
            f"{what} is from {in_words(least)} to {in_words(most)}, such as 12h or 3d, or none. "
            f"“{text[:40]}” is not."
        )
    return seconds


def exactly(seconds: int) -> str:
    """Write a time to the minute, as in `3 days 12 hours`. Up to two days is counted in hours."""
    days, rest = divmod(seconds, DAY) if seconds > 2 * DAY or seconds == DAY else (0, seconds)
    parts = {"day": days, "hour": rest // HOUR, "minute": rest % HOUR // MINUTE}
    return " ".join(count(number, unit) for unit, number in parts.items() if number)


def in_words(seconds: float) -> str:
    """Write a time in one unit, rounded, as in `4 days`."""
    if seconds >= 3 * DAY or seconds == DAY:
        return count(round(seconds / DAY), "day")
    if seconds >= 2 * HOUR or seconds == HOUR:
        return count(round(seconds / HOUR), "hour")
    return count(round(seconds / MINUTE), "minute")
