"""Posts in a game's thread, and opening that thread."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Final

import discord

from bot import permissions
from bot.delivery.parcels import AUTOMOD, Message, Obstacle, pinging, send_once, uploads_for
from bot.messages.reports import VOTES, footer, report_wording
from bot.messages.text import cut, plain
from bot.views.posts import report_controls
from engine.store import threads
from engine.store.games import Game
from engine.store.outbox import Parcel
from engine.store.posts import Report

if TYPE_CHECKING:
    from bot.app import Warpost

UNKNOWN_CHANNEL, ARCHIVED, LOCKED = 10003, 50083, 160005
A_WEEK: Final = 10080  # in minutes: the longest that Discord keeps an idle thread listed


async def send_report(bot: Warpost, guild: discord.Guild, parcel: Parcel, report: Report) -> int:
    game = parcel.game
    needed = permissions.TO_HOLD_A_VOTE if report.ballot else permissions.IN_A_THREAD
    if lack := permissions.lacking(guild.get_channel(game.parent), needed):
        raise Obstacle(lack)
    wording = report_wording(game, report)
    message = Message(
        wording.text,
        footer(game, report),
        report_controls(game, report),
        await uploads_for(bot.artist, parcel, report, wording),
        _pings(report),
    )
    try:
        sent = await _send(bot, guild, game, parcel, message)
    except discord.NotFound as error:
        if error.code != UNKNOWN_CHANNEL:
            raise
        game = await bot.database.write(threads.thread_lost, game.id, game.thread)
        sent = await _send(bot, guild, game, parcel, message)
    if report.ballot:
        with suppress(discord.NotFound):  # deleted already; the count will post it again
            for emoji in VOTES.values():
                await sent.add_reaction(emoji)
    return sent.id


async def _send(
    bot: Warpost, guild: discord.Guild, game: Game, parcel: Parcel, message: Message
) -> discord.Message:
    """A message reopens an archived thread by itself, so the thread is never fetched."""
    thread = game.thread or await _open_thread(bot, guild, game, parcel)
    channel = bot.get_partial_messageable(thread, guild_id=guild.id)
    try:
        return await send_once(channel, parcel, message, guild.me.id)
    except discord.HTTPException as error:
        if error.code in (ARCHIVED, LOCKED):
            raise Obstacle(
                "The game's thread is locked. A moderator can unlock it, or a player can move "
                "the game with /game thread."
            ) from None
        raise


async def _open_thread(bot: Warpost, guild: discord.Guild, game: Game, parcel: Parcel) -> int:
    parent = guild.get_channel(game.parent)
    if not isinstance(parent, discord.TextChannel | discord.ForumChannel):
        raise Obstacle(permissions.GONE)
    if lack := permissions.lacking(parent, permissions.TO_HOST_A_GAME):
        raise Obstacle(lack)
    # Making a thread has no nonce, so one made just before a crash is known by its name. At a
    # first try, one of that name is another database's: game numbers begin again after a restore.
    threads_now = [] if parcel.in_doubt_for is None else await guild.active_threads()
    tag = f"Game {game.id}" + (f" ({game.threads + 1})" if game.threads else "") + ":"
    made = [
        thread
        for thread in threads_now
        if (thread.owner_id, thread.parent_id) == (guild.me.id, parent.id)
        and thread.name.startswith(tag)
    ]
    west, east = game.names
    try:
        thread = made[0] if made else await _create(parent, tag, f"{west} v {east} · {game.title}")
    except discord.HTTPException as error:
        if error.code != AUTOMOD:
            raise
        thread = await _create(parent, tag, "Warpost")
    for seat in game.seats.values():
        if seat.member and not seat.computer:
            with suppress(discord.HTTPException):  # they may have left; a ping adds them anyway
                await thread.add_user(discord.Object(seat.member))
    await bot.database.write(threads.thread_opened, game.id, thread.id)
    return thread.id


async def _create(
    parent: discord.TextChannel | discord.ForumChannel, tag: str, title: str
) -> discord.Thread:
    name = cut(f"{tag} {title}", 100)
    if isinstance(parent, discord.TextChannel):
        kind = (
            discord.ChannelType.news_thread
            if parent.is_news()
            else discord.ChannelType.public_thread
        )
        return await parent.create_thread(name=name, type=kind, auto_archive_duration=A_WEEK)
    tags = [tag for tag in parent.available_tags if not tag.moderated]
    post = await parent.create_thread(
        name=name,
        content=plain(title),
        auto_archive_duration=A_WEEK,
        applied_tags=tags[:1] if parent.flags.require_tag else [],
    )
    return post.thread


def _pings(report: Report) -> discord.AllowedMentions:
    if report.closing:
        return pinging(list(report.closing.members))
    prompt = report.prompt
    members = [prompt.member] if prompt and prompt.ping and prompt.member else []
    return pinging(members, report.ballot.role if report.ballot else None)
