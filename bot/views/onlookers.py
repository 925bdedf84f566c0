"""What anyone who can see a game may ask for."""

import discord
from discord import Interaction

from bot.interactions.services import GameContext, Tap
from bot.interactions.throttling import ODDS, REPLAYS
from bot.messages.answers import odds_lines
from bot.messages.text import plain
from bot.runtime import jobs
from bot.runtime.pools import Upload
from engine import preview
from engine.core.onlooker import scene_of
from engine.rulesets import decision_of
from engine.service.controls import Stale
from engine.store import journal
from engine.store.transaction import Denied
from render.words import Names, score_in_words, status_in_words


async def show_board(ctx: GameContext, focus: str | None = None) -> None:
    game = ctx.game
    scene = preview.close_up(game.state, focus) if focus else scene_of(game.state)
    picture = await ctx.draw(scene)
    names = Names(*game.names)
    lines = filter(None, (status_in_words(scene, names), names.fill(score_in_words(scene))))
    await ctx.answer(*map(plain, lines), uploads=[picture])


async def show_defence_odds(ctx: GameContext) -> None:
    state = ctx.game.state
    if not (state.pending and decision_of(state).shows_odds):
        raise Denied("No attack is waiting for its defence. Give /odds a unit and a target.")
    ctx.limit(ODDS)
    await ctx.answer(*odds_lines(await ctx.in_background(preview.defence_odds, state)))


async def show_replay(ctx: GameContext) -> None:
    ctx.limit(REPLAYS)
    saved = await ctx.services.read(journal.saved_record, ctx.game.id)
    limit = upload_limit(ctx.interaction)
    replay = Upload(
        "replay.webp", *await ctx.in_background(jobs.replayed, saved, ctx.game.names, limit)
    )
    await ctx.answer(f"Game {ctx.game.id}, from the start.", uploads=[replay])


async def replay_turn(tap: Tap) -> None:
    """The argument is the numbers of the turn's first and last entries."""
    tap.limit(REPLAYS)
    first, last = map(int, tap.argument.split())
    saved = await tap.services.read(journal.saved_events, tap.game.id, first, last)
    limit = upload_limit(tap.interaction)
    if not (replay := await tap.in_background(jobs.replayed_turn, saved, tap.game.names, limit)):
        raise Stale("That turn has been taken back. /game replay shows the game as it stands.")
    data, title = replay
    await tap.answer(plain(title), uploads=[Upload("replay.webp", data, title)])


def upload_limit(interaction: Interaction) -> int:
    """The server's limit for a file, short of the cap on a whole message."""
    return min(interaction.filesize_limit, 24 * 1024 * 1024)


async def odds(tap: Tap) -> None:
    if not tap.game.state.is_at(tap.control.moment):
        raise Stale("That post is out of date. /odds gives the chances as the game stands.")
    await show_defence_odds(tap)


async def watch(tap: Tap) -> None:
    if not (thread := tap.game.thread):
        raise Denied("The game has no thread just now. Try again in a moment.")
    try:
        await tap.interaction.client.http.add_user_to_thread(thread, tap.member.id)
    except discord.HTTPException:
        await tap.answer(f"Discord would not add you. You can still read <#{thread}>.")
    else:
        await tap.answer(f"You are watching <#{thread}>. Leave the thread to stop.")
