"""Chooses the computer's next order. Answers, deployment and unloading are alike at both levels."""

from collections.abc import Iterator
from itertools import chain
from typing import Literal

from engine.battle.bridge.split import Split
from engine.battle.characters import Join
from engine.battle.vehicles.transports import Disembark, Embark
from engine.computer.forces import Survey
from engine.computer.goals import goal_of
from engine.computer.goals.goal import Goal
from engine.computer.judgement import Judgement
from engine.computer.levels import recruit, veteran
from engine.computer.matchup_odds import expected_losses
from engine.core import orders as o
from engine.core.special_rules import CHARACTER, SCORING
from engine.core.state import State
from engine.rulesets import rules_of

Level = Literal["recruit", "veteran"]

STRAYS_SPARED = 1  # a split unit fights on, rather than regroup, if it loses no more models


def choose(state: State, level: Level) -> o.Order:
    """The next order of whichever side the game waits for. The referee accepts it.

    It follows from the public state alone, so a restart in the middle of a turn loses nothing.
    """
    if state.pending:
        return _answer(Survey(state))
    if state.deploying:
        return _deployment(Survey(state))
    return next(preferences(state, level))


def preferences(state: State, level: Level) -> Iterator[o.Order]:
    """All that it would do now in its own turn, the most pressing first, and last to end it."""
    goal = goal_of(survey := Survey(state))
    orders = (veteran if level == "veteran" else recruit)(Judgement(survey, goal))
    return chain(goal.clinchers(), _unloading(survey, goal), orders, [o.End()])


def _answer(survey: Survey) -> o.Order:
    """The usual answer: the defence with the better odds, the usual result, acceptance, lava.

    So it never disputes, and no moderator is called to a game on its account.
    """
    state, fight_on = survey.state, Split("fight")
    if survey.offers(fight_on):
        (losses,) = expected_losses(rules_of(state).odds(state, fight_on))
        if losses.cost <= STRAYS_SPARED:
            return fight_on
    return next(option.order for option in survey.options if option.usual)


def _deployment(survey: Survey) -> o.Order:
    """Characters join units and troops board transports, where the army has not seen to it."""
    units = survey.state.units

    def claim(order: Join | Embark) -> tuple[bool, bool, int]:
        troops = units[order.target if isinstance(order, Join) else order.unit]
        return isinstance(order, Join), troops.has(SCORING), len(troops.models)

    def fits(order: Join | Embark) -> bool:
        """A character leads troops as quick as itself, and troops board what is quicker."""
        unit, partner = units[order.unit], units[order.target]
        ours, theirs = (each.models[0].profile.move for each in (unit, partner))
        if isinstance(order, Join):
            return ours == theirs and not partner.has(CHARACTER)
        return ours < theirs and unit.has(SCORING)

    orders = (option.order for option in survey.options)
    pairings = [order for order in orders if isinstance(order, Join | Embark) and fits(order)]
    usual = next(option.order for option in survey.options if option.usual)
    return max(pairings, key=claim) if pairings else usual


def _unloading(survey: Survey, goal: Goal) -> Iterator[o.Order]:
    for transport in survey.ours:
        if transport.passengers and goal.unloads(transport):
            yield from filter(survey.offers, (Disembark(u.id) for u in transport.passengers))
