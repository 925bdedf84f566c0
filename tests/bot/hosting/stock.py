"""Plays games straight into a database, and stores one for later versions to be tested on.

`python -m tests.bot.hosting.stock` writes `stored/REVISION.db`. Run it once for each released
revision, and leave the older files as they are.
"""

import asyncio
import tempfile
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from bot.hosting.backups import back_up
from bot.runtime.database import Database
from engine import referee
from engine.computer import choose
from engine.content.builder import editing
from engine.content.library import bundled_army
from engine.notation import parse
from engine.service import challenges, drafts, follows, library, play, preferences, threads, votes
from engine.service.starting import Player
from engine.skirmish.clash import Dispute
from engine.store import games, outbox
from engine.store.connecting import latest_revision
from engine.store.transaction import Caller, Shards

STORED = Path(__file__).with_name("stored")
SERVER, LOBBY, NEWS = 1300000000000000001, 1300000000000000002, 1300000000000000003
MARA, TOMAS, INES = 1100000000000000001, 1100000000000000002, 1100000000000000003
NAMES = {MARA: "Mara", TOMAS: "Tomás", INES: "Inés"}
THEN = 1_790_000_000
MID_ATTACK, AT_A_VOTE, BATTLE, FINISHED, CHALLENGE = 1, 2, 3, 4, 5


class Stock:
    """Does to the store what the cogs and the courier would."""

    def __init__(self, database, first_id=1400000000000000000, server=SERVER):
        self.database, self.server, self._ids = database, server, count(first_id)

    def caller(self, member):
        return Caller(str(next(self._ids)), self.server, member, NAMES.get(member, "Member"))

    async def game(self, number):
        return await self.database.read(games.game, number)

    async def challenge(self, **wish):
        rival = Player(TOMAS, NAMES[TOMAS])
        wish = challenges.ChallengeRequest(**wish)
        offer = await self.database.read(
            challenges.offer_for, self.server, wish, LOBBY, LOBBY, rival
        )
        return (await self.database.write(challenges.challenge, self.caller(MARA), offer)).id

    async def start(self, **wish):
        number = await self.challenge(**wish)
        await self.database.write(challenges.accept, self.caller(TOMAS), number)
        await self.database.write(threads.thread_opened, number, next(self._ids))
        return number

    async def order(self, number, member, text):
        return await self.database.write(play.submit, self.caller(member), number, parse(text))

    async def deliver(self, number):
        for lane in (outbox.thread_lane(number), f"challenge:{number}", f"channel:{NEWS}"):
            parcel = await self.database.write(outbox.take_next, lane)
            while parcel:
                parcel = await self.database.write(threads.delivered, lane, parcel, next(self._ids))

    async def play(self, number, until=lambda state: False):
        """Play with the computer's orders, disputing whatever can be. The last posts wait."""
        while (game := await self.game(number)).waiting_for and not until(game.state):
            await self.deliver(number)
            if game.waiting_for == "moderators":
                (ballot,) = await self.database.read(votes.open_ballots, Shards(), game=number)
                read = {ballot.message: votes.BallotReading({"roll": [1, 2, 3]}, [])}
                await self.database.write(votes.count_votes, ballot, read)
            else:
                member = game.seats[game.waiting_for].member
                await self.order(number, member, str(next_order(game.state)))
        return game


def next_order(state):
    answers = [each.order for each in referee.options(state)] if state.pending else []
    return next((a for a in answers if isinstance(a, Dispute)), None) or choose(state, "recruit")


async def _fill(database):
    stock = Stock(database)
    await database.write(follows.follow, stock.caller(INES), NEWS, follows.ALL_GAMES, "turns")
    await database.write(library.keep, stock.caller(MARA), _own_army())
    draft = await database.write(drafts.edit, stock.caller(MARA), "night watch")
    await database.write(drafts.revise, stock.caller(MARA), draft, editing.remove(draft.army, (0,)))
    await database.write(preferences.set_default_standing, MARA, parse("standing split regroup"))

    attacked = await stock.play(await stock.start(), _at("defence"))
    await stock.order(attacked.id, attacked.seats[attacked.state.side].member, "end")
    disputed = await stock.start()
    for member in (MARA, TOMAS):
        await stock.order(disputed, member, "standing accept ask")
    assert (await stock.play(disputed, _at("ruling"))).waiting_for == "moderators"
    await stock.deliver(AT_A_VOTE)
    battle = await stock.start(scenario="cross-the-bridge", house="turns=2")
    await stock.play(battle, lambda state: (state.turn, state.side) == (1, "east"))
    await stock.play(await stock.start(house="turns=1"))
    await stock.challenge()


def _at(decision):
    return lambda state: state.waiting.decision == decision


def _own_army():
    return replace(bundled_army("one-of-each"), name="Night Watch")


async def main():
    with tempfile.TemporaryDirectory() as folder:
        address = f"sqlite:///{folder}/warpost.sqlite3"
        database = Database(address, lambda: THEN, new_secret=lambda: "5ec2e7" * 10)
        await database.open()
        await _fill(database)
        await database.close()
        await back_up(address, STORED / f"{latest_revision()}.db", force=True)


if __name__ == "__main__":
    asyncio.run(main())
