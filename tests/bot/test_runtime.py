"""The cache of drawings, and the second try of a write that loses a race."""

import pytest
from discord.app_commands import CommandInvokeError
from sqlalchemy.exc import DBAPIError, IntegrityError, OperationalError
from sqlalchemy.orm.exc import StaleDataError

from bot.runtime import jobs
from bot.runtime.database import DEADLOCK, TRIES, Database
from engine.store import bookkeeping
from tests.bot.harness import APART, said


class Deadlock(Exception):
    sqlstate = DEADLOCK


RACES = [IntegrityError("", {}, Exception()), StaleDataError(), DBAPIError("", {}, Deadlock())]


async def test_a_drawing_that_failed_is_tried_again(table, monkeypatch, logged_errors):
    await table.start(APART)
    table.expected_error = CommandInvokeError
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "picture", lambda *_: 1 / 0)
        assert "went wrong" in said(await table.mara.slash(table.here, "board", focus="1"))
    logged_errors.clear()

    answer = await table.mara.slash(table.here, "board", focus="1")

    assert table.download(answer.response).startswith(b"\x89PNG")


@pytest.fixture
async def database(database_address):
    database = Database(database_address, lambda: 0)
    await database.open()
    yield database
    await database.close()


def failing(error, times):
    """Work that notes each try in the database, and fails the first few."""
    tries = []

    def work(tx):
        tries.append(bookkeeping.recall(tx, "tried"))
        bookkeeping.remember(tx, "tried", str(len(tries)))
        if len(tries) <= times:
            raise error

    return work, tries


@pytest.mark.parametrize("error", RACES)
async def test_the_loser_of_a_race_starts_afresh(database, error):
    work, tries = failing(error, TRIES - 1)
    await database.write(work)
    assert tries == [None] * TRIES
    assert await database.read(bookkeeping.recall, "tried") == str(TRIES)


@pytest.mark.parametrize(
    ("error", "expected"), [(RACES[0], TRIES), (OperationalError("", {}, Exception()), 1)]
)
async def test_a_write_gives_up_with_the_error_itself(database, error, expected):
    work, tries = failing(error, TRIES)
    with pytest.raises(type(error)):
        await database.write(work)
    assert len(tries) == expected
