"""Posts outside a game's thread: its challenge, its followers' bulletins and direct messages."""

from __future__ import annotations

import logging
from contextlib import suppress
from typing import TYPE_CHECKING

import discord

from bot import permissions
from bot.delivery.parcels import Message, Obstacle, pinging, send_once, uploads_for
from bot.messages.listings import challenge_footer, challenge_text, link
from bot.messages.reports import bulletin_wording, footer
from bot.messages.text import MESSAGE_LIMIT, cut, plain
from bot.views.posts import challenge_controls
from engine.core.sides import other
from engine.store import follows, outbox
from engine.store.outbox import Parcel
from engine.store.posts import Bulletin, Publication, Whisper

if TYPE_CHECKING:
    from bot.app import Warpost

ALREADY_PUBLISHED = 40033

log = logging.getLogger(__name__)


async def send_challenge(bot: Warpost, guild: discord.Guild, parcel: Parcel) -> int | None:
    game = parcel.game
    channel = bot.get_partial_messageable(game.lobby, guild_id=guild.id)
    text, view = challenge_text(game), challenge_controls(game)
    with suppress(discord.NotFound):  # a deleted challenge stays deleted; /game withdraw ends it
        if game.challenge_message:
            await channel.get_partial_message(game.challenge_message).edit(content=text, view=view)
        else:
            invited = game.seats[other(game.challenger)].member
            pings = pinging([invited] if invited and game.status == "open" else [])
            message = Message(text, challenge_footer(game), view, pings=pings)
            return (await send_once(channel, parcel, message, guild.me.id)).id
    return None


async def send_bulletin(
    bot: Warpost, guild: discord.Guild, parcel: Parcel, bulletin: Bulletin
) -> int | None:
    """Who can see what is judged now, since it may have changed after the follow was made."""
    game = parcel.game
    channel, source = guild.get_channel(bulletin.channel), guild.get_channel(game.parent)
    if not isinstance(channel, discord.TextChannel):
        await bot.database.write(follows.unfollow, bulletin.channel)
        return None
    if source is None or not permissions.may_mirror(source, channel):
        return None
    if bulletin.follows_all and not permissions.is_public(source):
        return None
    if lack := permissions.lacking(channel, permissions.TO_POST):
        raise Obstacle(lack)
    wording = bulletin_wording(game, bulletin)
    uploads = await uploads_for(bot.artist, parcel, bulletin, wording)
    message = Message(wording.text, footer(game, bulletin), uploads=uploads)
    sent = await send_once(channel, parcel, message, guild.me.id)
    if bulletin.news and channel.is_news():
        publication = Publication(channel=channel.id, message=sent.id, news=bulletin.news)
        await bot.database.write(outbox.queue, game, publication)
    return sent.id


async def publish(bot: Warpost, guild: discord.Guild, publication: Publication) -> None:
    """A turn's summary that finds the quota spent is not published. A result waits for it."""
    if not await bot.database.write(follows.may_publish, publication):
        if publication.news == "result":
            raise Obstacle("The channel has published all that Discord allows in an hour.")
        return
    channel = bot.get_partial_messageable(publication.channel, guild_id=guild.id)
    try:
        await channel.get_partial_message(publication.message).publish()
    except discord.HTTPException as error:
        if error.code != ALREADY_PUBLISHED and error.status != 404:
            raise


async def whisper(bot: Warpost, parcel: Parcel, post: Whisper) -> None:
    """Many people refuse direct messages, so the same words also wait in their next answer."""
    game = parcel.game
    where = f"-# Game {game.id} · {link(game)}"
    text = cut(f"Your queue stopped. {plain(post.text)}", MESSAGE_LIMIT - len(where) - 1)
    try:
        channel = await bot.create_dm(discord.Object(post.member))
        await channel.send(f"{text}\n{where}", nonce=parcel.nonce)
    except (discord.Forbidden, discord.NotFound):
        log.info("Game %d: a player takes no direct messages", game.id)
