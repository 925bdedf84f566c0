"""Who has won: at once, or when the last turn has ended."""

import itertools
import math
from fractions import Fraction

from engine.core.geometry import within
from engine.core.prose import count, inches, listed
from engine.core.scenario import Crossing, Survivors
from engine.core.sides import SIDES, Side, other, player
from engine.core.state import Result, State
from engine.core.units import Unit

VEHICLES = {"tank", "walker", "transport"}


def how_to_win(state: State) -> str:
    victory = state.scenario.victory
    random = state.scenario.house["turns"] == "random"
    end = "after five to seven turns" if random else f"after turn {state.last_turn}"
    if isinstance(victory, Crossing):
        defender = other(victory.attacker)
        zone = state.table.squares_of(state.table.zone(defender))
        return (
            f"The game ends {end}. {player(victory.attacker)} wins if a model of a scoring unit "
            f"is then in {player(defender)}'s zone, {zone}, and is not fleeing. Otherwise "
            f"{player(defender)} wins, and at once if all those scoring units are destroyed."
        )
    return (
        f"A side with nothing left loses at once. Otherwise the game ends {end}, and the side "
        "with more left wins, each unit counting as the share of it that survives. If level, "
        f"the side with more bases within {inches(victory.centre)} of the table's centre wins."
    )


def sudden_result(state: State) -> Result | None:
    victory = state.scenario.victory
    if isinstance(victory, Crossing):
        if scoring_units(state, victory.attacker):
            return None
        reason = f"All of {player(victory.attacker)}'s scoring units are destroyed."
        return Result(other(victory.attacker), reason)
    standing = [side for side in SIDES if state.living(side)]
    if len(standing) == 1:
        return Result(standing[0], f"{player(other(standing[0]))} has nothing left.")
    return None if standing else Result("draw", "Neither side has anything left.")


def final_result(state: State) -> Result:
    victory = state.scenario.victory
    if isinstance(victory, Crossing):
        return _crossed(state, victory.attacker)
    return _survived(state, victory)


def scoring_units(state: State, side: Side) -> list[Unit]:
    return [
        unit
        for unit in state.living(side)
        if "scoring" in unit.traits and VEHICLES.isdisjoint(unit.traits)
    ]


def why_it_cannot_score(unit: Unit) -> str:
    """What keeps a unit with the scoring trait from winning the game as it is now, if anything."""
    if not VEHICLES.isdisjoint(unit.traits):
        return "a vehicle"
    if unit.joined is not None:
        return f"part of unit {unit.joined}"
    return "fleeing" if unit.status.is_fleeing() else ""


def scores(unit: Unit) -> bool:
    return "scoring" in unit.traits and not why_it_cannot_score(unit)


def is_across(state: State, unit: Unit) -> bool:
    """Whether a base of the unit, or of the transport that carries it, is partly in the goal."""
    goal = state.table.zone(other(unit.side))
    models = (unit if unit.inside is None else state.units[unit.inside]).models
    return any(goal.overlaps(model.at, model.radius) for model in models)


def strength(state: State, side: Side) -> Fraction:
    """Each unit counts as the share of it that survives."""
    return sum((Fraction(len(u.models), u.size) for u in state.living(side)), Fraction())


def _crossed(state: State, attacker: Side) -> Result:
    there = [u for u in state.living(attacker) if "scoring" in u.traits and is_across(state, u)]
    if across := [unit.title for unit in there if scores(unit)]:
        return Result(attacker, f"{listed(across)} got across.")
    in_vain = (
        f"{unit.title} is in the zone but {why_it_cannot_score(unit)}, so it does not score."
        for unit in there
    )
    return Result(other(attacker), " ".join(in_vain) or "No scoring unit got across.")


def _survived(state: State, victory: Survivors) -> Result:
    left = {side: strength(state, side) for side in SIDES}
    if left["west"] != left["east"]:
        winner = max(SIDES, key=left.__getitem__)
        # With enough places for the two to read differently.
        places = next(
            n for n in itertools.count(2) if len({round(s, n) for s in left.values()}) > 1
        )
        ours, theirs = (float(round(left[side], places)) for side in (winner, other(winner)))
        return Result(winner, f"{player(winner)} has more units left: {ours:g} to {theirs:g}.")
    central = {side: _bases_near_centre(state, side, victory.centre) for side in SIDES}
    if central["west"] == central["east"]:
        return Result("draw", "The sides are level in strength, and level at the centre.")
    winner = max(SIDES, key=central.__getitem__)
    return Result(
        winner,
        f"The sides are level in strength, and {player(winner)} holds the centre with "
        f"{count(central[winner], 'base')} to {central[other(winner)]}.",
    )


def _bases_near_centre(state: State, side: Side, reach: float) -> int:
    centre = state.table.area.centre
    models = (model for unit in state.on_table(side) for model in unit.models)
    return sum(within(math.dist(model.at, centre) - model.radius, reach) for model in models)
