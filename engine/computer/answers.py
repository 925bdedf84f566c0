"""The computer's answers to decisions. They are the same at both levels."""

from engine.computer.forces import Survey
from engine.computer.tolls import tolls
from engine.core import orders as o
from engine.rulesets import rules_of

STRAYS_SPARED = 1  # a split unit fights on, rather than regroup, if it loses no more models


def answer(survey: Survey) -> o.Order:
    """The usual answer: the defence with the better odds, the usual result, acceptance, lava.

    So it never disputes, and no moderator is called to a game on its account.
    """
    state = survey.state
    fight_on = o.Split("fight")
    if survey.offers(fight_on):
        (toll,) = tolls(rules_of(state).odds(state, fight_on))
        if toll.cost <= STRAYS_SPARED:
            return fight_on
    return next(option.order for option in survey.options if option.usual)
