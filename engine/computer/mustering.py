"""Getting units into transports at deployment, and out of them when the time has come."""

from collections.abc import Iterator

from engine.computer.forces import Survey
from engine.computer.goals import goal_of
from engine.core import orders as o


def deployment(survey: Survey) -> o.Order:
    """Characters join units and troops board transports, where the army has not seen to it."""
    units = survey.state.units

    def claim(order: o.Join | o.Embark) -> tuple[bool, bool, int]:
        troops = units[order.target if isinstance(order, o.Join) else order.unit]
        return isinstance(order, o.Join), "scoring" in troops.traits, len(troops.models)

    def fits(order: o.Join | o.Embark) -> bool:
        """A character leads troops as quick as itself, and troops board what is quicker."""
        unit, partner = units[order.unit], units[order.target]
        ours, theirs = (each.models[0].profile.move for each in (unit, partner))
        if isinstance(order, o.Join):
            return ours == theirs and "character" not in partner.traits
        return ours < theirs and "scoring" in unit.traits

    orders = (option.order for option in survey.options)
    pairings = [order for order in orders if isinstance(order, o.Join | o.Embark) and fits(order)]
    usual = next(option.order for option in survey.options if option.usual)
    return max(pairings, key=claim) if pairings else usual


def unloading(survey: Survey) -> Iterator[o.Order]:
    for transport in survey.ours:
        if transport.passengers and goal_of(survey).unloads(transport):
            yield from filter(survey.offers, (o.Disembark(u.id) for u in transport.passengers))
