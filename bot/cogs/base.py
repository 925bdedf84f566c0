"""What all slash commands share: their services, their handler of errors, and their syncing."""

import functools
import hashlib
import json
import logging
from collections.abc import Callable, Coroutine
from typing import Any, ParamSpec, TypeAlias

from discord import Interaction, app_commands
from discord.ext import commands

from bot.access import permissions
from bot.interactions.answering import caller_of, defer, explain, member_of
from bot.interactions.services import GameContext, Services
from bot.runtime.database import Database
from bot.runtime.fairness import asker
from engine.core.refusals import Refusal
from engine.service import follows
from engine.store import bookkeeping
from engine.store.transaction import Denied

Arguments = ParamSpec("Arguments")
Command: TypeAlias = Callable[Arguments, Coroutine[Any, Any, None]]

ENTRY_POINT = 4  # the type of the command that launches an Activity

log = logging.getLogger(__name__)


class CommandCog(commands.Cog):
    def __init__(self, tree: app_commands.CommandTree, services: Services) -> None:
        self.tree, self.services = tree, services
        self.read, self.write, self.game_of = services.read, services.write, services.game_of

    async def context(self, interaction: Interaction, game: int | None = None) -> GameContext:
        return GameContext(self.services, interaction, await self.game_of(interaction, game))

    async def watched(self, interaction: Interaction, game: int | None) -> GameContext:
        """As `context`, but in a channel that follows games, one of those is meant."""
        if game is None:
            caller, member = caller_of(interaction), member_of(interaction)
            followed = await self.read(follows.followed_from, caller, interaction.channel_id or 0)
            game = next((each.id for each in followed if permissions.can_see(member, each)), None)
        return await self.context(interaction, game)


def deferred(command: Command[Arguments]) -> Command[Arguments]:
    """Defer before a command runs, and answer a refusal in private. A refusal is no error."""

    @functools.wraps(command)
    async def run(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        interaction = next(each for each in args if isinstance(each, Interaction))
        try:
            await defer(interaction)
            await command(*args, **kwargs)
        except Refusal as refusal:
            await explain(interaction, refusal)

    return run


class CommandTree(app_commands.CommandTree):
    async def interaction_check(self, interaction: Interaction) -> bool:
        asker.set(interaction.user.id)
        return True

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError) -> None:
        if isinstance(error, app_commands.CommandInvokeError):
            await explain(interaction, error.original)
        elif isinstance(error, app_commands.TransformerError):
            await explain(interaction, Denied(f"“{error.value}” cannot be used there."))
        else:
            await explain(interaction, error)

    async def sync_if_changed(self, database: Database) -> None:
        """Register the commands if they have changed, here or at Discord. Syncing is rationed.

        Discord refuses a sync that leaves out an Activity's entry point, as the tree's own would.
        """
        application = self.client.application_id or 0
        ours: list[Any] = [command.to_dict(self) for command in self.get_commands()]
        digest = hashlib.sha256(json.dumps(ours, sort_keys=True).encode()).hexdigest()
        key = f"commands:{application}"
        theirs: list[Any] = await self.client.http.get_global_commands(application)
        kept = [command for command in theirs if command["type"] == ENTRY_POINT]
        same = {each["name"] for each in theirs} == {each["name"] for each in (*ours, *kept)}
        if same and await database.read(bookkeeping.recall, key) == digest:
            return
        await self.client.http.bulk_upsert_global_commands(application, [*ours, *kept])
        await database.write(bookkeeping.remember, key, digest)
        log.info("Synced %d commands", len(ours))
