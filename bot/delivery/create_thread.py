"""Opening a game's thread, and only one. The request that makes a thread takes no nonce."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Final

import discord

from bot.access import permissions
from bot.delivery.sending import CLOSED_THREAD, Delivery, Message, Obstacle
from bot.messages.text import AUTOMOD, INVALID, cut, plain
from engine.service import threads
from engine.store.games import Game

HAS_A_THREAD, NEEDS_A_TAG = 160004, 40067
REFUSED_NAME = (AUTOMOD, 200001, 20031, INVALID)  # by AutoMod, or in a Discovery server
NOT_OURS = 50013  # only a thread's creator may rename it, and the host may have changed bots
A_WEEK: Final = 10080  # in minutes: the longest that Discord keeps an idle thread listed


async def open_thread(delivery: Delivery, game: Game) -> int:
    parent = delivery.guild.get_channel(game.parent)
    if not isinstance(parent, discord.TextChannel | discord.ForumChannel):
        raise Obstacle(permissions.GONE)
    if lack := permissions.lacking(parent, permissions.TO_HOST_A_GAME):
        raise Obstacle(lack)

    async def make(title: str) -> int:
        if isinstance(parent, discord.ForumChannel):
            return await _in_a_forum(delivery, parent, game, title)
        return await _on_a_message(delivery, parent, game, title)

    with _naming_refusals(parent):
        thread = await _titled(game, make)
    await _add_players(delivery, game, thread)
    await delivery.database.write(threads.thread_opened, game.id, thread)
    return thread


async def rename_thread(delivery: Delivery, game: Game) -> None:
    """Name a thread for its present players. One that is gone needs no name."""
    if not (thread := game.thread) or game.status != "live":
        return

    async def rename(title: str) -> int:
        name = _name(replace(game, threads=game.threads - 1), title)  # as when it was opened
        await delivery.client.http.edit_channel(thread, name=name, archived=False)
        return thread

    try:
        await _add_players(delivery, game, await _titled(game, rename))
    except discord.HTTPException as error:
        if error.code in CLOSED_THREAD:
            raise Obstacle("A locked thread cannot be renamed.") from None
        if error.status != 404 and error.code not in (*REFUSED_NAME, NOT_OURS):
            raise


async def _titled(game: Game, use: Callable[[str], Awaitable[int]]) -> int:
    """Try a title with the players' names and, where Discord refuses those, a plain one."""
    west, east = game.names
    try:
        return await use(f"{west} v {east} · {game.title}")
    except discord.HTTPException as error:
        if error.code not in REFUSED_NAME:
            raise
        return await use("Warpost")


async def _add_players(delivery: Delivery, game: Game, thread: int) -> None:
    for seat in game.seats.values():
        if seat.member and not seat.computer:
            with suppress(discord.HTTPException):  # they may have left; a ping adds them anyway
                await delivery.client.http.add_user_to_thread(thread, seat.member)


@contextmanager
def _naming_refusals(parent: discord.abc.GuildChannel) -> Iterator[None]:
    """Turn a refused thread into an Obstacle, so that the post that wanted it waits."""
    try:
        yield
    except discord.HTTPException as error:
        if error.status >= 500 or error.status in (408, 429):
            raise
        if error.code == NEEDS_A_TAG:
            raise Obstacle(
                f"#{parent.name} wants a tag on each post, and has none that Warpost may use. "
                "Ask whoever manages the server to add one that is not for moderators only."
            ) from None
        raise Obstacle(
            f"Discord will not open the game's thread in #{parent.name}: {error.text:.200} "
            f"(code {error.code}). Tell whoever manages the server, or move the game with "
            "/game thread."
        ) from None


def _tag(game: Game) -> str:
    return f"Game {game.id}" + (f" ({game.threads + 1})" if game.threads else "")


def _name(game: Game, title: str) -> str:
    return cut(f"{_tag(game)}: {title}", 100)


async def _on_a_message(
    delivery: Delivery, parent: discord.TextChannel, game: Game, title: str
) -> int:
    """Open the thread on a message. That can have only one, so a repeat is harmless."""

    async def start(message: int) -> int:
        try:
            await parent.get_partial_message(message).create_thread(
                name=_name(game, title), auto_archive_duration=A_WEEK
            )
        except discord.HTTPException as error:
            if error.code != HAS_A_THREAD:
                raise
        return message

    # Against the computer the challenge is posted meanwhile, and two tries could choose apart.
    accepted = not any(seat.computer for seat in game.seats.values())
    if accepted and game.challenge_message and game.lobby == parent.id and not game.threads:
        with suppress(discord.NotFound):
            return await start(game.challenge_message)
    footer = f"-# The thread of {_tag(game).lower()}"
    if game.league:  # it has no origin to tell it from a game of its number before a restore
        footer += f" · {game.mark}"
    anchor = Message(f"{plain(title)}\n{footer}", footer)
    sent = await delivery.send_once(parent.id, anchor, str(game.threads % 10))
    return await start(sent.id)


async def _in_a_forum(
    delivery: Delivery, forum: discord.ForumChannel, game: Game, title: str
) -> int:
    """Open the thread as a forum post. One that is in doubt is known by its name.

    At a first try, one of that name is another database's: numbers begin again after a restore.
    """
    ours = (forum.guild.me.id, forum.id)
    for thread in [] if delivery.item.in_doubt_for is None else await forum.guild.active_threads():
        its_name = thread.name.startswith(f"{_tag(game)}:")
        if (thread.owner_id, thread.parent_id) == ours and its_name and thread.id >= game.origin:
            return thread.id
    manages = forum.permissions_for(forum.guild.me).manage_threads
    tags = [tag for tag in forum.available_tags if manages or not tag.moderated][:1]

    async def post(*, tagged: bool) -> int:
        made = await forum.create_thread(
            name=_name(game, title),
            content=plain(title),
            auto_archive_duration=A_WEEK,
            applied_tags=tags if tagged else [],
        )
        return made.thread.id

    try:
        return await post(tagged=forum.flags.require_tag)
    except discord.HTTPException as error:
        if error.code != NEEDS_A_TAG or forum.flags.require_tag or not tags:
            raise
    return await post(tagged=True)  # the news that it wants one has not come
