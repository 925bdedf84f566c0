"""The periodic sweep, and catching up after any time away from Discord."""

import logging

import discord
from discord.ext import tasks

from bot.cogs.base import Cog
from engine.store import alarms, ballots, downtime, outbox, timers

log = logging.getLogger(__name__)


class Sweep(Cog):
    async def cog_load(self) -> None:
        self._offline: set[int] = set()
        self._behind = True  # it has been away from Discord or from the database
        self.sweep.change_interval(seconds=self.bot.config.sweep_seconds)

    async def cog_unload(self) -> None:
        self.sweep.cancel()

    @tasks.loop(seconds=30)
    async def sweep(self) -> None:
        """Fires timers, retries posts and resumes the computer's turns."""
        try:
            if not self._offline:
                await self._sweep()
        except Exception:  # one that got out would end the loop for good
            log.exception("The sweep failed")
            self._behind = True

    @Cog.listener()
    async def on_ready(self) -> None:
        self._behind = True
        if not self.sweep.is_running():
            self.sweep.start()

    @Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        """Its posts need not wait for every other server, which takes minutes with many shards."""
        due = await self.read(outbox.lanes_due, self.bot.config.shards, guild.id)
        self.bot.deliveries.wake(due)

    @Cog.listener()
    async def on_shard_disconnect(self, shard: int) -> None:
        self._offline.add(shard)
        self._behind = True

    @Cog.listener("on_shard_ready")
    @Cog.listener("on_shard_resumed")
    async def on_shard_back(self, shard: int) -> None:
        self._offline.discard(shard)
        if self.sweep.is_running() and not self._offline:
            await self._catch_up()

    @Cog.listener("on_guild_join")
    @Cog.listener("on_guild_remove")
    async def on_servers_changed(self, guild: discord.Guild) -> None:
        if self.bot.is_ready():
            await self._note_servers()

    @Cog.listener("on_guild_channel_update")
    @Cog.listener("on_guild_role_update")
    @Cog.listener("on_thread_update")
    async def on_rights_changed(
        self, _: object, after: discord.abc.GuildChannel | discord.Role | discord.Thread
    ) -> None:
        if await self.read(outbox.is_held_up, after.guild.id):
            await self.write(outbox.hurry, after.guild.id)

    async def _sweep(self) -> None:
        shards = self.bot.config.shards
        if self._behind:
            await self._catch_up()
        await self.write(alarms.note_uptime, shards)
        for timer in await self.read(timers.due, shards):
            if timer.kind == "vote":
                self.bot.counts.wake([timer.game])
                continue
            try:
                await self.write(alarms.ring, timer)
            except Exception:
                log.exception("Game %d: its %s timer failed", timer.game, timer.kind)
        self.bot.counts.retry()
        self.bot.deliveries.wake(await self.read(outbox.lanes_due, shards))
        self.bot.computer.wake(await self.read(alarms.computer_games, shards))

    async def _catch_up(self) -> None:
        """Reactions made meanwhile are not sent again, so every open vote is counted afresh."""
        shards = self.bot.config.shards
        await self._note_servers()
        await self.write(downtime.give_back, shards)
        self.bot.counts.wake(each.game.id for each in await self.read(ballots.open_ballots, shards))
        self._behind = bool(self._offline)

    async def _note_servers(self) -> None:
        servers = {guild.id for guild in self.bot.guilds}
        await self.write(downtime.note_membership, self.bot.config.shards, servers)
