"""One order being carried out: the state so far, the dice drawn and the events told."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec.structs import replace

from engine.core.dice import Dice, ScriptedDice
from engine.core.geometry import Point
from engine.core.onlooker import scene_of
from engine.core.scene import Event, Fallen, Kind, Mark, Roll, Scene
from engine.core.state import Luck, State
from engine.core.units import Model, ModelKey, Unit


class Play:
    """Only `state` is ever replaced, never changed, so a refusal just drops the whole Play."""

    def __init__(self, state: State, dice: Dice | None = None) -> None:
        self.state = state
        self.events: list[Event] = []
        self.drawn: list[tuple[int, int]] = []  # the sides and the face of each die, in order
        self._dice = dice or ScriptedDice([])  # a trial that rolls none needs none

    def die(self, sides: int = 6) -> int:
        face = self._dice.roll(sides)
        self.drawn.append((sides, face))
        return face

    def dice(self, how_many: int) -> list[int]:
        return [self.die() for _ in range(how_many)]

    def update(self, **changes: Any) -> None:
        self.state = replace(self.state, **changes)

    def change(self, unit: int, **changes: Any) -> Unit:
        changed = replace(self.state.units[unit], **changes)
        self.update(units=self.state.units | {unit: changed})
        return changed

    def place(self, places: Mapping[ModelKey, Point | None]) -> None:
        """Put models down, or with None take them off the table alive."""
        for unit in dict.fromkeys(unit for unit, _ in places):
            models = self.state.units[unit].models
            self.change(
                unit, models=tuple(replace(m, place=places.get(m.key, m.place)) for m in models)
            )

    def alter(self, model: Model) -> None:
        """Put a changed model in the place of its old self."""
        unit, was = self.state.units[model.unit], self.state.model(model.key)
        former = unit.remembering(was) if was and was.profile != model.profile else unit.former
        models = tuple(model if each is was else each for each in unit.models)
        self.change(unit.id, models=models, former=former)

    def remove(self, casualties: Iterable[Model]) -> list[Fallen]:
        """Take casualties away, and return the marks that show where they stood."""
        marks = []
        for casualty in casualties:
            if model := self.state.model(casualty.key):
                unit = self.state.units[model.unit]
                left = tuple(m for m in unit.models if m is not model)
                self.change(unit.id, models=left, former=unit.remembering(model))
                marks += [Fallen(unit.side, model.piece)] if model.place else []
        return marks

    def tell(
        self,
        kind: Kind,
        headline: str,
        outcome: str = "",
        *,
        rolls: Iterable[Roll] = (),
        marks: Iterable[Mark] = (),
        details: Iterable[str] = (),
        story: str = "",
        pictured: bool = True,
        previews: Iterable[Scene] = (),
    ) -> None:
        """Tell the table what has just happened, with the position as it is now."""
        shown = tuple(roll for roll in rolls if roll.dice)
        for roll in shown:
            self._count_luck(roll)
        scene = scene_of(self.state, kind, headline, outcome, shown, tuple(marks))
        self.events.append(
            Event(
                scene=scene,
                details=tuple(filter(None, details)),
                story=story,
                pictured=pictured,
                previews=tuple(previews),
            )
        )

    def _count_luck(self, roll: Roll) -> None:
        if roll.expected is not None:
            was = self.state.luck[roll.side]
            now = Luck(
                was.dice + len(roll.dice), was.passed + roll.passes, was.expected + roll.expected
            )
            self.update(luck=self.state.luck | {roll.side: now})
