"""What a side is playing for, as the scenario's victory condition has it."""

from engine.computer.forces import Survey
from engine.computer.goals.breaking_through import BreakThrough
from engine.computer.goals.crossing import HoldTheLine
from engine.computer.goals.goal import Goal
from engine.computer.goals.survival import Outlast
from engine.core.scenario import Crossing


def goal_of(survey: Survey) -> Goal:
    victory = survey.state.scenario.victory
    if not isinstance(victory, Crossing):
        return Outlast(survey, victory)
    if victory.attacker == survey.side:
        return BreakThrough(survey, victory)
    return HoldTheLine(survey, victory)
