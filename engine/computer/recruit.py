"""The recruit makes for the goal, attacks whatever is nearest, and never counts the cost."""

from collections.abc import Iterator

from engine.battle.movement import Advance
from engine.computer.forces import Force, Survey
from engine.computer.judgement import Judgement
from engine.computer.moves import March, group_order
from engine.core import orders as o

TEMPTED_WITHIN = 12  # inches


def orders(survey: Survey) -> Iterator[o.Order]:
    judgement = Judgement(survey)
    for force in survey.ours:
        if attack := _attack(judgement, force):
            yield attack
    for place, force in enumerate(survey.ours):
        order = _march(judgement, force)
        others = survey.ours[place + 1 :]
        if order and (
            shared := group_order(survey.state, order, others, lambda f: _march(judgement, f))
        ):
            yield shared


def _attack(judgement: Judgement, force: Force) -> o.Assault | None:
    """It stops for any target. A unit that must get across stops only for one in its way."""
    survey = judgement.survey
    assaults = force.assaults
    if judgement.goal.hurries(force) and judgement.goal.onward(force):
        assaults = [order for order in assaults if survey.bars(survey.foes[order.target], force)]

    def gap(order: o.Assault) -> float:
        return judgement.matchup(force, survey.foes[order.target]).gap

    return min(assaults, key=gap, default=None)


def _march(judgement: Judgement, force: Force) -> March | None:
    if not force.may_move:
        return None
    matchups = (judgement.matchup(force, enemy) for enemy in judgement.survey.theirs)
    nearest = min(matchups, key=lambda each: each.gap, default=None)
    onward = judgement.goal.onward(force)
    if onward:
        verb = Advance if force.may(Advance) else o.Move
        return verb((force.id,), onward[0])
    if nearest and nearest.gap < TEMPTED_WITHIN:
        return o.Move((force.id,), o.Toward(nearest.foe.id))
    return None
