"""What belongs to a whole server: `/setup`, `/ladder` and `/player`."""

from collections.abc import Iterator

import discord
from discord import Interaction, app_commands

from bot.access import permissions
from bot.cogs.base import CommandCog, deferred
from bot.interactions.answering import answer, member_of
from bot.messages.listings import career_lines, clock_words, house_words, ladder_lines
from engine.core.scenario import read_house
from engine.service import ladder, preferences
from engine.service.clocks import exactly
from engine.service.preferences import Settings
from engine.store import games
from engine.store.transaction import Denied


class Server(CommandCog):
    @app_commands.command()
    @app_commands.default_permissions(manage_guild=True)
    @app_commands.describe(
        moderator_role="Who votes on disputes and may use /referee",
        games_channel="The text channel or forum that gets the games' threads",
        clock="The usual time for each turn, from 1h to 14d, or none",
        vote="How long a vote may take, such as 12h, or off to roll for every dispute",
        after_first_vote="How long a vote stays open after its first reaction, such as 10m or 2h",
        house="The usual house rules, such as: counter=misses",
        quick="Make games quick: both players start with a standing order for every decision",
        reset="Put everything that you leave out back to its default",
    )
    @deferred
    async def setup(
        self,
        interaction: Interaction,
        moderator_role: discord.Role | None = None,
        games_channel: discord.TextChannel | discord.ForumChannel | None = None,
        clock: str | None = None,
        vote: str | None = None,
        after_first_vote: str | None = None,
        house: str | None = None,
        quick: bool | None = None,
        reset: bool = False,
    ) -> None:
        """Show or change this server's settings. Warpost works without any."""
        member = member_of(interaction)
        if not member.guild_permissions.manage_guild:
            raise Denied("/setup is for those with the Manage Server permission.")
        if games_channel:
            permissions.require(games_channel, permissions.TO_HOST_A_GAME)
        if moderator_role and moderator_role.is_default():
            raise Denied(
                "Everyone cannot be the moderators. Choose a role that a few members have."
            )
        changes = Settings(
            moderator_role.id if moderator_role else None,
            games_channel.id if games_channel else None,
            None if clock is None else preferences.read_clock(clock),
            None if vote is None else preferences.read_vote(vote),
            None if house is None else read_house(house),
            quick,
            preferences.read_after_first_vote(after_first_vote) if after_first_vote else None,
        )
        settings = await self.write(preferences.set_up, member.guild.id, changes, reset)
        await answer(interaction, *_settings_lines(member.guild, settings))

    @app_commands.command()
    @deferred
    async def ladder(self, interaction: Interaction) -> None:
        """This server's results and ratings."""
        member = member_of(interaction)
        ladders = await self.read(ladder.ladders, member.guild.id, permissions.seen_by(member))
        await answer(interaction, *ladder_lines(ladders, member.id))

    @app_commands.command()
    @app_commands.describe(member="Whose. Your own, unless you name somebody.")
    @deferred
    async def player(self, interaction: Interaction, member: discord.User | None = None) -> None:
        """A member's record, rating and recent games."""
        reader = member_of(interaction)
        whose, seen = member or reader, permissions.seen_by(reader)
        career = await self.read(ladder.career, reader.guild.id, whose.id, seen)
        await answer(interaction, *career_lines(whose.display_name, career))

    @CommandCog.listener("on_guild_available")
    async def note_public_channels(self, guild: discord.Guild) -> None:
        """Store which games' channels are public. Once one is deleted, nothing else says."""
        for number, noted in await self.read(games.channels_noted, guild.id):
            if (channel := guild.get_channel(number)) and permissions.is_public(channel) != noted:
                await self.write(games.note_channel, guild.id, number, was_public=not noted)

    @CommandCog.listener("on_guild_channel_update")
    @CommandCog.listener("on_guild_role_update")
    async def on_rights_changed(
        self, _: object, after: discord.abc.GuildChannel | discord.Role
    ) -> None:
        await self.note_public_channels(after.guild)


def _settings_lines(guild: discord.Guild, settings: Settings) -> Iterator[str]:
    role, channel = guild.get_role(settings.moderator_role or 0), settings.games_channel
    vote = settings.vote_seconds
    yield f"**Moderators:** {role.mention if role else 'those with Manage Messages'}"
    yield f"**Games channel:** {f'<#{channel}>' if channel else 'wherever the challenge is made'}"
    yield f"**Clock:** {clock_words(settings.clock_seconds)}"
    yield f"**Votes:** {f'up to {exactly(vote)}' if vote else 'off, so disputes are rolled for'}"
    if vote:
        yield f"**After its first reaction:** {exactly(settings.seconds_after_first_vote)} more"
    yield f"**House rules:** {house_words(settings.house or {}) or 'the rules as written'}"
    yield f"**Games are quick:** {'by default' if settings.quick else 'only on request'}"
    if role and not role.mentionable:
        yield "⚠️ Ballots cannot ping that role until its settings let anyone mention it."
