"""Every kind of control. Its id holds all that it means, so it works after any restart.

An id reads `wp:action:game:side:moment:queued:argument`, where the side is a letter and then the
game's mark. Ids are out in old posts for good, so an action's name and the meaning of its argument
never change.
"""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

import discord

from bot.messages.text import cut
from bot.views.controls import Choice, select_options
from engine.core.sides import Side
from engine.service.controls import Control

PREFIX = "wp"

# How a tap is answered: with a private message, by redrawing the private one that it is on, or
# with a modal, which cannot be deferred.
Manner = Literal["reply", "in place", "modal"]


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
        """A select of this kind, or None if there is nothing to choose."""
        if not (options := select_options(choices)):
            return None
        return discord.ui.Select(
            custom_id=self.id(control, prompt[:24]),  # only to tell it from its neighbours
            placeholder=cut(prompt, 150),
            options=options,
            max_values=min(most, len(options)),
        )


# On a challenge, and in the private choice of an army
ACCEPT = Action("accept")
DECLINE = Action("decline")
ARMIES = Action("armies")
INSPECT = Action("inspect")
PICK_ARMY = Action("army", "in place")
TAKE_ARMY = Action("take", "in place")

# On a game's posts
ANSWER = Action("answer")
TELL_STORY = Action("story", "modal")
STORY_TOLD = Action("told")
OPEN_PANEL = Action("orders")
END = Action("end")
CLAIM = Action("claim")
BOARD = Action("board")
ODDS = Action("odds")
WATCH = Action("watch")
REPLAY = Action("replay")
REPLAY_TURN = Action("lastturn")
REMATCH = Action("rematch")
OPT_OUT = Action("ask")

# In private answers
ORDERS_TYPED = Action("typed")
BACK_TO_PANEL = Action("panel", "in place")
END_ANYWAY = Action("anyway", "in place")
STANDING = Action("standing")
SET_STANDING = Action("stand", "in place")
DROP_DEFENCE = Action("drop", "in place")

# The builder of effects, and what it leads to
BUILD = Action("build")
BUILD_ON = Action("make", "in place")
BUILT_STORY = Action("tale", "modal")
BUILT = Action("made", "in place")
TAKE_BACK = Action("takeback", "in place")
ANSWER_PROPOSAL = Action("agree")

# Under a question about a step that cannot be taken back
END_GAME = Action("finish", "in place")
TAKE_CLAIM = Action("claimed", "in place")
REFEREE_END = Action("close", "in place")
REFEREE_REWIND = Action("rewind", "in place")
DELETE = Action("delete", "in place")
CANCEL = Action("cancel", "in place")

# On a league's posts, and in their answers. The league's number stands in place of a game's.
JOIN_LEAGUE = Action("join")
LEAVE_LEAGUE = Action("leave")
LEAGUE_ARMIES = Action("bring")
LEAGUE_TABLE = Action("table")
PICK_LEAGUE_ARMY = Action("muster", "in place")
TAKE_LEAGUE_ARMY = Action("enter", "in place")
QUIT_LEAGUE = Action("quit", "in place")
DROP_ENTRANT = Action("expel", "in place")
END_LEAGUE = Action("disband", "in place")

# In the panel
UNIT = Action("unit", "in place")
SEVERAL = Action("several", "in place")
SQUARE = Action("square", "in place")
PREVIEW = Action("try", "in place")
CONFIRM = Action("do", "in place")
UNDO = Action("undo", "in place")

# In the army builder. The game is a draft, the moment its version, and the argument a `BuildStep`.
START_DRAFT = Action("draft", "in place")
CHANGE_DRAFT = Action("change", "in place")
DRAFT_FORM = Action("form", "modal")
EXPORT_DRAFT = Action("export")


class ControlId(NamedTuple):
    action: str
    control: Control
    argument: str


def read_id(data: Mapping[str, Any]) -> ControlId | None:
    match str(data.get("custom_id", "")).split(":", 6):
        case [prefix, name, game, side, moment, queued, argument] if prefix == PREFIX:
            length = int(queued) if queued else None
            whose: Side = "west" if side[:1] == "w" else "east"
            control = Control(int(game), whose, int(moment), length, side[1:])
            return ControlId(name, control, ",".join(data.get("values", [argument])))
    return None
