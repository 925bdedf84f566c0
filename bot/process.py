"""The life of the bot's process: one to a shard, from the login to a clean stop."""

import asyncio
import logging
import signal
from contextlib import suppress

import aiohttp
import discord

from bot import permissions
from bot.app import Warpost, create_bot
from bot.config import Config
from bot.logs import start_logging
from engine.core.refusals import BadSetup

log = logging.getLogger(__name__)


async def serve(config: Config) -> None:
    if not config.token:
        raise BadSetup(
            "DISCORD_TOKEN is not set. Put the bot's token in the environment or in .env."
        )
    start_logging("INFO", config.token)
    stop = asyncio.Event()
    with suppress(NotImplementedError):  # Windows, where Ctrl+C still unwinds the `with` below
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with create_bot(config) as bot:
        running = asyncio.create_task(_run(bot))
        stopping = asyncio.create_task(stop.wait())
        await asyncio.wait([running, stopping], return_when=asyncio.FIRST_COMPLETED)
        if running.done():
            stopping.cancel()
            running.result()
    running.cancel()
    log.info("Stopped")


async def _run(bot: Warpost) -> None:
    try:
        await bot.login(bot.config.token)
        print(f"Invite Warpost: {permissions.invite_link(bot.application_id or 0)}", flush=True)
        await bot.connect()
    except discord.LoginFailure:
        raise BadSetup(
            "Discord rejected DISCORD_TOKEN. Copy a new one from the bot's page."
        ) from None
    except discord.ConnectionClosed as closed:
        advice = {4004: "it rejected DISCORD_TOKEN", 4011: "the bot needs a higher SHARD_COUNT"}
        raise BadSetup(
            f"Discord closed the connection: {advice.get(closed.code, closed)}."
        ) from None
    except (aiohttp.ClientError, discord.HTTPException) as error:
        raise BadSetup(f"Discord cannot be reached: {error}") from None
