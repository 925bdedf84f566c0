"""What a command or a tap is handled with: the services, the interaction and its game."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Concatenate, ParamSpec, TypeAlias, TypeVar
from weakref import WeakValueDictionary

from discord import Interaction, Member
from discord.ui import View

from bot.access import permissions
from bot.interactions.answering import answer, caller_of, member_of
from bot.interactions.throttling import ORDERS, Rate, Throttle
from bot.runtime.database import Database
from bot.runtime.pools import Pools, Upload
from bot.runtime.workers import KeyedWorkers
from engine.core.orders import Order
from engine.core.scene import Scene
from engine.core.sides import Side
from engine.offloading import Memo
from engine.service import leagues, play
from engine.service.controls import Control
from engine.service.match import rules_call
from engine.store import games
from engine.store.games import Game
from engine.store.leagues import League
from engine.store.tables import LeagueStatus
from engine.store.transaction import Caller, Denied, NoSuchGame, Transaction

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
GameWork: TypeAlias = Callable[Concatenate[Transaction, Caller, int, Arguments], Result]

COUNTING = 10  # seconds to wait for a ballot to be read


class Services:
    def __init__(
        self,
        database: Database,
        pools: Pools,
        deliveries: KeyedWorkers[str],
        counts: KeyedWorkers[int],
    ) -> None:
        self.read, self.write = database.read, database.write
        self.write_with = database.write_with
        self.pools, self.throttle = pools, Throttle()
        self.turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()  # by game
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
        # Not the game itself: an Interaction is in a cycle, and would keep its state for long.
        interaction.extras |= {"game": game.id, "players": game.names}
        return game

    async def league_of(
        self, interaction: Interaction, name: str, usual: LeagueStatus = "live"
    ) -> League:
        """As `game_of`. With no name, it is the one whose status is `usual`, or else the latest."""
        member = member_of(interaction)
        return await self.read(
            leagues.find, member.guild.id, name, permissions.seen_by(member), usual
        )


@dataclass(frozen=True)
class GameContext:
    """A member's command or tap, with the game that it is about."""

    services: Services
    interaction: Interaction
    game: Game

    @property
    def member(self) -> Member:
        return member_of(self.interaction)

    @property
    def side(self) -> Side:
        """The member's side. One who does not play in the game is refused."""
        return self.game.seat_of(self.member.id)

    async def answer(
        self, *lines: str, view: View | None = None, uploads: Iterable[Upload] = ()
    ) -> None:
        await answer(self.interaction, *lines, view=view, uploads=uploads)

    async def draw(self, scene: Scene) -> Upload:
        return await self.services.pools.draw(self.game.server, scene, self.game.names)

    async def work_out(self, work: Callable[[], Result]) -> Result:
        """Do what asks the rules something. It runs again after each offloaded call it makes."""
        return await self.services.pools.foreground.complete(self.game.server, work)

    async def in_background(
        self,
        function: Callable[Arguments, Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """Call a slow function of the engine or the renderer, in this server's turn."""
        return await self.services.pools.background.run(self.game.server, function, *args, **kwargs)

    async def write(
        self, work: GameWork[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """Do what the member asks in the game: one function of the service, in one transaction."""
        caller = caller_of(self.interaction)
        async with self._turn():
            return await self.services.write(work, caller, self.game.id, *args, **kwargs)

    async def act(
        self, work: GameWork[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """As `write`, for one order of a player's."""
        self._admit()
        return await self.write(work, *args, **kwargs)

    async def submit(
        self, orders: Sequence[Order], control: Control | None = None, box: str | None = None
    ) -> play.Receipt:
        """Give a line of orders. `box` is the turn in which the box that held them was opened."""
        self._admit(len(orders))
        game, caller, memo = self.game, caller_of(self.interaction), Memo(self.game.server)

        def work(tx: Transaction) -> play.Receipt:
            if control and box is not None:
                return play.submit_box(tx, caller, game.id, orders, control, box)
            return play.submit(tx, caller, game.id, orders, control)

        usual = game.waits_for(caller.member) and not self._turn().locked()
        usual = usual and (control is None or game.state.is_at(control.moment))
        async with self._turn():
            if usual:  # the transaction uses the result only if it finds the game as it was
                call = rules_call(game, game.state, caller.cause, self.side, orders)
                await self.services.pools.foreground.compute(memo, call)
            return await self.services.write_with(memo, work)

    async def undo(self, control: Control | None = None) -> play.Receipt:
        self._admit()
        if self.game.waiting_for == "moderators":  # a vote may be cast and not yet counted
            self.services.counts.wake([self.game.id])
            await self.services.counts.done(self.game.id, COUNTING)
        return await self.write(play.undo, control)

    def limit(self, rate: Rate, how_many: int = 1) -> None:
        """Count the request, and refuse it if the member has made too many of its kind."""
        self.services.throttle.admit(self.member.id, rate, how_many)

    def _turn(self) -> asyncio.Lock:
        """A game's changes go one by one, so that the rules do not run on a stale position."""
        return self.services.turns.setdefault(self.game.id, asyncio.Lock())

    def _admit(self, orders: int = 1) -> None:
        """Refuse a member who is too fast, or whose order the thread could not be told of."""
        self.limit(ORDERS, orders)
        if self.game.side_of(self.member.id):
            parent = self.member.guild.get_channel(self.game.parent)
            permissions.require(parent, permissions.IN_A_THREAD)


@dataclass(frozen=True)
class Tap(GameContext):
    control: Control
    argument: str  # a button's own, a select's chosen values, or a modal's own
