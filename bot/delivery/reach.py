"""Whether a game can reach its players, judged without waiting for a post to fail."""

from __future__ import annotations

from contextlib import suppress

import discord

from bot import permissions
from engine.core.sides import player
from engine.store.games import Game

LOCKED = (
    "The game's thread is locked. A moderator can unlock it, or a player can move the game with "
    "/game thread."
)
DELETED = "The game's thread was deleted, so Warpost is opening another."


async def hindrance(guild: discord.Guild, game: Game, *, afresh: bool) -> str | None:
    """What keeps the players from following the game and answering in its thread, if anything.

    With `afresh`, Discord is asked even where the gateway's news shows nothing wrong.
    """
    parent = guild.get_channel(game.parent)
    if parent is None:
        return permissions.GONE
    if lack := permissions.lacking(parent, permissions.IN_A_THREAD):
        return lack
    if game.thread and (trouble := await _thread_trouble(guild, game.thread, afresh=afresh)):
        return trouble
    if not afresh and permissions.all_may_play(parent):
        return None
    for side, seat in game.seats.items():
        if seat.member and not seat.computer:
            with suppress(discord.NotFound):  # one who has left runs out of time, as they should
                member = await guild.fetch_member(seat.member)
                if trouble := permissions.shut_out(member, parent, player(side)):
                    return trouble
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
