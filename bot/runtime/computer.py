"""Plays the computer's turns, one order and one transaction at a time."""

import asyncio
import logging
from typing import cast

from sqlalchemy.exc import SQLAlchemyError

from bot.runtime.database import Database
from engine.computer import Level, choose
from engine.runner import default_order
from engine.service import play
from engine.store import games

log = logging.getLogger(__name__)


async def give_computer_order(database: Database, number: int) -> None:
    """Give the computer's next order. Its commit wakes this again while the game waits for it."""
    game = await database.read(games.game, number)
    if game.waiting_for is None or game.waiting_for == "moderators" or game.paused:
        return
    if level := game.seats[game.waiting_for].computer:
        try:
            order = await asyncio.to_thread(choose, game.state, cast(Level, level))
            await database.write(play.play_computer, number, game.state, order)
        except SQLAlchemyError:
            raise
        except Exception:  # it has no clock, so nothing else would ever move the game on
            log.exception("Game %d: the computer failed, so it takes the default", number)
            await database.write(play.play_computer, number, game.state, default_order(game.state))
