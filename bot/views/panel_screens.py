"""The screens of the private panel, from which a whole game can be played without typing."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import discord
from discord import ButtonStyle

from bot.messages.answers import odds_lines
from bot.messages.text import plain
from bot.views import actions
from bot.views.controls import MOST_CHOICES, Choice, control_for
from bot.views.panel_menu import Focus, Menu, adjustments
from bot.views.posts import Row, answer_rows
from engine import planning, preview, referee
from engine.core import orders as o
from engine.core.onlooker import scene_of
from engine.core.options import Option, unit_label
from engine.core.prose import listed
from engine.core.scene import Aim, Scene
from engine.core.sides import Side
from engine.rulesets import rules_of
from engine.store.games import Game

MOST_AT_ONCE = 10  # so that the order fits into a control's id
GAITS = {"run": "Run, in place of attacking…", "advance": "Advance: move and run…"}


class Screen(NamedTuple):
    scene: Scene
    lines: list[str]
    rows: list[Row]


class Panel:
    def __init__(self, game: Game, side: Side, may_undo: bool) -> None:
        self.game, self.side, self.may_undo = game, side, may_undo
        self.control = control_for(game, side)
        state = game.state
        prospect = preview.Prospect(state, []) if game.paused else preview.prospect(state, side)
        self.state, self.menu = prospect.state, Menu(prospect)
        self.rules = rules_of(self.state)
        self.playing = bool(self.menu.whole_turn) and not self.state.deploying
        self.moves_left = self.rules.moves_left(self.state) if self.playing else None
        self.at_once = min(MOST_AT_ONCE, self.moves_left.units if self.moves_left else MOST_AT_ONCE)

    @cached_property
    def held_back(self) -> dict[int, str]:
        return planning.held_back(self.state, self.menu.movers) if self.playing else {}

    def unit(self, focus: Focus) -> Screen:
        """The units that were asked for. Of one that can do nothing, it says why."""
        if len(focus.units) != 1 or focus.units[0] not in self._spent():
            return self.main(focus)
        (number,) = focus.units
        lines = [f"**{plain(self.state.units[number].title)}**", plain(self.held_back[number])]
        return Screen(self._scene(focus), lines, [self._unit_select(number), self._turn_buttons()])

    def main(self, focus: Focus) -> Screen:
        actual = self.game.state
        if actual.pending and actual.pending.who == self.side and not self.game.paused:
            answers = referee.options(actual)
            controls = answer_rows(actions.CONFIRM, self.control, answers, self.game.names)
            return Screen(scene_of(actual), [], controls)
        focus = self.menu.settled(focus)
        if not focus.units:
            spent = ["No unit has anything left to do."] if self.menu.whole_turn else []
            lines = [*spent, *self._notes(focus)]
            return Screen(scene_of(actual), lines, [self._unit_select(), self._turn_buttons()])
        title = listed(self.state.units[number].title for number in focus.units)
        acts = self._pages_of_acts(focus)
        page = int(focus.part) % len(acts) if focus.part.isdecimal() else 0
        turned = str(focus._replace(part=str(page + 1)))
        more = actions.UNIT.button(self.control, "More targets", turned) if acts[1:] else None
        offered = sorted((act.order for act in acts[page]), key=lambda a: type(a) is not o.Attack)
        verbs = listed(self._verbs(offered), "or").capitalize()
        rows: list[Row] = [
            self._unit_select(focus.units[0]),
            [actions.PREVIEW.select(self.control, f"{verbs}…", self._act_choices(acts[page]))],
            *self._ways(focus, more),
            self._turn_buttons(),
        ]
        lines = [*self._progress(), f"{self._ask(focus)} **{plain(title)}**"]
        return Screen(self._scene(focus), [*lines, *self._notes(focus)], rows)

    def several(self) -> Screen:
        if not (movers := self.menu.movers):
            return self.main(Focus())
        choices = (Choice(str(n), unit_label(self.state, self.state.units[n])) for n in movers)
        select = actions.UNIT.select(self.control, "Units to move…", choices, self.at_once)
        everyone = Focus(tuple(movers[: self.at_once]))
        label = "All of them" if len(movers) <= self.at_once else f"The first {self.at_once}"
        rows: list[Row] = [
            [select],
            [actions.UNIT.button(self.control, label, str(everyone)), self._back()],
        ]
        return Screen(scene_of(self.state), ["Which units go together?", *self._allowance()], rows)

    def square(self, focus: Focus) -> Screen:
        focus = self.menu.settled(focus)
        if self.state.deploying or not self.menu.placings(focus):
            return self.main(focus)
        rows: list[Row] = [*self._squares(focus), [self._back(focus)]]
        return Screen(self._scene(focus), ["To which square?"], rows)

    def preview(self, order: o.Order) -> Screen:
        scene, notes, odds = preview.preview(self.state, order)
        headline = " · ".join(filter(None, (scene.headline, scene.outcome)))
        lines = list(odds_lines(odds)) if odds else [f"**{plain(headline, self.game.names)}**"]
        queueing = self.game.state.pending is not None
        confirm = actions.CONFIRM.button(
            self.control, "Add to queue" if queueing else "Confirm", str(order), ButtonStyle.success
        )
        back = self._back(Focus(o.units_of(order), order.verb))
        rows: list[Row] = [[confirm, back]]
        for title, variants in adjustments(self.state, order):
            # The chosen one is shown in place of the prompt, so each says what it adjusts.
            choices = (
                Choice(str(each), f"{title}: {words}", "", each == order)
                for each, words in variants
            )
            rows.append([actions.PREVIEW.select(self.control, f"{title}…", choices)])
        return Screen(scene, [*lines, *(plain(note, self.game.names) for note in notes)], rows)

    def _progress(self) -> list[str]:
        if self._deployed():
            return ["✓ Deployment is complete. Tap **Finish deploying** to go on."]
        return [] if self.menu.idle or self.state.deploying else ["No unit can move or attack."]

    def _deployed(self) -> bool:
        return self.state.deploying and any(a.order == o.End() for a in self.menu.whole_turn)

    def _ask(self, focus: Focus) -> str:
        if focus.verb != o.Deploy.verb:
            return "Orders for"
        return "Or pick another square for" if self._deployed() else "Pick a square for"

    def _spent(self) -> list[int]:
        return [unit for unit in self.held_back if unit not in self.menu.units]

    def _unit_select(self, present: int | None = None) -> Row:
        """A select holds only so many, so a long list starts just after the present unit."""
        units = [*self.menu.units, *self._spent()]
        place = units.index(present) + 1 if present and len(units) > MOST_CHOICES else 0
        choices = map(self._unit_choice, [*units[place:], *units[:place]])
        return [actions.UNIT.select(self.control, "Another unit…", choices)]

    def _unit_choice(self, unit: int) -> Choice:
        label = unit_label(self.state, self.state.units[unit])
        can = ", ".join(self._verbs(self.menu.orders(unit)))
        return Choice(str(unit), label, can or self.held_back.get(unit, ""))

    def _verbs(self, orders: Iterable[o.Order]) -> list[str]:
        return list(dict.fromkeys(self.rules.verb_of(order) for order in orders))

    def _pages_of_acts(self, focus: Focus) -> list[list[Option]]:
        acts = self.menu.acts(focus)
        return [acts[n : n + MOST_CHOICES] for n in range(0, len(acts), MOST_CHOICES)] or [[]]

    def _act_choices(self, acts: list[Option]) -> Iterator[Choice]:
        for act in preview.with_odds(self.state, acts):
            verb = self.rules.verb_of(act.order).capitalize()
            yield Choice(str(act.order), f"{verb} {act.label}", act.note)

    def _ways(self, focus: Focus, more: discord.ui.Button[Any] | None) -> list[Row]:
        placings, control = self.menu.placings(focus), self.control
        together = min(len(self.menu.movers), self.at_once) > 1
        several = actions.SEVERAL.button(control, "Several units") if together else None
        if not placings:
            return [[several, more]]
        if self.state.deploying:
            return self._squares(focus)
        ways = preview.ways(self.state, self.state.units[focus.units[0]])
        choices = (Choice(str(self.menu.placing(focus, way.to)), way.label) for way in ways)
        gaits = [
            actions.UNIT.button(
                control, f"{verb.capitalize()} instead", str(Focus(focus.units, verb))
            )
            for verb in (each.verb for each in placings)
            if verb != focus.verb
        ]
        return [
            [actions.PREVIEW.select(control, GAITS.get(focus.verb, "Move…"), choices)],
            [actions.SQUARE.button(control, "To a square", str(focus)), several, *gaits, more],
        ]

    def _squares(self, focus: Focus) -> list[Row]:
        """One select if the squares fit into one; else a column first, then its squares."""
        spots = preview.squares(self.state, *(self.state.units[n] for n in focus.units))
        rows: list[Row] = []
        if len(spots) > MOST_CHOICES:
            columns = (
                Choice(str(focus._replace(part=c)), f"Column {c}", "", c == focus.part)
                for c in dict.fromkeys(spot.square[0] for spot in spots)
            )
            rows.append([actions.SQUARE.select(self.control, "Column…", columns)])
            spots = [spot for spot in spots if spot.square[0] == focus.part]
        choices = (Choice(str(self.menu.placing(focus, spot)), spot.square) for spot in spots)
        return [*rows, [actions.PREVIEW.select(self.control, "Square…", choices)]]

    def _turn_buttons(self) -> Row:
        control, actual = self.control, self.game.state
        likely = self.state.deploying or not self.menu.idle
        style = ButtonStyle.primary if likely else ButtonStyle.secondary
        # With a queue, Undo would seem to be for the last order in it.
        may_undo = self.may_undo and not control.queued
        return [
            *(
                actions.CONFIRM.button(control, a.label, str(a.order), style)
                for a in self.menu.whole_turn
            ),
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
        reach = self.rules.reach(self.state, unit) if len(focus.units) == 1 else []
        aims = [Aim(number) for number in focus.units]
        title = listed(self.state.units[number].title for number in focus.units)
        return scene_of(self.state, headline=title, marks=(*aims, *reach))

    def _allowance(self) -> list[str]:
        return [self.moves_left.words] if self.moves_left else []

    def _notes(self, focus: Focus) -> list[str]:
        if not self.playing:
            return []
        why = [self.held_back[unit] for unit in focus.units if unit in self.held_back]
        notes = [*why, *preview.warnings(self.state)[:6]]
        return [*self._allowance(), *(f"-# {plain(note, self.game.names)}" for note in notes)]
