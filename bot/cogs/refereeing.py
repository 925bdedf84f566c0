"""`/referee`: a moderator steps into a game."""

from typing import Literal

import discord
from discord import app_commands

from bot import permissions
from bot.answering import Interaction, answer, caller_of, deferred, game_of
from bot.cogs.autocomplete import chosen, matching
from bot.cogs.base import Cog
from bot.cogs.games import WHICH, GameNumber
from bot.views.challenges import check_can_play
from bot.views.moderating import DONE, ask_to_end, ask_to_rewind, moderated
from engine.core.notation import LONGEST_STORY, tidy_story
from engine.core.refusals import Refusal
from engine.core.sides import named
from engine.service import moderation
from engine.service.starting import Player
from engine.store.transaction import Denied


async def _turns(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    try:
        game = await game_of(interaction, interaction.namespace.game)
    except Refusal:
        return []
    turns = await interaction.client.database.read(moderation.turns_to_rewind_to, game.id)
    return matching(typed, ((key, f"{key} · {named(n, *game.names)}") for key, n in turns.items()))


class Refereeing(Cog):
    referee = app_commands.Group(name="referee", description="For moderators: step into a game.")

    @referee.command()
    @app_commands.describe(game=WHICH)
    @deferred
    async def pause(self, interaction: Interaction, game: GameNumber | None = None) -> None:
        """Stop a game and its clocks."""
        found = await moderated(interaction, game)
        await self.write(moderation.pause, caller_of(interaction), found.id)
        await answer(interaction, DONE)

    @referee.command()
    @app_commands.describe(game=WHICH)
    @deferred
    async def resume(self, interaction: Interaction, game: GameNumber | None = None) -> None:
        """Let a paused game go on."""
        found = await moderated(interaction, game)
        await self.write(moderation.resume, caller_of(interaction), found.id)
        self.bot.counts.wake([found.id])  # votes cast in the pause may be enough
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
        found = await moderated(interaction, game)
        if player.bot or not permissions.can_see(player, found):
            raise Denied(f"{player.display_name} cannot play here. Choose a member who can see it.")
        check_can_play(player, found.parent)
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
        found = await moderated(interaction, game)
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
        found = await moderated(interaction, game)
        await ask_to_end(interaction, found, winner, tidy_story(reason))
