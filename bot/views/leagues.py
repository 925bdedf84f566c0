"""A league's controls: joining it, choosing an army, leaving, and what an organiser confirms."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Concatenate, ParamSpec, TypeVar

import discord
from discord import ButtonStyle, Interaction

from bot.access import permissions
from bot.interactions.answering import answer, caller_of, member_of
from bot.interactions.services import Services
from bot.interactions.throttling import SETUPS
from bot.messages.leagues import bracket_drawn, table_drawn, table_lines
from bot.messages.text import cut, verbatim
from bot.runtime.pools import Pools, Upload
from bot.views import actions
from bot.views.actions import ControlId
from bot.views.army_choice import ArmyChoice, in_brief
from bot.views.confirming import FOR_GOOD, ask
from bot.views.controls import layout
from bot.views.moderating import check_organiser
from engine.core.army import Army
from engine.core.prose import listed
from engine.core.sides import SIDES
from engine.service import leagues
from engine.service.controls import Control
from engine.service.starting import default_army
from engine.store.leagues import League, NoSuchLeague, league_of
from engine.store.tables import LeagueStatus
from engine.store.transaction import Caller, Denied, Transaction
from render.league import bracket_picture, table_picture

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

DONE = "Done. The league's channel is told."


@dataclass(frozen=True)
class LeagueContext:
    """A member's command or tap, with the league that it is about."""

    services: Services
    interaction: Interaction
    league: League
    argument: str = ""

    @property
    def member(self) -> discord.Member:
        return member_of(self.interaction)

    @property
    def name(self) -> str:
        return f"**{verbatim(self.league.name)}**"

    def channel(self) -> discord.abc.GuildChannel:
        """The league's own, for whatever cannot be done without it."""
        if not (found := self.member.guild.get_channel(self.league.audience.channel)):
            raise Denied(f"The channel of {self.league.name} is gone.", "end a league")
        return found

    async def write(
        self,
        work: Callable[Concatenate[Transaction, Caller, int, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        self.services.throttle.admit(self.member.id)
        caller = caller_of(self.interaction)
        return await self.services.write(work, caller, self.league.id, *args, **kwargs)

    async def check_organiser(self) -> None:
        await check_organiser(self.services, self.member, self.league.audience.channel)


def of_a_league(
    handler: Callable[[LeagueContext], Awaitable[None]],
) -> Callable[[Services, Interaction, ControlId], Awaitable[None]]:
    """Hand a tap its league, if the member may see it. Its control has that in a game's place."""

    async def handle(services: Services, interaction: Interaction, tap: ControlId) -> None:
        member = member_of(interaction)
        league = await services.read(league_of, tap.control.game, member.guild.id)
        if league.mark != tap.control.mark or not permissions.belongs_to(member, league.audience):
            raise NoSuchLeague
        await handler(LeagueContext(services, interaction, league, tap.argument))

    return handle


def control_of(league: League) -> Control:
    return Control(league.id, "west", 0, mark=league.mark)


def notice_controls(league: League) -> discord.ui.View | None:
    control, scenario = control_of(league), league.terms.scenario
    if league.status != "open":
        return news_controls(league)
    forces = "Choose squads" if scenario.squads else "Choose army"
    return layout(
        [
            actions.JOIN_LEAGUE.button(control, "Join", style=ButtonStyle.success),
            None if scenario.units else actions.LEAGUE_ARMIES.button(control, forces),
            actions.LEAVE_LEAGUE.button(control, "Leave"),
        ]
    )


def news_controls(league: League) -> discord.ui.View | None:
    label = "Bracket" if league.season.format == "knockout" else "Table"
    return layout([actions.LEAGUE_TABLE.button(control_of(league), label)])


async def join(ctx: LeagueContext, army: Army | None = None) -> None:
    leagues.check_status(ctx.league, "open")
    permissions.check_can_play(ctx.member, ctx.channel().id)
    if army:
        ctx.services.throttle.admit(ctx.member.id, SETUPS)
    league = await ctx.write(leagues.join, army)
    own = league.army_of(ctx.member.id)
    brought = [] if league.terms.scenario.units else await _you_bring(ctx, own)
    await answer(ctx.interaction, f"You are in {ctx.name}.", *brought)


async def pick_army(ctx: LeagueContext) -> None:
    leagues.check_status(ctx.league, "open")
    choice, control = _choice(ctx), control_of(ctx.league)
    selects = await choice.selects(actions.PICK_LEAGUE_ARMY, control, ctx.member.id)
    verb = "Take this" if ctx.league.seed_of(ctx.member.id) else "Join with this"
    take = actions.TAKE_LEAGUE_ARMY.button(control, verb, ctx.argument, ButtonStyle.success)
    await answer(
        ctx.interaction,
        *await _you_bring(ctx, await choice.army() or ctx.league.army_of(ctx.member.id)),
        "Nobody sees it before your first game.",
        view=layout(*selects, [None if choice.lacking else take]),
    )


async def take_army(ctx: LeagueContext) -> None:
    await join(ctx, await _choice(ctx).army())


async def ask_to_leave(ctx: LeagueContext) -> None:
    """Before the start there is nothing to lose, and so nothing to ask."""
    _check_plays(ctx.league, ctx.member.id, "You are")
    if ctx.league.status == "open":
        await leave(ctx, "open")
        return
    question = f"Leave {ctx.name}, and give up every game that you have left in it? {FOR_GOOD}"
    yes = actions.QUIT_LEAGUE.button(control_of(ctx.league), "Leave the league")
    await ask(ctx.interaction, question, yes)


async def leave(ctx: LeagueContext, status: LeagueStatus = "live") -> None:
    await ctx.write(leagues.leave, status)
    await answer(ctx.interaction, f"You have left {ctx.name}.")


async def ask_to_drop(ctx: LeagueContext, member: int) -> None:
    name = ctx.league.entrants[ctx.league.seed_of(member) or 0].name
    _check_plays(ctx.league, member, f"{name} is")
    question = f"Drop {verbatim(name)} from {ctx.name}?"
    if ctx.league.status == "live":
        question += f" Any game that they are playing in it is lost. {FOR_GOOD}"
    yes = actions.DROP_ENTRANT.button(control_of(ctx.league), "Drop", str(member))
    await ask(ctx.interaction, question, yes)


async def drop(ctx: LeagueContext) -> None:
    await ctx.check_organiser()
    await ctx.write(leagues.drop, int(ctx.argument))
    await answer(ctx.interaction, DONE)


async def ask_to_end(ctx: LeagueContext) -> None:
    leagues.check_status(ctx.league, "open", "live")
    winner = ctx.league.season.winner()
    result = f"won by {verbatim(ctx.league.entrants[winner].name)}" if winner else "with no winner"
    question = f"End {ctx.name} now, {result}? Its unfinished games go on, and do not count."
    yes = actions.END_LEAGUE.button(control_of(ctx.league), "End the league")
    await ask(ctx.interaction, f"{question} {FOR_GOOD}", yes)


async def end(ctx: LeagueContext) -> None:
    await ctx.check_organiser()
    await ctx.write(leagues.end)
    await answer(ctx.interaction, DONE)


async def show_table(ctx: LeagueContext) -> None:
    uploads = await table_uploads(ctx.services.pools, ctx.league, ctx.league.season.round)
    await answer(ctx.interaction, *table_lines(ctx.league), uploads=uploads)


async def table_uploads(pools: Pools, league: League, after: int) -> tuple[Upload, ...]:
    """The bracket as it is, or the table after a round. Before the first there is none."""
    draw, season = pools.foreground.run, league.season
    if season.format == "knockout" and season.round:
        rounds = bracket_drawn(league)
        latest = [slots for _, slots in rounds if any(slots)][-1]
        told = f"The bracket. Furthest on: {listed(each.name for each in latest if each)}."
        png = await draw(league.server, bracket_picture, league.name, rounds)
        return (Upload("bracket.png", png, cut(told, 1000)),)
    if not after:
        return ()
    headings, lines, key = table_drawn(league, season.up_to(after))
    told = f"The table: {listed(f'{each.name} {each.figures[-1]}' for each in lines)}."
    png = await draw(league.server, table_picture, league.name, headings, lines, key)
    return (Upload("table.png", png, cut(told, 1000)),)


def _check_plays(league: League, member: int, who_is: str) -> None:
    """Refuse before asking, where the answer could change nothing."""
    leagues.check_status(league, "open", "live")
    if not league.plays(member):
        raise Denied(f"{who_is} not in {league.name}.")


def _choice(ctx: LeagueContext) -> ArmyChoice:
    league = ctx.league
    return ArmyChoice(ctx.services, league.server, league.terms.scenario, SIDES, ctx.argument)


async def _you_bring(ctx: LeagueContext, army: Army | None) -> list[str]:
    """With no army of their own, an entrant has the scenario's for whichever side they play."""
    west, east = await ctx.services.pools.foreground.complete(
        ctx.league.server,
        lambda: [in_brief(army or default_army(ctx.league.terms.scenario, s)) for s in SIDES],
    )
    if west == east:
        return [f"**You bring** {west}"]
    return [f"**As west, you bring** {west}", f"**As east, you bring** {east}"]
