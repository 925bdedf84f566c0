"""Offers the real process 50 pictured posts a second on the loopback stand-in for Discord.

The games are rehearsed first, with the dice that they will get, so that choosing their orders
takes none of the machine while the bot is being measured. Exits with 1 if a target is missed.
"""

import argparse
import asyncio
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from statistics import quantiles
from typing import NamedTuple

import psutil

from benchmarks.measures import Measure, report
from bot.runtime.database import Database
from engine.computer import choose
from engine.core.dice import CommittedDice
from engine.runner import OrderRunner
from engine.service import challenges, preferences, threads
from engine.store.games import Game
from engine.store.transaction import Caller, Transaction
from tests.loopback.host import Host
from tests.loopback.server import PATIENCE, Asked, Server
from tests.loopback.standin import StandIn
from tests.loopback.table import all_sent

SECRET = "5ec2e7" * 10
SCENARIOS = ("skirmish", "cross-the-bridge", "big-armies", "brick-bridge")
GAMES = 48
WARMING_UP = 5  # seconds that are left out of the figures
KEEPING_UP = 0.98


class Cue(NamedTuple):
    at: float
    game: Game
    member: int
    order: str
    cause: int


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
    states, causes, pictures = {game.id: game.state for game in games}, count(1 << 60), 0
    while playing := [game for game in games if states[game.id].waiting]:
        for game in playing:
            state, cause = states[game.id], next(causes)
            order, side = choose(state, "recruit"), state.waiting.who
            yield Cue(pictures / rate, game, game.seats[side].member, str(order), cause)
            sitting = OrderRunner(
                state, partial(CommittedDice, SECRET, cause=str(cause)), ["moderators"]
            )
            sitting.give(side, [order])
            states[game.id] = sitting.state
            pictures += sum(event.pictured for step in sitting.steps for event in step.events)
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
    bot: float
    standin: float

    @classmethod
    def of(cls, bot: psutil.Process) -> "Usage":
        main = next(thread for thread in bot.threads() if thread.id == bot.pid)
        whole = sum(sum(each.cpu_times()[:2]) for each in (bot, *bot.children(recursive=True)))
        return cls(main.user_time + main.system_time, whole, time.process_time())


async def run(folder: Path, rate: float, seconds: float) -> list[Measure]:
    async with StandIn() as standin:
        server, host = Server(standin), Host(standin, folder, SWEEP_SECONDS="30")
        database = Database(host.database, time.time, new_secret=lambda: SECRET)
        await database.open()
        games = [await database.write(seat, server, SCENARIOS[n % 4]) for n in range(GAMES)]
        cues = list(rehearse(games, rate, WARMING_UP + seconds))
        async with host, asyncio.timeout(120 + 5 * seconds):
            await host.serving(server)
            await all_sent(database)
            bot, began = psutil.Process(host.process.pid), time.monotonic()
            parts = ([cue for cue in cues if cue.game is game] for game in games)
            playing = [asyncio.create_task(perform(server, part, began)) for part in parts]
            await asyncio.sleep(WARMING_UP)
            start, before = time.monotonic(), Usage.of(bot)
            await asyncio.sleep(seconds)
            end, after = time.monotonic(), Usage.of(bot)
            await asyncio.sleep(PATIENCE)
            for part in playing:
                part.cancel()
        await database.close()
    asked = [each for each in standin.asked.values() if start <= each.sent <= end]
    posts = sum(start <= arrived <= end for arrived in standin.pictures)
    used = Usage(*(later - earlier for later, earlier in zip(after, before, strict=True)))
    return list(measures(rate, posts, end - start, asked, used))


def measures(
    rate: float, posts: int, seconds: float, asked: list[Asked], used: Usage
) -> Iterator[Measure]:
    share = posts / seconds / rate
    yield Measure(
        f"Pictured posts delivered, of {rate:g} a second offered",
        f"{share:.0%} ({posts / seconds:.1f} a second)",
        f"at least {KEEPING_UP:.0%}",
        share >= KEEPING_UP,
    )
    waits = [each.acknowledged_in or PATIENCE for each in asked]
    prompt, cuts = sum(wait < PATIENCE / 10 for wait in waits) / len(waits), quantiles(waits, n=100)
    yield Measure(
        f"Of {len(waits):,} interactions, those acknowledged in a tenth of {PATIENCE} s",
        f"{prompt:.1%} (median {cuts[49] * 1000:.0f} ms, 99th percentile {cuts[98] * 1000:.0f} ms)",
        "at least 99%",
        prompt >= 0.99,
    )
    for name, busy in (
        ("the bot's event loop, which talks to Discord", used.loop),
        ("its other threads: the rules, the store and drawing", used.bot - used.loop),
        ("the stand-in", used.standin),
    ):
        figure = f"{busy / seconds:.2f} cores, {busy / posts * 1000:.1f} ms a post"
        yield Measure(f"Processor time of {name}", figure)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rate", type=float, default=50, help="pictured posts a second")
    parser.add_argument("--seconds", type=float, default=30)
    with tempfile.TemporaryDirectory() as folder:
        return report(asyncio.run(run(Path(folder), **vars(parser.parse_args()))))


if __name__ == "__main__":
    sys.exit(main())
