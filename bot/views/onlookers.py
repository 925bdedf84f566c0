"""What anyone who can see a game may ask for."""

import asyncio

import discord
from discord import Interaction

from bot.interactions.answering import answer
from bot.interactions.services import Services
from bot.messages.answers import odds_lines
from bot.messages.text import plain
from bot.views.actions import Tap
from engine import preview, referee
from engine.core.onlooker import scene_of
from engine.rulesets import decision_of, rules_of
from engine.service.controls import Stale
from engine.store import journal
from engine.store.games import Game
from engine.store.transaction import Denied
from render.names import Names
from render.words import status_in_words


async def show_board(
    services: Services, interaction: Interaction, game: Game, focus: str | None = None
) -> None:
    scene = preview.close_up(game.state, focus) if focus else scene_of(game.state)
    picture = await services.render_pool.draw(scene, game.names)
    await answer(interaction, plain(status_in_words(scene, Names(*game.names))), uploads=[picture])


async def show_defence_odds(interaction: Interaction, game: Game) -> None:
    state = game.state
    if not (state.pending and decision_of(state).shows_odds):
        raise Denied("No attack is waiting for its defence. Give /odds a unit and a target.")
    await answer(
        interaction, *odds_lines(rules_of(state).odds(state, referee.options(state)[0].order))
    )


async def show_replay(services: Services, interaction: Interaction, game: Game) -> None:
    record = await services.read(journal.record_of, game.id)
    scenes = await asyncio.to_thread(record.scenes)
    replay = await services.render_pool.animate(scenes, game.names, upload_limit(interaction))
    await answer(interaction, f"Game {game.id}, from the start.", uploads=[replay])


def upload_limit(interaction: Interaction) -> int:
    """The server's limit for a file, short of the cap on a whole message."""
    return min(interaction.filesize_limit, 24 * 1024 * 1024)


async def board(services: Services, interaction: Interaction, game: Game, tap: Tap) -> None:
    await show_board(services, interaction, game)


async def odds(services: Services, interaction: Interaction, game: Game, tap: Tap) -> None:
    if tap.control.moment != game.state.number:
        raise Stale("That post is out of date. /odds gives the chances as the game stands.")
    await show_defence_odds(interaction, game)


async def replay(services: Services, interaction: Interaction, game: Game, tap: Tap) -> None:
    await show_replay(services, interaction, game)


async def watch(services: Services, interaction: Interaction, game: Game, tap: Tap) -> None:
    if not game.thread:
        raise Denied("The game has no thread just now. Try again in a moment.")
    try:
        await interaction.client.http.add_user_to_thread(game.thread, interaction.user.id)
    except discord.HTTPException:
        await answer(
            interaction, f"Discord would not add you. You can still read <#{game.thread}>."
        )
    else:
        await answer(interaction, f"You are watching <#{game.thread}>. Leave the thread to stop.")
