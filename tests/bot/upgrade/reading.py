"""Reads all that a database holds as plain values, in which no Python name appears.

No other file of the upgrade tests imports from the source.
"""

import json
import re
import subprocess
import sys
import zlib

import msgspec
from sqlalchemy import MetaData, select

from bot.hosting.backups import restore
from engine.computer import choose
from engine.content.library import read_army, read_scenario
from engine.core.army import Army
from engine.core.scenario import Scenario
from engine.core.scene import Event
from engine.core.state import Instructions, Standing, State
from engine.formats import saving
from engine.formats.records import read_record
from engine.rulesets import STANDING_ORDERS
from engine.store.games import Terms
from engine.store.posts import Post

__all__ = ["restore"]

BLOBS = {
    "games.terms": Terms,
    "games.state": State,
    "seats.army": Army,
    "entries.events": tuple[Event, ...],
    "snapshots.state": State,
    "posts.body": Post,
    "members.standing": Standing,
    "shelves.army": Army,
    "shelves.scenario": Scenario,
}
FILE_READERS = {"army": read_army, "scenario": read_scenario, "record": read_record}


def rows(connection):
    """Every row of every table, by its key. The tables are as the database itself has them."""
    schema = MetaData()
    schema.reflect(connection)
    return {
        name: [dict(row) for row in _in_order(connection, table)]
        for name, table in schema.tables.items()
        if name != "alembic_version"
    }


async def rows_of(bot):
    return await bot.database.read(lambda tx: rows(tx.session.connection()))


def blobs(tables):
    """Each saved value with where it is kept, and the type that it loads as."""
    for name, table in tables.items():
        for place, row in enumerate(table):
            for column, blob in row.items():
                if isinstance(blob, bytes):
                    yield (
                        f"{name}[{place}].{column}",
                        blob,
                        BLOBS[f"{name}.{row.get('shelf', column)}"],
                    )


def loaded(blob, kind):
    value = saving.load(blob, kind)
    return _with_defaults(value) if kind is Standing else value


def read_file(path):
    return FILE_READERS[re.match("[a-z]+", path.name)[0]](path.read_bytes())


def saved_again(blob, kind):
    return saving.dump(saving.load(blob, kind))


def unpacked(blob):
    """The value in a blob as it is written, without the number of its format."""
    return json.loads(zlib.decompress(blob))[1]


def spelled_out(value):
    """A value under its stored names, with the defaults that saving leaves out.

    What is stored by position is keyed by its position, so that it too may gain a field.
    """
    if isinstance(value, Scenario):  # one that names no side used to be read as naming west
        value = msgspec.structs.replace(value, side=value.opening_side)
    if isinstance(value, Instructions):
        value = msgspec.structs.replace(value, standing=_with_defaults(value.standing))
    if isinstance(value, msgspec.Struct):
        config, fields = value.__struct_config__, msgspec.structs.astuple(value)
        keys = range(len(fields)) if config.array_like else value.__struct_encode_fields__
        tag = {config.tag_field: config.tag} if config.tag else {}
        return tag | spelled_out(dict(zip(keys, fields, strict=True)))
    if hasattr(value, "_fields"):
        return spelled_out(dict(enumerate(value)))
    if isinstance(value, dict):
        return {str(key): spelled_out(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [spelled_out(each) for each in value]
    return value


def losses(old, new, where=""):
    """Every value of `old` that `new` has dropped or changed. It may have gained keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key in new:
                yield from losses(value, new[key], f"{where}.{key}")
            else:
                yield f"{where}.{key} is gone"
    elif isinstance(old, list) and isinstance(new, list):
        if len(new) != len(old):
            yield f"{where} had {len(old)} items, and has {len(new)}"
        for place, pair in enumerate(zip(old, new, strict=False)):
            yield from losses(*pair, f"{where}[{place}]")
    elif old != new:
        yield f"{where} was {old!r:.80}, and is {new!r:.80}"


def likely_order(state):
    """What the computer would say for whoever the game waits for."""
    return str(choose(state, "recruit"))


def differ(state, other):
    """A state that is saved again may have new bytes and the same value."""
    if state == other or not (state and other):
        return state != other
    return saving.load(state, State) != saving.load(other, State)


def private_orders(blob):
    return spelled_out(saving.load(blob, State).private)


def army_name(blob):
    return saving.load(blob, Army).name


def warpost(*arguments):
    command = [sys.executable, "-c", "from bot.cli import main; main()", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def _with_defaults(standing):
    values = {key: each.value(standing) for key, each in STANDING_ORDERS.items()}
    return {"defence_of": {}} | standing | values


def _in_order(connection, table):
    return connection.execute(select(table).order_by(*table.primary_key)).mappings()
