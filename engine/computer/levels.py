"""The two levels. Each yields all that it would do now, the most pressing first."""

from collections.abc import Iterator
from functools import partial

from engine.battle.bridge.shunt import Shunt
from engine.battle.movement import Advance, Run
from engine.computer.forces import Force, Survey
from engine.computer.judgement import Judgement
from engine.computer.moves import March, group_order, ranked_moves
from engine.core import orders as o
from engine.referee import accepted, rehearsed

SECOND_THOUGHTS = 3  # how many moves it offers the referee before it lets a unit stand
TEMPTED_WITHIN = 12  # inches


def recruit(judgement: Judgement) -> Iterator[o.Order]:
    """It makes for the goal, attacks whatever is nearest, and never counts the cost."""
    survey, preferred = judgement.survey, partial(_march, judgement)
    for force in survey.ours:
        if attack := _attack(judgement, force):
            yield attack
    for place, force in enumerate(survey.ours, 1):
        order = preferred(force)
        if order and (shared := group_order(survey.state, order, survey.ours[place:], preferred)):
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
    if onward := judgement.goal.onward(force):
        return (Advance if force.may(Advance) else o.Move)((force.id,), onward[0])
    matchups = (judgement.matchup(force, enemy) for enemy in judgement.survey.theirs)
    nearest = min(matchups, key=lambda each: each.gap, default=None)
    if nearest and nearest.gap < TEMPTED_WITHIN:
        return o.Move((force.id,), o.Toward(nearest.foe.id))
    return None


def veteran(judgement: Judgement) -> Iterator[o.Order]:
    """It weighs every attack and every move by the odds and by the goal."""
    survey = judgement.survey
    forces = sorted(survey.ours, key=lambda force: survey.ahead.distance(force.centre))
    movers = [force for force in forces if force.may_move]
    # Those in a hurry wait for the others' fire and shunts, which may open a way for them.
    held_up = [f for f in movers if judgement.goal.hurries(f) and survey.is_barred(f)]
    movers = [force for force in movers if force not in held_up]

    yield from _shots(
        judgement, [force for force in forces if not force.may(Run) and not force.may_move]
    )
    yield from _moves(judgement, [f for f in forces if f.may(Run) and not f.may_move])
    yield from _moves(judgement, movers)
    yield from _openings(judgement, forces)
    yield from _moves(judgement, held_up)
    # Charges come last, since a unit that is locked in a fight cannot be shot at.
    for force in forces:
        if attack := judgement.best_attack(force):
            yield _shooting_first(survey, attack.order)


def _moves(judgement: Judgement, forces: list[Force]) -> Iterator[o.Order]:
    """Each force goes where it would be better off, or else fires from where it is."""

    def preferred(force: Force) -> March | None:
        return next(iter(ranked_moves(judgement, force)), None)

    for place, force in enumerate(forces, 1):
        for order in ranked_moves(judgement, force)[:SECOND_THOUGHTS]:
            company = forces[place:] if order.to in judgement.goal.onward(force) else []
            if shared := group_order(judgement.survey.state, order, company, preferred):
                yield shared
        yield from _shots(judgement, [force])


def _openings(judgement: Judgement, forces: list[Force]) -> Iterator[o.Order]:
    """The shunts that may open a way for those who have yet to move."""
    goal, foes = judgement.goal, judgement.survey.foes
    for force in forces:
        if force.may(Shunt) and not (force.may_move and goal.hurries(force)):
            order = (attack := judgement.best_attack(force)) and attack.order
            if isinstance(order, Shunt) and goal.clearing(force, foes[order.target]):
                yield order


def _shots(judgement: Judgement, forces: list[Force]) -> Iterator[o.Order]:
    for force in forces:
        attack = judgement.best_attack(force)
        # A charge that is the unit's own move does not wait, in case moves are rationed.
        if attack and (isinstance(attack.order, o.Attack) or not force.reach["charge"]):
            yield attack.order


def _shooting_first(survey: Survey, charge: o.Assault) -> o.Order:
    """A volley on the way in, if the unit has guns that let it charge afterwards."""
    volley = o.Attack(charge.unit, charge.target)
    if isinstance(charge, o.Charge) and survey.offers(volley):
        after = rehearsed(survey.state, volley)
        if after and after.waiting == survey.state.waiting and accepted(after, charge):
            return volley
    return charge
