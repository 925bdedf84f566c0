"""`/league`: a season that runs itself."""

from typing import Any, Literal

import discord
from discord import Interaction, app_commands

from bot.access import permissions
from bot.cogs.autocomplete import AutocompleteCog, Choices, GameNumber, chosen, matching, which_game
from bot.cogs.base import deferred
from bot.cogs.games import TERMS
from bot.interactions.answering import answer, caller_of, member_of
from bot.interactions.throttling import SETUPS
from bot.messages.text import verbatim
from bot.views import leagues as views
from bot.views.challenges import seated
from bot.views.leagues import DONE, LeagueContext
from bot.views.moderating import check_organiser
from engine.core.prose import count
from engine.core.refusals import Refusal
from engine.core.sides import named
from engine.core.words import tidy_story
from engine.league.season import LeagueFormat
from engine.service import challenges, leagues, library
from engine.store.leagues import League
from engine.store.tables import LeagueStatus
from engine.store.transaction import Denied

WHO = "Which entrant. The list also has those who have left the server."


def which_league(command: Any) -> Any:
    which = "Which league. Leave it out for the one that is running, or else the latest."
    command = app_commands.autocomplete(name=AutocompleteCog.leagues)(command)
    return app_commands.describe(name=which)(command)


class Leagues(AutocompleteCog):
    league = app_commands.Group(name="league", description="Run and play a season.")

    async def _context(
        self, interaction: Interaction, name: str | None, usual: LeagueStatus = "live"
    ) -> LeagueContext:
        found = await self.services.league_of(interaction, chosen(name), usual)
        return LeagueContext(self.services, interaction, found)

    async def _organised(
        self, interaction: Interaction, name: str | None, usual: LeagueStatus = "live"
    ) -> LeagueContext:
        ctx = await self._context(interaction, name, usual)
        await ctx.check_organiser()
        return ctx

    async def _entrants(self, interaction: Interaction, typed: str) -> Choices:
        try:
            league = (await self._context(interaction, interaction.namespace.name)).league
        except Refusal:
            return []
        present = (each for each in league.entrants.values() if each.member)
        return matching(typed, ((each.member, each.name) for each in present))

    @league.command()
    @app_commands.describe(
        name="What to call it",
        kind="Everybody meets everybody; like meets like for a few rounds; or losers go out",
        scenario="What to play",
        rounds="How many rounds, if not the usual number. Not for a knockout.",
        deadline="Time for each round, such as 14d. An unfinished game then goes to whoever leads.",
        both_sides="Make each pairing two games with the sides swapped, for a lopsided scenario",
        **TERMS,
    )
    @app_commands.rename(kind="format")
    @app_commands.autocomplete(
        scenario=AutocompleteCog.scenarios, house=AutocompleteCog.house_rules
    )
    @deferred
    async def new(
        self,
        interaction: Interaction,
        name: app_commands.Range[str, 1, 40],
        kind: LeagueFormat,
        scenario: str = "skirmish",
        clock: str | None = None,
        house: str = "",
        rounds: app_commands.Range[int, 1, leagues.MOST_ROUNDS] | None = None,
        deadline: str = "none",
        both_sides: bool = False,
        quick: bool | None = None,
        rated: bool | None = None,
    ) -> None:
        """For organisers: open a league in this channel, for members to join."""
        member, caller = member_of(interaction), caller_of(interaction)
        channel = member.guild.get_channel(interaction.channel_id or 0)
        if not isinstance(channel, discord.TextChannel):
            raise Denied("A league opens its games in its channel. Use this in a text channel.")
        await check_organiser(self.services, member, channel.id)
        self.services.throttle.admit(member.id, SETUPS)
        permissions.require(channel, permissions.TO_HOST_A_GAME)
        request = challenges.ChallengeRequest(
            chosen(scenario), clock=clock, house=chosen(house), quick=quick, rated=rated
        )
        charter = leagues.Charter(
            _tidy_name(name),
            kind,
            await self.read(challenges.terms_for, caller.server, request),
            channel.id,
            permissions.is_public(channel),
            rounds or 0,
            deadline,
            both_sides,
        )
        seen, channel_of = permissions.seen_by(member), member.guild.get_channel
        made = await self.write(leagues.create, caller, charter, seen, lambda n: not channel_of(n))
        told = f"**{verbatim(made.name)}** is open, and members join by its notice."
        await answer(interaction, f"{told} When all are in, use /league start.")

    @league.command()
    @app_commands.describe(army="Your army, or your squads, such as: 2 ranged, melee, cavalry")
    @app_commands.autocomplete(army=AutocompleteCog.armies)
    @which_league
    @deferred
    async def join(
        self, interaction: Interaction, name: str | None = None, army: str | None = None
    ) -> None:
        """Enter a league that has not started, or change your army in it."""
        ctx = await self._context(interaction, name, "open")
        where = (ctx.league.server, chosen(army), ctx.league.terms.scenario)
        await views.join(ctx, await self.read(library.army_for, *where, "west") if army else None)

    @league.command()
    @which_league
    @deferred
    async def leave(self, interaction: Interaction, name: str | None = None) -> None:
        """Leave a league. Once it has started, that gives up your games in it."""
        await views.ask_to_leave(await self._context(interaction, name))

    @league.command()
    @which_league
    @deferred
    async def table(self, interaction: Interaction, name: str | None = None) -> None:
        """A league's standings, or a knockout's bracket."""
        await views.show_table(await self._context(interaction, name))

    @league.command()
    @which_league
    @deferred
    async def start(self, interaction: Interaction, name: str | None = None) -> None:
        """For organisers: close the entries and pair the first round."""
        ctx = await self._organised(interaction, name, "open")
        permissions.require(ctx.channel(), permissions.TO_HOST_A_GAME)
        season = (await ctx.write(leagues.start)).season
        sizes = f"{count(season.size, 'entrant')} and {count(season.rounds, 'round')}"
        await answer(
            interaction, f"{ctx.name} has started, with {sizes}. Its games open in a moment."
        )

    @league.command()
    @app_commands.describe(member=WHO)
    @app_commands.autocomplete(member=_entrants)
    @which_league
    @deferred
    async def drop(self, interaction: Interaction, member: str, name: str | None = None) -> None:
        """For organisers: take an entrant out. Their opponents get walkovers."""
        ctx = await self._organised(interaction, name)
        await views.ask_to_drop(ctx, _entrant(ctx.league, member))

    @league.command()
    @app_commands.describe(member=WHO, player="Who takes over their place, army and games")
    @app_commands.autocomplete(member=_entrants)
    @which_league
    @deferred
    async def replace(
        self, interaction: Interaction, member: str, player: discord.Member, name: str | None = None
    ) -> None:
        """For organisers: give an entrant's place to somebody else."""
        ctx = await self._organised(interaction, name)
        newcomer = seated(player, ctx.channel().id)
        await ctx.write(leagues.replace_entrant, _entrant(ctx.league, member), newcomer)
        await answer(interaction, DONE)

    @league.command()
    @app_commands.describe(winner="The side that is to have won")
    @which_game(AutocompleteCog.league_results)
    @deferred
    async def correct(
        self,
        interaction: Interaction,
        winner: Literal["west", "east", "draw"],
        game: GameNumber | None = None,
    ) -> None:
        """For organisers: change the result that a finished game has in its league."""
        found = await self.game_of(interaction, game)
        if not found.league:
            raise Denied(f"Game {found.id} is not part of a league.")
        ctx = await self._organised(interaction, f"#{found.league}")
        await ctx.write(leagues.correct, found.id, winner)
        await answer(interaction, DONE)

    @league.command()
    @which_league
    @deferred
    async def end(self, interaction: Interaction, name: str | None = None) -> None:
        """For organisers: end a league as it stands."""
        await views.ask_to_end(await self._organised(interaction, name))


def _tidy_name(typed: str) -> str:
    """Without the dot at which `chosen` would cut it, or what would pass for a player's name."""
    return named(tidy_story(typed), "(west)", "(east)").replace(" · ", " - ")


def _entrant(league: League, typed: str) -> int:
    """The member who is meant by a suggestion, a mention or a name."""
    wanted = typed.strip().casefold()
    for form in ("{id}", "<@{id}>", "<@!{id}>", "{name}", "@{name}"):
        for each in league.entrants.values():
            if each.member and form.format(id=each.member, name=each.name.casefold()) == wanted:
                return each.member
    raise Denied(f"{league.name} has no entrant “{typed[:40]}”. Choose one from the list.")
