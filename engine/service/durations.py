"""Lengths of time as people write them."""

import re

from engine.core.prose import count
from engine.core.refusals import BadSetup

MINUTE, HOUR, DAY = 60, 3600, 86400
UNITS = {"m": MINUTE, "h": HOUR, "d": DAY, "w": 7 * DAY, "": HOUR}
WRITTEN = re.compile(
    r"([0-9]{1,5}(?:\.[0-9]{1,3})?) *(m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?|)"
)


def read_duration(text: str, what: str, least: int, most: int) -> int:
    """Seconds, or 0 for `none`. A bare number is hours."""
    written = text.strip().lower()
    if written in ("none", "off", "no", "0"):
        return 0
    match = WRITTEN.fullmatch(written)
    seconds = round(float(match[1]) * UNITS[match[2][:1]]) if match else 0
    if not least <= seconds <= most:
        raise BadSetup(
            f"{what} is from {in_words(least)} to {in_words(most)}, such as 12h or 3d, or none. "
            f"“{text[:40]}” is not."
        )
    return seconds


def exactly(seconds: int) -> str:
    """As in `3 days 12 hours`. Up to two days is counted in hours."""
    days, rest = divmod(seconds, DAY) if seconds > 2 * DAY or seconds == DAY else (0, seconds)
    parts = {"day": days, "hour": rest // HOUR, "minute": rest % HOUR // MINUTE}
    return " ".join(count(number, unit) for unit, number in parts.items() if number)


def in_words(seconds: float) -> str:
    """Roughly."""
    if seconds >= 3 * DAY or seconds == DAY:
        return count(round(seconds / DAY), "day")
    if seconds >= 2 * HOUR or seconds == HOUR:
        return count(round(seconds / HOUR), "hour")
    return count(round(seconds / MINUTE), "minute")
