"""The pace of a game: standing orders, taking an order back, and time away."""

from discord import Interaction, app_commands

from bot.cogs.base import CommandCog
from bot.interactions import ordering
from bot.interactions.answering import answer, caller_of, deferred
from bot.messages.facts import standing_label
from bot.views.receipts import show_receipt
from bot.views.standing import show_standing
from engine.core.orders import SetStanding, StandingKey
from engine.core.standing import CHOICES
from engine.service import preferences
from engine.service.durations import DAY, in_words
from engine.service.play import go_away
from engine.store.transaction import Denied


def _choices(key: StandingKey) -> list[app_commands.Choice[str]]:
    return [app_commands.Choice(name=value, value=value) for value in CHOICES[key]]


class Pace(CommandCog):
    @app_commands.command()
    @app_commands.describe(
        defence="Parry or Counter-attack",
        suggest="What an enemy's Critical Miss costs",
        accept="Which suggestions you accept",
        split="What a unit does when a shunt splits it",
        fling="Where a charger goes when it loses a shunt",
        unit="Set the defence for this unit alone",
        default="Set them for your future games, in place of this one",
    )
    @app_commands.choices(**{key: _choices(key) for key in CHOICES})
    @deferred
    async def standing(
        self,
        interaction: Interaction,
        defence: str | None = None,
        suggest: str | None = None,
        accept: str | None = None,
        split: str | None = None,
        fling: str | None = None,
        unit: int | None = None,
        default: bool = False,
    ) -> None:
        """Show or set your answers ahead of time, so that the game need not wait for you."""
        if unit is not None and not defence:
            raise Denied("Only the defence can be set for one unit. Choose a defence too.")
        values = dict(zip(CHOICES, (defence, suggest, accept, split, fling), strict=True))
        orders = [
            SetStanding(key, value, unit if key == "defence" else None)
            for key, value in values.items()
            if value
        ]
        if default:
            kept = await self.write(preferences.set_default_standing, interaction.user.id, orders)
            lines = (f"- {standing_label(order)}" for order in kept.orders())
            await answer(interaction, "**Your new games start with these:**", *lines)
            return
        await show_standing(self.services, interaction, await self.game_of(interaction), orders)

    @app_commands.command()
    @deferred
    async def undo(self, interaction: Interaction) -> None:
        """Take back your last order, if it rolled no dice and nobody has acted since."""
        await show_receipt(
            interaction,
            await ordering.undo(self.services, interaction, await self.game_of(interaction)),
        )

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
        lines = (
            f"Game {game.id}: {f'away for {in_words(leave)}' if leave else running}."
            for game, leave in granted
        )
        back = (
            ["Giving an order ends it early in that game, and saves the rest."]
            if any(leave for _, leave in granted)
            else []
        )
        await answer(interaction, *lines, *back)
