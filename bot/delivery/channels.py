"""Posts outside a game's thread: its challenge, its followers' bulletins and direct messages."""

import logging
from contextlib import suppress

import discord
from discord.utils import MISSING

from bot.access import permissions
from bot.access.reach import can_post_in
from bot.delivery.sending import CLOSED_THREAD, Delivery, Message, Obstacle, pinging
from bot.messages.listings import challenge_footer, challenge_text, invited, link
from bot.messages.reports import bulletin_wording, footer
from bot.messages.text import MESSAGE_LIMIT, cut, plain, refuses_content
from bot.runtime.pools import Upload
from bot.views.actions import Action
from bot.views.controls import NO_GAME, layout
from bot.views.posts import bulletin_controls, challenge_controls
from engine.content.reports import scenario_scene
from engine.service import follows
from engine.store import games, outbox
from engine.store.games import Game
from engine.store.posts import Announcement, Bulletin, Publication, Whisper

ALREADY_PUBLISHED = 40033
OUT_OF_SIGHT = "⚔️ A challenge was accepted. Its players find their game with /game list."
NO_DIRECT_MESSAGES = (50007, 50278)

log = logging.getLogger(__name__)


async def send_challenge(delivery: Delivery) -> int | None:
    game, guild = delivery.item.game, delivery.guild
    # A game that is new or has moved comes by here. `note_public_channels` does the rest.
    source = guild.get_channel(game.parent)
    if source and (public := permissions.is_public(source)) != game.was_public:
        await delivery.database.write(games.note_channel, guild.id, source.id, was_public=public)
    text = await delivery.pools.foreground.complete(guild.id, lambda: challenge_text(game))
    view = challenge_controls(game)
    hidden = game.status in ("live", "over") and not permissions.lobby_may_know(guild, game)
    if hidden:
        text, view = f"{OUT_OF_SIGHT}\n{challenge_footer(game)}", None
    with suppress(discord.NotFound):  # a deleted challenge stays deleted; /game withdraw ends it
        if game.challenge_message:
            posted = delivery.channel(game.lobby).get_partial_message(game.challenge_message)
            await update(posted, text, view, hidden=hidden)
        else:
            table = () if hidden else await _table_of(delivery)
            message = Message(text, challenge_footer(game), view, table, pinging(invited(game)))
            return (await delivery.send_once(game.lobby, message)).id
    return None


async def _table_of(delivery: Delivery) -> tuple[Upload, ...]:
    """The table's picture. It names no player, since it stays when the words are changed."""
    pools, server = delivery.pools, delivery.guild.id
    try:
        scene = await pools.foreground.run(
            server, scenario_scene, delivery.item.game.terms.scenario
        )
        return (await pools.draw(server, scene, ("West", "East")),)
    except Exception:
        log.exception("%s: the challenge goes without its picture", delivery.item.topic)
        return ()


async def update(
    posted: discord.PartialMessage, text: str, view: discord.ui.View | None, *, hidden: bool = False
) -> None:
    """Edit a challenge or a notice if it can be. If not, its buttons tell what has become of it."""
    try:
        await posted.edit(content=text, view=view, attachments=[] if hidden else MISSING)
    except discord.HTTPException as error:
        if not (error.code in CLOSED_THREAD or error.status == 403 or refuses_content(error)):
            raise


async def alert(delivery: Delivery) -> None:
    """Say why a game is held up: where its challenge was, and to any who cannot read it there."""
    game, guild = delivery.item.game, delivery.guild
    if not game.stuck or game.status != "live":
        return
    players = [seat.member for seat in game.seats.values() if seat.member and not seat.computer]
    text = f"⚠️ **Game {game.id} is held up, and its clocks stand.** {plain(game.stuck, game.names)}"
    if await can_post_in(guild, game.lobby) and await _alert_in_lobby(delivery, text, players):
        players = [member for member in players if not await _reads_lobby(guild, game, member)]
    for place, member in enumerate(players):
        await _direct(delivery, member, text, str(place))


async def _alert_in_lobby(delivery: Delivery, text: str, players: list[int]) -> bool:
    item = delivery.item
    # The nonce makes the footer this alert's own, so that one in doubt can be looked for.
    mentions, last = " ".join(f"<@{each}>" for each in players), f"-# Alert {item.nonce[:6]}"
    message = Message(f"{mentions} {text}\n{last}", last, pings=pinging(players))
    try:
        sent = await delivery.send_once(item.game.lobby, message)
    except discord.HTTPException as error:
        if error.status >= 500 or error.status == 429:
            raise
        return False
    return "is held up" in sent.content  # AutoMod may have had its words


async def _reads_lobby(guild: discord.Guild, game: Game, member: int) -> bool:
    try:
        reader = await guild.fetch_member(member)
    except discord.NotFound:
        return True  # they have left, so there is nobody to tell
    lobby = guild.get_channel_or_thread(game.lobby)
    return lobby is not None and lobby.permissions_for(reader).view_channel


async def send_bulletin(delivery: Delivery, bulletin: Bulletin) -> int | None:
    """Post to a follower, if its readers may still see the game."""
    game, guild = delivery.item.game, delivery.guild
    channel, source = guild.get_channel(bulletin.channel), guild.get_channel(game.parent)
    if not isinstance(channel, discord.TextChannel):
        await delivery.database.write(follows.unfollow, bulletin.channel)
        return None
    if source is None or not permissions.may_mirror(source, channel):
        return None
    if bulletin.follows_all and not permissions.is_public(source):
        return None
    if lack := permissions.lacking(channel, permissions.TO_POST):
        raise Obstacle(lack)
    wording = bulletin_wording(game, bulletin)
    uploads = await delivery.uploads(bulletin, wording)
    message = Message(
        wording.text, footer(game, bulletin), bulletin_controls(game, bulletin), uploads
    )
    sent = await delivery.send_once(channel.id, message)
    if bulletin.news and channel.is_news():
        publication = Publication(channel=channel.id, message=sent.id, news=bulletin.news)
        await delivery.database.write(outbox.queue, game, publication)
    return sent.id


async def announce(delivery: Delivery, post: Announcement) -> None:
    """Send a post of no game. Its footer is its own, so that one in doubt can be looked for."""
    last = f"-# Notice {delivery.item.nonce[:6]}"
    text = f"{cut(plain(post.text), MESSAGE_LIMIT - len(last) - 1)}\n{last}"
    view = layout([Action(name).button(NO_GAME, label, arg) for name, label, arg in post.buttons])
    with suppress(discord.NotFound):  # the channel has been deleted
        await delivery.send_once(post.channel, Message(text, last, view))


async def publish(delivery: Delivery, publication: Publication) -> None:
    """Publish an announcement. With the quota spent, a summary is dropped and a result waits."""
    if game := delivery.item.about:
        source = delivery.guild.get_channel(game.parent)
        if not (permissions.is_public(source) if source else game.was_public):
            return
    if not await delivery.database.write(follows.may_publish, publication):
        if publication.news == "result":
            raise Obstacle("The channel has published all that Discord allows in an hour.")
        return
    bulletin = delivery.channel(publication.channel).get_partial_message(publication.message)
    try:
        await bulletin.publish()
    except discord.HTTPException as error:
        if error.code != ALREADY_PUBLISHED and error.status != 404:
            raise


async def whisper(delivery: Delivery, post: Whisper) -> None:
    """Tell a player that their queue stopped. The same words also wait in their next answer."""
    await _direct(delivery, post.member, f"Your queue stopped. {plain(post.text)}")


async def _direct(delivery: Delivery, member: int, text: str, suffix: str = "") -> None:
    game, nonce = delivery.item.game, delivery.item.nonce + suffix
    where = f"-# Game {game.id} · {link(game)}"
    try:
        channel = await delivery.client.create_dm(discord.Object(member))
        await channel.send(f"{cut(text, MESSAGE_LIMIT - len(where) - 1)}\n{where}", nonce=nonce)
    except discord.HTTPException as error:
        if error.status not in (403, 404) and error.code not in NO_DIRECT_MESSAGES:
            raise
        log.info("Game %d: a player takes no direct messages", game.id)
