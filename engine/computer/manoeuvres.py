"""Where a force might go, and which of those places is best."""

import math
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from engine.computer.courses import SHUFFLE, Course, is_taken, shortened, straight, tried
from engine.computer.forces import AVERAGE_RUN, Force
from engine.computer.judgement import Judgement
from engine.computer.marching import March
from engine.computer.sparring import CLOSE_RANGE
from engine.core import orders as o
from engine.core.geometry import BEARINGS

WORTH_A_POST = 0.01  # a move that gains less is not made
QUARRIES = 3  # how many of the nearest foes it thinks of closing with
TOE_TO_TOE = 1.1  # inches
FAN = (0, -12, 12, -25, 25, -45, 45)  # degrees


class Manoeuvre(NamedTuple):
    merit: float
    order: March


def manoeuvres(judgement: Judgement, force: Force) -> list[March]:
    """The moves, or after its move the runs, that beat staying put. The best is first."""
    strike = judgement.best_strike(force)
    staying = judgement.outlook(force, force.centre) + (strike.merit if strike else 0)
    found = _moves(judgement, force) if force.may_move else _runs(judgement, force)
    better = [each for each in found if each.merit > staying + WORTH_A_POST]
    return [each.order for each in sorted(better, key=lambda each: -each.merit)]


def _moves(judgement: Judgement, force: Force) -> Iterator[Manoeuvre]:
    for to, end, unfinished in (*_onward(judgement, force), *_asides(judgement, force)):
        fast = math.dist(force.centre, end) > force.pace / 2 + 0.1
        merit = judgement.outlook(force, end) + judgement.strike_from(force, end, fast=fast)
        if unfinished and force.may(o.Advance):
            on = end.along(force.centre.bearing_to(end), AVERAGE_RUN * force.runs)
            if (hurried := judgement.outlook(force, on)) >= merit:
                yield Manoeuvre(hurried, o.Advance((force.id,), to))
                continue
        yield Manoeuvre(merit, o.Move((force.id,), to))
    if force.flies and force.may(o.Advance) and judgement.goal.hurries(force):
        yield from _leaps(judgement, force)


def _leaps(judgement: Judgement, force: Force) -> Iterator[Manoeuvre]:
    """A flier in a hurry looks for open ground in a fan ahead, short of a crowd or past it."""
    survey, start = judgement.survey, force.centre
    ahead = start.bearing_to(survey.ahead.centre)
    for turn, share in product(FAN, (1, 0.8, 0.6, 0.4)):
        far = force.speed * share
        # Aimed a little long, so that a good run is not wasted.
        to = o.Spot(start.along(ahead + turn, far + AVERAGE_RUN * (share == 1)).rounded())
        course = straight(survey, force, to, far)
        if course and not is_taken(survey, force, course.end):
            verb = o.Advance if far > force.pace else o.Move
            yield Manoeuvre(judgement.outlook(force, course.end), verb((force.id,), to))


def _runs(judgement: Judgement, force: Force) -> Iterator[Manoeuvre]:
    survey, goal = judgement.survey, judgement.goal
    for to in goal.onward(force):
        course = straight(survey, force, to, AVERAGE_RUN)
        if course and (goal.hurries(force) or not is_taken(survey, force, course.end)):
            yield Manoeuvre(judgement.outlook(force, course.end), o.Run((force.id,), to))
        elif goal.hurries(force) and not survey.is_barred(force):
            end = shortened(force.centre, to, AVERAGE_RUN).point
            yield Manoeuvre(judgement.outlook(force, end), o.Run((force.id,), to))


def _onward(judgement: Judgement, force: Force) -> Iterator[Course]:
    """Toward the goal: at full speed, for a tank slowly enough to fire, and abreast of the army."""
    survey, goal = judgement.survey, judgement.goal
    if not (ways := goal.onward(force)):
        return
    if not (course := straight(survey, force, ways[0], force.pace)):
        # One in a hurry looks for a gap. Any other is content to push on behind it.
        round_about = ways if goal.hurries(force) else ways[:1]
        yield from filter(None, (tried(survey, force, to) for to in round_about))
    elif (goal.hurries(force) and not force.flies) or not is_taken(survey, force, course.end):
        yield course
    elif len(ways) > 1 or course.unfinished:
        yield from filter(None, [tried(survey, force, ways[0])])
    if force.reach["range"] and force.tank:
        slowly = shortened(force.centre, ways[0], force.pace / 2 - 0.05)
        yield from _open_courses(judgement, force, [slowly])
    if SHUFFLE < (stride := goal.stride(force)) < force.pace:
        abreast = shortened(force.centre, ways[0], stride)
        if open_course := list(_open_courses(judgement, force, [abreast])):
            yield from open_course
        elif course := tried(survey, force, abreast):
            yield course._replace(unfinished=False)


def _asides(judgement: Judgement, force: Force) -> Iterator[Course]:
    """Up to the nearest foes, to the range at which all its guns tell, and away from danger."""
    centre, pace = force.centre, force.pace
    places: list[o.Destination] = []
    matchups = (judgement.matchup(force, foe) for foe in judgement.survey.foes.values())
    for matchup in sorted(matchups, key=lambda each: each.gap)[:QUARRIES]:
        firing_gap = min(force.reach["range"], CLOSE_RANGE) - 2 * matchup.depth - 0.5
        gaps = (TOE_TO_TOE, max(firing_gap, TOE_TO_TOE))
        for step in sorted({min(max(matchup.gap - gap, -pace), pace) for gap in gaps}):
            places.append(shortened(centre, o.Spot(matchup.mark), step))
    if judgement.goal.caution(force) and judgement.danger(force, centre):
        places += map(o.Heading, BEARINGS)
    return _open_courses(judgement, force, places)


def _open_courses(
    judgement: Judgement, force: Force, places: list[o.Destination]
) -> Iterator[Course]:
    survey = judgement.survey
    courses = (straight(survey, force, to, force.pace) for to in places)
    return (each for each in courses if each and not is_taken(survey, force, each.end))
