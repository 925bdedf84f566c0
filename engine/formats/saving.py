"""Saves values as bytes with the number of their format, and loads those of any older format."""

import functools
import json
import operator
import zlib
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

import msgspec

from engine.core.parts import Part
from engine.core.scenario import VictoryTerms
from engine.core.scene import Event
from engine.core.state import State, once_for_each_state
from engine.rulesets import PARTS
from engine.victory import AnyVictory

# The steps that bring older values and records up to date, by the format that each one makes.
# A step is given every JSON object in turn, the innermost first, and returns what replaces it.
UPGRADES: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {}
FORMAT = max(UPGRADES, default=1)
RECENT_STATES = 64

Value = TypeVar("Value")
ANY_PART: Any = functools.reduce(operator.or_, PARTS)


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
    text: msgspec.Raw | bytes = envelope.value
    if envelope.format < FORMAT:
        text = msgspec.json.encode(upgraded(msgspec.json.decode(text), envelope.format))
    return cast(Value, _decoder(cast(Hashable, kind)).decode(text))


def upgraded(document: Any, written_in: int) -> Any:
    """Apply to plain JSON every step that came after the format that it was written in."""
    for made, step in sorted(UPGRADES.items()):
        if made > written_in:
            document = json.loads(json.dumps(document), object_hook=step)
    return document


@once_for_each_state  # one order sends and stores it several times
def dump_state(state: State) -> bytes:
    return dump(state)


def load_state(saved: bytes) -> State:
    state = load(saved, State)
    vars(state)[dump_state.__name__] = saved
    return state


@functools.lru_cache(RECENT_STATES)
def recent_state(saved: bytes) -> State:
    """An order needs its game's state several times, and the player's next order often follows."""
    return load_state(saved)


def load_events(saved: bytes) -> tuple[Event, ...]:
    return load(saved, tuple[Event, ...])


@functools.cache
def _decoder(kind: Any) -> "msgspec.json.Decoder[Any]":
    """Kept, since working out a union's decoder takes far longer than using it."""
    return msgspec.json.Decoder(kind, dec_hook=_part)


def _part(kind: type, fields: Any) -> Any:
    if kind is VictoryTerms:
        return _decoder(AnyVictory).decode(msgspec.json.encode(fields))
    if not issubclass(kind, Part):
        raise NotImplementedError(kind)
    return _decoder(ANY_PART).decode(msgspec.json.encode(fields))
