"""The life of the bot's process: its log, claiming its shards, connecting, and a clean stop."""

import asyncio
import logging
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import aiohttp
import discord

from bot.access import permissions
from bot.app import GRACE, Warpost, create_bot
from bot.runtime import affinity, jobs
from bot.runtime.config import Config
from bot.runtime.locks import claimed
from engine.core.refusals import BadSetup
from engine.store.connecting import database_url, described, sqlite_file

INTERACTION_TOKEN = re.compile(r"(/(?:webhooks|interactions)/\d+/)[^/\s?'\"]+")
DICE_SECRET = re.compile(r"\b[0-9a-f]{64}\b")
# discord.py's names for the tasks in which it runs a command, and a click.
ANSWERING = ("CommandTree-invoker", "discord.py: on_interaction")
# Seconds for which the database's thread may keep the event loop waiting, each time that it wakes.
SWITCH_INTERVAL = 0.001
REJECTED = "Discord rejected DISCORD_TOKEN. Copy a new one from the bot's page."
CLOSES = {4004: REJECTED, 4011: "Discord wants a higher SHARD_COUNT for so many servers."}

log = logging.getLogger(__name__)


async def serve(config: Config) -> None:
    token, url = config.required_token(), database_url(config.database)
    start_logging(config.log_level, token)
    sys.setswitchinterval(SWITCH_INTERVAL)
    if sqlite_file(url):  # PostgreSQL's transactions take no threads
        affinity.keep_to_one_core()
    stop = asyncio.Event()
    with suppress(NotImplementedError):  # Windows, where Ctrl+C still unwinds the `with` below
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with claimed(url, config.shards) as keep_claim, create_bot(config) as bot:
        tasks = [asyncio.ensure_future(each) for each in (_run(bot), keep_claim(), stop.wait())]
        ended, others = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        while others:  # discord.py swallows a cancellation that comes while it reconnects
            for task in others:
                task.cancel()
            _, others = await asyncio.wait(others, timeout=0.25)
        await _finish_answering(bot)
        for task in ended:
            task.result()
    log.info("Stopped")


class RedactingFormatter(logging.Formatter):
    """Keeps tokens and dice secrets out of the log. Errors quote addresses, and whole rows."""

    def __init__(self, token: str = "") -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        line = INTERACTION_TOKEN.sub(r"\1…", DICE_SECRET.sub("…", super().format(record)))
        return line.replace(self._token, "…") if self._token else line


def start_logging(level: str, token: str = "") -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter(token))
    logging.basicConfig(level="WARNING", handlers=[handler])
    logging.getLogger("bot").setLevel(level)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # it has no voice


def wait_to_identify(limits: discord.SessionStartLimits, shards: int) -> float:
    """Seconds to wait before connecting. Discord resets the token of a bot that does it too often.

    The first half of a day's allowance is spent freely. The rest is spread over what is left of
    the day, so that a process that crashes and is restarted for ever never uses it up.
    """
    if limits.remaining - shards >= limits.total / 2:
        return 0
    starts_left = max(limits.remaining // shards - 1, 1)
    return limits.reset_after / 1000 / starts_left


async def name_at_discord(config: Config) -> str:
    """Tries the token, without connecting or touching the database."""
    async with create_bot(config) as bot:
        with _explaining_discord():
            return (await bot.http.static_login(config.token))["username"]


@contextmanager
def _explaining_discord() -> Iterator[None]:
    """Turns a failure to log in or to stay connected into one line for the host."""
    try:
        yield
    except discord.LoginFailure:
        raise BadSetup(REJECTED) from None
    except discord.ConnectionClosed as closed:
        raise BadSetup(CLOSES.get(closed.code, f"Discord hung up with {closed.code}.")) from None
    except (aiohttp.ClientError, TimeoutError, discord.HTTPException) as error:
        if isinstance(error, discord.HTTPException) and error.status < 500:
            raise BadSetup(
                f"Discord refused a request: {' '.join(str(error).split()):.200}"
            ) from None
        raise BadSetup(f"Discord cannot be reached: {str(error)[:200] or 'no answer'}") from None


async def _run(bot: Warpost) -> None:
    shards = bot.config.shards
    await bot.pools.start()  # they load while it logs in, and so are ready for the first order
    with _explaining_discord():
        await bot.login(bot.config.token)
        print(f"Invite Warpost: {permissions.invite_link(bot.application_id or 0)}", flush=True)
        if wait := wait_to_identify(await bot.fetch_session_start_limits(), len(shards.own)):
            log.warning("It has been started very often today, so it waits %.0f s", wait)
            await asyncio.sleep(wait)
        own, where = ", ".join(map(str, shards.own)), described(bot.database.url)
        log.info("Connecting as %s, shard %s of %d, on %s", bot.user, own, shards.total, where)
        jobs.collect_less_often()
        await bot.connect()


async def _finish_answering(bot: Warpost) -> None:
    """Take no more interactions, and give those that have been taken a few seconds to end."""
    if not bot.is_closed():
        await asyncio.gather(*(shard.disconnect() for shard in bot.shards.values()))
    if answering := [task for task in asyncio.all_tasks() if task.get_name() in ANSWERING]:
        await asyncio.wait(answering, timeout=GRACE - 1)
        bot.database.close_to_members()  # so that those who wait are told to ask again
        bot.pools.foreground.close_to_members()
        await bot.pools.background.close()
        _, late = await asyncio.wait(answering, timeout=1)
        for task in late:  # or they would go on with no database and no connection
            task.cancel()
        await asyncio.gather(*late, return_exceptions=True)
