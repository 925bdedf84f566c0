"""The bot: its parts, and how it starts and stops."""

import asyncio
import hashlib
import json
import logging
import secrets
from collections.abc import Callable
from functools import partial
from typing import Any

import discord
import yarl
from discord import app_commands
from discord.ext import commands
from discord.gateway import DiscordWebSocket
from sqlalchemy.exc import SQLAlchemyError

from bot.answering import Interaction, explain
from bot.cogs import COGS
from bot.cogs.votes import count_votes
from bot.computer import take_a_step
from bot.config import Config
from bot.delivery.dispatcher import empty_lane
from bot.delivery.reach import inspect
from bot.runtime.database import Clock, Database
from bot.runtime.heartbeat import Attendance, system_time
from bot.runtime.render_pool import RenderPool
from bot.runtime.workers import KeyedWorkers
from bot.throttle import Throttle
from engine.service import starting
from engine.store import bookkeeping
from engine.store.transaction import Denied, Transaction

__all__ = ["create_bot"]

ENTRY_POINT = 4  # the type of the command that launches an Activity
GRACE = 4  # seconds for the answers, and then the posts, that are under way when it is stopped

log = logging.getLogger(__name__)


def create_bot(
    config: Config | None = None,
    *,
    clock: Clock = system_time,
    new_secret: Callable[[], str] = secrets.token_hex,
) -> "Warpost":
    """The bot, set up from the environment and not yet connected."""
    config = config or Config.from_environment()
    if config.api_url:
        discord.http.Route.BASE = config.api_url
    if config.gateway_url:
        DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(config.gateway_url)
    return Warpost(config, clock, new_secret)


class Warpost(commands.AutoShardedBot):
    def __init__(self, config: Config, clock: Clock, new_secret: Callable[[], str]) -> None:
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            tree_cls=_Commands,
            intents=discord.Intents(guilds=True, guild_reactions=True, guild_messages=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            shard_count=config.shards.total,
            shard_ids=list(config.shards.own),
            max_messages=None,
        )
        self.config = config
        self.attendance = Attendance(config.sweep_seconds)
        self.database = Database(
            config.database, clock, self._committed, new_secret, self.attendance.service
        )
        self.render_pool = RenderPool()
        self.throttle = Throttle()
        self.deliveries: KeyedWorkers[str] = KeyedWorkers("Delivery to", partial(empty_lane, self))
        self.inspections: KeyedWorkers[int] = KeyedWorkers(
            "The look at game", partial(inspect, self)
        )
        self.counts: KeyedWorkers[int] = KeyedWorkers(
            "The count in game", partial(count_votes, self)
        )
        self.computer: KeyedWorkers[int] = KeyedWorkers(
            "The computer in game", partial(take_a_step, self.database)
        )

    async def setup_hook(self) -> None:
        await self.database.open()
        await self._renew_secrets()
        for cog in COGS:
            await self.add_cog(cog(self))
        await self._sync_commands()

    async def close(self) -> None:
        if not self.is_closed():
            for name in list(self.cogs):
                await self.remove_cog(name)
            errands = (self.computer, self.counts, self.inspections, self.deliveries)
            await asyncio.gather(*(each.stop(GRACE) for each in errands))
        await super().close()
        await self.database.close()

    async def on_message(self, message: discord.Message) -> None:
        """There are no text commands. Message events are wanted only for deleted ballots."""

    def _committed(self, tx: Transaction) -> None:
        self.deliveries.wake(tx.lanes)
        self.counts.wake(tx.votes_to_count)
        self.computer.wake(tx.computer_games)

    async def _renew_secrets(self) -> None:
        """Before anything can roll a die. A damaged game must not keep the bot from starting."""
        for game in await self.database.read(starting.restored_games, self.config.shards):
            try:
                await self.database.write(starting.renew_secret, game)
            except SQLAlchemyError:
                raise
            except Exception:
                log.exception("Game %d: its dice secret was not renewed", game)

    async def _sync_commands(self) -> None:
        """Only when they have changed, here or at Discord, since syncing is rationed.

        Discord refuses a sync that leaves out an Activity's entry point, as the tree's own would.
        """
        application = self.application_id or 0
        ours: list[Any] = [command.to_dict(self.tree) for command in self.tree.get_commands()]
        digest = hashlib.sha256(json.dumps(ours, sort_keys=True).encode()).hexdigest()
        key = f"commands:{application}"
        theirs: list[Any] = await self.http.get_global_commands(application)
        kept = [command for command in theirs if command["type"] == ENTRY_POINT]
        same = {each["name"] for each in theirs} == {each["name"] for each in (*ours, *kept)}
        if same and await self.database.read(bookkeeping.recall, key) == digest:
            return
        await self.http.bulk_upsert_global_commands(application, [*ours, *kept])
        await self.database.write(bookkeeping.remember, key, digest)
        log.info("Synced %d commands", len(ours))


class _Commands(app_commands.CommandTree[Warpost]):
    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError) -> None:
        if isinstance(error, app_commands.CommandInvokeError):
            await explain(interaction, error.original)
        elif isinstance(error, app_commands.TransformerError):
            await explain(interaction, Denied(f"“{error.value}” cannot be used there."))
        else:
            await explain(interaction, error)
