"""Notices when a game is cut off from its players, and when it no longer is."""

import logging
from collections.abc import Iterable
from functools import partial

import discord
from discord.ext import tasks
from discord.ext.commands import Cog

from bot.access.reach import PATIENCE, inspect_reach
from bot.runtime.config import Config
from bot.runtime.database import Database
from bot.runtime.workers import KeyedWorkers
from engine.service import threads
from engine.store import outbox

ROUND = 10  # sweeps between looks at a game that is cut off, each of which costs requests

log = logging.getLogger(__name__)


class ReachWatcher(Cog):
    def __init__(self, client: discord.Client, database: Database, config: Config) -> None:
        self._client, self._shards = client, config.shards
        self.read, self.write = database.read, database.write
        self.inspections = KeyedWorkers[int](
            "The look at game", partial(inspect_reach, client, database)
        )
        self.look_again.change_interval(seconds=config.sweep_seconds)

    async def cog_unload(self) -> None:
        self.look_again.cancel()

    @tasks.loop(seconds=30)
    async def look_again(self) -> None:
        """Inspect the games that are held up. Events get lost, and none tells of a new role."""
        every = self.look_again.current_loop % ROUND == 0
        try:
            standing = await self.read(threads.games_to_inspect, self._shards)
        except Exception as error:  # one that got out would end the loop for good
            log.warning("The games that are held up could not be read: %r", error)
        else:
            self.inspections.retry()
            await self._inspect(game for game, thread in standing if every or not thread)

    @Cog.listener()
    async def on_ready(self) -> None:
        if not self.look_again.is_running():
            self.look_again.start()

    @Cog.listener()
    async def on_shard_ready(self, shard: int) -> None:
        """Inspect the shard's games, since what changed while it was away is not told again."""
        for server in [guild.id for guild in self._client.guilds if guild.shard_id == shard]:
            await self._changed(server)

    @Cog.listener("on_guild_available")
    @Cog.listener("on_guild_join")
    async def on_server_back(self, guild: discord.Guild) -> None:
        if self._client.is_ready():
            await self._changed(guild.id)

    @Cog.listener()
    async def on_guild_role_update(self, before: discord.Role, after: discord.Role) -> None:
        if before.permissions != after.permissions:
            await self._changed(after.guild.id)

    @Cog.listener("on_guild_role_delete")
    @Cog.listener("on_member_update")
    async def on_roles_changed(self, changed: discord.Role | discord.Member, *_: object) -> None:
        """Without the privileged intent, the only member that Discord tells of is the bot."""
        await self._changed(changed.guild.id)

    @Cog.listener("on_guild_channel_update")
    @Cog.listener("on_guild_channel_delete")
    async def on_channel_changed(self, channel: discord.abc.GuildChannel, *_: object) -> None:
        await self._changed(channel.guild.id, channel.id)

    @Cog.listener("on_raw_thread_update")
    @Cog.listener("on_raw_thread_delete")
    async def on_thread_changed(
        self, event: discord.RawThreadUpdateEvent | discord.RawThreadDeleteEvent
    ) -> None:
        """Only the raw events come for an archived thread."""
        await self._changed(event.guild_id, event.thread_id)

    async def _changed(self, server: int, place: int | None = None) -> None:
        if await self.read(outbox.is_held_up, server):
            await self.write(outbox.hurry, server)
        await self._inspect(await self.read(threads.played_in, server, place))

    async def _inspect(self, games: Iterable[int]) -> None:
        """One at a time, or orders and posts would queue behind thousands after a restart."""
        for game in games:
            self.inspections.wake([game])
            await self.inspections.done(game, PATIENCE)
