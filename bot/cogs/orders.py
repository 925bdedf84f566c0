"""Orders as commands. Each is put into the notation, so it is read in one way everywhere."""

from typing import Any

from discord import app_commands

from bot import ordering
from bot.answering import Interaction, deferred, explain, game_of
from bot.cogs.autocomplete import aims, chosen, places, targets_of, units_that_may
from bot.cogs.base import Cog
from bot.views.decisions import give_typed, open_the_box
from bot.views.receipts import show_receipt
from engine.core import orders as o
from engine.core.orders import Formation
from engine.core.refusals import Refusal

UNIT = "The unit's number"
UNITS = "The unit's number, or several: 1-4,6"
TO = "A square (F5), a direction and distance (east 4), or toward a unit (toward 12)"
TARGET = "The target's number"
SHAPE = "A formation to take up"


async def give(interaction: Interaction, *words: str | None) -> None:
    await give_text(interaction, " ".join(chosen(word) for word in words))


@deferred
async def give_text(interaction: Interaction, text: str) -> None:
    await give_typed(interaction, await game_of(interaction), text)


def travel(kind: type[o.Travel], description: str) -> app_commands.Command[Any, ..., None]:
    @app_commands.command(name=kind.verb, description=description)
    @app_commands.describe(unit=UNITS, to=TO, formation=SHAPE)
    @app_commands.autocomplete(unit=units_that_may(kind), to=places)
    async def command(
        interaction: Interaction, unit: str, to: str, formation: Formation | None = None
    ) -> None:
        await give(interaction, kind.verb, unit, to, formation)

    return command


def aimed(kind: type[o.BaseOrder], description: str) -> app_commands.Command[Any, ..., None]:
    @app_commands.command(name=kind.verb, description=description)
    @app_commands.describe(unit=UNIT, target=TARGET)
    @app_commands.autocomplete(unit=units_that_may(kind), target=targets_of(kind))
    async def command(interaction: Interaction, unit: str, target: str) -> None:
        await give(interaction, kind.verb, unit, target)

    return command


class Orders(Cog):
    async def cog_load(self) -> None:
        for command in (
            travel(o.Move, "Move a unit."),
            travel(o.Run, "Run one die of inches, in place of shooting and charging."),
            travel(o.Advance, "Move and run in one order."),
            aimed(o.Attack, "Declare an attack, or shoot."),
            aimed(o.Charge, "Move into contact and attack."),
            aimed(o.RunOver, "Drive a tank at an enemy unit."),
            aimed(o.Join, "Have a character join a unit."),
            aimed(o.Embark, "Put a unit into a transport."),
        ):
            self.bot.tree.add_command(command)

    @app_commands.command()
    @app_commands.describe(
        unit="The unit's number. Leave it out to place all that are left.",
        to="A square in your zone",
        formation=SHAPE,
    )
    @app_commands.autocomplete(unit=units_that_may(o.Deploy), to=places)
    async def deploy(
        self,
        interaction: Interaction,
        unit: str = "auto",
        to: str | None = None,
        formation: Formation | None = None,
    ) -> None:
        """Set up one unit, or all of them."""
        await give(interaction, "deploy", unit, to, formation)

    @app_commands.command()
    @app_commands.describe(
        unit=UNIT, target=TARGET, aim="lava (the default), none, or a direction such as west 3"
    )
    @app_commands.autocomplete(unit=units_that_may(o.Shunt), target=targets_of(o.Shunt), aim=aims)
    async def shunt(
        self, interaction: Interaction, unit: str, target: str, aim: str | None = None
    ) -> None:
        """Charge a unit on the bridge, and try to fling it off."""
        await give(interaction, "shunt", unit, target, aim)

    @app_commands.command()
    @app_commands.describe(unit=UNIT, to=TO)
    @app_commands.autocomplete(unit=units_that_may(o.Disembark), to=places)
    async def disembark(self, interaction: Interaction, unit: str, to: str | None = None) -> None:
        """Get a unit out of its transport."""
        await give(interaction, "disembark", unit, to)

    @app_commands.command()
    @app_commands.describe(unit="The character's number")
    @app_commands.autocomplete(unit=units_that_may(o.Leave))
    async def leave(self, interaction: Interaction, unit: str) -> None:
        """Have a character leave the unit that it has joined."""
        await give(interaction, "leave", unit)

    @app_commands.command()
    @deferred
    async def end(self, interaction: Interaction) -> None:
        """End your turn."""
        game = await game_of(interaction)
        await show_receipt(interaction, await ordering.end_turn(interaction, game))

    @app_commands.command()
    @app_commands.describe(text="Such as: move 1 F5; attack 2 12; end. Leave it out for a box.")
    async def orders(self, interaction: Interaction, text: str | None = None) -> None:
        """Give a whole turn's orders at once."""
        if text is not None:
            await give_text(interaction, text)
            return
        try:
            await open_the_box(interaction, await game_of(interaction))
        except Refusal as refusal:
            await explain(interaction, refusal)
