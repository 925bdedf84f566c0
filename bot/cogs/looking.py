"""Looking at a game: for its players and for anyone who can see its thread."""

import asyncio
from typing import Literal

from discord import app_commands

from bot.answering import Interaction, answer, deferred, game_of
from bot.cogs.autocomplete import all_units, chosen, enemies
from bot.cogs.base import Cog
from bot.messages.facts import odds_lines, unit_lines
from bot.messages.text import plain
from bot.views.onlookers import show_board, show_defence_odds
from engine import preview
from engine.core import orders as o
from engine.core.notation import parse
from engine.core.onlooker import scene_of
from engine.core.refusals import Unreadable
from engine.core.words import Words
from render.names import Names
from render.words import position_in_words


class Looking(Cog):
    @app_commands.command()
    @app_commands.describe(
        focus="A unit or a square, for a close-up", text="The position in words, with no picture"
    )
    @app_commands.autocomplete(focus=all_units)
    @deferred
    async def board(
        self, interaction: Interaction, focus: str | None = None, text: bool = False
    ) -> None:
        """The whole table, a close-up, or the position in words."""
        game = await game_of(interaction)
        if text:
            lines = position_in_words(scene_of(game.state), Names(*game.names))
            await answer(interaction, *map(plain, lines))
        else:
            await show_board(interaction, game, chosen(focus))

    @app_commands.command()
    @app_commands.describe(unit="The unit's number")
    @app_commands.autocomplete(unit=all_units)
    @deferred
    async def unit(self, interaction: Interaction, unit: str) -> None:
        """A unit's profile, its state, and what it can reach."""
        game = await game_of(interaction)
        if not (number := Words(chosen(unit)).maybe_unit()):
            raise Unreadable("Name a unit by its number on the board, such as 12.")
        title, *rest = await asyncio.to_thread(
            list, unit_lines(game.state, game.state.unit(number))
        )
        lines = (plain(line, game.names) for line in rest)
        await answer(interaction, f"**{plain(title, game.names)}**", *lines)

    @app_commands.command()
    @app_commands.describe(
        unit="The attacking unit. Leave it out for the attack that waits for a defence.",
        target="The target's number",
        action="What it would do. An attack, unless you choose another.",
    )
    @app_commands.autocomplete(unit=all_units, target=enemies)
    @deferred
    async def odds(
        self,
        interaction: Interaction,
        unit: str | None = None,
        target: str | None = None,
        action: Literal["attack", "charge", "shunt", "runover"] = "attack",
    ) -> None:
        """The chances of an attack, a charge, a shunt or a run-over."""
        game = await game_of(interaction)
        if not unit:
            await show_defence_odds(interaction, game)
            return
        if not target:
            raise Unreadable("Give /odds a target as well as a unit.")
        order = parse(f"{action} {chosen(unit)} {chosen(target)}")[0]
        assert isinstance(order, o.Assault)
        odds = await asyncio.to_thread(preview.odds, game.state, order)
        await answer(interaction, *odds_lines(odds))
