"""Empties one lane of the outbox, and decides what becomes of a post that fails."""

from __future__ import annotations

import asyncio
import logging
from typing import TYPE_CHECKING

import aiohttp
import discord
from sqlalchemy.exc import SQLAlchemyError

from bot.delivery import channels
from bot.delivery.create_thread import rename_thread
from bot.delivery.parcels import AUTOMOD, Obstacle
from bot.delivery.threads import send_report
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

if TYPE_CHECKING:
    from bot.app import Warpost

SILENCE = "Discord is not taking the game's posts just now. Warpost keeps trying."
PATIENCE = 30  # seconds for which a game's post may be on its way before the clocks stand
OUTAGE = 4  # so many failures in a row stop a game's clocks
GIVE_UP = 36  # about a day of tries, for any post but a game's own

log = logging.getLogger(__name__)


async def empty_lane(bot: Warpost, lane: str) -> None:
    parcel = await bot.database.write(outbox.take_next, lane)
    while parcel:
        guild = bot.get_guild(parcel.server)
        if guild is None or guild.unavailable:
            return
        try:
            message = await _deliver(bot, guild, parcel)
        except Exception as error:
            parcel = await _failed(bot, lane, parcel, error)
        else:
            sent, parcel = (
                parcel,
                await bot.database.write(threads.delivered, lane, parcel, message),
            )
            if isinstance(sent.post, Report) and sent.game.stuck:
                bot.inspections.wake([sent.game.id])  # a post may pass where a player cannot
            if isinstance(sent.post, Report) and sent.post.ballot:
                bot.counts.wake([sent.game.id])  # it could be voted on before it was known as sent


async def _deliver(bot: Warpost, guild: discord.Guild, parcel: OutboxItem) -> int | None:
    match post := parcel.post:
        case Report():
            overdue = asyncio.create_task(_stop_clocks_if_slow(bot, parcel))
            try:
                return await send_report(bot, guild, parcel, post)
            finally:
                overdue.cancel()
        case Challenge():
            return await channels.send_challenge(bot, guild, parcel)
        case Bulletin():
            return await channels.send_bulletin(bot, guild, parcel, post)
        case Announcement():
            await channels.announce(bot, guild, parcel, post)
        case Publication():
            await channels.publish(bot, guild, parcel.game, post)
        case Whisper():
            await channels.whisper(bot, parcel, post)
        case Alert():
            await channels.alert(bot, guild, parcel)
        case Renaming():
            await rename_thread(bot, parcel.game)
    return None


async def _stop_clocks_if_slow(bot: Warpost, parcel: OutboxItem) -> None:
    """discord.py waits out a rate limit, or an answer that never comes, without a word."""
    await asyncio.sleep(PATIENCE)
    log.warning("Game %d: post %d is still on its way", parcel.game.id, parcel.id)
    await asyncio.shield(bot.database.write(threads.held_up, parcel, SILENCE))


async def _failed(
    bot: Warpost, lane: str, parcel: OutboxItem, error: Exception
) -> OutboxItem | None:
    """Put the post off, or set it aside and go on with the next."""
    topic, own = parcel.topic, isinstance(parcel.post, Report)
    passing = _will_pass(error)
    blocked = _needs_people(error) or (
        own and not passing and await bot.database.read(threads.is_last_resort, parcel)
    )
    trouble = str(error) if isinstance(error, Obstacle) else f"Discord said: {error!s:.200}"
    if not (blocked or passing) or (not own and parcel.failures >= GIVE_UP):
        log.error("%s: post %d is set aside", topic, parcel.id, exc_info=error)
        return await bot.database.write(threads.given_up, lane, parcel, repr(error), "/game record")
    log.warning("%s: post %d is put off. %s", topic, parcel.id, trouble)
    wait = await bot.database.write(outbox.put_off, parcel, trouble)
    if own and (blocked or parcel.failures + 1 >= OUTAGE):
        await bot.database.write(threads.held_up, parcel, trouble if blocked else SILENCE)
    if passing and wait < bot.config.sweep_seconds:
        asyncio.get_running_loop().call_later(wait, bot.deliveries.wake, [lane])
    return None


def _needs_people(error: Exception) -> bool:
    if isinstance(error, discord.HTTPException):
        return error.status in (401, 403) and error.code != AUTOMOD
    return isinstance(error, Obstacle)


def _will_pass(error: Exception) -> bool:
    if isinstance(error, discord.HTTPException):
        return error.status >= 500 or error.status in (404, 408, 429)
    return isinstance(error, aiohttp.ClientError | OSError | SQLAlchemyError)
