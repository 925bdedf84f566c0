"""A record: the whole of a game as one JSON file, and the check of its dice."""

import gzip
import json
import zlib
from collections import Counter
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct

from engine.core.dice import CommittedDice, commitment
from engine.core.effects import MOST_SIDES
from engine.core.refusals import BadSetup
from engine.core.scenario import House
from engine.core.scene import Event, Scene
from engine.core.sides import Speaker, Winner
from engine.core.table import DEEPEST_TABLE, SQUARE, WIDEST_TABLE
from engine.formats import saving

LARGEST_NUMBER = 10_000  # far past any place, distance or count in a Scene
WIDEST_RING = 24  # inches from an objective
Sides = Annotated[int, Meta(ge=2, le=MOST_SIDES)]


class Entry(Struct, frozen=True, kw_only=True, omit_defaults=True):
    number: int
    speaker: Speaker
    order: str
    undone: bool = False
    # Orders that share a cause came from a queue or a standing order, so this waits for the end.
    cause: str | None = None
    dice: tuple[tuple[Sides, int], ...] = ()  # the sides and the face of each, as drawn
    events: tuple[Event, ...] = ()


class Renewal(Struct, frozen=True, kw_only=True):
    """A secret that took the place of the one before, when the game was restored from a backup."""

    first: int  # the number of the first entry that it serves
    commitment: str
    secret: str | None  # once the game is over


class Record(Struct, frozen=True, kw_only=True):
    format: int = saving.FORMAT
    game: int
    scenario: str
    house: House
    west: str
    east: str
    winner: Winner | None
    commitment: str
    secret: str | None  # once the game is over
    entries: tuple[Entry, ...]
    renewals: tuple[Renewal, ...] = ()

    def events(self) -> list[Event]:
        """Those of the game as it stands, without what was undone."""
        return [event for entry in self.entries if not entry.undone for event in entry.events]

    def scenes(self) -> list[Scene]:
        return [event.shown for event in self.events() if event.pictured]


class SavedRecord(NamedTuple):
    """A record whose events are still as they were stored. Reading them is the slow part."""

    record: Record
    events: list[bytes]  # of each entry

    def load(self) -> Record:
        entries = (
            msgspec.structs.replace(entry, events=saving.load_events(events))
            for entry, events in zip(self.record.entries, self.events, strict=True)
        )
        return msgspec.structs.replace(self.record, entries=tuple(entries))


class Verdict(NamedTuple):
    dice: int  # how many were found true
    fault: str | None = None


def write_record(record: Record) -> bytes:
    """JSON with an entry to a line, so that it can be read and compared."""
    encode = msgspec.json.encode
    head = encode(msgspec.structs.replace(record, entries=(), renewals=()))
    head = head.removesuffix(b'],"renewals":[]}')
    tail = b',"renewals":' + encode(record.renewals) if record.renewals else b""
    return head + b"\n" + b",\n".join(map(encode, record.entries)) + b"\n]" + tail + b"}\n"


def read_record(data: bytes) -> Record:
    try:
        text = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
        document = msgspec.json.decode(text.decode(json.detect_encoding(text)))
        version = document.get("format", 1) if isinstance(document, dict) else None
        if isinstance(version, int) and version > saving.FORMAT:
            raise BadSetup(f"That record is in format {version}, which needs a newer Warpost.")
        if isinstance(version, int) and version < saving.FORMAT:
            document = saving.upgraded(document, version) | {"format": saving.FORMAT}
        record = msgspec.convert(document, Record)
    except (msgspec.MsgspecError, UnicodeError, OSError, EOFError, zlib.error) as error:
        raise BadSetup(f"That is not a Warpost record: {error}.") from None
    for entry in record.entries:
        for scene in (each for event in entry.events for each in (event.scene, *event.previews)):
            if fault := _absurdity(scene):
                raise BadSetup(f"That record is damaged: order {entry.number} shows {fault}.")
    return record


def _absurdity(scene: Scene) -> str:
    """What no game could have shown, and so no picture can."""
    width, depth = scene.table.width, scene.table.depth
    if not (SQUARE <= width <= WIDEST_TABLE and SQUARE <= depth <= DEEPEST_TABLE):
        return f'a table of {width:g}" by {depth:g}"'
    if scene.turns < 1:
        return f"a game of {scene.turns} turns"
    if any(x0 >= x1 or y0 >= y1 for x0, y0, x1, y1 in (each.area for each in scene.table.terrain)):
        return "a piece of terrain with no area"
    if any(not 0 < objective.within <= WIDEST_RING for objective in scene.objectives):
        return "an objective of an impossible size"
    largest = _largest(msgspec.to_builtins(scene))
    return f"the number {largest:,}" if largest > LARGEST_NUMBER else ""


def _largest(value: object) -> float:
    if isinstance(value, dict | list | tuple):
        return max(map(_largest, value.values() if isinstance(value, dict) else value), default=0)
    return abs(value) if isinstance(value, int | float) else 0


def verify(record: Record) -> Verdict:
    """Recompute every die from the secret, and see that the events show no others."""
    if record.secret is None:
        raise BadSetup("That game was not over, so its record holds no secret to check it by.")
    if commitment(record.secret) != record.commitment:
        return Verdict(0, "The secret is not the one that the game committed to.")
    secrets = [(0, record.secret)]
    for renewal in record.renewals:
        if renewal.secret is None or commitment(renewal.secret) != renewal.commitment:
            fault = f"The secret from order {renewal.first} is not the one that was committed to."
            return Verdict(0, fault)
        secrets.append((renewal.first, renewal.secret))
    checked = 0
    unshown: Counter[tuple[int, int]] = Counter()
    shown: set[tuple[str, str, tuple[int, ...]]] = set()
    for expected, entry in enumerate(record.entries):
        if entry.number != expected:
            return Verdict(checked, f"Order {expected} is missing.")
        where = f"order {entry.number} (“{entry.order}”)"
        secret = next(each for first, each in reversed(secrets) if first <= entry.number)
        dice = CommittedDice(secret, entry.number, entry.cause or "")
        for place, (sides, face) in enumerate(entry.dice, 1):
            if (true := dice.roll(sides)) != face:
                return Verdict(checked, f"Die {place} of {where} shows {face}, and was a {true}.")
            checked += 1
        unshown.update(entry.dice)
        for roll in (roll for event in entry.events for roll in event.scene.rolls):
            faces = Counter((roll.sides, die.face) for die in roll.dice)
            # A roll may be shown again later, and a mishap may have changed what its dice mean.
            this = (roll.side, roll.label, tuple(die.face for die in roll.dice))
            if roll.expected is None and this in shown:
                continue  # it must not use up new dice that look the same
            if faces <= unshown:
                unshown -= faces
            elif this not in shown:
                _, face = next(iter(faces - unshown))
                return Verdict(checked, f"“{roll.label}” in {where} shows a {face} never rolled.")
            shown.add(this)
    return Verdict(checked)
