"""Empties one lane of the outbox, and decides what becomes of a post that fails."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass, replace

import aiohttp
import discord
from sqlalchemy.exc import SQLAlchemyError

from bot.delivery import channels, leagues
from bot.delivery.create_thread import rename_thread
from bot.delivery.sending import Delivery, Obstacle
from bot.delivery.threads import send_report, update_ballot
from bot.messages.text import AUTOMOD
from bot.runtime.database import Database
from bot.runtime.pools import Pools
from bot.runtime.workers import KeyedWorkers
from engine.service import threads
from engine.store import games, outbox, posts
from engine.store.outbox import OutboxItem
from engine.store.transaction import Transaction

SILENCE = "Discord is not taking the game's posts just now. Warpost keeps trying."
PATIENCE = 30  # seconds for which a game's post may be on its way before the clocks stand
OPENING = 10  # seconds for which a follower's post waits for the thread that it is to link to
OUTAGE = 4  # so many failures in a row stop a game's clocks
GIVE_UP = 36  # about a day of tries, for any post but a game's own

log = logging.getLogger(__name__)


@dataclass
class Dispatcher:
    client: discord.Client
    database: Database
    pools: Pools
    inspections: KeyedWorkers[int]
    counts: KeyedWorkers[int]
    sweep_seconds: int

    def __post_init__(self) -> None:
        self.lanes = KeyedWorkers("Delivery to", self._empty_lane)
        self._taken: dict[str, OutboxItem] = {}

    def take_early(self, tx: Transaction) -> Callable[[], None]:
        """Take the first post of each idle lane in the transaction that queued it, to save one.

        Returns what sets the lanes going once that has committed.
        """
        idle = filter(self.lanes.is_idle, sorted(tx.lanes))
        taken = {lane: item for lane in idle if (item := outbox.take_next(tx, lane))}

        def send() -> None:
            self._taken |= {lane: taken[lane] for lane in taken if self.lanes.is_idle(lane)}
            self.lanes.wake(tx.lanes)

        return send

    async def _empty_lane(self, lane: str) -> None:
        item = self._taken.pop(lane, None) or await self.database.write(outbox.take_next, lane)
        while item:
            guild = self.client.get_guild(item.server)
            if guild is None or guild.unavailable:
                return
            try:
                message = await self._deliver(guild, item)
            except Exception as error:
                item = await self._failed(lane, item, error)
            else:
                sent = item
                item = await self.database.write(threads.delivered, lane, sent, message)
                if isinstance(sent.post, posts.Report) and sent.game.stuck:
                    self.inspections.wake([sent.game.id])  # a post may pass where players cannot
                if isinstance(sent.post, posts.Report) and sent.post.ballot:
                    self.counts.wake([sent.game.id])  # votes may come before it is marked as sent

    async def _deliver(self, guild: discord.Guild, item: OutboxItem) -> int | None:
        delivery = Delivery(self.client, self.database, self.pools, guild, item)
        match post := item.post:
            case posts.Report():
                overdue = asyncio.create_task(self._stop_clocks_if_slow(item))
                try:
                    return await send_report(delivery, post)
                finally:
                    overdue.cancel()
            case posts.Challenge():
                return await channels.send_challenge(delivery)
            case posts.Bulletin():
                return await channels.send_bulletin(await self._with_thread(delivery), post)
            case posts.BallotUpdate():
                await update_ballot(delivery, post)
            case posts.Announcement():
                await channels.announce(delivery, post)
            case posts.LeagueNotice():
                await leagues.send_notice(delivery, post)
            case posts.LeagueNews():
                await leagues.send_news(delivery, post)
            case posts.Publication():
                await channels.publish(delivery, post)
            case posts.Whisper():
                await channels.whisper(delivery, post)
            case posts.Alert():
                await channels.alert(delivery)
            case posts.Renaming():
                await rename_thread(delivery, item.game)
        return None

    async def _with_thread(self, delivery: Delivery) -> Delivery:
        """A game's first bulletins are queued along with the post that opens its thread."""
        if (game := delivery.item.game).thread:
            return delivery
        await self.lanes.done(outbox.thread_lane(game.id), OPENING)
        opened = await self.database.read(games.game, game.id)
        return replace(delivery, item=delivery.item._replace(about=opened))

    async def _stop_clocks_if_slow(self, item: OutboxItem) -> None:
        """Stop the clocks of a slow post's game. discord.py waits out a rate limit silently."""
        await asyncio.sleep(PATIENCE)
        log.warning("Game %d: post %d is still on its way", item.game.id, item.id)
        await asyncio.shield(self.database.write(threads.held_up, item, SILENCE))

    async def _failed(self, lane: str, item: OutboxItem, error: Exception) -> OutboxItem | None:
        """Put the post off, or set it aside and go on with the next."""
        topic, own = item.topic, isinstance(item.post, posts.Report)
        passing = _will_pass(error)
        blocked = _needs_people(error) or (
            own and not passing and await self.database.read(threads.is_last_resort, item)
        )
        trouble = str(error) if isinstance(error, Obstacle) else f"Discord said: {error!s:.200}"
        if not (blocked or passing) or (not own and item.failures >= GIVE_UP):
            log.error("%s: post %d is set aside", topic, item.id, exc_info=error)
            return await self.database.write(
                threads.given_up, lane, item, repr(error), "/game record"
            )
        log.warning("%s: post %d is put off. %s", topic, item.id, trouble)
        wait = await self.database.write(outbox.put_off, item, trouble)
        if own and (blocked or item.failures + 1 >= OUTAGE):
            await self.database.write(threads.held_up, item, trouble if blocked else SILENCE)
        if passing and wait < self.sweep_seconds:
            asyncio.get_running_loop().call_later(wait, self.lanes.wake, [lane])
        return None


def _needs_people(error: Exception) -> bool:
    if isinstance(error, discord.HTTPException):
        return error.status in (401, 403) and error.code != AUTOMOD
    return isinstance(error, Obstacle)


def _will_pass(error: Exception) -> bool:
    if isinstance(error, discord.HTTPException):
        return error.status >= 500 or error.status in (404, 408, 429)
    return isinstance(error, aiohttp.ClientError | OSError | SQLAlchemyError)
