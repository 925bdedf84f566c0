"""The services that commands and controls are handed, and the way of an order into the store."""

import time
from collections import Counter
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from discord import Interaction

from bot.access import permissions
from bot.interactions.answering import caller_of, member_of
from bot.runtime.database import Database
from bot.runtime.render_pool import RenderPool
from bot.runtime.workers import KeyedWorkers
from engine.service import limits, play
from engine.service.controls import Control
from engine.store import games
from engine.store.games import Game
from engine.store.transaction import Caller, Denied, NoSuchGame, Transaction

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

COUNTING = 10  # seconds to wait for a ballot to be read


class Throttle:
    """Limits a member's orders in each minute of real time, and then forgets them all."""

    def __init__(self) -> None:
        self._began = time.monotonic()
        self._counts: Counter[int] = Counter()

    def admit(self, member: int) -> None:
        if time.monotonic() - self._began >= 60:
            self._began, self._counts = time.monotonic(), Counter()
        self._counts[member] += 1
        if self._counts[member] > limits.ORDERS_A_MINUTE:
            raise Denied(f"That is over {limits.ORDERS_A_MINUTE} orders a minute. Wait a moment.")


class Services:
    def __init__(
        self,
        database: Database,
        render_pool: RenderPool,
        deliveries: KeyedWorkers[str],
        counts: KeyedWorkers[int],
    ) -> None:
        self.read, self.write = database.read, database.write
        self.render_pool, self.throttle = render_pool, Throttle()
        self.deliveries = deliveries  # by lane of the outbox
        self.counts = counts  # of the moderators' votes, by game

    async def game_of(self, interaction: Interaction, number: int | None = None) -> Game:
        """The game with that number in this server, or else the one that is meant here.

        Every command, control and autocomplete gets its game here, so none gets a hidden one.
        """
        caller = caller_of(interaction)
        if number is None:
            game = await self.read(games.game_here, caller, interaction.channel_id or 0)
        else:
            game = await self.read(games.game, number, caller.server)
        if not permissions.can_see(member_of(interaction), game):
            tapped = interaction.message
            if game.status == "open" and tapped and tapped.id == game.challenge_message:
                raise Denied("The game would be played in a channel that you cannot see.")
            raise NoSuchGame(game.id)
        interaction.extras["game"] = game
        return game

    async def act(
        self,
        interaction: Interaction,
        game: Game,
        work: Callable[Concatenate[Transaction, Caller, int, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """Do what a player asks in a game: one function of `service.play`, in one transaction."""
        return await self.write(work, self._admitted(interaction, game), game.id, *args, **kwargs)

    async def undo(
        self, interaction: Interaction, game: Game, control: Control | None = None
    ) -> play.Receipt:
        caller = self._admitted(interaction, game)
        if game.waiting_for == "moderators":  # a vote may have been cast that is not yet counted
            self.counts.wake([game.id])
            await self.counts.done(game.id, COUNTING)
        return await self.write(play.undo, caller, game.id, control)

    def _admitted(self, interaction: Interaction, game: Game) -> Caller:
        """Refuse a member who is too fast, or whose order the thread could not be told of."""
        member = member_of(interaction)
        self.throttle.admit(member.id)
        lack = permissions.lacking(member.guild.get_channel(game.parent), permissions.IN_A_THREAD)
        if lack and game.side_of(member.id):
            raise Denied(lack)
        return caller_of(interaction)
