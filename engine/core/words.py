"""The words of one order, read from left to right, forgiving what people type."""

import re
import unicodedata
from collections import deque
from collections.abc import Callable, Collection
from typing import NamedTuple, NoReturn, TypeVar

from engine.core.geometry import BEARINGS, Point
from engine.core.orders import FORMATIONS, Destination, Heading, Order, Spot, Target, Toward, Travel
from engine.core.prose import listed
from engine.core.refusals import Unreadable, did_you_mean
from engine.core.table import square_centre

Word = TypeVar("Word", bound=str)

NUMBER = r"-?(?:[0-9]{1,4}(?:\.[0-9]{0,6})?|\.[0-9]{1,6})"
UNIT = r"[0-9]{1,3}"
MOST_UNITS = 100
LONGEST_STORY = 300
LONGEST_WEAPON = 60
FILLER = {"to", "at", "on", "in", "into", "by", "the", "with", "against", "unit", "units", "squad"}
FILLER |= {"squads", "square", "formation", "turn", "inch", "inches", "for", "please", "a", "my"}
SPELLINGS = {
    "n": "north",
    "ne": "northeast",
    "e": "east",
    "se": "southeast",
    "s": "south",
    "sw": "southwest",
    "w": "west",
    "nw": "northwest",
    "towards": "toward",
    "defense": "defence",
    "shoot": "attack",
    "fire": "attack",
    "counterattack": "counter",
}
REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"[‐-―−]", "-"),
        (r"[#()\[\]!?\"“”„«»′'‘’`]|^/|\.$", " "),
        (r"\s+", " "),
        (r"(?<=[0-9]) ?(?:in|inch|inches)\b", " "),
        (r"(?<=[0-9])\s*(?:,\s*and|,|and|&)\s*(?=-?[0-9])", ","),
        (r"(?<=[0-9])\s+-\s+(?=[0-9])", "-"),
        (r",(?![-0-9])|(?<![0-9]),", " "),
        (r"\b(north|south)[- ](east|west)\b", r"\1\2"),
        (r"\b(run|counter|take)[- ](over|attack|back)\b", r"\1\2"),
        (r"^ ?roll ([0-9]*) ?d ?([0-9]+) ?([-+]?) ?(?=(?<=[-+] )|(?<=[-+])|$)", r"roll \1d\2\3"),
    ]
]


def _split_off_weapon(text: str) -> tuple[str, str]:
    """A weapon's name is any words at all, so it is taken off before the rest are read."""
    if re.match(r"\W*(?:queue\s+)?(?:please\s+)?(?:attack|shoot|fire)\b", text):
        for joint in re.finditer(r"\s(?:with|using)\s+(?=\S)", text):
            order, name = text[: joint.start()], text[joint.end() :]
            if len(re.findall("[0-9]+|blockade", order)) > 1:
                return order, " ".join(re.findall(r"[^\W_]+", name))[:LONGEST_WEAPON].strip() or "?"
    return text, ""


class Words:
    """After one of the verbs in `aimed` the target may come first, as in `attack 12 with 3`."""

    def __init__(self, text: str, story: str = "", aimed: Collection[str] = ()) -> None:
        plain = unicodedata.normalize("NFKC", text).lower().strip()
        plain = "".join(c for c in plain if unicodedata.category(c) != "Cf")
        plain, self.weapon = _split_off_weapon(plain)
        for pattern, replacement in REWRITES:
            plain = pattern.sub(replacement, plain)
        if spelt := [*aimed, *(word for word, verb in SPELLINGS.items() if verb in aimed)]:
            plain = re.sub(rf"\b({'|'.join(spelt)}) (.+) with (\D*[0-9]+)", r"\1 \3 \2", plain)
        self._left = deque(SPELLINGS.get(w, w) for w in plain.split() if w not in FILLER)
        self.story = story
        self.example = ""

    def __len__(self) -> int:
        return len(self._left)

    @property
    def next(self) -> str:
        return self._left[0] if self._left else ""

    def fail(self, wanted: str, known: Collection[str] = ()) -> NoReturn:
        found = f", not “{self.next[:30]}”" if self.next else ""
        raise Unreadable(f"That order needs {wanted}{found}.{self._hint(known)}")

    def finish(self, known: Collection[str] = ()) -> None:
        if self.next:
            hint = self._hint(known)
            raise Unreadable(f"“{self.next[:30]}” does not belong in that order.{hint}")

    def _hint(self, known: Collection[str]) -> str:
        # A first letter is seldom mistyped, and without it "esat" is as near to "west" as "east".
        alike = [word for word in known if word[0] == self.next[:1]]
        nearest = did_you_mean(self.next, alike) or did_you_mean(self.next, known)
        return nearest or f" For example: {self.example}"

    def maybe(self, choices: Collection[Word]) -> Word | None:
        for choice in choices:
            if choice == self.next:
                self._left.popleft()
                return choice
        return None

    def one_of(self, choices: Collection[Word]) -> Word:
        return self.maybe(choices) or self.fail(listed(choices, "or"), choices)

    def matching(self, pattern: str) -> str | None:
        return self._left.popleft() if re.fullmatch(pattern, self.next) else None

    def maybe_unit(self) -> int | None:
        return int(word) if (word := self.matching(UNIT)) else None

    def unit(self) -> int:
        return int(self.matching(UNIT) or self.fail("a unit's number"))

    def units(self) -> tuple[int, ...]:
        """One unit, or several, as in `1-4,6`."""
        span = rf"{UNIT}(?:-{UNIT})?"
        word = self.matching(rf"{span}(?:,{span})*") or self.fail("a unit's number")
        numbers: list[int] = []
        for part in word.split(","):
            ends = [int(end) for end in part.split("-")]
            numbers += range(min(ends), max(ends) + 1)
        if len(numbers) > MOST_UNITS:
            raise Unreadable(f"An order names at most {MOST_UNITS} units. For example: 1-4,6")
        return tuple(dict.fromkeys(numbers))

    def target(self) -> Target:
        if self.maybe(["blockade"]):
            return "blockade"
        return int(self.matching(UNIT) or self.fail("a target's number", ["blockade"]))

    def maybe_inches(self) -> float | None:
        if (word := self.matching(NUMBER)) is None:
            return None
        if (distance := round(float(word), 2)) <= 0:
            raise Unreadable(f'A distance is at least 0.01", not {word}.')
        return distance

    def maybe_spot(self) -> Spot | None:
        if point := square_centre(self.next):
            return Spot(point, self._left.popleft().upper())
        if word := self.matching(f"{NUMBER},{NUMBER}"):
            return Spot(Point(*map(float, word.split(","))).rounded())
        return None

    def spot(self) -> Spot:
        return self.maybe_spot() or self.fail("a square or a point")

    def destination(self) -> Destination:
        if self.maybe(["toward"]):
            if not (self.next in BEARINGS or square_centre(self.next) or "," in self.next):
                return Toward(self.target())
        elif self.next == "blockade":
            return Toward(self.target())
        if spot := self.maybe_spot():
            return spot
        before = self.maybe_inches()
        if direction := self.maybe(BEARINGS):
            return Heading(direction, before or self.maybe_inches())
        if before and not self.next:
            unit = f", or “toward {before:g}” for that unit" if before.is_integer() else ""
            raise Unreadable(f"Which way? Say “east {before:g}” for a distance{unit}.")
        self.fail("a square, a point, a direction or “toward” a unit", [*BEARINGS, "toward"])


class Verb(NamedTuple):
    """How an order is typed. The example starts with the verb; `read` gets the words after it."""

    example: str
    read: Callable[[Words], Order]

    @property
    def word(self) -> str:
        return self.example.split()[0]


def travel_verb(kind: type[Travel]) -> Verb:
    return Verb(
        f"{kind.verb} 3 F5, {kind.verb} 3 east 4 or {kind.verb} 3 toward 12",
        lambda words: kind(words.units(), words.destination(), words.maybe(FORMATIONS)),
    )


def tidy_story(story: str) -> str:
    """A story is one line of printable text."""
    line = " ".join("".join(c if c.isprintable() or c == "\u200d" else " " for c in story).split())
    if len(line) > LONGEST_STORY:
        raise Unreadable(f"A story takes at most {LONGEST_STORY} characters, not {len(line):,}.")
    return line
