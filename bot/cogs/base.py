"""What all cogs share."""

from typing import TYPE_CHECKING

from discord.ext import commands

if TYPE_CHECKING:
    from bot.app import Warpost


class Cog(commands.Cog):
    def __init__(self, bot: "Warpost") -> None:
        self.bot = bot
        self.read, self.write = bot.database.read, bot.database.write
