"""States and events as bytes, each with the version of its format."""

import functools
import operator
import zlib
from typing import Any, TypeVar

import msgspec

from engine.core.parts import Part
from engine.core.scenario import VictoryTerms
from engine.core.scene import Event
from engine.core.state import State
from engine.rulesets import RULE_SETS
from engine.victory import AnyVictory

# Raise this only with a step in `load` that brings each older format up to date.
FORMAT = 1

Value = TypeVar("Value")
ANY_PART = functools.reduce(operator.or_, (p for rules in RULE_SETS.values() for p in rules.parts))


class NewerFormat(Exception):
    """Saved by a later version of Warpost than this one."""


class _Saved(msgspec.Struct, array_like=True):
    format: int
    value: msgspec.Raw


def dump(value: object) -> bytes:
    return zlib.compress(msgspec.json.encode((FORMAT, value)), 3)


def load(saved: bytes, kind: type[Value]) -> Value:
    envelope = msgspec.json.decode(zlib.decompress(saved), type=_Saved)
    if envelope.format > FORMAT:
        raise NewerFormat(f"Format {envelope.format} needs a newer Warpost than this one.")
    return msgspec.json.decode(envelope.value, type=kind, dec_hook=_part)


def load_state(saved: bytes) -> State:
    return load(saved, State)


def load_events(saved: bytes) -> tuple[Event, ...]:
    return load(saved, tuple[Event, ...])


def _part(kind: type, fields: Any) -> Any:
    if kind is VictoryTerms:
        return msgspec.convert(fields, AnyVictory)
    if not issubclass(kind, Part):
        raise NotImplementedError(kind)
    return msgspec.convert(fields, ANY_PART, str_keys=True, dec_hook=_part)
