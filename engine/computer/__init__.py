"""The computer opponent: a client of the referee like any player."""

from itertools import chain
from typing import Literal

from engine.computer import answers, mustering, recruit, veteran
from engine.computer.forces import Survey
from engine.computer.goals import goal_of
from engine.core.orders import End, Order
from engine.core.state import State

Level = Literal["recruit", "veteran"]


def choose(state: State, level: Level) -> Order:
    """The next order of whichever side the game waits for. The referee accepts it.

    It follows from the public state alone, so a restart in the middle of a turn loses nothing.
    """
    survey = Survey(state)
    if state.pending:
        return answers.answer(survey)
    if state.deploying:
        return mustering.deployment(survey)
    orders = veteran.orders if level == "veteran" else recruit.orders
    clinchers = goal_of(survey).clinchers()
    return next(chain(clinchers, mustering.unloading(survey), orders(survey)), End())
