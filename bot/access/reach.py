"""Whether a game can reach its players, judged without waiting for a post to fail."""

import asyncio
import logging
from contextlib import suppress

import aiohttp
import discord

from bot.access import permissions
from bot.runtime.database import Database
from engine.core.sides import player
from engine.service import leagues, threads
from engine.service.clocks import in_words
from engine.service.match import IDLE
from engine.store import games
from engine.store.games import Game

LOCKED = (
    "The game's thread is locked. A moderator can unlock it, or a player can move the game with "
    "/game thread."
)
DELETED = "The game's thread was deleted, so Warpost is opening another."
WAYS_ON = (
    "A moderator can replace them or end the game, and /game thread may move it to a channel that "
    f"both can use. It is closed if nobody touches it for {in_words(IDLE)}."
)
UNKNOWN_MEMBER = 10007
PATIENCE = 5  # seconds for Discord's answers, since the sweep may be waiting for them

log = logging.getLogger(__name__)


async def inspect_reach(
    client: discord.Client, database: Database, number: int, *, before_a_timer: bool = False
) -> None:
    """Stop a game's clocks if it is cut off from its players, and start them once it is not.

    What is found only before a timer began at an unknown time, so the wait is not charged.
    """
    game, write = await database.read(games.game, number), database.write
    guild = client.get_guild(game.server)
    if game.status != "live" or guild is None or guild.unavailable:
        return
    try:
        async with asyncio.timeout(PATIENCE):
            afresh = before_a_timer or bool(game.stuck)
            why = await hindrance(guild, game, afresh=afresh)
            shut_out = None if why else await player_shut_out(guild, game, afresh=afresh)
    except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
        log.warning("Game %d: Discord did not say whether it can be played: %r", number, error)
        return
    why = why or shut_out
    if why == DELETED:
        await write(threads.thread_deleted, number, game.thread, why, unnoticed=before_a_timer)
    elif why and why != game.stuck:
        await write(
            threads.set_stuck, number, why, unnoticed=before_a_timer, shut_out=bool(shut_out)
        )
    elif not why and (game.stuck or not game.thread):
        await write(threads.within_reach, number)


async def call_roll(client: discord.Client, database: Database, number: int) -> None:
    """Drop from a game's league any player who has left the server. No event tells of that."""
    game = await database.read(games.game, number)
    guild = client.get_guild(game.server)
    if not game.league or guild is None or guild.unavailable:
        return
    for member in (seat.member for seat in game.seats.values() if seat.member):
        try:
            async with asyncio.timeout(PATIENCE):
                await guild.fetch_member(member)
        except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
            if isinstance(error, discord.NotFound) and error.code == UNKNOWN_MEMBER:
                await database.write(leagues.member_gone, game.server, game.league, member)
            else:
                log.warning("Game %d: Discord did not say who is in the server: %r", number, error)


async def hindrance(guild: discord.Guild, game: Game, *, afresh: bool) -> str | None:
    """What keeps the game's posts from its thread, if anything.

    With `afresh`, Discord is asked even where the gateway's news shows nothing wrong.
    """
    if lack := permissions.lacking(guild.get_channel(game.parent), permissions.IN_A_THREAD):
        return lack
    return await _thread_trouble(guild, game.thread, afresh=afresh) if game.thread else None


async def player_shut_out(guild: discord.Guild, game: Game, *, afresh: bool) -> str | None:
    """What keeps one of the players from the thread, if anything, and how the other can go on."""
    parent = guild.get_channel(game.parent)
    if parent is None or (not afresh and permissions.all_may_play(parent)):
        return None
    for side, seat in game.seats.items():
        if seat.member and not seat.computer:
            with suppress(discord.NotFound):  # one who has left runs out of time, as they should
                member = await guild.fetch_member(seat.member)
                if trouble := permissions.shut_out(member, parent, player(side)):
                    return f"{trouble} {WAYS_ON}"
    return None


async def can_post_in(guild: discord.Guild, place: int) -> bool:
    """Whether a channel or thread is still there, and takes the bot's messages."""
    if channel := guild.get_channel(place):
        return not permissions.lacking(channel, permissions.TO_POST)
    try:
        thread = await guild.fetch_channel(place)
    except (discord.NotFound, discord.Forbidden):
        return False
    if not isinstance(thread, discord.Thread) or thread.locked:
        return False
    return not permissions.lacking(thread.parent, permissions.IN_A_THREAD)


async def _thread_trouble(guild: discord.Guild, number: int, *, afresh: bool) -> str | None:
    known = guild.get_thread(number)  # an archived thread is never in the cache
    if known and not known.locked and not afresh:
        return None
    try:
        thread = await guild.fetch_channel(number)
    except discord.NotFound:
        return DELETED
    return LOCKED if isinstance(thread, discord.Thread) and thread.locked else None
