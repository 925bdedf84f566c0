"""The real `warpost` command in a process of its own. It can reach only the stand-in."""

import asyncio
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

import psutil
from sqlalchemy import NullPool, text
from sqlalchemy.exc import DBAPIError

from bot.runtime.connections import open_engine
from engine.store.connecting import database_url
from tests.loopback.server import until

WARPOST = Path(sys.executable).with_name("warpost")
INHERITED = ("PATH", "PYTHONPATH", "LANG", "LC_ALL", "TMPDIR")


async def new_database(folder):
    """A new SQLite file or, under `tests/with-postgres`, an emptied database on its server."""
    if not (address := os.environ.get("WARPOST_TEST_DATABASE_URL")):
        return f"sqlite:///{folder / 'warpost.sqlite3'}"
    if worker := os.environ.get("PYTEST_XDIST_WORKER"):  # each has a database of its own
        with suppress(DBAPIError):  # it is there already
            await _execute(address, f"CREATE DATABASE {worker}")
        address = f"{address.rpartition('/')[0]}/{worker}"
    await _execute(address, "DROP SCHEMA public CASCADE", "CREATE SCHEMA public")
    return address


async def _execute(address, *statements):
    options = {"isolation_level": "AUTOCOMMIT", "poolclass": NullPool}
    async with open_engine(database_url(address), writes=True, **options).connect() as connection:
        for statement in statements:
            await connection.execute(text(statement))


class Host:
    def __init__(self, standin, folder, database=None, **settings):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.log_file = folder, folder / "warpost.log"
        self.database = database or f"sqlite:///{folder / 'warpost.sqlite3'}"
        self.process, self.program = None, [WARPOST]
        self._environment = {
            **{name: os.environ[name] for name in INHERITED if name in os.environ},
            "DATABASE_URL": self.database,
            "DISCORD_TOKEN": standin.token,
            "SWEEP_SECONDS": "1",
            **settings,
            # Last, so that no caller can send the bot anywhere else.
            "DISCORD_API_URL": standin.api_url,
            "DISCORD_GATEWAY_URL": standin.gateway.url,
        }

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.kill()

    @property
    def log(self):
        return self.log_file.read_text(encoding="utf-8", errors="replace")

    @property
    def running(self):
        return self.process is not None and self.process.returncode is None

    @property
    def processes(self):
        """The bot's own, and then its workers."""
        bot = psutil.Process(self.process.pid)
        return [bot, *bot.children()]

    async def start(self):
        with self.log_file.open("ab") as log:
            self.process = await self._spawn(["run"], log)

    async def serving(self, server):
        await until(lambda: not self.running or server.standin.gateway.serves(server.id))
        if not self.running:
            raise RuntimeError(f"The bot stopped by itself:\n{self.log[-3000:]}")

    async def kill(self):
        if self.running:
            self.process.kill()
            await self.process.wait()

    async def suspend(self, seconds):
        """Freeze it, as a laptop's sleep or a paused container does."""
        self.process.send_signal(signal.SIGSTOP)
        try:
            await asyncio.sleep(seconds)
        finally:
            self.process.send_signal(signal.SIGCONT)

    async def stop(self):
        """Send SIGTERM, and return the exit status."""
        self.process.terminate()
        return await asyncio.wait_for(self.process.wait(), 60)

    async def command(self, *arguments):
        """Run another command with the same settings. Returns its status and all it printed."""
        process = await self._spawn(arguments, asyncio.subprocess.PIPE)
        try:
            printed, _ = await asyncio.wait_for(process.communicate(), 120)
        finally:
            if process.returncode is None:
                process.kill()
        return process.returncode, printed.decode()

    async def _spawn(self, arguments, output):
        return await asyncio.create_subprocess_exec(
            *self.program,
            *map(str, arguments),
            cwd=self.folder,
            env=self._environment,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=output,
            stderr=asyncio.subprocess.STDOUT,
        )
