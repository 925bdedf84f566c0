"""A rule that no game has, as one file for `engine/skirmish/`: a new order and a new decision.

A squad taunts an enemy squad, whose owner shrugs it off or flinches, and so loses a minifig.
"""

from msgspec import Struct

from engine.core.declarations import Decision, OrderRule
from engine.core.options import Option, target_label
from engine.core.orders import Answer, Assault, SetStanding
from engine.core.parts import Part
from engine.core.sides import other
from engine.core.standing import StandingOrder
from engine.core.words import Verb


class Taunt(Assault, frozen=True, tag="Taunt"):
    verb = "taunt"


class React(Answer, frozen=True, tag="React"):
    how: str

    def as_standing(self):
        return [SetStanding("taunted", self.how)]


class Taunting(Struct, Part, frozen=True, tag="Taunting"):
    target: int


def taunt(play, order):
    squad, enemy = play.state.own(order.unit), play.state.enemy(order.target)
    REACTION.ask(play, enemy.side, f"Does {enemy.title} flinch?", Taunting(enemy.id))
    play.tell("notice", f"{squad.title} taunts {enemy.title}")


def taunts(state):
    for squad in state.living(state.side):
        for enemy in state.living(other(state.side)):
            yield Option(Taunt(squad.id, enemy.id), target_label(state, squad, enemy.id))


def react(play, order):
    squad = play.state.units[play.state.pending.step.target]
    play.update(pending=None)
    fallen = play.remove(squad.models[:1] if order.how == "flinch" else [])
    play.tell("notice", f"{squad.title}: {order.how}", marks=fallen)


TAUNT = OrderRule(
    Taunt,
    taunt,
    [Verb("taunt 3 12", lambda words: Taunt(words.unit(), words.unit()))],
    options=taunts,
)
WAYS = [Verb("shrug", lambda _: React("shrug")), Verb("flinch", lambda _: React("flinch"))]
REACTION = Decision(
    name="reaction",
    waiting="to react to a taunt",
    status="{} is taunted",
    answers=(OrderRule(React, react, WAYS),),
    options=lambda _: [
        Option(React("shrug"), "Shrug it off", usual=True),
        Option(React("flinch"), "Flinch"),
    ],
    standing=StandingOrder(
        key="taunted",
        title="When taunted",
        about="What a squad does when it is taunted",
        choices={"ask": "ask me", "shrug": "shrug it off", "flinch": "flinch"},
        answer=lambda _, how: React(how),
        quick="shrug",
    ),
    hint="A taunt can be shrugged off.",
)
