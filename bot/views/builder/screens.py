"""The builder's screens: the army, a unit, a model, a weapon, and the lists to choose from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from discord import ButtonStyle
from discord.ui import Button, Item

from bot.messages.text import cut, plain
from bot.views import actions
from bot.views.builder.controls import (
    BuildStep,
    DraftControls,
    Shelf,
    page_of,
    path_text,
    shelved,
)
from bot.views.controls import MOST_CHOICES, Choice
from bot.views.posts import Row
from engine.content.builder import catalogue
from engine.content.builder.editing import ArmyPath, part_at
from engine.content.builder.review import Review, company_of
from engine.content.library import usual_squads
from engine.core.army import Army
from engine.core.prose import count, listed, unit_title
from engine.core.special_rules import TRANSPORT, SpecialRule
from engine.service.drafts import ArmyDraft

OF_THE_TEXT = 550  # characters for each of the news, the faults and the screen's own words


class DraftScreen(NamedTuple):
    lines: list[str]
    rows: list[Row]


@dataclass(frozen=True)
class DraftPanel:
    """A draft as it stands, at the part of it that the panel is on."""

    draft: ArmyDraft
    review: Review
    path: ArmyPath

    @property
    def army(self) -> Army:
        return self.draft.army

    @property
    def controls(self) -> DraftControls:
        return DraftControls.of(self.draft)

    def text(self, news: Sequence[str], screen: DraftScreen) -> Iterator[str]:
        """Every screen has the total, and what is still wrong."""
        yield from _within(news)
        unsaved = " · not saved" * self.draft.has_changes
        yield f"**{plain(self.army.name)}** · {plain(self.review.total)}{unsaved}"
        yield from _within([f"⚠️ {plain(fault)}" for fault in self.review.faults])
        yield from _within(screen.lines)

    def main(self) -> DraftScreen:
        if not self.path:
            return self._army()
        if self.army.unit[self.path[0]].type:
            return self._squad()
        return (self._unit, self._model, self._weapon)[len(self.path) - 1]()

    def picker(
        self, title: str, step: BuildStep, shelves: Sequence[Shelf], more: Item[Any] | None = None
    ) -> DraftScreen:
        """A screen of selects. Back leads to the part that the panel is on."""
        return DraftScreen(
            [title], [*self.controls.shelves(step, shelves), self._foot(self.path, more)]
        )

    def parts(self, verb: str, page: int) -> DraftScreen:
        """The list that was too long for the screen of a part."""
        prompt, choices = self._parts(verb)
        shelves, page, pages = page_of(shelved((prompt, each) for each in choices), page)
        more = self.controls.more(BuildStep(f"list-{verb}", self.path), page, pages)
        return self.picker(f"{prompt}:", BuildStep(verb), shelves, more)

    def rules(self, offered: Sequence[SpecialRule]) -> DraftScreen:
        part = part_at(self.army, self.path)
        held = {trait.partition(" ")[0]: trait for trait in part.traits}

        def choice(rule: SpecialRule) -> Choice:
            trait = held.get(rule.word, rule.word)
            says = rule.sentence(int(trait.partition(" ")[2] or rule.usual))
            return Choice(rule.word, trait.capitalize(), says, rule.word in held)

        shelves = shelved(("Special rules", choice(rule)) for rule in offered)
        rows: list[Row] = [
            [self.controls.select(heading, self._step("rule", str(place)), choices, several=True)]
            for place, (heading, choices) in enumerate(shelves)
        ]
        has = listed(part.traits) or "no special rules"
        return DraftScreen(
            [f"{self._title()} has {has}.", "-# To give a rule another number, type them."],
            [*rows, self._foot(self.path, self._form("Type them"))],
        )

    def discarding(self) -> DraftScreen:
        lost = "What you have not saved is lost." if self.draft.has_changes else "Nothing is lost."
        yes = self._button("Discard it", "discarded", style=ButtonStyle.danger)
        return DraftScreen([f"Discard this draft? {lost}"], [[yes, self._back(())]])

    def _army(self) -> DraftScreen:
        squads, units = bool(usual_squads(self.army.rules)), self.army.unit
        add = self._button(f"Add a {'squad' if squads else 'unit'}", "units")
        add.style = ButtonStyle.primary
        lines = [plain(self.army.about)] if self.army.about else []
        if self.army.homemade:
            lines.append("-# Home-made squads need a game with the house rule `homemade=on`.")
        mispriced = not squads and self.review.prices != [entry.points for entry in units]
        if not squads and self.review.price != self.army.points:
            lines.append(f"By the formula it costs {self.review.price:,} points.")
        export = DraftControls.of(self.draft, actions.EXPORT_DRAFT)
        return DraftScreen(
            lines,
            [
                [self._choose("open")],
                [
                    add,
                    self._form("New squad type", "type") if squads else None,
                    self._form("Rename"),
                    self._button("Price by formula", "price") if mispriced else None,
                ],
                [
                    *self._foot(None),
                    self._button("Try it", "try") if units else None,
                    export.button("Export", BuildStep("export")) if units else None,
                    self._button("Discard", "discard"),
                ],
            ],
        )

    def _squad(self) -> DraftScreen:
        own = self.army.unit[self.path[0]].type in self.army.squad
        retype = self._form("Edit its type" if own else "Make my own type", "type")
        known = self.review.units[self.path[0]] is not None
        return DraftScreen(
            self._described(),
            [
                [self._form("Rename"), retype if known else None, *self._copy_and_remove()],
                self._foot(()),
            ],
        )

    def _unit(self) -> DraftScreen:
        starts = self.controls.select("Who it starts with", self._step("start"), self._company())
        entry = self.army.unit[self.path[0]]
        facts = ", ".join(filter(None, [*entry.traits, company_of(entry)])).capitalize()
        models = (f"{each.label}: {each.note or 'unarmed'}" for each in self._parts("open")[1])
        rename = self._form(
            "Name and seats" if entry.capacity or entry.has(TRANSPORT) else "Rename"
        )
        return DraftScreen(
            [self._heading(), *map(plain, filter(None, [facts, *models]))],
            [
                [self._choose("swap")],
                [self._choose("open")],
                [starts],
                [rename, self._rules(), *self._copy_and_remove()],
                self._foot(()),
            ],
        )

    def _model(self) -> DraftScreen:
        several = part_at(self.army, self.path).count > 1
        others = len(part_at(self.army, self.path[:1]).model) > 1
        return DraftScreen(
            self._described(),
            [
                [self._choose("open")],
                [
                    self._button("One more", "count", "1"),
                    self._button("One fewer", "count", "-1") if several else None,
                    self._button("Split one off", "split") if several else None,
                    self._button("Remove", "remove") if others else None,
                ],
                [self._form("Edit profile"), self._rules(), self._button("Add a weapon", "swap")],
                self._foot(self.path[:1]),
            ],
        )

    def _weapon(self) -> DraftScreen:
        weapon, model = part_at(self.army, self.path), part_at(self.army, self.path[:2])
        swap, remove = self._button("Swap", "swap"), self._button("Remove", "remove")
        return DraftScreen(
            [self._title(), catalogue.facts_in_hand(weapon, model)],
            [[swap, self._form("Edit"), self._rules(), remove], self._foot(self.path[:2])],
        )

    def _parts(self, verb: str) -> tuple[str, list[Choice]]:
        """What can be opened from here, or else the unit's weapons, to swap."""
        if not self.path:
            word = "squad" if usual_squads(self.army.rules) else "unit"
            return f"Change a {word}", list(map(self._unit_choice, range(len(self.army.unit))))
        models = list(enumerate(self.army.unit[self.path[0]].model))
        if verb == "open" and not self.path[1:]:
            return "Change a model", [
                Choice(
                    path_text((*self.path, place)),
                    f"{model.count} × {self._name((*self.path, place))}",
                    listed(weapon.name for weapon in model.weapons),
                )
                for place, model in models
            ]
        return "Swap a weapon" if verb == "swap" else "Change a weapon", [
            Choice(
                path_text((self.path[0], place, held)),
                f"{weapon.name} · {model.count} × {self._name((self.path[0], place))}",
                catalogue.facts_in_hand(weapon, model),
            )
            for place, model in models
            for held, weapon in enumerate(model.weapons)
            if self.path[1:] in ((), (place,))
        ]

    def _unit_choice(self, place: int) -> Choice:
        entry, unit = self.army.unit[place], self.review.units[place]
        facts = [f"{self._points(place)} points"]
        facts += (
            [count(unit.size, "model"), *([unit.squad.name] if unit.squad else [])] if unit else []
        )
        facts += filter(None, [company_of(entry)])
        return Choice(
            path_text((place,)), f"{place + 1} · {self._name((place,))}", ", ".join(facts)
        )

    def _company(self) -> list[Choice]:
        """Whom a unit could start with, or in. None if it can only start by itself."""
        units = {n: unit for n, unit in enumerate(self.review.units, 1) if unit}
        entry, unit = self.army.unit[self.path[0]], units.pop(self.path[0] + 1)
        riders = {each.rides: n for n, each in enumerate(self.army.unit, 1) if each is not entry}
        found = []
        for n, other in units.items():
            title = unit_title(n, other.name)
            if other.has(TRANSPORT) and (catalogue.could_ride(unit) or entry.rides == n):
                note = f"It carries {other.capacity}"
                note += f", and #{riders[n]} would get out" if n in riders else ""
                found.append(Choice(f"rides {n}", f"Rides in {title}", note, entry.rides == n))
            if catalogue.could_join(unit, other) and not self.army.unit[n - 1].joins:
                chosen = entry.joins == n and not entry.rides
                found.append(Choice(f"joins {n}", f"Joins {title}", "", chosen))
        alone = Choice("alone 0", "Starts by itself", "", not (entry.joins or entry.rides))
        return [alone, *found] if found or not alone.chosen else []

    def _choose(self, verb: str) -> Item[Any] | None:
        prompt, choices = self._parts(verb)
        if len(choices) > MOST_CHOICES:
            return self._button(prompt, f"list-{verb}")
        return self.controls.select(prompt, BuildStep(verb), choices)

    def _name(self, path: ArmyPath) -> str:
        unit = self.review.units[path[0]]
        entry = self.army.unit[path[0]]
        return str(part_at(self.army, path).name or (unit.name if unit else entry.type))

    def _points(self, place: int) -> int:
        return self.army.unit[place].points or self.review.prices[place]

    def _title(self) -> str:
        names = [self._name(self.path[:depth]) for depth in range(1, len(self.path) + 1)]
        names[0] = unit_title(self.path[0] + 1, names[0])
        return f"**{plain(' › '.join(names))}**"

    def _heading(self) -> str:
        points, price = self._points(self.path[0]), self.review.prices[self.path[0]]
        cost = f"{points} points" + f", {price} by the formula" * (price != points)
        return f"{self._title()} · {cost}"

    def _described(self) -> list[str]:
        return [self._heading(), *map(plain, self.review.details)]

    def _step(self, verb: str, detail: str = "") -> BuildStep:
        return BuildStep(verb, self.path, detail)

    def _button(
        self, label: str, verb: str, detail: str = "", style: ButtonStyle = ButtonStyle.secondary
    ) -> Button[Any]:
        return self.controls.button(label, self._step(verb, detail), style)

    def _form(self, label: str, verb: str = "form") -> Button[Any]:
        return DraftControls.of(self.draft, actions.DRAFT_FORM).button(label, self._step(verb))

    def _rules(self) -> Button[Any]:
        return self._button("Special rules", "rules")

    def _copy_and_remove(self) -> Row:
        return [self._button("Copy", "copy"), self._button("Remove", "remove")]

    def _back(self, path: ArmyPath) -> Button[Any]:
        return self.controls.button("Back", BuildStep("open", path, "back"))

    def _foot(self, back: ArmyPath | None, *more: Item[Any] | None) -> Row:
        return [
            None if back is None else self._back(back),
            *more,
            self._button("Undo", "undo") if self.draft.can_undo else None,
            self._button("Save", "save", style=ButtonStyle.success) if self.army.unit else None,
        ]


def _within(lines: Sequence[str]) -> Iterator[str]:
    """As many as fit their share of a message."""
    room = OF_THE_TEXT
    for told, line in enumerate(lines):
        if told and len(line) > room:
            yield f"… and {count(len(lines) - told, 'more line')}"
            return
        room -= len(line) + 1
        yield cut(line, OF_THE_TEXT)
