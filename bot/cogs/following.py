"""`/follow` and `/unfollow`: a channel for spectators."""

from typing import Literal

import discord
from discord import Interaction, app_commands

from bot.access import permissions
from bot.cogs.autocomplete import Choices, chosen, matching
from bot.cogs.base import CommandCog, deferred
from bot.interactions.answering import answer, caller_of, member_of
from engine.service import follows
from engine.store import games
from engine.store.transaction import Denied

WHICH = "A game's number, or all"


class Following(CommandCog):
    async def _live_games(self, interaction: Interaction, typed: str) -> Choices:
        member = member_of(interaction)
        found = await self.read(games.games_in, member.guild.id)
        seen = (
            game for game in found if game.status == "live" and permissions.can_see(member, game)
        )
        names = ((game.id, f"{game.id} · {' v '.join(game.names)} · {game.title}") for game in seen)
        return matching(typed, [("all", "all · Every game"), *names])

    @app_commands.command()
    @app_commands.describe(game=WHICH, posts="One picture a turn with a summary, or every event")
    @app_commands.autocomplete(game=_live_games)
    @deferred
    async def follow(
        self,
        interaction: Interaction,
        game: str = "all",
        posts: Literal["turns", "events"] = "turns",
    ) -> None:
        """Have this channel follow one game, or all of the server's."""
        channel, number = _managed_channel(interaction), _number(game)
        permissions.require(channel, permissions.TO_POST)
        if number != follows.ALL_GAMES:
            found = await self.game_of(interaction, number)
            source = channel.guild.get_channel(found.parent)
            if source is None or not permissions.may_mirror(source, channel):
                raise Denied(f"Game {number} is in a channel that some readers here cannot see.")
        await self.write(follows.follow, caller_of(interaction), channel.id, number, posts)
        what = f"game {number}" if number else "every game in a channel that everyone can see"
        often = "one picture a turn" if posts == "turns" else "every event"
        await answer(interaction, f"This channel now follows {what}, with {often}.")

    @app_commands.command()
    @app_commands.describe(game="A game's number. Leave it out to stop following anything.")
    @app_commands.autocomplete(game=_live_games)
    @deferred
    async def unfollow(self, interaction: Interaction, game: str = "all") -> None:
        """Stop this channel from following games."""
        channel, number = _managed_channel(interaction), _number(game)
        what = f"game {number}" if number else "any game"
        if not await self.write(follows.unfollow, channel.id, number or None):
            raise Denied(f"This channel does not follow {what}.")
        await answer(interaction, f"This channel no longer follows {what}.")


def _managed_channel(interaction: Interaction) -> discord.TextChannel:
    member = member_of(interaction)
    channel = member.guild.get_channel(interaction.channel_id or 0)
    if not isinstance(channel, discord.TextChannel):
        raise Denied("Use this in the text or announcement channel that is to follow games.")
    if not channel.permissions_for(member).manage_channels:
        raise Denied("That is for those with the Manage Channels permission here.")
    return channel


def _number(text: str) -> int:
    written = chosen(text).lower().removeprefix("game").strip(" #")
    if written == "all":
        return follows.ALL_GAMES
    if not (written.isdecimal() and len(written) < 12 and int(written)):
        raise Denied(f"Name a game by its number, or say all, not “{text[:40]}”.")
    return int(written)
