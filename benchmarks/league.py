"""The largest league starts in the real process, with the usual sweep and in real time.

Every request that reaches the stand-in is timed, and the busiest stretches are set beside Discord's
rate limits. It takes about five minutes, nearly all of them idle. Exits with 1 if one is passed.
"""

import asyncio
import re
import sys
import tempfile
import time
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.measures import Measure, report
from benchmarks.troubles import Nuisance, league
from bot.runtime.config import Config
from bot.runtime.database import Database
from engine.service.leagues import ENTRANTS_OF_A_LEAGUE
from tests.bot.strict import ANY_THREAD
from tests.loopback.host import Host, new_database
from tests.loopback.server import Server, until
from tests.loopback.standin import BY_ITS_OWN_TOKEN, NEW_THREADS, THREADS_WINDOW, StandIn
from tests.loopback.table import all_sent

GAMES = ENTRANTS_OF_A_LEAGUE // 2
MESSAGE = re.compile(r"/channels/\d+/messages")


class Request(NamedTuple):
    after: float  # seconds, from the start of the league
    method: str
    path: str


async def first_round(folder: Path) -> list[Request]:
    """Answers to interactions are left out, since they count toward no limit."""
    async with StandIn() as standin:
        sweep = str(Config.sweep_seconds)
        host = Host(standin, folder, await new_database(folder), SWEEP_SECONDS=sweep)
        database = Database(host.database, time.time)
        await database.open()
        start = await league(organiser := Nuisance(Server(standin), database))
        async with host:
            await host.serving(organiser.server)
            await all_sent(database)
            made: list[Request] = []
            answer, began = standin.strict, time.monotonic()

            def timed(backend: object, method: str, path: str, **more: Any) -> Any:
                if not BY_ITS_OWN_TOKEN.match(path):
                    made.append(Request(time.monotonic() - began, method, path))
                return answer(backend, method, path, **more)

            standin.strict = timed
            await start()
            await until(lambda: len(new_threads(made)) == GAMES, within=900)
            await all_sent(database)
        await database.close()
    if "ERROR" in host.log:
        raise SystemExit(host.log[-3000:])
    return made


def new_threads(made: list[Request]) -> list[Request]:
    return [each for each in made if each.method == "POST" and ANY_THREAD.match(each.path)]


def busiest(made: list[Request], seconds: int) -> int:
    times = [each.after for each in made]
    return max(bisect_left(times, first + seconds) - place for place, first in enumerate(times))


def measures(made: list[Request]) -> Iterator[Measure]:
    messages = defaultdict(list)
    for each in made:
        if each.method == "POST" and MESSAGE.fullmatch(each.path):
            messages[each.path].append(each)
    for name, most, limit in (
        ("Requests in a second", busiest(made, 1), 50),
        ("Messages to a channel in 5 s", max(busiest(each, 5) for each in messages.values()), 5),
        ("New threads in 5 minutes", busiest(new_threads(made), THREADS_WINDOW), NEW_THREADS),
    ):
        yield Measure(name, str(most), f"at most {limit}", most <= limit)
    yield Measure("Requests in all", str(len(made)))
    yield Measure(f"Until all {GAMES} games are open", f"{made[-1].after:.0f} s")


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        return report(list(measures(asyncio.run(first_round(Path(folder))))))


if __name__ == "__main__":
    sys.exit(main())
