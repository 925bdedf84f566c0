"""An event's dice as lines that fit a phone, with every die in them.

    🎲 Long rifle · hit 3+: 6 5 3 | 2 1
    wound 5+: 4 2 2 ✗

A weapon is named once for all its steps. The picture beside these lines has each step's tally.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from engine.core.scene import Roll
from render.words import MOST_DICE_LISTED, roll_in_words

WIDTH = 40  # characters of a message on a screen of 400 px

# Words that a step can do without, once its weapon stands before it.
UNSAID = re.compile(r"^to |(?<=\w) (armour|saves)$|, bearing$")
BREAKS = re.compile(r"(?<=[,:]) | (?=[→|])")


def dice_lines(rolls: Sequence[Roll]) -> Iterator[str]:
    weapon = ""
    for source, steps in groupby(rolls, key=lambda roll: roll.label.rpartition(": ")[0]):
        if not source:
            for roll in steps:
                yield from _wrapped(f"🎲 {roll_in_words(roll)}")
            weapon = ""
            continue
        if weapon and source.startswith(f"{weapon} on "):  # the same blast, on another unit
            heading = source.removeprefix(f"{weapon} ").capitalize()
        else:
            weapon, heading = source, f"🎲 {source}"
        for line in _packed([heading, *map(_step, steps)], " · "):
            yield from _wrapped(line)


def _step(roll: Roll) -> str:
    """`hit 3+: 6 5 | 2`. The bar parts the dice that pass from those that fail."""
    label = UNSAID.sub("", roll.label.rpartition(": ")[2])
    seen_at_a_glance = roll.needs.endswith("+") and len(roll.dice) <= MOST_DICE_LISTED
    outcome = "" if seen_at_a_glance else roll.outcome
    words = roll_in_words(replace(roll, label=label, outcome=outcome)).replace(" each)", ")")
    return words + " ✗" * (seen_at_a_glance and not roll.passes)


def _wrapped(line: str) -> Iterator[str]:
    return _packed(BREAKS.split(line), " ")


def _packed(parts: Iterable[str], joint: str) -> Iterator[str]:
    """As many whole parts to a line as fit."""
    line, *rest = parts
    for part in rest:
        if len(line + joint + part) > WIDTH:
            yield line
            line = part
        else:
            line += joint + part
    yield line
