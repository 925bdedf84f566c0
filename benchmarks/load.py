"""Offers the real process 50 pictured posts a second on the loopback stand-in for Discord.

The games are rehearsed first, with the dice that they will get, so that choosing their orders
takes none of the machine while the bot is being measured. Exits with 1 if a target is missed.
"""

import argparse
import asyncio
import gc
import sys
import tempfile
import time
from collections.abc import Iterator
from io import BytesIO
from itertools import count
from pathlib import Path
from statistics import fmean, quantiles
from typing import NamedTuple

from PIL import Image

from benchmarks.measures import Measure, encode_with_pillow, report
from bot.runtime.database import Database
from engine.computer import choose
from engine.runner import GameDice, run_orders
from engine.service import challenges, preferences, threads
from engine.store.games import Game
from engine.store.transaction import Caller, Transaction
from tests.loopback.host import Host, new_database
from tests.loopback.server import PATIENCE, Asked, Server
from tests.loopback.standin import StandIn
from tests.loopback.table import all_sent

SECRET = "5ec2e7" * 10
SCENARIOS = ("skirmish", "cross-the-bridge", "big-armies", "brick-bridge")
GAMES = 48
WARMING_UP = 5  # seconds that are left out of the figures
KEEPING_UP = 0.98
ENCODINGS = 4  # the most processor time for an order and its post, in encodings of its picture
SAMPLED = 7  # one posted picture in so many is encoded again, to learn what that costs
MOST_MEGABYTES = 3 * 175  # the one process of version 0.1.0 took 175 under this load
CAUSES = count(1 << 60)
# The bot with SQLite on PostgreSQL's runner. Its writers queue for one connection, as is best.
THROUGH_AIOSQLITE = """
from bot.cli import main
from bot.runtime import database

database.ThreadedRunner = lambda url, writes: database.AsyncRunner(
    url, writes=writes, pool_size=1 if writes else 3, max_overflow=0
)
main()
"""


class Cue(NamedTuple):
    at: float
    game: Game
    member: int
    order: str
    cause: int
    pictures: int  # that it leads to


def seat(tx: Transaction, server: Server, scenario: str) -> Game:
    """A game that has just begun, in a server that holds no votes."""
    west, east = (
        Caller(str(server.backend.snowflake()), server.id, server.member(name), name)
        for name in ("Mara", "Tomás")
    )
    preferences.set_up(tx, server.id, preferences.Settings(vote=0))
    offer = challenges.offer_for(
        tx, server.id, challenges.ChallengeRequest(scenario), server.lobby, server.lobby, None
    )
    game = challenges.accept(tx, east, challenges.challenge(tx, west, offer).id)
    thread = server.backend.create_thread(server.lobby, "Game", server.backend.bot_user.id)
    return threads.thread_opened(tx, game.id, thread.id)


def rehearse(games: list[Game], rate: float, seconds: float) -> Iterator[Cue]:
    """An order for each game in turn, timed so that pictures are due at this rate."""
    states, pictures = {game.id: game.state for game in games}, 0
    while playing := [game for game in games if states[game.id].waiting]:
        for game in playing:
            state, cause = states[game.id], next(CAUSES)
            order, side = choose(state, "recruit"), state.waiting.who
            ran = run_orders(state, side, [order], GameDice(SECRET, str(cause)), ["moderators"], ())
            more = sum(event.pictured for step in ran.steps for event in step.events)
            yield Cue(pictures / rate, game, game.seats[side].member, str(order), cause, more)
            states[game.id], pictures = ran.state, pictures + more
            if pictures >= rate * seconds:
                return
    raise SystemExit("The games end too soon for so many posts.")


async def perform(server: Server, cues: list[Cue], began: float) -> None:
    """One game's orders, each at its time, or as soon after as the last has been answered."""
    for cue in cues:
        await asyncio.sleep(began + cue.at - time.monotonic())
        asked = server.slash(cue.member, cue.game.thread, "orders", cue.cause, text=cue.order)
        await asked.answered()
        if not asked.confirmed:
            print(f"Game {cue.game.id} stops: “{cue.order}” was answered with {asked.answer}")
            return


class Usage(NamedTuple):
    """Seconds of processor time so far."""

    loop: float
    store: float
    workers: float
    standin: float

    @classmethod
    def of(cls, host: Host) -> "Usage":
        bot, *workers = host.processes
        loop = next(sum(thread[1:]) for thread in bot.threads() if thread.id == bot.pid)
        theirs = sum(sum(each.cpu_times()[:2]) for each in workers) + sum(bot.cpu_times()[2:4])
        return cls(loop, sum(bot.cpu_times()[:2]) - loop, theirs, time.process_time())


class Memory(NamedTuple):
    """Megabytes in all the bot's processes."""

    resident: float  # what they share is counted in each
    proportional: float  # and here once

    @classmethod
    def of(cls, host: Host) -> "Memory":
        used = [each.memory_full_info() for each in host.processes]
        return cls(sum(it.rss for it in used) / 1e6, sum(it.pss for it in used) / 1e6)


def encoding_cost(posted: list[bytes]) -> float:
    """The mean processor time for Pillow to encode one of these pictures."""
    took = []
    for png in posted:
        image, began = Image.open(BytesIO(png)).copy(), time.process_time()
        encode_with_pillow(image)
        took.append(time.process_time() - began)
    return fmean(took)


async def run(folder: Path, rate: float, seconds: float, *, aiosqlite: bool) -> list[Measure]:
    async with StandIn() as standin:
        server = Server(standin)
        host = Host(standin, folder, await new_database(folder), SWEEP_SECONDS="30")
        if aiosqlite:
            host.program = [sys.executable, "-c", THROUGH_AIOSQLITE]
        database = Database(host.database, time.time, new_secret=lambda: SECRET)
        await database.open()
        games = [await database.write(seat, server, SCENARIOS[n % 4]) for n in range(GAMES)]
        cues = list(rehearse(games, rate, WARMING_UP + seconds))
        gc.freeze()  # or the stand-in would stall on the rehearsal's objects
        async with host, asyncio.timeout(120 + 5 * seconds):
            await host.serving(server)
            await all_sent(database)
            began = time.monotonic()
            parts = ([cue for cue in cues if cue.game is game] for game in games)
            playing = [asyncio.create_task(perform(server, part, began)) for part in parts]
            await asyncio.sleep(WARMING_UP)
            start, before, standin.keeps_one_in = time.monotonic(), Usage.of(host), SAMPLED
            await asyncio.sleep(seconds)
            end, after, memory = time.monotonic(), Usage.of(host), Memory.of(host)
            await asyncio.sleep(PATIENCE)
            for part in playing:
                part.cancel()
        await database.close()
    asked = [each for each in standin.asked.values() if start <= each.sent <= end]
    posts = sum(start <= arrived <= end for arrived, _ in standin.pictures)
    used = Usage(*((later - earlier) / posts for later, earlier in zip(after, before, strict=True)))
    return [
        delivered(posts / (end - start), rate),
        *processor_time(used, encoding_cost(standin.kept)),
        acknowledged(asked),
        memory_used(memory),
    ]


def delivered(reached: float, offered: float) -> Measure:
    return Measure(
        f"Pictured posts delivered, of {offered:g} a second offered",
        f"{reached / offered:.0%} ({reached:.1f} a second)",
        f"at least {KEEPING_UP:.0%}",
        reached / offered >= KEEPING_UP,
    )


def processor_time(used: Usage, encoding: float) -> Iterator[Measure]:
    whole = used.loop + used.store + used.workers
    yield Measure(
        "Processor time for an order and its post, against Pillow encoding its picture",
        f"{whole / encoding:.1f} times ({whole * 1000:.1f} ms, {encoding * 1000:.1f} ms)",
        f"at most {ENCODINGS} times",
        whole <= ENCODINGS * encoding,
    )
    names = ("in the event loop", "in the database's threads", "in the workers")
    for name, busy in zip((*names, "beside that, in the stand-in"), used, strict=True):
        yield Measure(f"  {name}", f"{busy * 1000:.1f} ms")


def acknowledged(asked: list[Asked]) -> Measure:
    waits = [each.acknowledged_in or PATIENCE for each in asked]
    prompt, cuts = sum(wait < PATIENCE / 10 for wait in waits) / len(waits), quantiles(waits, n=100)
    return Measure(
        f"Of {len(waits):,} interactions, those acknowledged in a tenth of {PATIENCE} s",
        f"{prompt:.1%} (median {cuts[49] * 1000:.0f} ms, 99th percentile {cuts[98] * 1000:.0f} ms)",
        "at least 99%",
        prompt >= 0.99,
    )


def memory_used(used: Memory, most: int = MOST_MEGABYTES) -> Measure:
    return Measure(
        "Memory of all processes",
        f"{used.resident:.0f} MB ({used.proportional:.0f} with shared pages counted once)",
        f"at most {most} MB",
        used.resident <= most,
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rate", type=float, default=50, help="pictured posts a second")
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--aiosqlite", action="store_true", help="to compare the drivers")
    with tempfile.TemporaryDirectory() as folder:
        return report(asyncio.run(run(Path(folder), **vars(parser.parse_args()))))


if __name__ == "__main__":
    sys.exit(main())
