"""Empties one lane of the outbox, and decides what becomes of a post that fails."""

import asyncio
import logging

import aiohttp
import discord
from sqlalchemy.exc import SQLAlchemyError

from bot.delivery import channels
from bot.delivery.create_thread import rename_thread
from bot.delivery.sending import Obstacle, Sender
from bot.delivery.threads import send_report
from bot.messages.text import AUTOMOD
from bot.runtime.workers import KeyedWorkers
from engine.service import threads
from engine.store import outbox
from engine.store.outbox import OutboxItem
from engine.store.posts import (
    Alert,
    Announcement,
    Bulletin,
    Challenge,
    Publication,
    Renaming,
    Report,
    Whisper,
)

SILENCE = "Discord is not taking the game's posts just now. Warpost keeps trying."
PATIENCE = 30  # seconds for which a game's post may be on its way before the clocks stand
OUTAGE = 4  # so many failures in a row stop a game's clocks
GIVE_UP = 36  # about a day of tries, for any post but a game's own

log = logging.getLogger(__name__)


class Dispatcher:
    def __init__(
        self,
        sender: Sender,
        inspections: KeyedWorkers[int],
        counts: KeyedWorkers[int],
        sweep_seconds: int,
    ) -> None:
        self._sender, self._database, self._sweep_seconds = sender, sender.database, sweep_seconds
        self._inspections, self._counts = inspections, counts
        self.lanes = KeyedWorkers("Delivery to", self._empty_lane)

    async def _empty_lane(self, lane: str) -> None:
        item = await self._database.write(outbox.take_next, lane)
        while item:
            guild = self._sender.client.get_guild(item.server)
            if guild is None or guild.unavailable:
                return
            try:
                message = await self._deliver(guild, item)
            except Exception as error:
                item = await self._failed(lane, item, error)
            else:
                sent = item
                item = await self._database.write(threads.delivered, lane, sent, message)
                if isinstance(sent.post, Report) and sent.game.stuck:
                    self._inspections.wake([sent.game.id])  # a post may pass where players cannot
                if isinstance(sent.post, Report) and sent.post.ballot:
                    self._counts.wake([sent.game.id])  # votes may come before it is marked as sent

    async def _deliver(self, guild: discord.Guild, item: OutboxItem) -> int | None:
        match post := item.post:
            case Report():
                overdue = asyncio.create_task(self._stop_clocks_if_slow(item))
                try:
                    return await send_report(self._sender, guild, item, post)
                finally:
                    overdue.cancel()
            case Challenge():
                return await channels.send_challenge(self._sender, guild, item)
            case Bulletin():
                return await channels.send_bulletin(self._sender, guild, item, post)
            case Announcement():
                await channels.announce(self._sender, guild, item, post)
            case Publication():
                await channels.publish(self._sender, guild, item.game, post)
            case Whisper():
                await channels.whisper(self._sender, item, post)
            case Alert():
                await channels.alert(self._sender, guild, item)
            case Renaming():
                await rename_thread(self._sender, item.game)
        return None

    async def _stop_clocks_if_slow(self, item: OutboxItem) -> None:
        """Stop the clocks of a slow post's game. discord.py waits out a rate limit silently."""
        await asyncio.sleep(PATIENCE)
        log.warning("Game %d: post %d is still on its way", item.game.id, item.id)
        await asyncio.shield(self._database.write(threads.held_up, item, SILENCE))

    async def _failed(self, lane: str, item: OutboxItem, error: Exception) -> OutboxItem | None:
        """Put the post off, or set it aside and go on with the next."""
        topic, own = item.topic, isinstance(item.post, Report)
        passing = _will_pass(error)
        blocked = _needs_people(error) or (
            own and not passing and await self._database.read(threads.is_last_resort, item)
        )
        trouble = str(error) if isinstance(error, Obstacle) else f"Discord said: {error!s:.200}"
        if not (blocked or passing) or (not own and item.failures >= GIVE_UP):
            log.error("%s: post %d is set aside", topic, item.id, exc_info=error)
            return await self._database.write(
                threads.given_up, lane, item, repr(error), "/game record"
            )
        log.warning("%s: post %d is put off. %s", topic, item.id, trouble)
        wait = await self._database.write(outbox.put_off, item, trouble)
        if own and (blocked or item.failures + 1 >= OUTAGE):
            await self._database.write(threads.held_up, item, trouble if blocked else SILENCE)
        if passing and wait < self._sweep_seconds:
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
