"""The screens of the private panel, from which a whole game can be played without typing."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import discord
from discord import ButtonStyle
from msgspec.structs import replace

from bot.messages.facts import odds_lines
from bot.messages.text import plain
from bot.views import actions
from bot.views.controls import MOST_CHOICES, Choice, control_for
from bot.views.posts import Row, answer_rows
from engine import destinations, planning, referee
from engine.core import orders as o
from engine.core.geometry import BEARINGS
from engine.core.notation import FORMATIONS
from engine.core.onlooker import scene_of
from engine.core.options import Option, unit_label
from engine.core.prose import listed
from engine.core.scene import Aim, Scene
from engine.core.sides import Side
from engine.rulesets import rules_of
from engine.store.games import Game

MOST_AT_ONCE = 10  # so that the order fits into a control's id
Placing = o.Move | o.Run | o.Advance | o.Deploy


class Screen(NamedTuple):
    scene: Scene
    lines: list[str]
    rows: list[Row]


class Focus(NamedTuple):
    """What is being ordered. It is written as `3,4 run F`: units, a verb, and a part.

    The part is of a list too long for a select: a column of squares, or a page of targets.
    """

    units: tuple[int, ...] = ()
    verb: str = ""
    part: str = ""

    @classmethod
    def read(cls, text: str) -> "Focus":
        units, verb, part = [*text.split(" "), "", ""][:3]
        return cls(tuple(int(each) for each in units.split(",") if each), verb, part)

    def __str__(self) -> str:
        return f"{','.join(map(str, self.units))} {self.verb} {self.part}".strip()


class Panel:
    def __init__(self, game: Game, side: Side) -> None:
        self.game, self.side = game, side
        self.control = control_for(game, side)
        self.state, self.options = planning.prospect(game.state, side)
        self.units = _units_in(each.order for each in self.options)
        # A unit that could only leave, join or change transport is not put forward unasked.
        orders = (each.order for each in self.options)
        self.idle = _units_in(each for each in orders if isinstance(each, Placing | o.Assault))

    def after(self, order: o.Order) -> Focus:
        """The same unit if it can now attack, else the next that can move or attack."""
        ordered = o.units_of(order)
        armed = [each.order.unit for each in self.options if isinstance(each.order, o.Assault)]
        again = [unit for unit in ordered if unit in armed]
        later = [] if self.state.deploying else [n for n in self.idle if n > max(ordered or [0])]
        return Focus(tuple([*again, *later][:1]))

    def main(self, focus: Focus) -> Screen:
        actual = self.game.state
        if actual.pending and actual.pending.who == self.side:
            answers = referee.options(actual)
            controls = answer_rows(actions.CONFIRM, self.control, answers, self.game.names)
            return Screen(scene_of(actual), [], controls)
        focus = self._settled(focus)
        if not focus.units:
            return Screen(scene_of(actual), self._warnings(), [self._turn_buttons()])
        units = (
            Choice(str(number), unit_label(self.state, self.state.units[number]), self._may(number))
            for number in self._window(focus.units[0])
        )
        title = listed(self.state.units[number].title for number in focus.units)
        acts = self._pages_of_acts(focus)
        page = int(focus.part) % len(acts) if focus.part.isdecimal() else 0
        turned = str(focus._replace(part=str(page + 1)))
        more = actions.UNIT.button(self.control, "More targets", turned) if acts[1:] else None
        rows: list[Row] = [
            [actions.UNIT.select(self.control, "Another unit…", units)],
            [
                actions.PREVIEW.select(
                    self.control, "Attack, or act…", self._act_choices(acts[page])
                )
            ],
            *self._ways(focus, more),
            self._turn_buttons(),
        ]
        return Screen(
            self._scene(focus), [f"Orders for **{plain(title)}**", *self._warnings()], rows
        )

    def several(self) -> Screen:
        if not (movers := self._movers()):
            return self.main(Focus())
        choices = (Choice(str(n), unit_label(self.state, self.state.units[n])) for n in movers)
        select = actions.UNIT.select(self.control, "Units to move…", choices, MOST_AT_ONCE)
        everyone = Focus(tuple(movers[:MOST_AT_ONCE]))
        label = "All of them" if len(movers) <= MOST_AT_ONCE else f"The first {MOST_AT_ONCE}"
        rows: list[Row] = [
            [select],
            [actions.UNIT.button(self.control, label, str(everyone)), self._back()],
        ]
        return Screen(scene_of(self.state), ["Which units go together?"], rows)

    def square(self, focus: Focus) -> Screen:
        focus = self._settled(focus)
        if self.state.deploying or not self._placings(focus):
            return self.main(focus)
        rows: list[Row] = [*self._squares(focus), [self._back(focus)]]
        return Screen(self._scene(focus), ["To which square?"], rows)

    def preview(self, order: o.Order) -> Screen:
        scene, notes, odds = planning.preview(self.state, order)
        headline = " · ".join(filter(None, (scene.headline, scene.outcome)))
        lines = list(odds_lines(odds)) if odds else [f"**{plain(headline, self.game.names)}**"]
        queueing = self.game.state.pending is not None
        confirm = actions.CONFIRM.button(
            self.control, "Add to queue" if queueing else "Confirm", str(order), ButtonStyle.success
        )
        back = self._back(Focus(o.units_of(order), order.verb))
        rows: list[Row] = [[confirm, back]]
        for prompt, variants in self._variants(order):
            choices = (Choice(str(each), label, "", each == order) for each, label in variants)
            rows.append([actions.PREVIEW.select(self.control, prompt, choices)])
        return Screen(scene, [*lines, *(plain(note, self.game.names) for note in notes)], rows)

    def _settled(self, focus: Focus) -> Focus:
        """The focus, kept to what may still be done."""
        units = tuple(each for each in focus.units if each in self.units)
        units = units or tuple((self.idle or self.units)[:1])
        verbs = [each.verb for each in self._placings(Focus(units))] or [""]
        return Focus(units, focus.verb if focus.verb in verbs else verbs[0], focus.part)

    def _options(self, unit: int) -> list[Option]:
        return [option for option in self.options if unit in o.units_of(option.order)]

    def _placings(self, focus: Focus) -> list[Placing]:
        """The orders that need a destination, and that every unit in focus can take."""
        each = [
            [option.order for option in self._options(unit) if isinstance(option.order, Placing)]
            for unit in focus.units
        ] or [[]]
        shared = [a for a in each[0] if all(type(a) in map(type, others) for others in each)]
        return [a if isinstance(a, o.Deploy) else replace(a, units=focus.units) for a in shared]

    def _placing(self, focus: Focus, to: o.Destination) -> str:
        order = next(each for each in self._placings(focus) if each.verb == focus.verb)
        return str(replace(order, to=to))

    def _may(self, unit: int) -> str:
        return ", ".join(dict.fromkeys(option.order.verb for option in self._options(unit)))

    def _window(self, unit: int) -> Sequence[int]:
        """A select holds only so many, so a long list starts just after the present unit."""
        place = self.units.index(unit) + 1 if len(self.units) > MOST_CHOICES else 0
        return [*self.units[place:], *self.units[:place]]

    def _pages_of_acts(self, focus: Focus) -> list[list[Option]]:
        own = self._options(focus.units[0]) if len(focus.units) == 1 else []
        acts = [option for option in own if not isinstance(option.order, Placing)]
        return [acts[n : n + MOST_CHOICES] for n in range(0, len(acts), MOST_CHOICES)] or [[]]

    def _act_choices(self, acts: list[Option]) -> Iterator[Choice]:
        for act in planning.with_odds(self.state, acts):
            verb = "run over" if isinstance(act.order, o.RunOver) else act.order.verb
            yield Choice(str(act.order), f"{verb.capitalize()} {act.label}", act.note)

    def _ways(self, focus: Focus, more: discord.ui.Button[Any] | None) -> list[Row]:
        placings, control = self._placings(focus), self.control
        several = actions.SEVERAL.button(control, "Several units") if self._movers()[1:] else None
        if not placings:
            return [[several, more]]
        if self.state.deploying:
            return self._squares(focus)
        ways = destinations.ways(self.state, self.state.units[focus.units[0]])
        choices = (Choice(self._placing(focus, way.to), way.label) for way in ways)
        gaits = [
            actions.UNIT.button(
                control, f"{verb.capitalize()} instead", str(Focus(focus.units, verb))
            )
            for verb in (each.verb for each in placings)
            if verb != focus.verb
        ]
        return [
            [actions.PREVIEW.select(control, f"{focus.verb.capitalize()}…", choices)],
            [actions.SQUARE.button(control, "To a square", str(focus)), several, *gaits, more],
        ]

    def _movers(self) -> list[int]:
        orders = (option.order for option in self.options)
        return _units_in(each for each in orders if isinstance(each, o.Travel))

    def _squares(self, focus: Focus) -> list[Row]:
        """One select if the squares fit into one; else a column first, then its squares."""
        spots = destinations.squares(self.state, self.state.units[focus.units[0]])
        rows: list[Row] = []
        if len(spots) > MOST_CHOICES:
            columns = (
                Choice(str(focus._replace(part=c)), f"Column {c}", "", c == focus.part)
                for c in dict.fromkeys(spot.square[0] for spot in spots)
            )
            rows.append([actions.SQUARE.select(self.control, "Column…", columns)])
            spots = [spot for spot in spots if spot.square[0] == focus.part]
        choices = (Choice(self._placing(focus, spot), spot.square) for spot in spots)
        return [*rows, [actions.PREVIEW.select(self.control, "Square…", choices)]]

    def _variants(self, order: o.Order) -> Iterator[tuple[str, list[tuple[o.Order, str]]]]:
        """The ways in which a previewed order can be adjusted."""
        if isinstance(order, o.Travel) and isinstance(heading := order.to, o.Heading):
            most = math.ceil(
                destinations.longest_move(self.state, self.state.units[order.units[0]])
            )
            lengths = [None, *map(float, range(1, most))]
            yield (
                "Distance…",
                [
                    (
                        replace(order, to=replace(heading, inches=n)),
                        f'{n:g}"' if n else "All the way",
                    )
                    for n in lengths
                ],
            )
        if isinstance(order, Placing):
            yield (
                "Formation…",
                [
                    (replace(order, formation=shape), f"In {shape}" if shape else "Its own shape")
                    for shape in (None, *FORMATIONS)
                ],
            )
        if isinstance(order, o.Shunt):
            aims = [(replace(order, aim=o.FlingAim(way)), f"Fling {way}") for way in BEARINGS]
            lava, none = replace(order, aim=None), replace(order, aim=o.FlingAim("none"))
            yield "Aim…", [(lava, "Fling toward the lava"), *aims, (none, "Do not fling")]

    def _turn_buttons(self) -> Row:
        control, actual = self.control, self.game.state
        whole_turn = [each for each in self.options if not o.units_of(each.order)]
        likely = self.state.deploying or not self.idle
        style = ButtonStyle.primary if likely else ButtonStyle.secondary
        may_undo = actual.waiting is not None and not actual.pending
        return [
            *(actions.CONFIRM.button(control, a.label, str(a.order), style) for a in whole_turn),
            actions.UNDO.button(control, "Undo") if may_undo else None,
            actions.CONFIRM.button(control, "Clear queue", str(o.ClearQueue()))
            if control.queued
            else None,
            actions.STANDING.button(control, "Standing orders") if actual.waiting else None,
        ]

    def _back(self, focus: Focus | None = None) -> discord.ui.Button[Any]:
        return actions.UNIT.button(self.control, "Back", str(focus or ""))

    def _scene(self, focus: Focus) -> Scene:
        unit = self.state.units[focus.units[0]]
        if self.state.deploying or not unit.on_table:
            return scene_of(self.state)
        reach = rules_of(self.state).reach(self.state, unit) if len(focus.units) == 1 else []
        aims = [Aim(number) for number in focus.units]
        title = listed(self.state.units[number].title for number in focus.units)
        return scene_of(self.state, headline=title, marks=(*aims, *reach))

    def _warnings(self) -> list[str]:
        if self.state.deploying or not self.options:
            return []
        warnings = rules_of(self.state).warnings(self.state)
        return [f"-# {plain(warning, self.game.names)}" for warning in warnings[:6]]


def _units_in(orders: Iterable[o.Order]) -> list[int]:
    return list(dict.fromkeys(unit for order in orders for unit in o.units_of(order)))
