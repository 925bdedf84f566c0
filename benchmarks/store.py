"""What stored games cost: an order's time, the bot's memory, and room on the disk.

Exits with 1 if a target is missed.
"""

import argparse
import asyncio
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from itertools import cycle
from pathlib import Path

import psutil
from sqlalchemy import func, insert, literal, select

from benchmarks.measures import Measure, report
from bot.runtime.database import Database
from engine.content.library import bundled_names
from engine.service import preferences, threads
from engine.store import bookkeeping, games, outbox
from engine.store.tables import EntryRow, GameRow, SeatRow, SnapshotRow, TimerRow
from engine.store.transaction import Shards, Transaction
from tests.bot.hosting.stock import Stock, next_order
from tests.loopback.host import Host
from tests.loopback.server import Server
from tests.loopback.standin import StandIn

FEW, MANY = 1_000, 10_000
SERVERS = 25
ORDERS = 400
GAMES_OF_A_KIND = 3


def database_in(folder: Path) -> Database:
    folder.mkdir()
    return Database(f"sqlite:///{folder}/warpost.sqlite3", time.time, new_secret=lambda: "5ec2e7")


async def crowd(database: Database, stored: int, among: list[Server]) -> Stock:
    """Copies of a finished skirmish and of an idle one, half and half, with their journals."""
    await database.open()
    stock = Stock(database, server=among[0].id)
    over = await stock.play(await stock.start(house="turns=3"))
    idle = await stock.play(
        await stock.start(), lambda state: state.turn == 3 and not state.pending
    )
    for game in (over, idle):
        await stock.deliver(game.id)
    for server in among:
        await database.write(preferences.server_row, server.id)
    await database.write(_multiply, [over.id, idle.id], stored, among)
    return stock


def archived_thread(server: Server) -> int:
    """As an idle game's is: the gateway does not tell of it, so the bot has to ask."""
    backend = server.backend
    thread = backend.create_thread(server.lobby, "Game", backend.bot_user.id, broadcast=False)
    thread.thread_metadata.archived = True
    backend.guilds[server.id].thread_ids.remove(thread.id)
    return thread.id


def _multiply(tx: Transaction, originals: list[int], stored: int, among: list[Server]) -> None:
    for game, original in zip(range(max(originals) + 1, stored + 1), cycle(originals)):
        server = among[game % len(among)]
        own = dict.fromkeys(("id", "game", "member", "subject"), game)  # a timer has a subject
        own |= {"server": server.id, "parent": server.lobby, "thread": archived_thread(server)}
        for rows in (GameRow, SeatRow, EntryRow, SnapshotRow, TimerRow):
            columns = rows.__table__.columns
            values = (literal(own[c.name]) if c.name in own else c for c in columns)
            copied = select(*values).where(columns.values()[0] == original)
            tx.session.execute(insert(rows.__table__).from_select(columns.keys(), copied))


async def order_cost(few: Stock, many: Stock) -> Measure:
    """The same orders in both databases by turns, from finding the game to marking its posts."""
    took = {few: 0.0, many: 0.0}
    playing: dict[Stock, int] = {}
    for given in range(ORDERS):
        if not playing or not (await few.game(playing[few])).waiting_for:
            playing = {stock: await stock.start(quick=True) for stock in took}
        order = str(next_order((await few.game(playing[few])).state))
        for stock in (few, many) if given % 2 else (many, few):
            game = await stock.game(playing[stock])
            member, began = game.seats[game.waiting_for].member, time.perf_counter()
            await stock.database.read(games.game_here, stock.caller(member), game.thread)
            await stock.order(game.id, member, order)
            lane = outbox.thread_lane(game.id)
            parcel = await stock.database.write(outbox.take_next, lane)
            while parcel:
                parcel = await stock.database.write(threads.delivered, lane, parcel, None)
            took[stock] += (time.perf_counter() - began) * 1000 / ORDERS
    for stock in took:
        await stock.deliver(playing[stock])
    return Measure(
        f"An order with {MANY:,} stored games, against {FEW:,}",
        f"{took[many] / took[few]:.2f} times ({took[many]:.1f} ms, {took[few]:.1f} ms)",
        "at most 1.2 times",
        took[many] <= 1.2 * took[few],
    )


async def megabytes_at_rest(standin: StandIn, stock: Stock, folder: Path) -> float:
    """The real process, once it has been sweeping for a few seconds."""
    async with Host(standin, folder) as host, asyncio.timeout(120):
        while await stock.database.read(bookkeeping.since_last_sweep, Shards()) is None:  # noqa: ASYNC110
            await asyncio.sleep(0.5)
        await asyncio.sleep(5)
        return psutil.Process(host.process.pid).memory_info().rss / 1e6


async def scaling(folder: Path) -> list[Measure]:
    async with StandIn() as standin:
        among = [Server(standin) for _ in range(SERVERS)]
        few = await crowd(database_in(folder / "few"), FEW, among)
        many = await crowd(database_in(folder / "many"), MANY, among)
        less = await megabytes_at_rest(standin, few, folder / "few")
        more = await megabytes_at_rest(standin, many, folder / "many")
    memory = Measure(
        f"The bot's memory with {MANY:,} stored games, against {FEW:,}",
        f"{more / less:.2f} times ({more:.1f} MB, {less:.1f} MB)",
        "at most 1.05 times",
        more <= 1.05 * less,
    )
    cost = await order_cost(few, many)
    for stock in (few, many):
        await stock.database.close()
    return [cost, memory]


async def stored_size(folder: Path, scenario: str) -> Measure:
    """How much the packed file grows, with the recruit playing both sides to the end."""
    stock = Stock(database := database_in(folder / scenario))
    await database.open()
    empty = _packed_size(database)
    for _ in range(GAMES_OF_A_KIND):
        await stock.deliver((await stock.play(await stock.start(scenario=scenario))).id)
    entries = await database.read(lambda tx: tx.session.scalar(select(func.count(EntryRow.game))))
    await database.close()
    each = (_packed_size(database) - empty) / GAMES_OF_A_KIND
    figure = f"{each / 1000:,.0f} kB, with {entries / GAMES_OF_A_KIND:.0f} orders"
    return Measure(f"A finished game of {scenario}", figure)


def _packed_size(database: Database) -> int:
    with closing(sqlite3.connect(database.url.database)) as connection:
        connection.execute("VACUUM")
        return connection.execute(
            "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        ).fetchone()[0]


async def run(folder: Path) -> list[Measure]:
    sizes = [await stored_size(folder, name) for name in bundled_names("scenarios")]
    return [*await scaling(folder), *sizes]


def main() -> int:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder:
        return report(asyncio.run(run(Path(folder))))


if __name__ == "__main__":
    sys.exit(main())
