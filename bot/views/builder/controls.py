"""The builder's controls: what each one's id holds, and lists that are too long for a select."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from discord import ButtonStyle
from discord.ui import Button, Select

from bot.messages.text import cut
from bot.views import actions
from bot.views.actions import Action, read_id
from bot.views.controls import MOST_CHOICES, NO_GAME, Choice, select_options
from bot.views.posts import Row
from engine.content.builder.editing import ArmyPath
from engine.service.controls import Control
from engine.service.drafts import ArmyDraft

SELECTS_A_PAGE = 4  # the fifth row is for buttons


class BuildStep(NamedTuple):
    """A control's argument: `verb path detail`. A verb keeps its meaning, as an action does."""

    verb: str
    path: ArmyPath = ()
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.verb} {path_text(self.path)} {self.detail}"

    @classmethod
    def tapped(cls, data: Mapping[str, Any]) -> "BuildStep":
        own = read_id({"custom_id": data["custom_id"]})  # with no regard to what was chosen in it
        assert own
        verb, path, detail = [*own.argument.split(), "", ""][:3]
        return cls(verb, read_path(path), detail)


def path_text(path: ArmyPath) -> str:
    return ".".join(map(str, path)) or "-"


def read_path(text: str) -> ArmyPath:
    return tuple(int(place) for place in text.split(".") if place.isdecimal())


class Shelf(NamedTuple):
    """As many choices as one select holds."""

    heading: str
    choices: list[Choice]


def shelved(choices: Iterable[tuple[str, Choice]]) -> list[Shelf]:
    """A shelf for each heading, or several."""
    return [
        shelf
        for heading, alike in groupby(choices, lambda each: each[0])
        for shelf in _shelves(heading, [choice for _, choice in alike])
    ]


def _shelves(heading: str, choices: list[Choice]) -> Iterator[Shelf]:
    for start in range(0, len(choices), MOST_CHOICES):
        some = choices[start : start + MOST_CHOICES]
        span = f": {cut(some[0].label, 20)} to {cut(some[-1].label, 20)}"
        yield Shelf(heading + span * (len(some) < len(choices)), some)


def page_of(shelves: Sequence[Shelf], page: int) -> tuple[Sequence[Shelf], int, int]:
    """A page's shelves, its number from 0, and how many pages there are. It wraps round."""
    pages = max(math.ceil(len(shelves) / SELECTS_A_PAGE), 1)
    first = page % pages * SELECTS_A_PAGE
    return shelves[first : first + SELECTS_A_PAGE], page % pages, pages


class DraftControls(NamedTuple):
    """Makes the controls of one version of a draft, or those that start one."""

    control: Control = NO_GAME
    action: Action = actions.START_DRAFT

    @classmethod
    def of(cls, draft: ArmyDraft, action: Action = actions.CHANGE_DRAFT) -> "DraftControls":
        return cls(Control(draft.id, "west", draft.version), action)

    def id(self, step: BuildStep) -> str:
        return self.action.id(self.control, str(step).strip())

    def button(
        self, label: str, step: BuildStep, style: ButtonStyle = ButtonStyle.secondary
    ) -> Button[Any]:
        return Button(label=label, custom_id=self.id(step), style=style)

    def select(
        self, prompt: str, step: BuildStep, choices: Iterable[Choice], *, several: bool = False
    ) -> Select[Any] | None:
        if not (options := select_options(choices)):
            return None
        return Select(
            custom_id=self.id(step),
            placeholder=cut(prompt, 150),
            options=options,
            min_values=0 if several else 1,
            max_values=len(options) if several else 1,
        )

    def shelves(self, step: BuildStep, shelves: Iterable[Shelf]) -> list[Row]:
        """A row for each, all of which take the same step."""
        return [
            [self.select(heading, step._replace(detail=f"{step.detail}{place}"), choices)]
            for place, (heading, choices) in enumerate(shelves)
        ]

    def more(self, step: BuildStep, page: int, pages: int) -> Button[Any] | None:
        label = f"More ({page + 1}/{pages})"
        return self.button(label, step._replace(detail=str(page + 1))) if pages > 1 else None
