"""What anyone who can see a game may ask for."""

import asyncio

import discord

from bot.answering import Interaction, answer
from bot.messages.facts import odds_lines
from bot.messages.text import plain
from bot.views.controls import Tap
from engine import preview
from engine.core.onlooker import scene_of
from engine.core.orders import Defend
from engine.rulesets import rules_of
from engine.service.controls import Stale
from engine.store import journal
from engine.store.games import Game
from engine.store.transaction import Denied
from render.names import Names
from render.words import status_in_words


async def show_board(interaction: Interaction, game: Game, focus: str | None = None) -> None:
    scene = preview.close_up(game.state, focus) if focus else scene_of(game.state)
    picture = await interaction.client.render_pool.draw(scene, game.names)
    await answer(interaction, plain(status_in_words(scene, Names(*game.names))), uploads=[picture])


async def show_defence_odds(interaction: Interaction, game: Game) -> None:
    state = game.state
    if not (state.pending and state.pending.decision == "defence"):
        raise Denied("No attack is waiting for its defence. Give /odds a unit and a target.")
    await answer(interaction, *odds_lines(rules_of(state).odds(state, Defend("parry"))))


async def show_replay(interaction: Interaction, game: Game) -> None:
    bot = interaction.client
    record = await bot.database.read(journal.record_of, game.id)
    scenes = await asyncio.to_thread(record.scenes)
    replay = await bot.render_pool.animate(scenes, game.names, upload_limit(interaction))
    await answer(interaction, f"Game {game.id}, from the start.", uploads=[replay])


def upload_limit(interaction: Interaction) -> int:
    """The server's limit for a file, short of the cap on a whole message."""
    return min(interaction.filesize_limit, 24 * 1024 * 1024)


async def board(interaction: Interaction, game: Game, tap: Tap) -> None:
    await show_board(interaction, game)


async def odds(interaction: Interaction, game: Game, tap: Tap) -> None:
    if tap.control.moment != game.state.number:
        raise Stale("That post is out of date. /odds gives the chances as the game stands.")
    await show_defence_odds(interaction, game)


async def replay(interaction: Interaction, game: Game, tap: Tap) -> None:
    await show_replay(interaction, game)


async def watch(interaction: Interaction, game: Game, tap: Tap) -> None:
    bot, member = interaction.client, interaction.user
    if not game.thread:
        raise Denied("The game has no thread just now. Try again in a moment.")
    try:
        await bot.http.add_user_to_thread(game.thread, member.id)
    except discord.HTTPException:
        await answer(
            interaction, f"Discord would not add you. You can still read <#{game.thread}>."
        )
    else:
        await answer(interaction, f"You are watching <#{game.thread}>. Leave the thread to stop.")
