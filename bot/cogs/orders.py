"""Orders as commands. Each is put into the notation, so it is read in one way everywhere."""

from typing import Any

from discord import Interaction, app_commands

from bot.cogs.autocomplete import AutocompleteCog, chosen, command_name
from bot.cogs.base import deferred
from bot.interactions.answering import explain
from bot.views.decisions import give_typed, open_the_box
from bot.views.standing import show_receipt
from engine.battle.characters import Join
from engine.battle.movement import Advance, Run
from engine.battle.vehicles.run_over import RunOver
from engine.battle.vehicles.transports import Embark
from engine.core import orders as o
from engine.core.orders import Formation
from engine.core.refusals import Refusal
from engine.service import play

UNIT = "The unit's number"
UNITS = "The unit's number, or several: 1-4,6"
TO = "A square (F5), a direction and distance (east 4), or toward a unit (toward 12)"
TARGET = "The target's number"
SHAPE = "A formation to take up"


def _command(
    kind: type[o.BaseOrder], description: str, run: Any
) -> app_commands.Command[Any, ..., None]:
    return app_commands.Command(name=kind.verb, description=description, callback=run)


class Orders(AutocompleteCog):
    @app_commands.describe(unit=UNITS, to=TO, formation=SHAPE)
    @app_commands.autocomplete(unit=AutocompleteCog.able_units, to=AutocompleteCog.places)
    async def _travel(
        self, interaction: Interaction, unit: str, to: str, formation: Formation | None = None
    ) -> None:
        await self._give(interaction, command_name(interaction), unit, to, formation)

    @app_commands.describe(unit=UNIT, target=TARGET)
    @app_commands.autocomplete(unit=AutocompleteCog.able_units, target=AutocompleteCog.targets)
    async def _aimed(self, interaction: Interaction, unit: str, target: str) -> None:
        await self._give(interaction, command_name(interaction), unit, target)

    move = _command(o.Move, "Move a unit.", _travel)
    run = _command(Run, "Run one die of inches, in place of shooting and charging.", _travel)
    advance = _command(Advance, "Move and run in one order.", _travel)
    charge = _command(o.Charge, "Move into contact and attack.", _aimed)
    runover = _command(RunOver, "Drive a tank at an enemy unit.", _aimed)
    join = _command(Join, "Have a character join a unit.", _aimed)
    embark = _command(Embark, "Put a unit into a transport.", _aimed)

    @app_commands.command()
    @app_commands.describe(
        unit=UNIT, target=TARGET, weapon="In a battle, a gun to fire in place of the best"
    )
    @app_commands.autocomplete(
        unit=AutocompleteCog.able_units,
        target=AutocompleteCog.targets,
        weapon=AutocompleteCog.weapons,
    )
    async def attack(
        self, interaction: Interaction, unit: str, target: str, weapon: str | None = None
    ) -> None:
        """Declare an attack, or shoot."""
        await self._give(interaction, "attack", unit, target, weapon and f"with {weapon}")

    @app_commands.command()
    @app_commands.describe(
        unit="The unit's number. Leave it out to place all that are left.",
        to="A square in your zone",
        formation=SHAPE,
    )
    @app_commands.autocomplete(unit=AutocompleteCog.able_units, to=AutocompleteCog.places)
    async def deploy(
        self,
        interaction: Interaction,
        unit: str = "auto",
        to: str | None = None,
        formation: Formation | None = None,
    ) -> None:
        """Set up one unit, or all of them."""
        await self._give(interaction, "deploy", unit, to, formation)

    @app_commands.command()
    @app_commands.describe(
        unit=UNIT, target=TARGET, aim="lava (the default), none, or a direction such as west 3"
    )
    @app_commands.autocomplete(
        unit=AutocompleteCog.able_units, target=AutocompleteCog.targets, aim=AutocompleteCog.aims
    )
    async def shunt(
        self, interaction: Interaction, unit: str, target: str, aim: str | None = None
    ) -> None:
        """Charge a unit on the bridge, and try to fling it off."""
        await self._give(interaction, "shunt", unit, target, aim)

    @app_commands.command()
    @app_commands.describe(unit=UNIT, to=TO)
    @app_commands.autocomplete(unit=AutocompleteCog.able_units, to=AutocompleteCog.places)
    async def disembark(self, interaction: Interaction, unit: str, to: str | None = None) -> None:
        """Get a unit out of its transport."""
        await self._give(interaction, "disembark", unit, to)

    @app_commands.command()
    @app_commands.describe(unit="The character's number")
    @app_commands.autocomplete(unit=AutocompleteCog.able_units)
    async def leave(self, interaction: Interaction, unit: str) -> None:
        """Have a character leave the unit that it has joined."""
        await self._give(interaction, "leave", unit)

    @app_commands.command()
    @deferred
    async def end(self, interaction: Interaction) -> None:
        """End your turn."""
        ctx = await self.context(interaction)
        await show_receipt(ctx, await ctx.act(play.end_turn))

    @app_commands.command()
    @app_commands.describe(text="Such as: move 1 F5; attack 2 12; end. Leave it out for a box.")
    async def orders(self, interaction: Interaction, text: str | None = None) -> None:
        """Give a whole turn's orders at once."""
        if text is not None:
            await self._give_text(interaction, text)
            return
        try:
            await open_the_box(await self.context(interaction))
        except Refusal as refusal:
            await explain(interaction, refusal)

    async def _give(self, interaction: Interaction, *words: str | None) -> None:
        await self._give_text(interaction, " ".join(chosen(word) for word in words))

    @deferred
    async def _give_text(self, interaction: Interaction, text: str) -> None:
        await give_typed(await self.context(interaction), text)
