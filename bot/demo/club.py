"""A simulated server with the real bot in it, two players and a moderator."""

from dataclasses import dataclass

import discord
import simcord

from bot.access import permissions
from bot.app import Warpost
from engine.store import games
from engine.store.games import Game

MEMBERS_MAY = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    read_message_history=True,
    add_reactions=True,
    use_application_commands=True,
)


@dataclass
class HandClock:
    """A clock that moves only when it is moved."""

    now: float

    def __call__(self) -> float:
        return self.now


class Club:
    def __init__(self, env: simcord.Env, clock: HandClock) -> None:
        self.env, self.clock = env, clock
        env.backend.bot_user.name = "Warpost"
        self.guild = env.create_guild("The Club")
        self.channel = self.guild.create_text_channel("wargames")
        self.moderators = self.guild.create_role("Moderators", mentionable=True)
        self.mara, self.tomas = self.join("Mara"), self.join("Tomás")
        self.ines = self.join("Inés", self.moderators)
        managing = discord.Permissions(manage_guild=True, manage_channels=True)
        self.host = self.join("Host", self.guild.create_role("Managers", permissions=managing))
        self._grant(self.guild.id, MEMBERS_MAY)
        self.grant_bot(permissions.INVITE)

    @property
    def bot(self) -> Warpost:
        assert isinstance(self.env.bot, Warpost)
        return self.env.bot

    def join(self, name: str, *roles: simcord.RoleHandle) -> simcord.MemberActor:
        return self.guild.add_member(self.env.create_user(name), roles=roles)

    def grant_bot(self, allowed: discord.Permissions) -> None:
        """The simulator gives a bot nearly everything. This one gets what its invite asks for."""
        roles = self.env.backend.get_guild(self.guild.id).roles.values()
        self._grant(next(role.id for role in roles if role.managed), allowed)

    async def game(self, number: int = 1) -> Game:
        return await self.bot.database.read(games.game, number)

    async def thread(self, number: int = 1) -> simcord.ChannelHandle:
        channel = self.env.backend.get_channel((await self.game(number)).thread or 0)
        return simcord.ChannelHandle(self.env, self.guild, channel)

    async def wait(self, seconds: float) -> None:
        """Let time pass, and then one sweep."""
        self.clock.now += seconds
        await self.env.advance_time(self.bot.config.sweep_seconds)

    def _grant(self, role: int, allowed: discord.Permissions) -> None:
        self.env.backend.edit_role(self.guild.id, role, {"permissions": allowed.value})
