"""Builds the bot's parts, hands each the services that it uses, and starts and stops them."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from functools import partial
from typing import cast

import discord
import yarl
from discord import app_commands
from discord.ext import commands
from discord.gateway import DiscordWebSocket
from sqlalchemy.exc import SQLAlchemyError

from bot.cogs.base import CommandTree
from bot.cogs.following import Following
from bot.cogs.games import Games
from bot.cogs.leagues import Leagues
from bot.cogs.library import Library
from bot.cogs.lookups import Lookups
from bot.cogs.orders import Orders
from bot.cogs.pace import Pace
from bot.cogs.reach import ReachWatcher
from bot.cogs.refereeing import Refereeing
from bot.cogs.rulings import Rulings
from bot.cogs.server import Server
from bot.cogs.sweep import Heartbeat, Sweep, system_time
from bot.cogs.taps import Taps
from bot.cogs.votes import Votes
from bot.delivery.dispatcher import Dispatcher
from bot.interactions.services import Services
from bot.runtime.config import Config
from bot.runtime.database import Clock, Database
from bot.runtime.pools import Pools
from bot.runtime.workers import KeyedWorkers, give_computer_order
from engine.service import starting
from engine.store.transaction import Transaction

__all__ = ["create_bot"]

COMMAND_COGS = (
    *(Games, Orders, Lookups, Pace, Rulings, Refereeing),
    *(Following, Leagues, Library, Server, Taps),
)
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
            tree_cls=CommandTree,
            intents=discord.Intents(guilds=True, guild_reactions=True, guild_messages=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            shard_count=config.shards.total,
            shard_ids=list(config.shards.own),
            max_messages=None,
        )
        self.config = config
        self.pools = pools = Pools()
        heartbeat = Heartbeat(config.sweep_seconds)
        self.database = database = Database(
            config.database, clock, self._committing, new_secret, heartbeat.uptime, pools.foreground
        )
        self.votes = Votes(self, database, config.shards)
        reach = ReachWatcher(self, database, config)
        counts = self.votes.counts
        self._dispatcher = Dispatcher(
            self, database, pools, reach.inspections, counts, config.sweep_seconds
        )
        self.deliveries = self._dispatcher.lanes
        self.computer = KeyedWorkers[int](
            "The computer in game", partial(give_computer_order, database, pools.background)
        )
        sweep = Sweep(
            self,
            database,
            config.shards,
            heartbeat,
            deliveries=self.deliveries,
            counts=counts,
            computer=self.computer,
        )
        services = Services(database, pools, self.deliveries, counts)
        self.parts = (*(cog(self.tree, services) for cog in COMMAND_COGS), self.votes, reach, sweep)
        self._workers = (self.computer, counts, reach.inspections, self.deliveries)

    async def setup_hook(self) -> None:
        await self.database.open()
        await self._renew_secrets()
        for cog in self.parts:
            await self.add_cog(cog)
        await cast(CommandTree, self.tree).sync_if_changed(self.database)

    async def connect(self, *, reconnect: bool = True) -> None:
        await self.pools.start()
        await super().connect(reconnect=reconnect)

    async def close(self) -> None:
        if not self.is_closed():
            for name in list(self.cogs):
                await self.remove_cog(name)
            await asyncio.gather(*(each.stop(GRACE) for each in self._workers))
        await self.pools.close()
        await super().close()
        await self.database.close()

    async def on_message(self, message: discord.Message) -> None:
        """There are no text commands. Message events are wanted only for deleted ballots."""

    def _committing(self, tx: Transaction) -> Callable[[], None]:
        send = self._dispatcher.take_early(tx)

        def committed() -> None:
            send()
            self.votes.counts.wake(tx.votes_to_count)
            self.computer.wake(tx.computer_games)

        return committed

    async def _renew_secrets(self) -> None:
        """Give each restored game a new dice secret. A damaged one must not stop the start."""
        for game in await self.database.read(starting.restored_games, self.config.shards):
            try:
                await self.database.write(starting.renew_secret, game)
            except SQLAlchemyError:
                raise
            except Exception:
                log.exception("Game %d: its dice secret was not renewed", game)
