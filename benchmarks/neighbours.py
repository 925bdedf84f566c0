"""One member keeps the real process busy in ten ways, while another server plays on.

For each way the bot starts afresh. The other server's orders are timed to their last picture: at
rest, and then from the start of the trouble. The bot is sent SIGTERM while that goes on and, once
restarted, again as it begins. Run it under `tests/with-postgres` for PostgreSQL. Exits with 1 if a
target is missed.
"""

import argparse
import asyncio
import gc
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from benchmarks import load
from benchmarks.measures import Measure, report
from benchmarks.troubles import TROUBLES, Nuisance, Trouble
from bot.app import GRACE
from bot.runtime.database import Database
from tests.loopback.host import Host, new_database
from tests.loopback.server import Asked, Server, until
from tests.loopback.standin import StandIn
from tests.loopback.table import all_sent

TIMES = 3  # as long as at rest
PAUSE = 0.03  # seconds between the other server's orders
INTO_THE_TROUBLE = 0.5  # seconds, at which the second SIGTERM comes
STOPS_WITHIN = 2 * GRACE + 1
MOST_MEGABYTES = 600  # with all five workers running; it is what hosts are told to allow


class Stop(NamedTuple):
    seconds: float
    status: int


class Trial(NamedTuple):
    at_rest: list[float]
    troubled: list[float]
    replays: list[float]  # the other server's, at rest and troubled, where the trouble is a replay
    asked: list[Asked]
    refused: list[bool]  # for each of the member's requests
    memory: load.Memory
    stops: list[Stop]


async def timed(server: Server, cues: list[load.Cue]) -> list[float]:
    """Seconds from each order to the last of its pictures."""
    took, pictures = [], server.standin.pictures

    def last_picture(cue: load.Cue, seen: int) -> float | None:
        arrived = [at for at, channel in pictures[seen:] if channel == cue.game.thread]
        return arrived[-1] if len(arrived) >= cue.pictures else None

    for cue in cues:
        seen, thread = len(pictures), cue.game.thread
        asked = server.slash(cue.member, thread, "orders", cue.cause, text=cue.order)
        await asked.answered()
        if not asked.confirmed:
            raise SystemExit(f"“{cue.order}” was answered with {asked.answer}")
        if cue.pictures:
            took.append(await until(partial(last_picture, cue, seen)) - asked.sent)
        await asyncio.sleep(PAUSE)
    return took


async def replay_time(server: Server, cue: load.Cue) -> float:
    asked = server.slash(cue.member, cue.game.thread, "game replay")
    await asked.answered(within=120)
    if not asked.confirmed:
        raise SystemExit(f"A replay was answered with {asked.answer}")
    return time.monotonic() - asked.sent


async def stop(host: Host, troubling: asyncio.Task[None]) -> Stop:
    if troubling.done():
        troubling.result()
    began, status = time.monotonic(), await host.stop()
    troubling.cancel()
    return Stop(time.monotonic() - began, status)


async def stop_at_the_onset(host: Host, nuisance: Nuisance, trouble: Trouble) -> Stop:
    """A new process has forgotten the limits by which the last came to refuse the trouble."""
    await host.start()
    await host.serving(nuisance.server)
    await nuisance.forget_challenges()
    troubling = asyncio.create_task(nuisance.keep_up(trouble))
    await asyncio.sleep(INTO_THE_TROUBLE)
    return await stop(host, troubling)


async def trial(folder: Path, name: str, pictures: int, *, same_server: bool) -> Trial:
    async with StandIn() as standin:
        sweep = "1" if name == "league" else "30"  # a league's games open at a sweep
        host = Host(standin, folder, await new_database(folder), SWEEP_SECONDS=sweep)
        database = Database(host.database, time.time, new_secret=lambda: load.SECRET)
        await database.open()
        quiet = Server(standin)
        nuisance = Nuisance(quiet if same_server else Server(standin), database)
        warming, resting, troubled = [
            list(
                load.rehearse(
                    [await database.write(load.seat, quiet, each) for each in load.SCENARIOS],
                    1,
                    pictures,
                )
            )
            for _ in range(3)
        ]
        trouble = await TROUBLES[name](nuisance)
        replayed = [warming[0]] * (name == "replay" and not same_server)
        gc.freeze()
        async with host, asyncio.timeout(600):
            await host.serving(quiet)
            await host.serving(nuisance.server)
            await all_sent(database)
            await timed(quiet, warming)
            replays = [await replay_time(quiet, cue) for cue in replayed * 2][1:]
            at_rest, began = await timed(quiet, resting), time.monotonic()
            troubling = asyncio.create_task(nuisance.keep_up(trouble))
            during = await timed(quiet, troubled)
            replays += [await replay_time(quiet, cue) for cue in replayed]
            memory, ended = load.Memory.of(host), time.monotonic()
            refused = [bool(each.answer) and not each.confirmed for each in nuisance.asked]
            stops = [await stop(host, troubling), await stop_at_the_onset(host, nuisance, trouble)]
        await database.close()
    if "ERROR" in host.log:
        raise SystemExit(host.log[-3000:])
    asked = [each for each in standin.asked.values() if began <= each.sent <= ended - 0.3]
    return Trial(at_rest, during, replays, asked, refused, memory, stops)


def ninth_decile(took: list[float]) -> float:
    return quantiles(took, n=10, method="inclusive")[-1]


def slowing(name: str, found: Trial) -> Iterator[Measure]:
    ratios, figures = [], []
    for what, of in (("median", median), ("9th decile", ninth_decile)):
        rest, troubled = of(found.at_rest), of(found.troubled)
        ratios.append(troubled / rest)
        figures.append(
            f"{what} {ratios[-1]:.1f} times ({troubled * 1000:.0f} ms, {rest * 1000:.0f})"
        )
    yield Measure(
        f"Order to post, beside “{name}”: {len(found.refused)} asked, {sum(found.refused)} refused",
        "\n".join([*figures, f"slowest {max(found.troubled) * 1000:.0f} ms"]),
        f"at most {TIMES} times",
        max(ratios) <= TIMES,
    )
    if found.replays:
        rest, troubled = found.replays
        figure = f"{troubled / rest:.1f} times ({troubled:.1f} s, {rest:.1f})"
        yield Measure(
            "  its own replay", figure, f"at most {TIMES} times", troubled <= TIMES * rest
        )


def measures(trials: dict[str, Trial]) -> Iterator[Measure]:
    for name, found in trials.items():
        yield from slowing(name, found)
    yield load.acknowledged([asked for each in trials.values() for asked in each.asked])
    yield load.memory_used(max(each.memory for each in trials.values()), MOST_MEGABYTES)
    stops = [stop for each in trials.values() for stop in each.stops]
    slowest, statuses = max(stops).seconds, sorted({stop.status for stop in stops})
    yield Measure(
        f"The slowest of {len(stops)} stops on SIGTERM",
        f"{slowest:.1f} s, with exit statuses {statuses}",
        f"at most {STOPS_WITHIN} s, with 0",
        slowest <= STOPS_WITHIN and statuses == [0],
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=list(TROUBLES), default=list(TROUBLES))
    parser.add_argument("--pictures", type=int, default=60, help="at rest, and again in trouble")
    parser.add_argument("--same-server", action="store_true", help="as the timed games")
    options, trials = parser.parse_args(), {}
    for name in options.only:
        print(f"Trying “{name}”", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            trials[name] = asyncio.run(
                trial(Path(folder), name, options.pictures, same_server=options.same_server)
            )
    return report(list(measures(trials)))


if __name__ == "__main__":
    sys.exit(main())
