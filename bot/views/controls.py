"""Every control carries all that it means in its id, so it works after any restart.

An id reads `wp:action:game:side:moment:queued:argument`, where the side is a letter and then the
game's mark. Ids are out in old posts for good, so an action's name and the meaning of its argument
never change.
"""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

import discord

from bot.messages.text import cut
from engine.core.sides import Side
from engine.service.controls import Control
from engine.store.games import Game

MOST_CHOICES = 25
PREFIX = "wp"
NO_GAME = Control(0, "west", 0)

# How a tap is answered: with a private message, by redrawing the private one that it is on, or
# with a modal, which cannot be deferred.
Manner = Literal["reply", "in place", "modal"]


class Tap(NamedTuple):
    control: Control
    argument: str  # a button's own, a select's chosen values, or a modal's own
    fields: dict[str, str]  # what was filled into a modal


class Choice(NamedTuple):
    value: str
    label: str
    note: str = ""
    chosen: bool = False


class Action(NamedTuple):
    """A kind of control. It is named here, apart from its handler, so any screen can offer it."""

    name: str
    manner: Manner = "reply"

    def id(self, control: Control, argument: str = "") -> str:
        game, side, moment, queued, mark = control
        waiting = "" if queued is None else queued
        return f"{PREFIX}:{self.name}:{game}:{side[0]}{mark}:{moment}:{waiting}:{argument}"

    def button(
        self,
        control: Control,
        label: str,
        argument: str = "",
        style: discord.ButtonStyle = discord.ButtonStyle.secondary,
    ) -> discord.ui.Button[Any]:
        custom_id = self.id(control, argument)
        return discord.ui.Button(label=cut(label, 80), custom_id=custom_id, style=style)

    def select(
        self, control: Control, prompt: str, choices: Iterable[Choice], most: int = 1
    ) -> discord.ui.Select[Any] | None:
        """None if there is nothing to choose."""
        if not (options := select_options(choices)):
            return None
        return discord.ui.Select(
            custom_id=self.id(control, prompt[:24]),  # only to tell it from its neighbours
            placeholder=cut(prompt, 150),
            options=options,
            max_values=min(most, len(options)),
        )


def select_options(choices: Iterable[Choice]) -> list[discord.SelectOption]:
    distinct = {choice.value: choice for choice in choices}
    return [
        discord.SelectOption(
            label=cut(label, 100), value=value, description=cut(note, 100) or None, default=chosen
        )
        for value, label, note, chosen in list(distinct.values())[:MOST_CHOICES]
    ]


def anyone(game: Game) -> Control:
    """For a control that belongs to no one player or moment."""
    return control_at(game, "west", 0)


def control_at(game: Game, side: Side, moment: int) -> Control:
    return Control(game.id, side, moment, mark=game.mark)


def control_for(game: Game, side: Side) -> Control:
    state = game.state
    return Control(game.id, side, state.number, len(state.private[side].queue), game.mark)


def was_made_for(control: Control, game: Game, message: discord.Message | None) -> bool:
    """A restore lets a number be used again, so the number alone does not say which game is meant.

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


def modal(title: str, custom_id: str, *fields: discord.ui.Label[Any]) -> discord.ui.Modal:
    box = discord.ui.Modal(title=title, custom_id=custom_id)
    for field in fields:
        box.add_item(field)
    box.stop()
    return box


def read_tap(data: dict[str, Any], known: Iterable[Action]) -> tuple[Action, Tap] | None:
    match str(data.get("custom_id", "")).split(":", 6):
        case [prefix, name, game, side, moment, queued, argument] if prefix == PREFIX:
            length = int(queued) if queued else None
            whose: Side = "west" if side[:1] == "w" else "east"
            control = Control(int(game), whose, int(moment), length, side[1:])
            tap = Tap(control, ",".join(data.get("values", [argument])), _fields(data))
            return next(((action, tap) for action in known if action.name == name), None)
    return None


def _fields(data: dict[str, Any]) -> dict[str, str]:
    inputs = (
        field
        for row in data.get("components", [])
        for field in row.get("components") or [row.get("component")]
        if field
    )
    return {f["custom_id"]: f.get("value") or ",".join(f.get("values", [])) for f in inputs}
