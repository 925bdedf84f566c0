"""The veteran weighs every attack and every move by the odds and by the goal."""

from collections.abc import Iterator

from engine.computer.forces import Force, Survey
from engine.computer.judgement import Assault, Judgement
from engine.computer.manoeuvres import manoeuvres
from engine.computer.marching import March, in_company
from engine.computer.trying import accepted, rehearsed
from engine.core import orders as o


def orders(survey: Survey) -> Iterator[o.Order]:
    """All that it would do now, the most pressing first: moves, then shots, charges and runs."""
    judgement = Judgement(survey)
    forces = sorted(survey.ours, key=lambda force: _rearness(survey, force))
    movers = [force for force in forces if force.may_move]
    for place, force in enumerate(movers):
        yield from _marches(judgement, force, movers[place + 1 :])
        # One that stays fires at once, which may clear the way for those behind it.
        if (strike := judgement.best_strike(force)) and not isinstance(
            strike.order, o.Shunt | o.Charge
        ):
            yield strike.order
    runners = [force for force in forces if force.may(o.Run) and not force.may_move]
    for place, force in enumerate(runners):
        yield from _marches(judgement, force, runners[place + 1 :])
    strikes = [strike.order for force in forces if (strike := judgement.best_strike(force))]
    # A unit that has been charged can no longer be shot at.
    yield from (order for order in strikes if not isinstance(order, o.Charge | o.Shunt))
    yield from (_shooting_first(survey, order) for order in strikes)


def _rearness(survey: Survey, force: Force) -> float:
    return survey.state.table.zone("east" if force.side == "west" else "west").distance(
        force.centre
    )


def _marches(judgement: Judgement, force: Force, others: list[Force]) -> Iterator[o.Order]:
    def wish(each: Force) -> March | None:
        return next((best.order for best in manoeuvres(judgement, each)), None)

    for _, order in manoeuvres(judgement, force)[:3]:
        company = others if order.to in judgement.goal.onward(force) else []
        if shared := in_company(judgement.survey.state, order, company, wish):
            yield shared


def _shooting_first(survey: Survey, charge: Assault) -> o.Order:
    """A volley on the way in, if the unit has guns that let it charge afterwards."""
    volley = o.Attack(charge.unit, charge.target)
    if isinstance(charge, o.Charge) and survey.offers(volley):
        after = rehearsed(survey.state, volley)
        if after and after.waiting == survey.state.waiting and accepted(after, charge):
            return volley
    return charge
