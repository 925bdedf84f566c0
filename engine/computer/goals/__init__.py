"""What a side is playing for, as the scenario's victory condition has it."""

from engine.computer.forces import Survey
from engine.computer.goals.breaking_through import BreakThrough
from engine.computer.goals.crossing import HoldTheLine
from engine.computer.goals.goal import DefaultGoal, Goal
from engine.computer.goals.holding import TakeAndHold
from engine.core.victory import victory_of
from engine.victory.crossing import Crossing
from engine.victory.objectives import Objectives


def goal_of(survey: Survey) -> Goal:
    victory = victory_of(survey.state.scenario)
    if isinstance(victory, Objectives):
        return TakeAndHold(survey, victory)
    if not isinstance(victory, Crossing):
        return DefaultGoal(survey, victory)
    if victory.attacker == survey.side:
        return BreakThrough(survey, victory)
    return HoldTheLine(survey, victory)
