"""The sweep, which fires timers and retries posts, and the heartbeat that lets clocks run."""

import asyncio
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import discord
from discord.ext import tasks
from discord.ext.commands import Cog

from bot.access.reach import call_roll, inspect_reach
from bot.runtime.database import Database
from bot.runtime.workers import KeyedWorkers
from engine.service import scheduler, votes
from engine.store import bookkeeping, outbox, timers
from engine.store.downtime import Uptime
from engine.store.transaction import Shards

LONGEST_BEAT = 30  # seconds


def system_time() -> float:
    """The wall clock's time. The monotonic clock stands still while a laptop sleeps."""
    return discord.utils.utcnow().timestamp()


class Heartbeat:
    """A heartbeat, written to the database, vouches for the servers that Discord is delivering.

    So no cause of an outage has to be recognised. A process that is new or was suspended, or whose
    database fails or hangs, has no recent beat, and vouches for nothing until its next one.
    """

    def __init__(self, sweep_seconds: int) -> None:
        self.beats_a_sweep = -(-sweep_seconds // LONGEST_BEAT)
        self.beat_seconds = sweep_seconds / self.beats_a_sweep
        self._last_beat = 0.0
        self._unbroken: frozenset[int] = frozenset()
        self._cut_off: frozenset[int] = frozenset()
        self._lost_in_this_beat: set[int] = set()

    def uptime(self) -> Uptime:
        missed_a_beat = system_time() - self._last_beat > 2 * self.beat_seconds + 1
        return Uptime(frozenset() if missed_a_beat else self._unbroken, self._cut_off)

    def lose(self, servers: Iterable[int]) -> None:
        """Stop vouching for servers that Discord has stopped delivering."""
        lost = frozenset(servers)
        self._unbroken -= lost
        self._cut_off |= lost
        self._lost_in_this_beat |= lost

    @contextmanager
    def beat(self, served: frozenset[int]) -> Iterator[None]:
        """Vouch for these servers if the enclosed transaction succeeds. One beat at a time."""
        began, self._lost_in_this_beat = system_time(), set()
        try:
            yield
        except BaseException:
            self._unbroken = frozenset()
            raise
        self._last_beat, self._unbroken = began, served - self._lost_in_this_beat
        self._cut_off -= self._unbroken


log = logging.getLogger(__name__)


class Sweep(Cog):
    def __init__(
        self,
        client: discord.Client,
        database: Database,
        shards: Shards,
        heartbeat: Heartbeat,
        *,
        deliveries: KeyedWorkers[str],
        counts: KeyedWorkers[int],
        computer: KeyedWorkers[int],
    ) -> None:
        self._client, self._database, self._shards = client, database, shards
        self.read, self.write = database.read, database.write
        self._heartbeat = heartbeat
        self._deliveries, self._counts, self._computer = deliveries, counts, computer
        self._due: dict[int, list[timers.Timer]] = {}
        # Apart, so that one server's slow defaults delay neither another's nor the heartbeat.
        self._firing = KeyedWorkers("The timers of server", self._fire_timers)
        self._offline: set[int] = set()
        self._beating = asyncio.Lock()
        self._members: set[int] | None = None  # the servers that the database knows it to be in
        self.sweep.change_interval(seconds=self._heartbeat.beat_seconds)

    async def cog_unload(self) -> None:
        self.sweep.cancel()
        await self._firing.stop(grace=0)

    @tasks.loop(seconds=30)
    async def sweep(self) -> None:
        """Fires timers, retries posts and resumes the computer's turns."""
        try:
            await self._beat()
            if self.sweep.current_loop % self._heartbeat.beats_a_sweep == 0:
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
        """Send a server's posts at once. To wait for all servers takes minutes with many shards."""
        due = await self.read(outbox.lanes_due, self._shards, guild.id)
        self._deliveries.wake(due)
        if guild.shard_id not in self._offline:
            await self._catch_up()

    @Cog.listener()
    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        self._heartbeat.lose([guild.id])

    @Cog.listener()
    async def on_shard_disconnect(self, shard: int) -> None:
        self._offline.add(shard)
        self._heartbeat.lose(guild.id for guild in self._client.guilds if guild.shard_id == shard)

    @Cog.listener("on_shard_ready")
    @Cog.listener("on_shard_resumed")
    async def on_shard_back(self, shard: int) -> None:
        self._offline.discard(shard)
        await self._catch_up()

    @Cog.listener("on_guild_join")
    @Cog.listener("on_guild_remove")
    async def on_servers_changed(self, guild: discord.Guild) -> None:
        self._heartbeat.lose([guild.id])
        await self._catch_up()

    async def _sweep(self) -> None:
        shards = self._shards
        if not self._offline:
            await self.write(bookkeeping.note_uptime, shards)
        self._due = await self.read(timers.due, shards)
        self._firing.wake(self._due)
        self._counts.retry()
        self._deliveries.wake(await self.read(outbox.lanes_due, shards))
        self._computer.wake(await self.read(scheduler.computer_games, shards))

    async def _fire_timers(self, server: int) -> None:
        for timer in self._due.pop(server, ()):
            try:
                if timer.kind == "clock":
                    await inspect_reach(
                        self._client, self._database, timer.subject, before_a_timer=True
                    )
                elif timer.kind == "roll call":
                    await call_roll(self._client, self._database, timer.subject)
                await self.write(scheduler.fire_timer, timer)
            except Exception:
                log.exception("The %s timer of %d failed", timer.kind, timer.subject)

    async def _catch_up(self) -> None:
        """Beat now, so that clocks need not wait for the next sweep to start again."""
        if self.sweep.is_running():
            await self._beat()

    async def _beat(self) -> None:
        """Vouch for the servers that are being served, and recount the votes of any that was not.

        Reactions that were made meanwhile are not sent again.
        """
        heartbeat, shards = self._heartbeat, self._shards
        async with self._beating:
            guilds = {guild.id: guild for guild in self._client.guilds}
            served = frozenset(number for number in guilds if self._is_served(guilds[number]))
            # A shard that is connecting afresh has not yet been told all its servers.
            moved = not self._offline and self._members != guilds.keys()
            heartbeat.lose(guilds.keys() - served)
            back = served - heartbeat.uptime().unbroken
            with heartbeat.beat(served):
                await self.write(bookkeeping.note_service, served)
                if moved:
                    await self.write(bookkeeping.note_membership, shards, guilds.keys())
                    self._members = set(guilds)
                ballots = await self.read(votes.open_ballots, shards) if back else []
            self._counts.wake(each.game.id for each in ballots if each.game.server in back)

    def _is_served(self, guild: discord.Guild) -> bool:
        return not guild.unavailable and guild.shard_id not in self._offline
