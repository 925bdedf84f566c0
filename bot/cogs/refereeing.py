"""`/referee`: a moderator steps into a game."""

from typing import Literal

import discord
from discord import Interaction, app_commands

from bot.access import permissions
from bot.cogs.autocomplete import Choices, chosen, matching
from bot.cogs.base import CommandCog
from bot.cogs.games import WHICH, GameNumber
from bot.interactions.answering import answer, caller_of, deferred
from bot.views.moderating import DONE, ask_to_end, ask_to_rewind, moderated
from engine.core.refusals import Refusal
from engine.core.sides import named
from engine.core.words import LONGEST_STORY, tidy_story
from engine.service import moderation
from engine.service.starting import Player
from engine.store.transaction import Denied


class Refereeing(CommandCog):
    referee = app_commands.Group(name="referee", description="For moderators: step into a game.")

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
    @app_commands.describe(game=WHICH)
    @deferred
    async def pause(self, interaction: Interaction, game: GameNumber | None = None) -> None:
        """Stop a game and its clocks."""
        found = await moderated(self.services, interaction, game)
        await self.write(moderation.pause, caller_of(interaction), found.id)
        await answer(interaction, DONE)

    @referee.command()
    @app_commands.describe(game=WHICH)
    @deferred
    async def resume(self, interaction: Interaction, game: GameNumber | None = None) -> None:
        """Let a paused game go on."""
        found = await moderated(self.services, interaction, game)
        await self.write(moderation.resume, caller_of(interaction), found.id)
        self.services.counts.wake([found.id])  # votes cast in the pause may be enough
        await answer(interaction, DONE)

    @referee.command()
    @app_commands.describe(side="Whose seat", player="Who takes it over", game=WHICH)
    @deferred
    async def replace(
        self,
        interaction: Interaction,
        side: Literal["west", "east"],
        player: discord.Member,
        game: GameNumber | None = None,
    ) -> None:
        """Give a player's seat to somebody else."""
        found = await moderated(self.services, interaction, game)
        if player.bot or not permissions.can_see(player, found):
            raise Denied(f"{player.display_name} cannot play here. Choose a member who can see it.")
        permissions.check_can_play(player, found.parent)
        newcomer = Player(player.id, player.display_name)
        await self.write(
            moderation.replace_player, caller_of(interaction), found.id, side, newcomer
        )
        await answer(interaction, DONE)

    @referee.command()
    @app_commands.describe(turn="Such as “3 east”. Leave it out for the present turn.", game=WHICH)
    @app_commands.autocomplete(turn=_turns)
    @deferred
    async def rewind(
        self, interaction: Interaction, turn: str | None = None, game: GameNumber | None = None
    ) -> None:
        """Take a game back to the start of a turn."""
        found = await moderated(self.services, interaction, game)
        try:
            await self.write(moderation.rewind, caller_of(interaction), found.id, chosen(turn))
        except moderation.Unconfirmed as loss:
            await ask_to_rewind(interaction, found, loss)
        else:
            await answer(interaction, DONE)

    @referee.command()
    @app_commands.describe(winner="Who wins. A draw, unless you say.", reason="Why", game=WHICH)
    @deferred
    async def end(
        self,
        interaction: Interaction,
        winner: Literal["west", "east", "draw"] = "draw",
        reason: app_commands.Range[str, 1, LONGEST_STORY] = "",
        game: GameNumber | None = None,
    ) -> None:
        """End a game. It does not count on the ladder."""
        found = await moderated(self.services, interaction, game)
        await ask_to_end(interaction, found, winner, tidy_story(reason))
