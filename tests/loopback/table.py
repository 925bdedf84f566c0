"""Two members who play through the stand-in. They read the position from the database."""

import asyncio
import random
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import func, select

from bot.messages.ballots import VOTES
from engine import referee
from engine.computer import choose
from engine.core import orders as o
from engine.skirmish.clash import Dispute
from engine.store import games, outbox
from engine.store.tables import BallotRow, PostRow
from tests.loopback.server import Asked, buttons, until

LONGEST_BACKLOG = 4  # posts that a player does not wait to see
GLANCE = 0.25  # seconds


class Given(NamedTuple):
    game: int
    side: str
    order: str
    asked: Asked


class Table:
    def __init__(self, server, database, moderators, name, *, solo=False, **terms):
        self.server, self.database, self.moderators = server, database, moderators
        self.west = server.member(f"{name} West")
        self.east = server.backend.bot_user.id if solo else server.member(f"{name} East")
        self.terms = terms
        self.chance = random.Random(name)
        self.challenges, self.given = [], []

    async def play(self, again=lambda: False):
        """Play a game to its end, and then others for as long as `again` says."""
        begun = False
        while True:
            await self.server.served()
            if unfinished := await self.database.read(games.games_of, self.server.id, self.west):
                begun = True
                await self.act(unfinished[0])
            elif begun and not again():
                return
            else:
                await self.challenge(within=10)  # the bot may have been killed

    async def ask_about_mishaps(self):
        """Or their standing orders would accept each, and nothing would go to a vote."""
        server = self.server
        for member in {self.west, self.east} - {server.backend.bot_user.id}:
            asked = server.slash(member, server.lobby, "standing", accept="ask", default=True)
            await asked.answered()

    async def challenge(self, within=120):
        server = self.server
        asked = server.slash(self.west, server.lobby, "game new", opponent=self.east, **self.terms)
        self.challenges.append(asked)
        await asked.answered(within)

    async def act(self, game):
        """Do whatever the game is waiting for, or else wait a moment."""
        if game.status == "open" and game.challenge_message:
            message = self.server.backend.get_message(game.lobby, game.challenge_message)
            await self.server.click(self.east, message, buttons(message)[0]).answered(within=10)
            return
        backlog, ballot = await self.database.read(_outlook, game.id)
        if game.thread and ballot:
            # Always the same for one ballot: a moderator with two reactions is not counted.
            emoji = random.Random(ballot).choice([VOTES[each] for each in VOTES if each != "own"])
            for moderator in self.moderators:
                self.server.backend.add_reaction(game.thread, ballot, emoji, moderator)
            await self._news(game)
        elif game.thread and backlog <= LONGEST_BACKLOG and self._is_ours(game):
            await self._give(game, await asyncio.to_thread(self._choose, game.state))
        else:
            await self._news(game)

    def _is_ours(self, game):
        return game.waiting_for in game.seats and not game.seats[game.waiting_for].computer

    def _choose(self, state):
        """Whoever may dispute does, so that there are votes."""
        pleas = [each.order for each in referee.options(state)] if state.pending else []
        pleas = [order for order in pleas if isinstance(order, Dispute)]
        return self.chance.choice(pleas) if pleas else choose(state, "recruit")

    async def _give(self, game, order):
        """By the newest post's button if it has one for this, and else by a command."""
        server, member = self.server, game.seats[game.waiting_for].member
        await server.served()
        newest = server.standin.posts(game.thread)[-1:]
        ending = f":{game.state.number}::{order}"
        if fitting := [each for post in newest for each in buttons(post) if each.endswith(ending)]:
            asked = server.click(member, newest[0], fitting[0])
        elif order == o.End():
            asked = server.slash(member, game.thread, "end")
        else:
            asked = server.slash(member, game.thread, "orders", text=str(order))
        self.given.append(Given(game.id, game.waiting_for, str(order), asked))
        await asked.answered(within=6)
        if not asked.confirmed:
            await asyncio.sleep(GLANCE)

    async def _news(self, game):
        """Wait for a new post. Fifty tables that polled the database would starve the bot."""
        channel = self.server.backend.messages[game.thread or game.lobby]
        seen = len(channel)
        with suppress(TimeoutError):
            await until(lambda: len(channel) > seen, within=2)
        await asyncio.sleep(GLANCE)


async def all_sent(database):
    unsent = select(func.count()).where(~PostRow.set_aside)
    while await database.read(lambda tx: tx.session.scalar(unsent)):  # noqa: ASYNC110
        await asyncio.sleep(GLANCE)


def _outlook(tx, game):
    waiting = (PostRow.lane == outbox.thread_lane(game), ~PostRow.set_aside)
    backlog = tx.session.scalar(select(func.count()).where(*waiting))
    return backlog, tx.session.scalar(select(BallotRow.message).filter_by(game=game))
