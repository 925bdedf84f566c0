"""Builds effects one choice at a time, for those who tap. Each choice is put to the rules first."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from engine.core.effects import COUNTED, Effect, EffectVerb, read_effects
from engine.core.geometry import BEARINGS
from engine.core.options import allowed, unit_label
from engine.core.prose import inches
from engine.core.scene import Aim, Scene
from engine.core.state import State
from engine.core.words import Words
from engine.effects import EffectRules
from engine.offloading import offloaded

# A draft is kept in the ids of its controls. Past this length, another effect might not fit.
ROOMY = 40
DISTANCES = (*range(1, 13), 15, 18, 24)
MOST_COUNTED = 25
MEANINGS: dict[EffectVerb, str] = {
    "kill": "Some of a unit die",
    "wound": "A unit loses wounds, with no save",
    "heal": "A unit regains wounds",
    "revive": "Some of a unit's dead return",
    "shove": "A unit is sent flying",
    "put": "A unit is set down somewhere else",
    "stop": "A unit cannot move in its next turn",
    "disarm": "A unit loses its next attack",
    "ready": "A unit loses every condition, and may act again",
}
# The mildest way to end an effect. If that is refused, so is every other.
MILDEST = {"shove": ("north", "1"), "put": ("0,0",)}


def _shortened(text: str) -> str:
    return re.sub(r"orth|outh|(?<=e)ast|(?<=w)est", "", text)


WAYS = {word: way for way in BEARINGS for word in (way, _shortened(way))}


class EffectDraft(NamedTuple):
    effects: tuple[Effect, ...] = ()
    begun: tuple[str, ...] = ()  # the first words of one more

    def __str__(self) -> str:
        text = f"{' '.join(map(str, self.effects))}|{' '.join(self.begun)}"
        return _shortened(text)

    @classmethod
    def read(cls, text: str) -> "EffectDraft":
        whole, _, begun = text.partition("|")
        return cls(read_effects(Words(whole)) if whole else (), tuple(begun.split()))


class Pick(NamedTuple):
    draft: EffectDraft  # what it leads to
    label: str
    note: str = ""


class BuilderStep(NamedTuple):
    """All that one screen of the builder shows."""

    draft: EffectDraft
    back: EffectDraft
    question: str
    picks: list[Pick]
    scene: Scene
    said: list[str]  # what each effect does, and the words of one that is begun
    left: int | None  # of the budget, where there is one
    budget: int

    @property
    def finished(self) -> bool:
        return bool(self.draft.effects) and not self.draft.begun


class Builder:
    """A draft, tried out on the table."""

    def __init__(self, rules: type[EffectRules], state: State, draft: EffectDraft) -> None:
        self.trial = rules.on_trial(state)
        for effect in draft.effects:
            self.trial.apply(effect)
        self._state = self.trial.play.state
        if self.trial.homeless and not draft.begun:
            draft = EffectDraft(draft.effects, ("put", str(min(self.trial.homeless))))
        self.draft = draft

    def back(self) -> EffectDraft:
        """Without the effect that is begun, or else the last. A unit's return needs its `put`."""
        effects, begun = self.draft
        return EffectDraft(effects if begun and not self.trial.homeless else effects[:-1])

    def question(self) -> tuple[str, list[Pick]]:
        """What to ask next, with every answer that the rules allow."""
        table = self._state.table
        match self.draft.begun:
            case ():
                return "And then…" if self.draft.effects else "What happens?", list(self._verbs())
            case (verb,):
                return "To which unit?", list(self._units(verb))
            case ("shove", _):
                return "Which way?", [self._going_on(way, way.title()) for way in BEARINGS]
            case ("shove", _, _):
                return "How far?", self._endings({str(far): inches(far) for far in DISTANCES})
            case ("put", _):
                return "Which column?", [self._going_on(c, f"Column {c}") for c in table.columns]
            case ("put", unit, column):
                squares = [f"{column}{row}" for row in table.rows]
                ends = (self._ending(("put", unit, square), square) for square in squares)
                return "Which square?", list(filter(None, ends))
        return "How many?", self._endings({str(n): str(n) for n in range(1, MOST_COUNTED + 1)})

    def begun_in_words(self) -> str:
        verb, *rest = self.draft.begun
        unit = [self._state.units[int(number)].title for number in rest[:1]]
        more = [WAYS[word] if verb == "shove" else f"in column {word}" for word in rest[1:]]
        return " ".join([verb.title(), *unit, *more, "…"])

    def _verbs(self) -> Iterator[Pick]:
        for verb in self.trial.verbs if len(str(self.draft)) <= ROOMY else ():
            if any(self._units(verb)):
                cost = self.trial.cost(_effect(_mildest(verb, "1")))
                least = "from " * (verb in ("shove", "kill"))
                note = f"Costs {least}{cost} · " * bool(cost) + MEANINGS[verb]
                yield Pick(EffectDraft(self.draft.effects, (verb,)), verb.title(), note)

    def _units(self, verb: str) -> Iterator[Pick]:
        for unit in self._state.units.values():
            label, words = unit_label(self._state, unit), (verb, str(unit.id))
            if not (simplest := self._ending(_mildest(*words), label)):
                continue
            if verb in MILDEST or (verb in COUNTED and self._ending((*words, "2"), label)):
                yield Pick(EffectDraft(self.draft.effects, words), label)
            elif verb in COUNTED or simplest.draft.effects[-1] not in self.draft.effects:
                yield simplest

    def _going_on(self, word: str, label: str) -> Pick:
        return Pick(EffectDraft(self.draft.effects, (*self.draft.begun, word)), label)

    def _endings(self, labels: dict[str, str]) -> list[Pick]:
        ends = (self._ending((*self.draft.begun, word), label) for word, label in labels.items())
        return list(filter(None, ends))

    def _ending(self, words: tuple[str, ...], label: str) -> Pick | None:
        """The draft with the effect that these words make, if it is allowed."""
        effect = _effect(words)
        if not allowed(self.trial.check, effect):
            return None
        cost = self.trial.cost(effect)
        return Pick(
            EffectDraft((*self.draft.effects, effect)), label, f"Costs {cost}" if cost else ""
        )


@offloaded
def step_of(rules: type[EffectRules], state: State, draft: EffectDraft, title: str) -> BuilderStep:
    """Raises Illegal if the draft's effects do not fit the table."""
    builder = Builder(rules, state, draft)
    trial, budget = builder.trial, rules.on_trial(state).left or 0
    if named := [state.units[int(number)] for number in builder.draft.begun[1:2]]:
        trial.marks += [Aim(unit.inside or unit.id) for unit in named if unit.models]
    elif not draft.effects:
        trial.marks += [Aim(unit) for unit in trial.in_question()]
    scene = trial.preview(title)
    if builder.draft.begun[:1] == ("put",):  # any square may be chosen, so all must be seen
        scene = replace(scene, marks=())
    question, picks = builder.question()
    said = [*trial.said, builder.begun_in_words()] if builder.draft.begun else trial.said
    return BuilderStep(
        builder.draft, builder.back(), question, picks, scene, said, trial.left, budget
    )


def _effect(words: tuple[str, ...]) -> Effect:
    return read_effects(Words(" ".join(words)))[0]


def _mildest(verb: str, unit: str) -> tuple[str, ...]:
    return (verb, unit, *MILDEST.get(verb, ()))
