import asyncio
import io
import sys
import time
from typing import NamedTuple

import pytest

from bot.cli import main
from bot.hosting.backups import restore
from bot.runtime.database import Database
from tests.bot.hosting.stock import STORED, Stock
from tests.loopback.server import Server
from tests.loopback.standin import StandIn

SETTINGS = ("SHARD_COUNT", "SHARD_IDS", "SWEEP_SECONDS", "LOG_LEVEL")


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def mistake(self):
        """The one line of a command that was refused."""
        assert (self.status, self.err.count("\n")) == (2, 1), self
        return self.err


@pytest.fixture
async def standin():
    async with StandIn() as discord:
        yield discord


@pytest.fixture
def server(standin):
    return Server(standin)


@pytest.fixture
def warpost(standin, database_address, tmp_path, monkeypatch, capsys):
    """Runs a command in this process, with the stand-in for its Discord."""
    monkeypatch.chdir(tmp_path)
    for name in SETTINGS:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("DATABASE_URL", database_address)
    monkeypatch.setenv("DISCORD_TOKEN", standin.token)
    monkeypatch.setenv("DISCORD_API_URL", standin.api_url)
    monkeypatch.setenv("DISCORD_GATEWAY_URL", standin.gateway.url)

    def run(arguments, typed):
        monkeypatch.setattr(sys, "argv", ["warpost", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        with pytest.raises(SystemExit) as ending:
            main()
        return Ran(ending.value.code or 0, *capsys.readouterr())

    return lambda *arguments, typed="": asyncio.to_thread(run, arguments, typed)


@pytest.fixture
async def database(database_address):
    opened = Database(database_address, time.time)
    yield opened
    await opened.close()


@pytest.fixture
async def stock(database, database_address):
    """The newest stored database, restored."""
    await restore(database_address, max(STORED.glob("*.db")), force=False)
    return Stock(database, first_id=1500000000000000000)


@pytest.fixture
def on_postgres(database_address):
    if database_address.startswith("sqlite"):
        pytest.skip("`make test-postgres` runs this")


@pytest.fixture
def sqlite_file(database_address, tmp_path):
    if not database_address.startswith("sqlite"):
        pytest.skip("this is about SQLite's file")
    return tmp_path / "warpost.sqlite3"
