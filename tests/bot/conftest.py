import asyncio
import logging
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import simcord
from simcord.http import router

from bot.app import create_bot
from bot.demo.club import HandClock
from bot.hosting.process import ANSWERING
from bot.runtime.config import Config
from bot.runtime.database import Database
from engine.store.connecting import database_url, sqlite_file
from tests.bot.harness import Table
from tests.bot.strict import Strict, intent_needed
from tests.loopback.host import new_database


@pytest.fixture
async def database_address(tmp_path):
    return await new_database(tmp_path)


@pytest.fixture(scope="session")
def migrated_file(tmp_path_factory):
    """An empty SQLite database, since to migrate one takes a sixth of a usual test."""
    file = tmp_path_factory.mktemp("migrated") / "warpost.sqlite3"

    async def create():
        database = Database(f"sqlite:///{file}", time.time)
        await database.open()
        await database.close()

    with ThreadPoolExecutor() as thread:  # a test's event loop may be this thread's
        thread.submit(asyncio.run, create()).result()
    return file


@pytest.fixture
def logged_errors():
    """An error in the log fails the test, unless the test takes it out of this list."""
    errors = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = lambda record: errors.append(handler.format(record))
    logging.getLogger().addHandler(handler)
    yield errors
    logging.getLogger().removeHandler(handler)
    assert not errors, errors[0]


@pytest.fixture
async def table(database_address, migrated_file, logged_errors, monkeypatch):
    if (file := sqlite_file(database_url(database_address))) and not file.exists():
        shutil.copy(migrated_file, file)
    clock = HandClock(1_800_000_000)
    strict = Strict(router.dispatch, clock)
    monkeypatch.setattr(router, "dispatch", strict)

    def new_bot():
        return create_bot(Config(database_address), clock=clock, new_secret=lambda: "5ec2e7" * 10)

    env = simcord.Env(new_bot(), settle_timeout=120)
    monkeypatch.setattr(
        "simcord.intents.required_intent",
        lambda event, payload: intent_needed(event, payload, env.backend.bot_user.id),
    )
    await env.start()
    try:
        table = Table(env, clock, strict, new_bot, monkeypatch)
        await env.settle()
        _watch_for_work_before_an_answer(env, table.slow, monkeypatch)
        yield table
    finally:
        await env.shutdown()
        await env.bot.database.close()
    assert not [error for error in env.errors if not isinstance(error, table.expected_error)]
    assert not strict.breaches
    assert not [each for each in table.slow if each.message_id]  # all but modals and autocomplete


def _watch_for_work_before_an_answer(env, slow, monkeypatch):
    """simcord's three seconds stand still while the bot works, so see that it defers first."""

    beginning = Database._beginning  # of every read and write

    def watched(database, memo):
        if asyncio.current_task().get_name() in ANSWERING:  # not a listener of other events
            slow.extend(each for each in env.backend.interactions.values() if not each.responded)
        return beginning(database, memo)

    monkeypatch.setattr(Database, "_beginning", watched)
