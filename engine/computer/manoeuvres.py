"""Where a force might go, and which of those places is best."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from engine.computer.forces import Force, Survey
from engine.computer.goals.crossing import AVERAGE_RUN
from engine.computer.judgement import Judgement
from engine.computer.trying import rehearsed
from engine.core import orders as o
from engine.core.geometry import BEARINGS, Point, distance_to_segment
from engine.core.units import middle

WORTH_A_POST = 0.005  # a move that gains less is not made
QUARRIES = 3


class Manoeuvre(NamedTuple):
    merit: float
    order: o.Move | o.Run | o.Advance


class Course(NamedTuple):
    to: o.Destination
    end: Point  # where the force's centre would be
    unfinished: bool  # it would go farther if it could


def manoeuvres(judgement: Judgement, force: Force) -> list[Manoeuvre]:
    """The moves that beat staying put, the best first."""
    strike = judgement.best_strike(force)
    staying = judgement.outlook(force, force.centre) + (strike.merit if strike else 0)
    found = _moves(judgement, force) if force.may_move else _runs(judgement, force)
    better = [each for each in found if each.merit > staying + WORTH_A_POST]
    return sorted(better, key=lambda each: -each.merit)


def _moves(judgement: Judgement, force: Force) -> Iterator[Manoeuvre]:
    for to, end, unfinished in _courses(judgement, force):
        gone = math.dist(force.centre, end)
        # Only a vehicle minds how far it went, and only whether that was over half its Move.
        moved = force.pace / 2 if gone <= force.pace / 2 + 0.1 or force.may(o.Run) else force.pace
        strike = judgement.strike_from(force, end, moved)
        merit = judgement.outlook(force, end) + strike
        if unfinished and force.may(o.Advance):
            on = end.along(force.centre.bearing_to(end), AVERAGE_RUN * force.may(o.Run))
            hurried = judgement.outlook(force, on)
            if hurried >= merit:
                yield Manoeuvre(hurried, o.Advance((force.id,), to))
                continue
        yield Manoeuvre(merit, o.Move((force.id,), to))


def _runs(judgement: Judgement, force: Force) -> Iterator[Manoeuvre]:
    for to in judgement.goal.onward(force):
        if course := _straight(judgement.survey, force, to, AVERAGE_RUN):
            yield Manoeuvre(judgement.outlook(force, course.end), o.Run((force.id,), to))


def _courses(judgement: Judgement, force: Force) -> Iterator[Course]:
    survey, pace = judgement.survey, force.pace
    onward = judgement.goal.onward(force)
    for to in onward:
        if course := _straight(survey, force, to, pace):
            yield course
            break
    else:
        yield from filter(None, (_tried(survey, force, to) for to in onward[-1:]))
    for to in _asides(judgement, force, onward):
        if course := _straight(survey, force, to, pace):
            yield course


def _asides(
    judgement: Judgement, force: Force, onward: list[o.Destination]
) -> Iterator[o.Destination]:
    """Slowly onward so as to fire, up to the nearest enemies, and away from danger."""
    centre, pace, range_ = force.centre, force.pace, force.reach["range"]
    if range_ and "tank" in force.unit.traits:
        for to in onward[:1]:
            yield _shortened(centre, to, pace / 2)
    matchups = (judgement.matchup(force, foe) for foe in judgement.survey.foes.values())
    for matchup in sorted(matchups, key=lambda each: each.gap)[:QUARRIES]:
        bearing = centre.bearing_to(matchup.mark)
        stand_offs = {1.1, min(range_, 12) - 2 * matchup.depth - 0.5}
        steps = {min(max(matchup.gap - gap, -pace), pace) for gap in stand_offs if gap > 1}
        yield from (o.Spot(centre.along(bearing, step).rounded()) for step in sorted(steps))
    if judgement.goal.caution(force) and judgement.danger(force, centre):
        yield from map(o.Heading, BEARINGS)


def _shortened(start: Point, to: o.Destination, inches: float) -> o.Destination:
    if isinstance(to, o.Heading):
        return o.Heading(to.direction, inches)
    assert isinstance(to, o.Spot)
    return o.Spot(start.along(start.bearing_to(to.point), inches - 0.05).rounded())


def _straight(survey: Survey, force: Force, to: o.Destination, pace: float) -> Course | None:
    """The course, if nothing is in the way of the force's centre."""
    start, state = force.centre, survey.state
    if isinstance(to, o.Heading):
        bearing, far = float(BEARINGS[to.direction]), to.inches or math.inf
    else:
        assert isinstance(to, o.Spot)
        bearing, far = start.bearing_to(to.point), math.dist(start, to.point)
    end, radius = start.along(bearing, min(far, pace)), force.models[0].radius
    barred = [
        *state.table.lava,
        *state.table.walls,
        *([state.blockade.area] if state.blockade else []),
    ]
    flies = "flies" in force.unit.traits
    if far < 0.5 or not state.table.area.holds(end, radius + 0.5):
        return None
    if any(
        area.overlaps(end, radius) or (not flies and area.crossed_by(start, end)) for area in barred
    ):
        return None
    for enemy in survey.theirs:
        at, size = enemy.nearest(end)
        if distance_to_segment(at, end if flies else start, end) < min(
            radius + size + 1, math.dist(at, start) - 0.01
        ):
            return None
    return Course(to, end, far > pace)


def _tried(survey: Survey, force: Force, to: o.Destination) -> Course | None:
    """Only the referee knows how far a unit gets round what is in its way."""
    if not (after := rehearsed(survey.state, o.Move((force.id,), to))):
        return None
    end = middle(after.party_models(force.unit))
    return Course(to, end, math.dist(force.centre, end) > force.pace / 2)
