"""Hands each click, choice and filled-in modal to its action."""

import discord

from bot.answering import Interaction, defer, explain, game_of
from bot.cogs.base import Cog
from bot.views import challenges, decisions, onlookers, panel, standing
from bot.views.controls import read_tap

HANDLERS = (challenges, decisions, onlookers, panel, standing)  # importing them attaches them
TAPS = (discord.InteractionType.component, discord.InteractionType.modal_submit)


class Taps(Cog):
    @Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type not in TAPS or not (found := read_tap(dict(interaction.data or {}))):
            return
        action, tap = found
        try:
            if action.manner != "modal":
                await defer(interaction, in_place=action.manner == "in place")
            game = await game_of(interaction, tap.control.game or None)
            await action.handler(interaction, game, tap)
        except Exception as error:
            await explain(interaction, error)
