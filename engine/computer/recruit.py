"""The recruit makes for the goal, attacks whatever is nearest, and never counts the cost."""

from collections.abc import Iterator

from engine.computer.forces import Force, Survey
from engine.computer.judgement import Judgement
from engine.computer.marching import March, in_company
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
            shared := in_company(survey.state, order, others, lambda f: _march(judgement, f))
        ):
            yield shared


def _attack(judgement: Judgement, force: Force) -> o.AnyAssault | None:
    """It stops for any target. Only a unit that must arrive in time passes up a distant one."""
    foes = judgement.survey.foes

    def gap(order: o.AnyAssault) -> float:
        return judgement.matchup(force, foes[order.target]).gap

    nearest = min(force.assaults, key=gap, default=None)
    if nearest and gap(nearest) > TEMPTED_WITHIN and judgement.goal.hurries(force):
        return None if _march(judgement, force) else nearest
    return nearest


def _march(judgement: Judgement, force: Force) -> March | None:
    if not force.may_move:
        return None
    matchups = (judgement.matchup(force, enemy) for enemy in judgement.survey.theirs)
    nearest = min(matchups, key=lambda each: each.gap, default=None)
    onward = judgement.goal.onward(force)
    if onward:
        verb = o.Advance if force.may(o.Advance) else o.Move
        return verb((force.id,), onward[0])
    if nearest and nearest.gap < TEMPTED_WITHIN:
        return o.Move((force.id,), o.Toward(nearest.foe.id))
    return None
