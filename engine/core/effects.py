"""The language of effects, and the orders that every game has for what no rule covers.

What an effect does is in `engine.effects`, and who may ask for one in `engine.rulings`.
"""

import re
from typing import Literal, get_args

from msgspec import Struct

from engine.core.geometry import BEARINGS
from engine.core.orders import BaseOrder, Heading, Spot, quoted
from engine.core.refusals import Unreadable
from engine.core.sides import Side
from engine.core.words import UNIT, Verb, Words

EffectVerb = Literal["kill", "wound", "heal", "revive", "shove", "put", "stop", "disarm", "ready"]
EFFECT_VERBS: tuple[EffectVerb, ...] = get_args(EffectVerb)
COUNTED: tuple[EffectVerb, ...] = ("kill", "wound", "heal", "revive")
MOST_EFFECTS = 8
MOST_DICE, MOST_SIDES = 50, 100
DICE = r"([0-9]{0,4})d([0-9]{1,4})([-+][0-9]{1,3})?"


class Effect(Struct, frozen=True, omit_defaults=True):
    verb: EffectVerb
    unit: int
    model: int | None = None  # its place among the unit's living models, from 1
    number: int = 1  # of models or wounds
    to: Spot | Heading | None = None

    def __str__(self) -> str:
        subject = f"{self.unit}.{self.model}" if self.model else self.unit
        rest = self.to or (self.number if self.number > 1 else "")
        return f"{self.verb} {subject} {rest}".rstrip()


def read_effects(words: Words) -> tuple[Effect, ...]:
    effects = [_read_effect(words)]
    while words.maybe(["and"]) or words.next in EFFECT_VERBS:
        effects.append(_read_effect(words))
    if len(effects) > MOST_EFFECTS:
        raise Unreadable(f"An order takes at most {MOST_EFFECTS} effects, not {len(effects)}.")
    return tuple(effects)


def _read_effect(words: Words) -> Effect:
    verb = words.one_of(EFFECT_VERBS)
    subject = words.matching(rf"{UNIT}\.0*[1-9][0-9]?") or str(words.unit())
    unit, _, place = subject.partition(".")
    model = int(place) if place else None
    if verb == "put":
        return Effect(verb, int(unit), model, to=words.spot())
    if verb == "shove":
        before, way = words.maybe_inches(), words.one_of(BEARINGS)
        inches = before or words.maybe_inches() or words.fail("a distance")
        return Effect(verb, int(unit), model, to=Heading(way, inches))
    number = words.matching(UNIT) if verb in COUNTED else None
    if number and not int(number):
        raise Unreadable(f"“{verb}” takes a number from 1 up, or none for one.")
    return Effect(verb, int(unit), model, int(number or 1))


class Propose(BaseOrder, frozen=True, tag="Propose"):
    verb = "propose"
    aside = True
    effects: tuple[Effect, ...]
    story: str = ""


class Takeback(BaseOrder, frozen=True, tag="Takeback"):
    """Proposes to go back to before the proposer's last order."""

    verb = "propose takeback"
    aside = True
    story: str = ""
    last_order: str = ""  # nobody types this: whoever has the stored game fills it in

    def __str__(self) -> str:
        return f"{self.verb} {quoted(self.story)}" if self.story else self.verb


class Agree(BaseOrder, frozen=True, tag="Agree"):
    verb = "agree"
    irrevocable = True


class Decline(BaseOrder, frozen=True, tag="Decline"):
    verb = "decline"
    aside = True


class Correct(BaseOrder, frozen=True, tag="Correct"):
    verb = "correct"
    irrevocable = True
    effects: tuple[Effect, ...]
    story: str = ""


class RollDice(BaseOrder, frozen=True, tag="RollDice"):
    verb = "roll"
    aside = repeatable = True
    dice: int
    sides: int
    bonus: int = 0
    story: str = ""

    @property
    def formula(self) -> str:
        return f"{self.dice}d{self.sides}" + (f"{self.bonus:+}" if self.bonus else "")

    def __str__(self) -> str:
        return f"roll {self.formula} {quoted(self.story) if self.story else ''}".rstrip()


class Proposal(Struct, frozen=True):
    """What one player has proposed, while it waits for the other."""

    side: Side
    number: int  # of the order that made it
    order: Propose | Takeback
    meaning: str


def _read_proposal(words: Words) -> Propose | Takeback:
    if words.maybe(["takeback"]):
        return Takeback(words.story)
    if words.next not in EFFECT_VERBS:
        words.one_of([*EFFECT_VERBS, "takeback"])
    return Propose(read_effects(words), words.story)


def _read_roll(words: Words) -> RollDice:
    if not (formula := re.fullmatch(DICE, words.matching(DICE) or "")):
        words.fail("dice")
    dice, sides = int(formula[1] or 1), int(formula[2])
    if not (1 <= dice <= MOST_DICE and 2 <= sides <= MOST_SIDES):
        raise Unreadable(
            f"A roll is of 1 to {MOST_DICE} dice with 2 to {MOST_SIDES} sides, not "
            f"{formula[0]}. For example: roll 2d6+1"
        )
    return RollDice(dice, sides, int(formula[3] or 0), words.story)


RulingOrder = Propose | Takeback | Agree | Decline | Correct | RollDice
RULING_VERBS = (
    Verb('propose revive 3 2 and put 3 F5 "they stand up again"', _read_proposal),
    Verb("agree", lambda _: Agree()),
    Verb("decline", lambda _: Decline()),
    Verb('correct kill 3 "why"', lambda words: Correct(read_effects(words), words.story)),
    Verb('roll 2d6+1 "does the bridge hold?"', _read_roll),
)
