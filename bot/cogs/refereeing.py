"""`/referee`: a moderator steps into a game."""

from typing import Literal

import discord
from discord import Interaction, app_commands

from bot.access import permissions
from bot.cogs.autocomplete import AutocompleteCog, Choices, GameNumber, chosen, matching, which_game
from bot.cogs.base import deferred
from bot.cogs.rulings import EFFECTS, Story, check_no_story_is_lost, read_ruling
from bot.interactions.services import GameContext
from bot.views.building import CORRECTION, open_builder
from bot.views.moderating import DONE, ask_to_end, ask_to_rewind, check_moderator
from engine.core.effects import Correct
from engine.core.refusals import Refusal
from engine.core.sides import named
from engine.core.words import LONGEST_STORY, tidy_story
from engine.service import moderation
from engine.service.starting import Player
from engine.store.transaction import Denied


class Refereeing(AutocompleteCog):
    referee = app_commands.Group(name="referee", description="For moderators: step into a game.")

    async def _moderated(self, interaction: Interaction, game: int | None) -> GameContext:
        ctx = await self.context(interaction, game)
        await check_moderator(ctx, "/referee is")
        return ctx

    async def _turns(self, interaction: Interaction, typed: str) -> Choices:
        try:
            game = await self.game_of(interaction, interaction.namespace.game)
        except Refusal:
            return []
        turns = await self.read(moderation.turns_to_rewind_to, game.id)
        return matching(
            typed, ((key, f"{key} · {named(n, *game.names)}") for key, n in turns.items())
        )

    @referee.command()
    @which_game(AutocompleteCog.live_games)
    @deferred
    async def pause(self, interaction: Interaction, game: GameNumber | None = None) -> None:
        """Stop a game and its clocks."""
        ctx = await self._moderated(interaction, game)
        await ctx.write(moderation.pause)
        await ctx.answer(DONE)

    @referee.command()
    @which_game(AutocompleteCog.live_games)
    @deferred
    async def resume(self, interaction: Interaction, game: GameNumber | None = None) -> None:
        """Let a paused game go on."""
        ctx = await self._moderated(interaction, game)
        await ctx.write(moderation.resume)
        self.services.counts.wake([ctx.game.id])  # votes cast in the pause may be enough
        await ctx.answer(DONE)

    @referee.command()
    @app_commands.describe(side="Whose seat", player="Who takes it over")
    @which_game(AutocompleteCog.live_games)
    @deferred
    async def replace(
        self,
        interaction: Interaction,
        side: Literal["west", "east"],
        player: discord.Member,
        game: GameNumber | None = None,
    ) -> None:
        """Give a player's seat to somebody else."""
        ctx = await self._moderated(interaction, game)
        if player.bot or not permissions.can_see(player, ctx.game):
            raise Denied(f"{player.display_name} cannot play here. Choose a member who can see it.")
        permissions.check_can_play(player, ctx.game.parent)
        newcomer = Player(player.id, player.display_name)
        await ctx.write(moderation.replace_player, side, newcomer)
        await ctx.answer(DONE)

    @referee.command()
    @app_commands.describe(turn="Such as “3 east”. Leave it out for the present turn.")
    @which_game(AutocompleteCog.live_games)
    @app_commands.autocomplete(turn=_turns)
    @deferred
    async def rewind(
        self, interaction: Interaction, turn: str | None = None, game: GameNumber | None = None
    ) -> None:
        """Take a game back to the start of a turn."""
        ctx = await self._moderated(interaction, game)
        try:
            await ctx.write(moderation.rewind, chosen(turn))
        except moderation.Unconfirmed as loss:
            await ask_to_rewind(ctx, loss)
        else:
            await ctx.answer(DONE)

    @referee.command()
    @app_commands.describe(text=EFFECTS, reason="Why")
    @which_game(AutocompleteCog.live_games)
    @deferred
    async def correct(
        self,
        interaction: Interaction,
        text: str = "",
        reason: Story = "",
        game: GameNumber | None = None,
    ) -> None:
        """Put something right on the table: kill, revive, move or ready a unit."""
        ctx = await self._moderated(interaction, game)
        if not text:
            check_no_story_is_lost(reason)
            await open_builder(ctx, CORRECTION)
            return
        order = read_ruling("correct", text, reason)
        assert isinstance(order, Correct)
        await ctx.write(moderation.step_in, order)
        await ctx.answer(DONE)

    @referee.command()
    @app_commands.describe(winner="Who wins. A draw, unless you say.", reason="Why")
    @which_game(AutocompleteCog.live_games)
    @deferred
    async def end(
        self,
        interaction: Interaction,
        winner: Literal["west", "east", "draw"] = "draw",
        reason: app_commands.Range[str, 1, LONGEST_STORY] = "",
        game: GameNumber | None = None,
    ) -> None:
        """End a game. It does not count on the ladder."""
        ctx = await self._moderated(interaction, game)
        await ask_to_end(ctx, winner, tidy_story(reason))
