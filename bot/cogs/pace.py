"""The pace of a game: standing orders, taking an order back, and time away."""

import inspect
from collections.abc import Callable, Coroutine
from typing import Any

from discord import Interaction, app_commands

from bot.cogs.base import CommandCog, deferred
from bot.interactions.answering import answer, caller_of
from bot.messages.answers import standing_label
from bot.views.standing import show_receipt, show_standing
from engine.core.orders import SetStanding
from engine.rulesets import STANDING_ORDERS, standing_in_force
from engine.service import preferences
from engine.service.clocks import DAY, in_words
from engine.service.play import go_away
from engine.store.transaction import Denied

Callback = Callable[["Pace", Interaction], Coroutine[Any, Any, None]]


def _with_an_option_for_each_standing_order(command: Callback) -> Callback:
    """Turn the command's `**values` into the options that the rule sets declare."""
    signature = inspect.signature(command)
    cog, interaction, *own, _ = signature.parameters.values()
    declared = [own[0].replace(name=key, annotation=str | None) for key in STANDING_ORDERS]
    vars(command)["__signature__"] = signature.replace(
        parameters=[cog, interaction, *declared, *own]
    )
    for key, standing in STANDING_ORDERS.items():
        choices = [app_commands.Choice(name=value, value=value) for value in standing.choices]
        app_commands.describe(**{key: standing.about})(command)
        app_commands.choices(**{key: choices})(command)
    return command


class Pace(CommandCog):
    @app_commands.command()
    @app_commands.describe(
        unit="Set the defence for this unit alone",
        default="Set them for your future games, in place of this one",
    )
    @_with_an_option_for_each_standing_order
    @deferred
    async def standing(
        self,
        interaction: Interaction,
        unit: int | None = None,
        default: bool = False,
        **values: str | None,
    ) -> None:
        """Show or set your answers ahead of time, so that the game need not wait for you."""
        orders = [
            SetStanding(key, value, unit if standing.unit_of else None)
            for key, standing in STANDING_ORDERS.items()
            if (value := values.get(key))
        ]
        if unit is not None and all(order.unit is None for order in orders):
            raise Denied("Only the defence can be set for one unit. Choose a defence too.")
        if default:
            kept = await self.write(preferences.set_default_standing, interaction.user.id, orders)
            lines = (f"- {standing_label(order)}" for order in standing_in_force(kept))
            await answer(interaction, "**Your new games start with these:**", *lines)
            return
        await show_standing(await self.context(interaction), orders)

    @app_commands.command()
    @deferred
    async def undo(self, interaction: Interaction) -> None:
        """Take back your last order, if it rolled no dice and nobody has acted since."""
        ctx = await self.context(interaction)
        await show_receipt(ctx, await ctx.undo())

    @app_commands.command()
    @app_commands.describe(days="For how long. 0 says that you are back.")
    @deferred
    async def away(
        self, interaction: Interaction, days: app_commands.Range[int, 0, 14] = 7
    ) -> None:
        """Pause your clocks in this server, for up to 14 days a game in all."""
        self.services.throttle.admit(interaction.user.id)
        granted = await self.write(go_away, caller_of(interaction), days * DAY)
        running = "your 14 days are used up" if days else "your clock runs"
        lines = [
            f"Game {game.id}: {f'away for {in_words(leave)}' if leave else running}."
            for game, leave in granted
        ]
        if any(leave for _, leave in granted):
            lines.append("Giving an order ends it early in that game, and saves the rest.")
        await answer(interaction, *lines)
