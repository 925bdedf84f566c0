"""The commands that only look something up, such as `/board`, `/odds`, `/measure` and `/help`."""

from itertools import groupby
from typing import Literal

from discord import Interaction, app_commands

from bot.cogs.autocomplete import AutocompleteCog, Choices, GameNumber, chosen, matching, which_game
from bot.cogs.base import deferred
from bot.interactions.answering import answer
from bot.interactions.throttling import ODDS
from bot.messages.answers import odds_lines, unit_lines
from bot.messages.text import plain
from bot.views.onlookers import show_board, show_defence_odds
from engine import preview, tape_measure
from engine.content import rulebook
from engine.core import orders as o
from engine.core.onlooker import scene_of
from engine.core.refusals import Unreadable
from engine.core.words import Words
from engine.notation import parse
from render.words import Names, position_in_words

AN_END = "A unit's number, a square (F5), a point (20,14) or the blockade"

HELP = """\
**Warpost referees wargames played by post.** Give orders when you have a minute.

**Start.** `/game new` challenges a member, anyone, or Warpost itself. With `quick`, usual \
decisions answer themselves.
**Play.** In the game's thread, tap **Give orders** on the newest post. Or use `/move`, \
`/attack`, `/charge` and `/end`. Or type a whole turn: `/orders text: move 1 F5; attack 2 12; end`
**Catch up.** The post that pings you for a turn has the score, the losses and \
**Replay last turn**. While an attack waits, give the rest of your turn and end it.
**Look.** `/board`, `/unit`, `/odds`, `/measure` and `/rules`. \
`/game list` shows which games wait for you.
**Save time.** `/standing` answers decisions for you. `/undo` takes an order back. `/away` \
pauses your clocks.
**Beyond the rules.** **Make one up** builds a mishap for an enemy's Critical Miss. \
`/propose` asks your opponent to agree to anything, or to a take-back. \
`/roll` rolls free dice.
**Watch.** `/game list all` finds games, and `/follow` brings them to a channel.
**Finish.** `/game resign`, `/game draw`, `/game replay`, `/ladder` and `/player`.
**Play a season.** Tap **Join** on a league's notice, and see `/league table`. \
Organisers have `/league new` and `/game arrange`.
**Bring your own.** `/army new` builds an army by taps. For files: `/army import` and \
`/scenario import`.

Moderators vote on disputes by reaction, and have `/referee`. Managers have `/setup`."""


async def _topics(interaction: Interaction, typed: str) -> Choices:
    topics = (*rulebook.topics(), *rulebook.special_topics().values())
    return matching(typed, ((each.key, f"{each.title} · {each.page}") for each in topics))


class Lookups(AutocompleteCog):
    @app_commands.command()
    @app_commands.describe(
        focus="A unit or a square, for a close-up",
        text="The position in words, with no picture",
    )
    @which_game(AutocompleteCog.begun_games)
    @app_commands.autocomplete(focus=AutocompleteCog.watched_units)
    @deferred
    async def board(
        self,
        interaction: Interaction,
        focus: str | None = None,
        text: bool = False,
        game: GameNumber | None = None,
    ) -> None:
        """The whole table, a close-up, or the position in words."""
        ctx = await self.watched(interaction, game)
        if text:
            lines = position_in_words(scene_of(ctx.game.state), Names(*ctx.game.names))
            await answer(interaction, *map(plain, lines))
        else:
            await show_board(ctx, chosen(focus))

    @app_commands.command()
    @app_commands.describe(unit="The unit's number")
    @app_commands.autocomplete(unit=AutocompleteCog.all_units)
    @deferred
    async def unit(self, interaction: Interaction, unit: str) -> None:
        """A unit's profile, its state, and what it can reach."""
        game = (ctx := await self.context(interaction)).game
        if not (number := Words(chosen(unit)).maybe_unit()):
            raise Unreadable("Name a unit by its number on the board, such as 12.")
        title, *rest = await ctx.work_out(
            lambda: list(unit_lines(game.state, game.state.unit(number)))
        )
        lines = (plain(line, game.names) for line in rest)
        await answer(interaction, f"**{plain(title, game.names)}**", *lines)

    @app_commands.command()
    @app_commands.describe(
        unit="The attacking unit. Leave it out for the attack that waits for a defence.",
        target="The target's number",
        action="What it would do. An attack, unless you choose another.",
    )
    @app_commands.autocomplete(unit=AutocompleteCog.all_units, target=AutocompleteCog.enemies)
    @deferred
    async def odds(
        self,
        interaction: Interaction,
        unit: str | None = None,
        target: str | None = None,
        action: Literal["attack", "charge", "shunt", "runover"] = "attack",
    ) -> None:
        """The chances of an attack, a charge, a shunt or a run-over."""
        ctx = await self.context(interaction)
        if not unit:
            await show_defence_odds(ctx)
            return
        if not target:
            raise Unreadable("Give /odds a target as well as a unit.")
        order = parse(f"{action} {chosen(unit)} {chosen(target)}")[0]
        assert isinstance(order, o.Assault)
        ctx.limit(ODDS)
        odds = await ctx.in_background(preview.odds, ctx.game.state, order)
        await answer(interaction, *odds_lines(odds))

    @app_commands.command()
    @app_commands.rename(start="from", finish="to")
    @app_commands.describe(start=AN_END, finish=AN_END)
    @app_commands.autocomplete(start=AutocompleteCog.all_units, finish=AutocompleteCog.all_units)
    @deferred
    async def measure(self, interaction: Interaction, start: str, finish: str) -> None:
        """The distance and the line between two units or places."""
        ctx = await self.context(interaction)
        scene, line = await ctx.work_out(
            lambda: tape_measure.measure(ctx.game.state, chosen(start), chosen(finish))
        )
        title = f"**{plain(scene.headline)}** · {plain(scene.outcome)}"
        await ctx.answer(title, plain(line), uploads=[await ctx.draw(scene)])

    @app_commands.command()
    @deferred
    async def help(self, interaction: Interaction) -> None:
        """How to play, on one screen."""
        await answer(interaction, HELP)

    @app_commands.command()
    @app_commands.describe(topic="Such as parry, lava or moving. Leave it out for a list.")
    @app_commands.autocomplete(topic=_topics)
    @deferred
    async def rules(self, interaction: Interaction, topic: str | None = None) -> None:
        """A rule by topic, with its rulings."""
        if topic:
            found = rulebook.topic(chosen(topic))
            await answer(interaction, f"**{found.title}** · {found.page}", found.text)
            return
        pages = groupby(rulebook.topics(), lambda each: each.page)
        lines = (f"**{page}:** {' · '.join(t.title for t in topics)}" for page, topics in pages)
        await answer(interaction, *lines, "Give /rules one of these as its topic.")
