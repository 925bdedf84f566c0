"""Seats the players, and then kills and suspends the bot over and over while they play."""

import asyncio
import random
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle, islice

from bot.runtime.database import Database
from engine.service.votes import ENOUGH_VOTES
from tests.loopback.host import Host
from tests.loopback.server import Server, until
from tests.loopback.standin import StandIn
from tests.loopback.table import Table, all_sent
from tests.loopback.weather import Weather
from tests.soak.audit import audit
from tests.soak.league import LeagueTable

TABLES_OF_A_SERVER = 5
LONGEST_LIFE = 3  # seconds from connecting to being killed
KILLED_STARTING = 0.1  # the share of kills that come before it has connected
DROPPED = 0.3  # the share of lives in which the gateway drops
WORKER_KILLED = 0.5  # the share of lives in which a worker is killed first
ASLEEP = (3.5, 5)  # seconds; with a sweep each second, the bot has missed a beat after three


@dataclass(frozen=True)
class Plan:
    games: int = 50
    entrants: int = 5  # of a league beside those games; 0 for none
    kills: int = 200
    suspensions: int = 20
    seed: int = 1
    turns: int = 4
    failing: float = 0.05
    repeating: float = 0.1
    nonces: bool = True
    minutes: float = 19  # then whatever is unfinished counts as lost

    def terms(self):
        """Mostly skirmishes; also quick ones, games against the computer, and battles."""
        short = {"house": f"turns={self.turns}"}
        kinds = [short, short | {"quick": True}, short | {"solo": True}, short, short]
        kinds += [short | {"scenario": "brick-bridge"}, short, short | {"quick": True}, short]
        kinds += [{"scenario": "cross-the-bridge", "house": "turns=1"}]
        return islice(cycle(kinds), self.games)


class Storm:
    def __init__(self, plan, folder, report=lambda _: None):
        self.plan, self.folder, self.report = plan, folder, report
        self.chance = random.Random(plan.seed)
        self.weather = Weather(plan.seed)
        self.kills = self.suspensions = self.workers_killed = 0
        self.outages = []  # when each began and ended
        self._killed_at = None  # until it has connected again

    async def run(self):
        async with StandIn(self.weather, nonces=self.plan.nonces) as standin:
            self.standin, self.host = standin, Host(standin, self.folder)
            self.database = Database(self.host.database, lambda: 0)
            self._seat_players()
            try:
                async with self.host:
                    await self._play()
                found = await self.database.read(
                    audit, standin, self.tables, self.followers, self.outages
                )
            finally:
                await self.database.close()
        found.lost += [line for line in self.host.log.splitlines() if "without its picture" in line]
        if self._is_raging():
            found.lost.append(f"Time ran out after {self.kills} kills")
        return found

    def _is_raging(self):
        return self.kills < self.plan.kills or self.suspensions < self.plan.suspensions

    def _seat_players(self):
        self.tables, self.followers = [], {}
        for number, terms in enumerate(self.plan.terms()):
            if number % TABLES_OF_A_SERVER == 0:
                server = Server(self.standin)
                moderators = [server.member("Inés", moderates=True) for _ in range(ENOUGH_VOTES)]
                self.followers[server.channel("news")] = server
            name = f"Table {self.plan.seed}-{number}"
            self.tables.append(Table(server, self.database, moderators, name, **terms))
        if entrants := self.plan.entrants:
            name = f"League {self.plan.seed}"
            self.tables.append(LeagueTable(server, self.database, moderators, name, entrants))

    async def _play(self):
        """A table whose game ends starts another, so that every kill finds them all playing."""
        try:
            async with asyncio.timeout(self.plan.minutes * 60):
                for channel, server in self.followers.items():
                    await self.host.serving(server)
                    await server.slash(server.owner, channel, "follow", game="all").answered()
                for table in self.tables[: self.plan.games]:
                    await table.ask_about_mishaps()
                self.weather.failing = self.plan.failing
                self.weather.repeating = self.plan.repeating
                async with asyncio.TaskGroup() as group:
                    for table in self.tables:
                        group.create_task(table.play(self._is_raging))
                    await self._strike_repeatedly()
                await all_sent(self.database)
        except TimeoutError:
            self.report("Time is up.")

    async def _strike_repeatedly(self):
        blows = [self._kill] * self.plan.kills + [self._suspend] * self.plan.suspensions
        self.chance.shuffle(blows)
        for blow in blows:
            await blow()

    async def _kill(self):
        await self._let_live()
        if not self.host.running:
            raise RuntimeError(f"The bot stopped by itself:\n{self.host.log[-3000:]}")
        await self.host.kill()
        self._killed_at = self._killed_at or time.time()
        self.kills += 1
        for asked in self.standin.asked.values():
            asked.abandon()
        if self.kills % 10 == 0:
            orders = sum(len(table.given) for table in self.tables)
            self.report(f"{self.kills} kills, {orders} orders given")
        await self.host.start()

    async def _suspend(self):
        """Once somebody's clock is running."""
        await self._connected()
        await until(lambda: any(table.given for table in self.tables))
        await asyncio.sleep(self.chance.uniform(1, LONGEST_LIFE))
        began = time.time()
        await self.host.suspend(self.chance.uniform(*ASLEEP))
        self.outages.append((began, time.time()))
        self.suspensions += 1

    async def _connected(self):
        await self.host.serving(self.tables[0].server)
        if self._killed_at:
            self.outages.append((self._killed_at, time.time()))
            self._killed_at = None

    async def _let_live(self):
        """A life lasts until a few posts have come too, or a slow machine would get nowhere."""
        if self.chance.random() < KILLED_STARTING:
            await asyncio.sleep(self.chance.uniform(0, 2))
            return
        await self._connected()
        life = self.chance.uniform(0, LONGEST_LIFE)
        enough = len(self.standin.pictures) + self.chance.randrange(self.plan.games // 10 + 1)
        calm = self.chance.uniform(0, life)
        await asyncio.sleep(calm)
        if self.chance.random() < DROPPED:
            self.standin.gateway.drop(self.weather.drop())
        if self.chance.random() < WORKER_KILLED and (workers := self.host.processes[1:]):
            max(workers, key=lambda worker: worker.cpu_times().user).kill()  # the busiest
            self.workers_killed += 1
        await asyncio.sleep(life - calm)
        with suppress(TimeoutError):
            await until(lambda: len(self.standin.pictures) >= enough, within=5)
