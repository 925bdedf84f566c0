"""Values and records of an older format go through the steps that came after it."""

import zlib

import pytest
from msgspec.structs import replace

from engine.formats import saving
from engine.formats.records import Entry, Record, read_record, write_record
from tests.engine.playing import new_game

FIRST = saving.FORMAT


def renaming(old, new):
    return lambda fields: {new if key == old else key: value for key, value in fields.items()}


@pytest.fixture
def game():
    game = new_game("cross-the-bridge")
    assert game.state.table.lava
    return game


@pytest.fixture
def two_formats_on(monkeypatch):
    """As if the key `lava` had been `fire` in the first format, and `magma` in the second."""
    steps = {FIRST + 2: renaming("magma", "lava"), FIRST + 1: renaming("fire", "magma")}
    monkeypatch.setattr(saving, "UPGRADES", steps)
    monkeypatch.setattr(saving, "FORMAT", FIRST + 2)


def saved_as(version, key, value):
    _, text = zlib.decompress(saving.dump(value)).split(b",", 1)
    return zlib.compress(b"[%d," % version + text.replace(b'"lava":', b'"%b":' % key))


@pytest.mark.parametrize(("version", "key"), [(FIRST, b"fire"), (FIRST + 1, b"magma")])
def test_a_state_and_its_events_are_brought_up_to_date(game, two_formats_on, version, key):
    assert saving.load_state(saved_as(version, key, game.state)) == game.state
    assert list(saving.load_events(saved_as(version, key, game.events))) == game.events


@pytest.mark.parametrize(("version", "key"), [(FIRST + 1, b"fire"), (FIRST + 2, b"magma")])
def test_no_step_is_applied_to_a_value_saved_after_it(game, two_formats_on, version, key):
    assert saving.load_state(saved_as(version, key, game.state)).table.lava == ()


def test_a_record_is_brought_up_to_date(game, two_formats_on):
    names = dict.fromkeys(("scenario", "west", "east", "commitment"), "")
    entries = (Entry(number=0, speaker="west", order="", events=tuple(game.events)),)
    old = Record(format=FIRST, game=1, house={}, winner=None, secret=None, entries=entries, **names)
    record = read_record(write_record(old).replace(b'"lava":', b'"fire":'))
    assert (record.format, record.entries) == (FIRST + 2, entries)


def test_a_value_of_a_later_format_is_refused(game):
    with pytest.raises(saving.NewerFormat, match="needs a newer Warpost"):
        saving.load_state(saved_as(FIRST + 1, b"lava", game.state))


def test_a_changed_state_is_not_saved_as_the_one_that_it_was_made_from(game):
    loaded = saving.load_state(saving.dump_state(game.state))
    later = replace(loaded, turn=3)
    assert saving.load_state(saving.dump_state(later)) == later != loaded
