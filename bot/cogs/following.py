"""`/follow` and `/unfollow`: a channel for spectators."""

from typing import Literal

import discord
from discord import Interaction, app_commands

from bot.access import permissions
from bot.cogs.autocomplete import AutocompleteCog, Choices, chosen, matching
from bot.cogs.base import deferred
from bot.interactions.answering import answer, caller_of, member_of
from bot.messages.text import verbatim
from engine.service import follows
from engine.store.leagues import League
from engine.store.transaction import Denied

WHICH = "A game's number, or all"


class Following(AutocompleteCog):
    async def _live_games(self, interaction: Interaction, typed: str) -> Choices:
        names = ((each.value, each.name) for each in await self.live_games(interaction, typed))
        return matching(typed, [("all", "all · Every game"), *names])

    @app_commands.command()
    @app_commands.describe(
        game=WHICH,
        posts="One picture a turn with a summary, or every event",
        league="A league, for its rounds, results and table, in place of a game",
    )
    @app_commands.autocomplete(game=_live_games, league=AutocompleteCog.leagues)
    @deferred
    async def follow(
        self,
        interaction: Interaction,
        game: str = "all",
        posts: Literal["turns", "events"] = "turns",
        league: str | None = None,
    ) -> None:
        """Have this channel follow one game, all of the server's, or a league."""
        channel, number = _managed_channel(interaction), _number(game)
        permissions.require(channel, permissions.TO_POST)
        if league:
            await self._follow_league(
                interaction, channel, await self._league(interaction, league, number)
            )
            return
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
    @app_commands.describe(
        game="A game's number. Leave it out to stop following anything.",
        league="A league, in place of a game",
    )
    @app_commands.autocomplete(game=_live_games, league=AutocompleteCog.leagues)
    @deferred
    async def unfollow(
        self, interaction: Interaction, game: str = "all", league: str | None = None
    ) -> None:
        """Stop this channel from following games or leagues."""
        channel, number = _managed_channel(interaction), _number(game)
        if league:
            what = (found := await self._league(interaction, league, number)).name
            stopped = await self.write(follows.unfollow_league, channel.id, found.id)
        else:
            what = f"game {number}" if number else "any game or league"
            stopped = await self.write(follows.unfollow, channel.id, number or None)
        if not stopped:
            raise Denied(f"This channel does not follow {what}.")
        await answer(interaction, f"This channel no longer follows {verbatim(what)}.")

    async def _league(self, interaction: Interaction, name: str, game: int) -> League:
        if game != follows.ALL_GAMES:
            raise Denied("Name a game or a league, and not both.")
        return await self.services.league_of(interaction, chosen(name))

    async def _follow_league(
        self, interaction: Interaction, channel: discord.TextChannel, league: League
    ) -> None:
        source = channel.guild.get_channel(league.audience.channel)
        if source == channel:
            raise Denied(f"This is the channel of {league.name}, so it has all the news already.")
        if source is None or not permissions.may_mirror(source, channel):
            raise Denied(f"{league.name} is in a channel that some readers here cannot see.")
        await self.write(follows.follow_league, caller_of(interaction), channel.id, league.id)
        what = "its rounds, results and winner"
        await answer(interaction, f"This channel now follows {verbatim(league.name)}: {what}.")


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
