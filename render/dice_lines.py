"""An event's dice as lines that fit a phone.

Beside a picture that shows all of a weapon's dice, they are only tallied:

    🎲 3 hit, 2 wound, 1 saved

Otherwise every die is given, and a weapon is named once for all its steps:

    🎲 Long rifle · hit 3+: 6 5 3 | 2 1
    wound 5+: 4 2 2 ✗
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from engine.core.scene import Roll
from render.panels.tray import shows_every_die
from render.picture import FOOT_WIDTH
from render.words import MOST_DICE_LISTED, roll_in_words

WIDTH = 40  # characters of a message on a screen of 400 px

# Words that a step can do without, once its weapon stands before it.
UNSAID = re.compile(r"^to |(?<=\w) (armour|saves|damage)$|, bearing$")
BETWEEN_ITEMS = re.compile(r"(?<=[,:]) ")
BREAKS = re.compile(r"(?<=[,:]) | (?=[→|])")


def dice_lines(rolls: Sequence[Roll], *, pictured: bool = False) -> Iterator[str]:
    return _tallies(rolls) if pictured and left_to_the_picture(rolls) else _every_die(rolls)


def left_to_the_picture(rolls: Sequence[Roll]) -> bool:
    """Whether a picture shows all of these, and no special rule needs a word beside a die."""
    of_weapons = any(map(_source, rolls)) and not any(roll.ruled for roll in rolls)
    return of_weapons and shows_every_die(rolls, FOOT_WIDTH)


def _source(roll: Roll) -> str:
    return roll.label.rpartition(": ")[0]


def _tallies(rolls: Sequence[Roll]) -> Iterator[str]:
    """A further unit under the same blast does not name the weapon again."""
    sources = list(dict.fromkeys(filter(None, map(_source, rolls))))
    weapons = [each for each in sources if not each.startswith(f"{sources[0]} on ")]
    # What is rolled before any weapon, such as how many hits, opens the first one's line.
    for source, steps in groupby(rolls, lambda roll: _source(roll) or sources[0]):
        runs = (list(run) for _, run in groupby(filter(None, map(_result, steps))))
        results = ", ".join(run[0] + f" ×{len(run)}" * (len(run) > 1) for run in runs)
        if source not in weapons:
            yield from _wrapped(f"On {source.removeprefix(f'{sources[0]} on ')}: {results}")
        else:
            named = len(weapons) > 1 or source.endswith(")")  # its mode, or rules that aided it
            yield from _wrapped(f"🎲 {f'{source}: ' * named}{results}")


def _result(roll: Roll) -> str:
    if roll.itemised:
        return ", ".join(die.result for die in roll.dice)
    if roll.label.endswith("bearing"):  # the picture shows where the blast fell
        return ""
    if roll.label.endswith("cover saves"):
        return f"{roll.outcome} by cover"
    return "then " * roll.label.endswith("again") + roll.outcome


def _every_die(rolls: Sequence[Roll]) -> Iterator[str]:
    weapon = ""
    for source, steps in groupby(rolls, _source):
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
    items = line.count("→") > 1  # each die with its result, which stay together
    return _packed((BETWEEN_ITEMS if items else BREAKS).split(line), " ")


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
