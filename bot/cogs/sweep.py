"""The periodic sweep, and the heartbeat that lets clocks run."""

import asyncio
import logging

import discord
from discord.ext import tasks

from bot.cogs.base import Cog
from bot.delivery.reach import inspect
from engine.service import scheduler, votes
from engine.store import bookkeeping, outbox, timers

log = logging.getLogger(__name__)


class Sweep(Cog):
    async def cog_load(self) -> None:
        self._offline: set[int] = set()
        self._beating = asyncio.Lock()
        self._members: set[int] | None = None  # the servers that the database knows it to be in
        self.sweep.change_interval(seconds=self.bot.attendance.beat_seconds)

    async def cog_unload(self) -> None:
        self.sweep.cancel()

    @tasks.loop(seconds=30)
    async def sweep(self) -> None:
        """Fires timers, retries posts and resumes the computer's turns."""
        try:
            await self._beat()
            if self.sweep.current_loop % self.bot.attendance.beats_a_sweep == 0:
                await self._sweep()
        except Exception:  # one that got out would end the loop for good
            log.exception("The sweep failed")

    @Cog.listener()
    async def on_ready(self) -> None:
        if self.sweep.is_running():
            await self._beat()
        else:
            self.sweep.start()

    @Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        """Its posts need not wait for every other server, which takes minutes with many shards."""
        due = await self.read(outbox.lanes_due, self.bot.config.shards, guild.id)
        self.bot.deliveries.wake(due)
        if guild.shard_id not in self._offline:
            await self._catch_up()

    @Cog.listener()
    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        self.bot.attendance.lose([guild.id])

    @Cog.listener()
    async def on_shard_disconnect(self, shard: int) -> None:
        self._offline.add(shard)
        self.bot.attendance.lose(guild.id for guild in self.bot.guilds if guild.shard_id == shard)

    @Cog.listener("on_shard_ready")
    @Cog.listener("on_shard_resumed")
    async def on_shard_back(self, shard: int) -> None:
        self._offline.discard(shard)
        await self._catch_up()

    @Cog.listener("on_guild_join")
    @Cog.listener("on_guild_remove")
    async def on_servers_changed(self, guild: discord.Guild) -> None:
        self.bot.attendance.lose([guild.id])
        await self._catch_up()

    async def _sweep(self) -> None:
        shards = self.bot.config.shards
        if not self._offline:
            await self.write(bookkeeping.note_uptime, shards)
        for timer in await self.read(timers.due, shards):
            try:
                if timer.kind == "clock":
                    await inspect(self.bot, timer.subject, before_an_alarm=True)
                await self.write(scheduler.fire_timer, timer)
            except Exception:
                log.exception("The %s timer of %d failed", timer.kind, timer.subject)
        self.bot.counts.retry()
        self.bot.deliveries.wake(await self.read(outbox.lanes_due, shards))
        self.bot.computer.wake(await self.read(scheduler.computer_games, shards))

    async def _catch_up(self) -> None:
        """Clocks need not wait for the next sweep to start again."""
        if self.sweep.is_running():
            await self._beat()

    async def _beat(self) -> None:
        """Vouch for the servers that are being served, and recount the votes of any that was not.

        Reactions that were made meanwhile are not sent again.
        """
        attendance, shards = self.bot.attendance, self.bot.config.shards
        async with self._beating:
            guilds = {guild.id: guild for guild in self.bot.guilds}
            served = frozenset(number for number in guilds if self._is_served(guilds[number]))
            # A shard that is connecting afresh has not yet been told all its servers.
            moved = not self._offline and self._members != guilds.keys()
            attendance.lose(guilds.keys() - served)
            back = served - attendance.service().unbroken
            with attendance.beat(served):
                await self.write(bookkeeping.note_service, served)
                if moved:
                    await self.write(bookkeeping.note_membership, shards, guilds.keys())
                    self._members = set(guilds)
                ballots = await self.read(votes.open_ballots, shards) if back else []
            self.bot.counts.wake(each.game.id for each in ballots if each.game.server in back)

    def _is_served(self, guild: discord.Guild) -> bool:
        return not guild.unavailable and guild.shard_id not in self._offline
