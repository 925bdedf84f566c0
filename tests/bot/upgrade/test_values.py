"""All that a release stored is read with the value that it had there."""

import json
import lzma

import pytest

from tests.bot.upgrade import reading
from tests.bot.upgrade.reading import losses, spelled_out


@pytest.fixture
def tables(release):
    return release.rows()


@pytest.fixture
def values(release):
    return json.loads(lzma.decompress((release.folder / "values.json.xz").read_bytes()))


async def test_the_migrations_keep_every_row_and_all_that_is_in_it(
    table, release, tables, values, database_address
):
    await release.put_in_place(table, database_address)
    migrated = await reading.rows_of(table.bot)

    for timer in tables["timers"]:  # since revision 0002 a timer need not be a game's
        timer["subject"] = timer.pop("game")
    restored = set() if database_address.startswith("sqlite") else {"first_tried"}
    columns = {
        name: [
            {key: v for key, v in row.items() if not (isinstance(v, bytes) or key in restored)}
            for row in rows
        ]
        for name, rows in tables.items()
    }
    assert all(tables.values()), "a table is empty, so nothing shows that it would be kept"
    assert not list(losses(columns, migrated))
    kept = {where: reading.loaded(blob, kind) for where, blob, kind in reading.blobs(migrated)}
    stored = {where: values[where] for where, _, _ in reading.blobs(tables)}
    assert not list(losses(stored, spelled_out(kept)))


def test_a_value_that_is_loaded_and_saved_again_loses_nothing(tables, values):
    for where, blob, kind in reading.blobs(tables):
        again = reading.loaded(reading.saved_again(blob, kind), kind)
        assert not list(losses(values[where], spelled_out(again), where))


def test_records_armies_and_scenarios_are_read_as_they_were(release, values):
    files = [*release.folder.glob("*.toml"), *release.folder.glob("record-*")]
    assert len(files) >= 6
    for file in files:
        assert not list(losses(values[file.name], spelled_out(reading.read_file(file)), file.name))


@pytest.mark.parametrize(
    ("now", "lost"),
    [
        ({"lava": [{"0": 12, "1": "new"}], "turns": 7, "cover": True}, []),
        ({"magma": [{"0": 12}], "turns": 7}, [".lava is gone"]),
        ({"lava": [], "turns": 7}, [".lava had 1 items, and has 0"]),
        ({"lava": [{"0": 13}], "turns": 7}, [".lava[0].0 was 12, and is 13"]),
        ({"lava": [{"0": 12}], "turns": None}, [".turns was 7, and is None"]),
    ],
)
def test_a_value_may_gain_a_field_and_change_in_no_other_way(now, lost):
    assert list(losses({"lava": [{"0": 12}], "turns": 7}, now)) == lost
