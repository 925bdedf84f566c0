"""What each effect does to the table. A rule set subclasses this for what it does differently."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from typing import ClassVar, Self

from msgspec.structs import replace

from engine.core.dice import SameDice
from engine.core.effects import EFFECT_VERBS, Effect, EffectVerb
from engine.core.geometry import BEARINGS, Point, centre_of, direction
from engine.core.measuring import casualty_order
from engine.core.onlooker import scene_of
from engine.core.orders import Heading, Spot
from engine.core.parts import Status
from engine.core.play import Play
from engine.core.prose import count, inches, listed
from engine.core.refusals import Illegal
from engine.core.scene import Aim, Burst, Fallen, Flight, Kind, Mark, Roll, Scene, Spotlight, Trail
from engine.core.state import State
from engine.core.units import Model, ModelKey, Unit, middle
from engine.movement.ground import Ground, nearest_free_ground
from engine.movement.room import gather
from engine.movement.straight_lines import flight


class EffectRules(ABC):
    """Applies one order's effects in turn, and gathers what its event will show."""

    verbs: ClassVar[tuple[EffectVerb, ...]] = EFFECT_VERBS
    short_of_lava: ClassVar[bool] = False
    settles_the_decision: ClassVar[bool] = False  # else it leaves a pending one its models
    model_word: ClassVar[str]
    disarmed: ClassVar[str]  # what that means, after the unit's name
    fresh: ClassVar[Status]

    def __init__(self, play: Play) -> None:
        self.play = play
        self.left: int | None = None  # what may still be spent, where effects have a cost
        self.attackers: Sequence[Model] = ()  # for the casualty order
        self.homeless: set[int] = set()  # revived units that a `put` has yet to set down
        self.said: list[str] = []
        self.details: list[str] = []
        self.marks: list[Mark] = []
        self.rolls: list[Roll] = []

    @classmethod
    def on_trial(cls, state: State) -> Self:
        """On a copy of the game, in which lava spares nobody."""
        return cls(Play(state, SameDice(1)))

    @classmethod
    def check_all(cls, state: State, effects: Iterable[Effect]) -> Self:
        """Raise Illegal, before any die is rolled, unless they would all take effect."""
        trial = cls.on_trial(state)
        for effect in effects:
            trial.apply(effect)
        for unit in trial.homeless:
            raise Illegal(
                f"Unit {unit} was destroyed, so say where it returns: add “and put {unit} C3”."
            )
        return trial

    def carry_out(self, effects: Iterable[Effect]) -> None:
        """For effects that were checked. One that the dice or a correction has spoilt is let go."""
        for effect in effects:
            try:
                self.apply(effect)
            except Illegal as reason:
                why = re.split(r"(?<=\.) ", str(reason))[0]  # the rest is advice on what would work
                self.details.append(f"“{effect}” no longer applies. {why}")
        for unit in self.homeless:
            self.play.remove(self.play.state.units[unit].models)

    @property
    def meaning(self) -> str:
        return "; ".join(self.said)

    def preview(self, headline: str = "") -> Scene:
        marks = tuple(dict.fromkeys(self.marks))
        return scene_of(self.play.state, "preview", headline, self.meaning, marks=marks)

    def tell(self, kind: Kind, headline: str, story: str = "") -> None:
        marks, rolls, details = dict.fromkeys(self.marks), self.rolls, dict.fromkeys(self.details)
        self.play.tell(
            kind, headline, self.meaning, marks=marks, rolls=rolls, details=details, story=story
        )

    def cost(self, effect: Effect) -> int:
        return 0

    def check(self, effect: Effect) -> None:
        """All that can refuse an effect, short of looking for room."""
        state, verb, number = self.play.state, effect.verb, effect.unit
        if number in state.units and not state.units[number].models and verb != "revive":
            raise Illegal(f"Unit {number} has been destroyed. Only “revive” can name it.")
        unit = state.units.get(number) or state.unit(number)
        if verb in ("kill", "wound", "revive") and number in self.in_question():
            self.check_may_change_numbers()
        if effect.model:
            self._check_model(unit, effect)
        if verb in ("shove", "put"):
            self._check_can_be_moved(unit, effect)
        models = self._named(effect)
        most, of_what = {
            "kill": (len(models), f"{self.model_word}s left"),
            "wound": (sum(m.wounds for m in models), "wounds left"),
            "heal": (sum(m.profile.w - m.wounds for m in models), "lost wounds"),
            "revive": (unit.size - len(unit.models), "dead"),
        }.get(verb, (1, ""))
        if effect.number > most:
            who = f"Model {number}.{effect.model}" if effect.model else f"Unit {number}"
            if not most:
                raise Illegal(f"{who} has no {of_what}, so there is nothing to {verb}.")
            raise Illegal(
                f"{who} has too few {of_what}. The most is “{replace(effect, number=most)}”."
            )

    def check_may_change_numbers(self) -> None:
        """A pending decision has counted some units' models, and could not go on with others."""
        if not self.settles_the_decision:
            raise Illegal(
                f"A decision about units {listed(self.in_question())} is awaited, so they cannot "
                "gain or lose models just now. Correct that once it is made, or rewind."
            )

    def apply(self, effect: Effect) -> None:
        self.check(effect)
        unit, models = self.play.state.units[effect.unit], self._named(effect)
        order = casualty_order(self.play.state, models, self.attackers)
        number, some = effect.number, count(effect.number, self.model_word)
        match effect.verb, effect.to:
            case "kill", _:
                self.marks += self.kill(order[:number])
                what = "dies" if effect.model else f"loses {some}"
            case "wound", _:
                self._change_wounds(order, -number)
                what = f"loses {count(number, 'wound')}"
            case "heal", _:
                self._change_wounds(order[::-1], number)
                what = f"regains {count(number, 'wound')}"
            case "revive", _:
                self.revive(unit, number)
                what = f"gets {some} back"
            case _, Heading(way, far) as heading:
                assert far
                self._shove(self._moved_by(effect), heading)
                what = f"is shoved {inches(far)} {way}"
            case _, Spot() as spot:
                self._put(unit, self._moved_by(effect), spot.point)
                what = f"is put at {spot}"
            case "stop", _:
                self.stop(unit)
                what = "cannot move in its next turn"
            case "disarm", _:
                self.disarm(unit, models)
                what = self.disarmed
            case _:
                self.ready(unit)
                what = "is ready"
        if effect.to:
            self.after_moving(unit)
        if self.left is not None:
            self.left -= self.cost(effect)
        self.said.append(f"{'one of ' * bool(effect.model)}{unit.title} {what}")
        self.marks.append(Aim(unit.inside or unit.id))

    @abstractmethod
    def kill(self, models: Sequence[Model]) -> list[Fallen]: ...

    @abstractmethod
    def stop(self, unit: Unit) -> None: ...

    @abstractmethod
    def disarm(self, unit: Unit, models: Sequence[Model]) -> None: ...

    @abstractmethod
    def ready(self, unit: Unit) -> None: ...

    @abstractmethod
    def in_question(self) -> Collection[int]:
        """The units whose models the pending decision has counted, if there is one."""

    def after_moving(self, unit: Unit) -> None:  # noqa: B027
        """What else follows when some of a unit's models have been shoved or put."""

    def fall_into_lava(self, model: Model, at: Point) -> None:
        self.play.place({model.key: at})
        self.marks += self.kill([model])
        self.details.append("Those who fall into the lava die.")

    def revive(self, unit: Unit, number: int) -> None:
        """The last to fall are the first to return."""
        if not unit.models:
            self.play.change(unit.id, status=self.fresh, joined=None, inside=None)
            self.homeless.add(unit.id)
        living = list(unit.models)
        centre = unit.centre if unit.on_table else None
        for model in unit.dead[:number]:
            if centre:
                beside = min((m.at for m in living), key=lambda at: math.dist(at, centre))
                if not (place := nearest_free_ground(self.play.state, model, beside)):
                    raise Illegal(f"The table has no room for more of unit {unit.id}.")
                model = replace(model, place=place)
                self.marks.append(Spotlight(place))
            living.append(model)
            self.play.change(unit.id, models=tuple(sorted(living, key=lambda m: m.number)))

    def _named(self, effect: Effect) -> Sequence[Model]:
        models = self.play.state.units[effect.unit].models
        return [models[effect.model - 1]] if effect.model else models

    def _moved_by(self, effect: Effect) -> Sequence[Model]:
        """A whole unit takes with it the characters that have joined it."""
        state = self.play.state
        return self._named(effect) if effect.model else state.party_models(state.units[effect.unit])

    def _check_model(self, unit: Unit, effect: Effect) -> None:
        whole = replace(effect, model=None)
        if effect.verb in ("revive", "stop", "ready") or unit.id in self.homeless:
            raise Illegal(f"That is for a whole unit. Say “{whole}”.")
        if (effect.model or 0) > len(unit.models):
            left = count(len(unit.models), self.model_word)
            raise Illegal(f"Unit {unit.id} has {left}: the last is {unit.id}.{len(unit.models)}.")

    def _check_can_be_moved(self, unit: Unit, effect: Effect) -> None:
        table = self.play.state.table
        if unit.inside is not None:
            raise Illegal(f"Unit {unit.id} is inside unit {unit.inside}. Name the transport.")
        if not unit.on_table and (unit.id not in self.homeless or effect.verb == "shove"):
            raise Illegal(f"Unit {unit.id} is not on the table yet.")
        if isinstance(effect.to, Spot) and not table.area.holds(effect.to.point):
            raise Illegal(f"{effect.to} is off the table, which is {table.squares_of(table.area)}.")

    def _change_wounds(self, models: Iterable[Model], by: int) -> None:
        """Each model takes all that it can before the next takes any."""
        for model in models:
            wounds = min(max(model.wounds + by, 0), model.profile.w)
            by -= wounds - model.wounds
            if wounds:
                self.play.alter(replace(model, wounds=wounds))
            else:
                self.marks += self.kill([model])

    def _shove(self, models: Sequence[Model], heading: Heading) -> None:
        """The foremost fly first, so that none is stopped by a friend that is about to leave."""
        east, south = direction(BEARINGS[heading.direction])
        for model in sorted(models, key=lambda each: -each.at.x * east - each.at.y * south):
            state, unit = self.play.state, self.play.state.units[model.unit]
            way, far = heading.direction, heading.inches or 0
            down = flight(state, model, way, far, short_of_lava=self.short_of_lava)
            self.marks.append(Flight(unit.side, model.piece, down.at))
            if down.in_lava:
                self.marks.append(Burst(down.at, model.radius + 0.5, "splash"))
                self.fall_into_lava(model, down.at)
            else:
                self.play.place({model.key: down.at})
            if down.stopped:
                self.details.append(f"{unit.title} goes only as far as there is room.")

    def _put(self, unit: Unit, models: Sequence[Model], at: Point) -> None:
        """In the shape that it has, if that fits there."""
        state, aims = self.play.state, [at] * len(models)
        if unit.on_table:
            x, y = middle(models)
            aims = [Point(m.at.x - x + at.x, m.at.y - y + at.y).rounded() for m in models]
        ground = Ground(state, models, state.table.area)
        room = ground.room()
        places: dict[ModelKey, Point] = {}
        for model, aim in zip(models, aims, strict=True):
            if room.is_free(aim, model.radius):
                room.take(model.key, aim, model.radius)
                places[model.key] = aim
        if len(places) < len(models):
            places = gather(lambda pitch: ground.room(pitch=pitch), models, aims)
        if len(places) < len(models):
            raise Illegal(f"The table has no room for unit {unit.id} to stand together.")
        self.play.place(places)
        self.homeless.discard(unit.id)
        if unit.on_table:
            way = (middle(models).rounded(), centre_of(places.values()).rounded())
            self.marks.append(Trail(unit.id, tuple(m.piece for m in models), way, math.dist(*way)))
