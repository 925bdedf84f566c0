import pytest

from engine.service.rounds import BETWEEN_OPENINGS
from engine.store.leagues import league_of
from tests.bot.harness import public, said

MORE = ("Ada", "Bo", "Cy", "Di")


class Cup:
    """League 1, organised by the host. Mara, Tomás and Sam are its first entrants."""

    def __init__(self, table):
        self.table, self.channel = table, table.channel
        self.members = [table.mara, table.tomas, table.sam, *map(table.join, MORE)]

    async def organise(self, command, confirm=None, by=None, **options):
        by = by or self.table.host
        answer = await by.slash(self.channel, f"league {command}", **options)
        if confirm:
            await by.click(answer.response, label=confirm)
        return said(answer)

    async def open(self, kind="round-robin", entrants=3, **options):
        told = await self.organise("new", **{"name": "Spring Cup", "format": kind} | options)
        assert "⚠️" not in told, told
        for member in self.members[:entrants]:
            assert "You are in" in said(await member.click(self.notice, label="Join"))

    async def start(self, *args, **options):
        await self.open(*args, **options)
        assert "has started" in await self.organise("start")
        await self.table.wait(0)

    async def league(self):
        return await self.table.bot.database.read(league_of, 1, self.table.guild.id)

    async def games(self):
        """Those that are being played."""
        season = (await self.league()).season
        return [await self.table.game(each.game) for each in season.undecided if each.game]

    def member(self, number):
        return next(each for each in self.members if each.id == number)

    async def seeded(self, seed):
        return self.member((await self.league()).entrants[seed].member)

    async def order(self, game, side, text):
        member = self.member(game.seats[side].member)
        answer = said(await member.slash(await self.table.thread(game.id), "orders", text=text))
        assert "⚠️" not in answer, answer

    async def draw(self, game):
        await self.order(game, "west", "draw")
        await self.order(game, "east", "draw")

    async def play_round(self):
        """Whoever is earlier in `members` wins each game."""
        for game in await self.games():
            rank = {s: self.members.index(self.member(t.member)) for s, t in game.seats.items()}
            await self.order(game, max(rank, key=rank.get), "resign")

    async def go_on(self):
        """One sweep pairs a round, and the next opens its games."""
        await self.table.wait(BETWEEN_OPENINGS)
        await self.table.wait(0)

    async def standings(self, reader=None):
        return await self.organise("table", by=reader or self.table.ines)

    @property
    def notice(self):
        return next(post for post in reversed(public(self.channel)) if "It plays" in post.content)

    @property
    def text(self):
        return "\n".join(post.content for post in public(self.channel))


@pytest.fixture
def cup(table):
    return Cup(table)
