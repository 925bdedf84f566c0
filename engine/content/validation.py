"""Checks a TOML table against a struct, and lists every fault with its place.

It is forgiving of spelling, and strict about sense.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple, NoReturn

from msgspec import Struct, inspect
from msgspec.structs import replace

from engine.content.limits import (
    LONGEST,
    LONGEST_ABOUT,
    LONGEST_NAME,
    MOST_FAULTS,
    NUMBERS,
    USUAL_NUMBERS,
)
from engine.content.text import is_control, quoted, tidy
from engine.content.traits import read_trait
from engine.core.prose import listed
from engine.core.refusals import BadSetup, did_you_mean


class Faults:
    """Everything that is wrong with a file, so that its author can mend it in one go."""

    def __init__(self) -> None:
        self.lines: list[str] = []

    def add(self, place: str, fault: str) -> None:
        if len(self.lines) == MOST_FAULTS:
            raise BadSetup("\n".join([*self.lines, "There are more faults. Mend these first."]))
        self.lines.append(f"{place}: {fault}" if place else fault)

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        """Note a refusal from the block, and go on."""
        try:
            yield
        except BadSetup as refusal:
            for line in str(refusal).splitlines():
                self.add(place, line)

    def refuse_if_any(self) -> None:
        if self.lines:
            raise BadSetup("\n".join(self.lines))


# `3+`, `4++`, `+2`, `6"`, `6 in`, `100 pts`
NUMERAL = re.compile(
    r"""([-+]?(?:\d{1,9}(?:\.\d{0,9})?|\.\d{1,9}))\s*(?:\+\+?|["”]|''|′′|in|inch|inches|pts|points)?"""
)
# Where a plus would mean something else than the bare number, and what to write in its place.
NO_PLUS = {
    "s": "Write the whole Strength, not what it adds to its bearer's.",
    **dict.fromkeys(("ws", "bs"), "Write the skill, where more is better, and not a roll to hit."),
}
NOTHING = ("", "-", "–", "—", "none")
LOWER_CASE = ("rules", "type", "armies")  # these name something, and are not names themselves
_type_info: Callable[[type[Struct]], Any] = cache(inspect.type_info)


class Unusable(Exception):
    """The fault has been noted, and whatever holds the value cannot be made."""


class Place(NamedTuple):
    words: str  # "unit 2, model 1, save"
    key: str = ""
    owner: str = ""  # the type that has the key

    def at(self, step: str) -> str:
        return f"{self.words}, {step}" if self.words else step


def validate(
    document: dict[str, Any], shape: type[Struct], faults: Faults
) -> tuple[dict[str, Any], set[str]]:
    """The usable values of a file's top level, and the keys that have none."""
    return _Validator(faults).fields(document, _type_info(shape), Place(""))


def validate_given(document: dict[str, Any], shape: type[Struct], faults: Faults) -> dict[str, Any]:
    """The usable values among some of a struct's keys. None is missed for being left out."""
    whole = _type_info(shape)
    given = replace(whole, fields=tuple(each for each in whole.fields if each.name in document))
    return _Validator(faults).fields(document, given, Place(""))[0]


class _Validator(NamedTuple):
    faults: Faults

    def fields(
        self, table: dict[str, Any], shape: inspect.StructType, place: Place
    ) -> tuple[dict[str, Any], set[str]]:
        known = {field.name: field for field in shape.fields}
        values, unusable = {}, set()
        for written, value in table.items():
            key = re.sub(r"[ -]", "_", written)
            if key not in known:
                hint = did_you_mean(key[:LONGEST_NAME], known)
                hint = hint or f" The keys here are {listed(known)}."
                self.faults.add(place.words, f"Unknown key {quoted(written)}.{hint}")
                continue
            try:
                inner = Place(place.at(key), key, shape.cls.__name__)
                values[key] = self._value(value, known[key].type, inner)
            except Unusable:
                unusable.add(key)
        for key, field in known.items():
            if field.required and key not in values and key not in unusable:
                self.faults.add(place.words, f"The key “{key}” is missing.")
                unusable.add(key)
        return values, unusable

    def _value(self, value: Any, shape: inspect.Type, place: Place) -> Any:
        match shape:
            case inspect.UnionType(types=shapes):
                return self._one_of(value, shapes, place)
            case inspect.StructType():
                values, unusable = self.fields(self._table(value, place), shape, place)
                if unusable:
                    raise Unusable
                return shape.cls(**values)
            case inspect.DictType():
                return self._entries(self._table(value, place), shape, place)
            case inspect.VarTupleType(item_type=inner):
                return self._list(value if isinstance(value, list) else [value], inner, place)
            case inspect.TupleType(item_types=shapes):
                return self._row(value, shapes, place)
            case inspect.NamedTupleType(cls=made, fields=fields):
                return made(*self._row(value, [field.type for field in fields], place))
            case inspect.LiteralType() if place.key == "traits":
                return self._trait(value, place)
            case inspect.LiteralType(values=words):
                return self._word(value, [str(word) for word in words], place)
            case inspect.IntType() | inspect.FloatType():
                return self._number(value, shape, place)
            case inspect.BoolType():
                return self._word(str(value), ("true", "false"), place) == "true"
        return self._text(value, place)

    def _one_of(self, value: Any, shapes: Sequence[inspect.Type], place: Place) -> Any:
        kinds = {type(shape): shape for shape in shapes}
        word = str(value).strip().lower() if isinstance(value, str | bool) else None
        if inspect.NoneType in kinds and word in NOTHING:
            return None
        if inspect.BoolType in kinds and word in ("true", "false"):
            return word == "true"
        tagged = {str(s.tag): s for s in shapes if isinstance(s, inspect.StructType) and s.tag}
        if not tagged:
            shape = kinds.get(inspect.StrType) or kinds.get(inspect.StructType) or shapes[0]
            return self._value(value, shape, place)
        rest = dict(self._table(value, place))
        kind = self._word(rest.pop("kind", ""), list(tagged), Place(place.at("kind")))
        return self._value(rest, tagged[kind], place)

    def _table(self, value: Any, place: Place) -> dict[str, Any]:
        if not isinstance(value, dict):
            self._refuse(place, f"This should be a table of keys and values, not {_shown(value)}.")
        return value

    def _entries(self, table: dict[str, Any], shape: inspect.DictType, place: Place) -> Any:
        self._check_length(len(table), "entries", place)
        keys = self._each((key, shape.key_type, place) for key in table)
        values = self._each(
            (value, shape.value_type, place._replace(words=place.at(key)))
            for key, value in zip(keys, table.values(), strict=True)
        )
        return dict(zip(keys, values, strict=True))

    def _list(self, items: list[Any], shape: inspect.Type, place: Place) -> tuple[Any, ...]:
        self._check_length(len(items), "entries", place)
        return self._each(
            (item, shape, place._replace(words=f"{place.words} {_label(item, position)}"))
            for position, item in enumerate(items, 1)
        )

    def _row(self, value: Any, shapes: Sequence[inspect.Type], place: Place) -> tuple[Any, ...]:
        if not isinstance(value, list) or len(value) != len(shapes):
            wanted = f"{len(shapes)} numbers in square brackets"
            self._refuse(place, f"This should be {wanted}, not {_shown(value)}.")
        return self._each((item, shape, place) for item, shape in zip(value, shapes, strict=True))

    def _each(self, items: Iterable[tuple[Any, inspect.Type, Place]]) -> tuple[Any, ...]:
        """Look at them all, even after one has failed."""
        values, usable = [], True
        for item in items:
            try:
                values.append(self._value(*item))
            except Unusable:
                usable = False
        if not usable:
            raise Unusable
        return tuple(values)

    def _word(self, value: Any, words: Sequence[str], place: Place) -> str:
        word = re.sub(r"[\s_]+", "-", _plain(value)) if isinstance(value, str) else ""
        if word not in words:
            hint = did_you_mean(word[:LONGEST_NAME], words)
            self._refuse(place, f"This is {listed(words, 'or')}, not {_shown(value)}.{hint}")
        return word

    def _trait(self, value: Any, place: Place) -> str:
        owner = {"Weapon": "weapon", "ModelEntry": "model"}.get(place.owner, "unit")
        try:
            return read_trait(_plain(self._text(value, place._replace(key=""))), owner)
        except BadSetup as fault:
            self._refuse(place, str(fault))

    def _number(
        self, value: Any, shape: inspect.IntType | inspect.FloatType, place: Place
    ) -> float:
        number, whole = value, isinstance(shape, inspect.IntType)
        if isinstance(value, str) and (numeral := NUMERAL.fullmatch(_plain(value))):
            number = float(numeral[1])
            if "+" in numeral[0] and place.key in NO_PLUS:
                self._refuse(place, f"This cannot be {_shown(value)}. {NO_PLUS[place.key]}")
        low, high = NUMBERS.get(f"{place.owner}.{place.key}", NUMBERS.get(place.key, USUAL_NUMBERS))
        low, high = low if shape.ge is None else shape.ge, high if shape.le is None else shape.le
        if type(number) not in (int, float) or not low <= number <= high or (whole and number % 1):
            wanted = f"a {'whole ' * whole}number from {low:g} to {high:g}"
            self._refuse(place, f"This should be {wanted}, not {_shown(value)}.")
        return int(number) if whole else float(number)

    def _text(self, value: Any, place: Place) -> str:
        if type(value) in (int, float) and abs(value) < 1e9:
            value = str(value).removesuffix(".0")
        if not isinstance(value, str):
            self._refuse(place, f"This should be text in quotes, not {_shown(value)}.")
        self._check_length(len(" ".join(value.split())), "characters", place)
        text = tidy(value)
        if control := next(filter(is_control, text), None):
            self._refuse(place, f"It holds the control character U+{ord(control):04X}.")
        if not text and place.key == "name" and place.owner not in ("UnitEntry", "ModelEntry"):
            self._refuse(place, "It is empty.")
        return _plain(text) if place.key in LOWER_CASE else text

    def _check_length(self, length: int, unit: str, place: Place) -> None:
        if length > (most := LONGEST.get(place.key, LONGEST_NAME)):
            self._refuse(place, f"It has {length} {unit}, and the limit is {most}.")

    def _refuse(self, place: Place, fault: str) -> NoReturn:
        self.faults.add(place.words, fault)
        raise Unusable


def _plain(word: str) -> str:
    """In lower case, and without the wide letters that some keyboards type."""
    return unicodedata.normalize("NFKC", word.strip()[:LONGEST_ABOUT]).lower()


def _label(item: object, position: int) -> int:
    """A placed unit goes by its own number, and anything else by its position."""
    number = item.get("id") if isinstance(item, dict) else None
    return number if type(number) is int and 0 < number < 1000 else position


def _shown(value: object) -> str:
    match value:
        case dict():
            return "a table"
        case list():
            return f"a list of {len(value)}"
        case str():
            return quoted(value)
        case int() if abs(value) > 1e15:
            return "such a huge number"
    return str(value).lower()
