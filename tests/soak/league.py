"""Members who play league after league through the storm, and the audit of their seasons."""

import asyncio
import re

from sqlalchemy import select

from engine.core import orders as o
from engine.league.pairing import next_round
from engine.store import games, leagues
from engine.store.tables import GameRow, LeagueRow
from tests.loopback.table import GLANCE, Table

FORMATS = ("swiss", "knockout", "round-robin")
RESIGNING = 0.15  # the share of a turn's orders that give up the game, so that not all are drawn
NEWS = re.compile(r"^🏆 \*\*(.+?)\*\* · \*\*(.+)\*\*$", re.M)


class LeagueTable(Table):
    """Its games are short, so that the blows fall on the pairing of rounds."""

    def __init__(self, server, database, moderators, name, entrants):
        super().__init__(server, database, moderators, name)
        self.entrants = [self.west, self.east]
        self.entrants += [server.member(f"{name} {n}") for n in range(3, entrants + 1)]

    async def play(self, again=lambda: False):
        while True:
            await self.server.served()
            found = await self.database.read(leagues.headings, self.server.id, lambda _: True)
            if found and found[0].status != "over":
                await self._take_part(found[0].id)
            elif found and not again():
                return
            else:  # a try that is in doubt may be repeated, since its name is then taken
                kind = FORMATS[len(found) % len(FORMATS)]
                terms = {"format": kind, "house": "turns=1", "quick": True}
                await self._ask(self.moderators[0], "new", name=f"Cup {len(found) + 1}", **terms)

    async def _take_part(self, number):
        league = await self.database.read(leagues.league_of, number, self.server.id)
        if absent := [each for each in self.entrants if not league.seed_of(each)]:
            await self._ask(absent[0], "join")
        elif league.status == "open":
            await self._ask(self.moderators[0], "start")
        else:
            playing = [each.game for each in league.season.undecided if each.game]
            found = [await self.database.read(games.game, each) for each in playing]
            await asyncio.gather(*map(self.act, found), asyncio.sleep(GLANCE))

    async def _ask(self, member, command, **options):
        asked = self.server.slash(member, self.server.lobby, f"league {command}", **options)
        await asked.answered(within=10)

    def _choose(self, state):
        may_resign = state.turn and not state.pending
        if may_resign and self.chance.random() < RESIGNING:
            return o.Resign()
        return super()._choose(state)


def audit_leagues(found, tx, standin):
    """Each round is as the rules pair it, each pairing has its one game, and all is told once."""
    for row in tx.session.scalars(select(LeagueRow)).all():
        found.checked["leagues"] += 1
        season = leagues.season_of(tx, row)
        if row.status != "over" or season.round < season.rounds or season.undecided:
            found.lost.append(f"{row.name} did not come to its end")
            continue
        for number in range(1, season.rounds + 1):
            found.checked["rounds"] += 1
            due = [each.seeds for each in next_round(season.up_to(number - 1))]
            if [pairing[0].seeds for pairing in season.pairings(number)] != due:
                found.lost.append(f"{row.name}: round {number} is not the pairing that was due")
        opened = set(tx.session.scalars(select(GameRow.id).filter_by(league=row.id)))
        counted = [each.game for each in season.fixtures if each.east]
        found.doubled += [f"{row.name}: game {n} has no pairing" for n in opened - set(counted)]
        found.lost += [f"{row.name}: a pairing has no game" for n in counted if n not in opened]
        check_news(found, row, [post.content for post in standin.posts(row.channel)])


def check_news(found, row, posts):
    """The notice is post 0, each round has its number, and the winner comes after the last."""
    numbers = {}
    told = [0 for post in posts if post.startswith(f"🏆 **{row.name}** is ")]
    for name, heading in NEWS.findall("\n".join(posts)):
        if name == row.name:
            told.append(numbers.setdefault(heading, len(numbers) + 1))
    found.expect_run(row.name, told, range(row.rounds + 2))
