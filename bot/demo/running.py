"""The two ways of running the demo: to a page, or in a browser."""

import hashlib
import itertools
import secrets
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import discord
import simcord
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from bot.app import create_bot
from bot.demo.autoplay import open_game, play_out
from bot.demo.club import Club, HandClock
from bot.demo.page import write_page
from bot.runtime.config import Config
from engine.core.sides import named
from engine.service.preferences import AFTER_THE_FIRST_VOTE
from engine.store import games
from engine.store.games import Game
from engine.store.transaction import Caller, NoSuchGame

PATIENCE = 120  # seconds for the bot to finish what one order sets going
TICK = 5
HOW_TO_PLAY = """\
Play as Mara or Tomás, and vote as Inés. Ctrl+C stops it.
If you start another game, “End preview session” under More leads on to its thread."""


@asynccontextmanager
async def simulated_club(seed: int | None) -> AsyncIterator[Club]:
    secret = secrets.token_hex() if seed is None else hashlib.sha256(b"%d" % seed).hexdigest()
    clock = HandClock(0)
    with tempfile.TemporaryDirectory() as folder:
        config = Config(database=f"sqlite:///{Path(folder, 'demo.sqlite3')}", sweep_seconds=TICK)
        bot = create_bot(config, clock=clock, new_secret=lambda: secret)
        try:
            async with simcord.run(bot, settle_timeout=PATIENCE) as env:
                clock.now = env.now().timestamp()
                yield Club(env, clock)
        finally:
            await bot.database.close()


async def write_demo(scenario: str, seed: int | None, folder: Path) -> None:
    async with simulated_club(seed) as club:
        thread = await open_game(club, scenario)
        with Progress(
            TextColumn("{task.description}"), BarColumn(), TimeElapsedColumn()
        ) as progress:
            task = progress.add_task("Deploying")

            def seen(game: Game) -> None:
                turn, turns = game.state.turn, game.state.last_turn
                doing = f"Turn {turn} of {turns}" if turn else "Deploying"
                if doing != progress.tasks[0].description and not progress.console.is_terminal:
                    progress.console.print(doing)
                progress.update(task, description=doing, completed=turn, total=turns + 1)

            game = await play_out(club, thread, seen)
            progress.update(task, description="Finished", completed=1, total=1)
        assert game.state.result
        winner = game.state.result.winner
        outcome = "A draw." if winner == "draw" else f"{game.seats[winner].name} wins."
        print(outcome, named(game.state.result.reason, *game.names))
        print(f"Read the game at {write_page(club, thread, folder).resolve().as_uri()}")


async def serve_demo(scenario: str, seed: int | None) -> None:
    async with simulated_club(seed) as club:
        thread = await open_game(club, scenario)
        hurry_votes(club)
        viewers = [club.mara, club.tomas, club.ines]
        for number in itertools.count(2):  # a preview shows one channel
            async with club.env.preview(thread, viewers=viewers, layout="channel") as preview:
                print(f"Open {preview.url}", flush=True)
                print(HOW_TO_PLAY, flush=True)
                await preview.wait_closed()
            try:
                thread = await club.thread(number)
            except (NoSuchGame, simcord.BackendError):  # there is none, or it has not begun
                return


def hurry_votes(club: Club) -> None:
    """Skip the ten minutes after a first vote.

    No other time passes in the browser: simcord fails a click that comes while time is moved on.
    """

    ines = Caller("", club.guild.id, club.ines.id, club.ines.name)

    async def on_raw_reaction_add(event: discord.RawReactionActionEvent) -> None:
        if event.user_id == club.ines.id:
            game = await club.bot.database.read(games.game_here, ines, event.channel_id)
            await club.bot.votes.count(game.id)
            club.clock.now += AFTER_THE_FIRST_VOTE
            club.bot.votes.counts.wake([game.id])

    club.bot.add_listener(on_raw_reaction_add)
