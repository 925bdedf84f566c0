"""Ties a control to its game, player and moment, and lays controls out in a message."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import discord

from bot.messages.text import cut
from engine.core.sides import Side
from engine.service.controls import Control
from engine.store.games import Game

MOST_CHOICES = 25
NO_GAME = Control(0, "west", 0)


class Choice(NamedTuple):
    value: str
    label: str
    note: str = ""
    chosen: bool = False


def select_options(choices: Iterable[Choice]) -> list[discord.SelectOption]:
    distinct = {choice.value: choice for choice in choices}
    return [
        discord.SelectOption(
            label=cut(label, 100), value=value, description=cut(note, 100) or None, default=chosen
        )
        for value, label, note, chosen in list(distinct.values())[:MOST_CHOICES]
    ]


def anyone(game: Game, moment: int = 0) -> Control:
    """A control that belongs to no one player."""
    return control_at(game, "west", moment)


def control_at(game: Game, side: Side, moment: int) -> Control:
    return Control(game.id, side, moment, mark=game.mark)


def control_for(game: Game, side: Side) -> Control:
    state = game.state
    return Control(game.id, side, state.number, len(state.private[side].queue), game.mark)


def was_made_for(control: Control, game: Game, message: discord.Message | None) -> bool:
    """Whether a control is this game's. A restore lets a game's number be used again.

    A control with no mark is known by its message: one older than the game is another game's.
    """
    if control.mark:
        return control.mark == game.mark
    if message is None:
        return False
    in_place = message.channel.id == game.thread or message.id == game.challenge_message
    return in_place or message.id > game.origin


def layout(*rows: Sequence[discord.ui.Item[Any] | None]) -> discord.ui.View | None:
    """Rows of controls, leaving out what is None. Nothing of it stays in memory once sent."""
    view = discord.ui.View(timeout=None)
    filled = [items for row in rows if (items := [item for item in row if item is not None])]
    for number, items in enumerate(filled):
        for item in items:
            item.row = number
            view.add_item(item)
    view.stop()
    return view if filled else None
